package report

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"charm.land/lipgloss/v2"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/rules"
	"github.com/skillscope/skillscope/ui/internal/explain"
	"github.com/skillscope/skillscope/ui/internal/project"
	"github.com/skillscope/skillscope/ui/internal/project/detect"
	"github.com/skillscope/skillscope/ui/internal/term/text"
)

// diagnosis is the likeliest reason that someone asks about a skill, and what to do about it.
type diagnosis struct {
	mark string
	// cause is plain text that follows the skill's name.
	cause, fix string
	// path and line are where to make the fix, if it has a place.
	path string
	line int
}

// diagnose goes through the reasons from the likeliest. First come those for which the model cannot have the skill,
// then those for which it has something other than the user thinks, and then those for which it may pass it over.
func (w Writer) diagnose(e *explain.Explanation) diagnosis {
	for _, reason := range []func(*explain.Explanation) *diagnosis{
		w.notLoaded, w.inDoubt, w.keptBack, w.displaced, w.cutByBudget,
	} {
		if d := reason(e); d != nil {
			if agent := e.Snapshot.Agent; agent.Upgrade != "" {
				d.cause += "; this release is far older than " + agent.Upgrade + ", and an upgrade may cure it"
			}
			return *d
		}
	}
	for _, reason := range []func(*explain.Explanation) *diagnosis{
		w.oldRelease, w.misread, w.outdated, w.outranked, w.flawed, w.lacksProgram, w.unexamined, w.hasUpdate,
	} {
		if d := reason(e); d != nil {
			return *d
		}
	}
	return w.nothingWrong(e)
}

// opening is the cause on one line and the cure on the next.
func (w Writer) opening(name string, d diagnosis) []string {
	styles := map[string]lipgloss.Style{"✓": w.Good, "✗": w.Bad, "·": w.Note, "▽": w.Second}
	style, isOwn := styles[d.mark]
	if !isOwn {
		style = w.Warning
	}
	head := style.Render(d.mark) + " " + text.Hang + w.Strong.Render(Name(name)) + " " +
		text.Brief(d.cause, longestValue)
	if d.mark == "✓" {
		return []string{head, "  " + w.Muted.Render("next") + " " + text.Hang + text.Line(d.fix)}
	}
	if d.path != "" {
		head += w.Muted.Render(" (" + strings.TrimSuffix(Position(w.Path(d.path), &loader.Finding{Line: d.line}), ":") +
			")")
	}
	return append([]string{head}, w.cure(d.fix)...)
}

// cure is fix, with a single line to type on the line of its advice.
func (w Writer) cure(fix string) []string {
	advice, typed, _ := strings.Cut(fix, "\n")
	if typed == "" || strings.Contains(typed, "\n") {
		return w.fix(fix)
	}
	return []string{w.fix(advice)[0] + " " + w.Good.Render(valueLine(w.fromHere(typed)))}
}

func agentOf(e *explain.Explanation) string { return detect.AgentTitle(e.Snapshot.Agent) }

func fromCause(mark, lead string, cause project.Cause) *diagnosis {
	return &diagnosis{mark, lead + cause.Message, cause.Fix, cause.Path, cause.Line}
}

func fromFinding(mark, lead string, f *loader.Finding) *diagnosis {
	return &diagnosis{mark, lead + f.Message, f.Fix, f.Path, f.Line}
}

// origin says which copies the model is offered.
func origin(e *explain.Explanation) string {
	const mostNamed = 5
	var live []string
	for _, c := range e.Group.Copies {
		if c.Status == loader.Active && !c.Outcome().IsKeptBack() && len(live) < mostNamed {
			live = append(live, e.Snapshot.Place(c))
		}
	}
	return "comes from " + strings.Join(live, " and ") + " under " + agentOf(e)
}

// notLoaded is about the copy that was asked for, which is the winner unless a path named another.
func (w Writer) notLoaded(e *explain.Explanation) *diagnosis {
	c, cause := e.Chosen, project.CauseOf(e.Snapshot, e.Chosen)
	switch winner := e.Group.Winner; {
	case winner == nil:
		return fromCause("✗", "is not loaded by "+agentOf(e)+": ", cause)
	case c.Status == loader.Active || c.SameFile(winner) && c.Status == loader.Shadowed:
		return nil
	case c.Status == loader.Shadowed:
		return w.overridden(e, c)
	}
	return w.brokenCopy(e, c)
}

