//go:build conformance && linux

package programs

import (
	"fmt"
	"io"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/vt"
	"github.com/creack/pty"
	"golang.org/x/sys/unix"
)

// typing is one thing that a person does in a terminal.
type typing struct {
	// Sees is a pattern that the screen must show first.
	Sees string
	// Keys are sent one piece after another. A program takes a line feed that comes with text for a part of a paste.
	Keys []string
	// Sends is text that a request must then hold.
	Sends string
}

// says types a request, which ends in a cue of its own.
func says(request string) typing {
	return typing{Keys: []string{request, "\r"}, Sends: request[strings.LastIndexByte(request, ' ')+1:]}
}

// interact runs a command in a terminal until all has been typed. If the program does not follow, the outcome has the
// status 1, and the screen.
func (s session) interact(command []string, recorder *recorder) (outcome, error) {
	const columns, rows, pause = 120, 40, 700 * time.Millisecond
	recorder.begin("", nil)
	cmd := exec.Command(command[0], command[1:]...)
	cmd.Dir, cmd.Env = s.Dir, append([]string{"TERM=xterm-256color"}, s.Env...)
	terminal, err := pty.StartWithSize(cmd, &pty.Winsize{Cols: columns, Rows: rows})
	if err != nil {
		return outcome{}, err
	}
	defer terminal.Close()
	screen := vt.NewSafeEmulator(columns, rows)
	go io.Copy(screen, terminal) //nolint:errcheck // it ends with the program
	go io.Copy(terminal, screen) //nolint:errcheck // these are the answers to the program's queries
	defer func() {
		_ = unix.Kill(-cmd.Process.Pid, unix.SIGTERM) // it may have ended
		stubborn := time.AfterFunc(10*time.Second, func() { _ = unix.Kill(-cmd.Process.Pid, unix.SIGKILL) })
		_ = cmd.Wait() // the signal is its status
		stubborn.Stop()
	}()

	shown := func() string { return ansi.Strip(screen.Render()) }
	for _, step := range s.Typed {
		if !comesTrue(func() bool { return regexp.MustCompile(step.Sees).MatchString(shown()) }) {
			return outcome{Status: 1, Stderr: fmt.Sprintf("%q never came to:\n%s", step.Sees, shown())}, nil
		}
		for _, keys := range step.Keys {
			time.Sleep(pause)
			if _, err := terminal.WriteString(keys); err != nil {
				return outcome{Status: 1, Stderr: "the program has ended:\n" + shown()}, nil
			}
		}
		holdsCue := func(r request) bool { return strings.Contains(r.Body, step.Sends) }
		if step.Sends != "" && !comesTrue(func() bool { return slices.ContainsFunc(recorder.end(), holdsCue) }) {
			return outcome{Status: 1, Stderr: fmt.Sprintf("%q was never sent:\n%s", step.Sends, shown())}, nil
		}
		// The turn is over once no more requests come.
		for count := -1; step.Sends != "" && count != len(recorder.end()); time.Sleep(3 * pause) {
			count = len(recorder.end())
		}
	}
	return outcome{Stdout: shown(), Requests: recorder.end()}, nil
}

func comesTrue(condition func() bool) bool {
	for giveUp := time.Now().Add(time.Minute); time.Now().Before(giveUp); time.Sleep(100 * time.Millisecond) {
		if condition() {
			return true
		}
	}
	return false
}
