package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/charmbracelet/x/term"
	"github.com/spf13/cobra"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/ui/internal/capture"
	"github.com/skillscope/skillscope/ui/internal/capture/seal"
	"github.com/skillscope/skillscope/ui/internal/edit"
	"github.com/skillscope/skillscope/ui/internal/project"
	"github.com/skillscope/skillscope/ui/internal/term/text"
)

type captureFlags struct {
	out                                 string
	allow                               []string
	exitCode, noSubagents, allowNetwork bool
	timeout                             time.Duration
}

func (a *app) captureCommand() *cobra.Command {
	var flags captureFlags
	cmd := &cobra.Command{
		Use:   "capture [SOURCE...] -- COMMAND...",
		Short: "Run your agent against a local endpoint, and compare what it sends with the preview",
		Long: "Run a command with its model's address pointed at an endpoint of ours, which forwards nothing.\n" +
			"The operating system keeps the command and its children off the network. Where it cannot, the command\n" +
			"is not started.",
		Example: "  skillscope capture -- python app.py\n" +
			"  skillscope capture --out sent.json --exit-code -- claude -p hello",
		RunE: func(cmd *cobra.Command, args []string) error {
			at := cmd.ArgsLenAtDash()
			if at < 0 || at == len(args) {
				return errors.New("capture needs a command after --, as in:\n" + cmd.Example)
			}
			if flags.timeout <= 0 {
				return errors.New("--timeout must be above 0")
			}
			return a.capture(cmd.Context(), args[:at], args[at:], flags)
		},
	}
	cmd.Flags().StringVar(&flags.out, "out", "", "save the sections to `FILE`, for init --from and diff --against")
	cmd.Flags().BoolVar(&flags.exitCode, "exit-code", false,
		"exit with status 1 if a section differs from its preview, or anything went unread")
	cmd.Flags().StringArrayVar(&flags.allow, "allow", nil, "let the command reach `HOST[:PORT]`; repeatable")
	cmd.Flags().BoolVar(&flags.allowNetwork, "allow-network", false,
		"run the command with no seal, so that it can send prompts and keys anywhere")
	cmd.Flags().BoolVar(&flags.noSubagents, "no-subagents", false, "do not have the model call each sub-agent once")
	cmd.Flags().DurationVar(&flags.timeout, "timeout", 2*time.Minute, "stop the command after this `TIME`")
	return cmd
}

func (a *app) capture(ctx context.Context, sources, args []string, flags captureFlags) error {
	// A mistake in the flags should not cost a run.
	if _, err := a.open(ctx, sources); err != nil {
		return err
	}
	file, failure := a.runSealed(ctx, args, flags)
	if errors.Is(failure, seal.ErrNoSeal) {
		return fmt.Errorf("the command was not started: %w\nWith --allow-network it runs all the same, and can send "+
			"prompts and keys anywhere", failure)
	}
	if file == nil {
		return failure
	}
	if len(file.Sections) == 0 {
		return errors.Join(failure, nothingCaptured(file, failure))
	}
	first, previews, err := a.previewsFor(ctx, file, sources)
	file.AddProse(previews)
	if flags.out != "" {
		if err := edit.SavePrivate(a.machine.Absolute(flags.out), file.Encode()); err != nil {
			return fmt.Errorf("--out: %w", err)
		}
	}
	if err != nil {
		return errors.Join(failure, err)
	}
	review := capture.Review(file, previews)
	if review.Differences() > 0 && (first.Found.IsGuess() || first.Found.None != nil) {
		a.print(a.writer(first.Reporting).Seen(review, flags.out)...)
	} else {
		a.print(a.writer(first.Reporting).Captured(review)...)
	}
	if failure == nil && flags.exitCode && (review.Differences() > 0 || len(review.Unread) > 0) {
		return errFailed
	}
	return failure
}

// runSealed returns no file if the flags are wrong.
func (a *app) runSealed(ctx context.Context, args []string, flags captureFlags) (*capture.File, error) {
	command := capture.Command{
		Args: args, Dir: a.machine.Dir, Output: a.stderr, Timeout: flags.timeout, Unsealed: flags.allowNetwork,
	}
	for _, place := range flags.allow {
		opening, err := seal.ParseOpening(place)
		if err != nil {
			return nil, fmt.Errorf("--allow: %w", err)
		}
		command.Allowed = append(command.Allowed, opening)
	}
	if !term.IsTerminal(os.Stdin.Fd()) {
		command.Input = os.Stdin
	}
	file, kind, err := capture.Run(ctx, &capture.Endpoint{CallsSubagents: !flags.noSubagents}, command)
	if kind == seal.Open {
		a.notice("the command ran with no seal, so it may have sent requests elsewhere too")
	} else if kind != "" {
		a.notice("the command was sealed by " + string(kind))
	}
	for _, port := range seal.PortsOpenToAll(kind, command.Allowed) {
		a.notice(fmt.Sprintf("%s cannot tell hosts apart, so port %d was open to all of them", kind, port))
	}
	return file, err
}

func nothingCaptured(file *capture.File, failure error) error {
	switch unread := slices.DeleteFunc(file.Unread, func(why string) bool { return why == capture.Unfinished }); {
	case len(unread) > 0:
		return errors.New("no skills section was captured: " + strings.Join(unread, "; "))
	case file.Requests > 0:
		return fmt.Errorf("no skills section is in the %s that came: is the agent given any skills?",
			text.Count(file.Requests, "request"))
	case failure != nil:
		return errors.New("no request had come")
	}
	return errors.New("no request came. The command must call its model, at the address in OPENAI_BASE_URL or " +
		"ANTHROPIC_BASE_URL; the seal refuses any other")
}

// previewsFor loads each profile as it is after the run, since an agent may write its own skills when it starts.
// It returns the first profile's set-up too.
func (a *app) previewsFor(
	ctx context.Context, file *capture.File, sources []string,
) (first *project.Setup, previews []capture.Preview, err error) {
	all, err := a.openAll(ctx, sources)
	if err != nil {
		return nil, nil, err
	}
	own := all[0].Library.Agent
	isSender := func(setup *project.Setup) bool {
		return file.Sections[0].Format.Agent(setup.Library.Agent).Name == setup.Library.Agent.Name
	}
	if all[0].Settings.Agents == nil && !slices.ContainsFunc(all, isSender) {
		a.agents = []string{file.Sections[0].Format.Agent(own).Name}
		all, err = a.openAll(ctx, sources)
		if err != nil {
			return nil, nil, err
		}
	}
	// One command is one agent, and it has not installed the repository's plugins.
	hasSender := slices.ContainsFunc(all, isSender)
	all = slices.DeleteFunc(all, func(setup *project.Setup) bool {
		return setup.IsBesideMain || hasSender && len(setup.Choice.Project.Names) > 1 && !isSender(setup)
	})
	for _, setup := range all {
		snapshot, err := a.load(ctx, setup, setup.Library)
		if err == nil && errors.Is(snapshot.Err(), loader.ErrIncomplete) {
			err = snapshot.Err()
		}
		if err != nil {
			return nil, nil, err
		}
		previews = append(previews, capture.PreviewOf(setup, snapshot))
	}
	return all[0], previews, nil
}
