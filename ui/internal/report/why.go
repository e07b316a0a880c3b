package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/check"
	"github.com/skillscope/skillscope/loader/compare"
	"github.com/skillscope/skillscope/ui/internal/explain"
	"github.com/skillscope/skillscope/ui/internal/project"
	"github.com/skillscope/skillscope/ui/internal/term/text"
)

// Explanation shows every copy of a name, what each agent does with the chosen one, and how the files differ.
func (w Writer) Explanation(e *explain.Explanation) []string {
	d := w.diagnose(e)
	lines := w.opening(e.Group.Name, d)
	if e.IsAsInstalled {
		lines = append(lines, "  "+text.Hang+"That holds once this repository's own plugin is installed. "+
			"Where it is not installed, "+e.Snapshot.Agent.Title+" does not have the skill.")
	}
	// The opening has one cause. Any other follows it.
	isLeftOut := func(fix string) bool { return fix != d.fix }
	if winner := e.Group.Winner; winner != nil && e.DeadPaths == nil {
		if cause := project.CauseOf(e.Snapshot, winner); !strings.Contains(d.cause, cause.Message) {
			lines = append(append(lines, "  "+text.Hang+text.Brief(cause.Message, longestValue)),
				w.placeAndFix(cause)...)
		}
	}
	for _, f := range e.Settings {
		if w.Reporting.Reports(f.Rule) {
			lines = append(lines, w.Finding(f, Position(f.Path, f))...)
		}
	}
	if e.Update != nil && isLeftOut(e.Update.Fix()) {
		lines = append(lines, w.Update(e.Update)...)
	}
	if e.Stale != "" && isLeftOut(staleFix) {
		lines = append(append(lines, "  "+w.Stale(e.Stale)), w.fix(staleFix)...)
	}
	lines = slices.Concat(lines, w.assumption(e), w.forRequest(e))
	lines = append(lines, w.Heading("Copies, lowest priority first")...)
	if len(e.Copies) < len(e.Group.Copies) {
		lines = append(lines, w.Muted.Render(fmt.Sprintf("The last %d of %d.", len(e.Copies), len(e.Group.Copies))))
	}
	paragraph := func(more ...string) {
		if len(more) > 0 {
			lines = append(append(lines, more...), "")
		}
	}
	for _, c := range e.Copies {
		paragraph(w.copyLines(e, c)...)
	}
	paragraph(w.namesakes(e)...)
	lines = append(lines, w.Title.Render("What each agent does with "+text.Line(e.Snapshot.Place(e.Chosen))))
	lines = append(lines, w.Fates(e.Fates)...)
	lines = append(lines, w.AcrossSetups(e.Problems)...)
	for _, diff := range e.Diffs {
		title := e.Snapshot.Place(diff.Copy) + " against the winner, " + e.Snapshot.Place(e.Group.Winner)
		lines = append(lines, w.Heading(text.Line(title))...)
		lines = append(lines, w.copyDiff(e.Snapshot, e.Group.Winner, diff)...)
	}
	return append(lines, w.nextSteps(e)...)
}

// Unread is the clause that takes the place of a tick, or "" where all that bears on a snapshot was examined.
func Unread(snapshot *loader.Snapshot) string {
	var phrases []string
	if snapshot.Agent.Far {
		phrases = append(phrases, check.FarRelease(snapshot.Agent))
	}
	for _, source := range snapshot.Sources {
		if source.Error != "" {
			phrases = append(phrases, "the source "+source.Path+" ("+source.Error+")")
		}
	}
	return Unexamined(append(phrases, snapshot.Unread...))
}

// allClear says what was examined, and where to look next.
func (w Writer) allClear(snapshot *loader.Snapshot) string {
	examined, next := "The files are fine for "+snapshot.Agent.Title, ""
	switch {
	case snapshot.Agent.Trust != loader.Verified:
		examined += " by rules that are " + string(snapshot.Agent.Trust)
	case snapshot.Budget != nil:
		examined += ", no setting hides the skill, and it fits the budget"
	}
	if !w.Reporting.FixedOrder {
		next = " Make sure that the agent is given these sources."
	}
	return examined + "." + next + " " + OpenConversation(snapshot.Agent)
}

func (w Writer) namesakes(e *explain.Explanation) (lines []string) {
	for _, other := range e.Namesakes {
		remark := text.Line(e.Snapshot.Place(other.Lead())) + " is no copy of it, since its name is "
		lines = append(lines, w.Warning.Render("! ")+text.Hang+remark+w.Strong.Render(Name(other.Name)))
	}
	return lines
}

