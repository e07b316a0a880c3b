package compare

import (
	"slices"

	"github.com/skillscope/skillscope/loader"
)

// Snapshots compares two loads made in one checkout: before and after a reload, in two orders, or for two agents.
// Unlike Lists it covers every copy, also those that the model cannot see.
func Snapshots(before, after *loader.Snapshot) []Change {
	c := comparison{
		before:    &List{Sources: newSources(before)},
		after:     &List{Sources: newSources(after)},
		everyCopy: true,
	}
	c.sources = pairSources(c.before.Sources, c.after.Sources, true)
	// Most names are untouched. Leaving them out keeps a reorder of a large library within a frame.
	for i := range after.Groups {
		now := &after.Groups[i]
		then := before.Group(now.Name)
		if then == nil || !slices.EqualFunc(then.Copies, now.Copies, c.untouched) {
			c.before.addGroup(before, then)
			c.after.addGroup(after, now)
		}
	}
	for i := range before.Groups {
		then := &before.Groups[i]
		if after.Group(then.Name) == nil {
			c.before.addGroup(before, then)
		}
	}
	return c.run()
}

func (c *comparison) untouched(then, now *loader.Copy) bool {
	if c.sources[then.Source] != now.Source || then.Outcome() != now.Outcome() {
		return false
	}
	return then.Skill == now.Skill ||
		then.Relative == now.Relative && then.SHA256 == now.SHA256 &&
			then.Description == now.Description && then.License == now.License &&
			then.Compatibility == now.Compatibility && slices.Equal(then.AllowedTools, now.AllowedTools)
}

// addGroup adds the copies of a name, with the findings of those that are lost.
func (l *List) addGroup(snapshot *loader.Snapshot, group *loader.Group) {
	if group == nil {
		return
	}
	for _, c := range group.Copies {
		l.Skills = append(l.Skills, newSkill(snapshot, c))
		if c.Status == loader.Dropped || c.Status == loader.Ignored {
			for _, f := range c.Findings() {
				l.Findings = append(l.Findings, NewFinding(&f))
			}
		}
	}
}

// Winners picks the changes that give a name another winner, and after them those that remove one. It keeps one
// change for each name.
func Winners(changes []Change) []Change {
	var replaced, gone []Change
	seen := map[string]bool{}
	for _, change := range changes {
		if change.Kind != Winner && change.Kind != Removed || seen[change.Name] {
			continue
		}
		seen[change.Name] = true
		if change.To == "" {
			gone = append(gone, change)
		} else {
			replaced = append(replaced, change)
		}
	}
	return append(replaced, gone...)
}
