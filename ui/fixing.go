package ui

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/compare"
	"github.com/skillscope/skillscope/loader/rules"
	"github.com/skillscope/skillscope/ui/internal/edit"
	"github.com/skillscope/skillscope/ui/internal/project"
	"github.com/skillscope/skillscope/ui/internal/repair"
	"github.com/skillscope/skillscope/ui/internal/term/text"
	"github.com/skillscope/skillscope/ui/internal/term/widget"
)

// fixKey is the binding of a screen that can be about some problems.
func (s *session) fixKey(applies func() bool, selection func() *repair.Selection) binding {
	return binding{
		topic: mending, keys: []string{"f"}, label: "f", hint: "fix",
		help: "show the fix for the file or the group, and ask to write it",
		when: applies,
		why:  "f mends an error or a warning in a skill's file, and there is none here",
		do:   func(int) { s.proposeFix(selection()) },
	}
}

// isFixable takes a copy, or nil.
func isFixable(reporting project.Reporting, c *loader.Copy) bool {
	isGrave := func(f loader.Finding) bool { return f.Severity != rules.Note }
	return c != nil && (c.Move() != nil || slices.ContainsFunc(reporting.Findings(c), isGrave))
}

func (s *session) proposeFix(selection *repair.Selection) {
	problems := s.lib.problems()
	s.runner.Run(&s.lib.fixing, func(ctx context.Context) func() {
		plan, err := repair.New(ctx, problems.Setups, problems.Sharing, selection)
		return func() {
			switch {
			case err != nil:
				s.fail(err)
			case len(plan.Files) == 1 && plan.Files[0].Refusal != nil:
				s.fail(fmt.Errorf("the file is not fixed: %w", plan.Files[0].Refusal))
			case plan.Files == nil && plan.Changes() == nil && plan.Left() == nil:
				s.remark("nothing here has one right answer; e opens the editor")
			default:
				s.overlay = newFixQuestion(s, plan)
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
	// changes are those of a fix.
	changes []edit.Change
	lines   []string
	pager   widget.Pager
}

func newFixQuestion(s *session, plan *repair.Plan) *fixQuestion {
	q := &fixQuestion{session: s}
	if plan.Move != nil {
		q.addMove(plan.Move)
	}
	for _, file := range plan.Files {
		if file.Refusal != nil {
			q.addParagraph(s.Warning.Render("! " + text.Line(file.Name()+" is not fixed: "+file.Refusal.Error())))
		} else if file.IsMended() {
			q.addRepair(file)
		}
	}
	for _, change := range plan.Links {
		q.addPlace(change)
		for line := range strings.Lines(string(change.After[len(change.Before):])) {
			q.lines = append(q.lines, "  "+s.DiffLine("+"+strings.TrimRight(line, "\r\n")))
		}
	}
	for _, left := range plan.Left() {
		q.addParagraph(q.Suggestion(left.Suggestion, left.Owner.Openable(left.Path))...)
		q.file = cmp.Or(q.file, fileLine{path: left.Path, line: left.Line, setup: left.Owner})
	}
	q.changes = plan.Changes()
	if q.changes != nil {
		q.write = func() { s.writeFixes(q.changes) }
	}
	return q
}

func (q *fixQuestion) addParagraph(lines ...string) {
	if q.lines != nil {
		q.lines = append(q.lines, "")
	}
	q.lines = append(q.lines, lines...)
}

func (q *fixQuestion) addPlace(change edit.Change) {
	q.lines = append(q.lines, q.Shared(q.lib.setup.Machine.Abbreviate(change.Path), change.LinkTo, change.NewName))
}

func (q *fixQuestion) addMove(move *repair.Move) {
	q.addPlace(move.Change)
	for _, risk := range move.Risks {
		q.lines = append(q.lines, q.Warning.Render("! ")+text.Hang+q.Warning.Render(text.Line(risk)))
	}
	if move.Risks == nil {
		q.lines = append(q.lines, q.Muted.Render("No file was found that this would break."))
	}
}

func (q *fixQuestion) addRepair(file *repair.File) {
	q.addParagraph(q.Repair(file.Repair, file.Name()), "")
	if file.Caveat != "" {
		q.lines = append(q.lines, q.caveat(file.Caveat))
	}
	if file.NewName != "" {
		q.lines = append(q.lines, "The file is renamed to "+q.Good.Render(file.NewName)+".")
	}
	// Undecoded, so that a byte order mark shows.
	for line := range strings.Lines(compare.Hunks(string(file.Before), string(file.After))) {
		q.lines = append(q.lines, q.DiffLine(strings.TrimRight(line, "\r\n")))
	}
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
	if q.write == nil && q.title == "" {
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
	q.openEditor(q.file)
}
