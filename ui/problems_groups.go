package ui

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/check"
	"github.com/skillscope/skillscope/loader/rules"
	"github.com/skillscope/skillscope/ui/internal/project"
	"github.com/skillscope/skillscope/ui/internal/report"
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
	// aside is set for a group of findings that are nothing for the user to mend, and completes "3 findings about".
	// Such a group has no rule.
	aside string
	// failure words a fault of a set-up as a whole. Such a group has no rule and no items.
	failure string
}

type problem struct {
	check.Problem
	// in is the verdict that it is a part of.
	in *project.Problems
}

// setup is the first one that has the problem.
func (p problem) setup() project.Loaded { return p.in.Setups[p.Run] }

// worded is the finding as check prints it, which names the set-ups that it holds for.
func (p problem) worded() *loader.Finding {
	f := *p.Finding
	f.Message = p.in.Message(p.Problem)
	return &f
}

const widestPlace = 44

func (p problem) place() (place string) {
	if p.Copy != nil {
		place = p.setup().Snapshot.Place(p.Copy)
	} else {
		place = p.setup().Machine.Abbreviate(p.Path)
	}
	if p.Line > 0 {
		place += ":" + strconv.Itoa(p.Line)
	}
	return place
}

func groupProblems(problems *project.Problems, query string) (groups []ruleGroup) {
	words := strings.Fields(strings.ToLower(query))
	at := map[groupKey]int{}
	for _, found := range problems.Folded() {
		p := problem{found, problems}
		if !p.holds(words) {
			continue
		}
		key := groupKey{severity: p.Severity, rule: p.Rule}
		// A warning or an error stays in sight if it holds for other agents too, which may have the skill on.
		isQuiet := p.Severity == rules.Note || p.Severity == rules.Warning && len(p.Agents) == 1
		if p.Copy != nil && isOff(p.Copy) && isQuiet || p.Rule == rules.SwitchedOff && p.Severity == rules.Note {
			key = groupKey{severity: rules.Note, aside: "skills that are off"}
		} else if p.Severity == rules.Note && p.Copy != nil && p.setup().EditCaveat(p.setup().Snapshot, p.Copy) != "" {
			key = groupKey{severity: rules.Note, aside: "other people's plugins and packs"}
		}
		if _, known := at[key]; !known {
			at[key] = len(groups)
			groups = append(groups, ruleGroup{groupKey: key})
		}
		group := &groups[at[key]]
		group.items = append(group.items, p)
		if group.longestPlace < widestPlace {
			group.longestPlace = max(group.longestPlace, len(p.place()))
		}
	}
	all := rules.All()
	slices.SortFunc(groups, func(a, b ruleGroup) int {
		return cmp.Or(a.precedence()-b.precedence(), b.severity.Rank()-a.severity.Rank(),
			slices.Index(all, a.rule)-slices.Index(all, b.rule), strings.Compare(a.aside, b.aside))
	})
	var nested []ruleGroup
	for _, group := range groups {
		nested = append(nested, group.byCause()...)
	}
	// A failure comes after the errors and warnings, which may be its cause.
	end := len(nested)
	for end > 0 && nested[end-1].severity == rules.Note {
		end--
	}
	for _, failure := range slices.Backward(failuresOf(problems)) {
		if len(words) == 0 {
			nested = slices.Insert(nested, end, ruleGroup{groupKey: groupKey{severity: rules.Error, failure: failure}})
		}
	}
	return nested
}

// precedence puts the budget first, since it takes from every skill, and what is set aside last.
func (k groupKey) precedence() int {
	switch {
	case k.rule == rules.OverBudget:
		return -1
	case k.aside != "":
		return 1
	}
	return 0
}

func (p problem) holds(words []string) bool {
	if len(words) == 0 {
		return true
	}
	all := strings.ToLower(string(p.Rule) + " " + string(p.Severity) + " " + p.place() + " " + p.worded().Message)
	return !slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(all, word) })
}

func (g ruleGroup) byCause() []ruleGroup {
	const sharedFrom, mostCauses = report.SharedCauseFrom, 30
	files := map[string]int{}
	for _, p := range g.items {
		files[p.Message]++
	}
	items, at := g.items, map[string]int{}
	g.items, g.total = nil, len(items)
	groups := []ruleGroup{g}
	for _, p := range items {
		if at[p.Message] == 0 && g.aside == "" && files[p.Message] >= sharedFrom && len(at) < mostCauses {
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
		if group.failure != "" {
			n++
		}
	}
	return n
}

// failuresOf has what fails a check without being a finding.
func failuresOf(problems *project.Problems) []string {
	failures := report.Failures(problems)
	isReported := func(p check.Problem) bool { return p.Rule == rules.SourceUnreadable }
	if problems.Incomplete != nil && !slices.ContainsFunc(problems.Problems, isReported) {
		failures = append(failures, problems.Incomplete.Error())
	}
	return failures
}
