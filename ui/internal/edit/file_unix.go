//go:build unix

package edit

import (
	"os"
	"syscall"
)

// countNames is the number of hard links to a file.
func countNames(file *os.File) (int, error) {
	var stat syscall.Stat_t
	err := syscall.Fstat(int(file.Fd()), &stat)
	return int(stat.Nlink), err
}

func copyOwner(file *os.File, from os.FileInfo) error {
	stat := from.Sys().(*syscall.Stat_t)
	return file.Chown(int(stat.Uid), int(stat.Gid))
}

// explainLinkError has nothing to add, since any user may make a link.
func explainLinkError(err error) error { return err }

// replace puts a file in the place of another.
func replace(from, to string) error { return os.Rename(from, to) }
