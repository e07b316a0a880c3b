// Package seal runs a command so that the operating system lets it, and all that it starts, reach one server of ours
// and no other. Its children end with it.
package seal

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"time"
)

// Kind is a way to seal a command, in the words that the user is told.
type Kind string

// The kinds of seal. Each system has its own in Available.
const (
	Namespace Kind = "a network namespace"
	Landlock  Kind = "Landlock"
	Sandbox   Kind = "the macOS sandbox"
	// Open is no seal at all.
	Open Kind = "no seal"
)

// Command is the user's program, and what it may reach.
type Command struct {
	// Launch gives the arguments and the environment, once the address of the server is known.
	Launch func(address string) (args, env []string)
	Dir    string
	// Input may be nil. Output takes both of the command's streams.
	Input  *os.File
	Output io.Writer
	// Server answers at that address.
	Server  http.Handler
	Allowed []Opening
	// Kinds are tried in order, until one can be had.
	Kinds []Kind
}

// Report says how the command was sealed, and what it tried to reach.
type Report struct {
	Kind Kind
	// Refused has the hosts that it asked our proxy or our name server for. Other attempts fail unseen.
	Refused []string
}

// ErrNoSeal means that the command was not started, since none of the kinds can be had.
var ErrNoSeal = errors.New("this system offers no way to keep the command off the network")

// ExitError is a command that ended with a status other than 0.
type ExitError struct{ Status int }

func (e ExitError) Error() string { return fmt.Sprintf("exit status %d", e.Status) }

// unavailableError is a kind of seal that cannot be had here. The command has not been started.
type unavailableError struct{ error }

// job is a command that is ready to start.
type job struct {
	Command
	args, env []string
	port      int
	gate      *gate
	server    *http.Server
}

// grace is how long a process has to clean up, between being asked to end and being killed.
const grace = 2 * time.Second

// Run returns once the command and its children have ended. At the end of ctx it asks them to end, and kills those
// that are left after the grace. The same goes for children that outlive the command.
func Run(ctx context.Context, command Command) (Report, error) {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return Report{}, err
	}
	j := job{Command: command, port: listener.Addr().(*net.TCPAddr).Port}
	j.gate = &gate{ctx: ctx, server: command.Server, address: listener.Addr().String(), allowed: command.Allowed}
	j.server = &http.Server{Handler: j.gate, ReadHeaderTimeout: time.Minute}
	go j.server.Serve(listener) //nolint:errcheck // it serves until it is closed
	defer j.server.Close()

	causes := []error{ErrNoSeal}
	for _, kind := range command.Kinds {
		j.args, j.env = command.Launch("http://" + j.gate.address)
		if kind != Open {
			j.env = append(j.env, j.gate.variables()...)
		}
		err := j.run(ctx, kind)
		if _, isUnavailable := errors.AsType[unavailableError](err); !isUnavailable {
			return Report{Kind: kind, Refused: j.gate.refusedHosts()}, err
		}
		causes = append(causes, fmt.Errorf("%s: %w", kind, err))
	}
	return Report{}, errors.Join(causes...)
}

// command prepares a process with the job's folder, environment and streams.
func (j *job) command(ctx context.Context, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, args[0], args[1:]...)
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr = j.Dir, j.env, j.Output, j.Output
	cmd.WaitDelay = grace + 2*time.Second // the process is killed after this, so the grace must fit in it
	if j.Input != nil {
		cmd.Stdin = j.Input
	}
	return cmd
}

// outcomeOf passes over output that some stray process has kept open.
func outcomeOf(err error) error {
	if exit, exited := errors.AsType[*exec.ExitError](err); exited {
		return ExitError{exit.ExitCode()}
	}
	if errors.Is(err, exec.ErrWaitDelay) {
		return nil
	}
	return err
}
