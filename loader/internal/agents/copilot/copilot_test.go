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
