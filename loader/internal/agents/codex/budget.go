package codex

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/skillscope/skillscope/loader/internal/agent"
)

const (
	bytesPerToken = 4
	mostSet       = 10_000
	usualWindow   = 272_000
)

// windows are the usual and the largest context window of the model whose name starts so.
func windows(model string) (usual, largest int) {
	const wide = 872_000
	starts := func(names ...string) bool {
		return slices.ContainsFunc(names, func(name string) bool { return strings.HasPrefix(model, name) })
	}
	switch {
	case starts("gpt-6.2-sol", "gpt-6.1-sol", "gpt-6.1-terra"):
		return 500_000, wide
	case model == "" || starts("gpt-6", "gpt-5.6"):
		return usualWindow, wide
	}
	return usualWindow, usualWindow
}

func (s *settings) budget(givenWindow int) *agent.Budget {
	fix := agent.FitAdvice + "or raise skills.max_context_tokens in config.toml " +
		"(to 10,000 at most)."
	if set := s.maxTokens; set.Value > 0 {
		return &agent.Budget{
			Unit: "tokens", Limit: min(set.Value, mostSet), Basis: "set by skills.max_context_tokens", Fix: fix,
			Path: set.Path, Line: set.Line,
		}
	}
	usual, largest := windows(s.model)
	window := cmp.Or(givenWindow, min(s.window.Value, largest), usual)
	return &agent.Budget{
		Unit: "tokens", Limit: max(window*2/100, 1), Fix: fix, Path: s.window.Path, Line: s.window.Line,
		Basis: "2% of a context window of " + agent.Number(window),
	}
}

// cost is a line's tokens, by the agent's estimate, with so many bytes of its description.
func (l *line) cost(kept int) int {
	size := len("- : (file: )\n") + len(l.name) + len(l.path)
	if kept > 0 {
		size += kept + len(" ")
	}
	return (size + bytesPerToken - 1) / bytesPerToken
}

// fit decides how much of each line is sent. If the whole listing is over the budget, the descriptions grow by one
// character each in turn until the budget is spent. If even the lines without descriptions are over it, each line that
// still fits is kept and the others are left out.
func fit(lines []*line, budget *agent.Budget) {
	bare := budget.Used
	for _, l := range lines {
		budget.Needed += l.cost(len(l.description))
		bare += l.cost(0)
	}
	if budget.Needed <= mostSet {
		budget.Raise = fmt.Sprintf("set skills.max_context_tokens to %d in config.toml",
			min(agent.WithMargin(budget.Needed), mostSet))
	}
	switch {
	case !budget.IsExceeded():
		budget.Used = budget.Needed
		for _, l := range lines {
			l.kept = len(l.description)
		}
	case bare <= budget.Limit:
		budget.Used = bare
		for growing := slices.Clone(lines); len(growing) > 0; {
			growing = slices.DeleteFunc(growing, func(l *line) bool { return !l.grow(budget) })
		}
	default:
		for _, l := range lines {
			l.omitted = budget.Used+l.cost(0) > budget.Limit
			if !l.omitted {
				budget.Used += l.cost(0)
			}
		}
	}
}

// grow keeps one more character, if there is one and it fits.
func (l *line) grow(budget *agent.Budget) bool {
	_, size := utf8.DecodeRuneInString(l.description[l.kept:])
	added := l.cost(l.kept+size) - l.cost(l.kept)
	if size == 0 || budget.Used+added > budget.Limit {
		return false
	}
	l.kept += size
	budget.Used += added
	return true
}
