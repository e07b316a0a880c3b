package ui

import (
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"github.com/skillscope/skillscope/ui/internal/term/text"
	"github.com/skillscope/skillscope/ui/internal/term/widget"
)

// placedPane is a pane at its place in the body.
type placedPane struct {
	widget.Pane
	widget.Rect
	hasFocus bool
}

// screenPanes are those of the screen in front, or a stand-in until there is a library to show.
func (m *model) screenPanes() []placedPane {
	if !m.loaded() {
		waiting := widget.Static(m.Title.Render(m.front.tab().name), m.Muted.Render("Reading the sources…"))
		return []placedPane{{Pane: waiting, Rect: m.body(), hasFocus: true}}
	}
	var placed []placedPane
	places := m.front.layout()
	for i, p := range m.front.panes() {
		placed = append(placed, placedPane{Pane: p, Rect: places[i], hasFocus: i == m.front.focusedPane()})
	}
	return placed
}

// livePanes are those that take keys and the mouse.
func (m *model) livePanes() []placedPane {
	if m.overlay == nil {
		return m.screenPanes()
	}
	return []placedPane{{Pane: m.overlay.pane(), Rect: m.overlay.place(m.body()), hasFocus: true}}
}

func (m *model) focused() placedPane {
	panes := m.livePanes()
	return panes[slices.IndexFunc(panes, func(p placedPane) bool { return p.hasFocus })]
}

func (m *model) View() tea.View {
	rows := slices.Concat(m.header(), m.noticeRows(), m.drawBody())
	footer, cursorColumn := m.footer()
	rows = append(rows[:min(len(rows), m.height-1)], footer)

	view := tea.NewView(strings.Join(rows, "\n"))
	view.AltScreen = true
	if m.mouse {
		view.MouseMode = tea.MouseModeCellMotion
	}
	if m.themeChosen {
		view.BackgroundColor, view.ForegroundColor = m.Background, m.Foreground
	}
	if m.searchBox.isOpen() {
		view.Cursor = tea.NewCursor(min(cursorColumn, m.width-1), len(rows)-1)
	}
	return view
}

func (m *model) drawBody() []string {
	body := m.body()
	if m.overlay == nil || m.overlay.place(body) == body {
		return m.drawPanes(m.livePanes())
	}
	rows, front := m.drawPanes(m.screenPanes()), m.livePanes()[0]
	framed := front.Frame(m.Theme, front.Rect, true)
	for y, row := range rows {
		plain, at := ansi.Strip(row), y+body.Y-front.Y
		if at < 0 || at >= len(framed) {
			rows[y] = m.Border.Render(plain)
			continue
		}
		left := text.Fit(ansi.Truncate(plain, front.X, ""), front.X)
		room := body.Width - front.X - front.Width
		right := ansi.TruncateLeft(plain, front.X+front.Width, "")
		if text.Width(right) > room { // the overlay ends in the middle of a wide character
			right = ansi.TruncateLeft(plain, front.X+front.Width+1, "")
		}
		right = text.Right(right, room)
		rows[y] = m.Border.Render(left) + framed[at] + m.Border.Render(right)
	}
	return rows
}

func (m *model) drawPanes(panes []placedPane) []string {
	body := m.body()
	rows := make([]string, body.Height)
	for _, p := range panes {
		if p.Hidden {
			continue
		}
		for y, row := range p.Frame(m.Theme, p.Rect, p.hasFocus) {
			rows[p.Y-body.Y+y] += row
		}
	}
	return rows
}
