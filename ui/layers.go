package ui

import (
	"slices"
	"strconv"
	"strings"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/ui/internal/report"
	"github.com/skillscope/skillscope/ui/internal/term/search"
	"github.com/skillscope/skillscope/ui/internal/term/text"
	"github.com/skillscope/skillscope/ui/internal/term/widget"
)

const (
	mostWinnerChangesShown = 6
	// stackedFrom is the height of the body from which both panes show.
	stackedFrom = 12
	countWidth  = 10
)

// layersScreen has the sources in order, and below them a grid of who wins each name.
type layersScreen struct {
	screenBase
	sources, grid widget.Cursor
}

func newLayersScreen(s *session) *layersScreen {
	return &layersScreen{screenBase: screenBase{session: s}}
}

func (s *layersScreen) tab() tab             { return tab{name: "Layers"} }
func (s *layersScreen) panes() []widget.Pane { return []widget.Pane{s.sourcesPane(), s.gridPane()} }

func (s *layersScreen) layout() []widget.Rect {
	body := s.body()
	if body.Height < stackedFrom {
		return body.OneAtATime(s.focus)
	}
	wanted := 1 + s.sourceCount() + len(s.winnerChangeLines()) + widget.FrameHeight
	return body.Stacked(min(wanted, max(body.Height*2/5, min(body.Height*3/5, 14))))
}

func (s *layersScreen) keys() []binding {
	return []binding{
		{
			topic: ordering, keys: []string{"J", "K", "shift+down", "shift+up"}, label: "J K", hint: "reorder",
			help: "move the source down, up",
			do:   byDirection(s.moveSource),
		},
		{
			topic: ordering, keys: []string{"space"}, label: "space", hint: "on/off",
			help: "switch the source off or on",
			do:   anyKey(s.toggleSource),
		},
		{
			topic: ordering, keys: []string{"W"}, label: "W",
			help:       "add the pattern that reaches the skills that lie too deep",
			everywhere: true,
			when:       func() bool { return s.lib.shown.patterns != nil },
			why:        "no source can be added for skills that lie too deep",
			do: func(int) {
				wanted := s.lib.wanted
				wanted.also = slices.Concat(wanted.also, s.lib.shown.patterns)
				s.lib.reopen(wanted, true)
			},
		},
		copyKey(s.copyCommand),
		{
			topic: exporting, keys: []string{"Y"}, label: "Y", help: "copy the order of sources as a command",
			everywhere: true,
			do:         anyKey(s.copyCommand),
		},
	}
}

func (s *layersScreen) sourceCount() int { return len(s.lib.base.Sources) }

// focusSource puts the cursor on a source, and reports whether there is one to act on.
func (s *layersScreen) focusSource() bool {
	if !s.lib.sourcesSettled() || s.sourceCount() == 0 {
		return false
	}
	s.focus = 0
	s.sources.Move(0, s.sourceCount())
	return true
}

func (s *layersScreen) moveSource(direction int) {
	if !s.focusSource() {
		return
	}
	from := s.sources.At
	s.sources.Move(direction, s.sourceCount())
	if s.sources.At != from {
		s.lib.reorder(s.lib.order.swapped(from, s.sources.At, s.sourceCount()))
	}
}

func (s *layersScreen) toggleSource() {
	if s.focusSource() {
		s.lib.reorder(s.lib.order.toggled(s.sources.At, s.sourceCount()))
	}
}

func (s *layersScreen) copyCommand() {
	if s.lib.sourcesSettled() {
		line := text.Line(s.lib.setup.CommandLine(s.lib.shown.order))
		s.toClipboard(line, line)
	}
}

func (s *layersScreen) winnerChangeLines() (lines []string) {
	changes := s.lib.shown.winnerChanges
	if s.lib.order.custom() == nil {
		return nil
	}
	if len(changes) == 0 {
		return []string{s.Muted.Render("  No winner changes in this order.")}
	}
	count := min(len(changes), mostWinnerChangesShown, max(s.height/8, 1))
	for _, change := range changes[:count] {
		from, to := s.Muted.Render(text.Line(change.From)+" → "), s.Good.Render(text.Line(change.To))
		if change.To == "" {
			to = s.Bad.Render("gone")
		}
		lines = append(lines, s.Warning.Render("⇅ ")+report.Name(change.Name)+"  "+from+to)
	}
	if len(changes) > count {
		lines[count-1] += s.Muted.Render("  and " + text.Number(len(changes)-count) + " more")
	}
	return lines
}

func (s *layersScreen) sourcesPane() widget.Pane {
	return widget.Pane{
		Title: s.Title.Render("Sources") + s.Muted.Render(" lowest priority first"),
		Draw:  s.drawSources,
		Move:  func(delta int, _ widget.Size) { s.sources.Move(delta, s.sourceCount()) },
		Click: func(_, y int, _ widget.Size) { s.sources.Pick(y-1, s.sourceCount()) },
	}
}

func (s *layersScreen) drawSources(in widget.Size) (rows []string, note string) {
	heads := ""
	for _, column := range countColumns(loader.Counts{}) {
		heads += text.Right(string(column.status), countWidth)
	}
	order, changes := s.lib.order.all(s.sourceCount()), s.winnerChangeLines()
	rows = s.sources.Window(len(order), max(in.Height-1-len(changes), 1), func(i int, selected bool) string {
		return s.row(s.sourceRow(order[i], in.Width-widget.Gutter), selected, in.Width)
	})
	head := text.Spread("  # Source", heads, in.Width)
	return slices.Concat([]string{s.Muted.Render(head)}, rows, changes), s.sources.Position(s.sourceCount())
}

