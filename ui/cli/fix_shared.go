package cli

import (
	"context"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/fix"
	"github.com/skillscope/skillscope/ui/internal/edit"
	"github.com/skillscope/skillscope/ui/internal/project"
	"github.com/skillscope/skillscope/ui/internal/repair"
	"github.com/skillscope/skillscope/ui/internal/share"
)

// sharing is what it takes for the project's agents to offer the same skills.
type sharing struct {
	changes     []edit.Change
	suggestions []fix.Suggestion
}

func planSharing(ctx context.Context, all []*project.Setup, snapshots []*loader.Snapshot) (plan sharing) {
	isPlanned := map[string]bool{}
	add := func(changes []edit.Change) {
		for _, change := range changes {
			if !isPlanned[change.Path] {
				isPlanned[change.Path], plan.changes = true, append(plan.changes, change)
			}
		}
	}
	for i, setup := range all {
		for _, move := range repair.Moves(ctx, setup, snapshots[i], nil) {
			if !isPlanned[move.Path] {
				isPlanned[move.Path], plan.suggestions = true, append(plan.suggestions, move.Suggestion)
			}
		}
	}
	for _, team := range teams(all) {
		setup := all[team[0]]
		project := share.Compare(ctx, setup, pick(snapshots, team))
		for _, gap := range project.Gaps {
			if !setup.Reports(gap.Rule) {
				continue
			}
			var changes []edit.Change
			doubt := project.Guess(gap)
			if doubt == nil {
				changes, doubt = project.Changes(ctx, gap)
			}
			add(changes)
			if doubt != nil {
				plan.suggestions = append(plan.suggestions, fix.Suggestion{Finding: gap.Finding, Doubt: doubt.Error()})
			}
		}
	}
	return plan
}

// writeSharing makes the changes, and returns those that it could make.
func (a *app) writeSharing(ctx context.Context, setup *project.Setup, changes []edit.Change) (made []edit.Change) {
	for _, change := range changes {
		if ctx.Err() != nil {
			break
		}
		if err := change.Apply(); err != nil {
			a.notice(setup.Machine.Abbreviate(change.Path) + " is not written: " + err.Error())
			continue
		}
		made = append(made, change)
		a.print(a.writer(setup.Reporting).Shared(setup.Machine.Abbreviate(change.Path), change.LinkTo, change.NewName))
	}
	return made
}

// obstacleSetups ask for the repairs that let an agent load a skill that is about to be linked for it.
func obstacleSetups(
	ctx context.Context, all []*project.Setup, snapshots []*loader.Snapshot,
) (owners []*project.Setup, setups []fix.Setup) {
	for _, team := range teams(all) {
		for _, obstacle := range share.Compare(ctx, all[team[0]], pick(snapshots, team)).Obstacles(ctx) {
			setup := all[team[obstacle.Member]]
			owners, setups = append(owners, setup), append(setups,
				repair.Setup(ctx, setup, obstacle.Snapshot, []*loader.Copy{obstacle.Copy}))
		}
	}
	return owners, setups
}
