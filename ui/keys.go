package ui

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	tea "charm.land/bubbletea/v2"

	"github.com/skillscope/skillscope/ui/internal/term/widget"
)

// topic is the kind of task that a key serves. It orders the help and the footer.
type topic int

const (
	moving topic = iota
	searching
	ordering
	opening
	viewing
	mending
	exporting
	choosing
	controlling
)

func (t topic) title() string {
	return [...]string{
		"Move", "Find", "Try first, then write", "Open", "Change the view", "Mend", "Take it with you", "Choose",
		"The program",
	}[t]
}

// binding is one row of the table behind the keys, the footer, the help and the manual.
type binding struct {
	topic topic
	keys  []string
	// label is how the keys are written, and help what they do.
	label, help string
	// hint is the word for the footer, if it is shown there.
	hint string
	// everywhere makes a screen's binding work on the other screens too.
	everywhere bool
	// when, if set, limits the binding to some states.
	when func() bool
	// why says what is lacking in the others.
	why string
	// do gets the index of the key that was pressed.
	do func(key int)

	// owner is filled in by the root. It is nil for the root's own bindings and for an overlay's.
	owner screen
}

// A key that does the same kind of thing on several screens has one row in the help.
const (
	switchHelp     = "switch the skill, the marked ones, the group, the plugin or the source"
	differenceHelp = "show only what differs: from --against, or between the agents"
	viewHelp       = "go to the next, the previous view of a skill; on Agents, scroll the columns"
	listHelp       = "change the list: flat or in groups; on Agents, the project's, all, or the profiles"
)

// anyKey is for a binding whose keys all do the same.
func anyKey(action func()) func(int) { return func(int) { action() } }

// byDirection is for keys in pairs: the first of each gives 1, and the second -1.
func byDirection(action func(direction int)) func(int) {
	return func(key int) { action(1 - key%2*2) }
}

// keyTable has the root's bindings and those of every screen, by topic.
func (m *model) keyTable() []binding {
	table := slices.Concat(m.movingKeys(), m.paneKeys(), m.trialKeys(), m.programKeys())
	for _, s := range m.screens {
		for _, b := range s.keys() {
			b.owner = s
			table = append(table, b)
		}
	}
	slices.SortStableFunc(table, func(a, b binding) int { return cmp.Compare(a.topic, b.topic) })
	return table
}

// liveKeys are the bindings that apply now.
func (m *model) liveKeys() []binding {
	table := m.keyTable()
	if m.overlay != nil {
		table = append(m.overlay.keys(), table...)
	}
	return slices.DeleteFunc(table, func(b binding) bool { return !m.applies(b) })
}

func (m *model) applies(b binding) bool {
	inReach := b.owner == m.front || b.everywhere
	if b.owner != nil && (!inReach || !m.screenHasKeys()) {
		return false
	}
	return b.when == nil || b.when()
}

func (m *model) screenHasKeys() bool { return m.loaded() && m.overlay == nil }

func (m *model) press(key tea.KeyPressMsg) {
	m.message, m.hasInput = "", true
	m.isLeaving = m.isLeaving && key.String() == "q"
	if !m.searchBox.press(key) {
		m.act(key.String())
	}
}

func (m *model) act(key string) {
	for _, b := range m.liveKeys() {
		if at := slices.Index(b.keys, key); at >= 0 {
			b.do(at)
			return
		}
	}
	if m.screenHasKeys() {
		m.explainKey(key)
	}
}

// explainKey says why a key does nothing here.
func (m *model) explainKey(key string) {
	table := slices.DeleteFunc(m.keyTable(), func(b binding) bool { return !slices.Contains(b.keys, key) })
	isInReach := func(b binding) bool { return b.owner == nil || b.owner == m.front || b.everywhere }
	if at := slices.IndexFunc(table, isInReach); at >= 0 {
		m.remark(cmp.Or(table[at].why, "there is nothing here for "+key+" to do"))
	} else if len(table) > 0 {
		m.remark("on " + table[0].owner.tab().name + ", " + key + " is to " + table[0].help)
	}
}

