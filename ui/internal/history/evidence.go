package history

import (
	"context"
	"os"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/match"
	"github.com/skillscope/skillscope/loader/usage"
	"github.com/skillscope/skillscope/ui/internal/facts"
	"github.com/skillscope/skillscope/ui/internal/workspace"
)

// Evidence is what the logs say of a copy, or nil where none apply. Rivals are its nearest ones.
func Evidence(
	w *workspace.Workspace, tally *usage.Tally, snapshot *loader.Snapshot, c *loader.Copy, rivals []match.Rival,
) *facts.Evidence {
	if tally == nil {
		return nil
	}
	e := &facts.Evidence{Tally: tally, Skill: tally.Of(c.Name), IsNeverUsed: tally.IsNeverUsed(snapshot, c)}
	if info, err := os.Stat(w.HostPath(c.Path)); err == nil {
		e.IsNew = info.ModTime().After(tally.To)
	}
	for _, rival := range rivals {
		if uses := tally.Of(rival.Skill.Name).Uses(); rival.Skill.Name != c.Name && uses > e.RivalUses {
			e.Rival, e.RivalUses = rival.Skill.Name, uses
		}
	}
	return e
}

// Tally reads the usual period, and joins it to a snapshot. It is nil where no logs apply.
func Tally(ctx context.Context, w *workspace.Workspace, snapshot *loader.Snapshot) *usage.Tally {
	return Read(ctx, w, Scope(w, snapshot, Days)).Tally(snapshot)
}
