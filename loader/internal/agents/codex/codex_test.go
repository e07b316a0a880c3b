package codex_test

import (
	"testing"

	"github.com/skillscope/skillscope/loader/internal/agents/agenttest"
)

func TestWhatTheRealProgramSent(t *testing.T) { agenttest.Replay(t, "codex") }

func TestSettings(t *testing.T) {
	const user, project, described = "/home/.codex/config.toml", "/work/.codex/config.toml", "[features]\nomit_skill_descriptions = false\n"
	const off, on = "[[skills.config]]\nname = 'pdf'\nenabled = false\n", "[[skills.config]]\npath = '/work/.agents/skills/pdf/SKILL.md'\nenabled = true\n"
	const trusted = "[projects.'/work']\ntrust_level = 'trusted'\n"
	machine := agenttest.Machine{"/work/.agents/skills/pdf/SKILL.md": agenttest.Skill("pdf", "Fills forms.")}
	for _, c := range [][]string{
		{"pdf:name-only"},
		{"pdf:listed", user, described + off + on},
		{"pdf:hidden", user, described + on + off},
		{"pdf:name-only", project, described},
		{"pdf:name-only", user, "[projects.'/work']\ntrust_level = 'untrusted'\n", project, described},
		{"pdf:listed", user, trusted, project, described},
		{"pdf:name-only invalid-settings", user, trusted, project, off},
		{"pdf:hidden", user, "[skills]\ninclude_instructions = true\n", "/etc/codex/managed_config.toml", "[skills]\ninclude_instructions = false\n"},
		{"pdf:name-only", user, "[skills]\ninclude_instructions = true\n", "/etc/codex/config.toml", "[skills]\ninclude_instructions = false\n"},
		{"pdf:name-only crashes-agent", user, "[[skills.config]]\nname = 'pdf'\n"},
		{"pdf:listed", "$CODEX_HOME", "/moved", "/moved/config.toml", described},
	} {
		machine.With(c[1:]...).Want(t, "codex", c[0])
	}
	machine.Want(t, "codex@0.170.0", "pdf:listed")
}

func TestSubagents(t *testing.T) {
	machine := agenttest.Machine{
		"/work/.agents/skills/a/SKILL.md": agenttest.Skill("a", "x"), "/work/.agents/skills/b/SKILL.md": agenttest.Skill("b", "y"),
	}
	for _, c := range [][]string{
		{"h: b", "/home/.codex/agents/x.toml", "name = 'h'\n[[skills.config]]\nname = 'a'\nenabled = false"},
		{"h:", "/home/.codex/config.toml", "[agents]\nmax_threads = 2\n[agents.h]\nconfig_file = 'r.toml'", "/home/.codex/r.toml", "skills.include_instructions = false"},
		{"", "/work/.codex/agents/x.toml", "name = 'h'"},
		{"h: a b", "/work/.codex/agents/x.toml", "name = 'h'", "/home/.codex/config.toml", "projects.'/WORK'.trust_level = 'trusted'", "$OS", "darwin"},
	} {
		machine.With(c[1:]...).WantSubagents(t, "codex", c[0])
	}
}

func TestWhatAProjectAndAPortablePluginMaySay(t *testing.T) {
	const kit = "/home/.codex/plugins/cache/shop/kit/1.0.0/"
	agenttest.Machine{
		"/home/.codex/config.toml": "projects.'/work'.trust_level = 'trusted'\nplugins.'kit@shop'.enabled = true",
		"/work/.codex/config.toml": "profile = 'fast'", kit + "skills/a/SKILL.md": agenttest.Skill("a", "x"),
		kit + "plugin.json": `{"$schema":"https://agent-plugins.org/schemas/1.0.0/plugin.schema.json","name":"own","skills":"./b"}`,
	}.Want(t, "codex", "own:a:name-only")
}
