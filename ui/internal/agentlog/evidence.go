package agentlog

import (
	"context"
	"os"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/match"
	"github.com/skillscope/skillscope/loader/usage"
	"github.com/skillscope/skillscope/ui/internal/project"
)

// EvidenceOf is what the logs say of a copy, or nil where none apply. Rivals are its nearest ones.
func EvidenceOf(
	setup *project.Setup, tally *usage.Tally, snapshot *loader.Snapshot, c *loader.Copy, rivals []match.Rival,
) *Evidence {
	if tally == nil {
		return nil
	}
	e := &Evidence{Tally: tally, Skill: tally.Of(c.Name), IsNeverUsed: tally.IsNeverUsed(snapshot, c)}
	if info, err := os.Stat(setup.HostPath(c.Path)); err == nil {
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
func Tally(ctx context.Context, setup *project.Setup, snapshot *loader.Snapshot) *usage.Tally {
	return Read(ctx, setup, Scope(setup, snapshot, Days)).Tally(snapshot)
}

// Evidence is what the logs say of one skill.
type Evidence struct {
	*usage.Tally
	usage.Skill
	IsNeverUsed bool
	// IsNew is true if its file has been added or edited since the last conversation.
	IsNew bool
	// Rival is a close one that was used, so many times; or "".
	Rival     string
	RivalUses int
}
