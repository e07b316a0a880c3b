//go:build unix

package acceptance

import (
	"io"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/vt"
	"github.com/creack/pty"

	"github.com/skillscope/skillscope/ui/internal/fixture"
)

// giveUpAfter only keeps a broken build from hanging; no test depends on speed.
const giveUpAfter = 60 * time.Second

// terminal is the real program on a pseudo-terminal, with an emulator at the other end.
type terminal struct {
	testing.TB
	cmd   *exec.Cmd
	pty   *os.File
	drawn chan struct{}

	mutex  sync.Mutex
	screen *vt.Emulator
	raw    []byte
}

func onTerminal(t testing.TB, cmd *exec.Cmd) *terminal {
	const width, height = 120, 30
	tty := &terminal{TB: t, cmd: cmd, screen: vt.NewEmulator(width, height), drawn: make(chan struct{}, 1)}
	var err error
	tty.pty, err = pty.StartWithSize(cmd, &pty.Winsize{Cols: width, Rows: height})
	fixture.Must(t, err)
	t.Cleanup(tty.stop)
	go func() { _, _ = io.Copy(tty.pty, tty.screen) }() // its answers to queries
	go func() {
		defer close(tty.drawn)
		for buffer := make([]byte, 1<<16); ; {
			n, err := tty.pty.Read(buffer)
			if err != nil {
				return
			}
			tty.mutex.Lock()
			tty.raw = append(tty.raw, buffer[:n]...)
			_, _ = tty.screen.Write(buffer[:n])
			tty.mutex.Unlock()
			select {
			case tty.drawn <- struct{}{}:
			default:
			}
		}
	}()
	return tty
}

func (t *terminal) stop() {
	_ = t.cmd.Process.Kill()
	_ = t.cmd.Wait()
	_ = t.pty.Close()
}

func (t *terminal) text() string {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	return t.screen.String()
}

func (t *terminal) awaits(want string) *terminal {
	t.Helper()
	for deadline := time.After(giveUpAfter); !strings.Contains(t.text(), want); {
		select {
		case _, open := <-t.drawn:
			if !open && !strings.Contains(t.text(), want) {
				t.Fatalf("the program ended without %q:\n%s", want, t.text())
			}
		case <-deadline:
			t.Fatalf("no %q on:\n%s", want, t.text())
		}
	}
	return t
}

func (t *terminal) types(keys string) *terminal {
	_, err := t.pty.WriteString(keys)
	fixture.Must(t, err)
	return t
}

// ends waits for the program, and checks that it has put the terminal back.
func (t *terminal) ends(status int) {
	t.Helper()
	for range t.drawn {
	}
	_ = t.cmd.Wait()
	raw := string(t.raw)
	undone := func(set, reset string) bool { return strings.LastIndex(raw, reset) >= strings.LastIndex(raw, set) }
	if t.cmd.ProcessState.ExitCode() != status || t.screen.IsAltScreen() || !undone(ansi.HideCursor, ansi.ShowCursor) ||
		!undone(ansi.SetModeMouseButtonEvent, ansi.ResetModeMouseButtonEvent) {
		t.Errorf("%v, and the output ends in %q", t.cmd.ProcessState, raw[max(len(raw)-300, 0):])
	}
}

func TestBreakingAndMendingAnOverride(t *testing.T) {
	dir := fixture.Dir(t, map[string]string{"base/pdf/SKILL.md": fixture.Skill("pdf", "Old."),
		"team/pdf/SKILL.md": fixture.Skill("pdf", "New."),
		"my editor":         `[ "$1 $2" = "--wait +3" ] && printf -- '---\nname: pdf\ndescription: "Use: now"\n---\n' > "$3.new" && mv "$3.new" "$3"`})
	cmd := binary(t, "--root", dir, "/base", "/team")
	cmd.Env = append(cmd.Env, "EDITOR=sh '"+dir+"/my editor' --wait")
	tty := onTerminal(t, cmd).awaits("1 active · 1 shadowed").awaits("Details")

	fixture.Write(t, dir, map[string]string{"team/pdf/SKILL.md": fixture.Skill("pdf", "Use: now")})
	tty.awaits("✗ Team/pdf is dropped, so Base/pdf is live").awaits("1 dropped")

	tty.types("e").awaits("pdf now comes from Team/pdf").awaits("in place of Base/pdf")
	if screen := tty.text(); strings.Contains(screen, "dropped") {
		t.Errorf("the problem did not clear:\n%s", screen)
	}
	tty.types("q").ends(0)
}

func TestTheTerminalIsRestored(t *testing.T) {
	for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP} {
		tty := onTerminal(t, binary(t, "--demo")).awaits("translator")
		fixture.Must(t, tty.cmd.Process.Signal(signal))
		tty.ends(0)
	}
	onTerminal(t, binary(t, "--demo", "--against", "absent.json")).awaits("there is no saved list").ends(2)
}

func TestAClosedPipeEndsACommandQuietly(t *testing.T) {
	reader, writer, err := os.Pipe()
	fixture.Must(t, err)
	fixture.Must(t, reader.Close())
	var complaint strings.Builder
	cmd := binary(t, "list", "--json", "--demo")
	cmd.Stdout, cmd.Stderr = writer, &complaint
	_ = cmd.Run()
	if complaint.Len() > 0 || cmd.ProcessState.Sys().(syscall.WaitStatus).Signal() != syscall.SIGPIPE {
		t.Errorf("%v: %s", cmd.ProcessState, complaint.String())
	}
}

func TestACommandHasColourOnlyOnATerminalThatWantsIt(t *testing.T) {
	colour := regexp.MustCompile(`\x1b\[(\d+;)*(3\d|9\d)[;m]`)
	printed := func(env ...string) []byte {
		cmd := binary(t, "list", "--demo")
		cmd.Env = append(cmd.Env, env...)
		tty := onTerminal(t, cmd).awaits("translator")
		tty.ends(0)
		return tty.raw
	}
	if out := printed(); !colour.Match(out) {
		t.Errorf("no colour on a terminal: %q", out)
	}
	if out := printed("NO_COLOR=1"); colour.Match(out) {
		t.Errorf("colour under NO_COLOR: %q", out)
	}
	piped, err := binary(t, "list", "--demo").Output()
	fixture.Must(t, err)
	if strings.Contains(string(piped), "\x1b") {
		t.Errorf("an escape in a pipe: %q", piped)
	}
}
