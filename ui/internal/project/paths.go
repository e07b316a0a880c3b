package project

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/hostpath"
	"github.com/skillscope/skillscope/ui/internal/project/host"
)

func (s *Setup) locate(path string) loader.Location {
	return loader.Locate(s.Library.Backend, path)
}

// HostPath is where a backend's path is on this machine, or "".
func (s *Setup) HostPath(path string) string { return filepath.ToSlash(s.locate(path).Host) }

// Identify gives the same path for one file, whichever root leads to it.
func (s *Setup) Identify(path string) string { return cmp.Or(s.HostPath(path), path) }

// Openable is a path that an editor started here can open, where the file is on disk.
func (s *Setup) Openable(path string) string {
	if rest, ok := hostpath.Relative(s.HostPath(path), s.realDir); ok {
		return rest
	}
	return s.Identify(path)
}

// Places are the working folder, and the root of its repository or else the same, with their links resolved.
func (s *Setup) Places() (dir, root string) { return s.realDir, cmp.Or(s.repository, s.realDir) }

// InRepository is a path as a CI service places it: from the repository's root.
// A file outside the repository keeps its absolute path.
func (s *Setup) InRepository(path string) string {
	location := s.locate(path)
	if location.Host == "" {
		return strings.TrimPrefix(cmp.Or(location.Inner, path), "/")
	}
	root := cmp.Or(s.repository, s.Machine.Getenv("GITHUB_WORKSPACE"), s.realDir)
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
func (s *Setup) Lacks(ctx context.Context, path string) bool {
	if _, err := os.Lstat(s.Machine.Absolute(path)); err == nil || s.Store.IsRemote {
		return false
	}
	listed, err := s.Library.Backend.List(ctx, path)
	return errors.Is(err, fs.ErrNotExist) || s.locate(path).Flat && len(listed.Entries) == 0
}

// Root is the project's top folder: its repository's, or else the working one. A package with a configuration and
// skills of its own is a project by itself.
func (s *Setup) Root() string {
	root, dir := cmp.Or(s.repository, s.realDir), hostpath.Real(filepath.Dir(s.Settings.File))
	isThere := func(agent loader.Agent) bool {
		folders := slices.Concat(agent.Signs.Skills, strings.Fields(agent.Sharing.Folder))
		return agent.HasFolders() && host.FirstIn([]string{dir}, folders...) != ""
	}
	if s.Settings.File != "" && hostpath.Within(s.realDir, dir) && (s.repository == "" || hostpath.Within(dir, root)) &&
		slices.ContainsFunc(loader.Agents(), isThere) {
		root = dir
	}
	return filepath.ToSlash(root)
}

// Holds reports whether a folder on this machine lies in one of the sources.
func (s *Setup) Holds(folder string) bool {
	return slices.ContainsFunc(s.Library.Sources, func(source loader.Source) bool {
		dir := hostpath.Real(s.HostPath(source.Path))
		return hostpath.Within(hostpath.Real(hostpath.Dir(folder)), dir) ||
			source.PluginRoot != "" && hostpath.Real(folder) == dir
	})
}
