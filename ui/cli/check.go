package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/ui/internal/project"
)

type checkFlags struct {
	format               format
	since                string
	strict, notes, files bool
}

func (a *app) checkCommand() *cobra.Command {
	var flags checkFlags
	cmd := &cobra.Command{
		Use:   "check [SOURCE...]",
		Short: "Report problems, and fail on an error such as a dropped skill",
		Long: "Report problems. The status is 1 after an error, above --max-tokens, or when no skill was found.\n" +
			"A listing over the agent's own budget is a warning, so it fails only with --strict.\n" +
			"It covers every agent and profile of the project. --agent names other agents.\n" +
			"Given a skill's own folder, it checks that skill, under the agents that read it.",
		Example: "  skillscope check --demo\n  skillscope check --format github --max-tokens 4000 ./skills\n" +
			"  skillscope check --strict --disable name-mismatch --agent deepagents,spec ./skills\n" +
			"  skillscope check --since git:origin/main\n  skillscope check --files skills/pdf/SKILL.md",
		ValidArgsFunction: completeFolders,
		RunE: func(cmd *cobra.Command, args []string) error {
			return a.check(cmd.Context(), args, flags)
		},
	}
	flags.format.addTo(cmd, "print the findings as JSON", "github", "sarif")
	cmd.Flags().BoolVar(&flags.strict, "strict", false, "fail on warnings too")
	cmd.Flags().BoolVar(&flags.notes, "notes", false, "show notes too (JSON always has them)")
	cmd.Flags().StringVar(&flags.since, "since", "", "fail only on findings that are new since `git:REF`")
	cmd.Flags().BoolVar(&flags.files, "files", false, "report only on the files and folders in the arguments")
	cmd.Flags().Var(positive{&a.options.MaxTokens}, "max-tokens", "fail if the prompt has more than `N` tokens")
	return cmd
}

// checkResult is a verdict, with the flags that say how to print it.
type checkResult struct {
	*project.Problems
	checkFlags
}

func (a *app) check(ctx context.Context, args []string, flags checkFlags) error {
	formats := map[string]func(*checkResult){
		"text": a.checkText, "json": a.checkJSON, "github": a.checkGitHub, "sarif": a.checkSARIF,
	}
	print := formats[flags.format.name]
	if flags.since != "" && !strings.HasPrefix(flags.since, "git:") {
		return fmt.Errorf("--since takes git:REF, as in git:%s", flags.since)
	}
	problems, err := a.findProblems(ctx, args, flags)
	if err != nil {
		return err
	}
	result := &checkResult{problems, flags}
	print(result)
	switch {
	case result.Incomplete != nil:
		return result.Incomplete
	case !result.Passed(flags.strict):
		return errFailed
	}
	return nil
}

func (a *app) findProblems(ctx context.Context, args []string, flags checkFlags) (*project.Problems, error) {
	all, filter, err := a.openChecked(ctx, args, flags)
	if err != nil {
		return nil, err
	}
	a.omitNoticesOnAgents(all)
	loaded, err := a.loadAll(ctx, all, project.Findings)
	if err != nil {
		return nil, err
	}
	// pre-commit names no file that is deleted, and a deletion can break any skill that is left.
	if flags.files && slices.ContainsFunc(all, func(setup *project.Setup) bool { return setup.HasDeletions(ctx) }) {
		filter, flags.since = project.Filter{}, cmp.Or(flags.since, "git:HEAD")
	}
	if flags.since != "" {
		filter.Earlier, err = a.loadEarlier(ctx, all, loaded, flags.since)
		if err != nil {
			return nil, err
		}
	}
	return all[0].Project.Problems(ctx, loaded, filter)
}

// openChecked takes the arguments for files of the project, for single skills, or else for sources.
func (a *app) openChecked(
	ctx context.Context, args []string, flags checkFlags,
) (all []*project.Setup, filter project.Filter, err error) {
	switch skills := a.skillFolders(args); {
	case flags.files:
		all, err = a.openAll(ctx, nil)
		filter = project.Filter{Files: args, OnlyFiles: true}
	case skills != nil:
		all, err = a.openAround(ctx, skills)
		filter = project.Filter{Files: skills, OnlyFiles: true, AreSkills: true}
	default:
		all, err = a.openAll(ctx, args)
	}
	return all, filter, err
}

// loadEarlier gives each set-up as it was at a commit.
func (a *app) loadEarlier(
	ctx context.Context, all []*project.Setup, loaded []project.Loaded, since string,
) (earlier []project.Loaded, err error) {
	side, err := a.openSide(ctx, all, since)
	if err != nil {
		return nil, err
	}
	for _, now := range loaded {
		if err := now.Snapshot.Err(); errors.Is(err, loader.ErrIncomplete) {
			return nil, err
		}
		other, err := side.Of(ctx, now.Setup)
		if err != nil {
			return nil, err
		}
		then, err := other.Snapshot(ctx, now.Snapshot)
		if err != nil {
			return nil, err
		}
		earlier = append(earlier, project.Loaded{Setup: other.Earlier(), Snapshot: then})
	}
	return earlier, nil
}
