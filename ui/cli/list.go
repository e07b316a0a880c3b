package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/skillscope/skillscope/prompt/tokens"
	"github.com/skillscope/skillscope/ui/internal/project"
	"github.com/skillscope/skillscope/ui/internal/term/text"

	"github.com/skillscope/skillscope/ui/internal/report"
)

type listFlags struct {
	format format
	tokens bool
}

func (a *app) listCommand() *cobra.Command {
	var flags listFlags
	cmd := &cobra.Command{
		Use:               "list [SOURCE...]",
		Short:             "List every copy of every skill, with its status",
		Example:           "  skillscope list --demo\n  skillscope list --json ./skills > deployed.json",
		ValidArgsFunction: completeFolders,
		RunE: func(cmd *cobra.Command, sources []string) error {
			setup, err := a.openWithSources(cmd.Context(), sources)
			if err != nil {
				return err
			}
			return a.list(cmd.Context(), setup, flags)
		},
	}
	cmd.Flags().BoolVar(&flags.tokens, "tokens", false, "add the tokens of each skill's entry (JSON always has them)")
	flags.format.addTo(cmd, "print the skills, findings and prompt as JSON")
	return cmd
}

func (a *app) list(ctx context.Context, setup *project.Setup, flags listFlags) error {
	if flags.format.isJSON() || flags.tokens {
		go tokens.Prepare()
	}
	library := setup.Library
	library.NoChecksums, library.NoNotes = !flags.format.isJSON(), !flags.format.isJSON()
	snapshot, err := a.load(ctx, setup, library)
	if err != nil {
		return err
	}
	if flags.format.isJSON() {
		findings, unsearched := setup.Uncovered(ctx, []*project.Setup{setup})
		findings = append(findings, setup.OwnFindings(ctx, snapshot)...)
		list, err := setup.List(ctx, snapshot.With(findings, unsearched...))
		if err != nil {
			return err
		}
		a.printList(list)
	} else {
		writer := a.writer(setup.Reporting)
		var cost *tokens.Breakdown
		if flags.tokens {
			cost, err = new(tokens.Counter).Breakdown(ctx, snapshot, setup.Section(snapshot))
			if err != nil {
				return err
			}
		}
		for line := range writer.Table(snapshot, cost) {
			a.printRow(line)
		}
		a.print("", writer.CountsOf(snapshot.Counts(),
			report.KeptBack(snapshot))+writer.Muted.Render(" · "+report.AgentLabel(snapshot.Agent)+
			report.AsInstalled(setup)))
	}
	a.noteLosses(snapshot)
	a.noteStaleness(setup, snapshot)
	return nil
}

// printRow cuts a table's row where print would wrap it.
func (a *app) printRow(line string) {
	if a.width > 0 {
		line = text.Clip(line, a.width)
	}
	a.print(line)
}
