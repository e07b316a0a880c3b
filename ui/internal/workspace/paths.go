package workspace

import (
	"cmp"
	"path/filepath"
	"strings"
	"sync"

	"github.com/skillscope/skillscope/loader"
)

// HostPath is where a backend's path is on this machine, or "".
func (w *Workspace) HostPath(path string) string { return w.locate(path).Host }

// Abbreviate shortens a host path for people: from the working folder, or from home.
func (w *Workspace) Abbreviate(name string) string {
	rest, inWorkingFolder := below(name, w.Env.Dir)
	if inWorkingFolder && w.Env.Dir != w.Env.Home {
		return rest
	}
	if rest, ok := below(name, w.Env.Home); ok {
		return "~/" + rest
	}
	return name
}

// startingAt places a relative path in dir, and leaves an absolute one alone.
func startingAt(dir, name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(dir, name)
}

func below(name, dir string) (string, bool) {
	rest, ok := strings.CutPrefix(filepath.ToSlash(name), filepath.ToSlash(dir)+"/")
	return rest, ok && dir != ""
}

// Openable is a path that an editor started here can open, where the file is on disk.
func (w *Workspace) Openable(path string) string {
	host := w.HostPath(path)
	if rest, ok := below(host, w.realDir); ok {
		return rest
	}
	return cmp.Or(host, path)
}

// InRepository is a path as a CI service places it: from the repository's root.
// A file outside the repository keeps its absolute path.
func (w *Workspace) InRepository(path string) string {
	location := w.locate(path)
	if location.Host == "" {
		return strings.TrimPrefix(cmp.Or(location.Inner, path), "/")
	}
	if rest, ok := below(location.Host, w.repository()); ok {
		return rest
	}
	if resolved, err := filepath.EvalSymlinks(location.Host); err == nil {
		if rest, ok := below(resolved, w.repository()); ok {
			return rest
		}
	}
	return filepath.ToSlash(location.Host)
}

// findPlaces prepares the folders that paths are shown from.
func (w *Workspace) findPlaces() {
	resolved, _ := filepath.EvalSymlinks(w.Env.Dir) // without it, the path as given will do
	w.realDir = cmp.Or(resolved, w.Env.Dir)
	w.repository = sync.OnceValue(func() string {
		if marker := findUpward(w.realDir, ".git"); marker != "" {
			return filepath.Dir(marker)
		}
		return cmp.Or(w.Env.Getenv("GITHUB_WORKSPACE"), w.realDir)
	})
}

func (w *Workspace) locate(path string) loader.Location {
	return loader.Locate(w.Library.Backend, path)
}

// Identify gives the same path for one file, whichever root or link leads to it.
func (w *Workspace) Identify(path string) string { return cmp.Or(w.HostPath(path), path) }
