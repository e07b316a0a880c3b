package opencode_test

import (
	"testing"

	"github.com/skillscope/skillscope/loader/internal/agents/agenttest"
)

func TestWhatTheRealProgramSent(t *testing.T) { agenttest.Replay(t, "opencode") }

func TestSettings(t *testing.T) {
	const user, project = "/home/.config/opencode/opencode.json", "/work/opencode.jsonc"
	const deny, allow = `{"permission":{"skill":{"p?f":"deny"}}}`, `{"permission":{"skill":{"*":"allow"}}}`
	machine := agenttest.Machine{"/work/.claude/skills/pdf/SKILL.md": agenttest.Skill("pdf", "Fills forms.")}
	for _, c := range [][]string{
		{"pdf:hidden", user, deny},
		{"pdf:listed", user, deny, project, allow},
		{"pdf:hidden", project, allow, "/etc/opencode/opencode.json", deny},
		{"pdf:listed", project, deny, "$OPENCODE_DISABLE_PROJECT_CONFIG", "1"},
		{"pdf:hidden", project, `{"tools":{"skill":false}}`},
		{"pdf:hidden", project, `{"default_agent":"own","agent":{"own":` + deny + `}}`},
		{"pdf:listed", project, `{"agent":{"own":` + deny + `}}`},
		{"pdf:hidden", "$OPENCODE_PERMISSION", `{"*":"deny"}`},
		{"pdf:hidden", "$OPENCODE_CONFIG_CONTENT", deny},
		{"pdf:hidden", "$OPENCODE_DISABLE_CLAUDE_CODE", "1"},
	} {
		machine.With(c[1:]...).Want(t, "opencode", c[0])
	}
}

func TestSubagents(t *testing.T) {
	machine := agenttest.Machine{
		"/work/.opencode/skills/a/SKILL.md": agenttest.Skill("a", "x"), "/work/.opencode/skills/b/SKILL.md": agenttest.Skill("b", "y"),
	}
	for _, c := range [][]string{
		{"helper: b", "/work/.opencode/agents/h.md", agenttest.Subagent("permission:\n  skill:\n    a: deny")},
		{"helper:", "/home/.config/opencode/agent/h.md", agenttest.Subagent("tools:\n  skill: false")},
		{"h: a b", "/work/opencode.json", `{"agent":{"build":{"permission":{"skill":"deny"}},"h":{}}}`},
		{"helper: a", "/work/opencode.json", `{"permission":{"skill":"deny"}}`, "/work/.opencode/agent/h.md", agenttest.Subagent("permission: {skill: {a: allow}}")},
		{"", "/work/.opencode/agents/h.md", agenttest.Subagent("disable: true")},
	} {
		machine.With(c[1:]...).WantSubagents(t, "opencode", c[0])
	}
}

func TestPlaceholdersAreFilledInFirst(t *testing.T) {
	agenttest.Machine{
		"/more/a/SKILL.md": agenttest.Skill("a", "x"), "/work/rule.txt": "deny\n", "$ON": "false", "$DIR": "/more",
		"/work/opencode.json": `{"autoupdate":{env:ON},"skills":{"paths":["{env:DIR}"]},"permission":{"skill":"{file:rule.txt}"}}`,
	}.Want(t, "opencode", "a:hidden")
}
