package ui

import (
	"errors"
	"fmt"
	"strings"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/rules"
	"github.com/skillscope/skillscope/ui/internal/report"
	"github.com/skillscope/skillscope/ui/internal/text"
	"github.com/skillscope/skillscope/ui/internal/workspace"
)

const headerHeight = 2

func (m *model) brand() string {
	if m.width < twoPanesFrom {
		return " "
	}
	return " " + m.Title.Render("skill") + m.Second.Bold(true).Render("scope") + "  "
}

func (m *model) tabs() []string {
	labels := []string{"Skills", "Layers", "Prompt", "Problems"}
	worst := rules.Note
	if m.shown != nil {
		if n := countProblems(m.shown.problems); n > 0 {
			labels[problemsScreen] += " (" + text.Number(n) + ")"
			worst = m.shown.problems[0].severity
		}
	}
	for i, label := range labels {
		number := fmt.Sprintf(" %d ", i+1)
		switch _, alarm := m.Severity(worst); {
		case screen(i) == m.screen:
			labels[i] = m.Badge.Render(number + label + " ")
		case screen(i) == problemsScreen && worst != rules.Note:
			labels[i] = m.Muted.Render(number) + alarm.Render(label) + " "
		default:
			labels[i] = m.Muted.Render(number) + label + " "
		}
	}
	return labels
}

func (m *model) header() []string {
	left := m.brand() + strings.Join(m.tabs(), "")
	agent, fidelity := m.Second.Render(workspace.Title(m.Workspace.Library.Agent)), m.Muted.Render(m.Workspace.Fidelity.Short)
	switch {
	case m.shown == nil || !m.shown.complete:
		fidelity = m.Muted.Render("loading")
	case m.shown.unknown != nil:
		fidelity = m.Bad.Render("incomplete")
	case m.Workspace.Fidelity.Exact:
		fidelity = m.Good.Render(m.Workspace.Fidelity.Short)
	}
	right, chain := agent+m.Muted.Render(" · ")+fidelity+" ", m.chain()
	// Where the first row is short of room, how exact the prompt is matters more than the sources' names.
	if text.Width(left)+text.Width(right) >= m.width {
		if right = agent + " "; m.screen == promptScreen || m.Workspace.Library.Agent.Trust != loader.Verified {
			chain = fidelity
		}
	}
	totals := m.totals(false)
	if room := m.width - text.Width(totals) - 3; room < min(text.Width(chain), 30) {
		totals = m.totals(true)
	}
	return []string{text.Spread(left, right, m.width), text.Spread(" "+chain, " "+totals+" ", m.width)}
}

// chain is the sources, lowest priority first.
func (m *model) chain() string {
	if m.shown == nil {
		return ""
	}
	var labels []string
	for _, source := range m.shown.Sources[:min(len(m.shown.Sources), 50)] {
		switch label := text.Brief(source.Label, 100); {
		case source.Error != "":
			labels = append(labels, m.Bad.Render("✗ "+label))
		case source.Missing || source.Loading:
			labels = append(labels, m.Muted.Render(label))
		default:
			labels = append(labels, label)
		}
	}
	return strings.Join(labels, m.Muted.Render(" › "))
}

// totals are the counts and the cost. The brief ones leave out shadowed and ignored copies.
func (m *model) totals(brief bool) string {
	switch {
	case m.shown == nil:
		return ""
	case !m.shown.complete:
		read, all := 0, 0
		for _, source := range m.shown.Sources {
			read, all = read+source.Read, all+source.Children
		}
		const cells = 12
		filled := read * cells / max(all+1, 1)
		return m.Accent.Render(strings.Repeat("━", filled)) + m.Border.Render(strings.Repeat("─", cells-filled)) +
			" " + text.Number(read) + " of " + text.Number(all) + m.Muted.Render(" read · esc cancels")
	}
	counts := m.shown.Counts()
	if brief {
		counts.Shadowed, counts.Ignored = 0, 0
	}
	lead := m.Counts(counts) + m.Muted.Render(" · ")
	switch {
	case m.cost == nil:
		return lead + m.Muted.Render("counting…")
	case m.Workspace.Budget > 0 && m.cost.Total > m.Workspace.Budget:
		return lead + m.Bad.Render("✗ "+report.Tokens(m.cost.Total))
	}
	return lead + report.Tokens(m.cost.Total)
}

// allNotices are the things to know about the whole view, gravest first.
func (m *model) allNotices() (lines []string) {
	if t := m.shown; t != nil {
		if errors.Is(t.unknown, loader.ErrIncomplete) {
			lines = append(lines, m.Bad.Render("✗ "+text.Brief(t.unknown.Error(), 600))+m.Muted.Render(" · r tries again"))
		} else if t.unknown != nil {
			lines = append(lines, m.Bad.Render("✗ the agent would not send this prompt: "+text.Brief(t.unknown.Error(), 600)))
		}
		if m.layers.trial() != nil {
			lines = append(lines, m.Warning.Bold(true).Render("⇅ trial order")+m.Warning.Render(": "+text.Count(len(t.upsets), "winner")+" changed")+
				m.Muted.Render(" · press 0 to reset, Y to copy the command"))
		}
		if t.diff != nil {
			line := text.Count(len(t.diff.Changes), "change") + " against " + text.Line(m.Workspace.Options.Against)
			if m.cost != nil {
				line += ", " + report.TokenChange(m.baselineTokens, m.cost.Total)
			}
			lines = append(lines, m.Note.Render("~ "+line)+m.Muted.Render(" · search is:changed to list them"))
			if m.baseline.Caveat != "" {
				lines = append(lines, m.Warning.Render("! "+text.Brief(m.baseline.Caveat, 600)))
			}
		}
		if len(t.stale) > 0 {
			lines = append(lines, m.Warning.Render("≠ the thread's cached list differs from its files in "+text.Count(len(t.stale), "skill"))+m.Muted.Render(" · ? lists them"))
		}
	}
	if m.watchTrouble != "" {
		lines = append(lines, m.Warning.Render("! "+m.watchTrouble))
	}
	for _, notice := range m.Workspace.Notices {
		lines = append(lines, m.Note.Render("· "+text.Brief(notice, 2000)))
	}
	return lines
}

// notices are those that there is room for. The help has them all, in full.
func (m *model) notices() []string {
	lines := m.allNotices()
	lines = lines[:min(len(lines), m.height/8)]
	for i, line := range lines {
		lines[i] = text.Fit(" "+line, m.width)
	}
	return lines
}

// footer returns the last row, and the cursor's column if the user is typing.
func (m *model) footer() (string, int) {
	switch {
	case m.input.Focused():
		typed := []rune(m.input.Value())
		before := " " + m.Title.Render("/") + " " + text.Line(string(typed[:m.input.Position()]))
		hint := "is:dropped is:shadowed is:warning source:LABEL in:body"
		if m.screen == promptScreen {
			hint = "enter keeps it, then n and N"
		}
		line := before + text.Line(string(typed[m.input.Position():]))
		if text.Width(line)+len(hint)+3 > m.width {
			hint = ""
		}
		return text.Spread(line, m.Muted.Render(hint)+" ", m.width), text.Width(before)
	case m.message != "":
		return text.Fit(" "+m.message, m.width), 0
	}
	return m.hints(), 0
}
