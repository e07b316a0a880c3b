package copilot

import (
	"strings"

	"github.com/skillscope/skillscope/loader/internal/agent"
	"github.com/skillscope/skillscope/loader/internal/edits"
)

// switches has one scope, since the agent passes over disabledSkills in a repository's settings.
func (f finder) switches() *agent.Switches {
	return &agent.Switches{
		States: []agent.State{agent.On, agent.Off}, Scopes: []agent.Scope{{Name: "user", Path: f.settings.Path}},
		Write: func(scope agent.Scope, wishes []agent.Wish, open func(string) *edits.File) {
			skills, plugins := agent.SplitWishes(wishes)
			agent.SetDisabled(open(scope.Path), []string{"disabledSkills"}, skills, strings.Clone)
			agent.SetPlugins(open(scope.Path), plugins)
		},
	}
}