func (w Writer) copyLines(e *explain.Explanation, c *loader.Copy) []string {
	details := []string{w.Muted.Render(w.Reason(e.Snapshot, c))}
	if c == e.Chosen && e.Pack != "" {
		details = append(details, w.Field("origin", Name(e.Pack)+w.Muted.Render(", by a lock file of npx skills")))
	}
	winner := e.Group.Winner
	if c.Status == loader.Active && c != winner && c.Restriction() != winner.Restriction() {
		details = append(details, w.ownCause(e.Snapshot, c)...)
	}
	details = append(details, w.In(max(w.Room-2, 0)).Findings(c, true)...)
	isWinningFile := winner != nil && c.SameFile(winner)
	if winner != nil && !isWinningFile {
		details = append(details, w.Field("differs", differences(c, winner)))
	}
	if c.Status != loader.Active && !isWinningFile {
		details = append(details, w.Field("to win", w.stepsToWin(e, c)))
	}
	mark, style, word := w.Standing(c)
	status := style.Render(mark + " " + text.Fit(word, 8))
	lines := []string{status + " " + text.Hang + w.Strong.Render(w.Path(c.Path))}
	for _, detail := range details {
		lines = append(lines, "  "+detail)
	}
	return lines
}

func differences(a, b *loader.Copy) string {
	fields := compare.DifferingFields(a.Skill, b.Skill)
	switch {
	case fields != nil:
		return "in " + strings.Join(fields, ", ")
	case a.SHA256 == b.SHA256:
		return "in nothing: SKILL.md is the same"
	}
	return "in the file, but in no field"
}

func (w Writer) stepsToWin(e *explain.Explanation, c *loader.Copy) string {
	var steps []string
	if c.Status != loader.Shadowed {
		steps = append(steps, "apply the fix above")
	}
	later := e.Group.Copies[slices.Index(e.Group.Copies, c)+1:]
	if winner := cmp.Or(c.ShadowedBy, e.Group.Winner); c.ShadowedBy != nil ||
		e.Overrides && slices.Contains(later, winner) {
		steps = append(steps, w.stepToOutrank(e, c, winner, later))
	}
	return text.Line(strings.Join(steps, ", and "))
}

// stepToOutrank says how a copy gets past the winner, and any other valid copy after it.
func (w Writer) stepToOutrank(e *explain.Explanation, c, winner *loader.Copy, later []*loader.Copy) string {
	remove := "remove " + e.Snapshot.Place(winner)
	if slices.ContainsFunc(later, func(other *loader.Copy) bool { return other.Status == loader.Shadowed }) {
		remove = "remove the valid copies after it"
	}
	switch sources := e.Snapshot.Sources; {
	case winner.Race():
		return "remove the other copies, or rename this one and its folder"
	case c.Source == winner.Source && slices.Contains(later, winner):
		return remove + ", or rename this folder to sort after it"
	case c.Source == winner.Source:
		return remove + ", or rename this folder to sort before it"
	case w.Reporting.FixedOrder:
		return remove + ", or rename one of the two and its folder; " + e.Snapshot.Agent.Title + "'s order is fixed"
	default:
		return "put the source " + sources[c.Source].Title + " after " + sources[winner.Source].Title + ", or " + remove
	}
}

// AcrossSetups shows a skill's problems under each set-up. One that is shown with its copy is only named.
func (w Writer) AcrossSetups(problems []explain.Problem) (lines []string) {
	for _, problem := range problems {
		if problem.IsShown {
			mark, style := w.Severity(problem.Severity)
			lines = append(lines, style.Render(mark+" "+string(problem.Rule))+" "+text.Hang+
				w.Muted.Render("as above, under ")+text.Line(cmp.Or(problem.Under, "every set-up")))
			continue
		}
		f := *problem.Finding
		if problem.Under != "" {
			f.Message += " (" + problem.Under + ")"
		}
		lines = append(lines, w.Finding(&f, Position(problem.File, &f))...)
	}
	if lines == nil {
		return nil
	}
	return append(w.Heading("Findings across the project's set-ups"), lines...)
}

// OpenConversation says what a conversation that is open sees of a change.
func OpenConversation(agent loader.Agent) string {
	return cmp.Or(agent.OpenConversation, "A conversation that is open keeps the list that it started with.")
}
