package ui

import (
	"github.com/skillscope/skillscope/loader/rules"
	"github.com/skillscope/skillscope/ui/internal/term/widget"
)

// newScreens lists the screens in the order of their tabs, which gives each its number key.
func newScreens(s *session) []screen {
	return []screen{
		newSkillsScreen(s),
		newLayersScreen(s),
		newPromptScreen(s),
		newProblemsScreen(s),
		newAgentsScreen(s),
	}
}

// screen is what one tab shows. Embed screenBase for all but the first five methods.
// Until there is a library to show, the root asks only for tab, keys and back.
type screen interface {
	tab() tab
	// keys are its rows of the key table.
	keys() []binding
	// panes are its two panes, and layout their places.
	panes() []widget.Pane
	layout() []widget.Rect

	// refresh follows every update, so that the screen can ask for whatever is out of date. It must be quick.
	refresh(inFront bool)
	// enter is called when it comes to the front.
	enter()
	// back undoes one step, and reports whether there was one.
	back() bool
	focusedPane() int
	focusPane(index int)
}

// tab is a screen's part of the header.
type tab struct {
	name string
	// problems is a count to show beside the name, in the colour of worst.
	problems int
	worst    rules.Severity
	// stressFidelity keeps the word on how exact the prompt is, where the header is short of room.
	stressFidelity bool
	// showsBudget puts the bar of the budget under the header.
	showsBudget bool
}

// screenBase has the state that all screens have, and their default behaviour.
type screenBase struct {
	*session
	// focus is the pane that has the keys.
	focus int
	query searchField
}

func (b *screenBase) enter()              {}
func (b *screenBase) focusedPane() int    { return b.focus }
func (b *screenBase) focusPane(index int) { b.focus = index }

func (b *screenBase) back() bool {
	switch {
	case b.focus != 0:
		b.focus = 0
	case b.query.typed != "":
		b.query.set("")
	default:
		return false
	}
	return true
}

// twoPanesFrom is the width from which panes stand side by side.
const twoPanesFrom = 100

// sideBySide gives the first pane a width. In a narrow terminal, only the pane with the focus shows.
func (b *screenBase) sideBySide(firstWidth int) []widget.Rect {
	if b.width < twoPanesFrom {
		return b.body().OneAtATime(b.focus)
	}
	return b.body().SideBySide(firstWidth)
}

// overlay stands in front of the screen and takes its keys: the help, a picker or a question.
type overlay interface {
	pane() widget.Pane
	// place is the body, or a part of it with the screen dimmed behind.
	place(body widget.Rect) widget.Rect
	// keys go ahead of the root's.
	keys() []binding
	hints() []hint
}