func (m *model) movingKeys() []binding {
	const pageLabel, pageHelp = "pgdown pgup", "move a page; ctrl+d and ctrl+u move half of one"
	var numbers, names []string
	for i, s := range m.screens {
		numbers = append(numbers, strconv.Itoa(i+1))
		names = append(names, s.tab().name)
	}
	move := func(step func(height int) int) func(int) {
		return byDirection(func(direction int) {
			p := m.focused()
			p.Move(direction*max(step(p.Inside().Height), 1), p.Inside())
		})
	}
	return []binding{{
		topic: moving, keys: numbers, label: strings.Join(numbers, " "), help: strings.Join(names, ", "),
		do: func(key int) { m.goTo(m.screens[key]) },
	}, {
		topic: moving, keys: []string{"j", "k", "down", "up"}, label: "j k ↓ ↑", help: "move",
		do: move(func(int) int { return 1 }),
	}, {
		topic: moving, keys: []string{"ctrl+d", "ctrl+u"}, label: pageLabel, help: pageHelp,
		do: move(func(height int) int { return height / 2 }),
	}, {
		topic: moving, keys: []string{"pgdown", "pgup"}, label: pageLabel, help: pageHelp,
		do: move(func(height int) int { return height - 1 }),
	}, {
		topic: moving, keys: []string{"G", "g", "end", "home"}, label: "g G", help: "go to the start, the end",
		do: move(func(int) int { return widget.Farthest }),
	}}
}

func (m *model) enterHint() string {
	if !m.screenHasKeys() {
		return ""
	}
	return cmp.Or(m.focused().EnterHint, "open")
}

func (m *model) paneKeys() []binding {
	const paneHelp = "go to the other pane; so do h, l, ← and →"
	return []binding{{
		topic: opening, keys: []string{"enter"}, label: "enter", hint: m.enterHint(),
		help: "open the skill, file, line or update; fold or unfold a group",
		when: func() bool { return m.focused().Enter != nil },
		do:   func(int) { m.focused().Enter() },
	}, {
		topic: opening, keys: []string{"tab", "shift+tab"}, label: "tab", hint: "pane", help: paneHelp,
		when: m.screenHasKeys,
		do:   func(int) { m.front.focusPane(1 - m.front.focusedPane()) },
	}, {
		topic: opening, keys: []string{"h", "l", "left", "right"}, label: "tab", help: paneHelp,
		when: m.screenHasKeys,
		do:   func(key int) { m.front.focusPane(key % 2) },
	}}
}

func (m *model) programKeys() []binding {
	return []binding{{
		topic: choosing, keys: []string{"a"}, label: "a", hint: "agent", help: "pick the agent",
		do: anyKey(m.pickAgent),
	}, m.projectAgentKey(), {
		topic: choosing, keys: []string{"p"}, label: "p", hint: "profile", help: "pick the profile",
		when: func() bool { return m.lib.setup.Profiles() != nil },
		why:  "this project has no profile or sub-agent",
		do:   anyKey(m.pickProfile),
	}, {
		topic: controlling, keys: []string{actionsKey}, label: actionsKey, help: "search all that can be done here",
		when: m.screenHasKeys,
		do:   anyKey(m.openActions),
	}, {
		topic: controlling, keys: []string{"r"}, label: "r", help: "reload",
		do: anyKey(m.lib.reload),
	}, {
		topic: controlling, keys: []string{"t"}, label: "t", help: "change theme",
		do: anyKey(m.nextTheme),
	}, {
		topic: controlling, keys: []string{"esc"}, label: "esc", help: "go back, clear the search, or cancel a load",
		do: anyKey(m.back),
	}, {
		topic: controlling, keys: []string{"?"}, label: "?", help: "show or hide the help",
		do: anyKey(m.toggleHelp),
	}, {
		topic: controlling, keys: []string{"ctrl+z"}, label: "ctrl+z", help: "suspend",
		do: func(int) { m.runner.Send(tea.Suspend) },
	}, {
		topic: controlling, keys: []string{"q", "ctrl+c"}, label: "q ctrl+c", help: "quit",
		do: func(key int) { m.quit(key == 1) },
	}}
}
