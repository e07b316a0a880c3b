package report

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/ui/internal/explain"
	"github.com/skillscope/skillscope/ui/internal/project"
	"github.com/skillscope/skillscope/ui/internal/project/detect"
	"github.com/skillscope/skillscope/ui/internal/project/locks"
	"github.com/skillscope/skillscope/ui/internal/project/updates"
	"github.com/skillscope/skillscope/ui/internal/term/text"
)

// Stray shows a skill that the agent does not come across, with the cause and the fix.
func (w Writer) Stray(s project.Stray) []string {
	d := diagnosis{mark: "✗", cause: "is at " + w.Path(s.Path) + ", but " + s.Cause, fix: s.Fix}
	if s.IsInGit {
		d.cause, d.path = "is not on disk: "+s.Cause, s.Path
	}
	return w.opening(s.Name, d)
}

// OtherName is for a skill that was asked for by a name that this agent does not give it.
func (w Writer) OtherName(snapshot *loader.Snapshot, c *loader.Copy, asked string) []string {
	d := diagnosis{
		mark: "!", cause: "is called " + c.Name + " by " + detect.AgentTitle(snapshot.Agent), path: c.Path,
		fix: "Ask for it as " + c.Name + ".",
	}
	if c.Name == c.Folder() && !strings.Contains(asked, ":") {
		d.cause += ", which takes the name of its folder"
		d.fix = "Rename its folder to " + asked + ", or ask for it as " + c.Name + "."
	}
	return w.opening(asked, d)
}

// NoSuchSkill denies a name. The folder is one of that name in a source, or "".
func NoSuchSkill(snapshot *loader.Snapshot, name, folder string) string {
	message := fmt.Sprintf("no skill has the name, folder or path %q", name)
	if folder != "" {
		message = "the folder " + folder + " has no SKILL.md, so it is no skill"
	}
	if near := snapshot.Nearest(name); near != nil {
		message += "; the nearest names are " + strings.Join(near, ", ")
	}
	if strings.Contains(name, " ") {
		message += "; for a request, run: skillscope match " + text.ShellWord(name)
	}
	return message
}

// Unknown is NoSuchSkill with a cure.
func (w Writer) Unknown(snapshot *loader.Snapshot, name, folder string) []string {
	fix := "Install it for " + snapshot.Agent.Title + ", or find its name with skillscope list."
	if folder != "" {
		folder = w.Path(folder)
		fix = "Put its instructions into a SKILL.md there, below a name and a description between two --- lines."
	} else if near := snapshot.Nearest(name); near != nil {
		fix = "If you mean " + near[0] + ", ask for it by that name:\nskillscope why " + text.ShellWord(near[0])
	}
	return append([]string{w.Bad.Render("✗ ") + text.Hang + text.Line(NoSuchSkill(snapshot, name, folder))},
		w.cure(fix)...)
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
	var lines []string
	if e.FilesAreFine() && Unread(e.Snapshot) == "" {
		lines = append(lines, w.Muted.Render(w.allClear(e.Snapshot)))
	}
	for _, program := range e.MissingPrograms {
		lines = append(lines, w.Field("needs", w.Warning.Render("the program "+Name(program)+
			", which is not on this PATH")))
	}
	if c.Outcome() == loader.Listed && w.firstWarning(c) == nil && !saysWhen.MatchString(c.Description) {
		lines = append(lines, w.Field("wording", `its description does not say when to use it; add "Use when …"`))
	}
	lines = slices.Concat(lines, w.rivals(e.NearestRivals), w.Evidence(e.Evidence))
	if len(lines) == 0 {
		return nil
	}
	return append(w.Heading("If it is still not used"), lines...)
}

// staleFix is the way out of a thread's cached list.
const staleFix = "Start a new thread, or delete skills_metadata from this one's state, since it is loaded only once. " +
	"From deepagents 0.7.16, setting it to None reloads it."

// OnlyInUpdate explains a skill that the installed plugin lacks, and its marketplace's copy has.
func (w Writer) OnlyInUpdate(name string, update *updates.Update) []string {
	return append([]string{w.Bad.Render("✗ ") + text.Hang + w.Strong.Render(Name(name)) +
		" is only in the marketplace's copy of the plugin " + Name(update.ID) + ", and not in the installed one"},
		w.cure(update.Fix())...)
}

// LockedAndAbsent explains a skill that only a lock file has.
func (w Writer) LockedAndAbsent(entry locks.Entry) []string {
	return append([]string{w.Bad.Render("✗ ") + text.Hang + w.Strong.Render(Name(entry.Name)) +
		" is not on disk, though " +
		w.Path(entry.Lock.Path) + " has it, from " + Name(entry.Source)}, w.cure(entry.Fix())...)
}
