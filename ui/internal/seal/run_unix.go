//go:build unix && !linux

package seal

import (
	"context"
	"os"
	"runtime"
	"syscall"
)

const sandboxProgram = "/usr/bin/sandbox-exec"

// Available lists the kinds of seal that this system may have.
func Available() []Kind {
	if runtime.GOOS == "darwin" {
		return []Kind{Sandbox}
	}
	return nil
}

// run ends the command's process group with it.
func (j *job) run(ctx context.Context, kind Kind) error {
	args := j.args
	if kind != Open {
		if _, err := os.Stat(sandboxProgram); err != nil {
			return unavailableError{err}
		}
		args = append([]string{sandboxProgram, "-p", sandboxProfile(j.port, j.Allowed)}, args...)
	}
	cmd := j.command(ctx, args...)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	if err := cmd.Start(); err != nil {
		return err
	}
	defer cmd.Cancel() //nolint:errcheck // it fails if none is left
	return outcomeOf(cmd.Wait())
}
