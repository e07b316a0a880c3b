package seal

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sys/unix"
)

// askDescendantsToEnd returns the time at which their grace is over.
func askDescendantsToEnd() time.Time {
	for _, pid := range descendants() {
		// It may just have ended. If it is stopped, it must go on to get the signal.
		_, _ = unix.Kill(pid, unix.SIGTERM), unix.Kill(pid, unix.SIGCONT)
	}
	return time.Now().Add(grace)
}

// endDescendants returns once no child is left, and kills those that are still there at a time.
func endDescendants(killAt time.Time) {
	for giveUpAt := killAt.Add(time.Second); hasChildren() && time.Now().Before(giveUpAt); {
		if time.Now().After(killAt) {
			for _, pid := range descendants() {
				_ = unix.Kill(pid, unix.SIGKILL) // it may just have ended
			}
		}
		time.Sleep(time.Millisecond)
	}
}

// hasChildren first collects those that have ended. Their children become ours.
func hasChildren() bool {
	for {
		if ended, err := unix.Wait4(-1, nil, unix.WNOHANG, nil); ended <= 0 {
			return err != unix.ECHILD
		}
	}
}

// descendants lists our children, theirs, and so on. A parent comes before its children.
func descendants() []int {
	childrenOf := map[int][]int{}
	processes, _ := filepath.Glob("/proc/[0-9]*/status")
	for _, file := range processes {
		status, _ := os.ReadFile(file) // it may just have ended
		_, rest, _ := strings.Cut(string(status), "\nPPid:\t")
		number, _, _ := strings.Cut(rest, "\n")
		if parent, err := strconv.Atoi(number); err == nil {
			pid, _ := strconv.Atoi(filepath.Base(filepath.Dir(file)))
			childrenOf[parent] = append(childrenOf[parent], pid)
		}
	}
	found := childrenOf[os.Getpid()]
	for i := 0; i < len(found); i++ {
		found = append(found, childrenOf[found[i]]...)
	}
	return found
}
