package cli

import (
	"context"
	"slices"
	"strings"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/ui/internal/share"
	"github.com/skillscope/skillscope/ui/internal/sources"
	"github.com/skillscope/skillscope/ui/internal/workspace"
)

// openSetups opens each agent and profile of the project, unless the user has named some.
func (a *app) openSetups(ctx context.Context, sources []string) (all []*workspace.Workspace, err error) {
	first, err := a.open(ctx, sources)
	if err != nil {
		return nil, err
	}
	a.whileWorking("the sources", func() { all, err = first.Setups(ctx) })
	for _, w := range all[1:] {
		a.closers = append(a.closers, w.Close)
	}
	return all, err
}

// loadSetups reads a file once for all the agents that find it in their own folders.
func (a *app) loadSetups(
	ctx context.Context, all []*workspace.Workspace, library func(*workspace.Workspace) loader.Library,
) (snapshots []*loader.Snapshot, err error) {
	isNamed := func(w *workspace.Workspace) bool { return w.Found.Origin != sources.Own }
	if len(all) > 1 && !slices.ContainsFunc(all, isNamed) {
		var libraries []loader.Library
		for _, w := range all {
			a.passOnNotices(w)
			libraries = append(libraries, library(w))
		}
		a.whileWorking("for each agent", func() { snapshots = loader.LoadAll(ctx, libraries...) })
		return snapshots, ctx.Err()
	}
	for _, w := range all {
		snapshot, err := a.load(ctx, w, library(w))
		if err != nil {
			return nil, err
		}
		snapshots = append(snapshots, snapshot)
	}
	return snapshots, nil
}

// teams groups the set-ups whose agents should offer the same skills, as indexes: those of one profile.
func teams(all []*workspace.Workspace) (groups [][]int) {
	at := map[string]int{}
	for i, w := range all {
		if w.IsBesideMain || w.Found.IsSubagent() || !w.Found.FollowsAgent() {
			continue
		}
		if _, isKnown := at[w.Settings.Profile]; !isKnown {
			at[w.Settings.Profile], groups = len(groups), append(groups, nil)
		}
		groups[at[w.Settings.Profile]] = append(groups[at[w.Settings.Profile]], i)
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
func addGaps(ctx context.Context, all []*workspace.Workspace, snapshots []*loader.Snapshot) {
	for _, team := range teams(all) {
		project := share.Compare(ctx, all[team[0]], pick(snapshots, team))
		for member, i := range team {
			snapshots[i] = snapshots[i].With(project.FindingsOf(member), project.Unread...)
		}
	}
}

// setupName tells one set-up from the others: by its profile, its agent, or both.
func setupName(w *workspace.Workspace, all []*workspace.Workspace) string {
	name := w.ProfileName()
	isPeer := func(other *workspace.Workspace) bool {
		return other.Settings.Profile == w.Settings.Profile && other.Choice.Name != w.Choice.Name
	}
	if name == "" || slices.ContainsFunc(all, isPeer) {
		name = strings.TrimSpace(w.Choice.Name + " " + name)
	}
	return name
}
