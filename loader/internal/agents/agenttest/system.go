package agenttest

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

// SkipOnWindows skips a test that cannot hold there, and says why.
func SkipOnWindows(t testing.TB, reason string) {
	t.Helper()
	if runtime.GOOS == "windows" {
		t.Skip("not on Windows, since " + reason)
	}
}

// NeedsProgram skips a test on a Windows that lacks the program. On other systems, that is a failure.
func NeedsProgram(t testing.TB, name string) {
	t.Helper()
	if _, err := exec.LookPath(name); err != nil {
		SkipOnWindows(t, name+" is not installed")
	}
}

// NeedsLinks skips a test on a Windows where this user cannot make a symbolic link.
func NeedsLinks(t testing.TB) {
	t.Helper()
	if !makesLinks(t) {
		t.Skip("no symbolic link can be made here")
	}
}

// makesLinks looks for the link, since Wine reports success and makes none.
func makesLinks(t testing.TB) bool {
	if runtime.GOOS != "windows" {
		return true
	}
	link := filepath.Join(t.TempDir(), "link")
	err := os.Symlink(".", link)
	_, missing := os.Lstat(link)
	return err == nil && missing == nil
}

// canBeBuilt is false on Windows for a machine that has another system's rules or machine-wide folders, or links that
// cannot be made. Such a case is passed over, so that the others of its table still run.
func (m Machine) canBeBuilt(t *testing.T) bool {
	t.Helper()
	for name, content := range m {
		if runtime.GOOS == "windows" && (strings.HasPrefix(name, "/etc/") || name == "$OS") ||
			strings.HasPrefix(content, "-> ") && !makesLinks(t) {
			t.Logf("a case is passed over on Windows, for its %s", name)
			return false
		}
	}
	return true
}
