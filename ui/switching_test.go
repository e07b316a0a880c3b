package ui

import (
	"os"
	"strings"
	"testing"

	"github.com/skillscope/skillscope/ui/internal/fixture"
	"github.com/skillscope/skillscope/ui/internal/fixture/scene"
	"github.com/skillscope/skillscope/ui/internal/project/config"
)

func TestTryWriteAndUndo(t *testing.T) {
	const settings = `{"env": {"SLASH_COMMAND_TOOL_CHAR_BUDGET": "7500", "KEY": "hunter2"}}`
	dir := fixture.Dir(t, map[string]string{
		".claude/settings.local.json":  settings,
		".claude/skills/a/SKILL.md":    fixture.Skill("a", strings.Repeat("Apples. ", 100)) + "[x](missing.md)",
		".claude/skills/b/SKILL.md":    fixture.Skill("b", strings.Repeat("Bread. ", 100)),
		".claude/skills/c/SKILL.md":    fixture.Skill("c", "Fill in PDF forms."),
		".claude/skills/copy/SKILL.md": fixture.Skill("copy", "Fill in PDF forms."),
	})
	onDisk := func() string {
		data, _ := os.ReadFile(dir + "/.claude/settings.local.json")
		return string(data)
	}
	d := open(t, dir, config.Options{Agent: "claude"}, 100, 24).sees(`Budget built-in█+▉proj▉▒+ [\d,]+ of 7,500 characters ✗ \d+ over`, "over budget")
	d.keys("4").sees(`› ▾ ! over-budget`).keys("1 w").sees("nothing is being tried")
	d.keys("space space").sees("2 marked", "● a").keys("o").sees(`a +→ name only`, `b +→ name only`, `\(was `, `!✗ \d+ over`)
	d.keys("o").sees(`a +→ off`, "2 active", "2 kept back").keys("3").sees("!- a", "- c:").keys("4").sees("about skills that are off")
	d.keys("1 u").sees("→ name only").keys("0 esc").sees("!→", "!marked", "over budget")
	if onDisk() != settings {
		t.Fatal("a trial was written")
	}
	if got := d.find("is:rival").sees("╭ c", "╰ copy").keys("* o o").names(); got != "" {
		t.Errorf("the rivals that are off are still listed: %q", got)
	}
	d.keys("0 esc esc").find("Bread").keys("o o esc F").sees(`b +→ off`, "fits already", `!a +→`)
	d.keys("0 esc esc F").sees("No use seen: 2 skills name only", `› ○ Much like a skill that stays: 1 skill off`, "trying 2 name only")
	d.keys("space").sees("› ● Much like", "trying 1 off, 2 name only").keys("j space").sees("○ Much like", "trying 2 name only")
	d.keys("space w").sees(`\+ skillOverrides.c = "off" +# saves 24; 100% like copy`, "!hunter2").keys("y").sees("wrote 1 off, 2 name only", "!→", "!over budget")
	if !strings.Contains(onDisk(), `"c": "off"`) {
		t.Fatalf("it wrote %q", onDisk())
	}
	written := onDisk()
	fixture.Write(t, dir, map[string]string{".claude/settings.local.json": written + " "})
	d.keys("u").sees("changed since")
	fixture.Write(t, dir, map[string]string{".claude/settings.local.json": written})
	d.keys("u").sees("took back", "over budget")
	if onDisk() != settings {
		t.Errorf("undo left %q", onDisk())
	}
	d.keys("o w")
	fixture.Write(t, dir, map[string]string{".claude/settings.local.json": settings + "\n"})
	d.keys("y")
	if onDisk() != settings+"\n" {
		t.Errorf("a file that had changed became %q", onDisk())
	}
}

func TestAFixCanBeUndone(t *testing.T) {
	broken := fixture.Skill("pdf", "For: forms")
	dir := fixture.Dir(t, map[string]string{"lib/pdf/skill.md": broken})
	open(t, dir, config.Options{Sources: []string{"lib"}}, 80, 24).keys("f y").awaits("1 active").keys("u").sees("took back the fix")
	if data, err := os.ReadFile(dir + "/lib/pdf/skill.md"); string(data) != broken {
		t.Errorf("the file is %q: %v", data, err)
	}
}

