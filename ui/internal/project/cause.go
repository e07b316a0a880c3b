package project

import (
	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/rules"
)

// Cause is why a cell has its state, in plain text. It is empty for a skill that is simply listed.
type Cause struct {
	Message, Fix string
	// Path and Line are where to look, if anywhere.
	Path string
	Line int
}

// CauseOf explains a copy that the snapshot has.
func CauseOf(snapshot *loader.Snapshot, c *loader.Copy) Cause {
	switch r := c.Restriction(); {
	case c.Status == loader.Shadowed && c.SameFile(c.ShadowedBy):
		return Cause{Message: "it is the same file as " + snapshot.Place(c.ShadowedBy)}
	case c.Status == loader.Shadowed:
		return Cause{Message: snapshot.Place(c.ShadowedBy) + " has the same name, and wins",
			Fix: "Rename one of the two."}
	case c.Status != loader.Active:
		for _, f := range c.Findings() {
			if f.Rule != rules.BrokenOverride {
				return Cause{Message: f.Message, Fix: f.Fix, Path: f.Path, Line: f.Line}
			}
		}
	case c.Refusal() != nil && r.Outcome.IsInPrompt():
		r = *c.Refusal()
		fallthrough
	case r.Outcome != loader.Listed:
		return Cause{Message: r.Message, Fix: r.Fix, Path: r.Path, Line: r.Line}
	case c.Race():
		return Cause{
			Message: "its copies are read at once, so the winner is a race and may change between starts",
			Fix:     "Keep one copy of the name, or make the others links to it.",
		}
	}
	return Cause{}
}
