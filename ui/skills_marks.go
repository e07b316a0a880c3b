package ui

import (
	"strconv"
	"strings"

	"charm.land/lipgloss/v2"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/ui/internal/report"
	"github.com/skillscope/skillscope/ui/internal/term/search"
	"github.com/skillscope/skillscope/ui/internal/term/text"
)

// markList gathers the marks of a row, in full and for a row that is short of room.
type markList struct{ full, brief []string }

// add takes a mark, and the words that may follow it.
func (m *markList) add(style lipgloss.Style, mark, words string) {
	m.brief = append(m.brief, style.Render(mark))
	m.full = append(m.full, style.Render(strings.TrimSpace(mark+" "+words)))
}

func (m *markList) both() (full, brief string) {
	return strings.Join(m.full, " "), strings.Join(m.brief, " ")
}

// isRestricted leaves out what the agent does to every skill, which would mark every row.
func isRestricted(c *loader.Copy) bool {
	r := c.Restriction()
	return r.Outcome != loader.Listed && !r.ByDefault
}

func (l *skillList) marks(row listRow) (full, brief string) {
	var marks markList
	c, has := row.copy, func(trait search.Trait) bool { return row.hit.Traits&trait != 0 }
	if state, isTried := l.triedState(c); isTried {
		marks.add(l.Accent, "→ "+report.State(state), "")
		return marks.both()
	}
	switch mark, style, word := l.Standing(c); {
	case c.Status == loader.Shadowed:
		marks.add(style, mark, text.Brief(l.from.Sources[c.ShadowedBy.Source].Title, 40))
		return marks.both()
	case isOff(c):
		marks.add(l.Muted, word, "")
	case c.Status != loader.Active, isRestricted(c) && !has(search.Error):
		marks.add(style, mark, word)
	case has(search.Error):
		marks.add(l.Bad, "✗", "")
	case has(search.Warning):
		marks.add(l.Warning, "!", "")
	}
	if verdict := l.lib.verdict; verdict != nil && verdict.warnsOf[c.RealPath()] && !has(search.Error|search.Warning) {
		marks.add(l.Warning, "!", "")
	}
	if c != row.hit.Lead() {
		return marks.both()
	}
	if count := row.hit.Overrides; count > 0 {
		marks.add(l.Second, "▲"+strconv.Itoa(count), "")
	}
	if changes := l.from.compared.changesTo(c.Name); changes != nil {
		mark, style := l.Kind(changes[0].Kind)
		marks.add(style, mark, "")
	} else if has(search.Changed) {
		marks.add(l.Warning, "≠", "")
	}
	if has(search.New) {
		marks.add(l.Good, "new", "")
	}
	return marks.both()
}

func (l *skillList) headingMarks(s *section) (full, brief string) {
	var marks markList
	switch state, isTried := l.triedPluginState(s.Plugin); {
	case isTried:
		marks.add(l.Accent, "→ "+report.State(state), "")
	case s.Plugin != nil && s.Plugin.IsOff:
		marks.add(l.Muted, "off", "")
	case s.worst&search.Error != 0:
		marks.add(l.Bad, "✗", "")
	case s.worst&search.Warning != 0:
		marks.add(l.Warning, "!", "")
	case s.partial > 0:
		marks.add(l.Warning, "◐"+strconv.Itoa(s.partial), "")
	}
	if update := l.from.updates.Of(s.Plugin); update != nil && update.HasNewVersion() {
		marks.add(l.Second, "↑", text.Brief(update.Available(), 24))
	} else if update != nil {
		marks.add(l.Second, "↑", "stale")
	}
	if s.newRows > 0 && !l.isOpen(s) {
		marks.add(l.Good, "new", "")
	}
	return marks.both()
}

// markInWords explains the marks of the current row, for the pane's lower border.
func (l *skillList) markInWords(row listRow) string {
	switch c := row.copy; {
	case c == nil && row.section != nil && row.section.partial > 0:
		return "◐ the budget cuts " + text.Number(row.section.partial)
	case c == nil:
	case c.Status == loader.Shadowed:
		return "▽ loses to " + text.Brief(l.from.Place(c.ShadowedBy), 60)
	case c.Status == loader.Active && !isOff(c) && isRestricted(c):
		return report.Exposure(c)
	case row.hit.Overrides > 0:
		return "▲ wins over " + strconv.Itoa(row.hit.Overrides)
	}
	return ""
}
