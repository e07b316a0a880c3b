package ui

import (
	"strings"

	tea "charm.land/bubbletea/v2"

	"github.com/skillscope/skillscope/ui/internal/text"
)

const (
	twoPanesFrom = 100
	// A border and a space on each side.
	frameWidth, frameHeight = 4, 2
	wheelStep               = 3
)

// pane is one framed part of a screen. Only draw and move are required.
type pane struct {
	title string
	// draw returns the rows, and a note for the lower border.
	draw func(size) (rows []string, note string)
	move func(delta int, in size)
	// wheel is for a pane where scrolling is not moving.
	wheel func(delta int, in size)
	// click has the place within the frame: the title is at y -1.
	click func(x, y int, in size)
	enter func()
}

// rect is a pane's place on screen, with its frame.
type rect struct {
	x, y, width, height int
	hidden              bool
}

func (r rect) inside() size { return size{max(r.width-frameWidth, 1), max(r.height-frameHeight, 1)} }

func (r rect) holds(x, y int) bool {
	return !r.hidden && x >= r.x && x < r.x+r.width && y >= r.y && y < r.y+r.height
}

func (m *model) panes() [2]pane {
	switch {
	case m.help != nil:
		return [2]pane{m.helpPane(), m.helpPane()}
	case m.shown == nil:
		waiting := new(pager).pane(m.Title.Render("Skills"), func(int) content { return linesOf([]string{m.Muted.Render("Reading the sources…")}) })
		return [2]pane{waiting, waiting}
	case m.screen == layersScreen:
		return [2]pane{m.sourcesPane(), m.gridPane()}
	case m.screen == promptScreen:
		return [2]pane{m.promptPane(), m.costPane()}
	case m.screen == problemsScreen:
		return [2]pane{m.problemsPane(), m.findingPane()}
	}
	return [2]pane{m.listPane(), m.detailPane()}
}

func (m *model) rects() [2]rect {
	top := headerHeight + len(m.notices())
	body := rect{y: top, width: m.width, height: max(m.height-top-1, 0)}
	first, second, focus := body, body, m.focus[m.screen]
	whole := m.help != nil || m.shown == nil
	switch {
	case !whole && m.screen == layersScreen && body.height >= 12:
		first.height = min(m.sourcesHeight()+frameHeight, body.height*3/5)
		second.y, second.height = top+first.height, body.height-first.height
	case whole || m.width < twoPanesFrom || m.screen == layersScreen:
		first.hidden, second.hidden = focus != 0, focus != 1
	default:
		switch m.screen {
		case promptScreen:
			first.width = m.width - min(m.width*2/5, 58)
		case problemsScreen:
			first.width = m.width / 2
		default:
			first.width = min(m.width*2/5, 64)
		}
		second.x, second.width = first.width, m.width-first.width
	}
	return [2]rect{first, second}
}

// focused returns the pane that has the keys, and its room.
func (m *model) focused() (pane, size) {
	focus := m.focus[m.screen]
	return m.panes()[focus], m.rects()[focus].inside()
}

func (m *model) View() tea.View {
	rows := append(m.header(), m.notices()...)
	var body []string
	panes := m.panes()
	for i, r := range m.rects() {
		if r.hidden {
			continue
		}
		framed := m.frame(panes[i], r, i == m.focus[m.screen])
		if r.x == 0 {
			body = append(body, framed...)
			continue
		}
		for y, row := range framed {
			body[y] += row
		}
	}
	rows = append(rows, body...)
	footer, column := m.footer()
	rows = append(rows[:min(len(rows), m.height-1)], footer)

	view := tea.NewView(strings.Join(rows, "\n"))
	view.AltScreen = true
	if m.mouse {
		view.MouseMode = tea.MouseModeCellMotion
	}
	if m.themeChosen {
		view.BackgroundColor, view.ForegroundColor = m.Background, m.Foreground
	}
	if m.input.Focused() {
		view.Cursor = tea.NewCursor(min(column, m.width-1), len(rows)-1)
	}
	return view
}

func (m *model) frame(p pane, r rect, focused bool) []string {
	in := r.inside()
	content, note := p.draw(in)
	rows := make([]string, r.height)
	if r.width <= frameWidth || r.height <= frameHeight {
		for y := range min(len(rows), len(content)) {
			rows[y] = text.Fit(content[y], r.width)
		}
		return rows
	}
	line := m.Border
	if focused {
		line = m.Accent.Bold(false)
	}
	// The focused frame is heavier where there is no colour to tell.
	parts := []string{"╭", "╮", "╰", "╯", "─", "│"}
	if focused && m.Background == nil {
		parts = []string{"┏", "┓", "┗", "┛", "━", "┃"}
	}
	label := func(s string) string {
		if s == "" || in.width < 3 {
			return ""
		}
		return " " + text.Clip(s, in.width-2) + " "
	}
	rule := func(beside string) string { return strings.Repeat(parts[4], r.width-3-text.Width(beside)) }
	title := label(p.title)
	if note != "" {
		note = label(m.Muted.Render(note))
	}
	rows[0] = line.Render(parts[0]+parts[4]) + title + line.Render(rule(title)+parts[1])
	rows[r.height-1] = line.Render(parts[2]+rule(note)) + note + line.Render(parts[4]+parts[3])
	side := line.Render(parts[5])
	for y := range in.height {
		row := ""
		if y < len(content) {
			row = content[y]
		}
		rows[y+1] = side + " " + text.Fit(row, in.width) + " " + side
	}
	return rows
}

// row marks a list's current row, and fits it to the pane. Two cells are taken for the mark.
func (m *model) row(s string, selected bool, width int) string {
	if !selected {
		return "  " + s
	}
	return text.Under(m.Selected, text.Fit(m.Title.Render("›")+" "+s, width))
}

func (m *model) click(mouse tea.Mouse) {
	if mouse.Button != tea.MouseLeft {
		return
	}
	m.message = ""
	if tab := tabAt(m.tabs(), mouse.X-text.Width(m.brand())); mouse.Y == 0 && tab >= 0 {
		m.goTo(screen(tab))
		return
	}
	for i, r := range m.rects() {
		if r.holds(mouse.X, mouse.Y) {
			m.focus[m.screen] = i
			if p := m.panes()[i]; p.click != nil && mouse.Y < r.y+r.height-1 {
				p.click(mouse.X-r.x-frameWidth/2, mouse.Y-r.y-1, r.inside())
			}
			return
		}
	}
}

// tabAt finds the label at a column, among labels that stand side by side.
func tabAt(labels []string, x int) int {
	for i, label := range labels {
		if x >= 0 && x < text.Width(label) {
			return i
		}
		x -= text.Width(label)
	}
	return -1
}

func (m *model) wheel(mouse tea.Mouse) {
	delta := map[tea.MouseButton]int{tea.MouseWheelUp: -wheelStep, tea.MouseWheelDown: wheelStep}[mouse.Button]
	for i, r := range m.rects() {
		if !r.holds(mouse.X, mouse.Y) {
			continue
		}
		if p := m.panes()[i]; p.wheel != nil {
			p.wheel(delta, r.inside())
		} else {
			p.move(delta, r.inside())
		}
	}
}
