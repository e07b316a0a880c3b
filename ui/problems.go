package ui

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/rules"
	"github.com/skillscope/skillscope/ui/internal/text"
)

// ruleGroup is the findings of one rule at one severity.
type ruleGroup struct {
	groupKey
	items []problem
	// longestPlace sizes the column of places, in bytes.
	longestPlace int
}

type groupKey struct {
	severity rules.Severity
	rule     rules.Rule
}

type problem struct {
	*loader.Finding
	// about is nil for a problem with a source.
	about *loader.Copy
}

const widestPlace = 44

func (p problem) place(snapshot *loader.Snapshot) string {
	place := p.Path
	if p.about != nil {
		place = snapshot.Place(p.about)
	}
	if p.Line > 0 {
		place += ":" + strconv.Itoa(p.Line)
	}
	return place
}

func groupProblems(snapshot *loader.Snapshot, reports func(rules.Rule) bool) (groups []ruleGroup) {
	at := map[groupKey]int{}
	for f, about := range snapshot.Findings() {
		if !reports(f.Rule) {
			continue
		}
		key := groupKey{f.Severity, f.Rule}
		if _, known := at[key]; !known {
			at[key], groups = len(groups), append(groups, ruleGroup{groupKey: key})
		}
		group, p := &groups[at[key]], problem{f, about}
		if group.items = append(group.items, p); group.longestPlace < widestPlace {
			group.longestPlace = max(group.longestPlace, len(p.place(snapshot)))
		}
	}
	all := rules.All()
	slices.SortFunc(groups, func(a, b ruleGroup) int {
		return cmp.Or(b.severity.Rank()-a.severity.Rank(), slices.Index(all, a.rule)-slices.Index(all, b.rule))
	})
	return groups
}

// countProblems leaves out the notes.
func countProblems(groups []ruleGroup) (n int) {
	for _, group := range groups {
		if group.severity != rules.Note {
			n += len(group.items)
		}
	}
	return n
}

// problemList is the Problems screen.
type problemList struct {
	cursor
	// toggled has the groups that are not folded as they were at first.
	toggled map[groupKey]bool
	pager   pager
}

func (l *problemList) visible(group *ruleGroup) int {
	if folded := (group.severity == rules.Note) != l.toggled[group.groupKey]; folded {
		return 0
	}
	return len(group.items)
}

func (m *model) problemRows() (n int) {
	for i := range m.shown.problems {
		n += 1 + m.problems.visible(&m.shown.problems[i])
	}
	return n
}

// problemAt returns a row's group, and its problem unless the row is the heading.
func (m *model) problemAt(row int) (*ruleGroup, *problem) {
	for i := range m.shown.problems {
		group := &m.shown.problems[i]
		if row == 0 {
			return group, nil
		} else if row <= m.problems.visible(group) {
			return group, &group.items[row-1]
		}
		row -= 1 + m.problems.visible(group)
	}
	return nil, nil
}

func (m *model) openProblem() {
	l := &m.problems
	switch group, p := m.problemAt(l.at); {
	case group == nil:
	case p == nil:
		if l.toggled == nil {
			l.toggled = map[groupKey]bool{}
		}
		l.toggled[group.groupKey] = !l.toggled[group.groupKey]
	case p.about == nil:
		m.focus[problemsScreen] = 1
	default:
		m.openSkill(p.about, sourceView, p.Line)
	}
}

func (m *model) problemsPane() pane {
	l, count := &m.problems, m.problemRows()
	return pane{
		title: m.Title.Render("Problems"),
		draw: func(in size) ([]string, string) {
			if count == 0 {
				return []string{m.Good.Render("✓") + " No problems."}, ""
			}
			rows := l.window(count, in.height, func(i int, selected bool) string { return m.row(m.problemRow(i, in.width), selected, in.width) })
			return rows, l.position(count)
		},
		move: func(delta int, _ size) { l.move(delta, count); l.pager = pager{} },
		click: func(_, y int, _ size) {
			if l.pager = (pager{}); l.pick(y, count) {
				m.openProblem()
			}
		},
		enter: m.openProblem,
	}
}

func (m *model) problemRow(row, width int) string {
	group, p := m.problemAt(row)
	mark, style := m.Severity(group.severity)
	if p == nil {
		fold := "▾"
		if m.problems.visible(group) == 0 {
			fold = "▸"
		}
		return m.Muted.Render(fold) + " " + style.Bold(true).Render(mark+" "+string(group.rule)) + " " + m.Muted.Render(text.Count(len(group.items), string(group.severity)))
	}
	message := p.Message
	if p.about != nil {
		message = strings.TrimPrefix(message, m.shown.Place(p.about)+" is ")
	}
	return "    " + text.Fit(text.Brief(p.place(m.shown.Snapshot), 300), min(width/2, widestPlace, group.longestPlace)) + "  " + m.Muted.Render(text.Brief(message, 300))
}

func (m *model) findingPane() pane {
	group, p := m.problemAt(m.problems.at)
	title, lines := "", []string{}
	if p != nil {
		w := m.In(m.rects()[1].inside().width)
		shown := w.Finding(p.Finding, "")
		if p.Rule == rules.BrokenOverride { // its causes have the fixes
			shown = w.Findings(p.about, false)
		}
		lines = append(append(lines, m.Strong.Render(text.Line(m.Workspace.Openable(p.Path))), ""), shown...)
		lines = append(lines, "", m.Muted.Render(group.rule.Summary()))
	} else if group != nil {
		lines = append(lines, group.rule.Summary(), "", m.Good.Render("fix")+" "+text.Hang+group.rule.Remedy())
	}
	if group != nil {
		title = m.Title.Render(string(group.rule))
		lines = append(lines, "", m.Muted.Render("To switch it off: --disable "+string(group.rule)))
	}
	built := m.problems.pager.pane(title, func(int) content { return linesOf(lines) })
	if p != nil && p.about != nil {
		built.enter = m.openProblem
	}
	return built
}
