// Package folder serves a tree of files and links as a loader.Backend, with
// the rules that an agent's filesystem backend applies to roots and links.
package folder

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"strings"

	"github.com/skillscope/skillscope/loader/internal/storage"
)

// Tree is storage with absolute, slash-separated paths. Only its last element may be a link.
type Tree interface {
	// Stat returns the type bits of a path, without following a link.
	Stat(ctx context.Context, name string) (fs.FileMode, error)
	Readlink(ctx context.Context, name string) (string, error)
	// ReadDir marks each link with an empty Link.
	ReadDir(ctx context.Context, name string) ([]storage.Entry, error)
	Open(ctx context.Context, name string) (storage.File, error)
}

// Direct is a Tree that can tell cheaply that a path holds no link at all.
// Its methods return ErrIndirect where the path has to be resolved first.
type Direct interface {
	ReadDirDirect(name string) ([]storage.Entry, error)
	OpenDirect(name string) (storage.File, error)
}

// ErrIndirect sends a Direct call down the general path.
var ErrIndirect = errors.New("the path needs resolving")

// Backend is a loader.Backend over a Tree.
type Backend struct {
	Tree Tree
	// Root is absolute, with its links resolved.
	Root string
	// Virtual paths start at Root and cannot leave it. Otherwise Root is only where relative paths start.
	Virtual bool
	// OnDisk is true if the tree's paths are this machine's.
	OnDisk bool
}

// Locate implements loader.Locator.
func (b *Backend) Locate(name string) storage.Location {
	location := storage.Location{RealPaths: !b.Virtual}
	if b.OnDisk {
		location.Host = filepath.FromSlash(b.absolute(name))
	}
	return location
}

func isAbsolute(name string) bool { return path.IsAbs(name) || filepath.IsAbs(name) }

// absolute is the tree's path for a name. It keeps "..", which links give a meaning of their own.
func (b *Backend) absolute(name string) string {
	if b.OnDisk {
		name = filepath.ToSlash(name)
	}
	if b.Virtual || !isAbsolute(name) {
		name = strings.TrimSuffix(b.Root, "/") + "/" + strings.TrimPrefix(name, "/")
	}
	if !strings.Contains(name, "..") {
		return storage.Clean(name)
	}
	var kept []string
	volume := filepath.VolumeName(name)
	for i, part := range strings.Split(name[len(volume):], "/") {
		if i == 0 || part != "" && part != "." {
			kept = append(kept, part)
		}
	}
	return name[:len(volume)] + strings.Join(kept, "/")
}

// shown is the backend's path for a resolved one of the tree.
func (b *Backend) shown(resolved string) (string, error) {
	rest, inside := strings.CutPrefix(resolved, strings.TrimSuffix(b.Root, "/"))
	switch {
	case !b.Virtual:
		return resolved, nil
	case inside && rest == "":
		return "/", nil
	case inside && rest[0] == '/':
		return rest, nil
	}
	return "", storage.ErrOutsideRoot
}

func (b *Backend) admit(ctx context.Context, name string) error {
	if b.Virtual && strings.Contains(name, "..") {
		return storage.ErrTraversal
	}
	return ctx.Err()
}

// List implements loader.Backend.
func (b *Backend) List(ctx context.Context, dir string) (storage.Dir, error) {
	if err := b.admit(ctx, dir); err != nil {
		return storage.Dir{}, err
	}
	typed := b.absolute(dir)
	resolved, entries, err := typed, []storage.Entry(nil), ErrIndirect
	if direct, ok := b.Tree.(Direct); ok && !strings.Contains(typed, "..") {
		entries, err = direct.ReadDirDirect(typed)
	}
	if errors.Is(err, ErrIndirect) {
		var mode fs.FileMode
		resolved, mode, err = b.resolve(ctx, typed)
		if _, outside := b.shown(resolved); outside != nil && !errors.Is(err, storage.ErrLinkLoop) {
			err = outside
		} else if err == nil && !mode.IsDir() {
			err = storage.ErrNotFolder
		} else if err == nil {
			entries, err = b.Tree.ReadDir(ctx, resolved)
		}
	}
	if err != nil {
		return storage.Dir{}, err
	}
	listed := storage.Dir{Entries: entries}
	listed.Real, _ = b.shown(resolved) // checked above
	listed.Path = listed.Real
	if !b.Virtual && isAbsolute(dir) {
		listed.Path = typed
	}
	for i, entry := range entries {
		if entry.Link != nil {
			target, mode, err := b.follow(ctx, storage.CleanJoin(resolved, entry.Name))
			entries[i].IsDir, *entry.Link = mode.IsDir(), storage.Link{Target: target, Err: err}
		}
	}
	return listed, nil
}

