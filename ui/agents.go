package ui

import (
	"context"
	"slices"
	"strings"

	"github.com/skillscope/skillscope/loader/matrix"
	"github.com/skillscope/skillscope/ui/internal/explain"
	"github.com/skillscope/skillscope/ui/internal/term/lane"
	"github.com/skillscope/skillscope/ui/internal/term/widget"
)

// agentsScreen has skills down and agents across, and below them the cause and fix of each outcome of a row.
type agentsScreen struct {
	screenBase
	// survey trails from, the library that it was asked for, while it loads.
	survey    *explain.Survey
	from      *prepared
	surveying lane.Lane

	// chosen is 0 until the user picks the columns.
	chosen      agentColumns
	disagreeing bool
	// view trails wanted while it is filtered.
	view      agentsView
	wanted    agentsFilter
	filtering lane.Lane
	cursor    widget.Cursor
	// firstColumn is where the columns are scrolled to.
	firstColumn int

	explained  explainedRow
	explaining lane.Lane
	pager      widget.Pager
}

// agentColumns is what the table has across.
type agentColumns int

const (
	ofProject agentColumns = iota + 1
	ofAllAgents
	ofProfiles
)

func (c agentColumns) String() string {
	return [...]string{ofProject: "the project's", ofAllAgents: "all agents", ofProfiles: "profiles"}[c]
}

// columns are the user's choice, or else those that have something to compare.
func (s *agentsScreen) columns() agentColumns {
	setup := s.lib.setup
	switch hasProfiles := setup.Profiles() != nil; {
	case s.chosen != 0 && (s.chosen != ofProfiles || hasProfiles):
		return s.chosen
	case setup.Settings.Agents == nil && !setup.Choice.Project.IsPicked:
		return ofAllAgents // nothing points to any agent, so none is more the project's than another
	case len(setup.Choice.Project.Names) == 1 && hasProfiles:
		return ofProfiles
	}
	return ofProject
}

func (s *agentsScreen) nextColumns() agentColumns {
	next := s.columns()%ofProfiles + 1
	if next == ofProfiles && s.lib.setup.Profiles() == nil {
		return ofProject
	}
	return next
}

// agentsFilter is all that the rows and columns depend on.
type agentsFilter struct {
	survey                  *explain.Survey
	everyAgent, disagreeing bool
	typed                   string
}

type agentsView struct {
	*explain.Survey
	columns []int
	rows    []*matrix.Row
	// errors has each column's, since finding one takes a pass over its skills.
	errors []error
	// disagreements counts over all rows, whatever the filter.
	disagreements, longestName int
}

func newAgentsScreen(shared *session) *agentsScreen {
	s := &agentsScreen{screenBase: screenBase{session: shared}}
	s.query.advice = "a part of a name"
	s.query.changed = func() {}
	return s
}

func (s *agentsScreen) tab() tab             { return tab{name: "Agents"} }
func (s *agentsScreen) panes() []widget.Pane { return []widget.Pane{s.tablePane(), s.causePane()} }

// layout gives the causes more room while they have the focus.
func (s *agentsScreen) layout() []widget.Rect {
	body := s.body()
	if body.Height < stackedFrom+headLines {
		return body.OneAtATime(s.focus)
	}
	if s.focus == 1 {
		return body.Stacked(max(body.Height/3, headLines+widget.FrameHeight+1))
	}
	return body.Stacked(min(body.Height-max(body.Height/3, 5), headLines+max(len(s.view.rows), 1)+widget.FrameHeight))
}

