package report

import (
	"iter"
	"slices"
	"strings"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/rules"
	"github.com/skillscope/skillscope/prompt/tokens"
	"github.com/skillscope/skillscope/ui/internal/project/detect"
	"github.com/skillscope/skillscope/ui/internal/term/text"
)

// widestColumn bounds the padding of a column, so that one long cell does not widen every row.
const widestColumn = 40

func padded(s string, width int) string {
	return s + strings.Repeat(" ", max(width-text.Width(s), 0)+2)
}

// Table yields a heading, and a row for every copy, by name. With a cost, it has a column of tokens.
func (w Writer) Table(snapshot *loader.Snapshot, cost *tokens.Breakdown) iter.Seq[string] {
	groups := slices.Clone(snapshot.Groups)
	slices.SortFunc(groups, func(a, b loader.Group) int { return strings.Compare(a.Name, b.Name) })
	sourceWidth := len("SOURCE")
	for _, source := range snapshot.Sources {
		sourceWidth = max(sourceWidth, min(text.Width(text.Line(source.Title)), widestColumn))
	}
	if w.Room > 0 {
		sourceWidth = min(sourceWidth, max(w.Room/5, len("SOURCE")))
	}
	all := make([]string, len(groups))
	for i, group := range groups {
		all[i] = group.Name
	}
	const statusHeading = "  STATUS    "
	names := w.NameColumn("NAME", all, len(statusHeading)+2+sourceWidth+2)
	// Styling takes longer than all else, so each status and source is styled once.
	statuses, sources := map[string]string{}, make([]string, len(snapshot.Sources))
	for i, source := range snapshot.Sources {
		title := text.Line(source.Title)
		if w.Room > 0 {
			title = text.Clip(title, sourceWidth)
		}
		sources[i] = w.Muted.Render(padded(title, sourceWidth))
	}
	return func(yield func(string) bool) {
		heading := statusHeading + names.Cell("NAME") + "  " + padded("SOURCE", sourceWidth)
		if cost != nil {
			heading += "TOKENS  "
		}
		if !yield(w.Muted.Render(heading + "DESCRIPTION")) {
			return
		}
		for _, group := range groups {
			for _, c := range group.Copies {
				mark, style, word := w.Standing(c)
				if statuses[word] == "" {
					statuses[word] = style.Render(mark + " " + text.Fit(word, 10))
				}
				status, source := statuses[word], sources[c.Source]
				if cost != nil {
					source += text.Right(text.Number(cost.BySkill[c.Skill]), len("TOKENS")) + "  "
				}
				if !yield(status + names.Cell(c.Name) + "  " + source + w.summary(c)) {
					return
				}
			}
		}
	}
}

// summary is a copy's description behind its gravest problem, or the cause alone if it does not load.
func (w Writer) summary(c *loader.Copy) string {
	summary := text.Line(c.Description)
	findings := w.Reporting.Findings(c)
	at := slices.IndexFunc(findings, func(f loader.Finding) bool { return f.Rule != rules.BrokenOverride })
	if at >= 0 && findings[at].Severity != rules.Note {
		gravest := findings[at]
		mark, style := w.Severity(gravest.Severity)
		summary = style.Render(mark+" "+string(gravest.Rule)) + " " + summary
		if c.Status == loader.Dropped || c.Status == loader.Ignored {
			summary = style.Render(string(gravest.Rule) + ": " + text.Line(gravest.Message))
		}
	}
	switch r := c.Restriction(); {
	case c.Status != loader.Active || r.Outcome == loader.Listed || r.ByDefault:
		return summary
	case r.Outcome == loader.Hidden:
		return w.Muted.Render("(hidden from the model) ") + summary
	}
	return w.Muted.Render("("+Exposure(c)+") ") + summary
}

// AgentLabel names an agent, with a word of warning unless it is verified.
func AgentLabel(agent loader.Agent) string {
	if agent.Trust != loader.Verified {
		return detect.AgentTitle(agent) + " (" + string(agent.Trust) + ")"
	}
	return detect.AgentTitle(agent)
}
