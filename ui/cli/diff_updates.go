package cli

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/compare"
	"github.com/skillscope/skillscope/prompt/tokens"
	"github.com/skillscope/skillscope/ui/internal/diff"
	"github.com/skillscope/skillscope/ui/internal/project"
	"github.com/skillscope/skillscope/ui/internal/project/detect"
	"github.com/skillscope/skillscope/ui/internal/report"
)

// diffUpdates shows what the updates on disk would bring, for each agent of the project.
func (a *app) diffUpdates(ctx context.Context, sources []string, format string, exitCode bool) error {
	if a.options.Against != "" || len(sources) > 0 {
		return errors.New("--updates compares the agents' own plugins, so it takes neither --against nor a source")
	}
	first, err := a.open(ctx, nil)
	if err != nil {
		return err
	}
	team, err := first.Team(ctx)
	if err != nil {
		return err
	}
	d := newDeploy("the marketplaces on disk", first)
	for _, setup := range team {
		if err := a.addUpdates(ctx, d, setup, team); err != nil {
			return err
		}
	}
	if d.profiles == nil {
		d.profiles = []profileDiff{{Diff: &compare.Diff{}, agent: first.Library.Agent.String()}}
	}
	if !slices.ContainsFunc(team, func(setup *project.Setup) bool { return setup.Library.Plan.Plugins != nil }) {
		a.notice(detect.Titles(first.Choice.Project.Names...) + ": no plugin is installed; --agent picks another agent")
	}
	a.printDeploy(d, format)
	if exitCode && d.updates != nil {
		return errFailed
	}
	return nil
}

func (a *app) addUpdates(ctx context.Context, d *deploy, setup *project.Setup, team []*project.Setup) (err error) {
	a.passOnNotices(setup)
	for _, plugin := range setup.Library.Plan.Plugins {
		if plugin.IsUncompared {
			d.uncompared = append(d.uncompared, plugin.ID+", of which no second copy is on disk")
		}
	}
	var changes *compare.Diff
	var updated *loader.Snapshot
	a.whileWorking("the plugins", func() {
		if all := setup.Updates(ctx); len(all) > 0 {
			d.updates = append(d.updates, all...)
			changes, updated, err = diff.OfUpdates(ctx, setup, all)
		}
	})
	if changes == nil {
		return cmp.Or(err, ctx.Err())
	}
	d.profiles = append(d.profiles, profileDiff{Diff: changes, name: setupName(setup, team),
		profile: setup.ProfileName(), agent: setup.Library.Agent.String(), bundledTokens: tokens.Bundled(updated)})
	for _, change := range changes.Changes {
		change.Line = 0
		d.files[change.FilePath()] = report.PlaceInOwner(change)
	}
	return nil
}
