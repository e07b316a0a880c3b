package claude

import (
	"cmp"
	"path/filepath"
	"slices"

	"github.com/skillscope/skillscope/loader/internal/agent"
	"github.com/skillscope/skillscope/loader/internal/edits"
)

func (f finder) switches() *agent.Switches {
	project := cmp.Or(f.root, f.Dir)
	main := cmp.Or(f.MainCheckout(f.root), project) // whose local settings win in each of its worktrees
	var pinned []string
	for name, override := range f.settings.overrides {
		if override.Value == "on" {
			pinned = append(pinned, name)
		}
	}
	return &agent.Switches{
		States: []agent.State{agent.On, agent.NameOnly, agent.Off}, OnlyWholePlugins: true, Pinned: pinned,
		Scopes: []agent.Scope{
			{Name: "local", Path: filepath.Join(main, ".claude", "settings.local.json"), Project: main},
			{Name: "project", Path: filepath.Join(f.Dir, ".claude", "settings.json"), Project: project},
			{Name: "user", Path: filepath.Join(f.personal, "settings.json")},
		},
		Write: writeSwitches,
	}
}

func writeSwitches(scope agent.Scope, wishes []agent.Wish, open func(string) *edits.File) {
	skills, plugins := agent.SplitWishes(wishes)
	// No State stands for "user-invocable-only", so we could not restore it later. Replace it only when the user asks
	// for "on".
	isPrecious := func(old edits.Entry) bool {
		return old.Value == `"user-invocable-only"` &&
			!slices.ContainsFunc(skills, func(w agent.Wish) bool { return w.Name == old.Key && w.State == agent.On })
	}
	values := map[agent.State]string{agent.On: `"on"`, agent.NameOnly: `"name-only"`, agent.Off: `"off"`}
	open(scope.Path).SetMembers([]string{"skillOverrides"}, agent.Entries(skills, values), isPrecious)
	agent.SetPlugins(open(scope.Path), plugins)
}
