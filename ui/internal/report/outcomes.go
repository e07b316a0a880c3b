package report

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/ui/internal/explain"
	"github.com/skillscope/skillscope/ui/internal/term/text"
)

// Overview shows a copy's cost, and what the agents do with it.
func (w Writer) Overview(c *loader.Copy, overview explain.Overview) []string {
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
func (w Writer) Fates(fates []explain.Fate) (lines []string) {
	for _, fate := range fates {
		var details []string
		if fate.Cause.Message != "" {
			details = append(details, fate.Cause.Message)
		} else if fate.IsSupposed {
			details = append(details, "if it is given this source")
		}
		if fate.IsAsInstalled {
			details = append(details, "once this repository's plugin is installed")
		}
		if fate.LacksBudget && fate.Outcome.IsInPrompt() {
			details = append(details, "skillscope agents shows whether it fits the budget")
		}
		if fate.Agent.Trust == loader.Modelled {
			details = append(details, string(loader.Modelled))
		}
		mark, style := w.Outcome(fate.Outcome)
		line := style.Render(mark) + " " + text.Fit(fate.Agent.Title, 16) + text.Hang + verb(fate.Outcome, 1)
		if details != nil {
			line += w.Muted.Render(": " + text.Brief(strings.Join(details, "; "), longestValue))
		}
		lines = append(append(lines, line), w.subagentFates(fate.Subagents)...)
	}
	return lines
}

// subagentFates puts the sub-agents that lack a skill for one reason on one line.
func (w Writer) subagentFates(fates []explain.SubagentFate) (lines []string) {
	var causes, preloading []string
	lacking := map[string][]explain.SubagentFate{}
	for _, fate := range fates {
		if cause := fate.Lacks.Message; cause != "" {
			if lacking[cause] == nil {
				causes = append(causes, cause)
			}
			lacking[cause] = append(lacking[cause], fate)
		}
		if fate.Preloads {
			preloading = append(preloading, Name(fate.Name))
		}
	}
	for _, cause := range causes {
		var names []string
		for _, fate := range lacking[cause] {
			names = append(names, Name(fate.Name))
		}
		first := lacking[cause][0].Lacks
		lines = append(lines, "  "+w.Warning.Render("○")+" "+text.Hang+"not listed to "+subagents(names)+
			w.Muted.Render(fmt.Sprintf(": %s (%s:%d)", text.Line(cause), w.Path(first.Path), first.Line)))
	}
	if preloading != nil {
		lines = append(lines, "  "+w.Good.Render("+")+" "+text.Hang+"loaded in advance by "+subagents(preloading))
	}
	return lines
}

func subagents(names []string) string {
	if len(names) == 1 {
		return "the sub-agent " + names[0]
	}
	return "the sub-agents " + text.Brief(text.List(names), longestValue)
}

// fatesInBrief puts the agents that do the same on one line.
func (w Writer) fatesInBrief(c *loader.Copy, fates []explain.Fate) (lines []string) {
	var summaries []string
	agents := map[string][]string{}
	for _, fate := range fates {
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
		agents[summary] = append(agents[summary], fate.Agent.Title)
	}
	label := "agents"
	for _, summary := range summaries {
		lines = append(lines, w.Field(label, summary+w.Muted.Render(": "+strings.Join(agents[summary], ", "))))
		label = ""
	}
	for _, fate := range fates {
		for _, line := range w.subagentFates(fate.Subagents) {
			lines = append(lines, w.Field("", strings.Replace(strings.TrimSpace(line), text.Hang, "", 1)))
		}
	}
	return lines
}
