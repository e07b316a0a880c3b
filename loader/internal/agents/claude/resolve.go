package claude

import (
	"cmp"
	"slices"

	"github.com/skillscope/skillscope/loader/internal/agent"
	"github.com/skillscope/skillscope/loader/internal/chars"
	"github.com/skillscope/skillscope/loader/internal/fault"
)

func (c claude) Resolve(catalog *agent.Catalog) agent.Resolution {
	ranked := rank(catalog)
	last, bundled := c.settings.account.lastListing(), c.settings.bundled()
	listed := last.placeAccount(decide(ranked, catalog.Names), catalog)
	entries := c.entries(ranked, listed, bundled)
	budget := c.settings.budget(catalog.ContextWindow)
	c.fit(entries, budget)
	c.settings.advise(budget)

	resolution := agent.Resolution{Listed: listed, Overrides: true, Budget: budget}
	resolution.BuiltIn = map[string]string{}
	for _, name := range commandNames {
		resolution.BuiltIn[name] = "command /" + name
	}
	for _, skill := range bundled {
		resolution.BuiltIn[skill.name] = agent.OwnSkill
	}
	written := make([]agent.Entry, len(listed))
	for i, e := range entries {
		if e.candidate == nil {
			size := e.asBundled()
			size.WasReplaced = last.wasReplaced(e.name)
			resolution.Bundled = append(resolution.Bundled, size)
			continue
		}
		written[i].Text = e.head
		if !e.bare {
			written[i].Description = e.candidate.Description
			written[i].Text += ": " + e.candidate.Description
		}
		e.candidate.Entry = &written[i]
	}
	return resolution
}

// rank puts the candidates in the agent's order, in which the first of a name wins.
// The commands of all levels are sorted together, and those of each plugin by themselves.
func rank(catalog *agent.Catalog) []*agent.Candidate {
	ranked := make([]*agent.Candidate, 0, len(catalog.Candidates))
	compare, runStart, inRun := chars.LocaleCompare(), 0, false
	for source, candidates := range catalog.FromLast {
		r := roleOf(source)
		if !inRun || !r.commands || r.plugin != "" {
			runStart = len(ranked)
		}
		inRun = r.commands && r.plugin == ""
		for i := range candidates {
			ranked = append(ranked, &candidates[i])
		}
		if r.commands {
			slices.SortStableFunc(ranked[runStart:], func(a, b *agent.Candidate) int { return compare(a.Name, b.Name) })
		}
	}
	return ranked
}

// decide picks the copies to list: each file once, and the first copy of each name. A copy that is kept from the model
// does not shadow a later one that can be listed.
func decide(ranked []*agent.Candidate, names int) (listed []*agent.Candidate) {
	winners, byFile := make([]*agent.Candidate, names), make(map[string]*agent.Candidate, len(ranked))
	for _, c := range ranked {
		c.ShadowedBy = byFile[c.RealPath]
		if c.ShadowedBy != nil {
			continue
		}
		byFile[c.RealPath] = c
		switch winner := winners[c.Group]; {
		case c.Restriction != nil && c.Restriction.Outcome == fault.Later:
		case winner == nil, winner.Restriction.KeepsBack() && !c.Restriction.KeepsBack():
			winners[c.Group] = c
			if !c.Restriction.KeepsBack() {
				listed = append(listed, c)
			}
		default:
			c.ShadowedBy = winner
		}
	}
	return listed
}

// entry is a line of the listing: a candidate's, or a bundled skill's.
type entry struct {
	candidate *agent.Candidate
	bundled   bundledSkill
	name      string
	// head is the line without a description, and extra the width that the description adds.
	head  string
	extra int
	bare  bool
}

func (e entry) asBundled() agent.Bundled {
	size := agent.Bundled{Name: e.name, Characters: len(e.head), Tokens: agent.NameTokens(e.name)}
	if !e.bare {
		size.Characters += e.extra
		size.Tokens = e.bundled.tokens * e.extra / (e.bundled.width + len(": "))
	}
	return size
}

func (c claude) entries(ranked, listed []*agent.Candidate, bundled []bundledSkill) []entry {
	entries := make([]entry, 0, len(listed)+len(bundled))
	aliases := secondNames(ranked)
	for _, skill := range listed {
		e := entry{candidate: skill, name: skill.Name, head: "- " + skill.Name, bare: skill.Restriction != nil}
		if aliases[skill] && !e.bare { // one that is set to name-only has not even its second name
			e.head += " (" + skill.Alias + ")"
		}
		e.extra = len(": ") + width(skill.Description)
		entries = append(entries, e)
	}
	for _, skill := range bundled {
		override := c.settings.overrides[skill.name].Value
		isReplaced := slices.ContainsFunc(listed, func(own *agent.Candidate) bool { return own.Name == skill.name })
		isOff := c.settings.noBundled && !skill.stays || c.settings.noSkills.Outcome != "" || hides(override)
		if !isReplaced && !isOff {
			entries = append(entries, entry{
				bundled: skill, name: skill.name, head: "- " + skill.name, bare: override == nameOnly,
				extra: len(": ") + min(skill.width, c.settings.longestDescription()),
			})
		}
	}
	return entries
}

// secondNames returns the skills whose alias the listing shows. An alias is shown unless a skill or a command has that
// name, or an earlier skill has that alias.
func secondNames(ranked []*agent.Candidate) map[*agent.Candidate]bool {
	if !slices.ContainsFunc(ranked, func(c *agent.Candidate) bool { return c.Alias != "" }) {
		return nil
	}
	loaded := slices.DeleteFunc(slices.Clone(ranked), func(c *agent.Candidate) bool {
		return c.ShadowedBy != nil || c.Restriction != nil && c.Restriction.Outcome == fault.Later
	})
	taken, shown := map[string]bool{}, map[*agent.Candidate]bool{}
	for _, name := range builtInNames() {
		taken[name] = true
	}
	for _, c := range loaded {
		taken[c.Name] = true
	}
	for _, c := range loaded {
		if c.Alias != "" && !taken[c.Alias] {
			taken[c.Alias], shown[c] = true, true
		}
	}
	return shown
}

// fit keeps every name, and then each description that still fits, starting with the skills most used.
func (c claude) fit(entries []entry, budget *agent.Budget) {
	var contenders []*entry
	budget.Used = max(len(entries)-1, 0)
	for i := range entries {
		e := &entries[i]
		budget.Used += width(e.head)
		switch {
		case e.bare:
		case e.candidate == nil && !e.bundled.yields:
			budget.Used += e.extra
		default:
			contenders = append(contenders, e)
			budget.Needed += e.extra
		}
	}
	budget.Needed += budget.Used
	usage := c.settings.usage
	if len(usage) > 0 {
		slices.SortStableFunc(contenders, func(a, b *entry) int { return cmp.Compare(usage[b.name], usage[a.name]) })
	}
	cut := budget.Cut(fault.NameOnly, "its description is removed; "+c.settings.whoIsCut())
	for _, e := range contenders {
		e.bare = budget.Used+e.extra > budget.Limit
		if !e.bare {
			budget.Used += e.extra
		} else if e.candidate != nil {
			e.candidate.Restriction, e.candidate.Uncut = cut, e.head+": "+e.candidate.Description
		}
	}
}
