package tidy

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/match"
	"github.com/skillscope/skillscope/loader/usage"
	"github.com/skillscope/skillscope/ui/internal/text"
)

// takeRivals goes from the strongest skill down, and switches off each that is close to one that stays.
func (p *planner) takeRivals() {
	rivals := map[*loader.Copy][]match.Pair{}
	var contenders []*loader.Copy
	for _, pair := range p.rivals.In(p.Snapshot) {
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
			continue
		}
		pair := rivals[c][at]
		if p.standsIn[pair.B.Path] = true; pair.IsCopy() {
			p.take(c, loader.StateOff, "a copy of "+p.Place(pair.B)+", which stays")
		} else {
			p.take(c, loader.StateOff, fmt.Sprintf("%.0f%% like %s, which stays", 100*pair.Likeness, pair.B.Name))
		}
	}
}

// byStrength puts first a skill that cannot be taken, then the more used, the project's own, and the cheaper.
func (p *planner) byStrength(a, b *loader.Copy) int {
	strength := func(c *loader.Copy) []int {
		weights := []int{0, p.tally.Of(c.Name).Uses(), 0, -len(c.Description)}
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
	slices.SortStableFunc(candidates, func(a, b candidate) int {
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
			p.saved[c.Name] += p.After.saving(p.Snapshot, c, state)
			reason := p.useInWords(c) + "saves " + text.Number(p.saved[c.Name]) + " " + p.After.Unit
			if c != next.skills[0] {
				reason += "; it needs " + next.skills[0].Name + ", which goes off too"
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
	case p.tally.IsNeverUsed(p.Snapshot, c) && p.switches.LastUsed[c.Name].IsZero():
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
		isSpared[id] = isSpared[id] || p.isInUse(c) || p.standsIn[c.Path] ||
			slices.ContainsFunc(p.mentions[c.Name], isOutside)
		if isOffered(c) {
			savings[id] += p.After.saving(p.Snapshot, c, loader.StateOff)
		}
	}
	bySaving := func(a, b string) int { return cmp.Or(savings[b]-savings[a], strings.Compare(a, b)) }
	for _, id := range slices.SortedFunc(maps.Keys(savings), bySaving) {
		if wish := ForPlugin(id, loader.StateOff); p.excess > 0 && !isSpared[id] {
			wish.Reason = fmt.Sprintf("saves %s %s; any hooks and servers in it go off too", text.Number(savings[id]),
				p.After.Unit)
			p.taken, p.plugins, p.excess = append(p.taken, wish), append(p.plugins, wish), p.excess-savings[id]
		}
	}
}
