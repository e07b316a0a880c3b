//go:build unix

package seal

import (
	"context"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/skillscope/skillscope/ui/internal/fixture"
)

// worker needs a moment to remove its lock. It counts the signals that it gets, and says when it is ready for them.
const worker = `trap 'echo TERM >>signals; sleep 0.2; rm lock; exit 0' TERM
touch lock; sleep 20 & sleep 0.1; echo $$ >ready; wait`

// runScript runs a shell script in a new folder. If asked to, it cancels the run once the file "ready" is written.
func runScript(t *testing.T, script string, cancels bool) (dir string, err error) {
	dir = fixture.Dir(t, map[string]string{"worker.sh": worker})
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	go func() {
		for ; cancels && ctx.Err() == nil; time.Sleep(5 * time.Millisecond) {
			if pid, _ := os.ReadFile(filepath.Join(dir, "ready")); len(pid) > 0 {
				cancel()
			}
		}
	}()
	_, err = Run(ctx, Command{Dir: dir, Kinds: []Kind{Open}, Launch: func(string) (args, env []string) {
		return []string{"sh", "-c", script}, []string{"PATH=" + os.Getenv("PATH")}
	}})
	return dir, err
}

func TestEachProcessIsAskedOnceAndMayCleanUp(t *testing.T) {
	for name, c := range map[string]struct {
		script           string
		cancels, onLinux bool
	}{
		"the command":                      {script: ". ./worker.sh", cancels: true},
		"a child whose parent ends":        {script: "sh worker.sh & wait", cancels: true},
		"a child whose parent waits":       {script: "trap : TERM; sh worker.sh; true", cancels: true},
		"a child in another session":       {script: "setsid sh worker.sh & wait", cancels: true, onLinux: true},
		"a child that outlives its parent": {script: "sh worker.sh & until [ -s ready ]; do sleep 0.05; done"},
	} {
		t.Run(name, func(t *testing.T) {
			if c.onLinux && runtime.GOOS != "linux" {
				t.Skip("only Linux finds such a child")
			}
			dir, err := runScript(t, c.script, c.cancels)
			if (err != nil) != c.cancels {
				t.Errorf("a run must fail if it was cancelled, and only then; got %v", err)
			}
			if _, err := os.Stat(filepath.Join(dir, "lock")); err == nil {
				t.Error("the lock was left behind")
			}
			if signals, _ := os.ReadFile(filepath.Join(dir, "signals")); string(signals) != "TERM\n" {
				t.Errorf("it got the signals %q", signals)
			}
		})
	}
}

func TestAProcessThatDoesNotEndIsKilled(t *testing.T) {
	const stubborn = `trap "" TERM; echo $$ >ready; exec sleep 60`
	for name, script := range map[string]string{"the command": stubborn, "a child": "sh -c '" + stubborn + "' & wait"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			start := time.Now()
			dir, _ := runScript(t, script, true)
			if took := time.Since(start); took < grace || took > 30*time.Second {
				t.Errorf("the run took %v", took)
			}
			written, _ := os.ReadFile(filepath.Join(dir, "ready"))
			pid, err := strconv.Atoi(strings.TrimSpace(string(written)))
			fixture.Must(t, err)
			// An orphan is there until the system has collected it.
			for ; syscall.Kill(pid, 0) == nil; time.Sleep(10 * time.Millisecond) {
				if time.Since(start) > 30*time.Second {
					t.Fatal("it is still running")
				}
			}
		})
	}
}
