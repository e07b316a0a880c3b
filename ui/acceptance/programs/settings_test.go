//go:build conformance && linux

package programs

import (
	"fmt"
	"maps"
	"strings"
	"testing"

	"github.com/skillscope/skillscope/ui/internal/fixture"
)

// These are the settings that are too particular for a generator to come upon.

type files = map[string]string

// withSkills adds a skill in each of the folders.
func withSkills(name string, content files, folders ...string) setup {
	for _, folder := range folders {
		content[folder+"/SKILL.md"] = fixture.Skill(folder[strings.LastIndexByte(folder, '/')+1:], strings.Repeat("Long. ", 60))
	}
	return setup{name: name, files: content, repositories: []string{"work"}}
}

func shop(more string) string {
	return fmt.Sprintf(`{"name":"shop","owner":{"name":"Shop"},"plugins":[{"name":"kit","source":"./kit"%s}]}`, more)
}

func enabling(key, source string) string {
	return fmt.Sprintf(`{%q:{"shop":{"source":%s}},"enabledPlugins":{"kit@shop":true}}`, key, source)
}

const (
	shopFile   = "shop/.claude-plugin/marketplace.json"
	shopFolder = `{"source":"directory","path":"$CASE/shop"}`
)

func TestConformanceOfClaudesSettings(t *testing.T) {
	const user = "home/.claude/settings.json"
	var many []string
	for i := range 30 {
		many = append(many, fmt.Sprint("work/.claude/skills/zz-", i))
	}
	setups := []setup{
		withSkills("file", files{shopFile: shop(""),
			user: enabling("additionalMarketplaces", `{"source":"file","path":"$CASE/`+shopFile+`"}`)}, "shop/kit/skills/zz-a"),
		withSkills("from the root", files{shopFile: shop(`,"skills":["./kit/more/zz-b"]`),
			user: enabling("extraKnownMarketplaces", shopFolder)}, "shop/kit/skills/zz-a", "shop/kit/more/zz-b"),
		withSkills("not installed", files{"work/.claude-plugin/plugin.json": `{"name":"kit"}`},
			"work/.claude/skills/zz-a", "work/skills/zz-b"),
	}
	for i, invalid := range []string{`"model":1`, `"cleanupPeriodDays":"x"`, `"skillListingMaxDescChars":0`} {
		setups = append(setups, withSkills(fmt.Sprint("managed ", i),
			files{"etc/claude-code/managed-settings.json": `{"skillOverrides":{"zz-0":"off"},` + invalid + "}"}, many[:2]...))
	}
	for _, alias := range [][2]string{{"opusplan", "SONNET_"}, {"best", "OPUS_"}, {"", ""}, {"", "OPUS_"}} {
		s := withSkills("alias "+alias[0]+alias[1], files{}, many...)
		s.env = []string{"ANTHROPIC_MODEL=" + alias[0], "ANTHROPIC_DEFAULT_" + alias[1] + "MODEL=claude-sonnet-4-5"}
		setups = append(setups, s)
	}
	claudeProgram(t).compare(t, "settings", setups)
}

func TestConformanceOfCodexsSettings(t *testing.T) {
	const kit, trust = "home/.codex/plugins/cache/shop/kit/1.0.0/", "[projects.'$CASE/work']\ntrust_level = 'trusted'\n"
	linked := withSkills("through a link", files{"home/.codex/config.toml": trust, "work/.codex/config.toml": withDescriptions},
		"work/.agents/skills/zz-a")
	linked.links, linked.dir, linked.env = files{"alias": "work"}, "alias", []string{"PWD=$CASE/alias"}
	codexProgram(t).compare(t, "settings", []setup{
		linked,
		withSkills("profile", files{"home/.codex/config.toml": trust + "[profiles.fast]\nmodel = 'x'",
			"work/.codex/config.toml": "profile = 'fast'\n" + withDescriptions}, "work/.agents/skills/zz-a"),
		withSkills("portable", files{
			"home/.codex/config.toml": "[plugins.'kit@shop']\nenabled = true",
			kit + "plugin.json":       `{"$schema":"https://agent-plugins.org/schemas/1.0.0/plugin.schema.json","name":"own"}`,
		}, kit+"skills/zz-a", kit+"skills/group/zz-b"),
	})
}

func TestConformanceOfCopilotsSettings(t *testing.T) {
	var setups []setup
	for i, more := range []files{
		{"work/.claude/settings.json": enabling("extraKnownMarketplaces", shopFolder)},
		{"work/.github/copilot/settings.json": enabling("extraKnownMarketplaces", shopFolder)},
		{"work/.github/copilot/settings.json": `{"disabledSkills":["zz-a"]}`},
		{"work/.claude/settings.json": enabling("extraKnownMarketplaces", shopFolder), "home/.copilot/config.json": "{}"},
	} {
		content := files{
			shopFile: shop(`,"skills":["./kit/more/zz-c"]`), "home/.copilot/config.json": `{"trustedFolders":["$CASE/work"]}`,
		}
		maps.Copy(content, more)
		setups = append(setups, withSkills(fmt.Sprint(i), content, "work/.github/skills/zz-a", "shop/kit/skills/zz-b", "shop/kit/more/zz-c"))
	}
	copilotProgram(t).compare(t, "settings", setups)
}

