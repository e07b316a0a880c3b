package cli

import (
	"testing"

	"github.com/skillscope/skillscope/ui/internal/fixture"
)

func twoAgents(t *testing.T) shell {
	return in(t, map[string]string{
		"work/.git/HEAD":                    "",
		"work/.claude/skills/pdf/SKILL.md":  fixture.Skill("pdf", "Project copy."),
		"home/.claude/skills/pdf/SKILL.md":  fixture.Skill("pdf", "Personal copy."),
		"work/.claude/skills/ship/SKILL.md": fixture.Skill("ship", "x\ndisable-model-invocation: true"),
		"work/.claude/skills/zip/SKILL.md":  fixture.Skill("zip", "x"),
	}).cd("work")
}

func TestAgentsCommand(t *testing.T) {
	s := twoAgents(t)
	s.run("agents --all").want(0, `Skill +claude +deepagents`, `ship +○ hidden +✓ \d+`, "own folders", "!--all")
	s.run("agents --disagree --agent claude,opencode").want(0, "pdf +✓ \\d+ +✓ \\d+ race", "!zip", "!codex")
	s.run("agents --agent claude,nosuch").want(2, "unknown agent")
	s.run("agents --context-window 0").want(2, "above 0")
	got := decode[struct {
		Agents []agentJSON
		Skills []rowJSON
	}](s.run("agents --json --agent claude,codex --context-window 200000").want(0))
	if claude := got.Agents[0]; claude.Budget.Limit != 6000 || claude.BundledTokens == 0 || !claude.Applies {
		t.Errorf("%+v", claude)
	}
	ship := got.Skills[1].Agents
	if ship[0].Outcome != "hidden" || ship[0].CauseLine != 4 || ship[1].Outcome != "not-found" || ship[1].Fix == "" {
		t.Errorf("%+v", ship)
	}
}

func TestWhyFitsTheAgent(t *testing.T) {
	s := twoAgents(t)
	s.run("why pdf --agent claude").want(0, "comes from personal/pdf", "order is fixed", "!put the source")
	s.run("why ship --agent claude").want(0, `(?s)^.{0,200}disable-model-invocation.*SKILL.md:4`, "!files are fine")
	s.run("why zip --agent claude").want(0,
		"files are fine for Claude Code.*fits the budget")
	s.run("why zip --agent claude --context-window 1000").want(0, "only its name", "budget is 30 ", "!files are fine")
	s.run("why pdf --agent opencode").want(0, "race", "!files are fine")
	s.run("check --agent claude").want(0, "✓ passed", "!not examined")
	fixture.Write(t, s.dir, map[string]string{".claude/settings.json": "{\n,}"})
	s.run("why zip --agent claude").want(0, `settings.json:2: .*ignores the whole file`, "!files are fine")
}
