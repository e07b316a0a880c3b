package opencode

import (
	"cmp"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"github.com/skillscope/skillscope/loader/internal/agent"
	"github.com/skillscope/skillscope/loader/internal/edits"
)

func (f finder) switches() *agent.Switches {
	in := func(dir string) string {
		if withComments := filepath.Join(dir, "opencode.jsonc"); f.IsFile(withComments) {
			return withComments
		}
		return filepath.Join(dir, "opencode.json")
	}
	return &agent.Switches{
		States: []agent.State{agent.On, agent.Off},
		Scopes: []agent.Scope{{Name: "user", Path: in(f.global)},
			{Name: "project", Path: in(cmp.Or(f.RepositoryRoot(), f.Dir))}},
		Write: func(scope agent.Scope, wishes []agent.Wish, open func(string) *edits.File) {
			file := open(scope.Path)
			if slices.ContainsFunc(wishes, func(w agent.Wish) bool { return strings.ContainsAny(w.Name, "*?{") }) {
				file.Err = errors.New("a skill's name has a sign that the agent would take for a pattern")
			}
			values := map[agent.State]string{agent.On: `"allow"`, agent.Off: `"deny"`}
			file.SetMembers([]string{"permission", "skill"}, agent.Entries(wishes, values), `"allow"`, `"ask"`)
		},
	}
}
