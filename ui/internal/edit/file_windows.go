package edit

import (
	"errors"
	"os"
	"syscall"
)

// countNames is the number of hard links to a file.
func countNames(file *os.File) (int, error) {
	var info syscall.ByHandleFileInformation
	err := syscall.GetFileInformationByHandle(syscall.Handle(file.Fd()), &info)
	return int(info.NumberOfLinks), err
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
