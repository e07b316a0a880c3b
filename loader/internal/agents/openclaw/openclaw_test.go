package openclaw_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/skillscope/skillscope/loader/internal/agents/agenttest"
)

func TestWhatTheRealProgramSent(t *testing.T) { agenttest.Replay(t, "openclaw") }

const config, workspace = "/home/.openclaw/openclaw.json", "/home/.openclaw/workspace/skills/"

var pdf = agenttest.Skill("pdf", "Fills forms.")

func TestConditions(t *testing.T) {
	const skill = workspace + "pdf/SKILL.md"
	with := func(block string) string {
		return agenttest.Skill("pdf", "Fills forms.\nmetadata: {openclaw: {"+block+"}}")
	}
	tool, key := with("requires: {bins: ['tool']}"), with("requires: {env: ['KEY']}, primaryEnv: 'KEY'")
	for _, c := range [][]string{
		{"pdf:hidden", skill, tool},
		{"pdf:listed", skill, tool, "/bin/tool", "(executable)"},
		{"pdf:hidden", skill, tool, "/bin/tool", "Text."},
		{"pdf:listed", skill, tool, "/bin/tool.cmd", "Text.", "$OS", "windows"},
		{"pdf:listed", skill, with("requires: {anyBins: ['gone', 'tool']}"), "/bin/tool", "(executable)"},
		{"pdf:listed", skill, with("requires: {bins: ['tool']}, always: true")},
		{"pdf:hidden", skill, with("os: ['darwin'], always: true")},
		{"pdf:listed", skill, with("os: ['win32']"), "$OS", "windows"},
		{"pdf:hidden", skill, key, "$KEY", " "},
		{"pdf:listed", skill, key, "$KEY", "made-up"},
		{"pdf:listed", skill, key, "/home/.openclaw/.env", "KEY=made-up"},
		{"pdf:listed", skill, key, "/home/.config/openclaw/gateway.env", "KEY=made-up"},
		{"pdf:listed", skill, key, config, "{env: {KEY: 'made-up'}}"},
		{"pdf:listed", skill, key, config, "{skills: {entries: {pdf: {apiKey: {id: 'a'}}}}}"},
		{"pdf:hidden", skill, key, config, "{skills: {entries: {other: {env: {KEY: 'made-up'}}}}}"},
		{"pdf:listed", skill, with("requires: {config: ['a.b', 'browser.enabled']}"), config, "{a: {b: 1}}"},
		{"pdf:hidden", skill, with("requires: {config: ['browser.enabled']}"), config, "{browser: {enabled: false}}"},
		{"pdf:shadowed pdf:hidden", skill, tool, "/home/.agents/skills/pdf/SKILL.md", pdf},
	} {
		agenttest.Machine{"$OS": "linux", "$PATH": "/bin"}.With(c[1:]...).Want(t, "openclaw", c[0])
	}
}

func TestSettings(t *testing.T) {
	machine := agenttest.Machine{workspace + "pdf/SKILL.md": pdf}
	for _, c := range [][]string{
		{"pdf:hidden", config, "{skills: {entries: {pdf: {enabled: false}}}}"},
		{"pdf:hidden", config, "{skills: {entries: {forms: {enabled: false}}}}", workspace + "pdf/.openclaw/source-origin.json", `{"slug":"forms"}`},
		{"pdf:listed", config, "{skills: {allowBundled: ['other']}}"},
		{"pdf:hidden", config, "{agents: {defaults: {skills: []}}}"},
		{"pdf:listed", config, "{agents: {defaults: {skills: []}, entries: {main: {skills: ['pdf']}}}}"},
		{"pdf:listed", config, fmt.Sprintf("{skills: {limits: {maxSkillFileBytes: %d}}}", len(pdf))},
		{"pdf:dropped", config, fmt.Sprintf("{skills: {limits: {maxSkillFileBytes: %d}}}", len(pdf)-1)},
		{"pdf:listed crashes-agent", config, "{skills: {entries: {pdf: {enabled: 'no'}}}}"},
		{"pdf:listed crashes-agent", config, "{skills: {load: {watchDebounceMs: 5}}}"},
	} {
		machine.With(c[1:]...).Want(t, "openclaw", c[0])
	}
	machine.With(config, "{skills: {load: {watchDebounceMs: 5}}}").Want(t, "openclaw@2026.3.1", "pdf:listed")
}

