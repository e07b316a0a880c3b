package loader

import (
	"context"
	"slices"

	"github.com/skillscope/skillscope/loader/internal/agent"
	"github.com/skillscope/skillscope/loader/internal/edits"
)

// These describe the settings that switch skills off. Plan.Switches has those of an agent.
type (
	Switches = agent.Switches
	Scope    = agent.Scope
	Wish     = agent.Wish
	State    = agent.State
	// SettingsFile is one that Switches.Write changes, and SettingsLine says what changes in it.
	SettingsFile = edits.File
	SettingsLine = edits.Line
)

// The states that a skill can be set to.
const (
	StateOn       = agent.On
	StateNameOnly = agent.NameOnly
	StateOff      = agent.Off
)

// State is what someone has set a copy to. What the budget or the agent does to it does not count.
func (c *Copy) State() State {
	switch r := c.kept.Judged; {
	case r == nil || !r.IsSwitch():
		return StateOn
	case r.Outcome == NameOnly:
		return StateNameOnly
	}
	return StateOff
}

// Replan is the library under a plan with other settings. It reads again only the sources that the plan changes, and
// the copies that the settings are about.
func (s *Snapshot) Replan(ctx context.Context, plan Plan, isAffected func(*Copy) bool) *Snapshot {
	library := s.Library()
	earlier := library.Sources
	library.Plan = plan
	if plan.Sources != nil {
		library.Sources = plan.Sources
	}
	if !slices.EqualFunc(earlier, library.Sources, func(a, b Source) bool { return a.Path == b.Path }) {
		return Load(ctx, library)
	}
	var changes []Change
	for i, source := range library.Sources {
		if source != earlier[i] {
			changes = append(changes, Change{Source: i})
		}
	}
	for i := range s.Copies {
		if c := &s.Copies[i]; isAffected(c) {
			changes = append(changes, Change{Source: c.Source, Child: c.slot.entry.Name})
		}
	}
	return start(ctx, &library, s.layers, changes).Wait()
}
