package edit

import (
	"os"
	"syscall"
)

// countNames is the number of hard links to a file.
func countNames(file *os.File) (int, error) {
	var info syscall.ByHandleFileInformation
	err := syscall.GetFileInformationByHandle(syscall.Handle(file.Fd()), &info)
	return int(info.NumberOfLinks), err
}

// copyOwner has nothing to do, since a new file takes its access list from its folder.
func copyOwner(*os.File, os.FileInfo) error { return nil }
