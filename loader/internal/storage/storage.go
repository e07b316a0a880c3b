// Package storage has what the loader and its parts know of a backend. loader.Backend documents the contract.
package storage

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"strings"
)

// Store lists folders and opens files, by slash-separated paths.
type Store interface {
	List(ctx context.Context, dir string) (Dir, error)
	Open(ctx context.Context, path string) (File, error)
	Locate(path string) Location
}

// The facts that a store may report about a path, beside fs.ErrNotExist and fs.ErrPermission.
var (
	ErrNotFolder   = errors.New("not a folder")
	ErrIsFolder    = errors.New("a folder, not a file")
	ErrSpecial     = errors.New("a pipe, socket or device, not a regular file")
	ErrLinkLoop    = errors.New("a link that loops")
	ErrDangling    = errors.New("a link to nothing")
	ErrOutsideRoot = errors.New("a link that leaves the root")
	ErrTraversal   = errors.New(`a path with "..", which a root does not allow`)
	ErrTooLarge    = errors.New("too large")
	ErrSubmodule   = errors.New("a submodule")
)

// ErrDamaged is a failure of our own access to one file, which leaves the others readable.
var ErrDamaged = errors.New("a file cannot be read")

var facts = []error{
	fs.ErrNotExist, fs.ErrPermission, ErrNotFolder, ErrIsFolder, ErrSpecial,
	ErrLinkLoop, ErrDangling, ErrOutsideRoot, ErrTraversal, ErrTooLarge, ErrSubmodule,
}

// Unavailable tells a failure of our own access from a fact about the library.
func Unavailable(err error) bool {
	if err == nil {
		return false
	}
	for _, fact := range facts {
		if errors.Is(err, fact) {
			return false
		}
	}
	return true
}

// Absent reports whether an error means that nothing is at the path.
func Absent(err error) bool { return errors.Is(err, fs.ErrNotExist) || errors.Is(err, ErrNotFolder) }

// Dir is one level of a folder.
type Dir struct {
	// Path is the folder as an agent would print it.
	Path string
	// Real is Path with every link resolved.
	Real    string
	Entries []Entry
}

// Entry is a child of a folder.
type Entry struct {
	Name string
	// IsDir follows links.
	IsDir bool
	// Link is set for a symbolic link.
	Link *Link
}

// Link is where a symbolic link leads, or why it leads nowhere.
type Link struct {
	Target string
	Err    error
}

// File is an open regular file.
type File struct {
	io.ReadCloser
	Size int64
	// Target is set, even beside an error, when the file itself is a link.
	Target string
	// Executable is false where the store keeps no modes.
	Executable bool
}

// Location describes the storage behind a path.
type Location struct {
	// Host is the path on this machine's disk, if it has one.
	Host string
	// Inner is the path below a mount's prefix, if it is mounted.
	Inner string
	// RealPaths is true where paths are the host's own and not below a root.
	RealPaths bool
	// Flat stores have no folders, so a missing source is merely empty.
	Flat bool
	// Remote stores are read with many requests in flight.
	Remote bool
	// Packed is true within an archive.
	Packed bool
}

// MaxFileBytes is the most that is read of any file.
const MaxFileBytes = 40 << 20

// ReadFile reads a whole file of at most limit bytes.
func ReadFile(ctx context.Context, store Store, path string, limit int64) ([]byte, error) {
	file, err := store.Open(ctx, path)
	if err != nil {
		return nil, err
	}
	return file.ReadAll(nil, limit)
}

// ReadAll reads and closes the file, reusing buffer where it is large enough.
func (f File) ReadAll(buffer []byte, limit int64) ([]byte, error) {
	defer f.Close()
	if f.Size > limit {
		return nil, fmt.Errorf("%w: %d bytes, over the limit of %d", ErrTooLarge, f.Size, limit)
	}
	if int64(cap(buffer)) < f.Size {
		buffer = make([]byte, f.Size)
	}
	n, err := io.ReadFull(f, buffer[:f.Size])
	return buffer[:n], err
}

// IsDanglingLink tells such a link from a path at which there is nothing.
func IsDanglingLink(ctx context.Context, store Store, name string) bool {
	if store.Locate(name).Host == "" {
		return false
	}
	file, err := store.Open(ctx, strings.TrimSuffix(name, "/"))
	if err == nil {
		_ = file.Close() // nothing was written
	}
	return errors.Is(err, ErrDangling)
}
