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
	"github.com/skillscope/skillscope/ui/internal/edit"
	"github.com/skillscope/skillscope/ui/internal/facts"
	"github.com/skillscope/skillscope/ui/internal/text"
	"github.com/skillscope/skillscope/ui/internal/workspace"
)

type captureFlags struct {
	out                   string
	exitCode, noSubagents bool
	timeout               time.Duration
}

func (a *app) captureCommand() *cobra.Command {
	var flags captureFlags
	cmd := &cobra.Command{
		Use:   "capture [SOURCE...] -- COMMAND...",
		Short: "Run your agent against a local endpoint, and hold what it sends against the preview",
		Long: "Run a command with the OpenAI and Anthropic variables pointed at an endpoint on loopback, " +
			"and made-up keys.\n" +
			"The endpoint forwards nothing. A program that ignores those variables still calls its own provider.",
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
	cmd.Flags().BoolVar(&flags.exitCode, "exit-code", false, "exit with status 1 if a section differs from the preview")
	cmd.Flags().BoolVar(&flags.noSubagents, "no-subagents", false, "do not have the model call each sub-agent once")
	cmd.Flags().DurationVar(&flags.timeout, "timeout", 2*time.Minute, "stop the command after this `TIME`")
	return cmd
}

func (a *app) capture(ctx context.Context, sources, args []string, flags captureFlags) error {
	a.options.MayBeEmpty = true
	// A mistake in the flags should not cost a run.
	if _, err := a.open(ctx, sources); err != nil {
		return err
	}
	command := capture.Command{Args: args, Dir: a.env.Dir, Output: a.stderr, Timeout: flags.timeout}
	if !term.IsTerminal(os.Stdin.Fd()) {
		command.Input = os.Stdin
	}
	file, failure := capture.Run(ctx, &capture.Endpoint{CallsSubagents: !flags.noSubagents}, command)
	if len(file.Sections) == 0 {
		return errors.Join(failure, nothingCaptured(file, failure))
	}
	if flags.out != "" {
		if err := edit.SavePrivate(a.absolute(flags.out), file.Encode()); err != nil {
			return fmt.Errorf("--out: %w", err)
		}
	}
	equal, err := a.holdCapture(ctx, file, sources)
	if err = errors.Join(failure, err); err == nil && flags.exitCode && !equal {
		return errFailed
	}
	return err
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
		"ANTHROPIC_BASE_URL; one that sets its own has called its own provider")
}

// preview is one profile, or the library of a project with none.
type preview struct {
	workspace *workspace.Workspace
	snapshot  *loader.Snapshot
}

// previewsFor loads each profile as it is after the run, since an agent may write its own skills when it starts.
func (a *app) previewsFor(ctx context.Context, file *capture.File, sources []string) (previews []preview, err error) {
	all, err := a.openProfiles(ctx, strings.Join(a.agents, ""), sources)
	if err != nil {
		return nil, err
	}
	if first := all[0]; !first.HasChosenAgent() && first.AgentFor(file.Sections[0]) != first.Library.Agent.Name {
		if all, err = a.openProfiles(ctx, first.AgentFor(file.Sections[0]), sources); err != nil {
			return nil, err
		}
	}
	for _, w := range all {
		snapshot, err := a.load(ctx, w, w.Library)
		if err == nil && errors.Is(snapshot.Err(), loader.ErrIncomplete) {
			err = snapshot.Err()
		}
		if err != nil {
			return nil, err
		}
		previews = append(previews, preview{w, snapshot})
	}
	return previews, nil
}

// holdCapture prints how each section compares with the profile that is nearest to it.
func (a *app) holdCapture(ctx context.Context, file *capture.File, sources []string) (equal bool, err error) {
	previews, err := a.previewsFor(ctx, file, sources)
	if err != nil {
		return false, err
	}
	var held []facts.Held
	unseen := slices.Clone(previews)
	for _, section := range file.Sections {
		nearest := facts.Held{
			Senders: section.Senders, Tokens: section.Tokens, RequestTokens: section.RequestTokens,
			Pinned: section.Pinned,
			Skills: len(section.Format.Entries(section.Text)),
		}
		for _, p := range previews {
			diff := capture.Hold(section, p.workspace.Preview(p.snapshot))
			if diff.Empty() {
				unseen = slices.DeleteFunc(unseen, func(other preview) bool { return other == p })
			}
			// A profile with a sender's name is meant to be that sender's, however it differs.
			isNamed := p.workspace.Profile == section.Sender() && p.workspace.Profile != "main"
			if nearest.Diff == nil || isNamed || capture.Distance(diff) < capture.Distance(nearest.Diff) {
				nearest.Diff, nearest.Profile = diff, p.workspace.Profile
			}
			if isNamed {
				break
			}
		}
		unseen = slices.DeleteFunc(unseen, func(p preview) bool { return p.workspace.Profile == nearest.Profile })
		held = append(held, nearest)
	}
	unread := slices.Clone(file.Unread)
	for _, p := range unseen {
		unread = append(unread, "no section was sent for the profile "+p.workspace.Profile)
	}
	a.print(a.writer(previews[0].workspace.Setup).Captured(held, file.Requests, unread)...)
	return !slices.ContainsFunc(held, func(h facts.Held) bool { return !h.Empty() }), nil
}
