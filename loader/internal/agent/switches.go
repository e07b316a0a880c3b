package agent

import (
	"github.com/skillscope/skillscope/loader/internal/edits"
)

// State is what a user can set a skill to.
type State string

// The states.
const (
	On       State = "on"
	NameOnly State = "name-only"
	Off      State = "off"
)

// Wish is the state that a skill, or a whole plugin, is to have.
type Wish struct {
	// Name is the skill's, or the plugin's id.
	Name     string
	IsPlugin bool
	// Files are the real paths of the copies that are meant, for an agent that can tell copies apart. They are nil for
	// a skill whose path changes with each release.
	Files []string
	State State
	// Insists writes "on" out, to overrule another file. Otherwise a skill is switched on by taking its setting out.
	Insists bool
}

// Switches is how an agent's settings switch skills off.
type Switches struct {
	States []State
	// Scopes are the files that can be written. The first is the narrowest that is the user's own.
	Scopes []Scope
	// OnlyWholePlugins is true if a plugin's skills have no switch of their own.
	OnlyWholePlugins bool
	// Pinned has the skills that a setting expressly keeps on.
	Pinned []string
	// ByPath is true if a setting names a skill's file, and so leaves other skills of that name as they are.
	ByPath bool
	// Write makes the changes. Open gives the same File for the same path.
	Write func(scope Scope, wishes []Wish, open func(path string) *edits.File)
}

// Scope is a settings file, named "user", "project" or "local".
type Scope struct {
	Name, Path string
	// Project is the folder that the file belongs to. It is "" for the user's own.
	Project string
	// WhyIgnored is a clause that says why the agent does not read the file, or "".
	WhyIgnored string
}

// SplitWishes parts those for skills from those for plugins.
func SplitWishes(wishes []Wish) (skills, plugins []Wish) {
	for _, wish := range wishes {
		if wish.IsPlugin {
			plugins = append(plugins, wish)
		} else {
			skills = append(skills, wish)
		}
	}
	return skills, plugins
}

// Entries gives each wish the JSON value of its state.
func Entries(wishes []Wish, values map[State]string) (entries []edits.Entry) {
	for _, wish := range wishes {
		entry := edits.Entry{Key: wish.Name}
		if wish.State != On || wish.Insists {
			entry.Value = values[wish.State]
		}
		entries = append(entries, entry)
	}
	return entries
}

// SetPlugins writes the key enabledPlugins.
func SetPlugins(file *edits.File, plugins []Wish) {
	file.SetMembers([]string{"enabledPlugins"}, Entries(plugins, map[State]string{On: "true", Off: "false"}), nil)
}

// SetDisabled writes a list of the skills that are off.
func SetDisabled(file *edits.File, keys []string, skills []Wish, fold func(string) string) {
	var off, on []string
	for _, wish := range skills {
		if wish.State == Off {
			off = append(off, wish.Name)
		} else {
			on = append(on, wish.Name)
		}
	}
	if skills != nil {
		file.SetItems(keys, off, on, fold)
	}
}

// ByKey indexes settings, of which the first of each key counts.
func ByKey(index map[string]Place, names []Setting[string], fold func(string) string) map[string]Place {
	if index == nil {
		index = make(map[string]Place, len(names))
	}
	for _, name := range names {
		if _, isKnown := index[fold(name.Value)]; !isKnown {
			index[fold(name.Value)] = name.Place
		}
	}
	return index
}
