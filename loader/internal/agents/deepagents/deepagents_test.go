package deepagents_test

import (
	"strings"
	"testing"

	"github.com/skillscope/skillscope/loader/internal/agents/agenttest"
	"github.com/skillscope/skillscope/loader/rules"
)

func TestPlugins(t *testing.T) {
	const state, manifest = "/home/.deepagents/.state/plugin_state.json", "/kit/.claude-plugin/plugin.json"
	machine := agenttest.Machine{
		state: `{"enabledPlugins":{"kit@shop":true}}`, manifest: `{"name":"kit"}`,
		"/home/.deepagents/.state/installed_plugins.json": `{"plugins":{"kit@shop":[{"install_path":"/kit"}]}}`,
		"/kit/skills/Ops/a/SKILL.md":                      agenttest.Skill("a", "x"),
	}
	for _, c := range [][]string{
		{"kit@shop:ops:a:listed"},
		{"", state, `{"enabledPlugins":{"kit@shop":false}}`},
		{"plugin-manifest", state, `{"enabledPlugins":{"gone@shop":true}}`},
		{"plugin-manifest", manifest, `{"name":"other"}`},
		{"kit@shop:ops:a:listed kit@shop:b:listed", manifest, `{"name":"kit","skills":"./more"}`,
			"/kit/more/b/SKILL.md", agenttest.Skill("b", "y")},
		{"kit@shop:far:dropped kit@shop:ops:a:listed", "/far/SKILL.md", agenttest.Skill("far", "y"), "/kit/skills/far", "-> /far"},
	} {
		machine.With(c[1:]...).Want(t, "deepagents-code", c[0])
	}
}

func TestWhatTheModelIsToldOfASource(t *testing.T) {
	agenttest.NeedsLinks(t)
	const source = "/work/.agents/skills"
	for want, machine := range map[string]agenttest.Machine{
		"not_a_directory":          {source: "a file"},
		"path_not_found":           {},
		"child error: cannot reso": {source + "/loop": "-> loop"},
	} {
		var said []string
		for _, warning := range machine.Load(t, "deepagents-code").Warnings {
			if strings.Contains(warning, source) {
				said = append(said, warning)
			}
		}
		if len(said) != 1 || !strings.Contains(said[0], want) {
			t.Errorf("got %q, want %q", said, want)
		}
	}
}

func TestIncludedToolsAreSplitAtSpacesOnly(t *testing.T) {
	for tools, isSplit := range map[string]bool{"a b": false, "a, b": true, "[a, b]": true, "[]": false} {
		machine := agenttest.Machine{"/work/.agents/skills/a/SKILL.md": agenttest.Skill("a", "x\nmetadata:\n  include_tools: "+tools)}
		found := false
		for f := range machine.Load(t, "deepagents-code").Findings() {
			found = found || f.Rule == rules.ToolsSplit
		}
		if found != isSplit {
			t.Errorf("%s: reported: %t", tools, found)
		}
	}
}
