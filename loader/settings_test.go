package loader_test

import (
	"fmt"
	"maps"
	"strings"
	"testing"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/internal/agents/agenttest"
	"github.com/skillscope/skillscope/loader/rules"
)

// states has each copy's name and state, with the place of any restriction, and then each finding about no copy.
func states(s *loader.Snapshot) string {
	var words []string
	for i := range s.Copies {
		c := &s.Copies[i]
		word := c.Name + ":" + string(c.Outcome())
		if r := c.Restriction(); c.Status == loader.Active && r.Path != "" {
			word += fmt.Sprintf("@%s:%d", r.Path, r.Line)
		}
		if c.Race() {
			word += "(race)"
		}
		words = append(words, word)
	}
	for f, about := range s.Findings() {
		if about == nil {
			words = append(words, fmt.Sprintf("%s@%s:%d", f.Rule, f.Path, f.Line))
		}
	}
	return strings.Join(words, " ")
}

// with is a machine that has the skill pdf in one source, and more files.
func with(source string, more files) files {
	machine := files{source + "/pdf/SKILL.md": skill("pdf", "x")}
	maps.Copy(machine, more)
	return machine
}

func holdStates(t *testing.T, agent string, cases []listing) {
	for _, c := range cases {
		_, snapshot := discover(t, agent, c.files)
		if got := states(snapshot); got != c.want {
			t.Errorf("%s:\n got %s\nwant %s", c.name, got, c.want)
		}
		for f := range snapshot.Findings() {
			if strings.Contains(fmt.Sprint(*f), secret) {
				t.Errorf("%s: %+v shows a secret", c.name, *f)
			}
		}
	}
}

const secret = "hunter2"

func TestClaudeSettings(t *testing.T) {
	const source, user, project = "/repo/.claude/skills", "/home/.claude/settings.json",
		"/repo/app/.claude/settings.json"
	override := func(value string) string {
		return `{"env": {"KEY": "` + secret + `"},` + "\r\n" + `"skillOverrides": {"pdf": "` + value + `"}}`
	}
	three := func(more files) files {
		maps.Copy(more, files{
			source + "/a/SKILL.md":            skill("a", strings.Repeat("x", 600)),
			source + "/b/SKILL.md":            skill("b", strings.Repeat("字", 300)),
			"$SLASH_COMMAND_TOOL_CHAR_BUDGET": "7000",
		})
		return with(source, more)
	}
	holdStates(t, "claude", []listing{
		{"off", with(source, files{user: "\ufeff" + override("off")}), "pdf:hidden@" + user + ":2"},
		{"the project beats the user", with(source, files{user: override("off"), project: override("name-only")}),
			"pdf:name-only@" + project + ":2"},
		{"the root's shared file is not read from below",
			with(source, files{"/repo/.claude/settings.json": override("off")}),
			"pdf:listed"},
		{"a bad value voids its file", with(source, files{user: override("off"), project: override(secret)}),
			"pdf:hidden@" + user + ":2 invalid-settings@" + project + ":2"},
		{"bad JSON", with(source, files{user: "{\n\"key\": " + secret + "}"}),
			"pdf:listed invalid-settings@" + user + ":2"},
		{"denied", with(source, files{user: `{"permissions": {"deny": ["Skill"]}}`}), "pdf:hidden@" + user + ":1"},
		{"a package", with("/repo/app/web/.claude/skills", nil), "pdf:later"},
		{"an ignored package", with("/repo/app/dist/.claude/skills", files{"/repo/app/.gitignore": "/dist/\n"}), ""},
		{"a hidden copy does not shadow", with(source, files{
			"/home/.claude/skills/pdf/SKILL.md": skill("pdf", "x\ndisable-model-invocation: yes"),
		}), "pdf:listed pdf:hidden@/home/.claude/skills/pdf/SKILL.md:4"},
		{"the budget", three(files{}), "a:listed b:name-only pdf:listed over-budget@" + source + "/b/SKILL.md:0"},
		{"usage", three(files{"/home/.claude.json": `{"skillUsage": {"b": {"usageCount": 1}}}`}),
			"a:name-only b:listed pdf:listed over-budget@" + source + "/a/SKILL.md:0"},
	})
}

