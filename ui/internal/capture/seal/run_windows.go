package seal

import (
	"context"
	"errors"

	"golang.org/x/sys/windows"
)

// Available is empty, since Windows lets only an administrator keep a program off the network.
func Available() []Kind { return nil }

// run puts the command in a job, which its children join, and ends the job with it.
func (j *job) run(ctx context.Context, _ Kind) error {
	cmd := j.command(ctx, j.args...)
	// Windows has no SIGTERM. The nearest is Ctrl+Break, which only a group of its own gets without us.
	cmd.SysProcAttr = &windows.SysProcAttr{CreationFlags: windows.CREATE_NEW_PROCESS_GROUP}
	cmd.WaitDelay = grace
	cmd.Cancel = func() error {
		if windows.GenerateConsoleCtrlEvent(windows.CTRL_BREAK_EVENT, uint32(cmd.Process.Pid)) != nil {
			return cmd.Process.Kill() // there is no console to send it through
		}
		return nil
	}
	group, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return err
	}
	defer windows.CloseHandle(group)
	defer windows.TerminateJobObject(group, 1)
	if err := cmd.Start(); err != nil {
		return err
	}
	var joining error
	err = cmd.Process.WithHandle(func(handle uintptr) {
		joining = windows.AssignProcessToJobObject(group, windows.Handle(handle))
	})
	err = errors.Join(err, joining)
	if err != nil {
		return errors.Join(err, cmd.Process.Kill())
	}
	return outcomeOf(cmd.Wait())
}
