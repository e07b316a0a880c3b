package opencode

import (
	"cmp"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"github.com/skillscope/skillscope/loader/internal/agent"
	"github.com/skillscope/skillscope/loader/internal/edits"
	"github.com/skillscope/skillscope/loader/internal/jsonfile"
)

// skillPattern is the key of the rules that we add to a file that has none for single skills. The agent keeps a key
// where it first meets it, and the last rule wins. So a new key "skill" would pull each project's "skill": "allow"
// ahead of its "*": "deny", and hide all its skills. This pattern matches the same tool, and moves nothing.
const skillPattern = "skill*"

func (f finder) switches(rules permissions) *agent.Switches {
	in := func(dir string) string {
		if withComments := filepath.Join(dir, "opencode.jsonc"); f.IsFile(withComments) {
			return withComments
		}
		return filepath.Join(dir, "opencode.json")
	}
	root := cmp.Or(f.RepositoryRoot(), f.Dir)
	project := agent.Scope{Name: "project", Path: in(root), Project: root}
	if agent.IsOn(f.Getenv(noProjectConfig)) {
		project.WhyIgnored = noProjectConfig + " is set"
	}
	return &agent.Switches{
		States: []agent.State{agent.On, agent.Off},
		Scopes: []agent.Scope{{Name: "user", Path: in(f.global)}, project},
		Write:  rules.writeSwitches,
	}
}

func (p permissions) writeSwitches(scope agent.Scope, wishes []agent.Wish, open func(string) *edits.File) {
	file := open(scope.Path)
	if slices.ContainsFunc(wishes, func(w agent.Wish) bool { return strings.ContainsAny(w.Name, "*?{") }) {
		file.Err = errors.New("a skill's name has a sign that the agent would take for a pattern")
	}
	parsed, _ := jsonfile.Relaxed.Parse([]byte(strings.TrimPrefix(file.Before, "\ufeff"))) // the edit reports damage
	permission, key := parsed.Get("permission").Object(), "skill"
	if permission.Get(key).Kind() != jsonfile.Map || permission.Get(skillPattern).Kind() == jsonfile.Map {
		key = skillPattern
	}
	present := permission.Get(key).Object()
	wishes = slices.DeleteFunc(slices.Clone(wishes), func(w agent.Wish) bool {
		return w.State == agent.On && !w.Insists && present.Get(w.Name).Text() != "deny"
	})
	if len(wishes) == 0 {
		return
	}
	// Switching a skill on takes its rule out, after which a pattern decides.
	isPrecious := func(old edits.Entry) bool {
		return old.Value == `"ask"` || old.Value == `"allow"` && p.aPatternAsks(old.Key)
	}
	values := map[agent.State]string{agent.On: `"allow"`, agent.Off: `"deny"`}
	file.Widen("permission")
	file.SetMembers([]string{"permission", key}, agent.Entries(wishes, values), isPrecious)
}

func (p permissions) aPatternAsks(name string) bool {
	return slices.ContainsFunc(p, func(rule permission) bool {
		return rule.Value == "ask" && rule.pattern != nil && rule.pattern.MatchString(name)
	})
}
