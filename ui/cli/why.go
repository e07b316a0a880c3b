package cli

import (
	"context"
	"sync"

	"github.com/spf13/cobra"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/hostpath"
	"github.com/skillscope/skillscope/loader/match"
	"github.com/skillscope/skillscope/ui/internal/agentlog"
	"github.com/skillscope/skillscope/ui/internal/explain"
	"github.com/skillscope/skillscope/ui/internal/project"
)

func (a *app) whyCommand() *cobra.Command {
	const short = "Explain why a skill is used or not: the cause, the fix, and which copy wins"
	return &cobra.Command{
		Use:   "why NAME ['REQUEST'] [SOURCE...]",
		Short: short,
		Long: short + ".\nNAME may also be a folder's name, or a path. With the words that you gave the agent, it " +
			"also says\nwhere the skill ranks for them, and what beats it.",
		Example: "  skillscope why pdf --demo\n  skillscope why pdf 'sign this contract' --demo\n" +
			"  skillscope why pdf --agent claude",
		Args:              needs("NAME"),
		ValidArgsFunction: a.completeNames,
		RunE: func(cmd *cobra.Command, args []string) error {
			return a.why(cmd.Context(), a.questionIn(args))
		},
	}
}

// inquiry is a question, with what why has read of the project.
type inquiry struct {
	question
	// loaded starts with the set-up that the question is about.
	loaded []project.Loaded
	// problems is the project's verdict, found on first use.
	problems func() (*project.Problems, error)
}

func (a *app) why(ctx context.Context, asked question) error {
	first, err := a.open(ctx, asked.sources)
	if err != nil {
		return err
	}
	all, unopened := first.Project.All(ctx)
	if ctx.Err() != nil {
		return ctx.Err()
	}
	// The answer comes first, and what was assumed after it.
	a.omitNoticesOnAgents(all)
	defer a.passOnNotices(all...)
	loaded, err := a.readAll(ctx, all, project.Checksums)
	if err != nil {
		return err
	}
	if unopened != nil {
		loaded[0].Snapshot = loaded[0].Snapshot.With(nil, "the "+unopened.Error())
	}
	q := inquiry{question: asked, loaded: loaded, problems: sync.OnceValues(func() (*project.Problems, error) {
		return first.Project.Problems(ctx, loaded, project.Filter{NoBudget: true})
	})}
	for _, one := range loaded {
		isFirstAsInstalled := one.IsBesideMain && one.Name.Agent == first.Name.Agent &&
			one.Name.Profile == first.Name.Profile
		if one.Setup != first && !isFirstAsInstalled {
			continue
		}
		if copies := q.copiesIn(one); copies != nil {
			return a.whyPresent(ctx, q, one, copies)
		}
	}
	return a.whyAbsent(ctx, q)
}

// copiesIn returns the copy at the path that was asked for, or else one for each name that may be meant.
func (q question) copiesIn(one project.Loaded) (copies []*loader.Copy) {
	// A backend that is not this machine's disk has paths of its own.
	if q.file == "" || one.HostPath(".") == "" {
		for _, group := range one.Snapshot.Find(q.name) {
			copies = append(copies, meant(group, q.name))
		}
		return copies
	}
	file := hostpath.Real(q.file)
	for i := range one.Snapshot.Copies {
		switch c := &one.Snapshot.Copies[i]; {
		case one.Identify(c.Path) == q.file:
			return []*loader.Copy{c}
		case one.FileOf(c) == file:
			copies = []*loader.Copy{c}
		}
	}
	return copies
}

func (a *app) whyPresent(ctx context.Context, q inquiry, one project.Loaded, copies []*loader.Copy) error {
	const mostNames = 10
	tally, index := agentlog.Tally(ctx, one.Setup, one.Snapshot), match.NewIndex(one.Snapshot)
	surveyor := explain.New(one.Setup, q.loaded...)
	for i, c := range copies[:min(len(copies), mostNames)] {
		explanation, err := surveyor.Explain(ctx, one.Snapshot, c, index, tally)
		if err != nil {
			return err
		}
		if q.request != "" {
			explanation.Standing = new(index.StandingOf(c, q.request))
		}
		if len(q.loaded) > 1 {
			problems, err := q.problems()
			if err != nil {
				return err
			}
			explanation.Problems = explain.ProblemsOf(problems, one.Setup, explanation.Group, true)
		}
		if i > 0 {
			a.print("")
		}
		a.print(a.writer(one.Reporting).Explanation(explanation)...)
	}
	a.noteIncomplete(one.Snapshot)
	return nil
}
