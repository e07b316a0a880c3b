package switches

import (
	"context"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/usage"
	"github.com/skillscope/skillscope/ui/internal/agentlog"
	"github.com/skillscope/skillscope/ui/internal/project"
	"github.com/skillscope/skillscope/ui/internal/term/text"
)

// Doubt is why a plan leaves a skill alone. It completes "3 skills …".
type Doubt string

// The doubts.
const (
	InUse Doubt = "with a sign of use"
	New   Doubt = "new in the listing"
	Named Doubt = "named by instructions or another skill"
)

// evidence is all that may speak for a skill.
type evidence struct {
	tally *usage.Tally
	// named has the skills that something in this project names, and namedElsewhere those that the standing
	// instructions of another project do.
	named, namedElsewhere map[string]bool
}

func (e evidence) doubt(c *loader.Copy) Doubt {
	switch use := e.tally.Of(c.Name); {
	case use.Uses() > 0 || use.IsTouched || !use.LastUncounted.IsZero():
		return InUse
	case e.tally.IsNew(c):
		return New
	case e.named[c.Name]:
		return Named
	}
	return ""
}

// isNeededElsewhere goes by the name, as most settings do.
func (e evidence) isNeededElsewhere(c *loader.Copy) bool {
	return e.tally.Of(c.Name).Elsewhere > 0 || e.tally.IsNameUsedElsewhere(c.Name) || e.namedElsewhere[c.Name]
}

func gatherEvidence(ctx context.Context, setup *project.Setup, base *loader.Snapshot) (e evidence, unread []string) {
	scope := agentlog.Scope(setup, base, agentlog.Days)
	scope.Elsewhere = true // a setting can hold for all projects
	e.tally = agentlog.Read(ctx, setup, scope).Tally(base)

	names := newNames(base, base.Groups)
	here, unread := setup.Instructions(ctx)
	e.named = names.inInstructions(here)
	names.addFromSkills(ctx, setup, e.named)
	if e.tally == nil {
		return e, unread
	}
	e.namedElsewhere = names.inInstructions(setup.InstructionsIn(e.tally.OtherFolders))
	if count := len(e.tally.Unread) + e.tally.UnreadElsewhere; count > 0 {
		unread = append(unread, text.Count(count, "log"))
	}
	return e, unread
}
