package hostpath

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

// Windows has a second kind of link to a folder, the junction, which needs no privilege and which "npx skills add"
// makes. Go reports a junction as fs.ModeIrregular, neither a link nor a folder, and filepath.EvalSymlinks fails on
// a path that goes through one. Only os.Readlink and os.Stat take it for a link.

// Type returns the type bits of a file, given the mode that os.Lstat or os.ReadDir reported for it. A junction is
// fs.ModeSymlink, and a folder at which a volume is mounted is fs.ModeDir.
func Type(path string, mode fs.FileMode) fs.FileMode { return typeOf(path, mode, os.Readlink) }

// IsLink reports whether a child of dir is a symbolic link or a junction.
func IsLink(dir string, child fs.DirEntry) bool {
	return EntryType(dir, child) == fs.ModeSymlink
}

// EntryType is Type for a child of dir.
func EntryType(dir string, child fs.DirEntry) fs.FileMode {
	if child.Type()&fs.ModeIrregular == 0 { // nearly every child, which is spared the making of its path
		return child.Type()
	}
	return Type(filepath.Join(dir, child.Name()), child.Type())
}

func typeOf(path string, mode fs.FileMode, readlink func(string) (string, error)) fs.FileMode {
	if mode&fs.ModeIrregular == 0 {
		return mode.Type()
	}
	switch target, err := readlink(path); {
	case err != nil:
		return mode.Type()
	case strings.HasPrefix(target, `\\?\Volume{`):
		return fs.ModeDir
	}
	return fs.ModeSymlink
}

// Resolve is filepath.EvalSymlinks, except that it also follows junctions.
func Resolve(path string) (string, error) {
	if runtime.GOOS != "windows" {
		return filepath.EvalSymlinks(path)
	}
	path, err := followLinks(path, os.Lstat)
	if err != nil {
		return "", err
	}
	// This gives each name the letter case that it has on disk. It fails below a mounted volume.
	if spelled, err := filepath.EvalSymlinks(path); err == nil {
		return spelled, nil
	}
	return path, nil
}

// followLinks replaces the first link in a path by its target, until none is left. As Windows does, it takes ".." out
// of a path before it looks for links.
func followLinks(path string, lstat func(string) (fs.FileInfo, error)) (string, error) {
	const mostLinks = 63 // the limit of Windows
	path = filepath.Clean(path)
	for range mostLinks + 1 {
		link, err := firstLink(path, lstat)
		if err != nil || link == "" {
			return path, err
		}
		target, err := os.Readlink(link)
		if err != nil {
			return "", err
		}
		if target != "" && os.IsPathSeparator(target[0]) && !filepath.IsAbs(target) {
			target = filepath.VolumeName(link) + target
		}
		path = filepath.Join(From(filepath.Dir(link), target), path[len(link):])
	}
	return "", &fs.PathError{Op: "resolve", Path: path, Err: errors.New("too many links")}
}

// firstLink returns the shortest start of a clean path that is a link, or "".
func firstLink(path string, lstat func(string) (fs.FileInfo, error)) (string, error) {
	for _, start := range slices.Backward(Upward(path)) {
		if start == filepath.Dir(start) && start != path { // a drive's root, or "."
			continue
		}
		info, err := lstat(start)
		if err != nil {
			return "", err
		}
		if Type(start, info.Mode()) == fs.ModeSymlink {
			return start, nil
		}
	}
	return "", nil
}
