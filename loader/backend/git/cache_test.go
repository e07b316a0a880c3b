package git

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/skillscope/skillscope/loader/internal/agents/agenttest"
)

func TestPruningTakesOnlyOurOwnOldFolders(t *testing.T) {
	const day = 24 * time.Hour
	cache := t.TempDir()
	for _, c := range []struct {
		name  string
		age   time.Duration
		stays bool
	}{
		{strings.Repeat("a", 40), 29 * day, true}, {strings.Repeat("b", 64), 31 * day, false},
		{partial + "1", time.Hour, true}, {partial + "2", 2 * day, false}, {"notes", 99 * day, true},
	} {
		dir := filepath.Join(cache, "remote", c.name)
		if os.MkdirAll(dir, 0o700) != nil || os.Chtimes(dir, time.Time{}, time.Now().Add(-c.age)) != nil {
			t.Fatal("the folder could not be made")
		}
		prune(cache)
		if _, err := os.Stat(dir); (err == nil) != c.stays {
			t.Errorf("%s, %v old: %v", c.name, c.age, err)
		}
	}
}

func TestAUseKeepsACloneFromBeingPruned(t *testing.T) {
	agenttest.NeedsProgram(t, "sh")
	cache := t.TempDir()
	dir := filepath.Join(cache, "remote", strings.Repeat("a", 40))
	script := `git init -q --bare "$0" && cd "$0" && git update-ref refs/cached $(git commit-tree -m x $(git mktree </dev/null))`
	command := exec.Command("sh", "-c", script, dir)
	command.Env = []string{
		"PATH=" + os.Getenv("PATH"), "HOME=" + cache, "GIT_AUTHOR_NAME=t", "GIT_COMMITTER_NAME=t", "EMAIL=t@example.com",
	}
	if out, err := command.CombinedOutput(); err != nil || os.Chtimes(dir, time.Time{}, time.Now().Add(-2*unusedAfter)) != nil {
		t.Fatalf("%v: %s", err, out)
	}
	wasCached := isCached(t.Context(), dir)
	prune(cache)
	if !wasCached || !isCached(t.Context(), dir) {
		t.Error("the clone is gone")
	}
}
