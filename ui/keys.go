package ui

import (
	"slices"

	tea "charm.land/bubbletea/v2"

	"github.com/skillscope/skillscope/themes"
	"github.com/skillscope/skillscope/ui/internal/text"
)

// binding is one row of the table behind the keys, the footer, the help and the manual.
type binding struct {
	keys []string
	// label is how the keys are written, and help what they do.
	label, help string
	// hint is the word for the footer, if it is shown there.
	hint string
	// on limits the binding to some screens, and when to some states.
	on   []screen
	when func(*model) bool
	// do gets the index of the key that was pressed.
	do func(m *model, key int)
}

func simply(action func(*model)) func(*model, int) { return func(m *model, _ int) { action(m) } }

// moving takes keys in pairs, down then up.
func moving(step func(in size) int) func(*model, int) {
	return func(m *model, key int) {
		p, in := m.focused()
		p.move(step(in)*(1-key%2*2), in)
	}
}

func loaded(m *model) bool { return m.shown != nil && m.help == nil }

func bindings() []binding {
	skills, layers, prompt := []screen{skillsScreen}, []screen{layersScreen}, []screen{promptScreen}
	return []binding{
		{keys: []string{"1", "2", "3", "4"}, label: "1 2 3 4", help: "Skills, Layers, Prompt, Problems", do: func(m *model, key int) { m.goTo(screen(key)) }},
		{keys: []string{"j", "k", "down", "up"}, label: "j k ↓ ↑", help: "move", do: moving(func(size) int { return 1 })},
		{keys: []string{"ctrl+d", "ctrl+u"}, label: "ctrl+d ctrl+u", help: "move half a page", do: moving(func(in size) int { return max(in.height/2, 1) })},
		{keys: []string{"pgdown", "pgup"}, label: "pgdown pgup", help: "move a page", do: moving(func(in size) int { return max(in.height-1, 1) })},
		{keys: []string{"G", "g", "end", "home"}, label: "g G", help: "go to the start, the end", do: moving(func(size) int { return farthest })},
		{keys: []string{"/"}, label: "/", help: "search the skills, or the prompt's text", hint: "search", on: []screen{skillsScreen, promptScreen}, when: loaded,
			do: simply((*model).startSearch)},
		{keys: []string{"J", "K", "shift+down", "shift+up"}, label: "J K", help: "move the source down, up", hint: "reorder", on: layers, when: loaded,
			do: func(m *model, key int) { m.moveSource(1 - key%2*2) }},
		{keys: []string{"space"}, label: "space", help: "switch the source off or on", hint: "on/off", on: layers, when: loaded, do: simply((*model).toggleSource)},
		{keys: []string{"0"}, label: "0", help: "reset the trial order", hint: "reset", when: func(m *model) bool { return loaded(m) && m.layers.trial() != nil },
			do: simply((*model).resetOrder)},
		{keys: []string{"enter"}, label: "enter", help: "open the skill, file, line or group", hint: "open",
			when: func(m *model) bool { return m.panes()[m.focus[m.screen]].enter != nil }, do: func(m *model, _ int) { m.panes()[m.focus[m.screen]].enter() }},
		{keys: []string{"tab", "shift+tab"}, label: "tab", help: "go to the other pane", hint: "pane", when: loaded,
			do: func(m *model, _ int) { m.focus[m.screen] ^= 1 }},
		{keys: []string{"h", "l", "left", "right"}, label: "h l ← →", help: "go to the first, the second pane", when: loaded,
			do: func(m *model, key int) { m.focus[m.screen] = key % 2 }},
		{keys: []string{"]", "["}, label: "[ ]", help: "change view: Read, Source, Copies, Files", hint: "view", on: skills, when: loaded,
			do: func(m *model, key int) { m.showView((m.detail.view + detailView(1-key*2) + viewCount) % viewCount) }},
		{keys: []string{"c"}, label: "c", help: "show the next copy of the name", hint: "next copy", on: skills,
			when: func(m *model) bool {
				return loaded(m) && m.skills.current() != nil && len(m.skills.current().Copies) > 1
			}, do: simply((*model).nextCopy)},
		{keys: []string{"n", "N"}, label: "n N", help: "go to the next, the previous match", hint: "match", on: []screen{skillsScreen, promptScreen},
			when: func(m *model) bool { return loaded(m) && *m.query() != "" }, do: func(m *model, key int) { m.nextMatch(1 - key*2) }},
		{keys: []string{"d"}, label: "d", help: "with --against: show the diff, or the text", hint: "diff", on: prompt,
			when: func(m *model) bool { return loaded(m) && m.shown.diff != nil }, do: func(m *model, _ int) { m.prompt.plain = !m.prompt.plain }},
		{keys: []string{"e"}, label: "e", help: "edit the file in $VISUAL or $EDITOR, at the finding's line", hint: "edit",
			on: []screen{skillsScreen, promptScreen, problemsScreen}, when: loaded, do: simply((*model).edit)},
		{keys: []string{"y"}, label: "y", help: "copy the path; on Prompt the text; on Layers the command", hint: "copy", when: loaded, do: simply((*model).copy)},
		{keys: []string{"Y"}, label: "Y", help: "copy the order of sources as a command", when: loaded, do: simply((*model).copyCommand)},
		{keys: []string{"a"}, label: "a", help: "switch agent", hint: "agent", do: simply((*model).nextAgent)},
		{keys: []string{"s"}, label: "s", help: "sort by cost, or by name", hint: "sort", on: skills, when: loaded, do: simply((*model).toggleSort)},
		{keys: []string{"r"}, label: "r", help: "reload", do: simply((*model).reload)},
		{keys: []string{"t"}, label: "t", help: "change theme", do: simply((*model).nextTheme)},
		{keys: []string{"esc"}, label: "esc", help: "go back, clear the search, or cancel a load", do: simply((*model).back)},
		{keys: []string{"?"}, label: "?", help: "show or hide the help", do: simply((*model).toggleHelp)},
		{keys: []string{"ctrl+z"}, label: "ctrl+z", help: "suspend", do: func(m *model, _ int) { m.send(tea.Suspend) }},
		{keys: []string{"q", "ctrl+c"}, label: "q ctrl+c", help: "quit", do: func(m *model, _ int) { m.send(tea.Quit) }},
	}
}