func TestClaudePlugins(t *testing.T) {
	agenttest.SkipOnWindows(t, "it expects the paths of a POSIX system")
	const manifest, market = "/repo/.claude-plugin/plugin.json", "/repo/.claude-plugin/marketplace.json"
	installed := func(settings string) files {
		return with("/cache/skills", files{
			"/home/.claude/settings.json":                   settings,
			"/home/.claude/plugins/installed_plugins.json":  `{"plugins": {"kit@shop": [{"installPath": "/cache"}]}}`,
			"/home/.claude/plugins/known_marketplaces.json": `{"shop": {"installLocation": "/shop"}}`,
			"/shop/.claude-plugin/marketplace.json":         `{"plugins": [{"name": "kit", "source": {"source": "npm"}}]}`,
		})
	}
	holdStates(t, "claude", []listing{
		{"enabled", installed(`{"enabledPlugins": {"kit@shop": true}}`), "kit:pdf:listed"},
		{"disabled", installed(`{"enabledPlugins": {"kit@shop": false}}`),
			"kit:pdf:hidden@/home/.claude/settings.json:1"},
		{"not installed", installed(`{"enabledPlugins": {"kit@shop": true,` + "\n" + `"gone@shop": true}}`),
			"kit:pdf:listed plugin-manifest@/home/.claude/settings.json:2"},
		{"a repository", with("/repo/skills",
			files{manifest: `{"name": "kit"}`, "/repo/commands/go.md": skill("go", "x")}),
			"kit:pdf:listed kit:go:listed"},
		{"a path to nowhere", with("/repo/skills", files{manifest: `{"name": "kit",` + "\n" + `"skills": ["./gone"]}`}),
			"kit:pdf:listed plugin-manifest@" + manifest + ":2"},
		{"a declared folder is not too deep", with("/repo/skills/office", files{
			manifest: `{"name": "kit", "skills": "./skills/office"}`,
		}), "kit:pdf:listed"},
		{"a damaged manifest", with("/repo/skills", files{manifest: "{,}"}), "plugin-manifest@" + manifest + ":1"},
		{"a marketplace", with("/repo/kit/skills", files{
			market: `{"plugins": [{"name": "kit", "source": "./kit"},` + "\n" + `{"name": "b", "source": "./gone"}]}`,
		}), "kit:pdf:listed plugin-manifest@" + market + ":2"},
	})
}

func TestCodexSettings(t *testing.T) {
	agenttest.SkipOnWindows(t, "it expects the paths of a POSIX system")
	const source, user, project = "/repo/.agents/skills", "/home/.codex/config.toml", "/repo/.codex/config.toml"
	const described, trusted = "[features]\nomit_skill_descriptions = false\n",
		"[projects.\"/repo\"]\ntrust_level = \"trusted\"\n"
	rule := func(selector string) string { return "[[skills.config]]\r\n" + selector + "\r\nenabled = false\r\n" }
	holdStates(t, "codex", []listing{
		{"by default", with(source, nil), "pdf:name-only"},
		{"described", with(source, files{user: described}), "pdf:listed"},
		{"an untrusted project", with(source, files{project: described}), "pdf:name-only"},
		{"a trusted project", with(source, files{project: described, user: trusted}), "pdf:listed"},
		{"by name", with(source, files{user: rule(`name = "other"`) + rule(`name = "pdf"`)}),
			"pdf:hidden@" + user + ":4"},
		{"by path", with(source, files{user: rule(`path = "` + source + `/pdf/SKILL.md"`)}),
			"pdf:hidden@" + user + ":1"},
		{"by folder", with(source, files{user: described + rule(`path = "`+source+`/pdf"`)}),
			"pdf:listed invalid-settings@" + user + ":3"},
		{"damaged", with(source, files{user: "\nkey = " + secret}), "pdf:name-only crashes-agent@" + user + ":2"},
		{"no room", with(source, files{user: "[skills]\nmax_context_tokens = 50\n"}),
			"pdf:hidden@" + user + ":2 over-budget@" + user + ":2"},
		{"below a manifest", with(source+"/kit/skills",
			files{source + "/kit/.claude-plugin/plugin.json": `{"name": "kit"}`}),
			"kit:pdf:name-only"},
		{"the highest version", with("/home/.codex/plugins/cache/shop/kit/1.10.0/skills", files{
			user: "[plugins.\"kit@shop\"]\nenabled = false\n",
			"/home/.codex/plugins/cache/shop/kit/1.10.0/.codex-plugin/plugin.json": "{\"name\": \"kit\"}",
			"/home/.codex/plugins/cache/shop/kit/1.9.0/.codex-plugin/plugin.json":  "{\"name\": \"old\"}",
		}), "kit:pdf:hidden@" + user + ":1"},
	})
}

func TestOpenCodeSettings(t *testing.T) {
	agenttest.SkipOnWindows(t, "it expects the paths of a POSIX system")
	const source, config = "/repo/.opencode/skills", "/repo/opencode.jsonc"
	holdStates(t, "opencode", []listing{
		{"a race", with(source, with("/home/.claude/skills", nil)), "pdf:shadowed pdf:listed(race)"},
		{"no race with an unread copy",
			with(source, with("/home/.claude/skills", files{"$OPENCODE_DISABLE_CLAUDE_CODE": "1"})),
			"pdf:hidden pdf:listed"},
		{"denied", with(source, files{config: "// A comment.\n" + `{"permission": {"skill": {"p*": "deny",}}}`}),
			"pdf:hidden@" + config + ":2"},
		{"allowed later", with(source, files{config: `{"permission": {"skill": {"*": "deny", "pdf": "ask"}}}`}),
			"pdf:listed"},
		{"paths", with("/team", files{config: `{"skills": {"paths": ["/team", "gone"]}}`}),
			"pdf:listed invalid-settings@" + config + ":1"},
		{"damaged", with(source, files{config: "{" + secret}), "pdf:listed crashes-agent@" + config + ":1"},
	})
}