// follow gives the backend's path for the end of a link.
func (b *Backend) follow(ctx context.Context, link string) (target string, mode fs.FileMode, err error) {
	resolved, mode, err := b.resolve(ctx, link)
	if errors.Is(err, fs.ErrNotExist) {
		err = storage.ErrDangling
	}
	if err != nil {
		return resolved, 0, err
	}
	target, err = b.shown(resolved)
	if err != nil {
		target = resolved
	}
	return target, mode, err
}

// Open implements loader.Backend.
func (b *Backend) Open(ctx context.Context, name string) (storage.File, error) {
	if err := b.admit(ctx, name); err != nil {
		return storage.File{}, err
	}
	typed := b.absolute(name)
	if direct, ok := b.Tree.(Direct); ok {
		if file, err := direct.OpenDirect(typed); !errors.Is(err, ErrIndirect) {
			return file, err
		}
	}
	above, base := path.Split(typed)
	dir, _, err := b.resolve(ctx, above)
	if err != nil {
		return storage.File{}, err
	}
	resolved, target := storage.CleanJoin(dir, base), ""
	mode, err := b.Tree.Stat(ctx, resolved)
	if err == nil && mode&fs.ModeSymlink != 0 {
		target, mode, err = b.follow(ctx, resolved)
		if err == nil {
			resolved = b.absolute(target)
		}
	} else if err == nil {
		_, err = b.shown(resolved)
	}
	switch {
	case err != nil:
		return storage.File{Target: target}, err
	case mode.IsDir():
		return storage.File{Target: target}, storage.ErrIsFolder
	case !mode.IsRegular():
		return storage.File{Target: target}, storage.ErrSpecial
	}
	file, err := b.Tree.Open(ctx, resolved)
	file.Target = target
	return file, err
}

// resolve follows every link in a path. With an error, it returns how far it got.
func (b *Backend) resolve(ctx context.Context, name string) (string, fs.FileMode, error) {
	const maxLinks = 40
	start := func(name string) (top string, rest []string) {
		volume := filepath.VolumeName(name)
		return name[:len(volume)] + "/", strings.Split(name[len(volume):], "/")
	}
	at, rest := start(name)
	if below, ok := strings.CutPrefix(name, b.Root+"/"); ok {
		at, rest = b.Root, strings.Split(below, "/")
	}
	mode := fs.ModeDir
	for links := 0; len(rest) > 0; {
		if !mode.IsDir() {
			return at, 0, fs.ErrNotExist
		}
		next := storage.CleanJoin(at, rest[0])
		rest = rest[1:]
		var err error
		mode, err = b.Tree.Stat(ctx, next)
		if err != nil {
			return storage.CleanJoin(next, path.Join(rest...)), 0, err
		}
		if mode&fs.ModeSymlink == 0 {
			at = next
			continue
		}
		links++
		if links > maxLinks {
			return next, 0, storage.ErrLinkLoop
		}
		target, err := b.Tree.Readlink(ctx, next)
		if err != nil {
			return next, 0, fmt.Errorf("reading a link: %w", err)
		}
		parts := strings.Split(strings.TrimSuffix(target, "/"), "/")
		if isAbsolute(target) {
			at, parts = start(strings.TrimSuffix(target, "/"))
		}
		rest, mode = append(parts, rest...), fs.ModeDir
	}
	return at, mode, nil
}
