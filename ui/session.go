package ui

import (
	"context"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/themes"
	"github.com/skillscope/skillscope/ui/internal/project"
	"github.com/skillscope/skillscope/ui/internal/report"
	"github.com/skillscope/skillscope/ui/internal/term/lane"
	"github.com/skillscope/skillscope/ui/internal/term/text"
	"github.com/skillscope/skillscope/ui/internal/term/widget"
)

// session is what the root and all screens share.
type session struct {
	// Writer has the theme.
	report.Writer
	runner *lane.Runner
	lib    *library

	width, height int
	front         screen
	// overlay is nil unless something stands in front of the screen.
	overlay   overlay
	searchBox searchBox
	// message replaces the footer until the next key.
	message string

	// hasInput is true once a key has been pressed, which clears away what is only for the first screen.
	hasInput bool
	// undoable has what u takes back, the latest last.
	undoable []step
	// selected is the name of the skill that the user is at. It carries over from one screen to the next.
	selected string
	// openSkill shows one copy in full, at a line of its source if that is not 0. The Skills screen provides it.
	openSkill func(c *loader.Copy, view detailView, line int)
	// openNamespace shows the page of a heading, and findSkills the list under a search. It provides those too.
	openNamespace func(project.Origin)
	findSkills    func(query string)
	// isLeaving is true after a q that was held back, because a trial is not written.
	isLeaving bool
}

func newSession(ctx context.Context, setup *project.Setup) *session {
	s := &session{runner: lane.NewRunner(ctx), width: 80, height: 24, searchBox: newSearchBox()}
	s.Reporting, s.Theme = setup.Reporting, themes.Auto(true, setup.Machine.Getenv)
	s.lib = newLibrary(ctx, setup, s.runner, s)
	return s
}

// loaded reports whether the first rows have arrived.
func (s *session) loaded() bool { return s.lib.shown != nil }

// body is the room between the header and the footer.
func (s *session) body() widget.Rect {
	top := headerHeight + len(s.noticeRows())
	return widget.Rect{Y: top, Width: s.width, Height: max(s.height-top-1, 0)}
}

func (s *session) goTo(next screen) {
	s.closeOverlay()
	if next == s.front {
		return
	}
	s.front = next
	if s.loaded() {
		next.enter()
	}
}

func (s *session) closeOverlay() {
	s.overlay = nil
	s.searchBox.close()
}

// row puts the gutter before a row of a list, and marks the current one.
func (s *session) row(row string, selected bool, width int) string {
	return widget.Row(s.Theme, row, selected, width)
}

func (s *session) highlight(plain string, words []string) string {
	return widget.Highlight(s.Theme, plain, words)
}

func (s *session) opened(setup *project.Setup) {
	if setup.Library.Agent.Name != s.Reporting.Fidelity.Agent.Name { // a trial is of one agent's settings
		if count := s.lib.wishes.Len(); count > 0 {
			s.lib.say("dropped the trial of " + text.Count(count, "change") + ", which was for " +
				s.Reporting.Fidelity.Agent.Title)
		}
		s.dropTrial()
	}
	s.Reporting = setup.Reporting
}

func (s *session) announce(news string) { s.message = s.Second.Render("↻ ") + news }
func (s *session) fail(err error)       { s.message = s.Bad.Render("✗ " + text.Line(err.Error())) }
func (s *session) remark(line string)   { s.message = s.Muted.Render(line) }
