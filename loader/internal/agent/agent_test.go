package agent

import (
	"fmt"
	"runtime"
	"testing"
)

func TestLabels(t *testing.T) {
	for path, want := range map[string]string{
		"/": "Unnamed", "/a/built_in_skills": "Built-in", "skills": "Skills", "/.my_team-x/Skills/": "My Team X",
		"/../skills": "Skills", "/a/myLIB": "Mylib",
	} {
		if got := Label(Source{Path: path}); got != want {
			t.Errorf("%s: got %q, want %q", path, got, want)
		}
	}
}

func TestWordsAndNumbers(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("not on Windows, since it expects the commands of a POSIX shell")
	}
	got := fmt.Sprintf("%s %s %s %d %d %q %q %q", Number(999), Number(1000), Number(100_000_000), WithMargin(20), WithMargin(21),
		Run("x", "a@b"), Run("x", "-a"), Run("x", "a b"))
	if want := `999 1,000 100,000,000 21 23 "Run:\nx a@b" "Run:\nx -- '-a'" "Run:\nx -- 'a b'"`; got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}
