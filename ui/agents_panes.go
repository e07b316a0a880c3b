package ui

import (
	"context"
	"slices"
	"strings"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/matrix"
	"github.com/skillscope/skillscope/ui/internal/explain"
	"github.com/skillscope/skillscope/ui/internal/project"
	"github.com/skillscope/skillscope/ui/internal/project/host"
	"github.com/skillscope/skillscope/ui/internal/report"
	"github.com/skillscope/skillscope/ui/internal/term/text"
	"github.com/skillscope/skillscope/ui/internal/term/widget"
)

// headLines are those of a column's head, and the rule below them.
const headLines = len(report.HeadLabels) + 1

func (s *agentsScreen) nameWidth(width int) int {
	return max(min(s.view.longestName, width/3, 56), len(report.HeadLabels[3])) + 2
}

// visibleColumns are those that fit a terminal of that width.
func (s *agentsScreen) visibleColumns(width int) (columns []int) {
	room := width - widget.FrameWidth - widget.Gutter - s.nameWidth(width) + 2
	for _, column := range s.view.columns[s.firstColumn:] {
		room -= report.ColumnWidth(s.view.Columns[column])
		if room < 0 && columns != nil {
			break
		}
		columns = append(columns, column)
	}
	return columns
}

func (s *agentsScreen) tablePane() widget.Pane {
	if s.view.Survey == nil {
		return widget.Static(s.Title.Render("Agents"), s.Muted.Render("Reading the skills under each agent…"))
	}
	given := " each in its own folders"
	if s.view.SameSources {
		given = " each given these sources"
	}
	title := "Agents"
	if s.view.OfProfiles {
		title, given = "Profiles", " each with its own sources"
	}
	if s.disagreeing {
		given = " where they disagree"
	}
	return widget.Pane{
		Title: s.Title.Render(title) + s.Muted.Render(given) + s.query.caption(s.Theme),
		Draw:  s.drawTable,
		Move:  func(delta int, _ widget.Size) { s.move(delta) },
		Click: func(_, y int, _ widget.Size) {
			s.cursor.Pick(y-headLines, len(s.view.rows))
			s.move(0)
		},
		Enter: func() { s.focus = 1 },
	}
}

func (s *agentsScreen) drawTable(in widget.Size) (rows []string, note string) {
	view, columns, nameWidth := s.view, s.visibleColumns(s.width), s.nameWidth(s.width)
	line := func(name string, cell func(column int) string) string {
		cells := text.Fit(name, nameWidth-2) + "  "
		for _, column := range columns {
			cells += text.Fit(cell(column), report.ColumnWidth(view.Columns[column]))
		}
		return text.Clip(strings.TrimRight(cells, " "), in.Width-widget.Gutter)
	}
	for i, label := range report.HeadLabels {
		rows = append(rows, "  "+line(s.Muted.Render(label), func(column int) string {
			return s.ColumnHead(view.Columns[column], view.errors[column])[i]
		}))
	}
	rows = append(rows, s.Border.Render(strings.Repeat("─", in.Width)))
	rows = append(rows, s.cursor.Window(len(view.rows), max(in.Height-headLines, 1), func(i int, selected bool) string {
		row := view.rows[i]
		cell := func(column int) string { return s.Cell(report.CellOf(row.Cells[column])) }
		return s.row(line(s.highlight(report.FitName(report.Name(row.Name), nameWidth-2),
			[]string{strings.ToLower(s.query.typed)}), cell), selected,
			in.Width)
	})...)
	if len(view.rows) == 0 {
		rows = append(rows, "  "+s.Muted.Render(s.whyNoRows()))
	}
	notes := []string{text.Number(view.disagreements) + " disagree", s.cursor.Position(len(view.rows))}
	if hidden := len(view.columns) - len(columns); hidden > 0 {
		notes = slices.Insert(notes, 0, "[ ] "+text.Count(hidden, "more column"))
	}
	if s.surveying.Busy() {
		notes = slices.Insert(notes, 0, "reading again…")
	}
	return rows, strings.Join(notes, " · ")
}

