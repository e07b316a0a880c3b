package agent

import (
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/skillscope/skillscope/loader/hostpath"
	"github.com/skillscope/skillscope/loader/internal/storage"
)

// ExpandHome replaces a leading "~/".
func (h *Host) ExpandHome(path string) string {
	if rest, ok := strings.CutPrefix(path, "~/"); ok {
		return filepath.Join(h.Home, rest)
	}
	return path
}

// SystemFolder returns an agent's machine-wide folder on this operating system. If SKILLSCOPE_SYSTEM_ROOT is set, the
// folder lies below that root, which lets a user check a container image or leave this machine's policy out.
func (h *Host) SystemFolder(linux, macOS, windows string) string {
	dir := linux
	switch h.System {
	case "darwin":
		dir = macOS
	case "windows":
		dir = windows
	}
	if root := h.Getenv("SKILLSCOPE_SYSTEM_ROOT"); root != "" {
		return filepath.Join(root, dir[len(filepath.VolumeName(dir)):])
	}
	return dir
}

// SkipManagedProfile names the policy that macOS device management sets for a program, if there is one.
func (h *Host) SkipManagedProfile(program string) {
	if h.System == "darwin" {
		dir := h.SystemFolder("", "/Library/Managed Preferences", "")
		for _, at := range []string{dir, filepath.Join(dir, filepath.Base(h.Home))} {
			h.SkipIfThere("the managed policy", filepath.Join(at, program+".plist"))
		}
	}
}

// Comparable is the form in which an agent compares a path with a trusted one: in lower case on macOS and Windows.
func (h *Host) Comparable(path string) string { return hostpath.Comparable(h.System, path) }

// RepositoryRoot is the nearest folder with .git, or else Root.
func (h *Host) RepositoryRoot() string {
	for _, dir := range h.UpTo("") {
		pointer, err := h.ReadFile(filepath.Join(dir, ".git"))
		if errors.Is(err, storage.ErrIsFolder) || strings.HasPrefix(string(pointer), "gitdir:") {
			return dir
		}
	}
	return h.Root
}

// MainCheckout is the root of the checkout that a linked worktree belongs to, or "".
func (h *Host) MainCheckout(root string) string {
	pointer, _ := h.ReadFile(filepath.Join(root, ".git")) // a folder is no pointer
	target, isPointer := strings.CutPrefix(strings.TrimSpace(string(pointer)), "gitdir:")
	main, _, isWorktree := strings.Cut(filepath.ToSlash(hostpath.From(root, strings.TrimSpace(target))),
		"/.git/worktrees/")
	if !isPointer || !isWorktree {
		return ""
	}
	return filepath.FromSlash(main)
}

// UpTo lists the working folder and those above it, as far as the first of the stops, or else the top.
func (h *Host) UpTo(stops ...string) []string { return hostpath.Upward(h.Dir, stops...) }

// InEach returns a source for each of dirs that has a folder at the relative path. The usual folder gets a source even
// if it has none. The label of any other source ends with its folder's name.
func (h *Host) InEach(dirs []string, usual, label, relative string) (sources []Source) {
	for _, dir := range dirs {
		if dir == usual {
			sources = append(sources, Conventional(label, dir, relative))
		} else if h.IsDir(filepath.Join(dir, relative)) {
			sources = append(sources, Conventional(label+" "+filepath.Base(dir), dir, relative))
		}
	}
	return sources
}

// Reversed turns sources that run from the highest priority into a Plan's order.
func Reversed(sources []Source) []Source {
	slices.Reverse(sources)
	return sources
}

// The search for packages is bounded, so that a large checkout makes no one wait.
const (
	maxPackageDepth   = 6
	maxPackageFolders = 4000
)

// Packages finds the folders below the working one that hold something with one of the names, as paths from there.
// It passes over hidden folders, dependencies, and those that a .gitignore on the way names outright.
func (h *Host) Packages(names ...string) (found []string) {
	if h.Extent < Everything {
		return nil
	}
	type folder struct {
		relative string
		ignored  []string
	}
	queue := []folder{{ignored: []string{"node_modules", "skills", "__pycache__"}}}
	for visited := 0; visited < len(queue); visited++ {
		// A package does not count towards the limit, so that the search finds all of a monorepo's.
		if visited-len(found) == maxPackageFolders {
			h.Skip(fmt.Sprintf("packages beyond the first %d folders below this one", maxPackageFolders))
			break
		}
		at := queue[visited]
		dir := filepath.Join(h.Dir, at.relative)
		entries := h.Peek(dir)
		if slices.ContainsFunc(entries, func(e storage.Entry) bool { return e.Name == ".gitignore" }) {
			at.ignored = append(slices.Clip(at.ignored), h.ignoredNames(dir)...)
		}
		holds := func(e storage.Entry) bool { return slices.Contains(names, e.Name) }
		if visited > 0 && slices.ContainsFunc(entries, holds) {
			found = append(found, at.relative)
		}
		for _, entry := range entries {
			below := path.Join(at.relative, entry.Name)
			isPassedOver := entry.Name[0] == '.' || slices.Contains(at.ignored, entry.Name)
			if entry.IsDir && entry.Link == nil && !isPassedOver && strings.Count(below, "/") < maxPackageDepth {
				queue = append(queue, folder{below, at.ignored})
			}
		}
	}
	return found
}

func (h *Host) ignoredNames(dir string) (names []string) {
	// Without the file, nothing is ignored.
	data, _ := storage.ReadFile(h.ctx, h.store, filepath.ToSlash(dir)+"/.gitignore", MaxSettingsBytes)
	for line := range strings.Lines(string(data)) {
		names = append(names, strings.Trim(strings.TrimSpace(line), "/"))
	}
	return names
}
