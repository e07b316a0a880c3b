//go:build conformance && linux

package programs

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"testing"
)

func claudeProgram(t *testing.T) program {
	agent, modules := release(t, "claude")
	return program{
		agent:   agent,
		command: []string{native(t, modules, "@anthropic-ai/claude-code-linux-ARCH/claude")},
		args:    []string{"-p", "hello"},
		env: []string{
			"ANTHROPIC_BASE_URL=" + endpoint, "ANTHROPIC_API_KEY=" + madeUpKey,
			"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1",
		},
		until:   "hello",
		listing: func(o outcome) (string, bool) { return o.sent("with the Skill tool:"), len(o.Requests) > 0 },
		entries: func(listing string) []string { return claudeEntry.FindAllString(listing, -1) },
	}
}

var claudeEntry = regexp.MustCompile("(?m)^- [^\\s`]*zz.*$")

func TestConformanceOfClaude(t *testing.T) {
	claude := claudeProgram(t)
	claude.compareFrontmatters(t, setup{}, "work/.claude/skills", 100)
	claude.compareSetups(t, terrain{
		sources: []string{
			"home/.claude/skills", "work/.claude/skills", "work/app/.claude/skills", "work/app/web/.claude/skills",
			".claude/skills", "etc/claude-code/.claude/skills", "work/.agents/skills",
		},
		vary: func(d *draft) {
			d.commands("home/.claude/commands", "work/.claude/commands", "work/app/.claude/commands")
			d.claudeSettings(d.claudePlugins())
		},
	}.layouts(layoutCount))
}

// commands puts Markdown files in some of the folders, now and then with the name of a skill.
func (d *draft) commands(folders ...string) {
	for _, folder := range folders {
		for range d.IntN(3) * d.IntN(2) {
			name := d.newName()
			if len(d.skills) > 0 && d.oneIn(4) {
				name = d.someSkill().name
			}
			file := folder + d.pick("/", "/", "/ops/") + name + d.pick(".md", ".md", "/SKILL.md")
			d.files[file] = d.pick(d.skillText(name), d.skillText(d.newName()),
				"# Title\n\nRuns a command.\n", "---\ndescription: Runs.\n---\n")
		}
	}
}

// plugin writes a plugin with a few skills in the usual place and in others, and returns its manifest.
func (d *draft) plugin(root, name string) (manifest string) {
	for range 1 + d.IntN(3) {
		skill := d.newName()
		d.files[root+d.pick("/skills/", "/skills/", "/skills/group/", "/extra/")+skill+"/SKILL.md"] =
			d.skillText(d.pick(skill, skill, d.newName()))
	}
	d.commands(root + "/commands")
	declared := d.pick("", "", `,"skills":"./extra"`, `,"skills":["./skills","./extra/","./gone"]`,
		`,"skills":["extra"]`)
	return fmt.Sprintf(`{"name":%q,"version":"1.0.0"%s}`, name, declared)
}

// claudePlugins installs some, and returns their ids.
func (d *draft) claudePlugins() (ids []string) {
	const plugins, market = "home/.claude/plugins/", "home/.claude/plugins/marketplaces/shop"
	source := d.pick(`{"source":"github","repo":"made/up"}`, `{"source":"directory","path":"$CASE/`+market+`"}`)
	var entries, installs []string
	for range d.IntN(4) {
		name := "kit" + strconv.Itoa(d.IntN(1000))
		cached := plugins + "cache/shop/" + name + "/1.0.0"
		for _, root := range []string{market + "/" + name, cached} {
			d.files[root+"/.claude-plugin/plugin.json"] = d.plugin(root, name)
		}
		entries = append(entries, fmt.Sprintf(`{"name":%q,"source":"./%[1]s"}`, name))
		installs = append(installs,
			fmt.Sprintf(`"%s@shop":[{"scope":"user","installPath":"$CASE/%s","version":"1.0.0"}]`, name, cached))
		ids = append(ids, name+"@shop")
	}
	d.files[market+"/.claude-plugin/marketplace.json"] =
		`{"name":"shop","owner":{"name":"Shop"},"plugins":[` + strings.Join(entries, ",") + "]}"
	d.files[plugins+"installed_plugins.json"] = `{"version":2,"plugins":{` + strings.Join(installs, ",") + "}}"
	d.files[plugins+"known_marketplaces.json"] = `{"shop":{"source":` + source + `,"installLocation":"$CASE/` + market +
		`","lastUpdated":"2026-12-01T00:00:00.000Z"}}`
	return ids
}

func (d *draft) claudeSettings(plugins []string) {
	for _, file := range []string{
		"home/.claude/settings.json", "work/.claude/settings.json", "work/.claude/settings.local.json",
		"work/app/.claude/settings.json", "etc/claude-code/managed-settings.json",
	} {
		var overrides, switches []string
		for range min(d.IntN(3), len(d.skills)) {
			overrides = append(overrides,
				fmt.Sprintf("%q:%q", d.someSkill().name, d.pick("on", "off", "name-only", "user-invocable-only")))
		}
		for _, id := range plugins {
			if d.oneIn(2) {
				switches = append(switches, fmt.Sprintf("%q:%t", id, !d.oneIn(4)))
			}
		}
		more := d.pick("", "", "", "", `,"model":"claude-sonnet-4-5"`, `,"skillListingMaxDescChars":40`,
			`,"disableBundledSkills":true`, fmt.Sprintf(`,"skillListingBudgetFraction":0.002%02d`, 15+d.IntN(25)))
		if d.oneIn(12) && !strings.HasPrefix(file, "etc") {
			more = d.pick(",", `,"model":1`)
		}
		if strings.HasPrefix(file, "home") || d.oneIn(2) {
			d.files[file] = fmt.Sprintf(`{"skillOverrides":{%s},"enabledPlugins":{%s}%s}`,
				strings.Join(overrides, ","), strings.Join(switches, ","), more)
		}
	}
	if d.oneIn(2) {
		d.env = append(d.env, fmt.Sprintf("SLASH_COMMAND_TOOL_CHAR_BUDGET=%d", 6400+d.IntN(900)))
	}
	if len(d.skills) > 0 && d.oneIn(2) {
		d.files["home/.claude.json"] = fmt.Sprintf(`{"skillUsage":{%q:{"usageCount":3,"lastUsedAt":1}}}`,
			d.someSkill().name)
	}
}
