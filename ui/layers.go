package ui

import (
	"slices"
	"strconv"
	"strings"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/ui/internal/report"
	"github.com/skillscope/skillscope/ui/internal/search"
	"github.com/skillscope/skillscope/ui/internal/text"
)

const mostUpsetsShown = 6

// layers is the Layers screen, and the trial order that every screen follows.
type layers struct {
	// order has every source, as indexes into the workspace's. It is nil until the user changes something.
	order         []int
	off           map[int]bool
	sources, grid cursor
}

// trial returns the sources that are on, in order; or nil if that is the real order.
func (l *layers) trial() []int {
	on := slices.DeleteFunc(slices.Clone(l.order), func(source int) bool { return l.off[source] })
	if len(on) == len(l.order) && slices.IsSorted(on) {
		return nil
	}
	return on
}

func (m *model) sourceOrder() []int {
	if len(m.layers.order) != len(m.base.Sources) {
		return identity(len(m.base.Sources))
	}
	return m.layers.order
}

// editOrder reports whether there is a source to act on. There is none while another set of sources is on its way.
func (m *model) editOrder() bool {
	if len(m.base.Sources) != len(m.Workspace.Library.Sources) || len(m.base.Sources) == 0 {
		return false
	}
	m.layers.order, m.focus[layersScreen] = m.sourceOrder(), 0
	m.layers.sources.move(0, len(m.layers.order))
	return true
}

func (m *model) moveSource(delta int) {
	if l := &m.layers; m.editOrder() && l.sources.at+delta >= 0 && l.sources.at+delta < len(l.order) {
		l.order[l.sources.at], l.order[l.sources.at+delta] = l.order[l.sources.at+delta], l.order[l.sources.at]
		l.sources.at += delta
		m.retally(0)
	}
}

func (m *model) toggleSource() {
	if l := &m.layers; m.editOrder() {
		if l.off == nil {
			l.off = map[int]bool{}
		}
		l.off[l.order[l.sources.at]] = !l.off[l.order[l.sources.at]]
		m.retally(0)
	}
}

func (m *model) resetOrder() {
	m.layers.order, m.layers.off = nil, nil
	m.retally(0)
}

func (m *model) sourcesHeight() int { return 1 + len(m.base.Sources) + len(m.upsetLines()) }

func (m *model) upsetLines() []string {
	upsets := m.shown.upsets
	if m.layers.trial() == nil {
		return nil
	} else if len(upsets) == 0 {
		return []string{m.Muted.Render("  No winner changes in this order.")}
	}
	shown := min(len(upsets), mostUpsetsShown, max(m.height/8, 1))
	var lines []string
	for _, u := range upsets[:shown] {
		to := m.Good.Render(text.Line(u.to))
		if u.to == "" {
			to = m.Bad.Render("gone")
		}
		lines = append(lines, m.Warning.Render("⇅ ")+report.Name(u.name)+"  "+m.Muted.Render(text.Line(u.from)+" → ")+to)
	}
	if len(upsets) > shown {
		lines[shown-1] += m.Muted.Render("  and " + text.Number(len(upsets)-shown) + " more")
	}
	return lines
}

const countWidth = 10

func (m *model) sourcesPane() pane {
	l, order := &m.layers, m.sourceOrder()
	return pane{
		title: m.Title.Render("Sources") + m.Muted.Render(" lowest priority first"),
		draw: func(in size) ([]string, string) {
			heads := ""
			for _, head := range []string{"active", "shadowed", "dropped", "ignored"} {
				heads += text.Right(head, countWidth)
			}
			upsets := m.upsetLines()
			rows := l.sources.window(len(order), max(in.height-1-len(upsets), 1), func(i int, selected bool) string {
				return m.row(m.sourceRow(order[i], in.width-2), selected, in.width)
			})
			return slices.Concat([]string{m.Muted.Render(text.Right(heads, in.width))}, rows, upsets), ""
		},
		move:  func(delta int, _ size) { l.sources.move(delta, len(order)) },
		click: func(_, y int, _ size) { l.sources.pick(y-1, len(order)) },
	}
}