func (w Writer) overridden(e *explain.Explanation, c *loader.Copy) *diagnosis {
	d := &diagnosis{
		mark: "▽", cause: origin(e) + ", which overrides " + e.Snapshot.Place(c),
		fix: "To use " + w.Path(c.Path) + ", " + w.stepsToWin(e, c) + ".",
	}
	if c.SHA256 == e.Group.Winner.SHA256 {
		d.cause += "; the two have the same SKILL.md"
	}
	return d
}

func (w Writer) brokenCopy(e *explain.Explanation, c *loader.Copy) *diagnosis {
	return fromCause("✗", "comes from "+e.Snapshot.Place(e.Group.Winner)+", since "+agentOf(e)+" does not load "+
		e.Snapshot.Place(c)+": ", project.CauseOf(e.Snapshot, c))
}

func (w Writer) inDoubt(e *explain.Explanation) *diagnosis {
	const longestError = 600
	switch {
	case errors.Is(e.Doubt, loader.ErrIncomplete):
		return &diagnosis{
			mark: "!", cause: "loads under " + agentOf(e) + ", but not every source was read",
			fix: "Restore access to the source, and ask again. skillscope check names it.",
		}
	case e.Doubt != nil:
		return &diagnosis{
			mark: "✗", fix: "Mend what stops the agent. skillscope check gives the place.",
			cause: "is valid, but " + agentOf(e) + " may send no prompt: " + text.Brief(e.Doubt.Error(), longestError),
		}
	case e.Stale != "":
		return &diagnosis{
			mark: "!", fix: staleFix,
			cause: "loads under " + agentOf(e) + ", but this thread does not have it as it is now: " + e.Stale,
		}
	}
	return nil
}

func (w Writer) keptBack(e *explain.Explanation) *diagnosis {
	winner := e.Group.Winner
	cause := project.CauseOf(e.Snapshot, winner)
	switch {
	case e.DeadPaths != nil:
		return fromFinding("✗", "loads under "+agentOf(e)+", but ", e.DeadPaths)
	case winner.Outcome() == loader.Hidden:
		return fromCause("○", "loads, but "+agentOf(e)+" keeps it from the model: ", cause)
	case winner.Outcome() == loader.Later:
		return fromCause("○", "loads, but "+agentOf(e)+" lists it later: ", cause)
	case winner.Refusal() != nil:
		return fromCause("!", "is listed, but "+agentOf(e)+" does not let the model use it: ", cause)
	}
	return nil
}

// displaced finds a copy that its author must have meant to win: one that is broken, or one that is at least as near to
// the user as the winner, and differs from it.
func (w Writer) displaced(e *explain.Explanation) *diagnosis {
	winner := e.Group.Winner
	distance := func(c *loader.Copy) project.OriginKind {
		return project.OriginOfSource(&e.Snapshot.Sources[c.Source]).Kind
	}
	for _, c := range slices.Backward(e.Copies) {
		// Where the user has ordered the sources, one is meant to override another.
		isAsNear := c.Source == winner.Source || w.Reporting.FixedOrder && distance(c) == distance(winner)
		isNearer := distance(c) < distance(winner) || isAsNear
		switch {
		case w.findingOf(c, rules.BrokenOverride) != nil:
			return w.brokenCopy(e, c)
		case c.Status == loader.Shadowed && isNearer && c.SHA256 != winner.SHA256:
			return w.overridden(e, c)
		}
	}
	if winner.Race() {
		cause := project.CauseOf(e.Snapshot, winner)
		return fromCause("!", "comes from any of its copies under "+agentOf(e)+": ", cause)
	}
	return nil
}

func (w Writer) cutByBudget(e *explain.Explanation) *diagnosis {
	outcome := e.Group.Winner.Outcome()
	if outcome == loader.Listed {
		return nil
	}
	mark, _ := w.Outcome(outcome)
	d := fromCause(mark, "comes from "+e.Snapshot.Place(e.Group.Winner)+", but "+agentOf(e)+" "+verb(outcome, 1)+": ",
		project.CauseOf(e.Snapshot, e.Group.Winner))
	if d.fix == "" && e.Snapshot.Budget != nil { // some agents word it only once every cut is known
		d.fix = e.Snapshot.Budget.Fix
	}
	return d
}

