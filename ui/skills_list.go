package ui

import (
	"context"
	"slices"
	"time"

	"github.com/skillscope/skillscope/loader"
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
	marked selection
	// isFlat is the user's wish for no sections.
	isFlat bool
	// opened has the sections that the user has opened or folded. Of the others, those from foldedFrom on are folded.
	opened     map[foldKey]bool
	foldedFrom project.OriginKind
	// starts has the row of each heading, and count is that of all rows.
	starts []int
	count  int
	// place is where the cursor was last put.
	place struct {
		origin    project.Origin
		isHeading bool
	}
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
	sizes
	typed  string
	order  sortOrder
	isFlat bool
}

type searchResults struct {
	from  *prepared
	query search.Query
	hits  []search.Hit
	// sections is nil for a flat list.
	sections []*section
	// progress is set while a search in bodies goes on.
	progress string
}

// final reports whether no more rows are on their way.
func (r *searchResults) final() bool { return r.from != nil && r.from.complete && r.progress == "" }

// current is nil on a heading, and in an empty list.
func (l *skillList) current() *search.Hit { return l.rowAt(l.cursor.At).hit }

func (l *skillList) move(delta int) {
	l.cursor.Move(delta, l.count)
	row := l.rowAt(l.cursor.At)
	if row.section != nil {
		l.place.origin, l.place.isHeading, l.selected = row.section.Origin, row.hit == nil, ""
	}
	if row.hit != nil {
		l.place.isHeading, l.selected = false, row.hit.Name
	}
}

// cycle moves, and goes round at the ends.
func (l *skillList) cycle(direction int) {
	if count := l.count; count > 0 {
		l.move((l.cursor.At+direction+count)%count - l.cursor.At)
	}
}

func (l *skillList) toggleSort() {
	l.order++
	if l.order > byUse || l.order == byUse && !l.lib.shown.tally.IsKnown() {
		l.order = byName
	}
	l.forgetPlace()
	l.requested = searchRequest{}
}

// forgetPlace lets the cursor go to the top with the next results.
func (l *skillList) forgetPlace() { l.selected, l.place.isHeading = "", false }

// reveal selects a copy's name, and clears a search that hides it.
func (l *skillList) reveal(c *loader.Copy) {
	l.selected, l.place.origin = c.Name, l.lib.setup.OriginOf(l.lib.shown.Snapshot, c)
	if at := l.indexOf(c.Name); at >= 0 {
		l.cursor.At = at
		return
	}
	l.field.typed = ""
	l.forgetRows()
}

// forgetRows keeps the old rows from taking the cursor, while those of another search are on their way.
func (l *skillList) forgetRows() {
	l.searchResults, l.count, l.requested = searchResults{}, 0, searchRequest{}
}

// followSelection puts the cursor on the selected name, at the same height in the pane.
func (l *skillList) followSelection() {
	at := l.indexOf(l.selected)
	if section := l.sectionOf(l.place.origin); l.selected == "" && l.place.isHeading && section >= 0 {
		at = l.starts[section]
	}
	if at >= 0 {
		l.cursor = widget.Cursor{At: at, Top: l.cursor.Top + at - l.cursor.At}
	} else if l.selected == "" {
		l.cursor.At = 0
	}
	l.cursor.Move(0, l.count)
	// While rows are still arriving, the selected name may yet come.
	if l.final() {
		l.move(0)
	}
}

func (l *skillList) fill(results searchResults) {
	l.searchResults = results
	l.marked.moveTo(results.from.index, results.from.complete)
	// The first screen has notices that go with the first key, and the folds must not change then.
	const frameAndHeader = headerHeight + 5
	l.foldToFit(l.height - frameAndHeader)
	l.layOut()
	l.followSelection()
}

// refresh searches again if the library, the query or the sort order has changed.
func (l *skillList) refresh() {
	wanted := searchRequest{sizes: l.lib.sizes(), typed: l.field.typed, order: l.order, isFlat: l.isFlat}
	if wanted == l.requested {
		return
	}
	l.requested = wanted
	results := searchResults{from: wanted.of, query: search.Parse(wanted.typed)}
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
		} else if !wanted.isFlat && len(results.query.Words) == 0 && results.from.namespaces.HasPluginsOrPacks() &&
			len(results.hits) > 0 {
			// Words rank the hits, and that order would be lost in sections.
			results.sections = newSections(results.hits, wanted.sizes, wanted.typed != "", wanted.order)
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
	switch r.order {
	case byCost:
		weight = func(h search.Hit) int { return r.ofCopies(h.Lead()) }
	case byUse:
		weight = func(h search.Hit) int {
			skill := r.of.tally.Of(h.Name)
			return 2*skill.Uses() + min(skill.Elsewhere, 1)
		}
	default:
		return
	}
	weights := make(map[*search.Row]int, len(hits))
	for _, hit := range hits {
		weights[hit.Row] = weight(hit)
	}
	slices.SortStableFunc(hits, func(a, b search.Hit) int { return weights[b.Row] - weights[a.Row] })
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