func TestFolders(t *testing.T) {
	const own, extra = "/work/skills/pdf/SKILL.md", "{skills: {load: {extraDirs: ['/team']}}}"
	down := func(levels int) string { return strings.Repeat("a/", levels) + "SKILL.md" }
	for _, c := range [][]string{
		{"pdf:hidden", own, pdf},
		{"pdf:listed", own, pdf, "/work/SOUL.md", "", "/work/IDENTITY.md", ""},
		{"pdf:hidden", own, pdf, "/work/SOUL.md", "", "/work/IDENTITY.md", "", config, "{}"},
		{"pdf:listed", own, pdf, "$OPENCLAW_WORKSPACE_DIR", "/work"},
		{"pdf:listed", own, pdf, config, "{agents: {defaults: {workspace: '${DIR}'}}}", "$DIR", "/work"},
		{"pdf:listed", own, pdf, config, "{skills: {load: {extraDirs: ['/work/skills']}}}"},
		{"pdf:listed", own, pdf, config, "{agents: {entries: {a: {}, b: {default: true, workspace: '/work'}}}}"},
		{"pdf:listed", "/home/.openclaw/workspace-a/skills/" + down(1), pdf, config, "{agents: {entries: {a: {}, b: {}}}}"},
		{"pdf:listed", "/home/.openclaw-one/workspace/skills/" + down(1), pdf, "$OPENCLAW_PROFILE", "one"},
		{"pdf:listed", "/moved/.openclaw/skills/" + down(1), pdf, "$OPENCLAW_HOME", "/moved"},
		{"pdf:listed", "/moved/skills/" + down(1), pdf, "$OPENCLAW_CONFIG_PATH", "/moved/a.json"},
		{"", "/home/.agents/skills/" + down(1), pdf, "$OPENCLAW_STATE_DIR", "/state"},
		{"pdf:listed", workspace + down(0), pdf},
		{"pdf:not-found", "/home/.openclaw/agents/main/agent/workshop-skills/" + down(0), pdf},
		{"pdf:listed", workspace + down(6), pdf},
		{"pdf:not-found", workspace + down(7), pdf},
		{"pdf:listed", workspace + "skills/" + down(6), pdf},
		{"pdf:not-found", workspace + "skills/" + down(7), pdf},
		{"pdf:listed", "/team/" + down(2), pdf, config, extra},
		{"pdf:not-found", "/team/" + down(3), pdf, config, extra},
		{"pdf:dropped", "/store/" + down(1), pdf, workspace + "a", "-> /store/a"},
		{"pdf:listed", "/store/" + down(1), pdf, workspace + "a", "-> /store/a", config, "{skills: {load: {allowSymlinkTargets: ['/store']}}}"},
		{"pdf:listed", "/store/" + down(1), pdf, "/home/.openclaw/skills/a", "-> /store/a"},
		{"pdf:dropped", "/store/a.md", pdf, "/home/.openclaw/skills/" + down(1), "-> /store/a.md"},
	} {
		agenttest.Machine{}.With(c[1:]...).Want(t, "openclaw", c[0])
	}
}

func TestLimitsOfASourceAndOfTheListing(t *testing.T) {
	machine := agenttest.Machine{}
	for _, name := range []string{"a", "b", "c"} {
		machine[workspace+name+"/SKILL.md"] = agenttest.Skill(name, strings.Repeat("Fills forms. ", 30))
	}
	for limits, want := range map[string]string{
		"maxCandidatesPerRoot: 3":     "a:listed b:listed c:listed",
		"maxCandidatesPerRoot: 2":     "a:listed b:listed c:hidden",
		"maxSkillsLoadedPerSource: 3": "a:listed b:listed c:listed",
		"maxSkillsLoadedPerSource: 2": "a:listed b:listed c:hidden",
		"maxSkillsInPrompt: 3":        "a:listed b:listed c:listed",
		"maxSkillsInPrompt: 2":        "a:listed b:listed c:hidden over-budget",
		"maxSkillsPromptChars: 1948":  "a:listed b:listed c:listed",
		"maxSkillsPromptChars: 1947":  "a:shortened b:shortened c:shortened over-budget",
		"maxSkillsPromptChars: 779":   "a:name-only b:name-only c:name-only over-budget",
		"maxSkillsPromptChars: 778":   "a:shortened b:shortened c:hidden over-budget",
		"maxSkillsPromptChars: 0":     "a:hidden b:hidden c:hidden over-budget",
	} {
		machine.With(config, "{skills: {limits: {"+limits+"}}}").Want(t, "openclaw", want)
	}
}
