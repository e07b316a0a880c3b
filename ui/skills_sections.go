package ui

import (
	"cmp"
	"slices"
	"sort"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/prompt/tokens"
	"github.com/skillscope/skillscope/ui/internal/explain"
	"github.com/skillscope/skillscope/ui/internal/project"
	"github.com/skillscope/skillscope/ui/internal/term/search"
)

// section is the rows of one namespace that the search leaves, under a heading.
type section struct {
	*explain.Namespace
	rows []listRow
	// size is that of the whole namespace, and worst the gravest trait of its rows.
	size  int
	worst search.Trait
	// skills counts the rows, without those that are only files inside another skill.
	skills int
	// newRows counts those that have lately joined the listing, and partial those whose description is cut.
	newRows, partial int
	// These have the first few copies that lose, and the few that need the most room, for its page.
	overridden []*loader.Copy
	largest    []tokens.Share
}

// listRow is one row of the list. A heading has no hit.
type listRow struct {
	hit *search.Hit
	// copy stands for the name in the row's section. In a flat list it is the lead, and the section is nil.
	copy    *loader.Copy
	section *section
}

// newSections deals the hits out to their namespaces, in their order. A name that several have gets a row in each, so
// that the copy which loses is seen too.
func newSections(hits []search.Hit, size sizes, isFiltered bool, order sortOrder) (all []*section) {
	namespaces, byNamespace := size.of.namespaces, map[*explain.Namespace]*section{}
	for _, n := range namespaces.All {
		byNamespace[n] = &section{Namespace: n, size: size.ofNamespace(n)}
		all = append(all, byNamespace[n])
	}
	for i := range hits {
		for c, n := range namespaces.Of(hits[i].Group) {
			byNamespace[n].add(&hits[i], c, size.ofCopies(c))
		}
	}
	// Plugins have no order that matters to a reader, so the costliest come first.
	slices.SortStableFunc(all, func(a, b *section) int {
		switch {
		case a.Kind != b.Kind || a.Kind < project.FromPack:
			return cmp.Compare(a.Kind, b.Kind)
		case order == byUse:
			return b.Uses() - a.Uses()
		}
		return b.size - a.size
	})
	return slices.DeleteFunc(all, func(s *section) bool { return isFiltered && s.rows == nil })
}

func (s *section) add(hit *search.Hit, c *loader.Copy, size int) {
	const mostOnPage = 10
	if c.Status == loader.Shadowed && len(s.overridden) < mostOnPage {
		s.overridden = append(s.overridden, c)
	}
	at := sort.Search(len(s.largest), func(i int) bool { return s.largest[i].Tokens < size })
	if size > 0 && at < mostOnPage {
		s.largest = slices.Insert(s.largest, at, tokens.Share{Name: ownName(c.Name, s.Namespace), Tokens: size})
		s.largest = s.largest[:min(len(s.largest), mostOnPage)]
	}
	s.rows = append(s.rows, listRow{hit, c, s})
	if !c.Nested() {
		s.skills++
	}
	s.worst |= hit.Traits & (search.Error | search.Warning)
	if hit.Traits&search.New != 0 && c == hit.Winner {
		s.newRows++
	}
	if c.Status == loader.Active && c.Restriction().OverBudget {
		s.partial++
	}
}

// foldToFit chooses the nearest kind of namespace that starts folded, so that the list fits if it can. The project's
// own never does.
func (l *skillList) foldToFit(height int) {
	l.foldedFrom = project.FromAgent + 1
	for l.field.typed == "" && l.foldedFrom > project.FromUser {
		rows := len(l.sections)
		for _, s := range l.sections {
			if s.Kind < l.foldedFrom {
				rows += len(s.rows)
			}
		}
		if rows <= height {
			return
		}
		l.foldedFrom--
	}
}

// isOpen goes by the user's own choice, if any. A filter looks inside them all.
func (l *skillList) isOpen(s *section) bool {
	if isOpen, isChosen := l.opened[foldKey{s.Origin, l.field.typed}]; isChosen {
		return isOpen
	}
	return s.Kind < l.foldedFrom
}

// foldKey keeps what was folded under a filter apart from what was folded in the whole list.
type foldKey struct {
	project.Origin
	typed string
}

func (l *skillList) setOpen(s *section, isOpen bool) {
	l.opened[foldKey{s.Origin, l.field.typed}] = isOpen
}

// rowsOf counts a section's heading too.
func (l *skillList) rowsOf(s *section) int {
	if l.isOpen(s) {
		return 1 + len(s.rows)
	}
	return 1
}

// layOut notes where each section starts. Nothing in it grows with the number of skills.
func (l *skillList) layOut() {
	l.starts = l.starts[:0]
	next := 0
	for _, s := range l.sections {
		l.starts, next = append(l.starts, next), next+l.rowsOf(s)
	}
	l.count = next
	if l.sections == nil {
		l.count = len(l.hits)
	}
}

// rowAt returns the zero value past the end.
func (l *skillList) rowAt(index int) listRow {
	switch {
	case index >= l.count:
		return listRow{}
	case l.sections == nil:
		return listRow{hit: &l.hits[index], copy: l.hits[index].Lead()}
	}
	at, isHeading := slices.BinarySearch(l.starts, index)
	if isHeading {
		return listRow{section: l.sections[at]}
	}
	return l.sections[at-1].rows[index-l.starts[at-1]-1]
}

// heading is the section whose heading the cursor is on, or nil.
func (l *skillList) heading() *section {
	if row := l.rowAt(l.cursor.At); row.hit == nil {
		return row.section
	}
	return nil
}

func (l *skillList) toggleFold() {
	l.setOpen(l.heading(), !l.isOpen(l.heading()))
	l.layOut()
}

// indexOf is the row of a name, or -1. Of several, it prefers that in the section where the cursor last was. It opens
// the section.
func (l *skillList) indexOf(name string) int {
	if l.from == nil || l.from.Group(name) == nil {
		return -1
	}
	group := l.from.Group(name)
	if l.sections == nil {
		return slices.IndexFunc(l.hits, func(h search.Hit) bool { return h.Group == group })
	}
	origin := l.from.namespaces.Holding(group.Lead()).Origin
	for _, n := range l.from.namespaces.Of(group) {
		if n.Origin == l.place.origin {
			origin = n.Origin
		}
	}
	at := l.sectionOf(origin)
	if at < 0 {
		return -1
	}
	s := l.sections[at]
	row := slices.IndexFunc(s.rows, func(row listRow) bool { return row.hit.Group == group })
	if row < 0 {
		return -1
	}
	if !l.isOpen(s) {
		l.setOpen(s, true)
		l.layOut()
	}
	return l.starts[at] + 1 + row
}

func (l *skillList) sectionOf(origin project.Origin) int {
	return slices.IndexFunc(l.sections, func(s *section) bool { return s.Origin == origin })
}
