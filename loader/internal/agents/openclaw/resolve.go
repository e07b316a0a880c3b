package openclaw

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/skillscope/skillscope/loader/internal/agent"
	"github.com/skillscope/skillscope/loader/internal/chars"
)

// Resolve lets the last copy of a name win before it looks at conditions, so a winner that is kept back takes the name
// out of the listing.
func (o openclaw) Resolve(catalog *agent.Catalog) agent.Resolution {
	compare := chars.LocaleCompare()
	byFolder := func(a, b *agent.Candidate) int { return compare(path.Dir(a.Relative), path.Dir(b.Relative)) }
	tooMany := o.limits.loaded.passed("loads only the first %s skills of a source, in the order of their folders")
	winners := make([]*agent.Candidate, catalog.Names)
	var items []item
	for source, candidates := range catalog.FromLast {
		loaded := slices.DeleteFunc(agent.Sorted(candidates, byFolder), (*agent.Candidate).IsUnread)
		for i, c := range slices.Backward(loaded) {
			switch {
			case i >= o.limits.loaded.Value:
				c.Restriction = &tooMany
			case winners[c.Group] != nil:
				c.ShadowedBy = winners[c.Group]
			default:
				winners[c.Group] = c
				if !c.Restriction.KeepsBack() {
					items = append(items, newItem(c, o.location(roleOf(source), c)))
				}
			}
		}
	}
	slices.SortStableFunc(items, func(a, b item) int { return compare(a.Name, b.Name) })
	return o.limits.fit(items, cmp.Or(catalog.ContextWindow, o.limits.contextWindow))
}

func (o openclaw) location(own role, c *agent.Candidate) string {
	file := c.Path
	if own.shownAs != "" {
		file = path.Join(own.shownAs, c.Relative)
	}
	for _, home := range o.homes {
		if rest, isBelow := strings.CutPrefix(file, strings.TrimSuffix(home, "/")+"/"); isBelow {
			return "~/" + rest
		}
	}
	return file
}
