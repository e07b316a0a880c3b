package claude_test

import (
	"strconv"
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

func TestSubagents(t *testing.T) {
	machine := agenttest.Machine{
		"/work/.claude/skills/a/SKILL.md": agenttest.Skill("a", "x"), "/work/.claude/skills/b/SKILL.md": agenttest.Skill("b", "y"),
		"/work/.claude/skills/own/SKILL.md": agenttest.Skill("own", "z\ndisable-model-invocation: true"),
	}
	for _, c := range [][]string{
		{"helper: a b +b", "/work/.claude/agents/deep/h.md", agenttest.Subagent("skills: [b, own, gone]")},
		{"helper: +a +b", "/work/.claude/agents/h.md", agenttest.Subagent("tools: Read, Write\nskills: a, b")},
		{"helper: a b", "/work/.claude/agents/h.md", agenttest.Subagent("tools: Read Skill(a)")},
		{"helper:", "/work/.claude/agents/h.md", agenttest.Subagent("disallowedTools: Skill")},
		{"helper:", "/work/.claude/agents/h.md", agenttest.Subagent("tools:"), "/home/.claude/agents/h.md", agenttest.Subagent("")},
		{"helper:", "/home/.claude/agents/h.md", "---\nname: helper\ndescription: Use when: asked\ntools: Read\n---\n"},
		{"", "/work/.claude/agents/h.md", "---\nname: helper\n---\n"},
		{"kit:helper: a b kit:k +kit:k", "/home/.claude/skills/kit/.claude-plugin/plugin.json", `{"name":"kit"}`,
			"/home/.claude/skills/kit/skills/k/SKILL.md", agenttest.Skill("k", "x"), "/home/.claude/skills/kit/agents/h.md", agenttest.Subagent("skills: k")},
	} {
		machine.With(c[1:]...).WantSubagents(t, "claude", c[0])
	}
}

func TestAnAliasHasTheBudgetOfItsModel(t *testing.T) {
	const older, small, large, olderLarge = "claude-sonnet-4-5", 8000, 30000, 40000
	for _, c := range []struct {
		model, variable string
		want            int
	}{
		{"Sonnet", "SONNET_MODEL", small}, {"opusplan", "SONNET_MODEL", small}, {"sonnet[1m]", "SONNET_MODEL", olderLarge},
		{"best", "OPUS_MODEL", small}, {"haiku", "HAIKU_MODEL", small}, {"fable", "FABLE_MODEL", small},
		{"", "MODEL", small}, {"", "OPUS_MODEL", olderLarge}, {"", "SONNET_MODEL", large}, {"opus", "MODEL", large},
	} {
		machine := agenttest.Machine{"$ANTHROPIC_MODEL": c.model, "$ANTHROPIC_DEFAULT_" + c.variable: older}
		if got := machine.Load(t, "claude").Budget.Limit; got != c.want {
			t.Errorf("%+v: got %d", c, got)
		}
	}
	snapshot := agenttest.Machine{"/work/.claude/agents/h.md": agenttest.Subagent("model: " + older)}.Load(t, "claude")
	if got := snapshot.For(&snapshot.Subagents()[0]).Budget.Limit; got != small {
		t.Errorf("a sub-agent with its own model has %d", got)
	}
}

func TestWhereAMarketplaceMayBeDeclared(t *testing.T) {
	const user, on = "/home/.claude/settings.json", `{"enabledPlugins":{"kit@shop":true}`
	const file = `{"shop":{"source":{"source":"file","path":"/s/marketplaces/shop/.claude-plugin/marketplace.json"}}}`
	machine := agenttest.Machine{
		"/s/marketplaces/shop/.claude-plugin/marketplace.json": `{"plugins":[{"name":"kit","source":"./kit"}]}`,
		"/s/marketplaces/shop/kit/skills/live/SKILL.md":        agenttest.Skill("live", "x"),
		"/s/cache/shop/kit/1.0.0/skills/seeded/SKILL.md":       agenttest.Skill("seeded", "x"),
	}
	machine.With(user, on+`,"additionalMarketplaces":`+file+"}").Want(t, "claude", "kit:live:listed")
	machine.With(user, on+`,"extraKnownMarketplaces":{},"additionalMarketplaces":`+file+"}").Want(t, "claude", "plugin-manifest")
	machine.With(user, on+"}", "$CLAUDE_CODE_PLUGIN_SEED_DIR", "/s").Want(t, "claude", "kit:seeded:listed")
}

func TestAnInvalidManagedKeyLeavesTheOthers(t *testing.T) {
	agenttest.Machine{
		"/work/.claude/skills/a/SKILL.md":        agenttest.Skill("a", "x"),
		"/etc/claude-code/managed-settings.json": `{"model":1,"skillOverrides":{"a":"off"}}`,
	}.Want(t, "claude", "a:hidden invalid-settings")
}

func TestAManagedPolicyIsNamedAsUnread(t *testing.T) {
	machine := agenttest.Machine{"/Library/Managed Preferences/com.anthropic.claudecode.plist": ""}
	if linux, mac := machine.Load(t, "claude"), machine.With("$OS", "darwin").Load(t, "claude"); len(linux.Unread) != 0 || len(mac.Unread) != 1 {
		t.Errorf("%q on Linux, and %q on macOS", linux.Unread, mac.Unread)
	}
}

func TestWhatAPluginDeclares(t *testing.T) {
	const kit = "/home/.claude/skills/kit/"
	const manifest, command = kit + ".claude-plugin/plugin.json", "---\ndescription: Runs.\n---\n"
	machine := agenttest.Machine{kit + "commands/usual.md": command, kit + "more/a.md": command, kit + "more/b.md": command}
	for _, c := range [][]string{
		{"kit:usual:listed", `{"name":"kit"}`},
		{"kit:a:listed", `{"name":"kit","commands":"./more/a.md"}`},
		{"kit:a:listed kit:b:listed", `{"name":"kit","commands":["./more"]}`},
		{"kit:go:listed", `{"name":"kit","commands":{"go":{"source":"./more/a.md"}}}`},
		{"plugin-manifest", `{"name":"kit","commands":"more"}`},
	} {
		machine.With(manifest, c[1]).Want(t, "claude", c[0])
	}
	machine.With(manifest, `{"name":"kit","agents":"./own/h.md"}`, kit+"own/h.md", agenttest.Subagent("tools: Read"),
		kit+"agents/not.md", command).WantSubagents(t, "claude", "kit:helper:")
}

func TestAPluginNeedsThoseThatItDependsOn(t *testing.T) {
	const user, shop = "/home/.claude/settings.json", `{"extraKnownMarketplaces":{"s":{"source":{"source":"directory","path":"/s"}}},`
	machine := agenttest.Machine{
		"/s/.claude-plugin/marketplace.json": `{"plugins":[{"name":"kit","source":"./kit"},{"name":"base","source":"./base"}]}`,
		"/s/kit/.claude-plugin/plugin.json":  `{"name":"kit","dependencies":["base"]}`,
		"/s/kit/skills/a/SKILL.md":           agenttest.Skill("a", "x"), "/s/base/.keep": "",
	}
	machine.With(user, shop+`"enabledPlugins":{"kit@s":true,"base@s":true}}`).Want(t, "claude", "kit:a:listed")
	machine.With(user, shop+`"enabledPlugins":{"kit@s":true,"base@s":false}}`).Want(t, "claude", "plugin-manifest")
}

func TestPathsKeepASkillForLater(t *testing.T) {
	for paths, want := range map[string]string{`"src/**"`: "a:later", `"**"`: "a:listed", "[]": "a:listed"} {
		agenttest.Machine{"/work/.claude/skills/a/SKILL.md": agenttest.Skill("a", "x\npaths: "+paths)}.Want(t, "claude", want)
	}
}

func TestADescriptionThatFillsTheBudgetExactlyStays(t *testing.T) {
	const variable = "$SLASH_COMMAND_TOOL_CHAR_BUDGET"
	enough := machine.With(variable, "1").Load(t, "claude").Budget.Used + len(": Fills forms.")
	machine.With(variable, strconv.Itoa(enough)).Want(t, "claude", "pdf:listed")
	machine.With(variable, strconv.Itoa(enough-1)).Want(t, "claude", "pdf:name-only over-budget")
}
