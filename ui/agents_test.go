package ui

import (
	"strings"
	"testing"

	"github.com/skillscope/skillscope/ui/internal/fixture"
	"github.com/skillscope/skillscope/ui/internal/project/config"
)

func TestTheAgentsScreenFollowsASetting(t *testing.T) {
	const off = `{"skillOverrides": {"pdf": "off"}}`
	dir := fixture.Dir(t, map[string]string{
		"work/.git/HEAD":                   "",
		"work/.claude/skills/pdf/SKILL.md": fixture.Skill("pdf", "x"),
		"work/.claude/skills/zip/SKILL.md": fixture.Skill("zip", "x"),
		"work/.claude/settings.json":       off,
		"work/opencode.json":               "{}",
	})
	setup := openAt(t, dir+"/work", dir, config.Options{})
	d := drive(t, setup, 120, 30).keys("5").sees("claude +opencode", "!codex", "pdf +○ hidden +✓", "zip +✓", "1 disagree")
	d.sees(`skillOverrides sets it to "off"`, "settings.json:1", "fix Delete")
	d.keys("d").sees("!zip").keys("A").sees("codex", "never looks? there")
	fixture.Write(t, dir, map[string]string{"work/.claude/settings.json": "{}"})
	d.keys("A").until(func() bool { return strings.Contains(d.text(), "agree on each skill") })
}

func TestSwitchingAgentCountsEachChangedOutcome(t *testing.T) {
	dir := fixture.Dir(t, map[string]string{
		"lib/pdf/SKILL.md": fixture.Skill("pdf", "x\ndisable-model-invocation: true"),
		"lib/zip/SKILL.md": fixture.Skill("zip", "x"),
	})
	d := open(t, dir, config.Options{Agent: "claude", Sources: []string{"lib"}}, 120, 30)
	d.keys("a j enter").sees("another outcome for 2 names")
}

func TestTheHeaderSaysIncomplete(t *testing.T) {
	options := config.Options{Sources: []string{"git+file:///no/such/repository"}}
	open(t, fixture.Dir(t, nil), options, 120, 30).sees("incomplete")
}
