package claude_test

import (
	"testing"

	"github.com/skillscope/skillscope/loader/internal/agents/agenttest"
)

func TestWhatTheRealProgramSent(t *testing.T) { agenttest.Replay(t, "claude") }

var machine = agenttest.Machine{"/work/.claude/skills/pdf/SKILL.md": agenttest.Skill("pdf", "Fills forms.")}

const user, local, managed = "/home/.claude/settings.json", "/work/.claude/settings.local.json", "/etc/claude-code/managed-settings"

func override(value string) string { return `{"skillOverrides":{"pdf":"` + value + `"}}` }

func TestSettings(t *testing.T) {
	for _, c := range [][]string{
		{"pdf:hidden", user, override("user-invocable-only")},
		{"pdf:listed", user, override("off"), local, override("on")},
		{"pdf:hidden", local, override("on"), managed + ".json", override("off")},
		{"pdf:name-only", managed + ".json", override("off"), managed + ".d/10.json", override("name-only")},
		{"pdf:listed", managed + ".d/.draft.json", override("off"), managed + ".d/a.txt", override("off")},
		{"pdf:listed crashes-agent", managed + ".json", "{"},
		{"pdf:hidden", managed + ".json", `{"strictPluginOnlyCustomization":["skills"]}`},
		{"pdf:listed", user, `{"strictPluginOnlyCustomization":true}`},
		{"pdf:hidden", user, `{"permissions":{"deny":["Skill(*)"]}}`},
		{"pdf:hidden", user, `{"env":{"CLAUDE_CODE_SIMPLE":"1"}}`},
		{"pdf:hidden", "$CLAUDE_CODE_SAFE_MODE", "1"},
		{"pdf:hidden", "$CLAUDE_CONFIG_DIR", "/moved", "/moved/settings.json", override("off")},
		{"pdf:listed invalid-settings", user, `{"skillOverrides":{"pdf":"off"},"skillListingBudgetFraction":1.5}`},
	} {
		machine.With(c[1:]...).Want(t, "claude", c[0])
	}
}

func TestTheBudgetFollowsTheModel(t *testing.T) {
	for want, more := range map[int][]string{
		30_000: nil,
		8_000:  {"$ANTHROPIC_MODEL", "claude-sonnet-4-5", user, `{"model":"opus"}`},
		40_000: {user, `{"model":"claude-sonnet-4-5[1m]"}`},
		6_000:  {"$CLAUDE_CODE_DISABLE_1M_CONTEXT", "1"},
		3_000:  {"$ANTHROPIC_MODEL", "other", "$CLAUDE_CODE_MAX_CONTEXT_TOKENS", "100000"},
		60_000: {user, `{"skillListingBudgetFraction":0.02}`},
		123:    {user, `{"skillListingBudgetFraction":0.02}`, "$SLASH_COMMAND_TOOL_CHAR_BUDGET", "123"},
	} {
		if got := machine.With(more...).Load(t, "claude").Budget.Limit; got != want {
			t.Errorf("with %q, the budget is %d and not %d", more, got, want)
		}
	}
}
