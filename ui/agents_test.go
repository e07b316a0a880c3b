package ui

import (
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/ui/internal/fixture"
	"github.com/skillscope/skillscope/ui/internal/project/config"
	"github.com/skillscope/skillscope/ui/internal/project/detect"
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
	d.keys("d").sees("!zip").keys("v").sees("codex", "never looks? there")
	fixture.Write(t, dir, map[string]string{"work/.claude/settings.json": "{}"})
	d.keys("v").until(func() bool { return strings.Contains(d.text(), "agree on each skill") })
}

func TestSwitchingAgentCountsEachChangedOutcome(t *testing.T) {
	dir := fixture.Dir(t, map[string]string{
		"lib/pdf/SKILL.md": fixture.Skill("pdf", "x\ndisable-model-invocation: true"),
		"lib/zip/SKILL.md": fixture.Skill("zip", "x"),
	})
	d := open(t, dir, config.Options{Agent: "claude", Sources: []string{"lib"}}, 120, 30)
	d.pickAgent("codex").sees("another outcome for 2 names")
}

// pickAgent chooses an agent by name, wherever the picker has it.
func (d *driver) pickAgent(name string) *driver {
	return d.keys("a g " + strings.Repeat("j ", slices.Index(loader.AgentNames(), name)) + "enter")
}

func TestThePickerHasARowForEachAgent(t *testing.T) {
	d := demo(t, 80, 14+len(loader.Agents())).keys("a")
	for _, agent := range loader.Agents() {
		mark, reason := "     ", "no sign of it here"
		if agent.Name == "deepagents" {
			mark, reason = " › ● ", "the agent shown"
		}
		if agent.Trust != loader.Verified {
			reason = string(agent.Trust) + " · " + reason
		}
		d.sees("│ │" + mark + regexp.QuoteMeta(detect.AgentTitle(agent)) + " +" + reason + " +│ │")
	}
}

func TestWithNoSignOfAnyAgentAllAreShown(t *testing.T) {
	d := demo(t, 40+20*len(loader.Agents()), 30).keys("5")
	d.sees("Skill +" + strings.Join(loader.AgentNames(), " +") + " +│")
	d.keys("v").sees("Skill +deepagents +│", "This project has one agent")
}

func TestTheDocsListEachAgent(t *testing.T) {
	read := func(file string) string {
		data, err := os.ReadFile(file)
		fixture.Must(t, err)
		return string(data)
	}
	_, trust, _ := strings.Cut(read("../README.md"), "## How far to trust it")
	var named string
	for _, row := range regexp.MustCompile(`(?m)^\|([^|]+)\|`).FindAllStringSubmatch(strings.Split(trust, "\n## ")[0], -1) {
		named += "," + strings.ReplaceAll(row[1], "The specification's library", "spec") + ","
	}
	manual := read("../docs/agents.md")
	for _, agent := range loader.Agents() {
		if !strings.Contains(manual, "\n| `"+agent.Name+"` |") {
			t.Errorf("the first table of docs/agents.md has no row for %s", agent.Name)
		}
		if !regexp.MustCompile(`, ` + regexp.QuoteMeta(agent.Title) + `( CLI)? ?,`).MatchString(named) {
			t.Errorf(`the table under "How far to trust it" in README.md does not name %s`, agent.Title)
		}
	}
}

func TestTheHeaderSaysIncomplete(t *testing.T) {
	options := config.Options{Sources: []string{"git+file:///no/such/repository"}}
	open(t, fixture.Dir(t, nil), options, 120, 30).sees("incomplete")
}
