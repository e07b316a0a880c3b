package pi

import (
	"cmp"
	"strings"

	"github.com/skillscope/skillscope/loader/internal/agent"
)

// Resolve lets the first way to a file count, also if a setting excludes it, and then the first copy of a name.
func (pi) Resolve(catalog *agent.Catalog) agent.Resolution {
	resolution := agent.Resolution{Overrides: true}
	byName, byFile := make([]*agent.Candidate, catalog.Names), map[string]*agent.Candidate{}
	named := namedPaths(catalog)
	var seconds []*agent.Candidate
	for source, candidates := range catalog.FromLast {
		own := roleOf(source)
		for _, c := range agent.Sorted(candidates, byLevel) {
			switch {
			case own.restriction.Unread || isIgnored(c.Restriction):
			case byFile[c.RealPath] != nil || named[c.Path] && !own.isNamed:
				seconds = append(seconds, c)
			case c.IsUnread():
				byFile[c.RealPath] = c
			case byName[c.Group] != nil:
				byFile[c.RealPath], c.ShadowedBy = c, byName[c.Group]
			default:
				byFile[c.RealPath], byName[c.Group] = c, c
				if !c.Restriction.KeepsBack() {
					c.Entry = agent.WriteXML(c.Name, c.Description, c.Path)
					resolution.Listed = append(resolution.Listed, c)
				}
			}
		}
	}
	for _, c := range seconds {
		first := byFile[c.RealPath]
		c.ShadowedBy = cmp.Or(first.ShadowedBy, first)
	}
	return resolution
}

// namedPaths are the files that the settings lead to. Each has the rank of its setting, even in a usual folder.
func namedPaths(catalog *agent.Catalog) map[string]bool {
	paths := map[string]bool{}
	for i := range catalog.Candidates {
		c := &catalog.Candidates[i]
		own := roleOf(catalog.Sources[c.Source])
		if own.isNamed && !own.restriction.Unread && !isIgnored(c.Restriction) {
			paths[c.Path] = true
		}
	}
	return paths
}

// byLevel sorts the files and folders of each level together, by the bytes of their names.
func byLevel(a, b *agent.Candidate) int {
	for restA, restB := a.Relative, b.Relative; restA != "" || restB != ""; {
		var nameA, nameB string
		nameA, restA, _ = strings.Cut(restA, "/")
		nameB, restB, _ = strings.Cut(restB, "/")
		if order := strings.Compare(nameA, nameB); order != 0 {
			return order
		}
	}
	return 0
}