func (w Writer) oldRelease(e *explain.Explanation) *diagnosis {
	agent := e.Snapshot.Agent
	if agent.Upgrade == "" {
		return nil
	}
	d := &diagnosis{
		mark: "?", fix: "Upgrade " + agent.Title + " to " + agent.Upgrade + " or later.",
		cause: "may be missed by " + agentOf(e) + ", which is far older than the releases that we have checked; " +
			"a newer one may cure it",
	}
	if e.Tolerated != nil {
		d.fix += " Until then, do without what today's release only tolerates: " + text.List(e.Tolerated) + "."
	}
	return d
}

// findingOf returns the first finding of a copy under any of some rules, or nil.
func (w Writer) findingOf(c *loader.Copy, wanted ...rules.Rule) *loader.Finding {
	for _, f := range w.Reporting.Findings(c) {
		if slices.Contains(wanted, f.Rule) {
			return &f
		}
	}
	return nil
}

// misread is for a skill whose description does not reach the model as it was written. That is only a note where the
// file is not the user's to mend, but it is the reason all the same.
func (w Writer) misread(e *explain.Explanation) *diagnosis {
	for _, f := range w.Reporting.Findings(e.Group.Winner) {
		isCut := (f.Rule == rules.Truncated || f.Rule == rules.CommentCut) && strings.Contains(f.Message, "description")
		if isCut || f.Severity == rules.Error || f.Rule == rules.PlaceholderDescription {
			return fromFinding("!", origin(e)+", but ", &f)
		}
	}
	return nil
}

func (w Writer) outdated(e *explain.Explanation) *diagnosis {
	if !e.IsOutdated {
		return nil
	}
	return &diagnosis{
		mark: "!", fix: e.Update.Fix(),
		cause: origin(e) + ", but it is out of date: the plugin " + e.Update.ID + " " + e.Update.Difference(),
	}
}

func (w Writer) hasUpdate(e *explain.Explanation) *diagnosis {
	if e.Update == nil {
		return nil
	}
	return &diagnosis{
		mark: "·", cause: origin(e) + ", and its plugin " + e.Update.ID + " " + e.Update.Difference(),
		fix: e.Update.Fix(),
	}
}

func (w Writer) flawed(e *explain.Explanation) *diagnosis {
	if f := w.firstWarning(e.Group.Winner); f != nil {
		return fromFinding("!", origin(e)+", but ", f)
	}
	for _, problem := range e.Problems {
		if problem.Severity != rules.Note && !problem.IsShown {
			return fromFinding("!", origin(e)+", but it has a problem under "+cmp.Or(problem.Under, "another set-up")+
				": ", problem.Finding)
		}
	}
	if f := w.findingOf(e.Group.Winner, rules.VagueDescription); f != nil && e.Standing == nil {
		return fromFinding("·", origin(e)+", but ", f)
	}
	return nil
}

func (w Writer) firstWarning(c *loader.Copy) *loader.Finding {
	for _, f := range w.Reporting.Findings(c) {
		if f.Severity != rules.Note {
			return &f
		}
	}
	return nil
}

func (w Writer) lacksProgram(e *explain.Explanation) *diagnosis {
	if len(e.MissingPrograms) == 0 {
		return nil
	}
	programs := text.FirstFew(e.MissingPrograms)
	return &diagnosis{
		mark: "!", cause: origin(e) + ", but it needs a program that is not on this PATH: " + programs,
		fix: "Install " + programs + ".",
	}
}

func (w Writer) unexamined(e *explain.Explanation) *diagnosis {
	unread := Unread(e.Snapshot)
	if unread == "" {
		return nil
	}
	return &diagnosis{
		mark: "?", cause: origin(e) + "; " + unread,
		fix: "Nothing is wrong in what was read. skillscope capture shows what the agent really sends.",
	}
}

func (w Writer) nothingWrong(e *explain.Explanation) diagnosis {
	if e.Standing != nil {
		return diagnosis{
			mark: "✓", cause: origin(e) + ", and ranks first for this request",
			fix: "Ask again in a new conversation, or name the skill in the request.",
		}
	}
	return diagnosis{
		mark: "✓", cause: origin(e),
		fix: "skillscope why " + text.ShellWord(Name(e.Group.Name)) + " 'the words that you typed' ranks it for them",
	}
}
