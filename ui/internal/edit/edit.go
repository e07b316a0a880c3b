// Package edit shows changes to the user's files as a patch, and makes them.
package edit

import (
	"bytes"
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"

	"github.com/skillscope/skillscope/loader/hostpath"
	"github.com/skillscope/skillscope/loader/shell"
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
	// IsAtomic puts a new file in the place of the old one, so that no reader ever meets half of it, not even after a
	// kill. That is for settings, without which an agent may not start.
	IsAtomic bool

	// mode is that of a deleted file, for when it is made again.
	mode os.FileMode
}

var errChanged = errors.New("it has changed since it was read")

// Apply makes the change, or says why it may not be made. Unless the change is atomic, it writes into the file that
// is there, since a new file would not have its access list or its attributes.
func (c Change) Apply() error {
	if c.Deletes {
		return c.remove()
	}
	if c.IsNew || c.LinkTo != "" {
		return c.create()
	}
	if resolved, err := hostpath.Resolve(c.Path); err != nil || !isSame(resolved, filepath.Clean(c.Path)) {
		return errors.New("it has been moved or linked since it was read")
	}
	info, err := os.Lstat(c.Path)
	if err != nil {
		return err
	}
	// The system would let root write all the same.
	if info.Mode().Perm()&0o200 == 0 {
		return errors.New("it is read-only" + shell.Local().IfPOSIX("; chmod u+w lets it be changed"))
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
	if err := errors.Join(c.rewrite(file, info), file.Close()); err != nil {
		return err
	}
	if c.IsAtomic {
		return c.swapIn(info)
	}
	if c.NewName == "" {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(target), 0o777); err != nil {
		return err
	}
	return os.Rename(c.Path, target)
}

// isSame compares a resolved path with the one that was asked for. Windows resolves a name to the letter case that it
// has on disk, so a "SKILL.md" may come back as "skill.md".
func isSame(resolved, asked string) bool {
	return hostpath.Comparable(runtime.GOOS, resolved) == hostpath.Comparable(runtime.GOOS, asked)
}

// target is where the file is afterwards.
func (c Change) target() string {
	return filepath.Join(filepath.Dir(c.Path), cmp.Or(c.NewName, filepath.Base(c.Path)))
}

func (c Change) create() error {
	dir := filepath.Dir(c.Path)
	if !isSame(hostpath.RealOnceMade(dir), dir) {
		return errors.New("its folder has been moved or linked since it was read")
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	if c.LinkTo != "" {
		return explainLinkError(os.Symlink(filepath.FromSlash(c.LinkTo), c.Path))
	}
	if _, err := os.Lstat(c.Path); err == nil {
		return errChanged
	}
	return c.swapIn(nil)
}

// swapIn writes the content beside the file, and then gives it the file's name. Old is nil if there is no file yet.
func (c Change) swapIn(old os.FileInfo) error {
	mode := cmp.Or(c.mode, 0o666)
	if old != nil {
		mode = old.Mode().Perm()
	}
	beside := c.Path + "." + rand.Text()[:8] + ".tmp"
	file, err := os.OpenFile(beside, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	_, err = file.Write(c.After)
	if old != nil {
		err = errors.Join(err, copyOwner(file, old), file.Chmod(mode))
	}
	err = errors.Join(err, file.Sync(), file.Close())
	if err == nil {
		err = replace(beside, c.Path)
	}
	if err != nil {
		return errors.Join(err, os.Remove(beside))
	}
	return nil
}

// rewrite checks that the file is still what was read. It leaves the writing of an atomic change to swapIn.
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
	if c.IsAtomic {
		return nil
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