func (s *agentsScreen) keys() []binding {
	return []binding{
		s.searchKey(),
		{
			topic: searching, keys: []string{"d"}, label: "d", hint: "disagreements", help: differenceHelp,
			do: func(int) { s.disagreeing = !s.disagreeing },
		},
		{
			topic: viewing, keys: []string{"v"}, label: "v", hint: s.nextColumns().String(), help: listHelp,
			do: func(int) { s.chosen, s.from, s.firstColumn = s.nextColumns(), nil, 0 },
		},
		{
			topic: viewing, keys: []string{"]", "["}, label: "[ ]", hint: "scroll",
			help: viewHelp,
			when: func() bool { return s.firstColumn > 0 || len(s.visibleColumns(s.width)) < len(s.view.columns) },
			do:   byDirection(s.scrollColumns),
		},
		s.editKey(s.currentFile),
		s.copyPathKey(s.currentFile),
	}
}

func (s *agentsScreen) scrollColumns(direction int) {
	if direction < 0 || s.firstColumn+len(s.visibleColumns(s.width)) < len(s.view.columns) {
		s.firstColumn = max(s.firstColumn+direction, 0)
	}
}

func (s *agentsScreen) current() *matrix.Row {
	if s.cursor.At < len(s.view.rows) {
		return s.view.rows[s.cursor.At]
	}
	return nil
}

func (s *agentsScreen) currentFile() fileLine {
	if row := s.current(); row != nil {
		c, _ := row.Lead()
		return fileLine{path: c.Path}
	}
	return fileLine{}
}

func (s *agentsScreen) move(delta int) {
	s.cursor.Move(delta, len(s.view.rows))
	if row := s.current(); row != nil {
		s.selected = row.Name
	}
}

func (s *agentsScreen) enter() {
	if at := slices.IndexFunc(s.view.rows, func(row *matrix.Row) bool { return row.Name == s.selected }); at >= 0 {
		s.cursor.At = at
	}
	s.cursor.Move(0, len(s.view.rows))
}

// refresh does nothing out of sight, since a survey reads every file again.
func (s *agentsScreen) refresh(inFront bool) {
	if !inFront {
		return
	}
	if shown := s.lib.shown; shown != s.from && shown.complete {
		s.from = shown
		surveyor, counter, order := s.lib.surveyor, &s.lib.counter, s.lib.order.custom()
		load := func(ctx context.Context) (*explain.Survey, error) { return surveyor.Agents(ctx, counter, order) }
		if s.columns() == ofProfiles {
			load = func(ctx context.Context) (*explain.Survey, error) { return surveyor.Profiles(ctx, counter) }
		}
		s.runner.Run(&s.surveying, func(ctx context.Context) func() {
			survey, err := load(ctx)
			if err != nil {
				return func() { s.fail(err) }
			}
			return func() {
				s.survey = survey
				s.lib.watchSettings(s.lib.watching.readAt) // it has opened more set-ups
			}
		})
	}
	everyAgent := s.columns() == ofAllAgents
	if wanted := (agentsFilter{s.survey, everyAgent, s.disagreeing, s.query.typed}); wanted != s.wanted &&
		s.survey != nil {
		s.wanted = wanted
		s.runner.Run(&s.filtering, func(context.Context) func() {
			view := wanted.apply()
			return func() {
				s.view, s.explained = view, explainedRow{}
				s.firstColumn = min(s.firstColumn, len(view.columns)-1)
				s.enter()
			}
		})
	}
	s.explain()
}

func (f agentsFilter) apply() agentsView {
	view := agentsView{Survey: f.survey, columns: f.survey.OfProject()}
	if f.everyAgent {
		view.columns = f.survey.Every()
	}
	for _, column := range f.survey.Columns {
		view.errors = append(view.errors, column.Err())
	}
	part := strings.ToLower(f.typed)
	for i := range f.survey.Rows {
		row := &f.survey.Rows[i]
		if !slices.ContainsFunc(view.columns, func(column int) bool { return row.Cells[column].Copy != nil }) {
			continue
		}
		disagrees := row.Disagrees(view.columns)
		if disagrees {
			view.disagreements++
		}
		if (disagrees || !f.disagreeing) && (part == "" || strings.Contains(strings.ToLower(row.Name), part)) {
			view.rows = append(view.rows, row)
			view.longestName = max(view.longestName, len(row.Name))
		}
	}
	return view
}
