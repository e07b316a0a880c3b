package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/matrix"
	"github.com/skillscope/skillscope/prompt/tokens"
	"github.com/skillscope/skillscope/ui/internal/explain"
	"github.com/skillscope/skillscope/ui/internal/project"
	"github.com/skillscope/skillscope/ui/internal/report"
	"github.com/skillscope/skillscope/ui/internal/term/text"
)

type agentsFlags struct {
	format                  format
	all, disagree, exitCode bool
}

func (a *app) agentsCommand() *cobra.Command {
	var flags agentsFlags
	cmd := &cobra.Command{
		Use:   "agents [SOURCE...]",
		Short: "Show what each agent does with every skill, side by side",
		Long: "Show skills down and agents across, with each one's outcome and cost.\n" +
			"With no source, each agent reads its own folders. The columns are the project's agents, or else\n" +
			"this machine's. Repeat --agent to choose them. With --all, and in JSON, every agent has one.",
		Example: "  skillscope agents\n  skillscope agents --demo --disagree\n" +
			"  skillscope agents --json --agent claude,codex ./skills",
		ValidArgsFunction: completeFolders,
		RunE: func(cmd *cobra.Command, sources []string) error {
			return a.survey(cmd.Context(), sources, flags)
		},
	}
	flags.format.addTo(cmd, "print JSON, with each cause and fix")
	cmd.Flags().BoolVar(&flags.all, "all", false, "show every agent, also those that are not in use here")
	cmd.Flags().BoolVar(&flags.disagree, "disagree", false, "show only the skills on which the agents disagree")
	cmd.Flags().BoolVar(&flags.exitCode, "exit-code", false,
		"exit with status 1 if the project's agents disagree about one of its skills")
	return cmd
}

func (a *app) survey(ctx context.Context, sources []string, flags agentsFlags) error {
	setup, err := a.open(ctx, sources)
	if err != nil {
		return err
	}
	var table *explain.Survey
	surveyor := explain.New(setup)
	chosen := a.agents
	if chosen == nil && !flags.all && !flags.format.isJSON() {
		chosen = surveyor.UsualAgents()
	}
	a.whileWorking("for each agent", func() {
		table, err = surveyor.Agents(ctx, new(tokens.Counter), nil, chosen...)
	})
	if err != nil {
		return err
	}
	every := table.Every()
	rows := table.Rows
	if flags.disagree {
		rows = slices.DeleteFunc(slices.Clone(rows), func(row matrix.Row) bool { return !row.Disagrees(every) })
	}
	if flags.format.isJSON() {
		a.printSurveyJSON(ctx, surveyor, table, rows)
	} else {
		a.printSurvey(setup, table, rows)
		if more := len(loader.AgentNames()) - len(every); a.agents == nil && more > 0 {
			hint := "agents --all adds the " + text.Count(more, "other agent") + "."
			a.print(a.writer(setup.Reporting).Muted.Render(hint))
		}
	}
	if err := a.noteColumns(table); err != nil || !flags.exitCode {
		return err
	}
	var names []string
	for _, column := range table.OfProject() {
		names = append(names, table.Columns[column].Agent.Title)
	}
	if disputed := table.Disputed(ctx); disputed > 0 {
		a.notice(text.List(names) + " disagree about " + text.Count(disputed, "skill") +
			" of the project; check says why")
		return errFailed
	}
	return nil
}

func (a *app) printSurvey(setup *project.Setup, table *explain.Survey, rows []matrix.Row) {
	writer, all := a.writer(setup.Reporting), make([]string, len(rows))
	for i, row := range rows {
		all[i] = row.Name
	}
	names := writer.NameColumn(report.HeadLabels[3], all, a.width/2)
	for rest := table.Every(); len(rest) > 0; {
		count, used := 0, names.Width
		for ; count < len(rest); count++ {
			used += report.ColumnWidth(table.Columns[rest[count]])
			if a.width > 0 && used > a.width && count > 0 {
				break
			}
		}
		a.printBand(writer, table, rows, rest[:count], names)
		rest = rest[count:]
	}
	disagreeing, every := 0, table.Every()
	for i := range table.Rows {
		if table.Rows[i].Disagrees(every) {
			disagreeing++
		}
	}
	given := "each agent reads its own folders"
	if table.SameSources {
		given = "each agent is given these sources"
	}
	a.print(writer.Legend(), fmt.Sprintf("%s, and the agents disagree on %s; %s",
		text.Count(len(table.Rows), "skill"), text.Number(disagreeing), given),
		writer.Muted.Render("why NAME --agent AGENT gives a cause and its fix. "+
			"Files that no agent opens are not here: check finds those."))
}

type sized struct {
	text  string
	width int
}

func measure(styled string) sized { return sized{styled, text.Width(styled)} }

// printBand prints as many columns as the terminal has room for.
func (a *app) printBand(writer report.Writer, table *explain.Survey, rows []matrix.Row, columns []int,
	names report.NameColumn,
) {
	var line strings.Builder
	widths := map[int]int{}
	for _, column := range columns {
		widths[column] = report.ColumnWidth(table.Columns[column])
	}
	print := func(name string, cell func(column int) sized) {
		line.Reset()
		line.WriteString(name)
		gap := max(names.Width-text.Width(name), 0) + 2
		for _, column := range columns {
			drawn := cell(column)
			line.WriteString(strings.Repeat(" ", gap))
			line.WriteString(drawn.text)
			gap = max(widths[column]-drawn.width, 1)
		}
		a.printRow(strings.TrimRight(line.String(), " "))
	}
	heads := map[int][4]string{}
	for _, column := range columns {
		heads[column] = writer.ColumnHead(table.Columns[column], table.Columns[column].Err())
	}
	for i, label := range report.HeadLabels {
		print(writer.Muted.Render(label), func(column int) sized { return measure(heads[column][i]) })
	}
	a.print("")
	// Most cells look alike, and styling one takes longer than all else.
	drawn := map[report.Cell]sized{}
	for _, row := range rows {
		print(names.Cell(row.Name), func(column int) sized {
			cell := report.CellOf(row.Cells[column])
			if _, known := drawn[cell]; !known {
				drawn[cell] = measure(writer.Cell(cell))
			}
			return drawn[cell]
		})
	}
	a.print("")
}

// noteColumns passes on what each column assumes, and fails where one is incomplete.
func (a *app) noteColumns(table *explain.Survey) (incomplete error) {
	for i, column := range table.Columns {
		for _, assumed := range table.Agents[i].Assumed {
			a.notice(column.Agent.Title + ": " + assumed)
		}
		if unread := report.Unread(column.Snapshot); unread != "" && (i == 0 || !table.SameSources) {
			a.notice(column.Agent.Title + ": " + unread)
		}
		if err := column.Err(); errors.Is(err, loader.ErrIncomplete) {
			incomplete = cmp.Or(incomplete, fmt.Errorf("%s: %w", column.Agent.Title, err))
		} else if err != nil {
			a.notice(column.Agent.Title + ": " + err.Error())
		}
	}
	return incomplete
}
