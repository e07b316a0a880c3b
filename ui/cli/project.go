package cli

import (
	"context"
	"slices"
	"strings"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/ui/internal/project"
	"github.com/skillscope/skillscope/ui/internal/project/sources"
	"github.com/skillscope/skillscope/ui/internal/share"
)

// openSetups opens each agent and profile of the project, unless the user has named some.
func (a *app) openSetups(ctx context.Context, sources []string) (all []*project.Setup, err error) {
	first, err := a.open(ctx, sources)
	if err != nil {
		return nil, err
	}
	a.whileWorking("the sources", func() { all, err = first.Setups(ctx) })
	for _, setup := range all[1:] {
		a.closers = append(a.closers, setup.Close)
	}
	return all, err
}

// loadSetups reads a file once for all the agents that find it in their own folders.
func (a *app) loadSetups(
	ctx context.Context, all []*project.Setup, library func(*project.Setup) loader.Library,
) (snapshots []*loader.Snapshot, err error) {
	isNamed := func(setup *project.Setup) bool { return setup.Found.Origin != sources.Own }
	if len(all) > 1 && !slices.ContainsFunc(all, isNamed) {
		var libraries []loader.Library
		for _, setup := range all {
			a.passOnNotices(setup)
			libraries = append(libraries, library(setup))
		}
		a.whileWorking("for each agent", func() { snapshots = loader.LoadAll(ctx, libraries...) })
		return snapshots, ctx.Err()
	}
	for _, setup := range all {
		snapshot, err := a.load(ctx, setup, library(setup))
		if err != nil {
			return nil, err
		}
		snapshots = append(snapshots, snapshot)
	}
	return snapshots, nil
}

// teams groups the set-ups whose agents should offer the same skills, as indexes: those of one profile.
func teams(all []*project.Setup) (groups [][]int) {
	at := map[string]int{}
	for i, setup := range all {
		if setup.IsBesideMain || setup.Found.IsSubagent() || !setup.Found.FollowsAgent() {
			continue
		}
		if _, isKnown := at[setup.Settings.Profile]; !isKnown {
			at[setup.Settings.Profile], groups = len(groups), append(groups, nil)
		}
		groups[at[setup.Settings.Profile]] = append(groups[at[setup.Settings.Profile]], i)
	}
	return groups
}

func pick[T any](from []T, indexes []int) (picked []T) {
	for _, i := range indexes {
		picked = append(picked, from[i])
	}
	return picked
}

// addGaps gives each snapshot the findings about the skills that its agent does not share with the others.
func addGaps(ctx context.Context, all []*project.Setup, snapshots []*loader.Snapshot) {
	for _, team := range teams(all) {
		project := share.Compare(ctx, all[team[0]], pick(snapshots, team))
		for member, i := range team {
			snapshots[i] = snapshots[i].With(project.FindingsOf(member), project.Unread...)
		}
	}
}

// setupName tells one set-up from the others: by its profile, its agent, or both.
func setupName(setup *project.Setup, all []*project.Setup) string {
	name := setup.ProfileName()
	isPeer := func(other *project.Setup) bool {
		return other.Settings.Profile == setup.Settings.Profile && other.Choice.Name != setup.Choice.Name
	}
	if name == "" || slices.ContainsFunc(all, isPeer) {
		name = strings.TrimSpace(setup.Choice.Name + " " + name)
	}
	return name
}
