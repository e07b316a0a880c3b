package watch

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/hostpath"
)

const (
	// A path with more links than this is a loop.
	mostLinks = 40
	// A file's time lags the clock: by a tick of the kernel, or more where times are kept in whole seconds.
	fineLag   = 20 * time.Millisecond
	coarseLag = 2 * time.Second
)

// pass is one bringing up to date of a tree.
type pass struct {
	*tree
	// readAt is when the files began to be read.
	readAt time.Time
	// missed is what was written after that, and before it was watched.
	missed changeSet
	err    error
}

// update runs a pass. The interests that it does not record again end, if their changes count as replaced.
func (t *tree) update(readAt time.Time, replaced func(loader.Change) bool, work func(*pass)) ([]loader.Change, error) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	t.passes++
	p := &pass{tree: t, readAt: readAt}
	work(p)
	t.prune(replaced)
	return p.missed.list, p.err
}

// folderAt watches a folder, unless it is watched already.
func (p *pass) folderAt(parent *folder, path string) *folder {
	if f, ok := p.folders[path]; ok {
		return f
	}
	f, err := p.watch(parent, path)
	p.err = cmp.Or(p.err, err)
	return f
}

func (p *pass) record(f *folder, i interest) {
	i.pass = p.passes
	f.interests = append(f.interests, i)
}

// catchUp looks for a write that came too early to be an event of f. The name "" is f itself.
func (p *pass) catchUp(f *folder, name string, change loader.Change) {
	if f.pass != p.passes || p.missed.covers(change) {
		return
	}
	info, err := os.Lstat(filepath.Join(f.path, name))
	if err != nil {
		return
	}
	written := info.ModTime()
	lag := fineLag
	if written.Nanosecond() == 0 {
		lag = coarseLag
	}
	// A time in the future tells nothing.
	if written.After(p.readAt.Add(-lag)) && written.Before(time.Now().Add(lag)) {
		p.missed.add(change)
	}
}

// follow watches the way to an absolute path, through each link, as far as it exists.
// It returns the folder there, or nil if there is none.
func (p *pass) follow(path string, change loader.Change) *folder {
	at, rest := p.start(nil, path)
	for links := 0; len(rest) > 0; {
		name := rest[0]
		rest = rest[1:]
		next := p.enter(at, name)
		if next != nil {
			at = next
			continue
		}
		p.record(at, interest{change: change, name: name, scope: oneEntry})
		p.catchUp(at, name, change)
		target, err := os.Readlink(filepath.Join(at.path, name))
		links++
		if err != nil || links > mostLinks {
			return nil
		}
		var first []string
		at, first = p.start(at, target)
		rest = append(first, rest...)
	}
	return at
}

// start returns the folder that a path starts from, and its names.
func (p *pass) start(from *folder, path string) (*folder, []string) {
	const separator = string(filepath.Separator)
	volume := filepath.VolumeName(path)
	if from == nil || filepath.IsAbs(path) {
		from = p.folderAt(nil, volume+separator)
	}
	return from, strings.Split(filepath.FromSlash(path[len(volume):]), separator)
}

// enter returns the folder with that name, or nil for a link, a file or nothing.
func (p *pass) enter(f *folder, name string) *folder {
	switch {
	case name == "" || name == ".":
		return f
	case name == "..":
		return cmp.Or(f.parent, f)
	case f.below[name] != nil:
		return f.below[name]
	}
	path := filepath.Join(f.path, name)
	if info, err := os.Lstat(path); err != nil || !hostpath.Type(path, info.Mode()).IsDir() {
		return nil
	}
	return p.folderAt(f, path)
}

// entries is empty for a folder that cannot be listed, which the loader reports.
func (f *folder) entries() []fs.DirEntry {
	entries, _ := os.ReadDir(f.path)
	return entries
}
