package loader

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"strings"
)

// Backend is where skills are stored. Paths use forward slashes. It must be
// safe for concurrent use.
//
// An error that wraps fs.ErrNotExist, fs.ErrPermission or one of this
// package's errors is a fact about the library. Any other error means that the
// backend is unavailable, and leaves the source incomplete.
type Backend interface {
	List(ctx context.Context, dir string) (Dir, error)
	Open(ctx context.Context, path string) (File, error)
}

// What a Backend may say about a path, beside fs.ErrNotExist and fs.ErrPermission.
var (
	ErrNotFolder   = errors.New("not a folder")
	ErrIsFolder    = errors.New("a folder, not a file")
	ErrSpecial     = errors.New("a pipe, socket or device, not a regular file")
	ErrLinkLoop    = errors.New("a link that loops")
	ErrDangling    = errors.New("a link to nothing")
	ErrOutsideRoot = errors.New("a link that leaves the root")
	ErrTraversal   = errors.New(`a path with "..", which a root does not allow`)
)

// ErrTooLarge is returned by ReadFile for a file over its limit.
var ErrTooLarge = errors.New("too large")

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
}

// Locator is a Backend that can say where a path really is.
type Locator interface {
	Locate(path string) Location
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
}

// Locate asks b where a path is. A backend that cannot say gives the zero Location.
func Locate(b Backend, path string) Location {
	if locator, ok := b.(Locator); ok {
		return locator.Locate(path)
	}
	return Location{}
}

// MaxFileBytes is the most that is read of any file: ten mebi-characters of four bytes each.
const MaxFileBytes = 40 << 20

// ReadFile reads a whole file of at most limit bytes.
func ReadFile(ctx context.Context, b Backend, path string, limit int64) ([]byte, error) {
	file, err := b.Open(ctx, path)
	if err != nil {
		return nil, err
	}
	return readAll(file, nil, limit)
}

// readAll reads and closes a file, reusing buffer where it is large enough.
func readAll(file File, buffer []byte, limit int64) ([]byte, error) {
	defer file.Close()
	if file.Size > limit {
		return nil, fmt.Errorf("%w: %d bytes, over the limit of %d", ErrTooLarge, file.Size, limit)
	}
	if int64(cap(buffer)) < file.Size {
		buffer = make([]byte, file.Size)
	}
	n, err := io.ReadFull(file, buffer[:file.Size])
	return buffer[:n], err
}

func unavailable(err error) bool {
	for _, known := range []error{nil, fs.ErrNotExist, fs.ErrPermission, ErrNotFolder, ErrIsFolder, ErrSpecial,
		ErrLinkLoop, ErrDangling, ErrOutsideRoot, ErrTraversal, ErrTooLarge} {
		if errors.Is(err, known) {
			return false
		}
	}
	return true
}

// join does not clean, because agents print paths as they were typed.
func join(dir, name string) string { return strings.TrimSuffix(dir, "/") + "/" + name }
