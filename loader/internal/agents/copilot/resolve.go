package copilot

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/skillscope/skillscope/loader/internal/agent"
	"github.com/skillscope/skillscope/loader/internal/chars"
	"github.com/skillscope/skillscope/loader/internal/fault"
)

const (
	defaultLimit   = 15_000
	budgetVariable = "SKILL_CHAR_BUDGET"
	// namesLimit is the room for the names of the skills that are past the budget.
	namesLimit = 4954
)

// bundledSkills are those of the release's own, by their size alone.
var bundledSkills = []agent.Bundled{
	{Name: "customize-cloud-agent", Characters: 443, Tokens: 98},
	{Name: "github-pr-media", Characters: 324, Tokens: 76},
}

// entry is a candidate with its text, or else a bundled skill.
type entry struct {
	candidate *agent.Candidate
	text      string
	size      agent.Bundled
}

func (c copilot) Resolve(catalog *agent.Catalog) agent.Resolution {
	budget := &agent.Budget{
		Unit: "characters", Limit: cmp.Or(c.limit, defaultLimit), Basis: "the default",
		Fix: agent.FitAdvice + "or raise " + budgetVariable + ".",
	}
	if c.limit > 0 {
		budget.Basis = "set by " + budgetVariable
	}
	entries := c.entries(catalog)
	for _, e := range entries {
		budget.Needed += e.size.Characters + len("\n")
	}
	budget.Raise = fmt.Sprintf("raise %s to %d", budgetVariable, agent.WithMargin(budget.Needed))
	resolution := agent.Resolution{Overrides: true, Budget: budget, BuiltIn: agent.BuiltInSkills(bundledSkills...)}
	for len(entries) > 0 && budget.Used+entries[0].size.Characters+len("\n") <= budget.Limit {
		e := entries[0]
		budget.Used += e.size.Characters + len("\n")
		if e.candidate == nil {
			resolution.Bundled = append(resolution.Bundled, e.size)
		} else {
			e.candidate.Entry = &agent.Entry{Text: e.text, Description: e.candidate.Description}
			resolution.Listed = append(resolution.Listed, e.candidate)
		}
		entries = entries[1:]
	}
	listByName(&resolution, entries)
	return resolution
}

// listByName adds the skills from the first that did not fit, on one line that has a limit of its own.
func listByName(resolution *agent.Resolution, entries []entry) {
	bare := resolution.Budget.Cut(fault.NameOnly, "this skill comes too late to keep its description")
	omitted := resolution.Budget.Cut(fault.Hidden, "it is left out: there is no room even for its name")
	length, named, left := -len(", "), 0, 0
	for _, e := range entries {
		length += len(", ") + len(e.size.Name)
		if e.candidate != nil {
			e.candidate.Uncut = e.text
		}
		switch {
		case length > namesLimit:
			left++
			if e.candidate != nil {
				e.candidate.Restriction = omitted
			}
		case e.candidate == nil:
			name := e.size.Name
			resolution.Bundled = append(resolution.Bundled,
				agent.Bundled{Name: name, Characters: len(name), Tokens: agent.NameTokens(name)})
		default:
			e.candidate.Restriction, e.candidate.Entry = bare, &agent.Entry{Text: ", " + e.size.Name, RunsOn: true}
			named++
			if named == 1 {
				e.candidate.Entry = &agent.Entry{Text: "By name only: " + e.size.Name}
			}
			resolution.Listed = append(resolution.Listed, e.candidate)
		}
	}
	if left > 0 {
		resolution.Postscript = fmt.Sprintf("... and %d more", left)
	}
}

var escaper = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", `"`, "&quot;", "'", "&apos;")

// entries are in the agent's order: skills, then its own, then commands.
func (c copilot) entries(catalog *agent.Catalog) (entries []entry) {
	for _, skill := range decide(catalog) {
		location := roleOf(catalog.Sources[skill.Source]).Scope()
		text := "<skill>\n  <name>" + skill.Name + "</name>\n  <description>" + escaper.Replace(skill.Description) +
			"</description>\n  <location>" + location + "</location>\n</skill>"
		size := agent.Bundled{Name: skill.Name, Characters: chars.UTF16.Length(text)}
		entries = append(entries, entry{skill, text, size})
	}
	at := slices.IndexFunc(entries, func(e entry) bool { return roleOf(catalog.Sources[e.candidate.Source]).commands })
	if at < 0 {
		at = len(entries)
	}
	for _, skill := range slices.Backward(bundledSkills) {
		if !catalog.Has(skill.Name) && c.switchedOff(skill.Name).Outcome == "" {
			entries = slices.Insert(entries, at, entry{size: skill})
		}
	}
	return entries
}

// decide lets the first copy of a name or a file win, and sorts by name each run of winners from one kind of source.
func decide(catalog *agent.Catalog) (winners []*agent.Candidate) {
	byName, byFile := make([]*agent.Candidate, catalog.Names), map[string]*agent.Candidate{}
	run, runStart := role{}, 0
	for source, candidates := range catalog.FromLast {
		r := roleOf(source)
		for i := range candidates {
			c := &candidates[i]
			if c.IsUnread() {
				continue
			}
			c.ShadowedBy = cmp.Or(byFile[c.RealPath], byName[c.Group])
			if c.ShadowedBy != nil {
				continue
			}
			if r.kind != run.kind || r.commands != run.commands {
				slices.SortFunc(winners[runStart:], agent.ByName)
				run, runStart = r, len(winners)
			}
			byName[c.Group], byFile[c.RealPath] = c, c
			winners = append(winners, c)
		}
	}
	slices.SortFunc(winners[runStart:], agent.ByName)
	return slices.DeleteFunc(winners, func(c *agent.Candidate) bool { return c.Restriction.KeepsBack() })
}
