package folder

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"syscall"

	"github.com/skillscope/skillscope/loader/hostpath"
	"github.com/skillscope/skillscope/loader/internal/storage"
)

// Disk is the Tree of this machine's files.
type Disk struct{}

// Resolved makes a host path absolute and slash-separated, with its links followed where it exists.
func Resolved(name string) (string, error) {
	absolute, err := filepath.Abs(name)
	if resolved, missing := hostpath.Resolve(absolute); missing == nil {
		absolute = resolved
	}
	return filepath.ToSlash(absolute), err
}

// fact turns the system's ways of saying "no such path" into one.
func fact(err error) error {
	// This is ERROR_INVALID_NAME, for a name with a character that Windows allows in none, such as "<".
	const invalidName = syscall.Errno(123)
	if runtime.GOOS == "windows" && errors.Is(err, invalidName) {
		return fs.ErrNotExist
	}
	if errors.Is(err, syscall.ENOTDIR) || errors.Is(err, syscall.ENAMETOOLONG) || errors.Is(err, syscall.EINVAL) {
		return fs.ErrNotExist
	}
	return err
}

// Stat implements Tree.
func (Disk) Stat(_ context.Context, name string) (fs.FileMode, error) {
	info, err := os.Lstat(name)
	if err != nil {
		return 0, fact(err)
	}
	return hostpath.Type(name, info.Mode()), nil
}

// Readlink implements Tree.
func (Disk) Readlink(_ context.Context, name string) (string, error) {
	target, err := os.Readlink(name)
	return filepath.ToSlash(target), fact(err)
}

// ReadDir implements Tree.
func (Disk) ReadDir(_ context.Context, name string) ([]storage.Entry, error) {
	children, err := os.ReadDir(name)
	entries := make([]storage.Entry, len(children))
	for i, child := range children {
		entries[i] = Entry(child.Name(), hostpath.EntryType(name, child))
	}
	return entries, fact(err)
}

// Entry is a child as ReadDir reports it.
func Entry(name string, mode fs.FileMode) storage.Entry {
	if mode&fs.ModeSymlink != 0 {
		return storage.Entry{Name: name, Link: &storage.Link{}}
	}
	return storage.Entry{Name: name, IsDir: mode.IsDir()}
}

// Open implements Tree. It does not block if the file has just become a pipe.
func (Disk) Open(_ context.Context, name string) (storage.File, error) {
	file, err := os.OpenFile(name, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return storage.File{}, fact(err)
	}
	info, err := file.Stat()
	if err == nil && !info.Mode().IsRegular() {
		err = storage.ErrSpecial
	}
	if err != nil {
		return storage.File{}, errors.Join(err, file.Close())
	}
	return storage.File{ReadCloser: file, Size: info.Size(), Executable: info.Mode()&0o100 != 0}, nil
}
