package cli

import (
	"context"
	"slices"
	"strings"
	"sync"

	"github.com/spf13/cobra"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/hostpath"
	"github.com/skillscope/skillscope/loader/match"
	"github.com/skillscope/skillscope/ui/internal/agentlog"
	"github.com/skillscope/skillscope/ui/internal/explain"
	"github.com/skillscope/skillscope/ui/internal/project"
	"github.com/skillscope/skillscope/ui/internal/term/text"
)

func (a *app) whyCommand() *cobra.Command {
	const short = "Explain why a skill is used or not: the cause, the fix, and which copy wins"
	return &cobra.Command{
		Use:               "why NAME [SOURCE...]",
		Short:             short,
		Long:              short + ".\nNAME may also be a folder's name, or a path.",
		Example:           "  skillscope why pdf --demo\n  skillscope why pdf --agent claude",
		Args:              needs("NAME"),
		ValidArgsFunction: a.completeNames,
		RunE: func(cmd *cobra.Command, args []string) error {
			return a.why(cmd.Context(), args[0], args[1:])
		},
	}
}

// inquiry is what why has read of the project.
type inquiry struct {
	// loaded starts with the set-up that the question is about.
	loaded []project.Loaded
	// problems is the project's verdict, found on first use.
	problems func() (*project.Problems, error)
}

func (a *app) why(ctx context.Context, name string, sources []string) error {
	first, err := a.open(ctx, sources)
	if err != nil {
		return err
	}
	all, unopened := first.Project.All(ctx)
	if ctx.Err() != nil {
		return ctx.Err()
	}
	loaded, err := a.loadAll(ctx, all, project.Checksums)
	if err != nil {
		return err
	}
	if unopened != nil {
		loaded[0].Snapshot = loaded[0].Snapshot.With(nil, "the "+unopened.Error())
	}
	q := inquiry{loaded: loaded, problems: sync.OnceValues(func() (*project.Problems, error) {
		return first.Project.Problems(ctx, loaded, project.Filter{NoBudget: true})
	})}
	for _, one := range loaded {
		isFirstAsInstalled := one.IsBesideMain && one.Name.Agent == first.Name.Agent &&
			one.Name.Profile == first.Name.Profile
		if groups := one.Snapshot.Find(name); groups != nil && (one.Setup == first || isFirstAsInstalled) {
			return a.whyPresent(ctx, q, one, groups, name)
		}
	}
	return a.whyAbsent(ctx, q, name)
}

func (a *app) whyPresent(
	ctx context.Context, q inquiry, one project.Loaded, groups []*loader.Group, name string,
) error {
	const mostGroups = 10
	tally, index := agentlog.Tally(ctx, one.Setup, one.Snapshot), match.NewIndex(one.Snapshot)
	surveyor := explain.New(one.Setup, q.loaded...)
	for i, group := range groups[:min(len(groups), mostGroups)] {
		explanation, err := surveyor.Explain(ctx, one.Snapshot, meant(group, name), index, tally)
		if err != nil {
			return err
		}
		if len(q.loaded) > 1 {
			problems, err := q.problems()
			if err != nil {
				return err
			}
			explanation.Problems = explain.ProblemsOf(problems, one.Setup, group, true)
		}
		if i > 0 {
			a.print("")
		}
		a.print(a.writer(one.Reporting).Explanation(explanation)...)
	}
	a.noteIncomplete(one.Snapshot)
	return nil
}

// whyAbsent answers for a name that the agent's own sources lack. It denies the skill only after a look at the other
// set-ups and agents, and a search of the project and of the agents' homes.
func (a *app) whyAbsent(ctx context.Context, q inquiry, name string) error {
	first := q.loaded[0]
	for _, other := range q.loaded[1:] {
		if other.Snapshot.Find(name) != nil {
			return a.whyElsewhere(ctx, q, other, name)
		}
	}
	if snapshot := explain.New(first.Setup).Elsewhere(ctx, name); snapshot != nil {
		return a.whyElsewhere(ctx, q, project.Loaded{Setup: first.Setup, Snapshot: snapshot}, name)
	}
	if update, c := first.UpdateWith(ctx, name); update != nil {
		a.print(a.writer(first.Reporting).OnlyInUpdate(c.Name, update)...)
		return errFailed
	}
	for _, entry := range first.LockedAndAbsent(first.Snapshot) {
		if strings.EqualFold(entry.Name, name) || strings.EqualFold(entry.Folder, name) {
			a.print(a.writer(first.Reporting).LockedAndAbsent(entry)...)
			return errFailed
		}
	}
	var strays []project.Stray
	var unsearched []string
	if !first.Settings.Typed.Demo {
		a.whileWorking("other folders", func() { strays, unsearched = first.Strays(ctx, first.Snapshot, name) })
	}
	if strays == nil {
		return a.unknownName(ctx, first.Setup, first.Snapshot.With(nil, unsearched...), name)
	}
	for _, found := range strays {
		a.print(a.writer(first.Reporting).Stray(found)...)
	}
	problems, err := q.problems()
	if err != nil {
		return err
	}
	// A skill that check does not know of must not pass here either.
	if !first.Settings.DescribesProject || !problems.Reports(strays[0].Path) {
		return errFailed
	}
	return nil
}

// whyElsewhere is for a skill that another set-up or agent has.
func (a *app) whyElsewhere(ctx context.Context, q inquiry, other project.Loaded, name string) error {
	first, writer := q.loaded[0], a.writer(q.loaded[0].Reporting)
	group := other.Snapshot.Find(name)[0]
	c := group.Lead()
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
	a.print(writer.AcrossSetups(explain.ProblemsOf(problems, other.Setup, group, false))...)
	a.noteIncomplete(first.Snapshot)
	return nil
}
