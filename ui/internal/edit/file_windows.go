package edit

import (
	"errors"
	"os"
	"syscall"
	"time"

	"golang.org/x/sys/windows"
)

// countNames is the number of hard links to a file.
func countNames(file *os.File) (int, error) {
	var info syscall.ByHandleFileInformation
	err := syscall.GetFileInformationByHandle(syscall.Handle(file.Fd()), &info)
	return int(info.NumberOfLinks), err
}

// replace puts a file in the place of another. Windows refuses that while any program has either of them open, as a
// virus scanner or an agent does for a moment, so it is tried for a second.
func replace(from, to string) error {
	err := os.Rename(from, to)
	for range 20 {
		if !errors.Is(err, windows.ERROR_ACCESS_DENIED) && !errors.Is(err, windows.ERROR_SHARING_VIOLATION) {
			break
		}
		time.Sleep(50 * time.Millisecond)
		err = os.Rename(from, to)
	}
	return err
}

// explainLinkError says how to get the right to make a symbolic link. A junction would need no such right, but it
// holds an absolute path and git does not record it as a link, so it would not serve the project's other clones.
func explainLinkError(err error) error {
	if errors.Is(err, syscall.ERROR_PRIVILEGE_NOT_HELD) {
		return errors.New("a symbolic link needs Developer Mode or an administrator; " +
			"skillscope check prints a command that makes a junction instead")
	}
	return err
}

// copyOwner has nothing to do, since a new file takes its access list from its folder.
func copyOwner(*os.File, os.FileInfo) error { return nil }
