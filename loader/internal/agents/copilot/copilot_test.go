package copilot_test

import (
	"testing"

	"github.com/skillscope/skillscope/loader/internal/agents/agenttest"
)

func TestWhatTheRealProgramSent(t *testing.T) { agenttest.Replay(t, "copilot") }

func TestSettingsAndTheBudget(t *testing.T) {
	machine := agenttest.Machine{"/work/.github/skills/pdf/SKILL.md": agenttest.Skill("pdf", "Fills forms.")}
	if limit := machine.Load(t, "copilot").Budget.Limit; limit != 15_000 {
		t.Errorf("the budget is %d", limit)
	}
	machine.With("$SKILL_CHAR_BUDGET", "50").Want(t, "copilot", "pdf:name-only over-budget")
	machine.With("/home/.copilot/settings.json", `{"disabledSkills":["pdf"]}`).Want(t, "copilot", "pdf:hidden")
	machine.With("$COPILOT_HOME", "/moved", "/moved/settings.json", `{"disabledSkills":["pdf"]}`).Want(t, "copilot", "pdf:hidden")
}

func TestSubagents(t *testing.T) {
	machine := agenttest.Machine{
		"/work/.github/skills/a/SKILL.md": agenttest.Skill("a", "x"), "/work/.github/skills/b/SKILL.md": agenttest.Skill("b", "y"),
		"/work/.github/skills/own/SKILL.md": agenttest.Skill("own", "z\ndisable-model-invocation: true"),
	}
	for _, c := range [][]string{
		{"helper: a b +own", "/work/.github/agents/h.agent.md", agenttest.Subagent("skills: [own, gone]")},
		{"helper:", "/work/.claude/agents/h.md", agenttest.Subagent("tools: [view]")},
		{"d--h: a b", "/home/.copilot/agents/d/h.agent.md", "---\ndescription: Helps.\n---\n"},
		{"", "/home/.claude/agents/h.md", agenttest.Subagent("")},
	} {
		machine.With(c[1:]...).WantSubagents(t, "copilot", c[0])
	}
}

func TestATrustedRepositoryEnablesPlugins(t *testing.T) {
	machine := agenttest.Machine{
		"/shop/.claude-plugin/marketplace.json": `{"plugins":[{"name":"kit","source":"./kit","skills":["./other"]}]}`,
		"/shop/kit/skills/a/SKILL.md":           agenttest.Skill("a", "x"),
		"/work/.claude/settings.json": `{"enabledPlugins":{"kit@shop":true},` +
			`"extraKnownMarketplaces":{"shop":{"source":{"source":"directory","path":"/shop"}}}}`,
	}
	machine.Want(t, "copilot", "")
	machine.With("/home/.copilot/config.json", `{"trustedFolders":["/work"]}`).Want(t, "copilot", "a:listed")
}

func TestARepositorysOwnFoldersNeedTrust(t *testing.T) {
	machine := agenttest.Machine{
		"/work/.github/copilot/settings.json": `{"skillDirectories":["team","../far"]}`,
		"/work/team/a/SKILL.md":               agenttest.Skill("a", "x"), "/far/b/SKILL.md": agenttest.Skill("b", "y"),
	}
	machine.Want(t, "copilot", "a:hidden")
	machine.With("$COPILOT_ALLOW_ALL", "true").Want(t, "copilot", "a:listed")
}
