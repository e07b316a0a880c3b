package ui

import (
	"slices"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/ui/internal/project"
	"github.com/skillscope/skillscope/ui/internal/repair"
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
	s.list = skillList{session: shared, field: &s.query, opened: map[foldKey]bool{}}
	s.detail = skillDetail{session: shared, list: &s.list, group: namespacePage{session: shared}}
	s.query.advice = "a name, a request, is:unused, is:new, is:rival, source:LABEL, in:body"
	s.query.changed = func() {
		if s.query.typed != "" {
			s.list.forgetPlace() // the best match, whichever it is
		}
	}
	s.detail.find.advice, s.detail.find.changed = "enter keeps it, then n and N", func() { s.detail.findInPage(true) }
	shared.openSkill, shared.openNamespace, shared.findSkills = s.open, s.openHeading, s.find
	return s
}

func (s *skillsScreen) tab() tab { return tab{name: "Skills", showsBudget: true} }

// layout gives the list more room where it has sections or use to show, and all of it while it is empty.
func (s *skillsScreen) layout() []widget.Rect {
	switch shown := s.lib.shown; {
	case s.isEmpty():
		return s.body().OneAtATime(0)
	case shown.namespaces.HasPluginsOrPacks():
		return s.sideBySide(min(max(s.width*11/20, 64), 110))
	case shown.tally.IsKnown():
		return s.sideBySide(min(s.width/2, 84))
	}
	return s.sideBySide(min(s.width*2/5, 64))
}

func (s *skillsScreen) isEmpty() bool { return s.list.count == 0 && s.list.final() }

func (s *skillsScreen) focusedPane() int {
	if s.isEmpty() {
		return 0
	}
	return s.focus
}

func (s *skillsScreen) panes() []widget.Pane {
	return []widget.Pane{s.list.pane(s.openCurrent), s.detail.pane(s.layout()[1].Inside().Width)}
}

func (s *skillsScreen) keys() []binding {
	search, step := s.searchKey(), s.matchKey(s.list.cycle)
	if s.focus == 1 && s.isOnSkill() && len(s.detail.page.files) == 0 {
		search.do = func(int) { s.searchBox.open(&s.detail.find.searchField) }
	}
	if s.focus == 1 && s.detail.find.typed != "" {
		step.when, step.do = nil, byDirection(s.detail.nextMatch)
	}
	return append(s.tidyKeys(), []binding{
		search,
		{
			topic: viewing, keys: []string{"]", "["}, label: "[ ]", hint: "view",
			help: viewHelp, when: s.isOnSkill, why: "a skill has views, and a heading only its page",
			do: byDirection(s.nextView),
		},
		{
			topic: viewing, keys: []string{"c"}, label: "c", hint: "next copy", help: "show the next copy of the name",
			when: func() bool { return s.list.current() != nil && len(s.list.current().Copies) > 1 },
			why:  "this name has only one copy",
			do:   anyKey(s.nextCopy),
		},
		{
			topic: viewing, keys: []string{"i"}, label: "i", hint: "details", help: "show or fold the skill's details",
			when: s.isOnSkill, why: "this is no skill's row",
			do: func(int) {
				s.detail.showsDetails = !s.detail.showsDetails || s.detail.view != readView
				s.detail.showView(readView)
				s.revealDetail()
			},
		},
		{
			topic: viewing, keys: []string{"v"}, label: "v", hint: "flat or groups", help: listHelp,
			when: func() bool { return s.lib.shown.namespaces.HasPluginsOrPacks() },
			why:  "with no plugin or pack, the list is always flat",
			do:   func(int) { s.list.isFlat = !s.list.isFlat },
		},
		s.showNewsKey(),
		step,
		{
			topic: searching, keys: []string{"d"}, label: "d", hint: "changes", help: differenceHelp,
			when: func() bool { return s.lib.shown.compared != nil },
			why:  "nothing is being compared; start with --against git:main or --against log:last",
			do:   anyKey(s.toggleChanged),
		},
		s.pluginsKey(),
		s.sentKey(),
		s.fixKey(s.hasFixable, s.selection),
		s.editKey(s.detail.currentFile),
		s.copyPathKey(s.detail.currentFile),
		{
			topic: choosing, keys: []string{"s"}, label: "s", hint: "sort", help: "sort by name, cost or use",
			do: anyKey(s.list.toggleSort),
		},
	}...)
}

func (s *skillsScreen) hasFixable() bool {
	if heading := s.list.heading(); heading != nil {
		return heading.worst != 0
	}
	return isFixable(s.Reporting, s.detail.copyToMend())
}

// selection is the copy on show, or all under a heading.
func (s *skillsScreen) selection() *repair.Selection {
	selection := &repair.Selection{}
	heading := s.list.heading()
	if heading == nil {
		selection.Select(s.lib.setup, s.detail.copyToMend(), nil)
		return selection
	}
	for _, row := range heading.rows {
		selection.Select(s.lib.setup, row.copy, nil)
	}
	return selection
}

func (s *skillsScreen) isOnSkill() bool { return s.list.current() != nil }

// showNewsKey leads to what the header says is new, and then to the next kind of news, and back.
func (s *skillsScreen) showNewsKey() binding {
	filters := func() (all []string) {
		if len(s.lib.shown.updates) > 0 {
			all = append(all, "is:outdated ")
		}
		if s.lib.shown.newNames > 0 {
			all = append(all, "is:new ")
		}
		return all
	}
	return binding{
		topic: searching, keys: []string{newsKey}, label: newsKey, everywhere: true,
		help: "show the plugins that have an update, then the new skills",
		when: func() bool { return filters() != nil }, why: "no update is on disk, and the logs show no new skill",
		do: func(int) {
			all := append(filters(), "")
			if s.front != s {
				s.query.typed = ""
			}
			s.find(all[(slices.Index(all, s.query.typed)+1)%len(all)])
		},
	}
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
	if s.focus == 0 && s.list.marked.count > 0 {
		s.list.marked.clear()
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
	if s.query.typed == filter {
		s.query.set("")
		s.detail.showView(readView)
		return
	}
	s.query.set(filter)
	s.detail.showView(diffView)
	s.focus = 0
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
	s.list.reveal(c)
	s.detail.showCopy(c, view, line)
	s.focus = 1
	s.goTo(s)
}

func (s *skillsScreen) find(query string) {
	s.query.set(query)
	s.focus = 0
	s.goTo(s)
}

func (s *skillsScreen) openHeading(origin project.Origin) {
	s.query.typed, s.list.isFlat, s.selected, s.focus = "", false, "", 1
	s.list.place.origin, s.list.place.isHeading = origin, true
	s.list.forgetRows()
	s.goTo(s)
}

func (s *skillsScreen) openCurrent() {
	hit := s.list.current()
	switch {
	case s.list.heading() != nil:
		s.list.toggleFold()
	case hit == nil:
	case hit.Match != nil:
		s.open(hit.Lead(), sourceView, hit.Match.Line)
	default:
		s.focus = 1
	}
}
