package ui

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/compare"
	"github.com/skillscope/skillscope/loader/fix"
	"github.com/skillscope/skillscope/loader/rules"
	"github.com/skillscope/skillscope/ui/internal/edit"
	"github.com/skillscope/skillscope/ui/internal/repair"
	"github.com/skillscope/skillscope/ui/internal/term/text"
	"github.com/skillscope/skillscope/ui/internal/term/widget"
)

// fixKey is the binding of a screen that can be about some copies.
func (s *session) fixKey(current func() []*loader.Copy) binding {
	isGrave := func(f loader.Finding) bool { return f.Severity != rules.Note }
	return binding{
		topic: mending, keys: []string{"f"}, label: "f", hint: "fix",
		help: "show the fix for the file or the group, and ask to write it",
		when: func() bool {
			return slices.ContainsFunc(current(), func(c *loader.Copy) bool {
				return c != nil && (c.Move() != nil || slices.ContainsFunc(s.Reporting.Findings(c), isGrave))
			})
		},
		why: "f mends an error or a warning in a skill's file, and there is none here",
		do:  func(int) { s.proposeFix(current()) },
	}
}

func (s *session) proposeFix(copies []*loader.Copy) {
	setup, snapshot := s.lib.setup, s.lib.shown.Snapshot
	s.runner.Run(&s.lib.fixing, func(ctx context.Context) func() {
		repairs, err := fix.Plan(ctx, []fix.Setup{repair.Setup(ctx, setup, snapshot, copies)},
			func() []fix.Setup { return repair.Judges(ctx, setup) })
		moves := repair.Moves(ctx, setup, snapshot, copies)
		return func() {
			switch {
			case err != nil:
				s.fail(err)
			case len(repairs)+len(moves) == 0:
				s.remark("nothing here has one right answer; e opens the editor")
			case len(repairs) == 1 && repairs[0].Refusal != nil:
				s.fail(fmt.Errorf("the file is not fixed: %w", repairs[0].Refusal))
			default:
				s.overlay = newFixQuestion(s, repairs, moves)
			}
		}
	})
}

// fixQuestion is the overlay that shows an edit, and writes it only on a yes. Suggestions are only shown.
type fixQuestion struct {
	*session
	// title is set for a change that is no fix.
	title string
	// write is nil where there are only suggestions, about file.
	write func()
	file  fileLine
	lines []string
	pager widget.Pager
}

func newFixQuestion(s *session, repairs []*fix.Repair, moves []repair.Move) *fixQuestion {
	q, setup := &fixQuestion{session: s}, s.lib.setup
	var changes []edit.Change
	for _, move := range moves {
		if len(moves)+len(repairs) > 1 { // a guess is taken one at a time
			q.addSuggestion(move.Suggestion, setup.Openable(move.Path))
			q.file = cmp.Or(q.file, fileLine{path: move.Path})
			continue
		}
		changes = append(changes, move.Change)
		q.lines = append(q.lines, s.Shared(setup.Machine.Abbreviate(move.Change.Path), move.Change.LinkTo,
			move.Change.NewName))
		for _, risk := range move.Risks {
			q.lines = append(q.lines, s.Warning.Render("! ")+text.Hang+s.Warning.Render(text.Line(risk)))
		}
		if move.Risks == nil {
			q.lines = append(q.lines, s.Muted.Render("No file was found that this would break."))
		}
	}
	for _, one := range repairs {
		file := setup.Openable(one.Copy.Path)
		if q.lines != nil {
			q.lines = append(q.lines, "")
		}
		if one.Refusal != nil {
			q.lines = append(q.lines, s.Warning.Render("! "+text.Line(file+" is not fixed: "+one.Refusal.Error())))
		} else if one.Mended != nil {
			q.addRepair(one, file)
			changes = append(changes, repair.Change(setup, one))
		}
		for _, suggestion := range one.Suggestions {
			q.addSuggestion(suggestion, file)
			q.file = cmp.Or(q.file, fileLine{one.Copy.Path, suggestion.Line})
		}
	}
	if changes != nil {
		q.write = func() { s.writeFixes(changes) }
	}
	return q
}

func (q *fixQuestion) addRepair(one *fix.Repair, file string) {
	q.lines = append(q.lines, q.Repair(one, file), "")
	if one.NewName != "" {
		q.lines = append(q.lines, "The file is renamed to "+q.Good.Render(one.NewName)+".")
	}
	// Undecoded, so that a byte order mark shows.
	for line := range strings.Lines(compare.Hunks(string(one.Before), string(one.After))) {
		q.lines = append(q.lines, q.DiffLine(strings.TrimRight(line, "\r\n")))
	}
}

func (q *fixQuestion) addSuggestion(suggestion fix.Suggestion, file string) {
	if q.lines != nil {
		q.lines = append(q.lines, "")
	}
	q.lines = append(q.lines, q.Suggestion(suggestion, file)...)
}

func (q *fixQuestion) hints() []hint {
	if q.write == nil {
		return []hint{{"e", "edit"}, {"esc", "close"}, {"j k", "scroll"}}
	}
	return []hint{{"y", "write"}, {"n", "leave it"}, {"j k", "scroll"}}
}

func (q *fixQuestion) keys() []binding {
	if q.write == nil {
		return []binding{{keys: []string{"e"}, do: anyKey(q.editByHand)}}
	}
	return []binding{{keys: []string{"y"}, do: anyKey(q.accept)}, {keys: []string{"n"}, do: anyKey(q.closeOverlay)}}
}

func (q *fixQuestion) place(body widget.Rect) widget.Rect { return placeLines(body, q.lines) }

func (q *fixQuestion) pane() widget.Pane {
	title := cmp.Or(q.title, "Write this fix?")
	if q.write == nil {
		title = "Only you can decide this fix"
	}
	return q.pager.Pane(q.Title.Render(title), func(int) widget.Content { return widget.Lines(q.lines...) })
}

func (q *fixQuestion) accept() {
	q.closeOverlay()
	q.write()
}

func (s *session) writeFixes(changes []edit.Change) {
	if title := "the fix of " + text.Count(len(changes), "file"); s.write(title, changes...) {
		s.lib.reopenAndSay("wrote " + title + "; u takes it back")
	}
}

func (q *fixQuestion) editByHand() {
	q.closeOverlay()
	q.edit(q.file)
}
