package ui

import (
	"os"
	"slices"
	"testing"

	"github.com/skillscope/skillscope/ui/internal/fixture"
	"github.com/skillscope/skillscope/ui/internal/project/config"
)

func TestProfilesAndPatterns(t *testing.T) {
	dir := fixture.Dir(t, map[string]string{
		".skillscope.yaml":    "version: 1\nprofiles: {main: {sources: [base]}, legal: {sources: [base, law]}}",
		"base/pdf/SKILL.md":   fixture.Skill("pdf", "Forms."),
		"law/nda/SKILL.md":    fixture.Skill("nda", "Contracts."),
		"law/a/deep/SKILL.md": fixture.Skill("deep", "Far down."),
	})
	d := open(t, dir, config.Options{}, 120, 30).sees("main · deepagents", "!nda")
	d.keys("5 v").sees("Profiles", `Skill +main +legal`, `nda +· +✓`)
	d.keys("1 p j enter").sees("legal · deepagents", "2 active", "W adds law/a")
	d.keys("W").sees("3 active", "!W adds").keys("r").sees("legal · deepagents", "3 active")
}

func TestAFixIsWrittenOnlyOnAYes(t *testing.T) {
	broken := fixture.Skill("pdf", "For: forms")
	dir := fixture.Dir(t, map[string]string{"lib/pdf/SKILL.md": broken})
	d := open(t, dir, config.Options{Sources: []string{"lib"}}, 80, 24)
	d.keys("f").sees("Write this fix", `\+description: "For: forms"`,
		"dropped → active").keys("n").sees("!Write this fix")
	if data, _ := os.ReadFile(dir + "/lib/pdf/SKILL.md"); string(data) != broken {
		t.Fatalf("it wrote %q", data)
	}
	d.keys("f")
	fixture.Write(t, dir, map[string]string{"lib/pdf/SKILL.md": broken + "Edited."})
	d.keys("y").sees("has changed")
	d.keys("r 4 j f y").awaits("1 active")
}

func TestSearchInEachPane(t *testing.T) {
	d := demo(t, 120, 24)
	d.find("db-migration").keys("enter").find("concurrently").sees("/ concurrently 1 of 1", "CONCURRENTLY")
	d.find("e").keys("N").sees(`/ e [2-9]?\d+ of `)
	d.keys("4").find("byte order").sees("bom", "!name-mismatch")
	d.keys(": t h e m e enter").sees("theme ", "!Actions")
}

func TestOneCauseInManyFilesIsOneRow(t *testing.T) {
	dir := fixture.Dir(t, map[string]string{"l/a/SKILL.md": "A.", "l/b/SKILL.md": "B.", "l/c/SKILL.md": "C."})
	d := open(t, dir, config.Options{Sources: []string{"l"}}, 80, 24).keys("4")
	d.sees("3 errors", "▸ 3 places +the file has no frontmatter", "!L/b").keys("j enter").sees("L/b:1")
}

func TestAnEditorsWindowsPath(t *testing.T) {
	const code = `C:\Program Files\Microsoft VS Code\Code.exe`
	for _, setting := range []string{code + " --wait", `"` + code + `" --wait`} {
		words := windowsWords(setting)
		if got := append(words, editorArguments(words, "f", 3)...); !slices.Equal(got,
			[]string{code, "--wait", "--goto", "f:3"}) {
			t.Errorf("%s: %q", setting, got)
		}
	}
}

func TestASuggestionIsShownAndCannotBeWritten(t *testing.T) {
	broken := fixture.Skill("pdf", "Fills forms.\nstray words")
	dir := fixture.Dir(t, map[string]string{"lib/pdf/SKILL.md": broken})
	open(t, dir, config.Options{Sources: []string{"lib"}}, 80, 24).
		keys("f").sees("Only you can decide", "may not belong to it", "e edit", "!y write").keys("y")
	if data, _ := os.ReadFile(dir + "/lib/pdf/SKILL.md"); string(data) != broken {
		t.Fatalf("it wrote %q", data)
	}
}

func TestAPluginsPageHasItsInventoryAndItsChanges(t *testing.T) {
	dir := fixture.Dir(t, map[string]string{
		".claude-plugin/plugin.json": `{"name":"pack"}`, "skills/ship/SKILL.md": fixture.Skill("ship", "Ships."), "start.sh": "echo old\n",
		"hooks/hooks.json": `{"hooks":{"SessionStart":[{"command":"./start.sh"}]}}`,
	})
	fixture.Commit(t, dir)
	fixture.Write(t, dir, map[string]string{"start.sh": "echo new\n"})
	open(t, dir, config.Options{Against: "git:main"}, 120, 30).awaits("1 in what runs unasked").
		keys("P").sees("Plugin pack", "Runs unasked", `\+echo new`).keys("]").awaits("hook +./start.sh +on SessionStart")
}

func TestTheExplorerCoversEveryAgentOfTheProject(t *testing.T) {
	fixture.NeedsLinks(t)
	dir := fixture.Dir(t, map[string]string{
		"work/.git/HEAD": "", "work/.skillscope.yaml": "version: 1\nagents: [claude, codex]",
		"work/.claude/skills/review/SKILL.md": fixture.Skill("review", "Reviews."),
		"work/.agents/skills/pdf/SKILL.md":    fixture.Skill("pdf", "Fills forms."),
		"work/.agents/skills/bom/SKILL.md":    "\ufeff" + fixture.Skill("bom", "Has a mark."),
		"work/.claude/agents/h.md":            "---\nname: helper\ndescription: Helps.\ntools: Read\nskills: review\n---\n",
	})
	setup := openAt(t, dir+"/work", dir, config.Options{})
	d := drive(t, setup, 140, 30).keys("i").sees("▸Claude Code 2.1.358 +Codex", "never looks there: Codex", "sub-agent helper", "!gemini")
	d.keys(">").sees("▸Codex", "pdf", "!review").keys(">").sees("▸Claude")
	d.clickOn(" Codex  ").sees("▸Codex").keys("<")
	d.keys("p j enter 3").sees("helper · Claude", "Loaded in advance").keys("p k enter").sees("!helper · ")
	d.keys("5 v v").sees("main +helper", "review +✓ .*○")
	d.keys("4").sees(`byte order mark.*\((?i:codex)`, "not-shared")
	d.keys("j j f").sees("Write this fix", `\.claude/skills/pdf +→ \.\./\.\./\.agents/skills/pdf`, `\.agents/skills/review`)
	d.keys("y").sees("2 active", "!not-shared")
}

func TestTheAgentsOfAProjectGoRound(t *testing.T) {
	dir := fixture.Dir(t, map[string]string{".skillscope.yaml": "version: 1\nagents: [claude, codex]", ".agents/skills/a/SKILL.md": fixture.Skill("a", "One.")})
	open(t, dir, config.Options{}, 120, 24).keys("<").sees("▸(?i:codex)").keys(">").sees("▸(?i:claude)")
}
