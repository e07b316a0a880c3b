package ui

import (
	"context"
	"slices"
	"strings"

	"github.com/skillscope/skillscope/prompt/tokens"
	"github.com/skillscope/skillscope/ui/internal/report"
	"github.com/skillscope/skillscope/ui/internal/term/lane"
	"github.com/skillscope/skillscope/ui/internal/term/text"
	"github.com/skillscope/skillscope/ui/internal/term/widget"
)

// promptScreen has the text that the model gets, or its diff, and beside it the cost.
type promptScreen struct {
	screenBase
	// from is what the cursor and the matches refer to.
	from                            *prepared
	textPager, diffPager, costPager widget.Pager
	// line is the cursor.
	line int
	// plain shows the text where there is a diff to show.
	plain bool
	// matches are the lines that hold the query.
	matches   []int
	searching lane.Lane
	// advice is for the cost adviceFor, and is worked out only while the screen is in front.
	advice    *tokens.Advice
	adviceFor *tokens.Breakdown
	advising  lane.Lane
}

func newPromptScreen(shared *session) *promptScreen {
	s := &promptScreen{screenBase: screenBase{session: shared}}
	s.query.advice = "enter keeps it, then n and N"
	s.query.changed = func() { s.findMatches(true) }
	return s
}

func (s *promptScreen) tab() tab              { return tab{name: "Prompt", stressFidelity: true} }
func (s *promptScreen) layout() []widget.Rect { return s.sideBySide(s.width - min(s.width*2/5, 58)) }

func (s *promptScreen) panes() []widget.Pane {
	if s.from.compared != nil && !s.plain {
		return []widget.Pane{s.diffPane(), s.costPane()}
	}
	return []widget.Pane{s.textPane(), s.costPane()}
}

func (s *promptScreen) keys() []binding {
	return []binding{
		s.searchKey(),
		s.matchKey(s.nextMatch),
		{
			topic: searching, keys: []string{"d"}, label: "d", hint: "diff",
			help: differenceHelp,
			when: func() bool { return s.from.compared != nil },
			why:  "nothing is being compared; start with --against git:main or --against log:last",
			do:   func(int) { s.plain = !s.plain },
		},
		s.editKey(s.currentFile),
		copyKey(func() {
			whole := s.from.section.Text
			s.toClipboard(whole, "the prompt, "+text.Count(len(whole), "byte"))
		}),
	}
}

// refresh keeps the cursor on its skill when the prompt changes.
func (s *promptScreen) refresh(inFront bool) {
	if inFront {
		s.advise()
	}
	old, now := s.from, s.lib.shown
	if old == now {
		return
	}
	line := s.line
	if old != nil && old.entryAt(line) != nil {
		entry := old.entryAt(line)
		if first, listed := now.lineOf(entry.Skill.Name); listed {
			line += first - old.lines.At(entry.Start)
		}
	}
	line = max(min(line, now.lines.Len()-1), 0)
	s.textPager.Top = max(s.textPager.Top+line-s.line, 0)
	s.from, s.line, s.matches = now, line, nil
	s.findMatches(false)
}

func (s *promptScreen) advise() {
	lib := s.lib
	cost, of, setup := lib.cost, lib.costOf, lib.setup
	if cost == s.adviceFor || cost == nil {
		return
	}
	s.advice, s.adviceFor = nil, cost
	s.runner.Run(&s.advising, func(ctx context.Context) func() {
		advice, _ := lib.counter.Advise(ctx, of.Snapshot, cost, of.section,
			setup.Section) // it fails once it is not wanted
		return func() { s.advice = advice }
	})
}

func (s *promptScreen) enter() {
	if line, listed := s.from.lineOf(s.selected); listed {
		s.jumpTo(line)
	} else if s.selected != "" {
		s.remark(report.Name(s.selected) + " is not in the prompt")
	}
}

func (s *promptScreen) currentFile() fileLine {
	if entry := s.from.entryAt(s.line); entry != nil {
		return fileLine{path: entry.Skill.Path}
	}
	return fileLine{}
}

// room is the size of the text, beside its gutter.
func (s *promptScreen) room() widget.Size {
	in := s.layout()[0].Inside()
	in.Width = max(in.Width-widget.Gutter, 1)
	return in
}

func (s *promptScreen) jumpTo(line int) {
	s.line = line
	s.textPager.Jump(s.content(), line, s.room())
}

// moveTo puts the cursor on a line, and selects the skill that wrote it.
func (s *promptScreen) moveTo(line int) {
	s.line = line
	if entry := s.from.entryAt(line); entry != nil {
		s.selected = entry.Skill.Name
	}
}

func (s *promptScreen) move(delta int, _ widget.Size) {
	content, in := s.content(), s.room()
	if content.Count == 0 {
		return
	}
	var scrolls bool
	switch delta {
	case 1: // a step within a line that is taller than the pane scrolls through it
		scrolls = widget.EndingAt(content, s.line, in).After(s.textPager)
	case -1:
		scrolls = s.textPager.Top == s.line && s.textPager.Row > 0
	case widget.Farthest, -widget.Farthest:
	default:
		scrolls = true
	}
	if scrolls {
		s.scroll(delta, in)
		return
	}
	s.moveTo(max(min(s.line+delta, content.Count-1), 0))
	s.textPager.Reveal(content, s.line, in)
}

// scroll takes the cursor along where it would leave the view.
func (s *promptScreen) scroll(delta int, _ widget.Size) {
	s.textPager.Scroll(s.content(), delta, s.room())
	if _, lines := s.textPager.View(s.content(), s.room()); lines != nil {
		s.moveTo(max(min(s.line, lines[len(lines)-1]), lines[0]))
	}
}

func (s *promptScreen) click(_, y int, _ widget.Size) {
	_, lines := s.textPager.View(s.content(), s.room())
	if y < 0 || y >= len(lines) {
		return
	}
	entry := s.from.entryAt(lines[y])
	again := entry != nil && entry == s.from.entryAt(s.line)
	s.moveTo(lines[y])
	if again {
		s.openSkill(entry.Skill, readView, 0)
	}
}

func (s *promptScreen) findMatches(jump bool) {
	lines, query := s.from.lines, strings.ToLower(s.query.typed)
	if query == "" {
		s.searching.Stop()
		s.matches = nil
		return
	}
	s.runner.Run(&s.searching, func(ctx context.Context) func() {
		var matches []int
		for i := 0; i < lines.Len() && ctx.Err() == nil; i++ {
			if strings.Contains(strings.ToLower(lines.Piece(i)), query) {
				matches = append(matches, i)
			}
		}
		return func() {
			s.matches = matches
			if jump && s.front == s {
				s.nextMatch(0)
			}
		}
	})
}

// nextMatch goes to the match after or before the cursor. With direction 0, one at the cursor will do.
func (s *promptScreen) nextMatch(direction int) {
	count := len(s.matches)
	if count == 0 {
		return
	}
	at, onOne := slices.BinarySearch(s.matches, s.line)
	if onOne || direction < 0 {
		at += direction
	}
	s.plain = true
	s.jumpTo(s.matches[(at+count)%count])
}
