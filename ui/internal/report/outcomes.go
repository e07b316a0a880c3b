package report

import (
	"path"
	"slices"
	"strings"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/ui/internal/facts"
	"github.com/skillscope/skillscope/ui/internal/text"
)

// Overview shows a copy's cost, and what the agents do with it.
func (w Writer) Overview(c *loader.Copy, overview facts.Overview) []string {
	lines := slices.Concat([]string{w.skillCost(overview.Cost)}, w.fatesInBrief(c, overview.Fates),
		w.rivals(overview.Rivals))
	if overview.Tests != nil {
		tested := w.Suite(overview.Tests, path.Base)
		lines = append(append(lines, w.Field("tests", suiteCount(overview.Tests)+w.Muted.Render(", by estimate"))),
			tested[1:]...)
	}
	return lines
}

// Fates gives each agent a line.
func (w Writer) Fates(fates []facts.Fate) (lines []string) {
	for _, fate := range fates {
		var details []string
		if fate.Cause.Message != "" {
			details = append(details, fate.Cause.Message)
		} else if fate.IsSupposed {
			details = append(details, "if it is given this source")
		}
		if fate.LacksBudget && fate.Outcome.IsInPrompt() {
			details = append(details, "skillscope agents shows whether it fits the budget")
		}
		if fate.Agent.Trust == loader.Modelled {
			details = append(details, string(loader.Modelled))
		}
		mark, style := w.Outcome(fate.Outcome)
		line := style.Render(mark) + " " + text.Fit(fate.Agent.Name, 16) + text.Hang + verb(fate.Outcome, 1)
		if details != nil {
			line += w.Muted.Render(": " + text.Brief(strings.Join(details, "; "), longestValue))
		}
		lines = append(lines, line)
	}
	return lines
}

// fatesInBrief puts the agents that do the same on one line.
func (w Writer) fatesInBrief(c *loader.Copy, fates []facts.Fate) (lines []string) {
	var summaries []string
	agents := map[string][]string{}
	for _, fate := range fates {
		if fate.Copy == nil { // the Agents screen has those
			continue
		}
		mark, style := w.Outcome(fate.Outcome)
		summary := style.Render(mark) + " " + verb(fate.Outcome, 1)
		// The page opens with the current agent's own causes.
		isShown := slices.ContainsFunc(c.Findings(),
			func(f loader.Finding) bool { return f.Message == fate.Cause.Message })
		if fate.Outcome == loader.Rejected && !isShown {
			summary += " (" + text.Brief(fate.Cause.Message, 200) + ")"
		}
		if agents[summary] == nil {
			summaries = append(summaries, summary)
		}
		agents[summary] = append(agents[summary], fate.Agent.Name)
	}
	label := "agents"
	for _, summary := range summaries {
		lines = append(lines, w.Field(label, summary+w.Muted.Render(": "+strings.Join(agents[summary], ", "))))
		label = ""
	}
	return lines
}
