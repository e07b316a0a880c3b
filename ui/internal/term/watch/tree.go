// Package watch tells what changed on disk: which children of which sources, or one of a list of paths.
//
// Folders are watched after they are read, so that a load never waits for its watches. What was written in
// between is found by its time of modification.
package watch

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"syscall"

	"github.com/fsnotify/fsnotify"

	"github.com/skillscope/skillscope/loader"
)

// ErrOutOfWatches means that some changes will go unseen.
var ErrOutOfWatches = errors.New(
	"live reload is off for some folders, since the system is out of file watches; press r to reload")

// tree is the watched folders. Every folder above a watched one is watched too, so a rename is seen at any level.
type tree struct {
	system *fsnotify.Watcher
	events *queue

	mutex sync.Mutex
	// folders are by their paths, which hold no links.
	folders map[string]*folder
	// passes counts the times that the tree was brought up to date.
	passes int
	// descriptors is how many more the watches may take, where each file costs one.
	descriptors      int
	costsDescriptors bool
}

type folder struct {
	path      string
	parent    *folder
	below     map[string]*folder
	interests []interest
	// pass is the one that began to watch it.
	pass int
	// descriptors is what its watch took.
	descriptors int
}

// scope is the events of a folder that an interest is about.
type scope uint8

const (
	// oneEntry is whatever happens to the entry with the interest's name.
	oneEntry scope = iota
	// anyEntry is whatever happens in the folder.
	anyEntry
	// eachChild is the same for a source's own folder, where the entry is the child that changed.
	eachChild
	// listing is an entry that comes or goes.
	listing
	// noEntry is only the folder itself being moved or removed.
	noEntry
)

// interest says which change some events in a folder amount to.
type interest struct {
	change loader.Change
	name   string
	scope  scope
	// pass is the one that recorded it.
	pass int
}

// newTree watches nothing yet. It releases its watches when ctx ends.
func newTree(ctx context.Context) (*tree, error) {
	system, err := fsnotify.NewWatcher()
	if err != nil {
		return nil, ErrOutOfWatches
	}
	context.AfterFunc(ctx, func() { _ = system.Close() }) // nothing was written
	return &tree{system: system, events: newQueue(system), folders: map[string]*folder{},
		descriptors: mostDescriptors, costsDescriptors: runtime.GOOS == "darwin" ||
			strings.HasSuffix(runtime.GOOS, "bsd"),
	}, nil
}

// watch starts on a folder. The parent is nil for a root.
func (t *tree) watch(parent *folder, path string) (*folder, error) {
	f := &folder{path: path, parent: parent, pass: t.passes}
	t.folders[path] = f
	if parent != nil {
		if parent.below == nil {
			parent.below = map[string]*folder{}
		}
		parent.below[filepath.Base(path)] = f
	}
	if !t.afford(f) {
		return f, ErrOutOfWatches
	}
	// Any other failure is a folder that has gone or is closed to us, which the loader reports.
	if err := t.system.Add(path); errors.Is(err, syscall.ENOSPC) || errors.Is(err, syscall.EMFILE) {
		return f, ErrOutOfWatches
	}
	return f, nil
}

// mostDescriptors leaves the load and the user's editor most of the 10,240 that macOS allows a process.
const mostDescriptors = 4000

// afford counts what kqueue will open for a folder: the folder, and each of its entries.
func (t *tree) afford(f *folder) bool {
	if !t.costsDescriptors {
		return true
	}
	entries, _ := os.ReadDir(f.path) // one that cannot be listed cannot be watched either
	if len(entries) >= t.descriptors {
		return false
	}
	f.descriptors = len(entries) + 1
	t.descriptors -= f.descriptors
	return true
}

// forget ends the watches of a folder and those below it, and adds to found all that depended on them.
func (t *tree) forget(f *folder, found *changeSet) {
	for _, child := range f.below {
		t.forget(child, found)
	}
	for _, i := range f.interests {
		found.add(i.change)
	}
	t.unwatch(f)
}

func (t *tree) unwatch(f *folder) {
	_ = t.system.Remove(f.path) // the system ends by itself the watch of a folder that has gone
	delete(t.folders, f.path)
	t.descriptors, f.descriptors = t.descriptors+f.descriptors, 0
	if f.parent != nil {
		delete(f.parent.below, filepath.Base(f.path))
	}
}

// prune drops the interests that this pass has replaced, and the folders that are then of no use.
func (t *tree) prune(replaced func(loader.Change) bool) {
	for _, f := range t.folders {
		f.interests = slices.DeleteFunc(f.interests, func(i interest) bool {
			return i.pass != t.passes && replaced(i.change)
		})
		for ; f != nil && len(f.interests) == 0 && len(f.below) == 0; f = f.parent {
			t.unwatch(f)
		}
	}
}

// interpret adds to found what the events amount to.
func (t *tree) interpret(events []fsnotify.Event, lost bool, found *changeSet) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if lost {
		for _, f := range t.folders {
			t.forget(f, found)
		}
	}
	for _, event := range events {
		t.interpretOne(event, found)
	}
}

func (t *tree) interpretOne(event fsnotify.Event, found *changeSet) {
	path := filepath.Clean(event.Name)
	name := filepath.Base(path)
	cameOrWent := event.Has(fsnotify.Create | fsnotify.Remove | fsnotify.Rename)
	// A watch goes with its folder and not with its path, so it is of no use once the two have parted.
	if f, ok := t.folders[path]; ok && cameOrWent {
		t.forget(f, found)
	}
	parent, ok := t.folders[filepath.Dir(path)]
	if !ok {
		return
	}
	for _, i := range parent.interests {
		switch {
		case i.scope == eachChild:
			found.add(loader.Change{Source: i.change.Source, Child: name})
		case i.scope == anyEntry, i.scope == oneEntry && i.name == name, i.scope == listing && cameOrWent:
			found.add(i.change)
		}
	}
}
