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
		{"pdf:listed", trust, `{"/work/below":"TRUST_PARENT"}`},
		{"pdf:listed", trust, `{}`, user, `{"security":{"folderTrust":{"enabled":false}}}`},
		{"pdf:listed", trust, `{}`, "$GEMINI_CLI_TRUST_WORKSPACE", "true"},
		{"pdf:hidden", "$GEMINI_CLI_TRUST_WORKSPACE", "false"},
		{"pdf:listed crashes-agent", user, "\ufeff{}"},
	} {
		machine.With(c[1:]...).Want(t, "gemini", c[0])
	}
}
