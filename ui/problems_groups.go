package ui

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/rules"
	"github.com/skillscope/skillscope/ui/internal/project"
)

// ruleGroup is the findings of one rule at one severity. Those that share a cause are a group of their own, after it.
type ruleGroup struct {
	groupKey
	items []problem
	// total counts those of its causes too.
	total int
	// longestPlace sizes the column of places, in bytes.
	longestPlace int
}

type groupKey struct {
	severity rules.Severity
	rule     rules.Rule
	// cause is the message that the items share, or "".
	cause string
	// isOff marks the one group for all findings about skills that are switched off. It has no rule.
	isOff bool
}

type problem struct {
	*loader.Finding
	// about is nil for a problem with a source.
	about *loader.Copy
	// file is its path as people are shown it, where it is about no copy.
	file string
}

const widestPlace = 44

func (p problem) place(snapshot *loader.Snapshot) string {
	place := p.file
	if p.about != nil {
		place = snapshot.Place(p.about)
	}
	if p.Line > 0 {
		place += ":" + strconv.Itoa(p.Line)
	}
	return place
}

func groupProblems(snapshot *loader.Snapshot, setup *project.Setup, query string) (groups []ruleGroup) {
	words := strings.Fields(strings.ToLower(query))
	at := map[groupKey]int{}
	for f, about := range snapshot.Findings() {
		f = setup.Fold(f, about)
		if f == nil {
			continue
		}
		p := problem{Finding: f, about: about}
		if about == nil {
			p.file = setup.Machine.Abbreviate(f.Path)
		}
		if !setup.Reports(f.Rule) || !p.holds(snapshot, words) {
			continue
		}
		key := groupKey{severity: f.Severity, rule: f.Rule}
		if about != nil && isOff(about) && (f.Severity != rules.Error || about.Restriction().Path != about.Path) {
			key = groupKey{severity: rules.Note, isOff: true}
		}
		if _, known := at[key]; !known {
			at[key] = len(groups)
			groups = append(groups, ruleGroup{groupKey: key})
		}
		group := &groups[at[key]]
		group.items = append(group.items, p)
		if group.longestPlace < widestPlace {
			group.longestPlace = max(group.longestPlace, len(p.place(snapshot)))
		}
	}
	all := rules.All()
	slices.SortFunc(groups, func(a, b ruleGroup) int {
		return cmp.Or(a.precedence()-b.precedence(), b.severity.Rank()-a.severity.Rank(),
			slices.Index(all, a.rule)-slices.Index(all, b.rule))
	})
	var nested []ruleGroup
	for _, group := range groups {
		nested = append(nested, group.byCause()...)
	}
	return nested
}

// precedence puts the budget first, since it takes from every skill, and the skills that are off last.
func (k groupKey) precedence() int {
	switch {
	case k.rule == rules.OverBudget:
		return -1
	case k.isOff:
		return 1
	}
	return 0
}

func (p problem) holds(snapshot *loader.Snapshot, words []string) bool {
	if len(words) == 0 {
		return true
	}
	all := strings.ToLower(string(p.Rule) + " " + string(p.Severity) + " " + p.place(snapshot) + " " + p.Message)
	return !slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(all, word) })
}

func (g ruleGroup) byCause() []ruleGroup {
	const sharedFrom, mostCauses = 3, 30
	files := map[string]int{}
	for _, p := range g.items {
		files[p.Message]++
	}
	items, at := g.items, map[string]int{}
	g.items, g.total = nil, len(items)
	groups := []ruleGroup{g}
	for _, p := range items {
		if at[p.Message] == 0 && !g.isOff && files[p.Message] >= sharedFrom && len(at) < mostCauses {
			at[p.Message], g.cause, g.total = len(groups), p.Message, files[p.Message]
			groups = append(groups, g)
		}
		group := &groups[at[p.Message]]
		group.items = append(group.items, p)
	}
	return groups
}

// countProblems leaves out the notes.
func countProblems(groups []ruleGroup) (n int) {
	for _, group := range groups {
		if group.severity != rules.Note {
			n += len(group.items)
		}
	}
	return n
}
