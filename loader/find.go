package loader

import (
	"cmp"
	"iter"
	"path"
	"slices"
	"strings"
	"unicode/utf8"
)

// Find returns the groups that a person may mean: the name itself, then names
// that differ only by case, and skills in a folder or at a path of that name.
func (s *Snapshot) Find(query string) []*Group {
	var found []*Group
	if exact := s.Group(query); exact != nil {
		found = append(found, exact)
	}
	folded, asPath := fold(query), path.Clean("/"+query)
	for i := range s.Groups {
		g := &s.Groups[i]
		if g.Name != query && slices.ContainsFunc(g.Copies, func(c *Copy) bool {
			return c.folded == folded || c.folder == query || query != "" && strings.ContainsAny(query, "/.") &&
				(strings.HasSuffix(c.Path, asPath) || strings.HasSuffix(c.Dir(), asPath))
		}) {
			found = append(found, g)
		}
	}
	return found
}

// Nearest returns a few names that query may be a misspelling or a part of.
func (s *Snapshot) Nearest(query string) []string {
	return nearest(query, func(yield func(string) bool) {
		for i := range s.Groups {
			if !yield(s.Groups[i].Name) {
				return
			}
		}
	})
}

func nearest(query string, names iter.Seq[string]) []string {
	const most, longest = 5, 200
	type candidate struct {
		name     string
		distance int
	}
	query = fold(firstRunes(query, longest))
	size := utf8.RuneCountInString(query)
	tolerance := min(3, size/4+1)
	var near []candidate
	for name := range names {
		folded, distance := fold(firstRunes(name, longest)), tolerance+1
		if gap := utf8.RuneCountInString(folded) - size; gap <= tolerance && -gap <= tolerance {
			distance = editDistance(query, folded)
		}
		if distance <= tolerance || size > 2 && strings.Contains(folded, query) {
			near = append(near, candidate{name, distance})
		}
	}
	slices.SortFunc(near, func(a, b candidate) int {
		return cmp.Or(a.distance-b.distance, len(a.name)-len(b.name), strings.Compare(a.name, b.name))
	})
	var best []string
	for _, c := range near[:min(len(near), most)] {
		best = append(best, c.name)
	}
	return best
}

// editDistance counts insertions, deletions, replacements and swaps of neighbours.
func editDistance(from, to string) int {
	a, b := []rune(from), []rune(to)
	twoUp, up, row := make([]int, len(b)+1), make([]int, len(b)+1), make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := 1; i <= len(a); i++ {
		twoUp, up, row = up, row, twoUp
		row[0] = i
		for j := 1; j <= len(b); j++ {
			replace := up[j-1]
			if a[i-1] != b[j-1] {
				replace++
			}
			row[j] = min(up[j]+1, row[j-1]+1, replace)
			if i > 1 && j > 1 && a[i-1] == b[j-2] && a[i-2] == b[j-1] {
				row[j] = min(row[j], twoUp[j-2]+1)
			}
		}
	}
	return row[len(b)]
}
