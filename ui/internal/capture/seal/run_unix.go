//go:build unix && !linux

package seal

import (
	"context"
	"runtime"
	"slices"
	"sync"
	"syscall"
	"time"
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
		sandbox := []string{sandboxProgram, "-p", sandboxProfile(j.port, j.Allowed)}
		if err := trySandbox(ctx, slices.Concat(sandbox, []string{"/usr/bin/true"})); err != nil {
			return err
		}
		args = slices.Concat(sandbox, args)
	}
	cmd := j.command(ctx, args...)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	end := sync.OnceFunc(func() { endGroup(cmd.Process.Pid) })
	cmd.Cancel = func() error {
		end()
		return nil
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	defer end()
	return outcomeOf(cmd.Wait())
}

// endGroup asks a process group to end, and kills what is left of it after the grace. A signal fails if none is left.
func endGroup(leader int) {
	// A process that is stopped must go on to get the signal.
	_, _ = syscall.Kill(-leader, syscall.SIGTERM), syscall.Kill(-leader, syscall.SIGCONT)
	for killAt := time.Now().Add(grace); time.Now().Before(killAt); time.Sleep(10 * time.Millisecond) {
		if syscall.Kill(-leader, 0) != nil {
			return
		}
	}
	_ = syscall.Kill(-leader, syscall.SIGKILL)
}
