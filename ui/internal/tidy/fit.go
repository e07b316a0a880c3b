package tidy

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/usage"
	"github.com/skillscope/skillscope/prompt/tokens"
	"github.com/skillscope/skillscope/ui/internal/config"
	"github.com/skillscope/skillscope/ui/internal/history"
	"github.com/skillscope/skillscope/ui/internal/workspace"
)

// Plan is a proposal that brings a listing under its budget. Where none does, it has only the user's own wishes.
type Plan struct {
	*Trial
	Wishes        Wishes
	Before, After Gauge
	// GoesBySize is true if there is no record of use. Unread counts the logs in which a use may have been missed.
	GoesBySize bool
	Unread     int
	// Least is what the listing needs once all is taken that may be. It is set where that is still too much.
	Least *Least
}

// Least is a listing from which no more can be taken.
type Least struct {
	Needed int
	// Spared counts the skills that are in use or that something names, and Fixed those that have no switch.
	Spared, Fixed int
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
	request  Request
	w        *workspace.Workspace
	switches *loader.Switches
	tally    *usage.Tally
	rivals   *Rivals
	mentions mentions
	counter  tokens.Counter

	// taken are the wishes of this step, and off has each skill that the plan has switched off.
	taken []Wish
	off   map[string]bool
	// standsIn has the paths of the skills in whose favour a rival went off, and saved what was saved on each name.
	standsIn map[string]bool
	saved    map[string]int
	// plugins are the wishes for whole plugins.
	plugins []Wish
	// excess is an estimate while a step goes on.
	excess int
}

// Fit takes copies and weaker rivals first, then the descriptions of unused skills, then those skills, and last whole
// plugins. After each step it asks the agent's own rules what is left to save.
func Fit(ctx context.Context, w *workspace.Workspace, request Request) (*Plan, error) {
	switches, err := Switches(w)
	if err != nil {
		return nil, err
	}
	p := &planner{request: request, w: w, switches: switches}
	if err := p.plan(ctx, request.Wishes); err != nil {
		return nil, err
	}
	if p.Before = p.After; p.Before.Limit == 0 {
		return nil, fmt.Errorf("%s has no budget of its own; to fit one, write budget: TOKENS in %s",
			w.Library.Agent.Title, config.FileName)
	} else if p.excess <= 0 {
		return &p.Plan, nil
	}
	p.gather(ctx)
	steps := []func(){p.takeRivals, p.takeDescriptions, p.takeSkills, p.takePlugins}
	switch err = p.plan(ctx, request.Wishes, steps...); {
	case err != nil:
	case p.excess > 0: // the user would lose many skills, and still be over the budget
		p.Least = p.least()
		err = p.plan(ctx, request.Wishes)
	case p.plugins != nil: // a plugin saves so much at once that many of the single skills can stay
		err = p.plan(ctx, request.Wishes.With(p.plugins...), steps...)
	}
	return &p.Plan, err
}

// gather reads what the steps go by. A setting can hold for all projects, so the uses in all of them count.
func (p *planner) gather(ctx context.Context) {
	base := p.request.Base
	scope := history.Scope(p.w, base, history.Days)
	scope.Elsewhere = scope.Elsewhere || p.Scope.Name == "user"
	if p.tally = history.Read(ctx, p.w, scope).Tally(base); p.tally != nil {
		p.Unread = len(p.tally.Unread) + p.tally.UnreadElsewhere
	}
	p.GoesBySize = !tellsUse(p.tally) && len(p.switches.LastUsed) == 0
	p.rivals, p.mentions = FindRivals(ctx, base), findMentions(ctx, p.w, base)
}

// plan starts from some wishes, and repeats each step until the listing fits or the step takes nothing.
func (p *planner) plan(ctx context.Context, wishes Wishes, steps ...func()) error {
	p.Wishes, p.off, p.standsIn, p.saved = wishes, map[string]bool{}, map[string]bool{}, map[string]int{}
	err := p.try(ctx)
	for _, step := range steps {
		for err == nil && p.excess > 0 {
			if step(); p.taken == nil {
				break
			}
			p.Wishes, p.taken = p.Wishes.With(p.taken...), nil
			err = p.try(ctx)
		}
	}
	return err
}

func (p *planner) least() *Least {
	least := &Least{Needed: p.After.Needed}
	for i := range p.Copies {
		switch c := &p.Copies[i]; {
		case !isOffered(c):
		case p.Sources[c.Source].Plugin == "" &&
			Refusal(p.switches, p.Snapshot, p.Group(c.Name), loader.StateOff) != nil:
			least.Fixed++
		default:
			least.Spared++
		}
	}
	return least
}

// tellsUse is false of logs that are too few to tell one skill from another.
func tellsUse(tally *usage.Tally) bool {
	return tally.IsKnown() && (tally.Conversations >= usage.Enough ||
		slices.ContainsFunc(slices.Collect(maps.Values(tally.Skills)), usage.Skill.IsUsed))
}

func (p *planner) try(ctx context.Context) (err error) {
	if p.Trial, err = Try(ctx, p.w, p.request.Base, p.Wishes, p.request.Scope, p.Trial); err != nil {
		return err
	}
	var cost *tokens.Breakdown
	if p.w.Budget > 0 {
		cost, err = p.counter.Breakdown(ctx, p.Snapshot, p.w.Section(p.Snapshot))
	}
	p.After = Measure(p.w, p.Snapshot, cost)
	p.excess = p.After.Excess()
	return err
}

func (p *planner) isInUse(c *loader.Copy) bool {
	return p.tally.Of(c.Name).IsUsed() || p.Scope.Name == "user" && p.tally.IsNameUsedElsewhere(c.Name) ||
		time.Since(p.switches.LastUsed[c.Name]) < history.Days*24*time.Hour
}

// isWanted is true of a skill in recent use, and of one that the user has set.
func (p *planner) isWanted(c *loader.Copy) bool {
	_, isTheUsers := p.request.Wishes.For(p.Snapshot, c)
	return isTheUsers || p.isInUse(c)
}

// isSpared is true of those, and of a skill that is named by a sub-agent or by a skill that stays.
func (p *planner) isSpared(c *loader.Copy) bool {
	return p.isWanted(c) || slices.ContainsFunc(p.mentions[c.Name], func(author string) bool { return !p.off[author] })
}

// mayTake is false once a wish has been tried in vain, so that each step ends.
func (p *planner) mayTake(c *loader.Copy, state loader.State) bool {
	wish, _ := p.Wishes.For(p.Snapshot, c)
	return isOffered(c) && wish.State != state && wish.State != loader.StateOff && c.State() != state &&
		(state != loader.StateOff || !p.standsIn[c.Path]) &&
		Refusal(p.switches, p.Snapshot, p.Group(c.Name), state) == nil
}

func (p *planner) take(c *loader.Copy, state loader.State, reason string) {
	wish := ForName(p.Snapshot, p.Group(c.Name), state)
	if len(wish.Files) > 1 && state == loader.StateOff {
		wish.Files, wish.IsOneCopy = []string{c.RealPath()}, true
	}
	wish.Reason, p.off[c.Name] = reason, state == loader.StateOff && !wish.IsOneCopy
	p.taken = append(p.taken, wish)
	p.excess -= p.After.saving(p.Snapshot, c, state)
}
