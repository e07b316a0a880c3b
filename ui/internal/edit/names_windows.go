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
