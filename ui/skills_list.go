package ui

import (
	"context"
	"slices"
	"time"

	"github.com/skillscope/skillscope/prompt/tokens"
	"github.com/skillscope/skillscope/ui/internal/project"
	"github.com/skillscope/skillscope/ui/internal/term/lane"
	"github.com/skillscope/skillscope/ui/internal/term/search"
	"github.com/skillscope/skillscope/ui/internal/term/widget"
)

// bodySlice is how long a search in bodies runs between reports of its progress.
const bodySlice = 80 * time.Millisecond

// skillList is the first pane of the Skills screen: the names that match the search.
type skillList struct {
	*session
	field  *searchField
	order  sortOrder
	cursor widget.Cursor
	// marked has the names that the next change of state is for.
	marked map[string]bool
	// The results trail the request while a search runs.
	searchResults
	requested searchRequest
	searching lane.Lane
	// strays are the skills outside the library that have the name in strayName.
	strays    []project.Stray
	strayName string
	looking   lane.Lane
}

// sortOrder is the order of the rows.
type sortOrder int

const (
	byName sortOrder = iota
	byCost
	byUse
)

// searchRequest is all that the rows depend on.
type searchRequest struct {
	from  *prepared
	typed string
	order sortOrder
	// cost is nil unless the order goes by it.
	cost *tokens.Breakdown
}

type searchResults struct {
	from  *prepared
	query search.Query
	hits  []search.Hit
	// progress is set while a search in bodies goes on.
	progress string
}

// final reports whether no more rows are on their way.
func (r *searchResults) final() bool { return r.from != nil && r.from.complete && r.progress == "" }

func (l *skillList) current() *search.Hit {
	if l.cursor.At < len(l.hits) {
		return &l.hits[l.cursor.At]
	}
	return nil
}

func (l *skillList) move(delta int) {
	l.cursor.Move(delta, len(l.hits))
	if hit := l.current(); hit != nil {
		l.selected = hit.Name
	}
}

// cycle moves, and goes round at the ends.
func (l *skillList) cycle(direction int) {
	if count := len(l.hits); count > 0 {
		l.move((l.cursor.At+direction+count)%count - l.cursor.At)
	}
}

func (l *skillList) toggleSort() {
	l.order++
	if l.order > byUse || l.order == byUse && !l.lib.shown.tally.IsKnown() {
		l.order = byName
	}
	l.selected = ""
	l.requested = searchRequest{}
}

// indexOf is the row of a name, or -1.
func (l *skillList) indexOf(name string) int {
	if l.from == nil {
		return -1
	}
	group := l.from.Group(name)
	return slices.IndexFunc(l.hits, func(h search.Hit) bool { return h.Group == group })
}

// reveal selects a name, and clears a search that hides it.
func (l *skillList) reveal(name string) {
	l.selected = name
	if at := l.indexOf(name); at >= 0 {
		l.cursor.At = at
		return
	}
	l.field.typed, l.hits, l.requested = "", nil, searchRequest{}
}

// followSelection puts the cursor on the selected name, at the same height in the pane.
func (l *skillList) followSelection() {
	if at := l.indexOf(l.selected); at >= 0 {
		l.cursor = widget.Cursor{At: at, Top: l.cursor.Top + at - l.cursor.At}
	} else if l.selected == "" {
		l.cursor.At = 0
	}
	l.cursor.Move(0, len(l.hits))
	// While rows are still arriving, the selected name may yet come.
	if l.final() {
		l.move(0)
	}
}

func (l *skillList) fill(results searchResults) {
	l.searchResults = results
	l.followSelection()
}

// refresh searches again if the library, the query or the sort order has changed.
func (l *skillList) refresh() {
	wanted := searchRequest{from: l.lib.shown, typed: l.field.typed, order: l.order}
	if l.order == byCost {
		wanted.cost = l.lib.cost
	}
	if wanted == l.requested {
		return
	}
	l.requested = wanted
	results := searchResults{from: wanted.from, query: search.Parse(wanted.typed)}
	if results.query.Has(search.Rival) {
		l.lib.findRivals()
	}
	l.runner.Run(&l.searching, func(ctx context.Context) func() {
		index := results.from.index
		if results.query.ReadsFiles() {
			return l.searchBodies(ctx, results, index.Bodies(results.query))
		}
		results.hits = index.Search(ctx, results.query)
		wanted.sort(results.hits)
		if groups := results.from.rivalGroups; results.query.Has(search.Rival) {
			slices.SortStableFunc(results.hits, func(a, b search.Hit) int { return groups[a.Name] - groups[b.Name] })
		}
		return func() {
			l.fill(results)
			l.lookElsewhere(wanted.typed)
		}
	})
}

// sort puts the costliest or the most used first.
func (r searchRequest) sort(hits []search.Hit) {
	var weight func(search.Hit) int
	switch {
	case r.cost != nil:
		weight = func(h search.Hit) int { return r.cost.Need(h.Lead().Skill) }
	case r.order == byUse:
		weight = func(h search.Hit) int {
			skill := r.from.tally.Of(h.Name)
			return 2*skill.Uses() + min(skill.Elsewhere, 1)
		}
	default:
		return
	}
	slices.SortStableFunc(hits, func(a, b search.Hit) int { return weight(b) - weight(a) })
}

// searchBodies reads files for a while, off the update loop. What it returns shows the hits, and asks for more.
func (l *skillList) searchBodies(ctx context.Context, results searchResults, bodies search.Bodies) (apply func()) {
	deadline := time.Now().Add(bodySlice)
	bodies = bodies.Advance(ctx, results.from.Library().Backend, func() bool { return time.Now().After(deadline) })
	results.hits, results.progress = bodies.Hits, ""
	if bodies.Done == bodies.Total {
		return func() { l.fill(results) }
	}
	results.progress = widget.Percent(bodies.Done, bodies.Total) + " searched"
	return func() {
		l.fill(results)
		l.runner.Run(&l.searching, func(ctx context.Context) func() { return l.searchBodies(ctx, results, bodies) })
	}
}
