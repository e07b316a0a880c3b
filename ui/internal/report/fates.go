package report

import (
	"strings"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/rules"
	"github.com/skillscope/skillscope/ui/internal/text"
	"github.com/skillscope/skillscope/ui/internal/workspace"
)

// outcome is a fate as a mark, what the agent does, and the detail.
func (w Writer) outcome(fate workspace.Fate) (mark, does, detail string) {
	c := fate.Copy
	status := loader.Ignored
	switch {
	case c == nil:
		does = "never looks there"
	case c.Status == loader.Active && c.Hidden:
		does, detail = "hides it", "it loads, but is kept from the model"
	case c.Status == loader.Active:
		status, does = c.Status, "loads it"
	case c.Status == loader.Shadowed:
		status, does, detail = c.Status, "shadows it", fate.Snapshot.Place(c.ShadowedBy)+" wins"
	case c.Status == loader.Ignored:
		does, detail = "never looks there", cause(c)
	default:
		status, does, detail = c.Status, "drops it", cause(c)
	}
	if fate.Instead != nil {
		hypothetical := ""
		if status == loader.Dropped {
			hypothetical = "; there it would drop it: " + detail
		}
		return w.Muted.Render("○"), "never looks there", "it reads " + strings.Join(fate.Instead, ", ") + hypothetical
	}
	mark, style := w.Status(status)
	return style.Render(mark), does, detail
}

func cause(c *loader.Copy) string {
	for _, f := range c.Findings() {
		if f.Rule != rules.BrokenOverride {
			return f.Message
		}
	}
	return ""
}

// Fates gives each agent a line.
func (w Writer) Fates(fates []workspace.Fate) (lines []string) {
	for _, fate := range fates {
		mark, does, detail := w.outcome(fate)
		if detail != "" {
			detail = ": " + detail
		}
		if fate.Agent.Trust == loader.Modelled {
			detail += " (" + string(loader.Modelled) + ")"
		}
		lines = append(lines, mark+" "+text.Fit(fate.Agent.Name, 16)+text.Hang+does+w.Muted.Render(text.Brief(detail, longestValue)))
	}
	return lines
}

// FatesInBrief puts the agents that do the same on one line.
func (w Writer) FatesInBrief(c *loader.Copy, fates []workspace.Fate) (lines []string) {
	own := cause(c)
	var outcomes []string
	agents := map[string][]string{}
	for _, fate := range fates {
		mark, does, detail := w.outcome(fate)
		outcome := mark + " " + does
		// The page opens with the current agent's own cause.
		if fate.Instead == nil && fate.Copy != nil && fate.Copy.Status == loader.Dropped && detail != own {
			outcome += " (" + text.Brief(detail, 200) + ")"
		}
		if agents[outcome] == nil {
			outcomes = append(outcomes, outcome)
		}
		agents[outcome] = append(agents[outcome], fate.Agent.Name)
	}
	label := "agents"
	for _, outcome := range outcomes {
		lines, label = append(lines, w.Field(label, outcome+w.Muted.Render(": "+strings.Join(agents[outcome], ", ")))), ""
	}
	return lines
}
