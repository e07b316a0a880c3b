package loader_test

import (
	"maps"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/backend"
	"github.com/skillscope/skillscope/loader/rules"
)

type files = map[string]string

// discover loads what an agent finds by itself, working in /repo/app with /home as home.
// A key of the files that starts with $ is a variable.
func discover(t *testing.T, name string, machine files) (loader.Plan, *loader.Snapshot) {
	t.Helper()
	all := files{"/repo/.git/HEAD": "", "/repo/app/main.go": ""}
	maps.Copy(all, machine)
	env := loader.Environment{Dir: "/repo/app", Home: "/home", AsInstalled: true, Getenv: func(key string) string {
		return machine["$"+key]
	}}
	l := library(t, name, backend.NewMemory(all))
	l.Plan = l.Agent.Discover(t.Context(), l.Backend, env)
	l.Sources = l.Plan.Sources
	return l.Plan, loader.Load(t.Context(), l)
}

func TestAPlanNamesWhatItLookedForInVain(t *testing.T) {
	plan, _ := discover(t, "claude", nil)
	for _, path := range []string{"/repo/app/.git", "/repo/app/.claude/skills"} {
		if !slices.Contains(plan.Consulted, path) {
			t.Errorf("%s is not among %v", path, plan.Consulted)
		}
	}
}

func TestWhereEachAgentLooks(t *testing.T) {
	machine := files{"$CODEX_HOME": "/codex"}
	for _, dir := range []string{
		"/home/.claude", "/repo/.claude", "/repo/app/.claude", "/.claude",
		"/home/.agents", "/repo/.agents", "/repo/app/.agents", "/home/.codex", "/codex", "/repo/.codex",
	} {
		machine[dir+"/skills/pdf/SKILL.md"] = skill("pdf", dir)
	}
	for agent, want := range map[string]string{
		"claude": "pdf=/home/.claude",
		"codex":  "pdf=/repo/.agents pdf=/repo/.codex pdf=/repo/app/.agents pdf=/codex pdf=/home/.agents",
	} {
		_, snapshot := discover(t, agent, machine)
		if got := strings.Join(listed(snapshot), " "); got != want {
			t.Errorf("%s: %s", agent, got)
		}
	}
}

func TestWhatIsListedTwice(t *testing.T) {
	for _, c := range []struct {
		agent, other, says string
	}{
		{"codex", "/home/.agents/skills/a", "offered both"},
		{"opencode", "/home/.agents/skills/a", "chance picks"},
		{"codex", "/repo/.agents/skills/a/part", "lies inside"},
		{"gemini", "/home/.agents/skills/a", ""},
	} {
		_, snapshot := discover(t, c.agent, files{
			"/repo/.agents/skills/a/SKILL.md": skill("a", "x"), c.other + "/SKILL.md": skill(path.Base(c.other), "y"),
		})
		var said []string
		for f := range snapshot.Findings() {
			if f.Rule == rules.ListedTwice {
				said = append(said, f.Message)
			}
		}
		if len(said) != min(len(c.says), 1) || !strings.Contains(strings.Join(said, ""), c.says) {
			t.Errorf("%+v: %q", c, said)
		}
	}
}
