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
	"github.com/skillscope/skillscope/ui/internal/mend"
	"github.com/skillscope/skillscope/ui/internal/report"
	"github.com/skillscope/skillscope/ui/internal/text"
	"github.com/skillscope/skillscope/ui/internal/workspace"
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
func (a *app) loadForFix(ctx context.Context, all []*workspace.Workspace) ([]*loader.Snapshot, error) {
	snapshots, err := a.loadSetups(ctx, all, func(w *workspace.Workspace) loader.Library { return w.Library })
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
	for i, w := range workspaces {
		setups = append(setups, mend.Setup(ctx, w, snapshots[i], nil))
	}
	failure := a.noteUnreadSources(setups)
	owners, more := obstacleSetups(ctx, workspaces, snapshots)
	owners, setups = slices.Concat(workspaces, owners), append(setups, more...)
	repairs, err := fix.Plan(ctx, setups, func() []fix.Setup { return mend.Judges(ctx, workspaces[0]) })
	if err != nil {
		return err
	}
	// From here on, ctrl+c must not hide what has been written.
	a.keepsOutput = write
	var made []*fix.Repair
	var changes []edit.Change
	for i, repair := range repairs {
		if ctx.Err() != nil {
			return fmt.Errorf("%w after mending %s; %s not looked at", errCancelled,
				text.Count(len(made), "file"), text.Count(len(repairs)-i, "file"))
		}
		w := owners[repair.Setup]
		file := w.Openable(repair.Copy.Path)
		if repair.Mended != nil && write {
			repair.Refusal = mend.Change(w, repair).Apply()
		}
		if repair.Refusal != nil {
			a.notice(file + " is not fixed: " + repair.Refusal.Error())
			if !errors.Is(repair.Refusal, mend.ErrNotTheProjects) {
				failure = errFailed
			}
		} else if repair.Mended != nil {
			made, changes = append(made, repair), append(changes, mend.Change(w, repair))
			if write {
				a.print(a.writer(w.Setup).Repair(repair, file))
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
	for _, repair := range repairs {
		suggestions += len(repair.Suggestions)
		for _, suggestion := range repair.Suggestions {
			a.printSuggestion(owners[repair.Setup], suggestion, repair.Copy.Path, write)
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
func (a *app) printPatch(w *workspace.Workspace, changes []edit.Change) {
	patch, leaves := mend.Patch(w, changes)
	if a.terminal == nil {
		fmt.Fprint(a.out, patch)
	} else {
		for line := range strings.Lines(patch) {
			a.print(a.writer(w.Setup).DiffLine(strings.TrimRight(line, "\r\n")))
		}
	}
	if leaves {
		a.notice("some files are not below this folder, so apply the patch here with git apply --unsafe-paths")
	}
}

// printSuggestion keeps it out of a patch that goes into a pipe or file.
func (a *app) printSuggestion(w *workspace.Workspace, suggestion fix.Suggestion, file string, write bool) {
	lines := a.writer(w.Setup).Suggestion(suggestion, w.Openable(file))
	if write || a.terminal != nil {
		a.print(lines...)
	} else {
		fmt.Fprintln(a.stderr, inert(ansi.Strip(strings.Join(lines, "\n"))))
	}
}
