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
	"github.com/skillscope/skillscope/loader/check"
	"github.com/skillscope/skillscope/prompt/tokens"
	"github.com/skillscope/skillscope/ui/internal/project"
	"github.com/skillscope/skillscope/ui/internal/term/text"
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
			"It covers every agent and profile of the project. --agent names other agents.",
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

// checkResult is a verdict, with what the formats need to print it.
type checkResult struct {
	*check.Verdict
	checkFlags
	runs []checkRun
}

// checkRun is the library as one agent loaded it.
type checkRun struct {
	setup    *project.Setup
	snapshot *loader.Snapshot
	// cost is nil unless there is a budget.
	cost *tokens.Breakdown
	// old is nil without --since, and concerns without --files.
	old       *loader.Snapshot
	concerns  func(loader.Diagnostic) bool
	unreached []string
}

func (a *app) check(ctx context.Context, args []string, flags checkFlags) error {
	formats := map[string]func(*checkResult){
		"text": a.checkText, "json": a.checkJSON, "github": a.checkGitHub, "sarif": a.checkSARIF,
	}
	print := formats[flags.format.name]
	if flags.since != "" && !strings.HasPrefix(flags.since, "git:") {
		return fmt.Errorf("--since takes git:REF, as in git:%s", flags.since)
	}
	result := &checkResult{checkFlags: flags}
	if err := a.loadForCheck(ctx, args, result); err != nil {
		return err
	}
	var runs []check.Run
	for _, run := range result.runs {
		runs = append(runs, run.input())
	}
	result.Verdict = check.Judge(runs...)
	for _, file := range result.runs[0].unreached {
		if !slices.ContainsFunc(result.runs, func(run checkRun) bool { return !slices.Contains(run.unreached, file) }) {
			phrase := file + ", which no source reaches"
			result.Unread, result.Unexamined = append(result.Unread, phrase), append(result.Unexamined, phrase)
		}
	}
	print(result)
	switch {
	case result.Incomplete != nil:
		return result.Incomplete
	case !result.Passed(flags.strict):
		return errFailed
	}
	return nil
}

// loadForCheck adds a run for each agent and profile.
func (a *app) loadForCheck(ctx context.Context, args []string, result *checkResult) error {
	sources := args
	if result.files {
		sources = nil
	}
	a.options.MayBeEmpty = true
	all, err := a.openSetups(ctx, sources)
	if err != nil {
		return err
	}
	snapshots, err := a.loadSetups(ctx, all, func(setup *project.Setup) loader.Library {
		library := setup.Library
		library.NoChecksums = true
		return library
	})
	if err != nil {
		return err
	}
	// pre-commit names no file that is deleted, and a deletion can break any skill that is left.
	if result.files && slices.ContainsFunc(all, func(setup *project.Setup) bool { return setup.HasDeletions(ctx) }) {
		result.files, result.since = false, cmp.Or(result.since, "git:HEAD")
	}
	old, err := a.loadEarlier(ctx, all, snapshots, result.since)
	if err != nil {
		return err
	}
	addGaps(ctx, all, snapshots)
	for i, setup := range all {
		run := checkRun{setup: setup, snapshot: snapshots[i], old: old[i]}
		if setup.Budget > 0 {
			run.cost, err = new(tokens.Counter).Breakdown(ctx, run.snapshot, setup.Section(run.snapshot))
			if err != nil {
				return err
			}
		}
		if result.files {
			run.concerns, run.unreached = setup.Concerns(run.snapshot, args)
		}
		result.runs = append(result.runs, run)
	}
	return nil
}

// loadEarlier gives each set-up's snapshot at a commit, or nil for each without one.
func (a *app) loadEarlier(
	ctx context.Context, all []*project.Setup, now []*loader.Snapshot, since string,
) ([]*loader.Snapshot, error) {
	old, earlier := make([]*loader.Snapshot, len(all)), make([]*project.Setup, len(all))
	if since == "" {
		return old, nil
	}
	for i, setup := range all {
		if err := now[i].Err(); errors.Is(err, loader.ErrIncomplete) {
			return nil, err
		}
		other, err := a.openBaseline(ctx, setup, since)
		if err != nil {
			return nil, err
		}
		old[i], err = other.Snapshot(ctx, now[i])
		if err != nil {
			return nil, err
		}
		earlier[i] = other.Earlier()
	}
	addGaps(ctx, earlier, old)
	return old, nil
}

// label is what starts a line about the run, where the project has profiles.
func (r checkRun) label() string {
	if r.setup.ProfileName() == "" {
		return ""
	}
	return text.Line(r.setup.ProfileName()) + ": "
}

func (r checkRun) input() check.Run {
	setup := r.setup
	run := check.Run{
		Snapshot: r.snapshot, Disabled: setup.Disabled, Budget: setup.Budget, Profile: setup.ProfileName(),
		IsOptional: setup.Choice.IsPicked || setup.Settings.ListsAgents || setup.IsBesideMain,
		IsExtra:    setup.IsBesideMain,
		Old:        r.old, Concerns: r.concerns, Identify: setup.Identify,
	}
	if r.cost != nil {
		run.Tokens = r.cost.Total
	}
	return run
}
