package hermes_test

import (
	"strings"
	"testing"

	"github.com/skillscope/skillscope/loader/internal/agents/agenttest"
)

func TestWhatTheRealProgramSent(t *testing.T) { agenttest.Replay(t, "hermes") }

const config, skill = "/home/.hermes/config.yaml", "/home/.hermes/skills/forms/SKILL.md"

func with(keys string) string { return agenttest.Skill("pdf", "Fills forms.\n"+keys) }

func TestSettings(t *testing.T) {
	const byPlatform, profile = "skills: {platform_disabled: {slack: [pdf]}}", "/home/.hermes/active_profile"
	machine := agenttest.Machine{skill: with("")}
	for _, c := range [][]string{
		{"pdf:hidden", config, "skills: {disabled: [pdf]}"},
		{"pdf:hidden", config, "skills: {disabled: forms}"},
		{"pdf:listed", config, "skills: {disabled: [PDF]}"},
		{"pdf:listed", config, byPlatform},
		{"pdf:hidden", config, byPlatform, "$HERMES_PLATFORM", "slack"},
		{"pdf:listed invalid-settings", config, "skills: {disabled: [pdf]"},
		{"pdf:shadowed pdf:listed", config, "skills: {external_dirs: [$TEAM]}", "$TEAM", "/team", "/team/a/SKILL.md", with("")},
		{"pdf:listed pdf:hidden", config, "skills: {external_dirs: /team, disabled: forms}", "/team/a/SKILL.md", with("")},
		{"pdf:listed invalid-settings", config, "skills: {external_dirs: [skills, gone]}"},
		{"pdf:listed pdf:listed", "/home/.hermes/skills/other/SKILL.md", with("")},
		{"pdf:hidden pdf:listed", "/work/.hermes/skills/other/SKILL.md", with("")},
		{"pdf:hidden", config, "agent: {disabled_toolsets: [skills]}"},
		{"pdf:hidden", config, "platform_toolsets: {cli: [file]}"},
		{"pdf:listed", config, "platform_toolsets: {cli: [hermes-cli]}"},
		{"", "$HERMES_HOME", "/moved"},
		{"", "$OS", "windows"},
		{"pdf:listed", profile, "default\n"},
		{"own:listed", profile, "One\n", "/home/.hermes/profiles/one/skills/own/SKILL.md", "Text."},
		{"", "$HERMES_HOME", "/profiles/one", "/profiles/one/active_profile", "gone"},
		{"crashes-agent", profile, "gone"},
	} {
		machine.With(c[1:]...).Want(t, "hermes", c[0])
	}
}

func TestConditions(t *testing.T) {
	tools := func(condition string) string { return with("metadata: {hermes: {" + condition + "}}") }
	for _, c := range [][]string{
		{"pdf:listed", skill, with("platforms: [macos, Linux]")},
		{"pdf:hidden", skill, with("platforms: [macos]")},
		{"pdf:listed", skill, with("platforms: macos"), "$OS", "darwin"},
		{"pdf:listed", "/local/hermes/skills/a/SKILL.md", with("platforms: [win]"), "$OS", "windows", "$LOCALAPPDATA", "/local"},
		{"pdf:hidden", skill, with("environments: [docker]")},
		{"pdf:listed", skill, with("environments: [docker]"), "/.dockerenv", ""},
		{"pdf:listed", skill, with("environments: [docker]"), "/proc/1/cgroup", "0::/kubepods/a"},
		{"pdf:listed", skill, with("environments: [s6]"), "/run/s6/a", ""},
		{"pdf:listed", skill, with("environments: [s6, kanban]")},
		{"pdf:name-only", skill, with("environments: [s6]"), "/home/.hermes/.skills_prompt_snapshot.json", "{}"},
		{"pdf:listed", skill, tools("requires_toolsets: [file], requires_tools: [terminal]")},
		{"pdf:hidden", skill, tools("requires_tools: [file]")},
		{"pdf:hidden", skill, tools("requires_toolsets: [file]"), config, "agent: {disabled_toolsets: [file]}"},
		{"pdf:hidden", skill, tools("requires_toolsets: [web]"), "/home/.hermes/.env", "EXA_API_KEY=\n# TAVILY_API_KEY=a"},
		{"pdf:listed", skill, tools("requires_toolsets: [web]"), "/home/.hermes/.env", "EXA_API_KEY='made-up'"},
		{"pdf:listed", skill, tools("fallback_for_tools: [web_search]")},
		{"pdf:hidden", skill, tools("fallback_for_tools: [web_search]"), "$TAVILY_API_KEY", "made-up"},
		{"pdf:listed", skill, agenttest.Skill("pdf", strings.Repeat("é", 60))},
		{"pdf:shortened", skill, agenttest.Skill("pdf", strings.Repeat("é", 61))},
	} {
		agenttest.Machine{"$OS": "linux"}.With(c[1:]...).Want(t, "hermes", c[0])
	}
}
