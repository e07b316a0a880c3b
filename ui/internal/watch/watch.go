// Package watch tells which children of which sources changed on disk.
package watch

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/fsnotify/fsnotify"

	"github.com/skillscope/skillscope/loader"
)

const (
	// An editor's save is several events. They are gathered until quiet, but not for ever.
	quiet, longestWait = 40 * time.Millisecond, 200 * time.Millisecond
	// Past this many changed children, reading the whole source is simpler.
	mostChanges = 500
	// A folder that changed is watched this far down.
	depthInChild, foldersInChild = 4, 100
)

// ErrOutOfWatches means that some changes will go unseen.
var ErrOutOfWatches = errors.New("the system is out of file watches, so some changes will not show; press r to reload")

// Watcher follows the sources of one library.
type Watcher struct {
	events *fsnotify.Watcher
	mutex  sync.Mutex
	// folders says what an event in each watched folder means. The keys have their links resolved.
	folders map[string][]meaning
	sources int
}

type meaning struct {
	loader.Change
	// toward is set for a folder above a source: only this child of it matters.
	toward string
}

// New starts a watcher with nothing to watch.
func New() (*Watcher, error) {
	events, err := fsnotify.NewWatcher()
	if err != nil {
		return nil, ErrOutOfWatches
	}
	return &Watcher{events: events, folders: map[string][]meaning{}}, nil
}

// Close releases the watches.
func (w *Watcher) Close() { _ = w.events.Close() }

// Follow watches what the changes name. With none, it watches every source that is on disk.
func (w *Watcher) Follow(ctx context.Context, snapshot *loader.Snapshot, changes []loader.Change) error {
	backend := snapshot.Library().Backend
	host := func(path string) string { return loader.Locate(backend, path).Host }
	wanted := func(source int, child string) bool {
		return changes == nil || slices.Contains(changes, loader.Change{Source: source}) || slices.Contains(changes, loader.Change{Source: source, Child: child})
	}
	for i, source := range snapshot.Sources {
		if dir := host(source.Path); dir != "" && wanted(i, "") {
			if err := w.followSource(ctx, i, dir); err != nil {
				return err
			}
		}
	}
	// A skill may lie deeper than a child's own folder, or be a link to somewhere else.
	for i := 0; i < len(snapshot.Copies) && ctx.Err() == nil; i++ {
		c := &snapshot.Copies[i]
		child, below, _ := strings.Cut(c.Relative, "/")
		if below == "SKILL.md" && c.RealPath() == c.Path || !wanted(c.Source, child) {
			continue
		}
		if file := host(c.RealPath()); file != "" {
			if err := w.add(filepath.Dir(file), meaning{Change: loader.Change{Source: c.Source, Child: child}}); err != nil {
				return err
			}
		}
	}
	return nil
}

func (w *Watcher) followSource(ctx context.Context, source int, dir string) error {
	w.mutex.Lock()
	w.sources = max(w.sources, source+1)
	w.mutex.Unlock()
	// The nearest folder above sees the source being created, renamed or deleted.
	for below := dir; below != filepath.Dir(below); below = filepath.Dir(below) {
		if above, err := filepath.EvalSymlinks(filepath.Dir(below)); err == nil {
			if err := w.add(above, meaning{loader.Change{Source: source}, filepath.Base(below)}); err != nil {
				return err
			}
			break
		}
	}
	dir, missing := filepath.EvalSymlinks(dir)
	if missing != nil {
		return nil //nolint:nilerr // the folder above is watched for it
	}
	err := w.add(dir, meaning{Change: loader.Change{Source: source}})
	children, _ := os.ReadDir(dir) // the loader reports a source that cannot be listed
	for i := 0; i < len(children) && err == nil && ctx.Err() == nil; i++ {
		child := meaning{Change: loader.Change{Source: source, Child: children[i].Name()}}
		if path := filepath.Join(dir, child.Child); children[i].IsDir() && child.Child != ".git" {
			err = w.add(path, child)
		} else if children[i].Type()&fs.ModeSymlink != 0 {
			err = w.addTree(path, child, 1, new(1))
		}
	}
	return err
}

func (w *Watcher) add(dir string, m meaning) error {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	if !slices.Contains(w.folders[dir], m) {
		w.folders[dir] = append(w.folders[dir], m)
	}
	// Any other failure is a folder that has gone or is closed to us, which the loader reports.
	if err := w.events.Add(dir); errors.Is(err, syscall.ENOSPC) || errors.Is(err, syscall.EMFILE) {
		return ErrOutOfWatches
	}
	return nil
}

// addTree watches a folder and those below it, within a budget.
func (w *Watcher) addTree(dir string, m meaning, depth int, budget *int) error {
	dir, _ = filepath.EvalSymlinks(dir)
	if info, _ := os.Stat(dir); info == nil || !info.IsDir() || depth == 0 || *budget == 0 {
		return nil
	}
	*budget--
	err := w.add(dir, m)
	children, _ := os.ReadDir(dir)
	for _, child := range children {
		if err == nil && child.IsDir() && child.Name() != ".git" && child.Name() != "node_modules" {
			err = w.addTree(filepath.Join(dir, child.Name()), m, depth-1, budget)
		}
	}
	return err
}

// Next waits for a burst of changes to end. It returns none once the watcher is closed.
func (w *Watcher) Next() (changes []loader.Change, err error) {
	var settled, overdue <-chan time.Time
	for {
		select {
		case event, open := <-w.events.Events:
			if !open {
				return nil, nil
			}
			var failed error
			if changes, failed = w.note(changes, event); failed != nil {
				err = failed
			}
		case _, open := <-w.events.Errors: // events were lost
			if !open {
				return nil, nil
			}
			changes = w.everything()
		case <-settled:
			return changes, err
		case <-overdue:
			return changes, err
		}
		if changes != nil {
			if settled = time.After(quiet); overdue == nil {
				overdue = time.After(longestWait)
			}
		}
	}
}

func (w *Watcher) everything() (changes []loader.Change) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	for source := range w.sources {
		changes = append(changes, loader.Change{Source: source})
	}
	return changes
}

func (w *Watcher) note(changes []loader.Change, event fsnotify.Event) (_ []loader.Change, err error) {
	name := filepath.Base(event.Name)
	w.mutex.Lock()
	meanings := slices.Clone(w.folders[filepath.Dir(event.Name)])
	w.mutex.Unlock()
	for _, m := range meanings {
		if m.toward != "" && m.toward != name {
			continue
		} else if m.toward == "" && m.Child == "" {
			m.Child = name
		}
		// New folders are watched before they are read, so that nothing written in between is missed.
		if event.Has(fsnotify.Create) && m.toward == "" {
			err = errors.Join(err, w.addTree(event.Name, m, depthInChild, new(foldersInChild)))
		}
		if len(changes) > mostChanges {
			m.Child = ""
		}
		if !slices.Contains(changes, m.Change) {
			changes = append(changes, m.Change)
		}
	}
	return changes, err
}
