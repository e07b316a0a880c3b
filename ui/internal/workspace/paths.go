package workspace

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/hostpath"
)

func (w *Workspace) locate(path string) loader.Location {
	return loader.Locate(w.Library.Backend, path)
}

// HostPath is where a backend's path is on this machine, or "".
func (w *Workspace) HostPath(path string) string { return filepath.ToSlash(w.locate(path).Host) }

// Identify gives the same path for one file, whichever root leads to it.
func (w *Workspace) Identify(path string) string { return cmp.Or(w.HostPath(path), path) }

// Openable is a path that an editor started here can open, where the file is on disk.
func (w *Workspace) Openable(path string) string {
	if rest, ok := hostpath.Relative(w.HostPath(path), w.realDir); ok {
		return rest
	}
	return w.Identify(path)
}

// Places are the working folder, and the root of its repository or else the same, with their links resolved.
func (w *Workspace) Places() (dir, root string) { return w.realDir, cmp.Or(w.repository, w.realDir) }

// InRepository is a path as a CI service places it: from the repository's root.
// A file outside the repository keeps its absolute path.
func (w *Workspace) InRepository(path string) string {
	location := w.locate(path)
	if location.Host == "" {
		return strings.TrimPrefix(cmp.Or(location.Inner, path), "/")
	}
	root := cmp.Or(w.repository, w.Machine.Getenv("GITHUB_WORKSPACE"), w.realDir)
	// Git tracks a file where it lies, and not behind a link to its folder.
	tracked := filepath.Join(hostpath.Real(filepath.Dir(location.Host)), filepath.Base(location.Host))
	for _, form := range []string{hostpath.Real(location.Host), tracked, location.Host} {
		if rest, ok := hostpath.Relative(form, root); ok {
			return rest
		}
	}
	return filepath.ToSlash(location.Host)
}

// Lacks reports whether a path is surely neither in the backend nor on disk. It opens no connection.
func (w *Workspace) Lacks(ctx context.Context, path string) bool {
	if _, err := os.Lstat(w.Machine.Absolute(path)); err == nil || w.Store.IsRemote {
		return false
	}
	listed, err := w.Library.Backend.List(ctx, path)
	return errors.Is(err, fs.ErrNotExist) || w.locate(path).Flat && len(listed.Entries) == 0
}
