// Package search ranks the names of a library against what a user types.
package search

import (
	"context"
	"maps"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/sahilm/fuzzy"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/match"
	"github.com/skillscope/skillscope/loader/rules"
)

// Trait is something that is true of a name, for marks and for is: filters.
type Trait uint16

// The traits.
const (
	Active Trait = 1 << iota
	Shadowed
	Dropped
	Ignored
	Error
	Warning
	Hidden
	Changed
	Unused
	Rival
	Planned
	Off
	New
	Outdated
)

var traitNames = map[string]Trait{"active": Active, "shadowed": Shadowed, "dropped": Dropped, "ignored": Ignored,
	"error": Error, "warning": Warning, "hidden": Hidden, "changed": Changed, "unused": Unused, "rival": Rival,
	"planned": Planned, "off": Off, "new": New, "outdated": Outdated}

// Row is one name.
type Row struct {
	*loader.Group
	// Number is the group's place in its snapshot.
	Number int
	Traits Trait
	// Overrides counts the other files that its winner hides.
	Overrides int

	lower string
}

// Index holds a snapshot's names in alphabetical order.
type Index struct {
	Rows     []Row
	snapshot *loader.Snapshot
	// descriptions are in lower case, and made on first use.
	descriptions func() []string
	// Ranking is made on first use too.
	Ranking func() *match.Index
}

// NewIndex marks each name by the rules that are switched on.
func NewIndex(snapshot *loader.Snapshot, reports func(rules.Rule) bool) *Index {
	problems := map[string]Trait{}
	for f, about := range snapshot.Findings() {
		if about != nil && f.Severity == rules.Error && reports(f.Rule) {
			problems[about.Name] |= Error
		} else if about != nil && f.Severity == rules.Warning && reports(f.Rule) {
			problems[about.Name] |= Warning
		}
	}
	index := &Index{snapshot: snapshot, Rows: make([]Row, len(snapshot.Groups))}
	for i := range snapshot.Groups {
		group := &snapshot.Groups[i]
		row := Row{Group: group, Number: i, Traits: problems[group.Name], lower: strings.ToLower(group.Name)}
		for _, c := range group.Copies {
			row.Traits |= traitNames[string(c.Status)]
			if c.Status == loader.Shadowed && !c.SameFile(c.ShadowedBy) {
				row.Overrides++
			}
		}
		if group.Lead().Outcome().IsKeptBack() {
			row.Traits |= Hidden
		}
		index.Rows[i] = row
	}
	slices.SortFunc(index.Rows, byName)
	index.descriptions = sync.OnceValue(func() []string {
		lower := make([]string, len(index.Rows))
		for i, row := range index.Rows {
			lower[i] = strings.ToLower(row.Lead().Description)
		}
		return lower
	})
	index.Ranking = sync.OnceValue(func() *match.Index { return match.NewIndex(snapshot) })
	return index
}

// Prepare does ahead of time the work that the first search would.
func (x *Index) Prepare() {
	x.descriptions()
	x.Ranking()
}

// Query is a parsed search.
type Query struct {
	// Words must all match. They are in lower case.
	Words []string
	// InBodies searches the files and not the names and descriptions.
	InBodies bool
	// Problem says what is wrong with a filter, if anything.
	Problem string

	traits  []Trait
	sources []string
}

// Has reports whether the query filters by a trait, and by no other with the same start.
func (q Query) Has(trait Trait) bool { return slices.Contains(q.traits, trait) }

// ReadsFiles reports whether there is something to look for within the files.
func (q Query) ReadsFiles() bool { return q.InBodies && len(q.Words) > 0 }

// Parse reads words and the filters is:TRAIT, source:LABEL and in:body. A filter may be half typed.
func Parse(typed string) (q Query) {
	quoted := false // what is quoted stays together, as in source:"user claude"
	for word := range strings.FieldsFuncSeq(strings.ToLower(typed), func(r rune) bool {
		quoted = quoted != (r == '"')
		return unicode.IsSpace(r) && !quoted
	}) {
		word = strings.ReplaceAll(word, `"`, "")
		switch filter, value, isFilter := strings.Cut(word, ":"); {
		case isFilter && filter == "is":
			q.addTrait(value)
		case isFilter && filter == "source":
			q.sources = append(q.sources, value)
		case isFilter && filter == "in" && strings.HasPrefix("body", value):
			q.InBodies = true
		case word != "":
			q.Words = append(q.Words, word)
		}
	}
	return q
}

func (q *Query) addTrait(prefix string) {
	var traits Trait
	for name, trait := range traitNames {
		if strings.HasPrefix(name, prefix) {
			traits |= trait
		}
	}
	q.traits = append(q.traits, traits)
	if traits == 0 {
		q.Problem = "is: takes one of " + strings.Join(slices.Sorted(maps.Keys(traitNames)), ", ")
	}
}

// Hit is a row that matched. For a search in bodies, it has the first matching line.
type Hit struct {
	*Row
	Match *Match
	// Ranked is set where the words were taken as a request.
	Ranked *match.Match
}

// Match is a line of a SKILL.md.
type Match struct {
	Line int
	Text string
}

