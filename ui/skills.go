package ui

import (
	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/ui/internal/term/widget"
)

// skillsScreen has a row for each name, and beside it the detail of the current one.
type skillsScreen struct {
	screenBase
	list   skillList
	detail skillDetail
}

func newSkillsScreen(shared *session) *skillsScreen {
	s := &skillsScreen{screenBase: screenBase{session: shared}}
	s.list = skillList{session: shared, field: &s.query}
	s.detail = skillDetail{session: shared, list: &s.list}
	s.query.advice = "a name, a request, is:unused, is:rival, source:LABEL, in:body"
	s.query.changed = func() {
		if s.query.typed != "" {
			s.selected = "" // the best match, whichever it is
		}
	}
	s.detail.find.advice, s.detail.find.changed = "enter keeps it, then n and N", func() { s.detail.findInPage(true) }
	shared.openSkill = s.open
	return s
}

func (s *skillsScreen) tab() tab { return tab{name: "Skills", showsBudget: true} }

func (s *skillsScreen) layout() []widget.Rect {
	if s.lib.shown.tally.IsKnown() && s.width >= 116 {
		return s.sideBySide(min(s.width/2, 64+useWidth))
	}
	return s.sideBySide(min(s.width*2/5, 64))
}

func (s *skillsScreen) panes() []widget.Pane {
	return []widget.Pane{s.list.pane(s.openCurrent), s.detail.pane(s.layout()[1].Inside().Width)}
}

func (s *skillsScreen) keys() []binding {
	search, step := s.searchKey(), s.matchKey(s.list.cycle)
	if s.focus == 1 && len(s.detail.page.files) == 0 {
		search.do = func(int) { s.searchBox.open(&s.detail.find.searchField) }
	}
	if s.focus == 1 && s.detail.find.typed != "" {
		step.when, step.do = nil, byDirection(s.detail.nextMatch)
	}
	return append(s.tidyKeys(), []binding{
		search,
		{
			topic: viewing, keys: []string{"]", "["}, label: "[ ]", hint: "view",
			help: "change view: Read, Source, Copies, Files, Inventory, Diff",
			do:   byDirection(s.nextView),
		},
		{
			topic: viewing, keys: []string{"c"}, label: "c", hint: "next copy", help: "show the next copy of the name",
			when: func() bool { return s.list.current() != nil && len(s.list.current().Copies) > 1 },
			why:  "this name has only one copy",
			do:   anyKey(s.nextCopy),
		},
		step,
		{
			topic: searching, keys: []string{"D"}, label: "D", hint: "changes", everywhere: true,
			help: "with --against: list only the changed skills, each with its diff",
			when: func() bool { return s.lib.shown.compared != nil },
			why:  "nothing is being compared; start with --against git:main or --against log:last",
			do:   anyKey(s.toggleChanged),
		},
		s.pluginsKey(),
		s.sentKey(),
		s.fixCopyKey(s.detail.copyToMend),
		s.editKey(s.detail.currentFile),
		s.copyPathKey(s.detail.currentFile),
		{
			topic: choosing, keys: []string{"s"}, label: "s", hint: "sort", help: "sort by name, cost or use",
			do: anyKey(s.list.toggleSort),
		},
	}...)
}

func (s *skillsScreen) refresh(inFront bool) {
	s.list.refresh()
	if inFront {
		s.detail.refresh(s.layout()[1])
	}
}

func (s *skillsScreen) enter() { s.list.followSelection() }

func (s *skillsScreen) back() bool {
	if s.detail.find.typed != "" {
		s.detail.find.set("")
		return true
	}
	if s.detail.file != nil {
		s.detail.file = nil
		return true
	}
	if s.focus == 0 && len(s.list.marked) > 0 {
		s.list.marked = nil
		return true
	}
	return s.screenBase.back()
}

func (s *skillsScreen) nextView(direction int) {
	count := s.detail.viewCount()
	s.detail.showView((s.detail.view + detailView(direction) + count) % count)
	s.revealDetail()
}

func (s *skillsScreen) toggleChanged() {
	const filter = "is:changed " // with a space, so that what is typed next is a new word
	if s.query.typed == filter && s.front == s {
		s.query.set("")
		s.detail.showView(readView)
		return
	}
	s.query.set(filter)
	s.detail.showView(diffView)
	s.focus = 0
	s.goTo(s)
}

func (s *skillsScreen) nextCopy() {
	s.detail.nextCopy()
	s.revealDetail()
}

func (s *skillsScreen) revealDetail() {
	if s.layout()[1].Hidden {
		s.focus = 1
	}
}

func (s *skillsScreen) open(c *loader.Copy, view detailView, line int) {
	s.list.reveal(c.Name)
	s.detail.showCopy(c, view, line)
	s.focus = 1
	s.goTo(s)
}

func (s *skillsScreen) openCurrent() {
	hit := s.list.current()
	switch {
	case hit == nil:
	case hit.Match != nil:
		s.open(hit.Lead(), sourceView, hit.Match.Line)
	default:
		s.focus = 1
	}
}
