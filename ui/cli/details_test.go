package cli

import (
	"testing"

	"github.com/skillscope/skillscope/ui/internal/fixture"
)

func TestWhichOfTwoFoldersWins(t *testing.T) {
	for agent, folders := range map[string][2]string{
		"gemini": {"home/.gemini", "home/.agents"}, "deepagents-code": {"work/.deepagents", "work/.agents"},
	} {
		s := in(t, map[string]string{
			"work/.git/HEAD": "", folders[0] + "/skills/x/SKILL.md": fixture.Skill("x", "Loses."),
			folders[1] + "/skills/x/SKILL.md": fixture.Skill("x", "Wins."),
		})
		s.cd("work").run("prompt --agent "+agent).want(0, "Wins", "!Loses")
	}
}

func TestLookalikesThatAreBothInCapitals(t *testing.T) {
	in(t, map[string]string{"a/Pdf/SKILL.md": fixture.Skill("Pdf", "Fills in forms."), "b/PDF/SKILL.md": fixture.Skill("PDF", "Merges files.")}).
		run("check a b").want(0, "lookalike-name")
}

func TestDiffShowsAKeyThatIsGone(t *testing.T) {
	s := in(t, map[string]string{"old/x/SKILL.md": "---\nname: x\ndescription: Does it.\nmodel: opus\n---\n", "new/x/SKILL.md": "---\nname: x\ndescription: Does it.\n---\n"})
	s.run("diff --against old new --json").want(0, `"kind": "key-changed"`)
}

func TestEachInstallScriptRunsUnasked(t *testing.T) {
	for _, script := range []string{"preinstall", "install", "postinstall"} {
		s := in(t, map[string]string{
			"kit/.claude-plugin/plugin.json": `{"name":"kit"}`, "kit/skills/x/SKILL.md": fixture.Skill("x", "Does it."),
			"kit/package.json": `{"scripts":{"` + script + `":"run-me-first"}}`,
		})
		s.run("inventory kit").want(0, "run-me-first")
	}
}

func TestDamagedTriggerTestsFailBesideGoodOnes(t *testing.T) {
	in(t, map[string]string{
		"l/pdf/SKILL.md":                fixture.Skill("pdf", "Fill in PDF forms."),
		"l/pdf/evals/eval_queries.json": `[{"query": "fill in a PDF form", "should_trigger": true}]`, "l/pdf/evals/evals.json": "{",
	}).run("match --evals l").want(1, "1 passed", "damaged")
}

func TestJSONCountsWhatIsLeftOutAndMarksARace(t *testing.T) {
	s := in(t, map[string]string{
		"l/a/SKILL.md": fixture.Skill("a", "Fine as it is."), "l/b/SKILL.md": "Broken.",
		".agents/skills/x/SKILL.md": fixture.Skill("x", "One."), ".opencode/skills/x/SKILL.md": fixture.Skill("x", "Two."),
	})
	fixture.Write(t, s.dir, map[string]string{"c.yaml": "version: 1\nsources: [l]"})
	s.run("check --config c.yaml --json --files l/a/SKILL.md").want(0, `"elsewhere": 1`)
	s.run("agents --agent opencode --json").want(0, `"race":true`)
}

func TestTheFlagForTheWindowBeatsTheFile(t *testing.T) {
	s := in(t, map[string]string{".skillscope.yaml": "version: 1\ncontext-window: 200000", ".claude/skills/a/SKILL.md": fixture.Skill("a", "One.")})
	s.run("prompt --stats").want(0, "window of 200,000")
	s.run("prompt --stats --context-window 500000").want(0, "window of 500,000")
}