func TestConformanceOfGeminisSettings(t *testing.T) {
	s := withSkills("links", files{
		"home/.gemini/trustedFolders.json":                `{"$CASE/alias":"TRUST_FOLDER"}`,
		"home/.gemini/extensions/e/gemini-extension.json": `{"name":"e","version":"1"}`,
	}, "work/.gemini/skills/zz-a", "store/zz-b")
	s.links = files{"alias": "work", "home/.gemini/extensions/e/skills": "$CASE/store"}
	geminiProgram(t).compare(t, "settings", []setup{s})
}

func TestConformanceOfOpenCodesSettings(t *testing.T) {
	s := withSkills("placeholders", files{
		"work/opencode.json": `{"autoupdate":{env:ON},"skills":{"paths":["{env:DIR}"]},"permission":{"skill":{"zz-a":"{file:rule}"}}}`,
		"work/rule":          "deny\n",
	}, "more/zz-a", "more/zz-b")
	s.env = []string{"ON=false", "DIR=$CASE/more"}
	opencodeProgram(t).compare(t, "settings", []setup{s})
}

// TestConformanceOfASharedLibrary has init and fix make one library of a monorepo, and asks each real agent for it.
// In a worktree, only Claude Code takes anything but trust from the main checkout.
func TestConformanceInAWorktree(t *testing.T) {
	for _, p := range []program{claudeProgram(t), codexProgram(t), copilotProgram(t), geminiProgram(t), opencodeProgram(t)} {
		s := withSkills("a worktree", files{
			"work/.git/worktrees/a/commondir": "../..\n", "work/.git/worktrees/a/HEAD": "ref: refs/heads/a\n",
			"work/.git/worktrees/a/gitdir": "$CASE/work/.trees/a/.git\n", "work/.trees/a/.git": "gitdir: $CASE/work/.git/worktrees/a\n",
			"work/.claude/settings.local.json":          `{"skillOverrides":{"zz-off":"off"}}`,
			"work/.trees/a/.claude/settings.local.json": `{"skillOverrides":{"zz-off":"on"}}`,
			"work/.gemini/settings.json":                `{"skills":{"disabled":["zz-own"]}}`,
			"work/opencode.json":                        `{"permission":{"skill":{"zz-own":"deny"}}}`,
			"work/.codex/config.toml":                   withDescriptions,
			"home/.codex/config.toml":                   "[projects.'$CASE/work']\ntrust_level = 'trusted'\n",
		}, "work/.claude/skills/zz-off", "work/.claude/skills/zz-claude", "work/.agents/skills/zz-main", "work/.trees/a/.agents/skills/zz-own")
		s.dir = "work/.trees/a"
		p.compare(t, p.agent, []setup{s})
	}
}

func TestConformanceOfClaudesMainAgent(t *testing.T) {
	var setups []setup
	for name, keys := range map[string]string{"no tool": "tools: Read", "the tool": "tools: Skill", "a small window": "model: claude-haiku-4-5"} {
		var folders []string
		for i := range 12 {
			folders = append(folders, fmt.Sprint("work/.claude/skills/zz-", i))
		}
		setups = append(setups, withSkills(name, files{
			"work/.claude/settings.json":      `{"agent":"reviewer"}`,
			"work/.claude/agents/reviewer.md": "---\nname: reviewer\ndescription: Reviews.\n" + keys + "\n---\nReview.\n",
		}, folders...))
	}
	claudeProgram(t).compare(t, "definitions", setups)
}

func TestConformanceOfASharedLibrary(t *testing.T) {
	for _, p := range []program{claudeProgram(t), codexProgram(t), opencodeProgram(t)} {
		s := withSkills("", files{"work/CLAUDE.md": "", "work/AGENTS.md": ""},
			"work/.claude/skills/zz-a", "work/.agents/skills/zz-b", "work/web/.claude/skills/zz-c", "work/api/.agents/skills/zz-d")
		ours := skillscope(t)
		outcomes, _ := p.observe(t, s, []string{ours, "init"}, []string{ours, "fix", "--write"},
			[]string{ours, "check", "--strict", "--disable", "same-description"}, append(p.command, p.args...))
		listing, _ := p.listing(outcomes[3])
		listed := strings.Join(p.entries(listing), "\n")
		for _, name := range []string{"zz-a", "zz-b", "zz-c", "zz-d"} {
			if !strings.Contains(listed, name) || outcomes[2].Status != 0 {
				t.Errorf("%s lacks %s in:\n%s\n%s", p.agent, name, listed, outcomes[2].Stdout)
			}
		}
	}
}
