package ui

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/matrix"
	"github.com/skillscope/skillscope/loader/rules"
	"github.com/skillscope/skillscope/ui/internal/repair"
	"github.com/skillscope/skillscope/ui/internal/report"
	"github.com/skillscope/skillscope/ui/internal/term/lane"
	"github.com/skillscope/skillscope/ui/internal/term/text"
	"github.com/skillscope/skillscope/ui/internal/term/widget"
)

// problemsScreen lists the findings by severity and rule, and beside them explains the current one.
type problemsScreen struct {
	screenBase
	cursor widget.Cursor
	// toggled has the groups that are not folded as they were at first.
	toggled map[groupKey]bool
	pager   widget.Pager
	// found are the groups that the search leaves of foundIn, and searched what it was last asked of.
	found             []ruleGroup
	foundIn, searched *verdict
	searching         lane.Lane
}

func newProblemsScreen(shared *session) *problemsScreen {
	s := &problemsScreen{screenBase: screenBase{session: shared}, toggled: map[groupKey]bool{}}
	s.query.advice, s.query.changed = "words of a rule, a place or a message", func() { s.searched = nil }
	return s
}

func (s *problemsScreen) tab() tab {
	t := tab{name: "Problems"}
	if s.loaded() && len(s.lib.problems().groups) > 0 {
		t.problems = countProblems(s.lib.problems().groups)
		t.worst = slices.MaxFunc(s.lib.problems().groups,
			func(a, b ruleGroup) int { return a.severity.Rank() - b.severity.Rank() }).severity
	}
	return t
}

func (s *problemsScreen) keys() []binding {
	mend := s.fixKey(s.hasFixable, s.selection)
	return []binding{s.searchKey(), mend, s.editKey(s.currentFile), s.copyPathKey(s.currentFile)}
}

func (s *problemsScreen) panes() []widget.Pane { return []widget.Pane{s.listPane(), s.findingPane()} }

// layout gives the messages the whole width, and the detail no more height than the list can spare.
func (s *problemsScreen) layout() []widget.Rect {
	body := s.body()
	if body.Height < stackedFrom || s.rowCount() == 0 {
		return body.OneAtATime(s.focusedPane())
	}
	most := body.Height * 3 / 5
	if s.focus == 1 {
		most = body.Height / 3
	}
	return body.Stacked(min(max(s.rowCount(), 1)+widget.FrameHeight, most))
}

func (s *problemsScreen) focusedPane() int {
	if s.rowCount() == 0 {
		return 0
	}
	return s.focus
}

func (s *problemsScreen) refresh(inFront bool) {
	shown, typed := s.lib.problems(), s.query.typed
	if typed == "" {
		s.found = nil
	}
	if typed == "" || !inFront || s.searched == shown {
		return
	}
	s.searched = shown
	s.runner.Run(&s.searching, func(context.Context) func() {
		found := append([]ruleGroup{}, groupProblems(shown.Problems, typed)...)
		return func() { s.found, s.foundIn, s.cursor = found, shown, widget.Cursor{} }
	})
}

func (s *problemsScreen) groups() []ruleGroup {
	if s.found != nil && s.foundIn == s.lib.problems() {
		return s.found
	}
	return s.lib.problems().groups
}

// isOpen has notes and shared causes folded at first, except in a search.
func (s *problemsScreen) isOpen(key groupKey) bool {
	foldedAtFirst := s.query.typed == "" && (key.severity == rules.Note || key.cause != "")
	return foldedAtFirst == s.toggled[key]
}

// rowsOf counts a group's heading too.
func (s *problemsScreen) rowsOf(group *ruleGroup) int {
	switch {
	case group.cause != "" && !s.isOpen(groupKey{severity: group.severity, rule: group.rule}):
		return 0
	case !s.isOpen(group.groupKey):
		return 1
	}
	return 1 + len(group.items)
}

func (s *problemsScreen) rowCount() (n int) {
	groups := s.groups()
	for i := range groups {
		n += s.rowsOf(&groups[i])
	}
	return n
}

// at returns a row's group, and its problem unless the row is the heading.
func (s *problemsScreen) at(row int) (*ruleGroup, *problem) {
	groups := s.groups()
	for i := range groups {
		switch group, rows := &groups[i], s.rowsOf(&groups[i]); {
		case row >= rows:
			row -= rows
		case row == 0:
			return group, nil
		default:
			return group, &group.items[row-1]
		}
	}
	return nil, nil
}

// current yields the problems of the row: one, or under a heading all.
func (s *problemsScreen) current(yield func(problem) bool) {
	current, p := s.at(s.cursor.At)
	if p != nil {
		yield(*p)
		return
	}
	for _, group := range s.groups() {
		isBelow := current != nil && current.cause == "" && group.rule == current.rule &&
			group.severity == current.severity
		if !isBelow && (current == nil || group.groupKey != current.groupKey) {
			continue
		}
		for _, item := range group.items {
			if !yield(item) {
				return
			}
		}
	}
}

// hasFixable looks only at the first problems of a heading, since it is asked for each frame.
func (s *problemsScreen) hasFixable() bool {
	const mostLookedAt = 100
	count := 0
	for p := range s.current {
		if p.Rule == rules.NotShared || p.Rule == rules.Uncovered || isFixable(p.setup().Reporting, p.Copy) {
			return true
		}
		count++
		if count == mostLookedAt {
			break
		}
	}
	return false
}

func (s *problemsScreen) selection() *repair.Selection {
	selection := &repair.Selection{}
	for p := range s.current {
		selection.Select(p.setup().Setup, p.Copy, p.Finding)
	}
	return selection
}

func (s *problemsScreen) currentFile() fileLine {
	if _, p := s.at(s.cursor.At); p != nil {
		return fileLine{path: p.Path, line: p.Line, setup: p.setup().Setup}
	}
	return fileLine{}
}

