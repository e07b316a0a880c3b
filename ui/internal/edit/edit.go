// Package edit shows changes to the user's files as a patch, and makes them.
package edit

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/skillscope/skillscope/loader/hostpath"
)

// Change is new content for a file on this machine.
type Change struct {
	// Path has no link in it.
	Path          string
	Before, After []byte
	// NewName is set where the file is renamed. It is a path from the file's folder.
	NewName string
	// IsNew makes the file, and LinkTo a link in its place. Neither replaces anything.
	IsNew  bool
	LinkTo string
	// Deletes removes the file, or the link, that Before or LinkTo describes.
	Deletes bool

	// mode is that of a deleted file, for when it is made again.
	mode os.FileMode
}

var errChanged = errors.New("it has changed since it was read")

// Apply makes the change, or says why it may not be made. It writes into the file that is there, since a new file
// would not have its owner, its access list or its attributes.
func (c Change) Apply() error {
	if c.Deletes {
		return c.remove()
	}
	if c.IsNew || c.LinkTo != "" {
		return c.create()
	}
	if resolved, err := filepath.EvalSymlinks(c.Path); err != nil || resolved != filepath.Clean(c.Path) {
		return errors.New("it has been moved or linked since it was read")
	}
	info, err := os.Lstat(c.Path)
	if err != nil {
		return err
	}
	// The system would let root write all the same.
	if info.Mode().Perm()&0o200 == 0 {
		return errors.New("it is read-only; chmod u+w lets it be changed")
	}
	target := c.target()
	// Where letter case does not count, the new name is already this file's.
	if other, err := os.Lstat(target); err == nil && !os.SameFile(info, other) {
		return fmt.Errorf("there is another %s beside it", c.NewName)
	}
	file, err := os.OpenFile(c.Path, os.O_RDWR, 0)
	if err != nil {
		return err
	}
	if err := errors.Join(c.rewrite(file, info), file.Close()); err != nil || c.NewName == "" {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(target), 0o777); err != nil {
		return err
	}
	return os.Rename(c.Path, target)
}

// target is where the file is afterwards.
func (c Change) target() string {
	return filepath.Join(filepath.Dir(c.Path), cmp.Or(c.NewName, filepath.Base(c.Path)))
}

func (c Change) create() error {
	dir := filepath.Dir(c.Path)
	if hostpath.RealOnceMade(dir) != filepath.ToSlash(dir) {
		return errors.New("its folder has been moved or linked since it was read")
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	if c.LinkTo != "" {
		return os.Symlink(filepath.FromSlash(c.LinkTo), c.Path)
	}
	file, err := os.OpenFile(c.Path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, cmp.Or(c.mode, 0o666))
	if err != nil {
		return err
	}
	if _, err = file.Write(c.After); errors.Join(err, file.Close()) != nil {
		return errors.Join(errors.New("it could not be written"), err, os.Remove(c.Path))
	}
	return nil
}

func (c Change) rewrite(file *os.File, checked os.FileInfo) error {
	if opened, err := file.Stat(); err != nil || !os.SameFile(checked, opened) {
		return errChanged
	}
	content, err := io.ReadAll(io.LimitReader(file, int64(len(c.Before))+1))
	if err != nil || !bytes.Equal(content, c.Before) {
		return errChanged
	}
	if bytes.Equal(c.Before, c.After) {
		return nil
	}
	// Package managers share one file between projects in this way.
	if names, err := countNames(file); err != nil || names > 1 {
		return errors.Join(err, errors.New("it is a hard link, so the same file would change in another place too"))
	}
	if err := fill(file, c.After, len(c.Before)); err != nil {
		return errors.Join(err, fill(file, c.Before, len(c.Before)))
	}
	return nil
}

// fill writes what goes beyond the old size first, so that a full disk shows before anything is overwritten.
func fill(file *os.File, content []byte, oldSize int) error {
	old := min(oldSize, len(content))
	if _, err := file.WriteAt(content[old:], int64(old)); err != nil {
		return err
	}
	if _, err := file.WriteAt(content[:old], 0); err != nil {
		return err
	}
	return file.Truncate(int64(len(content)))
}

// SavePrivate writes a file that only its owner may read. A link, a pipe or a device stays what it is.
func SavePrivate(path string, content []byte) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return err
	}
	info, err := file.Stat()
	if err == nil && info.Mode().IsRegular() {
		err = file.Chmod(0o600)
	}
	if err == nil {
		_, err = file.Write(content)
	}
	return errors.Join(err, file.Close())
}
