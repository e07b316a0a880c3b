//go:build conformance && linux

package programs

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/skillscope/skillscope/ui/internal/fixture"
)

const openclawConfig = "home/.openclaw/openclaw.json"

// openclawSettings is a whole file. Agents has more keys for agents.defaults, and rest more for the top.
func openclawSettings(contextWindow int, agents, rest string) string {
	return "// Settings.\n{models: " + localModels(contextWindow) + ", update: {checkOnStart: false},\n" +
		"agents: {defaults: {model: 'local/made-up', " + agents + "}},\n" + rest + "}"
}

// A recording may hold none of the agent's own skills, so most setups give it others in their place.
const madeUpBundle, noPlugins = "OPENCLAW_BUNDLED_SKILLS_DIR=$CASE/bundle/skills", "plugins: {enabled: false},\n"

func TestConformanceOfOpenClaw(t *testing.T) {
	if testing.Short() {
		t.Skip("its install takes over a minute; go test ./... replays what it has sent")
	}
	agent, modules := release(t, "openclaw")
	openclaw := program{
		agent:   agent,
		command: []string{onPath(t, "node"), filepath.Join(modules, ".bin", "openclaw")},
		args:    []string{"agent", "--local", "--agent", "main", "-m", "hello"},
		// The cache of compiled code takes seconds off each start.
		env:   []string{"DO_NOT_TRACK=1", "NODE_COMPILE_CACHE=" + filepath.Join(modules, ".compiled")},
		until: "hello", listing: sentElement, entries: allElements,
	}
	roomy := withFiles("", openclawConfig, openclawSettings(10_000_000, "", noPlugins+"skills: {limits: {"+
		"maxSkillsLoadedPerSource: 300, maxSkillsInPrompt: 300, maxSkillsPromptChars: 1e6}}"))
	roomy.env = []string{madeUpBundle}
	openclaw.compareFrontmatters(t, roomy, "home/.openclaw/workspace/skills", 300)
	openclaw.compare(t, "settings", openclawParticulars(filepath.Join(modules, "openclaw")))
	openclaw.compareSetups(t, terrain{
		sources: []string{
			"home/.openclaw/skills", "home/.agents/skills", "home/.openclaw/workspace/skills",
			"home/.openclaw/workspace/.agents/skills", "home/.openclaw/agents/main/agent/workshop-skills",
			"work/skills", "work/.agents/skills", "team", "library/skills", "bundle/skills", "bundle/custodian-skills",
		},
		vary: (*draft).openclawSettings,
	}.layouts(slowLayoutCount))
}

func openclawParticulars(install string) []setup {
	many := func(name string, count int, settings string) setup {
		s := withFiles(name, openclawConfig, settings)
		for i := range count {
			s.files[fmt.Sprintf("home/.agents/skills/%czz%d/SKILL.md", "aB"[i%2], i)] = fixture.Skill(
				fmt.Sprintf("zz%d", i), "Does <it>"+strings.Repeat(" 😀 and  more", i%30)+".")
		}
		s.env = []string{madeUpBundle}
		return s
	}
	asInstalled := many("as-installed", 70, openclawSettings(128_000, "", ""))
	asInstalled.env, asInstalled.ourArgs = nil, []string{"--install", install}
	moved := many("moved", 1, "")
	moved.env = append(moved.env, "OPENCLAW_STATE_DIR=$CASE/state")
	moved.files["state/openclaw.json"] = openclawSettings(128_000, "", noPlugins)
	moved.files["state/workspace/skills/zz-own/SKILL.md"] = fixture.Skill("zz-own", "Does it.")
	limited := func(name string, count int, limits string) setup {
		return many(name, count, openclawSettings(128_000, "", noPlugins+"skills: {limits: {"+limits+"}}"))
	}
	defining := func(name, agents string) setup {
		s := many(name, 3, strings.Replace(openclawSettings(128_000, "", noPlugins), "agents: {", "agents: {"+agents, 1))
		s.files["work/skills/zz-own/SKILL.md"] = fixture.Skill("zz-own", "Does it.")
		return s
	}
	const own = "workspace: '$CASE/work', skills: ['zz1', 'zz-own']"
	return []setup{
		defining("own-entry", "entries: {main: {"+own+"}}, "), defining("earlier-list", "list: [{id: 'main', "+own+"}], "),
		asInstalled, moved, limited("crowded", 330, ""), limited("no-room-for-notice", 3, "maxSkillsPromptChars: 490"),
		many("small-window", 25, openclawSettings(32_000, "", noPlugins)),
		limited("unknown-key", 1, "maxSkills: 3"),
		many("earlier-key", 1, openclawSettings(128_000, "", noPlugins+"skills: {load: {watchDebounceMs: 5}}")),
	}
}

