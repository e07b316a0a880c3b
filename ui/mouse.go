package ui

import (
	"strings"

	tea "charm.land/bubbletea/v2"

	"github.com/charmbracelet/x/ansi"

	"github.com/skillscope/skillscope/ui/internal/term/text"
	"github.com/skillscope/skillscope/ui/internal/term/widget"
)

const wheelStep = 3

func (m *model) click(mouse tea.Mouse) {
	if mouse.Button != tea.MouseLeft {
		return
	}
	m.message = ""
	if mouse.Y == 0 {
		m.clickTab(mouse.X)
		return
	}
	if before, _, hasNews := strings.Cut(ansi.Strip(m.header()[1]), ansi.Strip(m.news())); mouse.Y == 1 && hasNews &&
		mouse.X >= text.Width(before) && mouse.X < text.Width(before+m.news()) {
		m.act(newsKey)
		return
	}
	for i, p := range m.livePanes() {
		if !p.Holds(mouse.X, mouse.Y) {
			continue
		}
		if m.screenHasKeys() {
			m.front.focusPane(i)
		}
		onLowerBorder := mouse.Y == p.Y+p.Height-1
		if p.Click != nil && !onLowerBorder {
			p.Click(mouse.X-p.X-widget.FrameWidth/2, mouse.Y-p.Y-1, p.Inside())
		}
		return
	}
}

func (m *model) clickTab(x int) {
	if at := widget.LabelAt(m.tabs(), x-text.Width(m.brand())); at >= 0 {
		m.goTo(m.screens[at])
	} else {
		m.clickAgent(x)
	}
}

func (m *model) wheel(mouse tea.Mouse) {
	var delta int
	switch mouse.Button {
	case tea.MouseWheelUp:
		delta = -wheelStep
	case tea.MouseWheelDown:
		delta = wheelStep
	default:
		return
	}
	for _, p := range m.livePanes() {
		switch {
		case !p.Holds(mouse.X, mouse.Y):
		case p.Wheel != nil:
			p.Wheel(delta, p.Inside())
		default:
			p.Move(delta, p.Inside())
		}
	}
}
