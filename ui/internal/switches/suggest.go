package switches

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/match"
	"github.com/skillscope/skillscope/loader/usage"
	"github.com/skillscope/skillscope/ui/internal/term/text"
)

// suggest has what only the user can decide. Single skills with no use are suggested only as far as the budget needs.
func (p *planner) suggest(pairs []match.Pair) {
	rivals := p.weakerRivals(pairs)
	p.Suggested = append(rivals, p.unusedPlugins()...)
	if p.After.Excess() <= 0 {
		return
	}
	isRival := map[string]bool{}
	for _, wish := range rivals {
		isRival[wish.Name] = true
	}
	unused := slices.DeleteFunc(p.withNoUse(loader.StateOff), func(wish Wish) bool { return isRival[wish.Name] })
	p.Suggested = append(p.Suggested, enoughOf(unused, p.After.shortfall()-Group(p.Suggested).Saving())...)
}

// weakerRivals takes the closest pairs first. A skill that stays for one rival is not suggested for another.
func (p *planner) weakerRivals(pairs []match.Pair) (wishes []Wish) {
	slices.SortStableFunc(pairs, func(a, b match.Pair) int { return cmp.Compare(b.Likeness, a.Likeness) })
	isGone := map[string]bool{}
	mayGo := func(c *loader.Copy) bool {
		return p.maySwitch(c, loader.StateOff) && p.doubt(c) == "" && !p.isNeededElsewhere(c)
	}
	for _, pair := range pairs {
		goes, stays := pair.A, pair.B
		if !mayGo(goes) || mayGo(stays) && usage.IsShared(p.Snapshot, stays) && !usage.IsShared(p.Snapshot, goes) {
			goes, stays = stays, goes
		}
		if !mayGo(goes) || goes.Name == stays.Name || isGone[goes.Name] || isGone[stays.Name] {
			continue
		}
		wish := p.wishFor(goes, loader.StateOff)
		wish.Reason, wish.Detail = Rival, fmt.Sprintf("%.0f%% like %s", 100*pair.Likeness, stays.Name)
		if usage.IsShared(p.Snapshot, goes) && !usage.IsShared(p.Snapshot, stays) && p.request.Scope == "" {
			wish.Scope = p.switches.Scopes[0].Name // other projects lack the one that stays
		}
		wishes, isGone[goes.Name], p.standsIn[stays.Path] = append(wishes, wish), true, true
	}
	return wishes
}

// unusedPlugins is for an agent that switches a plugin only whole.
func (p *planner) unusedPlugins() (wishes []Wish) {
	var ids []string
	skills := map[string][]*loader.Copy{}
	for i := range p.Copies {
		c := &p.Copies[i]
		id := p.Sources[c.Source].Plugin
		if id == "" || c.Status != loader.Active || !p.switches.OnlyWholePlugins {
			continue
		}
		if skills[id] == nil {
			ids = append(ids, id)
		}
		skills[id] = append(skills[id], c)
	}
	isNeeded := func(c *loader.Copy) bool {
		_, isTheUsers := p.request.Wishes.For(p.Snapshot, c)
		return isTheUsers || p.standsIn[c.Path] || p.doubt(c) != "" || p.isNeededElsewhere(c)
	}
	for _, id := range ids {
		if slices.ContainsFunc(skills[id], isNeeded) ||
			p.tally.OfPlugin(p.Snapshot, p.PluginOf(skills[id][0].Source)) != "" {
			continue
		}
		wish := ForPlugin(id, loader.StateOff)
		wish.Scope, wish.Reason, wish.Detail = p.Scope.Name, NeverUsed, text.Count(len(skills[id]), "skill")
		for _, c := range slices.DeleteFunc(skills[id], func(c *loader.Copy) bool { return !isOffered(c) }) {
			wish.Saving += p.After.saving(p.Snapshot, c, loader.StateOff)
			if !p.tally.IsNeverUsed(p.Snapshot, c) {
				wish.Reason = NoUseSeen
			}
		}
		if wish.Saving > 0 {
			wishes = append(wishes, wish)
		}
	}
	return wishes
}