func (b binding) applies(m *model) bool {
	return (b.on == nil || slices.Contains(b.on, m.screen)) && (b.when == nil || b.when(m))
}

func (m *model) press(key tea.KeyPressMsg) {
	m.message = ""
	name := key.String()
	if m.input.Focused() && !slices.Contains([]string{"up", "down", "pgup", "pgdown", "ctrl+c", "ctrl+z"}, name) {
		m.pressInSearch(key)
		return
	}
	for _, b := range bindings() {
		if at := slices.Index(b.keys, name); at >= 0 && b.applies(m) {
			b.do(m, at)
			return
		}
	}
}

// hints fills the footer with the keys that apply now, as far as they fit.
func (m *model) hints() string {
	hint := func(label, word string) string {
		return " " + m.Accent.Render(label) + " " + m.Muted.Render(word) + " "
	}
	left, right := "", hint("?", "help")+hint("q", "quit")
	if m.help != nil {
		return text.Spread(hint("j k", "scroll")+hint("esc", "back"), right, m.width)
	}
	room := m.width - text.Width(right)
	for _, b := range bindings() {
		if b.hint != "" && b.applies(m) {
			if room -= text.Width(b.label) + len(b.hint) + 3; room >= 0 {
				left += hint(b.label, b.hint)
			}
		}
	}
	return text.Spread(left, right, m.width)
}

func (m *model) goTo(s screen) {
	from := m.screen
	m.screen, m.help = s, nil
	m.input.Blur()
	if s == promptScreen && from != promptScreen && m.shown != nil {
		m.openPromptAt(m.skills.selected)
	}
}

func (m *model) back() {
	switch {
	case m.help != nil:
		m.help = nil
	case m.screen == skillsScreen && m.detail.file != nil:
		m.detail.file = nil
	case m.focus[m.screen] == 1:
		m.focus[m.screen] = 0
	case (m.screen == skillsScreen || m.screen == promptScreen) && *m.query() != "":
		m.setQuery("")
	case m.job != nil:
		m.cancelLoad()
	}
}

func (m *model) nextTheme() {
	names := themes.Names()
	m.Theme, _ = themes.Named(names[(slices.Index(names, m.Name)+1)%len(names)]) // a known name
	m.themeChosen, m.message = true, m.Muted.Render("theme ")+m.Name
}
