package watch

import (
	"context"
	"path/filepath"
	"slices"
	"time"

	"github.com/skillscope/skillscope/loader"
)

// Paths follows a few files and folders, which need not exist. A folder changes when an entry comes or goes.
type Paths struct{ tree *tree }

// NewPaths starts a watcher with nothing to watch. It ends with ctx.
func NewPaths(ctx context.Context) (*Paths, error) {
	t, err := newTree(ctx)
	if err != nil {
		return nil, err
	}
	return &Paths{tree: t}, nil
}

// Next waits until a path has changed, and returns false once the watcher has ended.
// Call Follow again after a change: a path may now lead somewhere else.
func (w *Paths) Next() bool { return w.tree.next() != nil }

// Follow watches these absolute paths in place of the earlier ones. Of the places, it matters only where they lead.
// It reports whether one may have been written since readAt, and before it was watched.
func (w *Paths) Follow(paths, places []string, readAt time.Time) (missed bool, err error) {
	var change loader.Change // which path it was makes no difference
	changes, err := w.tree.update(readAt, func(loader.Change) bool { return true }, func(p *pass) {
		for i, path := range slices.Concat(paths, places) {
			dir := p.follow(path, change)
			switch {
			case dir == nil:
			// A .git folder only marks a project's root, and git is always writing in it.
			case i >= len(paths), filepath.Base(path) == ".git":
				p.record(dir, interest{change: change, scope: noEntry})
			default:
				p.record(dir, interest{change: change, scope: listing})
				p.catchUp(dir, "", change)
			}
		}
	})
	return changes != nil, err
}
