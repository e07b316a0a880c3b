package claude

import (
	"cmp"
	"path/filepath"

	"github.com/skillscope/skillscope/loader/internal/agent"
	"github.com/skillscope/skillscope/loader/internal/edits"
)

func (f finder) switches() *agent.Switches {
	return &agent.Switches{
		States: []agent.State{agent.On, agent.NameOnly, agent.Off}, OnlyWholePlugins: true,
		LastUsed: f.settings.lastUsed,
		Scopes: []agent.Scope{
			{Name: "local", Path: filepath.Join(cmp.Or(f.root, f.Dir), ".claude", "settings.local.json")},
			{Name: "project", Path: filepath.Join(f.Dir, ".claude", "settings.json")},
			{Name: "user", Path: filepath.Join(f.personal, "settings.json")},
		},
		Write: func(scope agent.Scope, wishes []agent.Wish, open func(string) *edits.File) {
			skills, plugins := agent.SplitWishes(wishes)
			values := map[agent.State]string{agent.On: `"on"`, agent.NameOnly: `"name-only"`, agent.Off: `"off"`}
			open(scope.Path).SetMembers([]string{"skillOverrides"}, agent.Entries(skills, values), values[agent.On])
			agent.SetPlugins(open(scope.Path), plugins)
		},
	}
}
