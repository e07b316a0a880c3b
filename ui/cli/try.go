package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/skillscope/skillscope/prompt"
	"github.com/skillscope/skillscope/prompt/chat"
	"github.com/skillscope/skillscope/prompt/tokens"
	"github.com/skillscope/skillscope/ui/internal/report"
	"github.com/skillscope/skillscope/ui/internal/term/text"
)

func (a *app) tryCommand() *cobra.Command {
	var client chat.Client
	var steps int
	cmd := &cobra.Command{
		Use:   "try REQUEST [SOURCE...]",
		Short: "Ask a model, and see which skill it picks",
		Long: "Run an agent loop against an OpenAI-compatible endpoint, and print its trace.\n" +
			"This sends the prompt, and any skill file that the model asks for, to that endpoint.\n" +
			"The key comes from OPENAI_API_KEY.",
		Example: `  skillscope try "Translate 床前明月光" --demo --base-url http://localhost:11434/v1 --model llama3.2`,
		Args:    needs("REQUEST"),
		RunE: func(cmd *cobra.Command, args []string) error {
			client, hasModel := a.completeClient(client)
			if !hasModel {
				return errNoModel
			}
			if steps < 1 {
				return errors.New("--max-steps must be at least 1")
			}
			return a.try(cmd.Context(), args[0], args[1:], chat.Agent{Model: client.Complete, MaxSteps: steps})
		},
	}
	modelFlags(cmd, &client)
	cmd.Flags().IntVar(&steps, "max-steps", 8, "stop after `N` calls to the model")
	return cmd
}

var errNoModel = errors.New("this sends your skills to a model, so it needs you to name one. Nothing was sent.\n" +
	"  --base-url URL   or OPENAI_BASE_URL, such as https://api.openai.com/v1\n" +
	"  --model NAME     or OPENAI_MODEL\n  OPENAI_API_KEY   if the endpoint needs a key")

func modelFlags(cmd *cobra.Command, client *chat.Client) {
	cmd.Flags().StringVar(&client.BaseURL, "base-url", "", "the endpoint's `URL` (default $OPENAI_BASE_URL)")
	cmd.Flags().StringVar(&client.Model, "model", "", "the model's `NAME` (default $OPENAI_MODEL)")
}

// completeClient fills in from the variables what the flags leave out.
func (a *app) completeClient(client chat.Client) (_ chat.Client, isComplete bool) {
	getenv := a.machine.Getenv
	client.APIKey = getenv("OPENAI_API_KEY")
	client.Model = cmp.Or(client.Model, getenv("OPENAI_MODEL"))
	client.BaseURL = cmp.Or(client.BaseURL, getenv("OPENAI_BASE_URL"), getenv("OPENAI_API_BASE"))
	return client, client.BaseURL != "" && client.Model != ""
}

func (a *app) try(ctx context.Context, request string, sources []string, agent chat.Agent) error {
	setup, err := a.openWithSources(ctx, sources)
	if err != nil {
		return err
	}
	for _, notice := range setup.Notices {
		a.notice(notice)
	}
	agent.Skills = prompt.NewMiddleware(setup.Library, setup.Wording)
	agent.System = setup.System
	var state prompt.State
	if err := agent.Skills.BeforeAgent(ctx, &state); err != nil {
		return err
	}
	snapshot := state.Snapshot()
	writer := a.writer(setup.Reporting)
	a.noteLosses(snapshot)
	trace := func(label, styled string) {
		a.print(writer.Field(label, styled))
		_ = a.out.Flush() // an error stays with the writer, and is reported at the end
	}
	system := setup.Section(snapshot).Text
	size := text.Count(len(system), "byte") + ", " + report.Tokens(tokens.Count(system))
	trace("prompt", text.Count(len(snapshot.Listed), "skill")+", "+size)
	var chosen []string
	agent.OnRead = func(read chat.Read) {
		call := "read_file " + text.Brief(read.Args.Path, 500)
		if read.Err != nil {
			trace("call", call+" "+writer.Bad.Render("✗ "+text.Brief(read.Err.Error(), 500)))
			return
		}
		lines := text.Count(strings.Count(read.Result.Text, "\n")+1, "line")
		trace("call", call+writer.Muted.Render(fmt.Sprintf(" → %s from line %d", lines, max(read.Args.Offset, 0)+1)))
		if name := report.Name(read.Result.Skill.Name); !slices.Contains(chosen, name) {
			chosen = append(chosen, name)
		}
	}
	answer, err := agent.Run(ctx, &state, request)
	if chosen != nil {
		trace("skill", writer.Good.Render(strings.Join(chosen, ", ")))
	} else if err == nil {
		trace("skill", writer.Warning.Render("none: the model answered without reading one"))
	}
	label := "answer"
	for line := range strings.Lines(answer) {
		trace(label, text.Line(strings.TrimRight(line, "\r\n")))
		label = ""
	}
	return err
}