func (s *problemsScreen) openCurrent() {
	group, p := s.at(s.cursor.At)
	switch {
	case group == nil:
	case p == nil:
		s.toggled[group.groupKey] = !s.toggled[group.groupKey]
	case s.shownCopy(p) == nil:
		s.focus = 1
	default:
		s.openSkill(s.shownCopy(p), sourceView, p.Line)
	}
}

// shownCopy is the problem's file as the set-up that is shown has it, or nil.
func (s *problemsScreen) shownCopy(p *problem) *loader.Copy {
	if p.Copy == nil {
		return nil
	}
	if group := s.lib.shown.Group(p.Copy.Name); group != nil {
		if at := slices.IndexFunc(group.Copies, func(c *loader.Copy) bool { return c.Path == p.Copy.Path }); at >= 0 {
			return group.Copies[at]
		}
	}
	return matrix.Column{Snapshot: s.lib.shown.Snapshot}.SameFile(p.Copy)
}

func (s *problemsScreen) listPane() widget.Pane {
	count := s.rowCount()
	return widget.Pane{
		Title: s.Title.Render("Problems") + s.query.caption(s.Theme),
		Draw: func(in widget.Size) ([]string, string) {
			if count == 0 {
				return []string{s.whyNoRows()}, ""
			}
			rows := s.cursor.Window(count, in.Height, func(i int, selected bool) string {
				return s.row(s.drawRow(i, in.Width), selected, in.Width)
			})
			return rows, s.cursor.Position(count)
		},
		Move: func(delta int, _ widget.Size) {
			s.pager = widget.Pager{}
			s.cursor.Move(delta, count)
		},
		Click: func(_, y int, _ widget.Size) {
			s.pager = widget.Pager{}
			if s.cursor.Pick(y, count) {
				s.openCurrent()
			}
		},
		Enter: s.openCurrent,
	}
}

func (s *problemsScreen) whyNoRows() string {
	switch verdict := s.lib.problems(); {
	case s.query.typed != "":
		return s.Muted.Render("No problem has these words.")
	case !s.lib.shown.complete || !verdict.isWhole:
		return s.Muted.Render("Looking…")
	case len(verdict.Unread) > 0:
		return s.Warning.Render("?") + " No problems found" + s.Warning.Render("; "+report.Unexamined(verdict.Unread))
	case verdict.Ignored > 0:
		return s.Warning.Render("?") + " No problems found" +
			s.Warning.Render("; not checked: "+text.Count(verdict.Ignored, "file")+" that the agent ignores")
	}
	return s.Good.Render("✓") + " No problems."
}

func (s *problemsScreen) drawRow(row, width int) string {
	group, p := s.at(row)
	if p == nil {
		return s.drawHeading(group)
	}
	message := p.worded().Message
	if p.Copy != nil {
		message = strings.TrimPrefix(message, p.setup().Snapshot.Place(p.Copy)+" is ")
	}
	if group.cause != "" {
		return "      " + text.Brief(p.place(), 300)
	}
	place := text.Fit(text.Brief(p.place(), 300), min(width/3, widestPlace, group.longestPlace))
	return "    " + place + "  " + s.Muted.Render(text.Brief(message, 300))
}

func (s *problemsScreen) drawHeading(group *ruleGroup) string {
	if group.failure != "" {
		return s.Bad.Bold(true).Render("✗ ") + text.Brief(group.failure, 300)
	}
	fold := "▾"
	if !s.isOpen(group.groupKey) {
		fold = "▸"
	}
	if group.aside != "" {
		return s.Muted.Render(fold + " " + text.Count(group.total, "finding") + " about " + group.aside)
	}
	if group.cause != "" {
		return "  " + s.Muted.Render(fold) + " " + text.Count(group.total, "place") + "  " +
			s.Muted.Render(text.Brief(group.cause, 300))
	}
	mark, style := s.Severity(group.severity)
	count := s.Muted.Render(text.Count(group.total, string(group.severity)))
	return s.Muted.Render(fold) + " " + style.Bold(true).Render(mark+" "+string(group.rule)) + " " + count
}

func (s *problemsScreen) findingPane() widget.Pane {
	group, p := s.at(s.cursor.At)
	if group == nil {
		return widget.Static("")
	}
	if group.failure != "" {
		return s.pager.Pane(s.Title.Render("check fails"), func(int) widget.Content {
			return widget.Lines(text.Line(group.failure))
		})
	}
	rule := group.rule
	if group.aside != "" {
		rule = cmp.Or(p, &group.items[0]).Rule
	}
	pane := s.pager.Pane(s.Title.Render(string(rule)), func(width int) widget.Content {
		lines := []string{rule.Summary(), "", s.Good.Render("fix") + " " + text.Hang + rule.Remedy()}
		if p == nil && group.aside != "" {
			return widget.Lines(s.Muted.Render("These are not counted as problems. enter lists them."))
		} else if p != nil {
			lines = s.explain(p, width)
		} else if len(group.items) > 0 {
			lines = slices.Concat(s.In(width).Finding(group.items[0].worded(),
				group.items[0].place()),
				[]string{"", s.Muted.Render(rule.Summary())})
		}
		return widget.Lines(append(lines, "", s.Muted.Render("To switch it off: --disable "+string(rule)))...)
	})
	if p != nil && p.Copy != nil {
		pane.Enter = s.openCurrent
	}
	return pane
}

func (s *problemsScreen) explain(p *problem, width int) []string {
	file := s.Strong.Render(text.Line(p.setup().Openable(p.Path)))
	return slices.Concat([]string{file}, s.In(width).Finding(p.worded(), ""),
		[]string{"", s.Muted.Render(p.Rule.Summary())})
}
