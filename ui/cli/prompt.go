package cli

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"time"

	"github.com/spf13/cobra"

	"github.com/skillscope/skillscope/prompt/tokens"
	"github.com/skillscope/skillscope/ui/internal/agentlog"
	"github.com/skillscope/skillscope/ui/internal/explain"
	"github.com/skillscope/skillscope/ui/internal/project"
	"github.com/skillscope/skillscope/ui/internal/report"
	"github.com/skillscope/skillscope/ui/internal/term/text"
)

func (a *app) promptCommand() *cobra.Command {
	var stats bool
	cmd := &cobra.Command{
		Use:   "prompt [SOURCE...]",
		Short: "Print the skills section of the system prompt",
		Long: "Print the skills section of the system prompt.\n" +
			"Into a pipe or file it writes the exact bytes, with no line feed added.",
		Example:           "  skillscope prompt --demo\n  skillscope prompt --stats --install .venv --root . /skills",
		ValidArgsFunction: completeFolders,
		RunE: func(cmd *cobra.Command, sources []string) error {
			return a.prompt(cmd.Context(), sources, stats)
		},
	}
	cmd.Flags().BoolVar(&stats, "stats", false, "print its cost and how exact it is, in place of the text")
	return cmd
}

func (a *app) prompt(ctx context.Context, sources []string, stats bool) error {
	if stats {
		go tokens.Prepare()
	}
	setup, snapshot, err := a.openAndLoad(ctx, sources, project.Verdicts)
	if err != nil {
		return err
	}
	section := setup.Section(snapshot)
	if err := cmp.Or(snapshot.Err(), section.Err); err != nil {
		return fmt.Errorf("cannot tell what the agent would send: %s", text.Line(err.Error()))
	}
	switch {
	case stats:
		counter := new(tokens.Counter)
		breakdown, err := counter.Breakdown(ctx, snapshot, section)
		if err != nil {
			return err
		}
		advice, err := counter.Advise(ctx, snapshot, breakdown, section, setup.Section)
		if err != nil {
			return err
		}
		writer := a.writer(setup.Reporting)
		tally := agentlog.Tally(ctx, setup, snapshot)
		if tally != nil && tally.Last != nil && agentlog.IsComparable(setup) {
			a.print(writer.Sent(agentlog.Compare(ctx, setup, snapshot, tally.Last), time.Now(),
				"; diff --against log:last gives each cause")...)
		}
		a.print(writer.Total(breakdown, snapshot)...)
		a.print(writer.Field("skills", writer.CountsOf(snapshot.Counts(), report.KeptBack(snapshot))))
		a.print(writer.Field("size", text.Count(len(section.Text), "byte")))
		a.print(writer.Unused(report.CountUnused(tally, snapshot, breakdown))...)
		remarks := report.PluginRemarks(explain.NewNamespaces(setup, snapshot, tally), setup.Updates(ctx), tally)
		a.print(writer.Shares(breakdown, advice, snapshot, remarks, 10, cmp.Or(a.width, 100))...)
		a.print(append(writer.Heading("How exact it is"), writer.Preview(snapshot)...)...)
	case a.terminal != nil:
		fmt.Fprintln(a.out, text.Safe(section.Text))
		a.notice(report.Fidelity(setup.Fidelity, snapshot))
	default:
		if _, err := io.WriteString(a.stdout, section.Text); err != nil {
			return err
		}
	}
	if !stats {
		for _, caveat := range setup.Caveats {
			a.notice(caveat)
		}
	}
	a.noteLosses(snapshot)
	a.noteStaleness(setup, snapshot)
	return nil
}
