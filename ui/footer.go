package ui

import "github.com/skillscope/skillscope/ui/internal/term/text"

// hint is a key in the footer, with a word for what it does.
type hint struct{ label, word string }

// footer returns the last row, and the cursor's column if the user is typing.
func (m *model) footer() (row string, cursorColumn int) {
	switch {
	case m.searchBox.isOpen():
		return m.searchBox.draw(m.Theme, m.width)
	case m.message != "":
		return text.Fit(" "+m.message, m.width), 0
	}
	return m.drawHints(), 0
}

func (m *model) hints() (hints []hint) {
	if m.overlay != nil {
		return m.overlay.hints()
	}
	for _, b := range m.keysBySelection() {
		if b.hint != "" {
			hints = append(hints, hint{b.label, b.hint})
		}
	}
	return hints
}

// drawHints shows as many as fit.
func (m *model) drawHints() string {
	draw := func(h hint) string { return " " + m.Accent.Render(h.label) + " " + m.Muted.Render(h.word) + " " }
	left, right := "", draw(hint{actionsKey, "actions"})+draw(hint{"?", "help"})+draw(hint{"q", "quit"})
	room := m.width - text.Width(right)
	for _, h := range m.hints() {
		drawn := draw(h)
		room -= text.Width(drawn)
		if room < 0 {
			break
		}
		left += drawn
	}
	return text.Spread(left, right, m.width)
}
