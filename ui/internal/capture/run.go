package capture

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/skillscope/skillscope/ui/internal/capture/seal"
)

// Command is the user's program.
type Command struct {
	Args []string
	Dir  string
	// Input may be nil. Output takes both of its streams.
	Input   *os.File
	Output  io.Writer
	Timeout time.Duration
	// Allowed are the openings in the seal. Unsealed runs it with none.
	Allowed  []seal.Opening
	Unsealed bool
}

// Unfinished is among a file's Unread if the command failed or was stopped.
const Unfinished = "the command did not end normally"

// Run serves the endpoint while the command runs. With an error about the command, the file has what came before.
func Run(ctx context.Context, endpoint *Endpoint, command Command) (*File, seal.Kind, error) {
	limited, stop := context.WithTimeout(ctx, command.Timeout)
	defer stop()
	program := programIn(command.Args)
	sealed := seal.Command{
		Dir: command.Dir, Input: command.Input, Output: command.Output, Server: endpoint, Allowed: command.Allowed,
		Kinds: seal.Available(),
		Launch: func(address string) (args, env []string) {
			return program.redirect(command.Args, address), environment(os.Environ(), address)
		},
	}
	if command.Unsealed {
		sealed.Kinds = []seal.Kind{seal.Open}
	}
	report, err := seal.Run(limited, sealed)
	file := endpoint.Result()
	// A request to such a host may have held a section.
	if refused := slices.DeleteFunc(report.Refused, program.isErrand); len(refused) > 0 {
		file.noteUnread("the seal refused " + strings.Join(refused, ", ") + " (--allow opens a host)")
	}
	switch _, exited := errors.AsType[seal.ExitError](err); {
	case err == nil:
		return file, report.Kind, nil
	case errors.Is(err, seal.ErrNoSeal):
		return file, "", err
	case limited.Err() != nil:
		err = fmt.Errorf("the command did not end within %v, and was stopped; --timeout allows more", command.Timeout)
	case exited:
		err = fmt.Errorf("the command failed: %w", err)
	default:
		err = fmt.Errorf("the command could not start: %w", err)
	}
	file.noteUnread(Unfinished)
	return file, report.Kind, err
}
