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
	"github.com/skillscope/skillscope/ui/internal/mend"
	"github.com/skillscope/skillscope/ui/internal/report"
	"github.com/skillscope/skillscope/ui/internal/widget"
)

// fixKey is the binding of a screen that can be about a copy.
func (s *session) fixKey(current func() *loader.Copy) binding {
	return binding{
		topic: mending, keys: []string{"f"}, label: "f", hint: "fix",
		help: "show the fix for the file, and ask to write it",
		when: func() bool {
			isGrave := func(f loader.Finding) bool { return f.Severity != rules.Note }
			return current() != nil && slices.ContainsFunc(s.Setup.Findings(current()), isGrave)
		},
		do: func(int) { s.proposeFix(current()) },
	}
}

func (s *session) proposeFix(c *loader.Copy) {
	w, snapshot := s.lib.workspace, s.lib.shown.Snapshot
	s.runner.Run(&s.lib.fixing, func(ctx context.Context) func() {
		repairs, err := fix.Plan(ctx, []fix.Setup{mend.Setup(w, snapshot, c)},
			func() []fix.Setup { return mend.Judges(ctx, w) })
		return func() {
			switch {
			case err != nil:
				s.fail(err)
			case len(repairs) == 0:
				s.remark("nothing in " + report.Name(c.Name) + " has one right answer; e opens the editor")
			case repairs[0].Refusal != nil:
				s.fail(fmt.Errorf("the file is not fixed: %w", repairs[0].Refusal))
			default:
				s.overlay = newFixQuestion(s, repairs[0])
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

func newFixQuestion(s *session, repair *fix.Repair) *fixQuestion {
	var lines []string
	file := s.lib.workspace.Openable(repair.Copy.Path)
	if repair.Mended != nil {
		lines = append(lines, s.Repair(repair, file), "")
	}
	if repair.NewName != "" {
		lines = append(lines, "The file is renamed to "+s.Good.Render(repair.NewName)+".")
	}
	// Undecoded, so that a byte order mark shows.
	for line := range strings.Lines(compare.Hunks(string(repair.Before), string(repair.After))) {
		lines = append(lines, s.DiffLine(strings.TrimRight(line, "\r\n")))
	}
	q := &fixQuestion{session: s, lines: lines}
	for _, suggestion := range repair.Suggestions {
		q.addSuggestion(suggestion, file)
	}
	if repair.Mended == nil {
		q.file = fileLine{repair.Copy.Path, repair.Suggestions[0].Line}
	} else {
		q.write = func() { s.writeRepair(repair) }
	}
	return q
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

func (s *session) writeRepair(repair *fix.Repair) {
	if !s.write("the fix of "+report.Name(repair.Copy.Name), mend.Change(s.lib.workspace, repair)) {
		return
	}
	s.lib.noteEdit(repair.Copy.Path)
}

func (q *fixQuestion) editByHand() {
	q.closeOverlay()
	q.edit(q.file)
}
