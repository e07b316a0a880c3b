package switches

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/rules"
	"github.com/skillscope/skillscope/ui/internal/project"
	"github.com/skillscope/skillscope/ui/internal/term/text"
)

// unmet has, for each wish that has not come about, a copy that shows it.
func (t *Trial) unmet() map[string]*loader.Copy {
	unmet := map[string]*loader.Copy{}
	for i := range t.Copies {
		c := &t.Copies[i]
		wish, ok := t.wishes.For(t.Snapshot, c)
		if ok && wish.decides(c) && c.Status == loader.Active && c.State() != wish.State {
			unmet[wish.key()] = c
		}
	}
	return unmet
}

// findObstacles refuses a file that the agent cannot read, in which no change would have an effect.
func (t *Trial) findObstacles(setup *project.Setup, switches *loader.Switches) error {
	unmet := t.unmet()
	for f, about := range t.Findings() {
		if about != nil {
			break
		}
		isChanged := slices.ContainsFunc(t.Files,
			func(file File) bool { return filepath.ToSlash(file.Path) == f.Path })
		if isChanged && (f.Rule == rules.CrashesAgent || f.Rule == rules.InvalidSettings && len(unmet) > 0) {
			return fmt.Errorf("%s is not changed, since it is damaged: %s. %s", setup.Machine.Abbreviate(f.Path),
				f.Message, f.Fix)
		}
	}
	for _, wish := range t.Changed {
		c := unmet[wish.key()]
		if c == nil {
			continue
		}
		cause := "a file with a higher priority, or a later pattern in this one, switches it on; " +
			"try another --scope, or move that pattern up"
		if r := c.Restriction(); c.State() != loader.StateOn && r.Placeless {
			cause = r.Message
		} else if c.State() != loader.StateOn {
			cause = fmt.Sprintf("%s (%s:%d)", r.Message, setup.Machine.Abbreviate(r.Path), r.Line)
			for _, scope := range switches.Scopes {
				if filepath.ToSlash(scope.Path) == r.Path && scope != t.Scope {
					cause += "; set --scope " + scope.Name + " changes that file"
				}
			}
		}
		t.Obstacles = append(t.Obstacles, fmt.Sprintf("%s stays %s: %s", wish.Name, c.State(), cause))
	}
	for i := range t.Copies {
		c := &t.Copies[i]
		wish, isWished := t.wishes.For(t.Snapshot, c)
		if r := c.Refusal(); r != nil && isWished && wish.State != loader.StateOff && c.Status == loader.Active {
			t.Obstacles = append(t.Obstacles, fmt.Sprintf("%s cannot be used: %s (%s:%d)", c.Name, r.Message,
				setup.Machine.Abbreviate(r.Path), r.Line))
		}
	}
	return nil
}

// OnlyHere has the wishes that overrule the user's own settings, which other projects still follow.
func (t *Trial) OnlyHere(switches *loader.Switches) (wishes []Wish) {
	at := slices.IndexFunc(switches.Scopes, func(scope loader.Scope) bool { return scope.Name == "user" })
	if at < 0 || t.Scope.Name == "user" {
		return nil
	}
	isSetThere := map[string]bool{}
	for i := range t.Base.Copies {
		c := &t.Base.Copies[i]
		if wish, ok := t.changes.For(t.Base, c); ok &&
			c.Restriction().Path == filepath.ToSlash(switches.Scopes[at].Path) {
			isSetThere[wish.key()] = true
		}
	}
	return slices.DeleteFunc(slices.Clone(t.Changed), func(wish Wish) bool {
		return !wish.Insists || !isSetThere[wish.key()]
	})
}

// CheckSideEffects refuses a trial that changes any skill but those that were named. What the budget gives back or
// takes is no change. A trial reads only the named skills again, so this loads the whole library anew.
func (t *Trial) CheckSideEffects(ctx context.Context) error {
	if len(t.Files) == 0 {
		return nil
	}
	library := t.Library()
	library.VerdictsOnly = true
	after := loader.Load(ctx, library)
	before, now := t.offers(t.Base), t.offers(after)
	var changed []string
	for offer := range before {
		if !now[offer] {
			changed = append(changed, offer.name)
		}
	}
	for offer := range now {
		// A plugin that is switched on brings back the plugins that need it.
		if !before[offer] && t.Base.Group(offer.name) != nil && offer.subagent == "" {
			changed = append(changed, offer.name)
		}
	}
	if err := ctx.Err(); err != nil || changed == nil {
		return err
	}
	const mostNamed = 5
	changed = slices.Compact(slices.Sorted(slices.Values(changed)))
	return fmt.Errorf("nothing is changed, since that would also change %s that you did not name: %s",
		text.Count(len(changed), "skill"), strings.Join(changed[:min(len(changed), mostNamed)], ", "))
}

// offer is a copy that the agent, or a sub-agent, is given.
type offer struct {
	name, path, subagent string
	state                loader.State
}

// offers lists the copies that the agent and its sub-agents are given. It leaves out every copy of a name that is being
// switched, since one of those may rightly take another's place.
func (t *Trial) offers(snapshot *loader.Snapshot) map[offer]bool {
	isNamed := func(c *loader.Copy) bool {
		wish, isWished := t.changes.For(snapshot, c)
		return isWished && !wish.IsOneCopy
	}
	offers := map[offer]bool{}
	for i := range snapshot.Copies {
		c := &snapshot.Copies[i]
		_, isWished := t.changes.For(snapshot, c)
		if c.Status != loader.Active || isWished || slices.ContainsFunc(snapshot.Group(c.Name).Copies, isNamed) {
			continue
		}
		if c.State() != loader.StateOff {
			offers[offer{c.Name, c.Path, "", c.State()}] = true
		}
		for _, subagent := range snapshot.Subagents() {
			// Only a sub-agent with rules of its own can differ from the agent.
			if subagent.Withholds != nil && c.RestrictionIn(&subagent) == nil {
				offers[offer{c.Name, c.Path, subagent.Name, c.State()}] = true
			}
		}
	}
	return offers
}
