package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/charmbracelet/x/ansi"
	"github.com/spf13/cobra"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/fix"
	"github.com/skillscope/skillscope/loader/rules"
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
func (a *app) loadForFix(ctx context.Context, all []*project.Setup) ([]project.Loaded, error) {
	loaded, err := a.loadAll(ctx, all, project.Checksums)
	for _, one := range loaded {
		if errors.Is(one.Snapshot.Err(), loader.ErrIncomplete) {
			err = cmp.Or(err, one.Snapshot.Err())
		}
	}
	return loaded, err
}

func (a *app) fix(ctx context.Context, sources []string, write bool) error {
	all, err := a.openAll(ctx, sources)
	if err != nil {
		return err
	}
	if len(all) == 1 && all[0].Found.None != nil {
		return all[0].Found.None
	}
	loaded, err := a.loadForFix(ctx, all)
	if err != nil {
		return err
	}
	failure, before := a.noteUnreadSources(loaded), loaded[0].Snapshot
	sharing := project.Compare(ctx, loaded)
	plan, err := repair.New(ctx, loaded, sharing, nil)
	if err != nil {
		return err
	}
	// From here on, ctrl+c must not hide what has been written.
	a.keepsOutput = write
	mended, err := a.mendFiles(ctx, plan.Files, write)
	if errors.Is(err, errCancelled) {
		return err
	}
	failure = cmp.Or(failure, err)
	if write && mended != nil && sharing != nil {
		loaded, err = a.loadForFix(ctx, all)
		if err != nil {
			return err
		}
		plan.Place(ctx, loaded, project.Compare(ctx, loaded), nil)
	}
	links := len(plan.Links)
	if write {
		links = a.writeLinks(ctx, all[0], plan.Links)
	} else {
		a.printPatch(all[0], plan.Changes())
	}
	if write && ctx.Err() != nil {
		return fmt.Errorf("%w after mending %s and adding %s", errCancelled,
			text.Count(len(mended), "file"), text.Count(links, "path"))
	}
	if links < len(plan.Links) {
		failure = errFailed
	}
	left := plan.Left()
	a.printSuggestions(left, write)
	a.notice(report.Repaired(mended, links, len(left), before, write))
	return failure
}

// mendFiles writes the repairs if it is told to, and returns those that stand. It goes on after a file that it may not
// write, and then ends with errFailed.
func (a *app) mendFiles(ctx context.Context, files []*repair.File, write bool) (mended []*fix.Repair, failure error) {
	for i, file := range files {
		if ctx.Err() != nil {
			return nil, fmt.Errorf("%w after mending %s; %s not looked at", errCancelled,
				text.Count(len(mended), "file"), text.Count(len(files)-i, "file"))
		}
		if file.IsMended() && file.Caveat != "" {
			a.notice(file.Name() + ": " + file.Caveat)
		}
		if file.IsMended() && write {
			file.Refusal = file.Change().Apply()
		}
		if file.Refusal != nil {
			a.notice(file.Name() + " is not fixed: " + file.Refusal.Error())
			if !errors.Is(file.Refusal, repair.ErrNotTheProjects) {
				failure = errFailed
			}
		}
		if !file.IsMended() {
			continue
		}
		mended = append(mended, file.Repair)
		if write {
			a.print(a.writer(file.Owner.Reporting).Repair(file.Repair, file.Name()))
		}
	}
	return mended, failure
}

// writeLinks makes the changes, and counts those that it could make.
func (a *app) writeLinks(ctx context.Context, setup *project.Setup, changes []edit.Change) (made int) {
	for _, change := range changes {
		if ctx.Err() != nil {
			break
		}
		file := setup.Machine.Abbreviate(change.Path)
		if err := change.Apply(); err != nil {
			a.notice(file + " is not written: " + err.Error())
			continue
		}
		made++
		a.print(a.writer(setup.Reporting).Shared(file, change.LinkTo, change.NewName))
	}
	return made
}

// noteUnreadSources keeps a mistyped source from passing for one with nothing to mend.
func (a *app) noteUnreadSources(setups []project.Loaded) (failure error) {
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

// printSuggestions keeps them out of a patch that goes into a pipe or file.
func (a *app) printSuggestions(all []repair.Suggestion, write bool) {
	lines := a.suggestionLines(all)
	if write || a.terminal != nil {
		a.print(lines...)
	} else if lines != nil {
		fmt.Fprintln(a.stderr, inert(ansi.Strip(strings.Join(lines, "\n"))))
	}
}

// suggestionLines shows once what several links wait for, since they would bury the patch.
func (a *app) suggestionLines(all []repair.Suggestion) (lines []string) {
	waiting := map[string][]string{}
	for _, s := range all {
		if s.Rule == rules.NotShared {
			waiting[s.Doubt] = append(waiting[s.Doubt], s.Owner.Openable(s.Path))
		}
	}
	for _, s := range all {
		w, file := a.writer(s.Owner.Reporting), s.Owner.Openable(s.Path)
		switch same := waiting[s.Doubt]; {
		case len(same) < report.SharedCauseFrom:
			lines = append(lines, w.Suggestion(s.Suggestion, file)...)
		case same[0] == file:
			lines = append(append(lines, w.Suggestion(s.Suggestion, file)...),
				"  "+w.Muted.Render("also")+" "+text.Hang+
					text.Line(text.FirstFew(same[1:]))+w.Muted.Render("; check --notes has the command for each"))
		}
	}
	return lines
}
