package loader

import (
	"context"

	"github.com/skillscope/skillscope/loader/internal/storage"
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
	ErrNotFolder   = storage.ErrNotFolder
	ErrIsFolder    = storage.ErrIsFolder
	ErrSpecial     = storage.ErrSpecial
	ErrLinkLoop    = storage.ErrLinkLoop
	ErrDangling    = storage.ErrDangling
	ErrOutsideRoot = storage.ErrOutsideRoot
	ErrTraversal   = storage.ErrTraversal
	ErrSubmodule   = storage.ErrSubmodule
)

// ErrTooLarge is returned by ReadFile for a file over its limit.
var ErrTooLarge = storage.ErrTooLarge

// What a Backend returns: one level of a folder, a child of it, where a link leads, an open file, and the storage
// behind a path.
type (
	Dir      = storage.Dir
	Entry    = storage.Entry
	Link     = storage.Link
	File     = storage.File
	Location = storage.Location
)

// Locator is a Backend that can say where a path really is.
type Locator interface {
	Locate(path string) Location
}

// Locate asks b where a path is. A backend that cannot say gives the zero Location.
func Locate(b Backend, path string) Location {
	if locator, ok := b.(Locator); ok {
		return locator.Locate(path)
	}
	return Location{}
}

// MaxFileBytes is the most that is read of any file: ten mebi-characters of four bytes each.
const MaxFileBytes = storage.MaxFileBytes

// ReadFile reads a whole file of at most limit bytes.
func ReadFile(ctx context.Context, b Backend, path string, limit int64) ([]byte, error) {
	return storage.ReadFile(ctx, backendStore{b}, path, limit)
}

// backendStore gives every Backend a Locate.
type backendStore struct{ Backend }

func (s backendStore) Locate(path string) Location { return Locate(s.Backend, path) }
