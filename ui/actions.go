package ui

import (
	"slices"
	"strings"
)

// openActions lists what can be done here and now, from the key table. Typing narrows the list.
func (m *model) openActions() {
	var all []choice
	live := m.keysBySelection()
	for _, b := range live {
		switch {
		case b.label == actionsKey, b.label == "esc", b.label == "tab" && b.hint == "":
		case b.topic != moving:
			all = append(all, choice{label: b.label, detail: b.help, pick: func() { b.do(0) }})
		case b.keys[0] == "1":
			for i, s := range m.screens {
				all = append(all, choice{label: b.keys[i], detail: "go to " + s.tab().name, pick: func() { b.do(i) }})
			}
		}
	}
	p := m.openPicker("Actions", all)
	p.query = &searchField{advice: "↓ ↑ move · enter runs · esc closes", accept: p.choose, cancel: p.closeOverlay}
	p.query.changed = func() {
		words := strings.Fields(strings.ToLower(p.query.typed))
		p.cursor.At, p.choices = 0, slices.DeleteFunc(slices.Clone(all), func(c choice) bool {
			return slices.ContainsFunc(words, func(word string) bool {
				return !strings.Contains(strings.ToLower(c.detail), word)
			})
		})
	}
	m.searchBox.open(p.query)
}

const actionsKey = ":"

// keysBySelection are the live keys, starting with those that act on the selection. Those that only move come last.
func (m *model) keysBySelection() []binding {
	order := []topic{opening, mending, ordering, searching, viewing, exporting, choosing, controlling, moving}
	return slices.SortedStableFunc(slices.Values(m.liveKeys()), func(a, b binding) int {
		return slices.Index(order, a.topic) - slices.Index(order, b.topic)
	})
}