// filter returns the test for a query's filters. A label that is typed in full matches only itself.
func (x *Index) filter(q Query) func(*Row) bool {
	wanted := make([]bool, len(x.snapshot.Sources))
	for _, label := range q.sources {
		isNamed := func(s loader.SourceState) bool {
			return strings.EqualFold(s.Label, label) || strings.EqualFold(s.Title, label)
		}
		exact := slices.ContainsFunc(x.snapshot.Sources, isNamed)
		for i, source := range x.snapshot.Sources {
			wanted[i] = wanted[i] || isNamed(source) ||
				!exact && strings.Contains(strings.ToLower(source.Label+"\n"+source.Title), label)
		}
	}
	return func(row *Row) bool {
		return !slices.ContainsFunc(q.traits, func(t Trait) bool { return row.Traits&t == 0 }) &&
			(q.sources == nil || slices.ContainsFunc(row.Copies, func(c *loader.Copy) bool { return wanted[c.Source] }))
	}
}

// rank is how well a row matches.
type rank uint8

const (
	noMatch rank = iota
	exactName
	nameStart
	inName
	inDescription
)

// Search ranks: the exact name, names that start with the words, names that hold them, then descriptions.
// If nothing does, it falls back on names that hold the letters in order.
func (x *Index) Search(ctx context.Context, q Query) []Hit {
	const batch = 4096
	passes, whole := x.filter(q), strings.Join(q.Words, "-")
	ranks := make([]rank, len(x.Rows))
	var workers sync.WaitGroup
	for start := 0; start < len(ranks); start += batch {
		workers.Go(func() {
			for i := start; i < min(start+batch, len(ranks)) && (i > start || ctx.Err() == nil); i++ {
				if passes(&x.Rows[i]) {
					ranks[i] = x.rank(i, q.Words, whole)
				}
			}
		})
	}
	workers.Wait()
	hits := make([]Hit, 0, len(ranks))
	for wanted := exactName; wanted <= inDescription; wanted++ {
		for i, found := range ranks {
			if found == wanted {
				hits = append(hits, Hit{Row: &x.Rows[i]})
			}
		}
	}
	named := 0
	for _, found := range ranks {
		if found != noMatch && found != inDescription {
			named++
		}
	}
	// One word that is found as typed is a part of a name, or a keyword. Anything else may be a request.
	if len(q.Words) > 1 || len(q.Words) == 1 && len(hits) == 0 {
		hits = x.withRanking(hits, named, strings.Join(q.Words, " "), passes)
	}
	if len(hits) > 0 || len(q.Words) == 0 {
		return hits
	}
	return x.scattered(strings.Join(q.Words, ""), passes)
}

// withRanking keeps the first hits, which are by name. The others come by the estimate of the model's choice,
// which adds skills that have only some of the words, unless a name has them all.
func (x *Index) withRanking(hits []Hit, named int, request string, passes func(*Row) bool) []Hit {
	const mostRanked = 50
	ranked, isPlaced := slices.Clone(hits[:named]), map[*Row]bool{}
	matches := x.Ranking().Rank(request, mostRanked)
	for i := range matches {
		row := x.rowOf(matches[i].Skill.Name)
		isRow := func(h Hit) bool { return h.Row == row }
		if at := slices.IndexFunc(ranked[:named], isRow); at >= 0 {
			ranked[at].Ranked = &matches[i]
		} else if !isPlaced[row] && passes(row) && (named == 0 || slices.ContainsFunc(hits[named:], isRow)) {
			ranked, isPlaced[row] = append(ranked, Hit{Row: row, Ranked: &matches[i]}), true
		}
	}
	for _, hit := range hits[named:] {
		if !isPlaced[hit.Row] {
			ranked = append(ranked, hit)
		}
	}
	return ranked
}

func (x *Index) rowOf(name string) *Row {
	at, _ := slices.BinarySearchFunc(x.Rows, Row{Group: x.snapshot.Group(name), lower: strings.ToLower(name)}, byName)
	return &x.Rows[at]
}

func byName(a, b Row) int {
	if order := strings.Compare(a.lower, b.lower); order != 0 {
		return order
	}
	return strings.Compare(a.Name, b.Name)
}

func (x *Index) rank(row int, words []string, whole string) rank {
	name := x.Rows[row].lower
	switch {
	case len(words) == 0,
		len(name) == len(whole) && strings.ReplaceAll(name, " ", "-") == strings.ReplaceAll(whole, " ", "-"):
		return exactName
	case strings.HasPrefix(name, whole):
		return nameStart
	}
	found := inName
	for _, word := range words {
		if strings.Contains(name, word) {
			continue
		}
		if !strings.Contains(x.descriptions()[row], word) {
			return noMatch
		}
		found = inDescription
	}
	return found
}

func (x *Index) scattered(letters string, passes func(*Row) bool) (hits []Hit) {
	const mostScored = 3000
	var names []string
	var rows []*Row
	for i := 0; i < len(x.Rows) && len(rows) < mostScored; i++ {
		if row := &x.Rows[i]; holdsInOrder(row.lower, letters) && passes(row) && !strings.Contains(row.lower, "\x00") {
			names, rows = append(names, row.lower), append(rows, row)
		}
	}
	for _, found := range fuzzy.Find(letters, names) {
		hits = append(hits, Hit{Row: rows[found.Index]})
	}
	return hits
}

func holdsInOrder(name, letters string) bool {
	for _, letter := range letters {
		at := strings.IndexRune(name, letter)
		if at < 0 {
			return false
		}
		name = name[at+1:]
	}
	return true
}