func (s *agentsScreen) whyNoRows() string {
	switch {
	case s.query.typed != "":
		return "No name matches."
	case s.disagreeing:
		return "These agents agree on each skill that one of them opens."
	}
	return "None of these agents finds a skill."
}

// explainedRow has the causes of a row, which may need a look at the disk.
type explainedRow struct {
	row    *matrix.Row
	groups []sharedCause
}

// sharedCause is what several agents do for the same reason.
type sharedCause struct {
	agents  []string
	outcome loader.Outcome
	project.Cause
}

func (s *agentsScreen) explain() {
	row, view, surveyor, machine := s.current(), s.view, s.lib.surveyor, s.lib.setup.Machine
	if row == nil || row == s.explained.row {
		return
	}
	s.explained, s.pager = explainedRow{row: row}, widget.Pager{}
	s.runner.Run(&s.explaining, func(ctx context.Context) func() {
		groups := causesOf(ctx, surveyor, machine, view, row)
		return func() { s.explained.groups = groups }
	})
}

// causesOf puts the surprises first: before what an agent does to every skill, and before the plain outcomes.
func causesOf(ctx context.Context, surveyor *explain.Surveyor, machine host.Machine, view agentsView,
	row *matrix.Row) []sharedCause {
	var surprises, usual, plain []sharedCause
	lead, _ := row.Lead()
	for _, column := range view.columns {
		snapshot, c := view.Columns[column], row.Cells[column].Copy
		next := sharedCause{outcome: c.Outcome(), Cause: surveyor.Cause(ctx, view.Survey, row, column)}
		list := &surprises
		switch {
		case next.Message == "" && !c.SameFile(lead):
			next.Message = "from another copy, " + machine.Abbreviate(c.Path)
		case next.Message == "" && c.Name != row.Name:
			next.Message = "under the name " + c.Name
		case next.Message == "":
			list = &plain
		case c != nil && c.Restriction().ByDefault:
			list = &usual
		}
		at := slices.IndexFunc(*list, func(g sharedCause) bool {
			return g.outcome == next.outcome && g.Cause == next.Cause
		})
		if at < 0 {
			at, *list = len(*list), append(*list, next)
		}
		(*list)[at].agents = append((*list)[at].agents, snapshot.Title())
	}
	return slices.Concat(surprises, usual, plain)
}

func (s *agentsScreen) causePane() widget.Pane {
	row := s.current()
	if row == nil {
		return widget.Static("")
	}
	return s.pager.Pane(s.Title.Render(report.Name(row.Name)), func(int) widget.Content {
		var lines []string
		if len(s.view.columns) == 1 {
			lines = []string{s.Muted.Render("This screen shows where agents, or an agent's sub-agents, get different " +
				"skills. This project has one agent; v shows what all the others would find here."), ""}
		}
		for _, group := range s.explained.groups {
			lines = append(lines, s.CellCause(group.agents, group.outcome, group.Cause)...)
		}
		return widget.Lines(append(lines, s.columnCaveats()...)...)
	})
}

// columnCaveats say why a column may not be what its agent sends.
func (s *agentsScreen) columnCaveats() (lines []string) {
	for _, column := range s.view.columns {
		name := text.Line(s.view.Columns[column].Title())
		if err := s.view.errors[column]; err != nil {
			lines = append(lines, s.Bad.Render("✗ ")+text.Hang+name+": "+text.Brief(err.Error(), 600))
		}
		if unread := report.Unread(s.view.Columns[column].Snapshot); unread != "" {
			lines = append(lines, s.Warning.Render("? ")+text.Hang+name+": "+unread)
		}
		for _, assumed := range s.view.Agents[column].Assumed {
			lines = append(lines, s.Note.Render("· ")+text.Hang+s.Muted.Render(name+": "+text.Brief(assumed, 600)))
		}
	}
	return lines
}
