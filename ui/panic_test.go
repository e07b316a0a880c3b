//go:build unix

package ui

import (
	"context"
	"io"
	"os"
	"os/exec"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/charmbracelet/x/ansi"
	"github.com/creack/pty"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/ui/internal/fixture"
	"github.com/skillscope/skillscope/ui/internal/project/config"
)

// secondReadPanics lets the load through, and fails under the render that follows.
type secondReadPanics struct {
	loader.Backend
	reads *atomic.Int32
}

func (s secondReadPanics) Open(ctx context.Context, path string) (loader.File, error) {
	if strings.HasSuffix(path, "team/code-review/SKILL.md") && s.reads.Add(1) > 1 {
		panic("on purpose")
	}
	return s.Backend.Open(ctx, path)
}

func TestAPanicRestoresTheTerminal(t *testing.T) {
	const child = "SKILLSCOPE_TEST_PANIC"
	if os.Getenv(child) != "" {
		setup := openIn(t, t.TempDir(), config.Options{Demo: true})
		setup.Library.Backend = secondReadPanics{setup.Library.Backend, new(atomic.Int32)}
		t.Fatal(Explore(t.Context(), setup, true))
	}
	cmd := exec.Command(os.Args[0], "-test.run", t.Name(), "-test.timeout", "1m")
	cmd.Env = []string{child + "=1", "TERM=xterm-256color"}
	terminal, err := pty.StartWithSize(cmd, &pty.Winsize{Cols: 120, Rows: 30})
	fixture.Must(t, err)
	defer terminal.Close()
	out, _ := io.ReadAll(terminal) // it ends in an error when the child exits
	_ = cmd.Wait()
	raw := string(out)
	reported := strings.Contains(raw, "on purpose") && strings.Contains(raw, "experienced a panic")
	entered := strings.LastIndex(raw, ansi.SetModeAltScreenSaveCursor)
	left := strings.LastIndex(raw, ansi.ResetModeAltScreenSaveCursor)
	if !reported || entered > left {
		t.Errorf("%q", raw)
	}
}
