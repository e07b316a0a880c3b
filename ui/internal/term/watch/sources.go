package watch

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/hostpath"
)

const (
	skillFile = "SKILL.md"
	// A child that changed is watched this far down, since more may be about to be written in it.
	depthInChild   = 4
	foldersInChild = 100
)

// Sources follows the sources of one library.
type Sources struct{ tree *tree }

// NewSources starts a watcher with nothing to watch. It ends with ctx.
func NewSources(ctx context.Context) (*Sources, error) {
	t, err := newTree(ctx)
	if err != nil {
		return nil, err
	}
	return &Sources{tree: t}, nil
}

// Next waits for a burst of changes to end. It returns none once the watcher has ended.
// Pass them to Follow after reading them: until then, more changes in the same places may go unreported.
func (s *Sources) Next() []loader.Change { return s.tree.next() }

// Follow watches what the changes name, or with none, every source that is on disk.
// It returns what may have been written since readAt, when the snapshot's load or reload began.
func (s *Sources) Follow(
	ctx context.Context, snapshot *loader.Snapshot, changes []loader.Change, readAt time.Time,
) (missed []loader.Change, err error) {
	var changed changeSet
	for _, change := range changes {
		changed.add(change)
	}
	wanted := func(change loader.Change) bool { return changes == nil || changed.covers(change) }
	return s.tree.update(readAt, wanted, func(p *pass) {
		walk := sourceWalk{pass: p, ctx: ctx, snapshot: snapshot, backend: snapshot.Library().Backend, wanted: wanted}
		walk.all(changed.list)
	})
}

// sourceWalk is a pass over a snapshot's sources.
type sourceWalk struct {
	*pass
	ctx      context.Context
	snapshot *loader.Snapshot
	backend  loader.Backend
	wanted   func(loader.Change) bool
	// dirs has each source's path on this machine, or "".
	dirs []string
}

func (w *sourceWalk) host(path string) string { return loader.Locate(w.backend, path).Host }

func (w *sourceWalk) all(changes []loader.Change) {
	for i, source := range w.snapshot.Sources {
		w.dirs = append(w.dirs, w.host(source.Path))
		if w.dirs[i] != "" && w.wanted(loader.Change{Source: i}) {
			w.source(i)
		}
	}
	for _, change := range changes {
		if change.Child != "" && w.dirs[change.Source] != "" {
			w.changedChild(change)
		}
	}
	w.unusualCopies()
}

func (w *sourceWalk) stopped() bool { return w.err != nil || w.ctx.Err() != nil }

func (w *sourceWalk) source(index int) {
	whole := loader.Change{Source: index}
	dir := w.follow(w.dirs[index], whole)
	state := w.snapshot.Sources[index]
	came := dir != nil && state.Missing
	went := dir == nil && !state.Missing && state.Error == ""
	if w.passes == 1 && (came || went) {
		w.missed.add(whole)
	}
	if dir == nil {
		return
	}
	w.record(dir, interest{change: whole, scope: eachChild})
	w.catchUp(dir, "", whole)
	for _, entry := range dir.entries() {
		if w.stopped() {
			return
		}
		path := filepath.Join(dir.path, entry.Name())
		change := loader.Change{Source: index, Child: entry.Name()}
		if entry.IsDir() && entry.Name() != ".git" {
			w.child(w.folderAt(dir, path), change)
		} else if hostpath.IsLink(dir.path, entry) {
			w.child(w.follow(path, change), change)
		}
	}
}

// child watches a skill's own folder, if there is one.
func (w *sourceWalk) child(dir *folder, change loader.Change) {
	if dir != nil {
		w.record(dir, interest{change: change, scope: anyEntry})
		w.catchUp(dir, "", change)
		w.catchUp(dir, skillFile, change)
	}
}

func (w *sourceWalk) changedChild(change loader.Change) {
	path := filepath.Join(w.dirs[change.Source], change.Child)
	// The source's own watch is enough for a file, and for a child that has gone.
	if info, err := os.Lstat(path); err != nil || info.Mode().IsRegular() || change.Child == ".git" {
		return
	}
	w.subtree(w.follow(path, change), change, depthInChild, new(foldersInChild))
}

// subtree watches a folder and those below it, within a budget.
func (w *sourceWalk) subtree(dir *folder, change loader.Change, depth int, budget *int) {
	if dir == nil {
		return
	}
	*budget--
	w.child(dir, change)
	for _, entry := range dir.entries() {
		name := entry.Name()
		if depth > 1 && *budget > 0 && entry.IsDir() && name != ".git" && name != "node_modules" {
			w.subtree(w.enter(dir, name), change, depth-1, budget)
		}
	}
}

// unusualCopies watches each file that is not simply CHILD/SKILL.md: it may lie deeper, or be a link.
func (w *sourceWalk) unusualCopies() {
	for i := range w.snapshot.Copies {
		c := &w.snapshot.Copies[i]
		child, below, _ := strings.Cut(c.Relative, "/")
		change := loader.Change{Source: c.Source, Child: child}
		usual := below == skillFile && c.RealPath() == c.Path
		if usual || w.dirs[c.Source] == "" || !w.wanted(change) {
			continue
		}
		if w.stopped() {
			return
		}
		w.follow(filepath.Join(w.dirs[c.Source], c.Relative), change)
	}
}
