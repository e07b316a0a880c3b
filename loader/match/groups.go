package match

import (
	"cmp"
	"context"
	"runtime"
	"slices"
	"sync"

	"github.com/skillscope/skillscope/loader"
)

// Pair is two skills that are close rivals.
type Pair struct {
	A, B     *loader.Copy
	Likeness float64
}

// NewLibraryIndex takes every skill that loads and wins, with its whole description. So a skill's rivals stay the same
// whatever the budget cuts, and whatever is switched off.
func NewLibraryIndex(snapshot *loader.Snapshot) *Index {
	var skills []*loader.Copy
	for i := range snapshot.Copies {
		if c := &snapshot.Copies[i]; c.Status == loader.Active {
			skills = append(skills, c)
		}
	}
	return newIndex(skills, func(c *loader.Copy) string { return c.Description })
}

// Pairs finds all close rivals, and the copies that share a name or a description. The closest come first.
func (x *Index) Pairs(ctx context.Context) []Pair {
	type edge struct{ a, b int32 }
	parts := make([][]edge, runtime.GOMAXPROCS(0))
	var searching sync.WaitGroup
	for part := range parts {
		searching.Go(func() {
			search := x.newSearch()
			for self := int32(part); int(self) < len(x.skills) && ctx.Err() == nil; self += int32(len(parts)) {
				for _, other := range search.near(self, Close) {
					parts[part] = append(parts[part], edge{min(self, other.skill), max(self, other.skill)})
				}
			}
		})
	}
	searching.Wait()
	edges := slices.Concat(parts...)
	// A search looks at a bounded number of skills, and so may miss some of very many copies.
	latest := make(map[string]int32, 2*len(x.skills))
	for i, c := range x.skills {
		for _, key := range []string{"\x00" + c.Name, c.Description} {
			if earlier, isKnown := latest[key]; isKnown && key != "" {
				edges = append(edges, edge{earlier, int32(i)})
			}
			latest[key] = int32(i)
		}
	}
	slices.SortFunc(edges, func(p, q edge) int { return cmp.Or(cmp.Compare(p.a, q.a), cmp.Compare(p.b, q.b)) })
	var pairs []Pair
	for _, e := range slices.Compact(edges) {
		pair := Pair{x.skills[e.a], x.skills[e.b], 1}
		if !pair.IsCopy() {
			pair.Likeness = x.likeness(e.a, e.b)
		}
		pairs = append(pairs, pair)
	}
	slices.SortStableFunc(pairs, func(p, q Pair) int { return cmp.Compare(q.Likeness, p.Likeness) })
	return pairs
}

// IsCopy reports whether the two share their name or their description.
func (p Pair) IsCopy() bool { return p.A.Name == p.B.Name || p.A.Description == p.B.Description }

// Group is skills that are joined by close pairs.
type Group struct {
	// Members has each with the likeness of its closest rival.
	Members []Rival
}

// Groups joins pairs. The group with the closest pair comes first.
func Groups(pairs []Pair) (groups []Group) {
	leaders, closest := map[*loader.Copy]*loader.Copy{}, map[*loader.Copy]float64{}
	var members []*loader.Copy
	leader := func(c *loader.Copy) *loader.Copy {
		for leaders[c] != c {
			leaders[c] = leaders[leaders[c]]
			c = leaders[c]
		}
		return c
	}
	for _, pair := range pairs {
		for _, c := range []*loader.Copy{pair.A, pair.B} {
			if leaders[c] == nil {
				leaders[c], closest[c], members = c, pair.Likeness, append(members, c)
			}
		}
		leaders[leader(pair.B)] = leader(pair.A)
	}
	places := map[*loader.Copy]int{}
	for _, c := range members {
		at, isKnown := places[leader(c)]
		if !isKnown {
			at, groups = len(groups), append(groups, Group{})
			places[leader(c)] = at
		}
		groups[at].Members = append(groups[at].Members, Rival{Skill: c, Likeness: closest[c]})
	}
	return groups
}
