package switches

import (
	"cmp"
	"context"
	"strings"
	"unicode/utf8"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/match"
	"github.com/skillscope/skillscope/prompt/tokens"
	"github.com/skillscope/skillscope/ui/internal/project"
)

// Gauge is a listing against its budget. Limit is 0 where there is none.
type Gauge struct {
	Needed, Limit int
	Unit          string
	// cost is set where the budget is the one in the configuration.
	cost *tokens.Breakdown
}

// Measure takes the agent's own budget, or the configuration's where only that is exceeded. The cost may be nil.
func Measure(setup *project.Setup, snapshot *loader.Snapshot, cost *tokens.Breakdown) Gauge {
	own := snapshot.Budget
	switch isSet := setup.Budget > 0 && cost != nil; {
	case isSet && (own == nil || !own.IsExceeded() && cost.Total > setup.Budget):
		return Gauge{Needed: cost.Total, Limit: setup.Budget, Unit: "tokens", cost: cost}
	case own != nil:
		return Gauge{Needed: own.Needed, Limit: own.Limit, Unit: own.Unit}
	}
	return Gauge{}
}

// Excess is 0 or less for a listing that fits.
func (g Gauge) Excess() int { return g.Needed - g.Limit }

// shortfall is what is still to be saved for the listing to fit with a margin.
func (g Gauge) shortfall() int {
	margin := loader.WithMargin(g.Limit) - g.Limit
	return g.Needed - (g.Limit - margin)
}

// saving estimates what it saves to set a copy to a state.
func (g Gauge) saving(snapshot *loader.Snapshot, c *loader.Copy, state loader.State) int {
	const bytesPerToken = 4
	entry, _ := c.Entry()
	entry = cmp.Or(snapshot.Uncut(c), entry) + "\n"
	if state == loader.StateNameOnly {
		entry = strings.TrimPrefix(strings.TrimSuffix(entry, "\n"), "- "+c.Name)
	}
	switch {
	case g.cost != nil && state == loader.StateOff:
		return g.cost.Need(c.Skill)
	case g.Unit == "tokens":
		return (len(entry) + bytesPerToken - 1) / bytesPerToken
	}
	return utf8.RuneCountInString(entry)
}

// Rivals are the close pairs of one snapshot. They hold for its trials too.
type Rivals struct{ pairs []match.Pair }

// FindRivals compares every skill that loads with the others.
func FindRivals(ctx context.Context, base *loader.Snapshot) *Rivals {
	return &Rivals{match.NewLibraryIndex(base).Pairs(ctx)}
}

// In gives the pairs of which the model is offered both skills in a snapshot, as its own copies.
func (r *Rivals) In(snapshot *loader.Snapshot) (pairs []match.Pair) {
	offered := func(then *loader.Copy) *loader.Copy {
		if group := snapshot.Group(then.Name); group != nil {
			for _, c := range group.Copies {
				if c.Path == then.Path && isOffered(c) {
					return c
				}
			}
		}
		return nil
	}
	for _, pair := range r.pairs {
		pair.A, pair.B = offered(pair.A), offered(pair.B)
		if pair.A != nil && pair.B != nil {
			pairs = append(pairs, pair)
		}
	}
	return pairs
}

// isOffered is true of a skill that is in the listing, or would be but for the budget.
func isOffered(c *loader.Copy) bool {
	return c.Status == loader.Active && (c.Outcome().IsInPrompt() || c.Restriction().OverBudget)
}

// Size is what a copy's entry needs, in the gauge's unit and before the budget takes anything from it.
func (g Gauge) Size(snapshot *loader.Snapshot, c *loader.Copy) int {
	if !isOffered(c) {
		return 0
	}
	return g.saving(snapshot, c, loader.StateOff)
}

// SizeOfBundled is Size for the agent's own skills.
func (g Gauge) SizeOfBundled(snapshot *loader.Snapshot) (size int) {
	if g.Unit == "tokens" {
		return tokens.Bundled(snapshot)
	}
	for _, skill := range snapshot.Bundled {
		size += skill.Characters + len("\n")
	}
	return size
}

// Sizes is Measure for a front end that shows sizes also where there is no budget. They are then in tokens. It reports
// false until it has the cost that it needs.
func Sizes(setup *project.Setup, snapshot *loader.Snapshot, cost *tokens.Breakdown) (Gauge, bool) {
	if g := Measure(setup, snapshot, cost); g.Limit > 0 {
		return g, true
	}
	return Gauge{Unit: "tokens", cost: cost}, cost != nil
}
