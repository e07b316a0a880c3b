package ui

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/ui/internal/report"
	"github.com/skillscope/skillscope/ui/internal/search"
	"github.com/skillscope/skillscope/ui/internal/text"
)

// skillList is the Skills screen's list: a row for each name.
type skillList struct {
	cursor
	// from is the tally that the hits belong to. It trails the newest while a search runs.
	from  *tally
	hits  []search.Hit
	query search.Query
	typed string
	// selected is the name to stay on when the rows change.
	selected  string
	progress  string
	byCost    bool
	searching lane
}

func (l *skillList) current() *search.Hit {
	if l.at < len(l.hits) {
		return &l.hits[l.at]
	}
	return nil
}

func (l *skillList) moveTo(at int) {
	if l.move(at-l.at, len(l.hits)); l.current() != nil {
		l.selected = l.current().Name
	}
}

func (l *skillList) fill(from *tally, query search.Query, hits []search.Hit, progress string) {
	l.from, l.query, l.hits, l.progress = from, query, hits, progress
	group := from.Group(l.selected)
	switch at := slices.IndexFunc(hits, func(h search.Hit) bool { return h.Group == group }); {
	case at >= 0:
		l.top, l.at = l.top+at-l.at, at
	case l.selected == "":
		l.at = 0
	}
	// While rows are still arriving, the selected name may yet come.
	if l.move(0, len(hits)); from.complete && progress == "" {
		l.moveTo(l.at)
	}
}

func (m *model) toggleSort() {
	m.skills.byCost, m.skills.selected = !m.skills.byCost, ""
	m.search()
}

// openSkill shows one copy on the Skills screen, at a line of its source if that is not 0.
func (m *model) openSkill(c *loader.Copy, view detailView, line int) {
	m.screen, m.focus[skillsScreen], m.skills.selected = skillsScreen, 1, c.Name
	m.detail.view, m.detail.file, m.detail.chosen, m.detail.target = view, nil, copyID{c.Name, c.Source, c.Relative}, line
	m.detail.subject = subject{}
	if at := slices.IndexFunc(m.skills.hits, func(h search.Hit) bool { return h.Name == c.Name }); at >= 0 {
		m.skills.moveTo(at)
		return
	}
	m.skills.typed, m.skills.hits = "", nil
	m.search()
}

func (m *model) listPane() pane {
	l := &m.skills
	title := m.Title.Render("Skills")
	if l.byCost {
		title += m.Muted.Render(" by cost")
	}
	if l.typed != "" {
		title += " " + m.Accent.Render("/") + " " + text.Line(l.typed)
	}
	open := func() {
		if hit := l.current(); hit != nil && hit.Match != nil {
			m.openSkill(hit.Lead(), sourceView, hit.Match.Line)
		} else if hit != nil {
			m.focus[skillsScreen] = 1
		}
	}
	rowsEach := 1
	if l.query.InBodies && len(l.query.Words) > 0 {
		rowsEach = 2
	}
	return pane{
		title: title,
		draw: func(in size) ([]string, string) {
			if len(l.hits) == 0 {
				return text.Wrap(m.Muted.Render(m.whyNoRows()), in.width), l.progress
			}
			rows := l.window(len(l.hits), max(in.height/rowsEach, 1), func(i int, selected bool) string { return m.skillRow(l.hits[i], selected, in.width) })
			return strings.Split(strings.Join(rows, "\n"), "\n"), strings.TrimPrefix(l.progress+" · "+l.position(len(l.hits)), " · ")
		},
		move: func(delta int, _ size) { l.moveTo(l.at + delta) },
		click: func(_, y int, _ size) {
			if y >= 0 && l.pick(y/rowsEach, len(l.hits)) {
				open()
			}
			l.moveTo(l.at)
		},
		enter: open,
	}
}

func (m *model) whyNoRows() string {
	switch l := &m.skills; {
	case l.from == nil || !l.from.complete || l.progress != "":
		return "Looking…"
	case l.typed == "":
		return l.from.Agent.Name + " finds no skill in these sources. Press 2 to see where it looked, or a to try another agent."
	case l.query.InBodies:
		return cmp.Or(l.query.Problem, "No file holds all of these words.")
	}
	return cmp.Or(m.skills.query.Problem, "No name or description matches. Add in:body to search within the files.")
}

func (m *model) skillRow(hit search.Hit, selected bool, width int) string {
	const marksWidth, costWidth, describedFrom = 6, 5, 70
	lead := hit.Lead()
	labelWidth := 0
	for _, source := range m.skills.from.Sources[:min(len(m.skills.from.Sources), 50)] {
		labelWidth = max(labelWidth, min(len(source.Label), 16, width/4))
	}
	name := m.highlight(report.Name(hit.Name), m.skills.query.Words)
	if hit.Winner == nil {
		name = text.Under(m.Muted.Italic(true), name)
	} else if selected {
		name = text.Under(m.Strong, name)
	}
	cost := ""
	if m.cost != nil && m.cost.BySkill[lead.Skill] > 0 {
		cost = strconv.Itoa(m.cost.BySkill[lead.Skill])
	}
	room := width - 2 - labelWidth - marksWidth - costWidth - 2
	if width >= describedFrom {
		nameWidth := min(room*3/5, 34, m.skills.from.longestName+1)
		name = text.Fit(name, nameWidth) + " " + text.Under(m.Muted, m.highlight(text.Brief(lead.Description, 300), m.skills.query.Words))
	}
	row := m.row(text.Fit(name, room)+" "+m.Muted.Render(text.Fit(text.Brief(m.skills.from.Sources[lead.Source].Label, 100), labelWidth))+" "+
		text.Fit(m.marks(hit.Row), marksWidth)+m.Muted.Render(text.Right(cost, costWidth)), selected, width)
	if hit.Match != nil {
		row += "\n" + m.Muted.Render(text.Right(strconv.Itoa(hit.Match.Line), 7)) + " " + m.highlight(text.Line(hit.Match.Text), m.skills.query.Words)
	}
	return row
}

func (m *model) marks(row *search.Row) string {
	var marks []string
	switch {
	case row.Traits&search.Error != 0 || row.Winner == nil && row.Traits&search.Dropped != 0:
		marks = append(marks, m.Bad.Render("✗"))
	case row.Winner == nil || row.Traits&search.Hidden != 0:
		marks = append(marks, m.Warning.Render("○"))
	case row.Traits&search.Warning != 0:
		marks = append(marks, m.Warning.Render("!"))
	}
	if row.Overrides > 0 {
		marks = append(marks, m.Second.Render("▲"+strconv.Itoa(row.Overrides)))
	}
	if changes := m.skills.from.changes[row.Name]; changes != nil {
		mark, style := m.Kind(changes[0].Kind)
		marks = append(marks, style.Render(mark))
	} else if row.Traits&search.Changed != 0 {
		marks = append(marks, m.Warning.Render("≠"))
	}
	return strings.Join(marks, " ")
}
