package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"
	"github.com/spf13/cobra"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/fix"
	"github.com/skillscope/skillscope/ui/internal/edit"
	"github.com/skillscope/skillscope/ui/internal/project"
	"github.com/skillscope/skillscope/ui/internal/repair"
	"github.com/skillscope/skillscope/ui/internal/report"
	"github.com/skillscope/skillscope/ui/internal/term/text"
)

func (a *app) fixCommand() *cobra.Command {
	var write bool
	cmd := &cobra.Command{
		Use:   "fix [SOURCE...]",
		Short: "Mend the faults that have one right answer",
		Long: "Print a patch for git apply that mends quoting, a BOM, fences, text above the frontmatter,\n" +
			"a misspelt key and skill.md, and that links each skill for every recorded agent.\n" +
			"With --write, apply it.\n\n" +
			"An edit is made only if the file means the same afterwards, and no agent or profile of the project\n" +
			"fares worse. Any other, and each move of a file, is shown as a suggestion. With no SOURCE, only\n" +
			"the project's own files are mended. The status is 1 if one of them may not be written.",
		Example:           "  skillscope fix ./skills | git apply\n  skillscope fix --write ./skills",
		ValidArgsFunction: completeFolders,
		RunE: func(cmd *cobra.Command, sources []string) error {
			return a.fix(cmd.Context(), sources, write)
		},
	}
	cmd.Flags().BoolVar(&write, "write", false, "change the files")
	return cmd
}

// loadForFix reads each set-up in full.
func (a *app) loadForFix(ctx context.Context, all []*project.Setup) ([]*loader.Snapshot, error) {
	snapshots, err := a.loadSetups(ctx, all, func(setup *project.Setup) loader.Library { return setup.Library })
	for _, snapshot := range snapshots {
		if errors.Is(snapshot.Err(), loader.ErrIncomplete) {
			err = cmp.Or(err, snapshot.Err())
		}
	}
	return snapshots, err
}

func (a *app) fix(ctx context.Context, sources []string, write bool) error {
	workspaces, err := a.openSetups(ctx, sources)
	if err != nil {
		return err
	}
	snapshots, err := a.loadForFix(ctx, workspaces)
	if err != nil {
		return err
	}
	var setups []fix.Setup
	for i, setup := range workspaces {
		setups = append(setups, repair.Setup(ctx, setup, snapshots[i], nil))
	}
	failure := a.noteUnreadSources(setups)
	owners, more := obstacleSetups(ctx, workspaces, snapshots)
	owners, setups = slices.Concat(workspaces, owners), append(setups, more...)
	repairs, err := fix.Plan(ctx, setups, func() []fix.Setup { return repair.Judges(ctx, workspaces[0]) })
	if err != nil {
		return err
	}
	// From here on, ctrl+c must not hide what has been written.
	a.keepsOutput = write
	var made []*fix.Repair
	var changes []edit.Change
	for i, one := range repairs {
		if ctx.Err() != nil {
			return fmt.Errorf("%w after mending %s; %s not looked at", errCancelled,
				text.Count(len(made), "file"), text.Count(len(repairs)-i, "file"))
		}
		setup := owners[one.Setup]
		file := setup.Openable(one.Copy.Path)
		if one.Mended != nil && write {
			one.Refusal = repair.Change(setup, one).Apply()
		}
		if one.Refusal != nil {
			a.notice(file + " is not fixed: " + one.Refusal.Error())
			if !errors.Is(one.Refusal, repair.ErrNotTheProjects) {
				failure = errFailed
			}
		} else if one.Mended != nil {
			made, changes = append(made, one), append(changes, repair.Change(setup, one))
			if write {
				a.print(a.writer(setup.Reporting).Repair(one, file))
			}
		}
	}
	if write && made != nil && teams(workspaces) != nil { // a skill that has come back may need links too
		snapshots, err = a.loadForFix(ctx, workspaces)
		if err != nil {
			return err
		}
	}
	first, shared := workspaces[0], planSharing(ctx, workspaces, snapshots)
	if planned := len(shared.changes); !write {
		a.printPatch(first, append(changes, shared.changes...))
	} else if shared.changes = a.writeSharing(ctx, first, shared.changes); len(shared.changes) < planned {
		failure = errFailed
	}
	suggestions := len(shared.suggestions)
	for _, one := range repairs {
		suggestions += len(one.Suggestions)
		for _, suggestion := range one.Suggestions {
			a.printSuggestion(owners[one.Setup], suggestion, one.Copy.Path, write)
		}
	}
	for _, suggestion := range shared.suggestions {
		a.printSuggestion(first, suggestion, suggestion.Path, write)
	}
	a.notice(report.Repaired(made, len(shared.changes), suggestions, setups[0].Snapshot, write))
	return failure
}

// noteUnreadSources keeps a mistyped source from passing for one with nothing to mend.
func (a *app) noteUnreadSources(setups []fix.Setup) (failure error) {
	for _, setup := range setups {
		for _, source := range setup.Snapshot.Sources {
			if source.Missing && !source.Optional {
				a.notice("the source " + source.Path + " does not exist")
				failure = errFailed
			} else if source.Error != "" {
				a.notice(source.Path + ": " + source.Error)
			}
		}
	}
	return failure
}

// printPatch writes the exact bytes into a pipe or file, as git needs them.
func (a *app) printPatch(setup *project.Setup, changes []edit.Change) {
	patch, leaves := repair.Patch(setup, changes)
	if a.terminal == nil {
		fmt.Fprint(a.out, patch)
	} else {
		for line := range strings.Lines(patch) {
			a.print(a.writer(setup.Reporting).DiffLine(strings.TrimRight(line, "\r\n")))
		}
	}
	if leaves {
		a.notice("some files are not below this folder, so apply the patch here with git apply --unsafe-paths")
	}
}

// printSuggestion keeps it out of a patch that goes into a pipe or file.
func (a *app) printSuggestion(setup *project.Setup, suggestion fix.Suggestion, file string, write bool) {
	lines := a.writer(setup.Reporting).Suggestion(suggestion, setup.Openable(file))
	if write || a.terminal != nil {
		a.print(lines...)
	} else {
		fmt.Fprintln(a.stderr, inert(ansi.Strip(strings.Join(lines, "\n"))))
	}
}
