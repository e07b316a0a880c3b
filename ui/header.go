package ui

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/ui/internal/project/detect"
	"github.com/skillscope/skillscope/ui/internal/report"
	"github.com/skillscope/skillscope/ui/internal/term/text"
	"github.com/skillscope/skillscope/ui/internal/term/widget"
)

const (
	newsKey          = "U"
	headerHeight     = 2
	mostSourcesNamed = 12
	// mostSourcesMeasured bounds the work of listing sources on one row, or of sizing a column for their labels.
	mostSourcesMeasured = 50
)

func firstSources(snapshot *loader.Snapshot) []loader.SourceState {
	return snapshot.Sources[:min(len(snapshot.Sources), mostSourcesMeasured)]
}

func (m *model) header() []string {
	tabs := m.brand() + strings.Join(m.tabs(), "")
	agent := m.lib.setup.Library.Agent
	title := strings.Join(m.agentLabels(), "")
	topRight := title + m.Muted.Render(" · ") + m.fidelity() + " "
	lowerLeft := m.sourceChain()
	// Where the first row is short of room, how exact the prompt is matters more than the sources' names.
	if text.Width(tabs)+text.Width(topRight) >= m.width {
		topRight = title + " "
		if text.Width(tabs+topRight) >= m.width { // the tabs are keys, so the title gives way
			topRight, lowerLeft = "", title
		} else if m.front.tab().stressFidelity || agent.Trust != loader.Verified || m.loaded() &&
			m.lib.shown.sent != nil {
			lowerLeft = m.fidelity()
		}
	}
	if news := m.news(); news != "" && text.Width(topRight) > text.Width(title)+1 {
		lowerLeft = news
	} else if news != "" && topRight == "" {
		lowerLeft = title + "  " + news
	} else if news != "" {
		lowerLeft = news + "   " + m.briefFidelity()
	}
	totals := m.totals(false)
	if m.width-text.Width(totals)-3 < min(text.Width(lowerLeft), max(30, text.Width(m.news())+12)) {
		totals = m.totals(true)
	}
	return []string{text.Spread(tabs, topRight, m.width), text.Spread(" "+lowerLeft, " "+totals+" ", m.width)}
}

// agentLabels has a label for each of the project's agents, where there is room, and otherwise only the one shown.
func (m *model) agentLabels() []string {
	setup := m.lib.setup
	own := m.Second.Render(detect.AgentTitle(setup.Library.Agent))
	if profile := setup.ProfileName(); profile != "" {
		own = m.Accent.Render(text.Clip(text.Line(profile), 20)) + m.Muted.Render(" · ") + own
	}
	at := slices.Index(setup.Choice.Project.Names, setup.Choice.Name)
	if at < 0 || len(setup.Choice.Project.Names) == 1 {
		return []string{own}
	}
	var labels []string
	for _, name := range setup.Choice.Project.Names {
		labels = append(labels, m.Muted.Render(" "+detect.Titles(name)+" "))
	}
	labels[at] = m.Second.Render(" ▸") + own + " "
	if text.Width(m.brand()+strings.Join(slices.Concat(m.tabs(), labels), "")) >= m.width-1 {
		return []string{own + m.Muted.Render(fmt.Sprintf(" %d/%d", at+1, len(labels)))}
	}
	return labels
}

// clickAgent takes the column of a click on the first row.
func (m *model) clickAgent(x int) {
	labels := m.agentLabels()
	row := ansi.Strip(m.header()[0])
	before, _, _ := strings.Cut(row, ansi.Strip(strings.Join(labels, "")))
	if at := widget.LabelAt(labels, x-text.Width(before)); at >= 0 && len(labels) > 1 {
		m.showAgent(m.lib.setup.Choice.Project.Names[at])
	}
}

func (m *model) brand() string {
	if m.width < twoPanesFrom {
		return " "
	}
	return " " + m.Title.Render("skill") + m.Second.Bold(true).Render("scope") + "  "
}

func (m *model) tabs() []string {
	labels := make([]string, len(m.screens))
	for i, s := range m.screens {
		t := s.tab()
		number, label := fmt.Sprintf(" %d ", i+1), t.name
		if t.problems > 0 {
			label += " (" + text.Number(t.problems) + ")"
		}
		switch {
		case s == m.front:
			labels[i] = m.Badge.Render(number + label + " ")
		case t.problems > 0:
			_, alarm := m.Severity(t.worst)
			labels[i] = m.Muted.Render(number) + alarm.Render(label) + " "
		default:
			labels[i] = m.Muted.Render(number) + label + " "
		}
	}
	return labels
}