type countColumn struct {
	status loader.Status
	count  int
}

func countColumns(c loader.Counts) []countColumn {
	return []countColumn{
		{loader.Active, c.Active},
		{loader.Shadowed, c.Shadowed},
		{loader.Dropped, c.Dropped},
		{loader.Ignored, c.Ignored},
	}
}

func (s *layersScreen) countCells(counts loader.Counts) (cells string) {
	for _, column := range countColumns(counts) {
		cell := s.Muted.Render("·")
		if column.count > 0 {
			_, style := s.Status(column.status)
			cell = style.Render(text.Number(column.count))
		}
		cells += text.Right(cell, countWidth)
	}
	return cells
}

func (s *layersScreen) sourceRow(source, width int) string {
	state, rank := s.lib.base.Sources[source], slices.Index(s.lib.shown.order, source)
	number, right := "–", s.Muted.Render("switched off")
	if rank >= 0 {
		state = s.lib.shown.Sources[rank]
		number, right = strconv.Itoa(rank+1), s.countCells(state.Counts)
	}
	where := s.Muted.Render(text.Brief(s.lib.setup.Machine.Abbreviate(state.Path), 400))
	switch {
	case rank < 0:
	case state.Error != "" && state.Read == 0:
		right = s.Bad.Render(text.Clip("✗ "+text.Brief(state.Error, 400), width/2))
	case state.Error != "":
		where = s.Bad.Render("✗ " + text.Brief(state.Error, 400))
	case state.Missing:
		right = s.Muted.Render("no such folder")
	case state.Loading:
		where = s.Note.Render("loading, " + text.Number(state.Read) + " of " + text.Number(state.Children))
	}
	label := s.Strong.Render(text.Fit(text.Brief(state.Title, 100), min(longestLabel(s.lib.base), 20)))
	return text.Spread(s.Muted.Render(text.Right(number, len(strconv.Itoa(s.sourceCount()))))+" "+label+"  "+where,
		" "+right, width)
}

func (s *layersScreen) gridPane() widget.Pane {
	rows := s.lib.shown.contestedFirst
	open := func() {
		s.grid.Move(0, len(rows))
		if len(rows) > 0 {
			s.openSkill(rows[s.grid.At].Lead(), copiesView, 0)
		}
	}
	return widget.Pane{
		Title: s.Title.Render("Who wins") + s.Muted.Render(" contested names first"),
		Draw:  s.drawGrid,
		Move:  func(delta int, _ widget.Size) { s.grid.Move(delta, len(rows)) },
		Click: func(_, y int, _ widget.Size) {
			if s.grid.Pick(y-1, len(rows)) {
				open()
			}
		},
		Enter: open,
	}
}

func (s *layersScreen) drawGrid(in widget.Size) (rows []string, note string) {
	shown := s.lib.shown
	const narrowestColumn = 4
	sources, nameWidth := shown.Sources, min(in.Width/3, 44)
	columnWidth := min((in.Width-widget.Gutter-nameWidth)/max(len(sources), 1), 20)
	head := text.Fit("  Skill", widget.Gutter+nameWidth)
	cells := func(row *search.Row) string { return s.gridCells(row, len(sources), columnWidth) }
	if columnWidth < narrowestColumn {
		head, cells, sources = head+"Copies, highest priority first", s.copiesInLine, nil
	}
	for i, source := range sources {
		label := strconv.Itoa(i + 1)
		if columnWidth > 5 {
			label += " " + text.Brief(source.Title, 100)
		}
		head += text.Fit(label, columnWidth-1) + " "
	}
	count := len(shown.contestedFirst)
	rows = s.grid.Window(count, max(in.Height-1, 1), func(i int, selected bool) string {
		row := shown.contestedFirst[i]
		line := text.Fit(report.Name(row.Name), nameWidth-1) + " " + cells(row)
		return s.row(line, selected && s.focus == 1, in.Width)
	})
	return append([]string{s.Muted.Render(head)}, rows...), s.grid.Position(count)
}

// copiesInLine stands in for the grid where there are too many sources for a column each.
func (s *layersScreen) copiesInLine(row *search.Row) (line string) {
	const most = 12
	for _, c := range slices.Backward(row.Copies[max(len(row.Copies)-most, 0):]) {
		mark, style := s.Status(c.Status)
		line += style.Render(mark+" "+text.Brief(s.lib.shown.Sources[c.Source].Title, 100)) + "  "
	}
	return line
}

func (s *layersScreen) gridCells(row *search.Row, sources, columnWidth int) string {
	statuses := make([]loader.Status, sources)
	for _, c := range row.Copies {
		if c.Source < sources && statuses[c.Source] != loader.Active {
			statuses[c.Source] = c.Status
		}
	}
	var cells strings.Builder
	for _, status := range statuses {
		cell, style := s.Status(status)
		if status == "" {
			cell, style = "·", s.Border
		} else if columnWidth > len("x shadowed") {
			cell += " " + string(status)
		}
		cells.WriteString(style.Render(text.Fit(cell, columnWidth)))
	}
	return cells.String()
}
