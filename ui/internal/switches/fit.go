package switches

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/usage"
	"github.com/skillscope/skillscope/prompt/tokens"
	"github.com/skillscope/skillscope/ui/internal/project"
	"github.com/skillscope/skillscope/ui/internal/project/config"
)

// Plan brings a listing towards its budget. Its trial has only what is certain, and the rest is suggested.
type Plan struct {
	*Trial
	// Wishes are those of the trial: the user's own, and those that the plan has added.
	Wishes        Wishes
	Suggested     []Wish
	Before, After Gauge
	// Spared counts the skills that are left alone, for each doubt.
	Spared map[Doubt]int
	// Unread names what could have spared a skill, and was not read.
	Unread []string
}

// Request is what a plan starts from.
type Request struct {
	Base *loader.Snapshot
	// Wishes are the user's own, which the plan keeps.
	Wishes Wishes
	Scope  string
}

type planner struct {
	Plan
	evidence
	request  Request
	setup    *project.Setup
	switches *loader.Switches
	counter  tokens.Counter
	// standsIn has the paths of the skills in whose favour another goes off.
	standsIn map[string]bool
}

// Fit takes exact copies first, and then the skills with no use, until the listing fits with a margin.
func Fit(ctx context.Context, setup *project.Setup, request Request) (*Plan, error) {
	switches, err := Switches(setup)
	if err != nil {
		return nil, err
	}
	p := &planner{request: request, setup: setup, switches: switches, standsIn: map[string]bool{}}
	p.Wishes = request.Wishes
	if err := p.try(ctx); err != nil {
		return nil, err
	}
	p.Before = p.After
	if p.Before.Limit == 0 {
		return nil, fmt.Errorf("%s has no budget of its own; to fit one, write budget: TOKENS in %s",
			setup.Library.Agent.Title, config.FileName)
	}
	if p.Before.Excess() <= 0 {
		return &p.Plan, nil
	}
	p.evidence, p.Unread = gatherEvidence(ctx, setup, request.Base)
	pairs := FindRivals(ctx, request.Base)
	if err := p.takeUntilItFits(ctx, p.exactCopies(ctx, pairs.In(p.Snapshot))); err != nil {
		return nil, err
	}
	if err := p.takeUntilItFits(ctx, p.unused()); err != nil {
		return nil, err
	}
	p.suggest(pairs.In(p.Snapshot))
	p.countSpared()
	return &p.Plan, nil
}

// takeUntilItFits adds wishes in order until the listing fits. It takes as many as the estimated savings call for,
// measures the result by the agent's own rules, and repeats if that was not enough.
func (p *planner) takeUntilItFits(ctx context.Context, wishes []Wish) error {
	for len(wishes) > 0 && p.After.shortfall() > 0 {
		taken := enoughOf(wishes, p.After.shortfall())
		p.Wishes, wishes = p.Wishes.With(taken...), wishes[len(taken):]
		if err := p.try(ctx); err != nil {
			return err
		}
	}
	return nil
}

// enoughOf gives the first wishes that together save so much, or else all.
func enoughOf(wishes []Wish, shortfall int) []Wish {
	count := 0
	for ; count < len(wishes) && shortfall > 0; count++ {
		shortfall -= wishes[count].Saving
	}
	return wishes[:count]
}

func (p *planner) try(ctx context.Context) (err error) {
	p.Trial, err = Try(ctx, p.setup, p.request.Base, p.Wishes, p.request.Scope, p.Trial)
	if err != nil {
		return err
	}
	var cost *tokens.Breakdown
	if p.setup.Budget > 0 {
		cost, err = p.counter.Breakdown(ctx, p.Snapshot, p.setup.Section(p.Snapshot))
	}
	p.After = Measure(p.setup, p.Snapshot, cost)
	return err
}

// unused makes the skills with no use name-only. An agent that lacks that state loses only those never used.
func (p *planner) unused() []Wish {
	if slices.Contains(p.switches.States, loader.StateNameOnly) {
		return p.withNoUse(loader.StateNameOnly)
	}
	return slices.DeleteFunc(p.withNoUse(loader.StateOff), func(wish Wish) bool { return wish.Reason != NeverUsed })
}

// withNoUse returns a wish for each skill that has no sign of use, is not new, and is named by nothing. Skills that
// were surely never used come first, and within each reason the largest saving does.
func (p *planner) withNoUse(state loader.State) (wishes []Wish) {
	for i := range p.Groups {
		c := p.Groups[i].Lead()
		if !p.maySwitch(c, state) || p.doubt(c) != "" {
			continue
		}
		wish := p.wishFor(c, state)
		switch isNeededElsewhere := p.isNeededElsewhere(c); {
		case isNeededElsewhere && p.reachesOtherProjects(c, wish):
			continue
		case isNeededElsewhere && usage.IsShared(p.Snapshot, c):
			wish.Reason = OnlyElsewhere
		case p.tally.IsNeverUsed(p.Snapshot, c) && (p.tally.UnreadElsewhere == 0 || !p.reachesOtherProjects(c, wish)):
			wish.Reason = NeverUsed
		default:
			wish.Reason = NoUseSeen
		}
		wishes = append(wishes, wish)
	}
	return slices.Concat(Grouped(wishes)...)
}

// maySwitch reports whether a plan may set a skill to a state. It leaves alone the skills that the user has set, those
// that come with the agent or from an administrator, and those that stay in place of another.
func (p *planner) maySwitch(c *loader.Copy, state loader.State) bool {
	_, isTheUsers := p.request.Wishes.For(p.Snapshot, c)
	isOthers := slices.Contains([]string{"bundled", "managed", "admin", "account"}, p.Sources[c.Source].Scope())
	return isOffered(c) && c.State() != state && !isTheUsers && !isOthers &&
		!slices.Contains(p.switches.Pinned, c.Name) && (state != loader.StateOff || !p.standsIn[c.Path]) &&
		Refusal(p.switches, p.Snapshot, p.Group(c.Name), state) == nil
}

// wishFor switches a personal skill for all projects, unless another one needs it or the user has named a scope.
func (p *planner) wishFor(c *loader.Copy, state loader.State) Wish {
	wish := ForName(p.Snapshot, p.Group(c.Name), state)
	for _, namesake := range p.Group(c.Name).Copies {
		if isOffered(namesake) {
			wish.Saving += p.After.saving(p.Snapshot, namesake, state)
		}
	}
	wish.Scope = cmp.Or(p.request.Scope, p.switches.Scopes[0].Name)
	if p.request.Scope == "" && p.Sources[c.Source].Scope() == "user" && !p.isNeededElsewhere(c) {
		wish.Scope = "user"
	}
	return wish
}

// reachesOtherProjects reports whether a wish would affect other projects too. One in the user's scope does, unless the
// agent switches by path and every path is this project's.
func (p *planner) reachesOtherProjects(c *loader.Copy, wish Wish) bool {
	isMeantAndShared := func(namesake *loader.Copy) bool {
		return slices.Contains(wish.Files, namesake.RealPath()) && usage.IsShared(p.Snapshot, namesake)
	}
	return wish.Scope == "user" &&
		(!p.switches.ByPath || wish.Files == nil || slices.ContainsFunc(p.Group(c.Name).Copies, isMeantAndShared))
}

func (p *planner) countSpared() {
	p.Spared = map[Doubt]int{}
	for i := range p.Groups {
		if c := p.Groups[i].Lead(); isOffered(c) && p.doubt(c) != "" {
			p.Spared[p.doubt(c)]++
		}
	}
}
