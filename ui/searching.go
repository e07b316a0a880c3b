package ui

import (
	"context"
	"slices"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"

	"github.com/skillscope/skillscope/ui/internal/search"
)

// bodySlice is how long a search in bodies runs between reports of its progress.
const bodySlice = 80 * time.Millisecond

// query is the search of the current screen.
func (m *model) query() *string {
	if m.screen == promptScreen {
		return &m.prompt.query
	}
	return &m.skills.typed
}

func (m *model) startSearch() {
	m.focus[m.screen] = 0
	m.input.SetValue(*m.query())
	m.input.CursorEnd()
	m.input.Focus()
}

func (m *model) pressInSearch(key tea.KeyPressMsg) {
	switch key.String() {
	case "enter", "tab":
		m.input.Blur()
	case "esc":
		m.input.Blur()
		m.setQuery("")
	default:
		m.typeIntoSearch(key)
	}
}

func (m *model) typeIntoSearch(msg tea.Msg) {
	if m.input, _ = m.input.Update(msg); m.input.Value() != *m.query() {
		m.setQuery(m.input.Value())
	}
}

func (m *model) setQuery(typed string) {
	if *m.query() = typed; m.screen == promptScreen {
		m.searchPrompt(true)
		return
	}
	if typed != "" {
		m.skills.selected = "" // the best match, whichever it is
	}
	m.search()
}

func (m *model) nextMatch(direction int) {
	if m.screen == promptScreen {
		m.nextPromptMatch(direction)
	} else if count := len(m.skills.hits); count > 0 {
		m.skills.moveTo((m.skills.at + direction + count) % count)
	}
}

// search fills the list from the current tally, query and sort order.
func (m *model) search() {
	t, query, cost := m.shown, search.Parse(m.skills.typed), m.cost
	if !m.skills.byCost {
		cost = nil
	}
	m.run(&m.skills.searching, func(ctx context.Context) outcome {
		if query.InBodies && len(query.Words) > 0 {
			return searchBodies(ctx, t, query, t.index.Bodies(query))
		}
		hits := t.index.Search(ctx, query)
		if cost != nil {
			slices.SortStableFunc(hits, func(a, b search.Hit) int { return cost.BySkill[b.Lead().Skill] - cost.BySkill[a.Lead().Skill] })
		}
		return func(m *model) { m.skills.fill(t, query, hits, "") }
	})
}

func searchBodies(ctx context.Context, t *tally, query search.Query, bodies search.Bodies) outcome {
	deadline := time.Now().Add(bodySlice)
	bodies = bodies.Advance(ctx, t.Library().Backend, func() bool { return time.Now().After(deadline) })
	return func(m *model) {
		if bodies.Done == bodies.Total {
			m.skills.fill(t, query, bodies.Hits, "")
			return
		}
		m.skills.fill(t, query, bodies.Hits, percent(bodies.Done, bodies.Total)+" searched")
		m.run(&m.skills.searching, func(ctx context.Context) outcome { return searchBodies(ctx, t, query, bodies) })
	}
}

// highlight marks the words in safe, unstyled text.
func (m *model) highlight(plain string, words []string) string {
	lower := strings.ToLower(plain)
	if len(lower) != len(plain) { // the offsets would not carry over
		return plain
	}
	var out strings.Builder
	for {
		first, length := len(lower), 0
		for _, word := range words {
			if at := strings.Index(lower, word); word != "" && at >= 0 && at < first {
				first, length = at, len(word)
			}
		}
		if out.WriteString(plain[:first]); length == 0 {
			return out.String()
		}
		out.WriteString(m.Match.Render(plain[first : first+length]))
		plain, lower = plain[first+length:], lower[first+length:]
	}
}
