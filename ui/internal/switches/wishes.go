// Package switches tries out switching skills off, proposes what to switch, and prepares the change to the agent's
// settings.
package switches

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/ui/internal/project"
)

// Wish is a state for a skill or a plugin.
type Wish struct {
	loader.Wish
	// Scope is "" for the one that the user has named, or else the default.
	Scope string
	// Reason is set for a wish that a plan has proposed. Detail may add to it, and Saving is in the budget's unit.
	Reason Reason
	Detail string
	Saving int
	// IsOneCopy is true if the other copies of the name stay as they are.
	IsOneCopy bool
}

// Reason says why a plan proposes a wish. It reads as the heading of all that share it.
type Reason string

// The reasons.
const (
	ExactCopy     Reason = "An exact copy of a skill that stays"
	NeverUsed     Reason = "Never used"
	NoUseSeen     Reason = "No use seen"
	OnlyElsewhere Reason = "Needed only in other projects"
	Rival         Reason = "Much like a skill that stays"
)

// Group is the wishes of one reason and state, which are all for skills or all for plugins.
type Group []Wish

// Saving is their sum.
func (g Group) Saving() (sum int) {
	for _, wish := range g {
		sum += wish.Saving
	}
	return sum
}

// Grouped puts the user's own wishes first, and within each group the largest saving.
func Grouped(wishes []Wish) (groups []Group) {
	order := []Reason{"", ExactCopy, NeverUsed, NoUseSeen, OnlyElsewhere, Rival}
	for _, wish := range slices.SortedStableFunc(slices.Values(wishes), func(a, b Wish) int {
		return cmp.Or(slices.Index(order, a.Reason)-slices.Index(order, b.Reason), b.Saving-a.Saving)
	}) {
		at := slices.IndexFunc(groups, func(g Group) bool {
			return g[0].Reason == wish.Reason &&
				(wish.Reason == "" || g[0].State == wish.State && g[0].IsPlugin == wish.IsPlugin)
		})
		if at < 0 {
			at, groups = len(groups), append(groups, nil)
		}
		groups[at] = append(groups[at], wish)
	}
	return groups
}

func (w Wish) key() string {
	switch {
	case w.IsPlugin:
		return pluginKey(w.Name)
	case w.IsOneCopy:
		return w.Files[0]
	}
	return w.Name
}

func pluginKey(id string) string { return "\x00" + id }

// Wishes must not be modified. The zero value has none.
type Wishes struct{ byKey map[string]Wish }

// Len counts them.
func (all Wishes) Len() int { return len(all.byKey) }

// With adds wishes, which replace the earlier ones for the same skills.
func (all Wishes) With(more ...Wish) Wishes {
	next := make(map[string]Wish, len(all.byKey)+len(more))
	maps.Copy(next, all.byKey)
	for _, wish := range more {
		for _, file := range wish.Files {
			delete(next, file)
		}
		next[wish.key()] = wish
	}
	return Wishes{next}
}

// Without takes wishes out.
func (all Wishes) Without(left ...Wish) Wishes {
	next := maps.Clone(all.byKey)
	for _, wish := range left {
		delete(next, wish.key())
	}
	return Wishes{next}
}

// For is the wish that decides a copy's state.
func (all Wishes) For(snapshot *loader.Snapshot, c *loader.Copy) (wish Wish, ok bool) {
	if len(all.byKey) == 0 {
		return wish, false
	}
	ofPlugin, hasPlugin := all.byKey[pluginKey(snapshot.Sources[c.Source].Plugin)]
	if hasPlugin && ofPlugin.State == loader.StateOff {
		return ofPlugin, true
	}
	for _, key := range []string{c.RealPath(), c.Name} {
		wish, ok = all.byKey[key]
		if ok {
			return wish, true
		}
	}
	return ofPlugin, hasPlugin
}

// ForName is the wish for every copy of a name.
func ForName(snapshot *loader.Snapshot, group *loader.Group, state loader.State) Wish {
	wish := Wish{Wish: loader.Wish{Name: group.Name, State: state}}
	for _, c := range group.Copies {
		if scope := snapshot.Sources[c.Source].Scope(); scope == "plugin" || scope == "bundled" {
			wish.Files = nil
			break
		} else if c.Status == loader.Active {
			wish.Files = append(wish.Files, c.RealPath())
		}
	}
	return wish
}

// ForPlugin is the wish for a whole plugin.
func ForPlugin(id string, state loader.State) Wish {
	return Wish{Wish: loader.Wish{Name: id, IsPlugin: true, State: state}}
}

// Switches are those of a set-up's agent, or the reason why it has none.
func Switches(setup *project.Setup) (*loader.Switches, error) {
	switch agent := setup.Library.Agent; {
	case setup.Library.Plan.Switches == nil && !agent.HasFolders():
		return nil, fmt.Errorf("%s has no switch for a skill; to leave out a source, switch it off on the explorer's "+
			"Layers screen, and press w", agent.Title)
	case setup.Library.Plan.Switches == nil:
		return nil, fmt.Errorf("set does not cover %s; switch the skill in that agent's own settings, or move its "+
			"folder away", agent.Title)
	case setup.Settings.Typed.Demo || setup.HostPath(".") == "":
		return nil, errors.New("these skills are not on this machine, so its settings are not about them")
	}
	return setup.Library.Plan.Switches, nil
}

// ErrOnlyWhole follows the name of an agent.
var ErrOnlyWhole = errors.New("switches only a whole plugin, and not one of its skills")

// Refusal says why a skill cannot be set to a state, or is nil.
func Refusal(switches *loader.Switches, snapshot *loader.Snapshot, group *loader.Group, state loader.State) error {
	switch source := snapshot.Sources[group.Lead().Source]; {
	case !slices.Contains(switches.States, state):
		return fmt.Errorf("%s has no state %s; a skill is on or off", snapshot.Agent.Title, state)
	case group.Winner == nil:
		return fmt.Errorf("%s does not load, so there is nothing to switch", group.Name)
	case source.Scope() == "plugin" && switches.OnlyWholePlugins:
		return fmt.Errorf("%s %w; set %s", snapshot.Agent.Title, ErrOnlyWhole,
			cmp.Or(source.Plugin, "it once it is installed"))
	}
	return nil
}

// OfPlugin is the wish for a whole plugin.
func (all Wishes) OfPlugin(id string) (wish Wish, ok bool) {
	wish, ok = all.byKey[pluginKey(id)]
	return wish, ok
}
