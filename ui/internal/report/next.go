package report

import (
	"fmt"
	"regexp"
	"slices"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/ui/internal/explain"
	"github.com/skillscope/skillscope/ui/internal/project"
	"github.com/skillscope/skillscope/ui/internal/project/locks"
	"github.com/skillscope/skillscope/ui/internal/project/updates"
	"github.com/skillscope/skillscope/ui/internal/term/text"
)

// Stray shows a skill that the agent does not come across, with the cause and the fix.
func (w Writer) Stray(s project.Stray) []string {
	return append([]string{w.Bad.Render("✗ ") + text.Hang + w.Strong.Render(Name(s.Name)) + " is at " + w.Path(s.Path) +
		", but " + text.Line(s.Cause)}, w.fix(s.Fix)...)
}

// assumption names a smaller context window under which the skill might lose its description.
func (w Writer) assumption(e *explain.Explanation) []string {
	budget, winner := e.Snapshot.Budget, e.Group.Winner
	if budget == nil || budget.SmallerWindow == 0 || budget.Needed <= budget.SmallerLimit || winner == nil ||
		winner.Outcome() != loader.Listed || e.Evidence != nil && e.Evidence.Listed > 0 &&
		e.Evidence.Described == e.Evidence.Listed {
		return nil
	}
	remark := fmt.Sprintf("That assumes a large context window. With one of %s tokens, descriptions are cut; "+
		"--context-window %d shows which.", text.Number(budget.SmallerWindow), budget.SmallerWindow)
	return []string{"  " + text.Hang + w.Muted.Render(remark)}
}

// saysWhen is the usual way in which a description tells the model when to use the skill.
var saysWhen = regexp.MustCompile(`(?i)\b(when|whenever|if|use[ds]? (this|for|to|it|on|before|after)|` +
	`trigger|invoke|before|after)|[^\x00-\x{24f}\pP\pS]`)

// nextSteps are for a skill that the model is offered, and does not pick.
func (w Writer) nextSteps(e *explain.Explanation) []string {
	c := e.Group.Winner
	if c == nil || !c.Outcome().IsInPrompt() {
		return nil
	}
	lines := w.Heading("If it is still not used")
	if e.FilesAreFine() && Unread(e.Snapshot) == "" {
		lines = append(lines, w.Muted.Render(w.allClear(e.Snapshot)))
	}
	for _, program := range e.MissingPrograms {
		lines = append(lines, w.Field("needs", w.Warning.Render("the program "+Name(program)+
			", which is not on this PATH")))
	}
	if _, hasWarning := w.firstWarning(c); c.Outcome() == loader.Listed && !hasWarning &&
		!saysWhen.MatchString(c.Description) {
		lines = append(lines, w.Field("wording", `its description does not say when to use it; add "Use when …"`))
	}
	lines = slices.Concat(lines, w.rivals(e.NearestRivals), w.Evidence(e.Evidence))
	return append(lines, w.Field("try", "skillscope match 'the words that you typed'"+
		w.Muted.Render(" ranks the skills for them")))
}

// staleFix is the way out of a thread's cached list.
const staleFix = "Start a new thread, or delete skills_metadata from this one's state, since it is loaded only once. " +
	"From deepagents 0.7.16, setting it to None reloads it."

// OnlyInUpdate explains a skill that the installed plugin lacks, and its marketplace's copy has.
func (w Writer) OnlyInUpdate(name string, update *updates.Update) []string {
	return append([]string{w.Bad.Render("✗ ") + text.Hang + w.Strong.Render(Name(name)) +
		" is only in the marketplace's copy of the plugin " + Name(update.ID) + ", and not in the installed one"},
		w.fix(update.Fix())...)
}

// LockedAndAbsent explains a skill that only a lock file has.
func (w Writer) LockedAndAbsent(entry locks.Entry) []string {
	return append([]string{w.Bad.Render("✗ ") + text.Hang + w.Strong.Render(Name(entry.Name)) +
		" is not on disk, though " +
		w.Path(entry.Lock.Path) + " has it, from " + Name(entry.Source)}, w.fix(entry.Fix())...)
}
