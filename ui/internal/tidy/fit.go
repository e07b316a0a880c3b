package tidy

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/match"
	"github.com/skillscope/skillscope/loader/usage"
	"github.com/skillscope/skillscope/prompt/tokens"
	"github.com/skillscope/skillscope/ui/internal/config"
	"github.com/skillscope/skillscope/ui/internal/history"
	"github.com/skillscope/skillscope/ui/internal/text"
	"github.com/skillscope/skillscope/ui/internal/workspace"
)

// Plan is a proposal that brings a listing under its budget, as far as that can be done.
type Plan struct {
	*Trial
	Wishes        Wishes
	Before, After Gauge
	// GoesBySize is true if there is no record of use.
	GoesBySize bool
	// Spared counts the skills that are left alone for their use, or because something names them.
	Spared int
}

// Request is what a plan starts from.
type Request struct {
	Base *loader.Snapshot
	// Wishes are the user's own, which the plan keeps.
	Wishes Wishes
	Scope  string
	// Tally may be nil.
	Tally  *usage.Tally
	Rivals *Rivals
}

type planner struct {
	Plan
	request  Request
	w        *workspace.Workspace
	switches *loader.Switches
	mentions mentions
	counter  tokens.Counter
	// taken are the wishes of this step, and off has each skill that the plan has switched off.
	taken []Wish
	off   map[string]bool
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
	p := &planner{request: request, w: w, switches: switches, off: map[string]bool{}}
	p.Wishes, p.GoesBySize = request.Wishes, !tellsUse(request.Tally) && len(switches.LastUsed) == 0
	if err := p.try(ctx); err != nil {
		return nil, err
	}
	if p.Before = p.After; p.Before.Limit == 0 {
		return nil, fmt.Errorf("%s has no budget of its own; to fit one, write budget: TOKENS in %s",
			w.Library.Agent.Title, config.FileName)
	}
	if p.excess > 0 {
		p.mentions = findMentions(ctx, w, request.Base)
	}
	for _, step := range []func(){p.takeRivals, p.takeDescriptions, p.takeSkills, p.takePlugins} {
		for p.excess > 0 {
			if step(); p.taken == nil {
				break
			}
			p.Wishes, p.taken = p.Wishes.With(p.taken...), nil
			if err := p.try(ctx); err != nil {
				return nil, err
			}
		}
	}
	for i := range p.Copies {
		if c := &p.Copies[i]; isOffered(c) && p.isSpared(c) {
			p.Spared++
		}
	}
	return &p.Plan, nil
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
	return p.request.Tally.Of(c.Name).IsUsed() || time.Since(p.switches.LastUsed[c.Name]) < history.Days*24*time.Hour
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

// takeRivals goes from the strongest skill down, and switches off each that is close to one that stays.
func (p *planner) takeRivals() {
	rivals := map[*loader.Copy][]match.Pair{}
	var contenders []*loader.Copy
	for _, pair := range p.request.Rivals.In(p.Snapshot) {
		for _, turned := range []match.Pair{pair, {A: pair.B, B: pair.A, Likeness: pair.Likeness}} {
			if rivals[turned.A] == nil {
				contenders = append(contenders, turned.A)
			}
			rivals[turned.A] = append(rivals[turned.A], turned)
		}
	}
	slices.SortStableFunc(contenders, p.byStrength)
	stays := map[*loader.Copy]bool{}
	for _, c := range contenders {
		at := slices.IndexFunc(rivals[c], func(pair match.Pair) bool { return stays[pair.B] })
		// Where one copy of a name stays, the name stays too, so it takes nothing from those who use it.
		isCopyOfName := at >= 0 && rivals[c][at].B.Name == c.Name &&
			len(ForName(p.Snapshot, p.Group(c.Name), loader.StateOff).Files) > 1
		if at < 0 || p.excess <= 0 || !p.mayTake(c, loader.StateOff) ||
			!isCopyOfName && (p.isSpared(c) || rivals[c][at].B.Name == c.Name) {
			stays[c] = true
		} else if pair := rivals[c][at]; pair.IsCopy() {
			p.take(c, loader.StateOff, "a copy of "+p.Place(pair.B)+", which stays")
		} else {
			p.take(c, loader.StateOff, fmt.Sprintf("%.0f%% like %s, which stays", 100*pair.Likeness, pair.B.Name))
		}
	}
}

// byStrength puts first a skill that cannot be taken, then the more used, the project's own, and the cheaper.
func (p *planner) byStrength(a, b *loader.Copy) int {
	strength := func(c *loader.Copy) []int {
		weights := []int{0, p.request.Tally.Of(c.Name).Uses(), 0, -len(c.Description)}
		if p.isSpared(c) || !p.mayTake(c, loader.StateOff) {
			weights[0] = 1
		}
		if !usage.IsShared(p.Snapshot, c) {
			weights[2] = 1
		}
		return weights
	}
	return slices.Compare(strength(b), strength(a))
}

// candidate is one skill, or several that name each other and so can go only together.
type candidate struct {
	skills   []*loader.Copy
	saving   int
	lastUsed time.Time
}

func (p *planner) takeDescriptions() {
	p.takeUnused(loader.StateNameOnly, func(c *loader.Copy) []*loader.Copy {
		if p.isSpared(c) {
			return nil
		}
		return []*loader.Copy{c}
	})
}

func (p *planner) takeSkills() { p.takeUnused(loader.StateOff, p.withAuthors) }

// withAuthors gives a skill with all that name it, and all that name those. It is nil if any of them must stay.
func (p *planner) withAuthors(c *loader.Copy) []*loader.Copy {
	const mostTogether = 20
	skills := []*loader.Copy{c}
	for i := 0; i < len(skills); i++ {
		if p.isWanted(skills[i]) || !p.mayTake(skills[i], loader.StateOff) || len(skills) > mostTogether {
			return nil
		}
		for _, author := range p.mentions[skills[i].Name] {
			if group := p.Group(author); group == nil {
				return nil
			} else if !p.off[author] && !slices.Contains(skills, group.Lead()) {
				skills = append(skills, group.Lead())
			}
		}
	}
	return skills
}

// takeUnused goes by the saving for each skill that is taken, and leaves for last those that were used long ago.
func (p *planner) takeUnused(state loader.State, together func(*loader.Copy) []*loader.Copy) {
	var candidates []candidate
	for i := range p.Copies {
		c := &p.Copies[i]
		if !p.mayTake(c, state) {
			continue
		}
		next := candidate{skills: together(c), lastUsed: p.switches.LastUsed[c.Name]}
		for _, skill := range next.skills {
			next.saving += p.After.saving(p.Snapshot, skill, state) / len(next.skills)
		}
		if next.skills != nil {
			candidates = append(candidates, next)
		}
	}
	slices.SortStableFunc(candidates, func(a,
		b candidate) int {
		return cmp.Or(a.lastUsed.Compare(b.lastUsed), b.saving-a.saving)
	})
	isTaken := map[*loader.Copy]bool{}
	for _, next := range candidates {
		if p.excess <= 0 {
			return
		}
		for _, c := range next.skills {
			if isTaken[c] {
				continue
			}
			reason := p.useInWords(c) + "saves " + text.Number(p.After.saving(p.Snapshot, c, state)) + " " +
				p.After.Unit
			if c != next.skills[0] {
				reason += "; it leads to " + next.skills[0].Name + ", which goes too"
			} else if len(next.skills) > 1 {
				reason += "; the skills that name it go too"
			}
			isTaken[c] = true
			p.take(c, state, reason)
		}
	}
}

func (p *planner) useInWords(c *loader.Copy) string {
	switch {
	case p.GoesBySize:
		return ""
	case p.request.Tally.IsNeverUsed(p.Snapshot, c) && p.switches.LastUsed[c.Name].IsZero():
		return "never used; "
	}
	return "no recent use seen; "
}

// takePlugins is for an agent that switches a plugin only whole.
func (p *planner) takePlugins() {
	savings, isSpared := map[string]int{}, map[string]bool{}
	for i := range p.Copies {
		c := &p.Copies[i]
		id := p.Sources[c.Source].Plugin
		if _, isWished := p.Wishes.For(p.Snapshot, c); id == "" || isWished || !p.switches.OnlyWholePlugins {
			continue
		}
		isOutside := func(author string) bool {
			group := p.Group(author)
			return group == nil || p.Sources[group.Lead().Source].Plugin != id && !p.off[author]
		}
		isSpared[id] = isSpared[id] || p.isInUse(c) || slices.ContainsFunc(p.mentions[c.Name], isOutside)
		if isOffered(c) {
			savings[id] += p.After.saving(p.Snapshot, c, loader.StateOff)
		}
	}
	bySaving := func(a, b string) int { return cmp.Or(savings[b]-savings[a], strings.Compare(a, b)) }
	for _, id := range slices.SortedFunc(maps.Keys(savings), bySaving) {
		if wish := ForPlugin(id, loader.StateOff); p.excess > 0 && !isSpared[id] {
			wish.Reason = fmt.Sprintf("saves %s %s; its hooks and servers go too", text.Number(savings[id]),
				p.After.Unit)
			p.taken, p.excess = append(p.taken, wish), p.excess-savings[id]
		}
	}
}
