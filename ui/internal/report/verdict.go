package report

import (
	"fmt"
	"strings"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/check"
	"github.com/skillscope/skillscope/prompt/tokens"
	"github.com/skillscope/skillscope/ui/internal/project/detect"
	"github.com/skillscope/skillscope/ui/internal/term/text"
)

// Verdict is the last line of a check.
func (w Writer) Verdict(v *check.Verdict, strict, notesShown bool) string {
	outcome := w.Good.Render("✓ passed")
	if v.Incomplete != nil {
		outcome = w.Bad.Render("✗ incomplete")
	} else if !v.Passed(strict) {
		outcome = w.Bad.Render("✗ failed")
	} else if len(v.Unread) > 0 || v.Ignored > 0 {
		outcome = w.Warning.Render("? passed as far as it was read")
	}
	notes := text.Count(v.Notes, "note")
	if v.Notes > 0 && !notesShown {
		notes += " (--notes shows them)"
	}
	for _, left := range []struct {
		count     int
		one, rest string
	}{
		{v.Old, "old problem", " not counted"}, {v.Elsewhere, "problem", " in other files"},
	} {
		if left.count > 0 {
			notes += "; " + text.Count(left.count, left.one) + left.rest
		}
	}
	if v.Dropped > 0 && v.Passed(strict) {
		notes += w.Warning.Render("; the agent still drops " + text.Count(v.Dropped, "skill"))
	}
	if v.Ignored > 0 && v.Passed(strict) {
		notes += w.Warning.Render("; not checked: " + text.Count(v.Ignored, "file") + " that the agent ignores")
	}
	if len(v.Unread) > 0 && v.Passed(strict) {
		notes += w.Warning.Render("; " + Unexamined(v.Unread))
	}
	return outcome + ": " + text.Count(v.Errors, "error") + ", " + text.Count(v.Warnings, "warning") + ", " + notes
}

// NoSkills words that failure of a check, in plain text.
func NoSkills(agent loader.Agent) string {
	return detect.AgentTitle(agent) + " finds no skill in these sources"
}

// OverBudget words that failure of a check, in plain text.
func OverBudget(agent loader.Agent, cost *tokens.Breakdown, budget int) string {
	const mostNamed = 5
	var largest []string
	for _, share := range cost.Largest[:min(len(cost.Largest), mostNamed)] {
		largest = append(largest, fmt.Sprintf("%s (%s)", Name(share.Name), text.Number(share.Tokens)))
	}
	return fmt.Sprintf("the prompt of %s has %s, over the budget of %s; the largest entries are %s; to fit, %s",
		detect.AgentTitle(agent), Tokens(cost.Total), text.Number(budget), strings.Join(largest, ", "),
		toFitTokens(cost, budget))
}

// Position is a finding's place in the form that editors follow.
func Position(file string, f *loader.Finding) string {
	switch {
	case f.Column > 0:
		return fmt.Sprintf("%s:%d:%d:", file, f.Line, f.Column)
	case f.Line > 0:
		return fmt.Sprintf("%s:%d:", file, f.Line)
	}
	return file + ":"
}
