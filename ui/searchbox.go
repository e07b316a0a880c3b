package ui

import (
	"charm.land/bubbles/v2/textinput"
	tea "charm.land/bubbletea/v2"

	"github.com/skillscope/skillscope/themes"
	"github.com/skillscope/skillscope/ui/internal/term/text"
)

// searchField is one search: what was typed for it, and what follows from a change.
type searchField struct {
	typed string
	// advice stands beside the box while the user types.
	advice  string
	changed func()
	// accept and cancel, if set, follow enter and esc.
	accept, cancel func()
}

func (f *searchField) set(typed string) {
	f.typed = typed
	f.changed()
}

// caption is what the search adds to a pane's title.
func (f *searchField) caption(theme *themes.Theme) string {
	if f.typed == "" {
		return ""
	}
	return " " + theme.Accent.Render("/") + " " + text.Line(f.typed)
}

// searchKey is the binding of a screen that has a search.
func (b *screenBase) searchKey() binding {
	return binding{
		topic: searching, keys: []string{"/"}, label: "/", hint: "search",
		help: "search the list, or the text that has the focus",
		do: func(int) {
			b.focus = 0
			b.searchBox.open(&b.query)
		},
	}
}

// matchKey is the binding that steps through a search's matches.
func (b *screenBase) matchKey(step func(direction int)) binding {
	return binding{
		topic: viewing, keys: []string{"n", "N"}, label: "n N", hint: "match",
		help: "go to the next, the previous match",
		when: func() bool { return b.query.typed != "" },
		why:  "there is no search; / starts one",
		do:   byDirection(step),
	}
}

// searchBox takes the footer's place while the user types into a field.
type searchBox struct {
	input textinput.Model
	// field is nil while the box is closed.
	field *searchField
}

func newSearchBox() searchBox {
	input := textinput.New()
	input.CharLimit = 200
	input.SetVirtualCursor(false) // its blinking would keep the program awake
	input.KeyMap.Paste.SetEnabled(false)
	input.Focus()
	return searchBox{input: input}
}

func (b *searchBox) isOpen() bool { return b.field != nil }
func (b *searchBox) close()       { b.field = nil }

func (b *searchBox) open(field *searchField) {
	b.field = field
	b.input.SetValue(field.typed)
	b.input.CursorEnd()
}

// press reports whether the box took the key.
func (b *searchBox) press(key tea.KeyPressMsg) bool {
	if !b.isOpen() {
		return false
	}
	switch field := b.field; key.String() {
	case "up", "down", "pgup", "pgdown", "ctrl+c", "ctrl+z":
		return false
	case "enter", "tab":
		b.close()
		if field.accept != nil {
			field.accept()
		}
	case "esc":
		field.set("")
		b.close()
		if field.cancel != nil {
			field.cancel()
		}
	default:
		b.typeIn(key)
	}
	return true
}

// typeIn takes a key or a paste.
func (b *searchBox) typeIn(msg tea.Msg) {
	if !b.isOpen() {
		return
	}
	b.input, _ = b.input.Update(msg)
	if b.input.Value() != b.field.typed {
		b.field.set(b.input.Value())
	}
}

func (b *searchBox) draw(theme *themes.Theme, width int) (row string, cursorColumn int) {
	typed, cursor := []rune(b.input.Value()), b.input.Position()
	before := " " + theme.Title.Render("/") + " " + text.Line(string(typed[:cursor]))
	line := before + text.Line(string(typed[cursor:]))
	advice := b.field.advice
	if text.Width(line)+len(advice)+3 > width {
		advice = ""
	}
	return text.Spread(line, theme.Muted.Render(advice)+" ", width), text.Width(before)
}