func TestATrialOrderCanBeWritten(t *testing.T) {
	for before, want := range map[string]string{
		"version: 1\nsources:\n  # first\n  - a\n  - {label: B, path: b} # second\nbudget: 9000": "version: 1\nsources:\n  - {label: B, path: b} # second\n  # first\n  - a\nbudget: 9000",
		"version: 1\nprofiles:\n  app:\n    sources: ['a', b] # é\n":                             "version: 1\nprofiles:\n  app:\n    sources: [b, 'a'] # é\n",
		"": "sources:\n  - b\n  - a\n",
	} {
		files, options := map[string]string{"a/x/SKILL.md": fixture.Skill("x", "One."), "b/x/SKILL.md": fixture.Skill("x", "Two.")}, config.Options{}
		files[config.FileName] = before
		if before == "" {
			delete(files, config.FileName)
			options.Sources = []string{"a", "b"}
		}
		dir := fixture.Dir(t, files)
		open(t, dir, options, 100, 24).keys("2 J w").sees(`skills=\["b", "a"\]`).keys("y")
		if data, _ := os.ReadFile(dir + "/" + config.FileName); !strings.HasSuffix(string(data), want) {
			t.Errorf("%q became %q", before, data)
		}
	}
}

func TestFitSaysWhatRemains(t *testing.T) {
	dir := fixture.Dir(t, map[string]string{".claude/skills/a/SKILL.md": fixture.Skill("a", "Apples.")})
	open(t, dir, config.Options{Agent: "claude", ContextWindow: 100_000}, 80, 24).keys("F").
		sees("1 skill name only", "skillListingBudgetFraction to").keys("esc").sees("→ name only")
}

func TestThePlansCertainPartCanBeLeftOut(t *testing.T) {
	s := scene.LivedIn(t)
	setup := openAt(t, s.Path("."), s.Path("~"), config.Options{ContextWindow: 300_000})
	drive(t, setup, 100, 30).keys("F space").sees("trying 1 plugin off, 4 name only").
		keys("g j space").sees("○ Never used: 4 skills", "trying 1 plugin off", "!trying.*name only").
		keys("space").sees("● Never used: 4 skills", "trying 1 plugin off, 4 name only")
}

func TestAWarningOfTheWholeProjectMarksItsRow(t *testing.T) {
	s := scene.LivedIn(t)
	fixture.Write(t, s.Path("."), map[string]string{
		".claude/skills/tables/SKILL.md": fixture.Skill("tables", "Alters tables.\npaths: nowhere/*.sql"),
	})
	setup := openAt(t, s.Path("."), s.Path("~"), config.Options{})
	drive(t, setup, 80, 24).sees(`tables +◷ later !`, `│ ! tables: no file .* press 4`, "!Agent:")
	setup = openAt(t, s.Path("."), s.Path("~"), config.Options{})
	drive(t, setup, 80, 60).sees(`│ ! tables: no file`, "fix Correct the pattern", "Agent:")
}

func TestASearchWithNoRowsLooksElsewhere(t *testing.T) {
	fixture.SkipOnWindows(t, "it expects the commands of a POSIX shell")
	dir := fixture.Dir(t, map[string]string{".claude/skills/a/SKILL.md": fixture.Skill("a", "Apples."), ".claude/skills/brand-guide.zip": "PK"})
	open(t, dir, config.Options{Agent: "claude"}, 80, 24).find("brand").sees("brand-guide is at", "unzip")
}

func TestAMoveIsMadeOnlyOnItsOwnRow(t *testing.T) {
	dir := fixture.Dir(t, map[string]string{
		".claude/skills/a.md": fixture.Skill("a", "Apples."), ".claude/skills/b.md": fixture.Skill("b", "Bread."), "CLAUDE.md": "@.claude/skills/a.md",
	})
	d := open(t, dir, config.Options{Agent: "claude"}, 120, 30).keys("4 f").sees("Only you can decide", "!y write")
	d.keys("esc j f").sees("moves to a/SKILL.md", "what refers to it: CLAUDE.md").keys("n j f").sees("No file was found").keys("y").awaits("1 active")
	if _, err := os.Stat(dir + "/.claude/skills/b/SKILL.md"); err != nil {
		t.Error(err)
	}
}
