// Package hostpath works with the paths of this machine, which may have either kind of slash.
package hostpath

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// From places a relative path in dir, and leaves an absolute one where it is.
func From(dir, path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(dir, path)
}

// Join is filepath.Join with forward slashes. Unlike path.Join, it keeps both slashes of a network share on Windows.
func Join(parts ...string) string { return filepath.ToSlash(filepath.Join(parts...)) }

// Dir is filepath.Dir with forward slashes.
func Dir(path string) string { return filepath.ToSlash(filepath.Dir(path)) }

// Relative is a clean path from dir, with forward slashes, if it is dir itself or lies below it.
func Relative(path, dir string) (relative string, isWithin bool) {
	rest, ok := strings.CutPrefix(filepath.ToSlash(path), strings.TrimSuffix(filepath.ToSlash(dir), "/"))
	if !ok || dir == "" || rest != "" && rest[0] != '/' {
		return "", false
	}
	return cmp.Or(strings.TrimPrefix(rest, "/"), "."), true
}

// Within reports whether a clean path is dir itself or lies below it.
func Within(path, dir string) bool {
	_, isWithin := Relative(path, dir)
	return isWithin
}

// Comparable is the form in which two spellings of a path are equal on a system, as runtime.GOOS names it. Windows and
// macOS disregard letter case, also that of a drive, and Windows takes either slash. The result is not for opening.
func Comparable(system, path string) string {
	if system == "windows" {
		path = strings.ReplaceAll(path, `\`, "/")
		if share, ok := strings.CutPrefix(path, "//?/UNC/"); ok {
			path = "//" + share
		}
		path = strings.TrimPrefix(path, "//?/")
	}
	if system == "windows" || system == "darwin" {
		return strings.ToLower(path)
	}
	return path
}

// Upward lists a folder and those above it, as far as the first of the stops, or else the top.
func Upward(dir string, stops ...string) (dirs []string) {
	for ; ; dir = filepath.Dir(dir) {
		dirs = append(dirs, dir)
		if slices.Contains(stops, dir) || dir == filepath.Dir(dir) {
			return dirs
		}
	}
}

// Real is a path with its links resolved, and forward slashes. One that leads nowhere stands for itself.
func Real(path string) string {
	if resolved, err := Resolve(path); err == nil && path != "" {
		path = resolved
	}
	return filepath.ToSlash(path)
}

// IsFolder follows links.
func IsFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// IsFile is true of a regular file, and follows links.
func IsFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}

// RealOnceMade is Real for a path whose last parts may not exist yet.
func RealOnceMade(path string) string {
	if _, err := os.Lstat(path); err == nil || filepath.Dir(path) == path {
		return Real(path)
	}
	return filepath.ToSlash(filepath.Join(RealOnceMade(filepath.Dir(path)), filepath.Base(path)))
}