func (d *draft) openclawSettings() {
	d.env = []string{madeUpBundle, "PATH=$CASE/bin:/usr/bin:/bin", "ZZ_SET=1", "ZZ_BLANK= "}
	d.files["bin/zz-tool"], d.files["bin/zz-plain"] = "#!/bin/sh\n", "No program.\n"
	d.files["home/.openclaw/.env"] = "export ZZ_FILE=made-up\nZZ_EMPTY=\n"
	d.skill("home/.openclaw/workshop/zz-never", "zz-never")
	for range 8 {
		requires := d.pick(`"bins": ["zz-tool"]`, `"bins": ["zz-tool", "zz-plain"]`, `"anyBins": ["zz-gone", "zz-tool"]`,
			`"anyBins": ["zz-gone"]`, `"env": ["ZZ_SET", "ZZ_FILE", "ZZ_CONFIG"]`, `"env": "ZZ_BLANK"`, `"env": ["ZZ_EMPTY"]`,
			`"env": ["ZZ_KEY"]`, `"config": ["browser.enabled", "env.vars"]`, `"config": ["update.checkOnStart"]`,
			`bins: [gone]`)
		block := `{"requires": {` + requires + `}` + d.pick("", "", `, "always": true`, `, "os": ["darwin"]`,
			`, "os": "linux, win32"`, `, "skillKey": "keyed", "primaryEnv": "ZZ_KEY"`) + "}"
		d.addKeys(d.pick(`metadata: {"openclaw": `+block+"}", "metadata:\n  openclaw: "+block,
			"metadata:\n  {\n    \"clawdbot\": "+block+",\n  }", "metadata: |\n  {openclaw: "+block+"}",
			"disable-model-invocation: "+d.pick("true", "Yes", "false")))
	}
	agents := d.pick("", "workspace: '$CASE/work',")
	if d.oneIn(8) {
		agents += fmt.Sprintf("skills: [%q, %q, %q]", d.someSkill().name, d.someSkill().name, d.someSkill().name)
	}
	skills := fmt.Sprintf("entries: {%q: {enabled: false}, keyed: %s},\nload: {extraDirs: [%s], allowSymlinkTargets: [%s]},\n",
		d.someSkill().name, d.pick("{enabled: false}", "{apiKey: 'made-up'}", "{env: {ZZ_KEY: 'made-up'}}"),
		d.pick("", "'$CASE/team', '$CASE/library'", "'$CASE/library/skills', '~/../team', '$CASE/gone'"),
		d.pick("", "'$CASE/store'")) +
		d.pick("", "", fmt.Sprintf("allowBundled: [%q],\n", d.someSkill().name)) +
		"limits: {" + d.pick("", "", "maxSkillsInPrompt: 4", "maxSkillsLoadedPerSource: 2", "maxSkillFileBytes: 120",
		fmt.Sprint("maxSkillsPromptChars: ", 600+d.IntN(1500)), fmt.Sprint("maxSkillsPromptChars: ", 1200+d.IntN(1500))) + "}"
	d.files[openclawConfig] = openclawSettings(128_000, agents,
		noPlugins+"env: {vars: {ZZ_CONFIG: 'made-up'}},\nskills: {"+skills+"},\n")
}
