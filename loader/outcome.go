package loader

import (
	"cmp"

	"github.com/skillscope/skillscope/loader/internal/agent"
	"github.com/skillscope/skillscope/loader/internal/fault"
)

// Outcome is what an agent does with one copy of a skill.
type Outcome = fault.Outcome

// The outcomes, from the best to the worst. The last three are those of the statuses Shadowed, Dropped and Ignored.
const (
	Listed     = fault.Listed
	Shortened  = fault.Shortened
	NameOnly   = fault.NameOnly
	Later      = fault.Later
	Hidden     = fault.Hidden
	Overridden = fault.Overridden
	Rejected   = fault.Rejected
	NotFound   = fault.NotFound
)

// Outcome is NotFound for a nil copy, which stands for a file that the agent does not come across.
func (c *Copy) Outcome() Outcome {
	switch {
	case c == nil || c.Status == Ignored:
		return NotFound
	case c.Status == Dropped:
		return Rejected
	case c.Status == Shadowed:
		return Overridden
	}
	return c.Restriction().Outcome
}

// Restriction says why the model gets less than the whole entry of a valid skill.
type Restriction = fault.Restriction

// Restriction has the Outcome Listed, and nothing else, for a copy that nothing restricts. A copy that is not Active
// has the one that it would have.
func (c *Copy) Restriction() Restriction {
	if c.restriction == nil {
		return Restriction{Outcome: Listed}
	}
	r := *c.restriction
	if !r.Placeless {
		r.Path = cmp.Or(r.Path, c.Path)
	}
	return r
}

// Entry is a listed copy's lines, where the agent writes them itself. It is "" where Listing.Entry is filled in.
// One that runs on stands on the same line as the entry before.
func (c *Copy) Entry() (text string, runsOn bool) {
	if c.entry == nil {
		return "", false
	}
	return c.entry.Text, c.entry.RunsOn
}

// Uncut is the entry that a copy would have if the budget took nothing from it. It is "" where the budget does not.
func (s *Snapshot) Uncut(c *Copy) string { return s.uncut[c.Skill] }

// ListedDescription is the part of a listed copy's description that reaches the model.
func (c *Copy) ListedDescription() string {
	if c.entry == nil {
		return c.Description
	}
	return c.entry.Description
}

// Budget is what an agent allows its listing, and what the listing takes.
type Budget = agent.Budget

// Bundled is a skill that comes with the agent and is in its listing. Its size is known, and not its text.
type Bundled = agent.Bundled

// WithMargin is the budget that holds a listing of some size, with room for a few more skills.
func WithMargin(size int) int { return agent.WithMargin(size) }
