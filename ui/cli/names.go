package cli

import (
	"context"
	"fmt"
	"path"
	"strings"

	"github.com/spf13/cobra"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/rules"
	"github.com/skillscope/skillscope/ui/internal/project"
	"github.com/skillscope/skillscope/ui/internal/report"
)

func needs(what string) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) == 0 {
			return fmt.Errorf("%s needs a %s, as in:\n%s", cmd.Name(), what, cmd.Example)
		}
		return nil
	}
}

// completeNames offers the skills of local sources. Completion never opens a connection.
func (a *app) completeNames(cmd *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
	if len(args) > 0 {
		return completeFolders(cmd, args, typed)
	}
	a.manner.Offline = true
	setup, err := a.open(cmd.Context(), nil)
	if err != nil || setup.Store.IsRemote {
		return nil, cobra.ShellCompDirectiveNoFileComp
	}
	var names []string
	for _, group := range loader.Load(cmd.Context(), setup.LibraryFor(project.Verdicts)).Groups {
		if strings.HasPrefix(group.Name, typed) && report.Name(group.Name) == group.Name {
			names = append(names, group.Name)
		}
	}
	return names, cobra.ShellCompDirectiveNoFileComp
}

// meant is the copy that a query named by its path, or else the one that stands for the group.
func meant(group *loader.Group, query string) *loader.Copy {
	query = strings.TrimSuffix(query, "/")
	if !strings.Contains(query, "/") {
		return group.Lead()
	}
	for _, c := range group.Copies {
		if strings.HasSuffix(c.Path, query) || strings.HasSuffix(c.Dir(), query) {
			return c
		}
	}
	return group.Lead()
}

func (a *app) unknownName(ctx context.Context, setup *project.Setup, snapshot *loader.Snapshot, name string) error {
	message := report.NoSuchSkill(snapshot, name, folderNamed(ctx, snapshot, path.Base(name)))
	if ctx.Err() != nil {
		return ctx.Err()
	}
	a.notice(message)
	a.noteWhatMayHide(setup, snapshot)
	return errFailed
}

// noteWhatMayHide names the faults of the library as a whole, any of which may be why a skill was not found.
func (a *app) noteWhatMayHide(setup *project.Setup, snapshot *loader.Snapshot) {
	a.noteStaleness(setup, snapshot)
	for f, about := range snapshot.Findings() {
		if about == nil && setup.Reports(f.Rule) && f.Rule != rules.OverBudget {
			a.notice(report.Position(f.Path, f) + " " + f.Message + ". " + f.Fix)
		}
	}
	if len(snapshot.Unread) > 0 {
		a.notice(report.Unexamined(snapshot.Unread))
	}
}

// folderNamed is the last child of a source that has this name and is not empty, or "".
func folderNamed(ctx context.Context, snapshot *loader.Snapshot, name string) (found string) {
	if strings.Trim(name, "./") == "" {
		return ""
	}
	files := snapshot.Library().Backend
	for _, source := range snapshot.Sources {
		if source.Incomplete {
			continue
		}
		folder := path.Join(source.Path, name)
		listed, err := files.List(ctx, folder)
		if err == nil && len(listed.Entries) > 0 {
			found = folder
		}
	}
	return found
}