func TestCopilotSettings(t *testing.T) {
	agenttest.SkipOnWindows(t, "it expects the paths of a POSIX system")
	const source, user = "/repo/.github/skills", "/home/.copilot/settings.json"
	holdStates(t, "copilot", []listing{
		{"the project wins", with(source, with("/home/.copilot/skills", nil)), "pdf:shadowed pdf:listed"},
		{"not the user's Claude folder", with("/home/.claude/skills", nil), ""},
		{"disabled", with(source, files{user: "{\n" + `"disabledSkills": ["pdf"]}`}), "pdf:hidden@" + user + ":2"},
		{"the budget", with(source, files{"$SKILL_CHAR_BUDGET": "50"}),
			"pdf:name-only over-budget@" + source + "/pdf/SKILL.md:0"},
		{"a refused hint", files{source + "/pdf/SKILL.md": skill("pdf", "x\nargument-hint: [file]")}, "pdf:dropped"},
		{"a plugin", with("/kit/skills", files{
			"/home/.copilot/config.json": `{"installedPlugins": [{"name": "kit", "cache_path": "/kit", "enabled": false}]}`,
		}), "pdf:hidden@/home/.copilot/config.json:1"},
	})
}

func TestGeminiSettings(t *testing.T) {
	const source, user, trust = "/repo/app/.gemini/skills", "/home/.gemini/settings.json",
		"/home/.gemini/trustedFolders.json"
	holdStates(t, "gemini", []listing{
		{"disabled", with(source, files{user: "// A comment, with a comma.\n" + `{"skills": {"disabled": ["PDF"]}}`}),
			"pdf:hidden@" + user + ":2"},
		{"a last comma", with(source, files{user: `{"a": 1,}`}), "pdf:listed crashes-agent@" + user + ":1"},
		{"trusted", with(source, files{trust: `{"/repo/other": "TRUST_PARENT"}`}), "pdf:listed"},
		{"distrusted", with(source, with("/home/.gemini/skills", files{
			trust: `{"/repo": "TRUST_FOLDER",` + "\n" + `"/repo/app": "DO_NOT_TRUST"}`,
		})), "pdf:listed pdf:hidden@" + trust + ":2"},
		{"an extension", with("/home/.gemini/extensions/kit/skills", files{
			"/home/.gemini/extensions/kit/gemini-extension.json": `{"name": "kit", "version": "1"}`,
			"/home/.gemini/extensions/extension-enablement.json": `{"kit": {"overrides": ["!/repo/*"]}}`,
		}), "pdf:hidden@/home/.gemini/extensions/extension-enablement.json:1"},
	})
	if plan, _ := discover(t, "gemini", with(source, nil)); len(plan.Assumed) != 1 {
		t.Errorf("with no record of trust, the plan assumes %q", plan.Assumed)
	}
}

func TestCursorIsModelled(t *testing.T) {
	_, snapshot := discover(t, "cursor", with("/repo/.cursor/skills/office", with("/repo/app/web/.agents/skills", nil)))
	if got := states(snapshot); got != "pdf:shadowed pdf:listed" || snapshot.Agent.Trust != loader.Modelled {
		t.Errorf("%s, %s", got, snapshot.Agent.Trust)
	}
}

func TestABudgetFollowsTheModel(t *testing.T) {
	for _, c := range []struct {
		agent   string
		machine files
		limit   int
	}{
		{"claude", nil, 30_000},
		{"claude", files{"$ANTHROPIC_MODEL": "claude-sonnet-4-5"}, 8000},
		{"claude", files{"/home/.claude/settings.json": `{"model": "claude-opus-4-6[1m]"}`}, 40_000},
		{"claude", files{"/home/.claude/settings.json": `{"env": {"CLAUDE_CODE_DISABLE_1M_CONTEXT": "1"}}`}, 6000},
		{"codex", nil, 5440},
		{"codex", files{"/home/.codex/config.toml": `model = "gpt-6.2-sol"`}, 10_000},
		{"codex", files{"/home/.codex/config.toml": "model = \"other\"\nmodel_context_window = 400000"}, 5440},
	} {
		if _, snapshot := discover(t, c.agent, c.machine); snapshot.Budget.Limit != c.limit || snapshot.Bundled == nil {
			t.Errorf("%s with %v: %+v", c.agent, c.machine, snapshot.Budget)
		}
	}
}

func TestAFixThatIsACommandQuotesWhatAFileSays(t *testing.T) {
	agenttest.SkipOnWindows(t, "it expects the commands of a POSIX shell")
	_, snapshot := discover(t, "claude", files{"/home/.claude/settings.json": `{"enabledPlugins": {"a'; b@c": true}}`})
	for f := range snapshot.Findings() {
		if f.Rule == rules.PluginManifest && strings.HasSuffix(f.Fix, `install -- 'a'\''; b@c'`) {
			return
		}
	}
	t.Error(states(snapshot))
}
