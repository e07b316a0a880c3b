package gemini_test

import (
	"testing"

	"github.com/skillscope/skillscope/loader/internal/agents/agenttest"
)

func TestWhatTheRealProgramSent(t *testing.T) { agenttest.Replay(t, "gemini") }

func TestSettings(t *testing.T) {
	const user, project, trust = "/home/.gemini/settings.json", "/work/.gemini/settings.json", "/home/.gemini/trustedFolders.json"
	const off, on = `{"skills":{"enabled":false}}`, `{"skills":{"enabled":true}}`
	machine := agenttest.Machine{"/work/.gemini/skills/pdf/SKILL.md": agenttest.Skill("pdf", "Fills forms.")}
	for _, c := range [][]string{
		{"pdf:hidden", user, off},
		{"pdf:listed", user, off, project, on},
		{"pdf:hidden", project, on, "/etc/gemini-cli/settings.json", off},
		{"pdf:listed", user, on, "/etc/gemini-cli/system-defaults.json", off},
		{"pdf:hidden", user, `{"skills":{"disabled":["PDF"]}}`, project, `{"skills":{"disabled":[]}}`},
		{"pdf:hidden", trust, `{"/":"TRUST_FOLDER","/work":"DO_NOT_TRUST"}`},
		{"pdf:hidden", trust, `{"/work":"DO_NOT_TRUST","/z":"TRUST_PARENT"}`},
		{"pdf:listed", trust, `{"/work/below":"TRUST_PARENT"}`},
		{"pdf:listed", trust, `{}`, user, `{"security":{"folderTrust":{"enabled":false}}}`},
		{"pdf:listed", trust, `{}`, "$GEMINI_CLI_TRUST_WORKSPACE", "true"},
		{"pdf:hidden", "$GEMINI_CLI_TRUST_WORKSPACE", "false"},
		{"pdf:listed", trust, `{"/alias":"TRUST_FOLDER"}`, "/alias", "-> /work"},
		{"pdf:hidden", trust, `{"/WORK":"TRUST_FOLDER"}`, "$OS", "linux"},
		{"pdf:listed", trust, `{"/WORK":"TRUST_FOLDER"}`, "$OS", "darwin"},
		{"own:listed pdf:hidden", trust, `{}`, project, off, "/home/.gemini/skills/own/SKILL.md", agenttest.Skill("own", "x")},
		{"pdf:listed crashes-agent", user, "\ufeff{}"},
	} {
		machine.With(c[1:]...).Want(t, "gemini", c[0])
	}
}

func TestSubagents(t *testing.T) {
	machine := agenttest.Machine{
		"/work/.gemini/skills/a/SKILL.md": agenttest.Skill("a", "x"), "/work/.gemini/skills/b/SKILL.md": agenttest.Skill("b", "y"),
	}
	for _, c := range [][]string{
		{"helper: a b", "/work/.gemini/agents/h.md", agenttest.Subagent("")},
		{"helper:", "/home/.gemini/agents/h.md", agenttest.Subagent("tools: [read_file]")},
		{"helper: a b", "/work/.gemini/agents/h.md", agenttest.Subagent("tools: [activate_skill]"), "/home/.gemini/agents/h.md", agenttest.Subagent("tools: []")},
		{"", "/work/.gemini/agents/_draft.md", agenttest.Subagent("")},
	} {
		machine.With(c[1:]...).WantSubagents(t, "gemini", c[0])
	}
}
