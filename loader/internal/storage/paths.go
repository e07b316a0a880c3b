package storage

import (
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// Join does not clean, because agents print paths as they were typed.
func Join(dir, name string) string { return strings.TrimSuffix(dir, "/") + "/" + name }

// Parent is path.Dir without cleaning.
func Parent(path string) string {
	switch at := strings.LastIndexByte(path, '/'); {
	case at > 0:
		return path[:at]
	case at == 0:
		return "/"
	}
	return "."
}

// Segments are the parts of a path, with either kind of slash and without ".".
func Segments(path string) []string {
	parts := strings.FieldsFunc(path, func(r rune) bool { return r == '/' || r == '\\' })
	return slices.DeleteFunc(parts, func(part string) bool { return part == "." })
}

// Clean is path.Clean in the manner of CleanJoin.
func Clean(name string) string {
	if filepath.VolumeName(name) == "" {
		return path.Clean(name)
	}
	return CleanJoin(name, "")
}

// CleanJoin is path.Join, except that it leaves a Windows volume alone. That keeps both slashes of "//host/share",
// and the one of "C:/", without which it would mean the working folder.
func CleanJoin(dir, name string) string {
	volume := dir[:len(filepath.VolumeName(dir))]
	if volume == "" {
		return path.Join(dir, name)
	}
	return volume + path.Join("/", dir[len(volume):], name)
}