func (m *model) sourceRow(source, width int) string {
	state, rank := m.base.Sources[source], slices.Index(m.shown.order, source)
	number, right := "–", m.Muted.Render("switched off")
	if rank >= 0 {
		state, number, right = m.shown.Sources[rank], strconv.Itoa(rank+1), ""
		for i, status := range []loader.Status{loader.Active, loader.Shadowed, loader.Dropped, loader.Ignored} {
			cell := m.Muted.Render("·")
			if n := []int{state.Active, state.Shadowed, state.Dropped, state.Ignored}[i]; n > 0 {
				_, style := m.Status(status)
				cell = style.Render(text.Number(n))
			}
			right += text.Right(cell, countWidth)
		}
	}
	where := m.Muted.Render(text.Brief(m.Workspace.Abbreviate(state.Path), 400))
	switch {
	case rank < 0:
	case state.Error != "" && state.Read == 0:
		right = m.Bad.Render(text.Clip("✗ "+text.Brief(state.Error, 400), width/2))
	case state.Error != "":
		where = m.Bad.Render("✗ " + text.Brief(state.Error, 400))
	case state.Missing:
		right = m.Muted.Render("no such folder")
	case state.Loading:
		where = m.Note.Render("loading, " + text.Number(state.Read) + " of " + text.Number(state.Children))
	}
	labelWidth := 0
	for _, other := range m.base.Sources[:min(len(m.base.Sources), 50)] {
		labelWidth = max(labelWidth, min(len(other.Label), 20))
	}
	return text.Spread(m.Muted.Render(number)+" "+m.Strong.Render(text.Fit(text.Brief(state.Label, 100), labelWidth))+"  "+where, " "+right, width)
}

func (m *model) gridPane() pane {
	l, t := &m.layers, m.shown
	open := func() {
		if l.grid.move(0, len(t.grid)); len(t.grid) > 0 {
			m.openSkill(t.grid[l.grid.at].Lead(), copiesView, 0)
		}
	}
	return pane{
		title: m.Title.Render("Who wins") + m.Muted.Render(" contested names first"),
		draw: func(in size) ([]string, string) {
			nameWidth := min(in.width/3, 44)
			column := max(min((in.width-2-nameWidth)/max(len(t.Sources), 1), 20), 2)
			head := strings.Repeat(" ", nameWidth+2)
			for i, source := range t.Sources[:min(len(t.Sources), in.width)] {
				label := strconv.Itoa(i + 1)
				if column > 5 {
					label += " " + text.Brief(source.Label, 100)
				}
				head += text.Fit(label, column-1) + " "
			}
			rows := l.grid.window(len(t.grid), max(in.height-1, 1), func(i int, selected bool) string {
				return m.row(text.Fit(report.Name(t.grid[i].Name), nameWidth-1)+" "+m.gridCells(t.grid[i], min(len(t.Sources), in.width), column),
					selected && m.focus[layersScreen] == 1, in.width)
			})
			return append([]string{m.Muted.Render(head)}, rows...), l.grid.position(len(t.grid))
		},
		move: func(delta int, _ size) { l.grid.move(delta, len(t.grid)) },
		click: func(_, y int, _ size) {
			if l.grid.pick(y-1, len(t.grid)) {
				open()
			}
		},
		enter: open,
	}
}

func (m *model) gridCells(row *search.Row, sources, column int) string {
	statuses := make([]loader.Status, sources)
	for _, c := range row.Copies {
		if c.Source < sources && statuses[c.Source] != loader.Active {
			statuses[c.Source] = c.Status
		}
	}
	var cells strings.Builder
	for _, status := range statuses {
		cell, style := m.Status(status)
		if status == "" {
			cell, style = "·", m.Border
		} else if column > len("x shadowed") {
			cell += " " + string(status)
		}
		cells.WriteString(style.Render(text.Fit(cell, column)))
	}
	return cells.String()
}
