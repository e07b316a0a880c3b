package cli

import (
	"context"
	"path"
	"slices"
	"strings"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/hostpath"
	"github.com/skillscope/skillscope/ui/internal/explain"
	"github.com/skillscope/skillscope/ui/internal/project"
	"github.com/skillscope/skillscope/ui/internal/term/text"
)

// whyAbsent answers for a skill that the agent's own sources lack. It denies the skill only after a look at the other
// set-ups and agents, and a search of the project, of the agents' homes and of git.
func (a *app) whyAbsent(ctx context.Context, q inquiry) error {
	first := q.loaded[0]
	for _, other := range q.loaded[1:] {
		if copies := q.copiesIn(other); copies != nil {
			return a.whyElsewhere(ctx, q, other, copies[0])
		}
	}
	if q.file != "" {
		return a.whyStray(q, first.Misplaced(hostpath.Real(q.file), ""))
	}
	if snapshot := explain.New(first.Setup).Elsewhere(ctx, q.name); snapshot != nil {
		other := project.Loaded{Setup: first.Setup, Snapshot: snapshot}
		return a.whyElsewhere(ctx, q, other, snapshot.Find(q.name)[0].Lead())
	}
	if update, c := first.UpdateWith(ctx, q.name); update != nil {
		a.print(a.writer(first.Reporting).OnlyInUpdate(c.Name, update)...)
		return errFailed
	}
	for _, entry := range first.LockedAndAbsent(first.Snapshot) {
		if strings.EqualFold(entry.Name, q.name) || strings.EqualFold(entry.Folder, q.name) {
			a.print(a.writer(first.Reporting).LockedAndAbsent(entry)...)
			return errFailed
		}
	}
	var strays []project.Stray
	var unsearched []string
	if !first.Settings.Typed.Demo {
		a.whileWorking("other folders", func() { strays, unsearched = search(ctx, first, q.name) })
	}
	if strays != nil {
		if c := q.loadedAs(first.Identify(strays[0].Path)); c != nil {
			return a.whyRenamed(ctx, q, c)
		}
		return a.whyStray(q, strays...)
	}
	snapshot := first.Snapshot.With(nil, unsearched...)
	folder := folderNamed(ctx, snapshot, path.Base(q.name))
	a.print(a.writer(first.Reporting).Unknown(snapshot, q.name, folder)...)
	a.noteWhatMayHide(first.Setup, snapshot)
	return errFailed
}

func search(ctx context.Context, in project.Loaded, name string) (strays []project.Stray, unsearched []string) {
	strays, unsearched = in.Strays(ctx, in.Snapshot, name)
	if strays != nil {
		return strays, unsearched
	}
	if stray := in.Farther(ctx, path.Base(strings.TrimSuffix(name, "/SKILL.md"))); stray != nil {
		strays = []project.Stray{*stray}
	}
	return strays, unsearched
}

func (a *app) whyStray(q inquiry, strays ...project.Stray) error {
	first := q.loaded[0]
	for _, found := range strays {
		a.print(a.writer(first.Reporting).Stray(found)...)
	}
	if !first.Settings.DescribesProject {
		return errFailed
	}
	problems, err := q.problems()
	if err == nil && !problems.Reports(strays[0].Path) { // a skill that check does not know of must not pass here
		return errFailed
	}
	return err
}

// loadedAs returns the agent's own copy of a file that was found under another name, or nil.
func (q inquiry) loadedAs(file string) *loader.Copy {
	first := q.loaded[0]
	if copies := (question{file: file}).copiesIn(first); copies != nil && first.HostPath(".") != "" {
		return copies[0]
	}
	return nil
}

// whyRenamed is for a skill that the agent has, under a name other than the one that was asked for.
func (a *app) whyRenamed(ctx context.Context, q inquiry, c *loader.Copy) error {
	first := q.loaded[0]
	a.print(append(a.writer(first.Reporting).OtherName(first.Snapshot, c, q.name), "")...)
	return a.whyPresent(ctx, q, first, []*loader.Copy{c})
}

// whyElsewhere is for a skill that another set-up or agent has.
func (a *app) whyElsewhere(ctx context.Context, q inquiry, other project.Loaded, c *loader.Copy) error {
	if own := q.loadedAs(other.Identify(c.Path)); own != nil {
		return a.whyRenamed(ctx, q, own)
	}
	first, writer := q.loaded[0], a.writer(q.loaded[0].Reporting)
	a.print(append(writer.Stray(first.Misplaced(hostpath.Real(other.Identify(c.Path)), c.Name)), "")...)
	asked := first.Setup
	if other.Name.Profile != first.Name.Profile || other.IsBesideMain {
		asked = other.Setup
		a.print(writer.Title.Render("Under the profile " + text.Line(other.ProfileName())))
	}
	fates, err := explain.New(asked, q.loaded...).Fates(ctx, other.Snapshot, c)
	if err != nil {
		return err
	}
	a.print(writer.Fates(slices.DeleteFunc(fates, func(f explain.Fate) bool { return !f.IsProjects }))...)
	problems, err := q.problems()
	if err != nil {
		return err
	}
	a.print(writer.AcrossSetups(explain.ProblemsOf(problems, other.Setup, other.Snapshot.Group(c.Name), false))...)
	a.noteIncomplete(first.Snapshot)
	return nil
}
