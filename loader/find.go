package loader

import (
	"path"
	"slices"
	"strings"

	"github.com/skillscope/skillscope/loader/internal/chars"
	"github.com/skillscope/skillscope/loader/internal/spelling"
)

// Find returns the groups that a person may mean: the name itself, then names
// that differ only by case, and skills in a folder or at a path of that name.
func (s *Snapshot) Find(query string) []*Group {
	var found []*Group
	if exact := s.Group(query); exact != nil {
		found = append(found, exact)
	}
	folded, asPath := chars.Fold(query), path.Clean("/"+query)
	isPath := strings.ContainsAny(query, "/.")
	matches := func(c *Copy) bool {
		if c.folded == folded || c.Folder() == query {
			return true
		}
		return isPath && (strings.HasSuffix(c.Path, asPath) || strings.HasSuffix(c.Dir(), asPath))
	}
	for i := range s.Groups {
		if g := &s.Groups[i]; g.Name != query && slices.ContainsFunc(g.Copies, matches) {
			found = append(found, g)
		}
	}
	return found
}

// Nearest returns a few names that query may be a misspelling or a part of.
func (s *Snapshot) Nearest(query string) []string {
	return spelling.Nearest(query, func(yield func(string) bool) {
		for i := range s.Groups {
			if !yield(s.Groups[i].Name) {
				return
			}
		}
	})
}

// NameFinder finds the names of skills in a text.
type NameFinder = spelling.NameFinder

// NewNameFinder prepares a search for some names, as whole words and in any letter case.
func NewNameFinder(names []string) NameFinder { return spelling.NewNameFinder(names) }