// fidelity says in a word or two how exact the prompt is.
func (m *model) fidelity() string {
	shown := m.lib.shown
	switch {
	case shown == nil || !shown.complete:
		return m.Muted.Render("loading")
	case shown.doubt != nil:
		return m.Bad.Render("incomplete")
	case shown.sent != nil && m.isTrying():
		return m.Accent.Render("a trial")
	case shown.sent != nil && shown.sent.Empty():
		return m.SentMark(shown.sent, time.Now())
	case shown.sent != nil:
		return m.SentMark(shown.sent, time.Now()) + m.Muted.Render(" · L shows")
	case m.Reporting.Fidelity.IsExact():
		return m.Good.Render(m.Reporting.Fidelity.Short())
	}
	return m.Muted.Render(m.Reporting.Fidelity.Short())
}

// briefFidelity leaves out when the listing was sent.
func (m *model) briefFidelity() string {
	if shown := m.lib.shown; shown.sent != nil && shown.complete && shown.doubt == nil && !m.isTrying() {
		return m.SentInBrief(shown.sent)
	}
	return m.fidelity()
}

// news says what has an update and what is new, or is "".
func (m *model) news() string {
	if !m.loaded() {
		return ""
	}
	var parts []string
	update, skills := "plugin update", text.Count(m.lib.shown.newNames, "new skill")
	if m.width < twoPanesFrom {
		update, skills = "update", text.Number(m.lib.shown.newNames)+" new"
	}
	if count := len(m.lib.shown.updates); count > 0 {
		parts = append(parts, m.Second.Render("↑ "+text.Count(count, update)))
	}
	if m.lib.shown.newNames > 0 {
		parts = append(parts, m.Good.Render(skills))
	}
	if parts == nil {
		return ""
	}
	return strings.Join(parts, m.Muted.Render(" · ")) + " " + m.Accent.Render(newsKey)
}

// sourceChain is the sources, lowest priority first.
func (m *model) sourceChain() string {
	if !m.loaded() {
		return ""
	}
	if sources := m.lib.shown.Sources; len(sources) > mostSourcesNamed {
		return m.manySources(sources)
	}
	var labels []string
	for _, source := range firstSources(m.lib.shown.Snapshot) {
		if source.Missing && source.Optional {
			continue
		}
		label := text.Brief(source.Title, 100)
		switch {
		case source.Error != "":
			label = m.Bad.Render("✗ " + label)
		case source.Missing || source.Loading:
			label = m.Muted.Render(label)
		}
		labels = append(labels, label)
	}
	return strings.Join(slices.Compact(labels), m.Muted.Render(" › "))
}

func (m *model) manySources(sources []loader.SourceState) string {
	line := text.Count(len(sources), "source")
	if failed := m.lib.shown.failedSources; failed > 0 {
		line += m.Bad.Render(" ✗ " + text.Number(failed) + " failed")
	}
	return line + m.Muted.Render("  "+text.Brief(sources[0].Title, 100)+" › … › "+
		text.Brief(sources[len(sources)-1].Title, 100))
}

// totals are the counts and the cost. The brief ones leave out shadowed and ignored copies.
func (m *model) totals(brief bool) string {
	shown, cost := m.lib.shown, m.lib.cost
	switch {
	case shown == nil:
		return ""
	case !shown.complete:
		return m.loadProgress()
	}
	counts := shown.Counts()
	if brief {
		counts.Shadowed, counts.Ignored = 0, 0
	}
	lead := m.CountsOf(counts, shown.keptBack) + m.Muted.Render(" · ")
	if brief {
		counts.Active -= shown.keptBack
		lead = m.Counts(counts) + m.Muted.Render(" · ")
	}
	switch {
	case cost == nil:
		return lead + m.Muted.Render("counting…")
	case m.Reporting.Budget > 0 && cost.Total > m.Reporting.Budget, shown.Budget.IsExceeded():
		return lead + m.Bad.Render("✗ over budget")
	}
	return lead + report.Tokens(cost.Total)
}

func (m *model) loadProgress() string {
	const cells = 12
	read, all := 0, 0
	for _, source := range m.lib.shown.Sources {
		read += source.Read
		all += source.Children
	}
	filled := read * cells / (all + 1)
	bar := m.Accent.Render(strings.Repeat("━", filled)) + m.Border.Render(strings.Repeat("─", cells-filled))
	return bar + " " + text.Number(read) + " of " + text.Number(all) + m.Muted.Render(" read · esc cancels")
}

// longestLabel sizes a column of the sources' labels, in bytes.
func longestLabel(snapshot *loader.Snapshot) (longest int) {
	for _, source := range firstSources(snapshot) {
		longest = max(longest, len(source.Title))
	}
	return longest
}
