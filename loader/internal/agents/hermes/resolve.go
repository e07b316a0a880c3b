package hermes

import (
	"cmp"
	"slices"
	"strings"

	"github.com/skillscope/skillscope/loader/internal/agent"
	"github.com/skillscope/skillscope/loader/internal/fault"
)

// slot is a place in the listing, which has one skill at most.
type slot struct{ category, name string }

// Resolve lists by category and name. Its own folder may have a name once in each category, and an external folder adds
// only new names. A skill that is kept back leaves its name to the next copy.
func (hermes) Resolve(catalog *agent.Catalog) agent.Resolution {
	byName, bySlot := make([]*agent.Candidate, catalog.Names), map[slot]*agent.Candidate{}
	headings := map[string]string{}
	var slots []slot
	for source, candidates := range catalog.FromLast {
		own := roleOf(source)
		for _, c := range byPath(candidates) {
			at := slot{category(c.Relative), c.Name}
			if !own.restriction.Unread {
				headings[at.category] = cmp.Or(headings[at.category], c.Heading)
			}
			switch {
			case c.Restriction.KeepsBack():
			case bySlot[at] != nil:
				c.ShadowedBy = bySlot[at]
			case own.isExternal && byName[c.Group] != nil:
				c.ShadowedBy = byName[c.Group]
			default:
				bySlot[at], byName[c.Group], slots = c, cmp.Or(byName[c.Group], c), append(slots, at)
			}
		}
	}
	slices.SortFunc(slots, func(a, b slot) int {
		return cmp.Or(strings.Compare(a.category, b.category), strings.Compare(a.name, b.name))
	})
	resolution := agent.Resolution{Overrides: true, Unexamined: catalog.Unread()}
	for i, at := range slots {
		c := bySlot[at]
		c.Entry = &agent.Entry{Text: "    - " + c.Name}
		if c.Description != "" && (c.Restriction == nil || c.Restriction.Outcome != fault.NameOnly) {
			c.Entry.Description = listed(c.Description)
			c.Entry.Text += ": " + c.Entry.Description
		}
		// The line of a category goes with its first skill.
		if i == 0 || slots[i-1].category != at.category {
			line := "  " + at.category + ":"
			if headings[at.category] != "" {
				line += " " + headings[at.category]
			}
			c.Entry.Text = line + "\n" + c.Entry.Text
		}
		resolution.Listed = append(resolution.Listed, c)
	}
	return resolution
}

func byPath(candidates []agent.Candidate) []*agent.Candidate {
	return agent.Sorted(candidates, func(a, b *agent.Candidate) int { return strings.Compare(a.Relative, b.Relative) })
}
