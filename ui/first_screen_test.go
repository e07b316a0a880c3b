package ui

import (
	"fmt"
	"strings"
	"testing"

	"github.com/skillscope/skillscope/ui/internal/fixture"
	"github.com/skillscope/skillscope/ui/internal/project/config"
)

func TestTheFirstScreenHasTheCauseAndTheFix(t *testing.T) {
	fixture.SkipOnWindows(t, "it expects the commands of a POSIX shell")
	pdf := fixture.Skill("pdf", "Fill in forms and flatten them.")
	for place, c := range map[string]struct{ content, cause, fix string }{
		".claude/skills/docs/pdf/SKILL.md": {pdf, "2 folders below", "ln -s docs/pdf .claude/skills/pdf"},
		".claude/skill/pdf/SKILL.md":       {pdf, "in no folder that is read by Claude Code", "ln -s ../skill/pdf"},
		".claude/skills/pdf.md":            {pdf, "no folder of its own", "mv .claude/skills/pdf.md"},
		".claude/skills/pdf/skill.md":      {pdf, "opens only SKILL.md", "Rename it"},
		".claude/skills/pdf/SKILL.md":      {strings.Replace(pdf, "name:", "disable-model-invocation: true\nname:", 1), "pdf is hidden from the model", "fix "},
	} {
		files := map[string]string{"work/.git/HEAD": "", "work/" + place: c.content}
		for i := range 30 {
			files[fmt.Sprintf("work/.claude/skills/a%d/SKILL.md", i)] = fixture.Skill(fmt.Sprint("a", i), fmt.Sprint("Answer questions on topic ", i))
		}
		dir := fixture.Dir(t, files)
		setup := openAt(t, dir+"/work", dir+"/home", config.Options{})
		d := drive(t, setup, 80, 24).sees(c.cause, c.fix, `Agent: Claude Code \(found`).keys("j").sees("!Agent:", "!"+c.cause)
		if !strings.Contains(c.content, "disable") {
			d.keys("4 f y").sees("31 active", "wrote").keys("u").sees("30 active")
		}
	}
}

func TestAnEmptyExplorerShowsTheNearMisses(t *testing.T) {
	fixture.SkipOnWindows(t, "it expects the commands of a POSIX shell")
	dir := fixture.Dir(t, map[string]string{"work/CLAUDE.md": "", "work/docs/pdf/SKILL.md": fixture.Skill("pdf", "Forms.")})
	setup := openAt(t, dir+"/work", dir+"/home", config.Options{})
	drive(t, setup, 80, 24).sees("pdf is at docs/pdf/SKILL.md", "ln -s ../../docs/pdf .claude/skills/pdf")
}

func TestFMendsAWholeGroup(t *testing.T) {
	files := map[string]string{}
	for _, name := range []string{"a", "b", "c"} {
		files["l/"+name+"/SKILL.md"] = "\ufeff" + fixture.Skill(name, "About "+name)
	}
	open(t, fixture.Dir(t, files), config.Options{Sources: []string{"l"}}, 80, 24).keys("4 f y").sees("3 active")
}

func TestAKeyThatDoesNothingSaysWhy(t *testing.T) {
	d := demo(t, 120, 30).find("web-research")
	for key, why := range map[string]string{
		"f": "there is none here", "c": "only one copy", "d": "nothing is being compared", "J": "on Layers, J is to move", "o": "has no switch",
	} {
		d.keys(key).sees(why)
	}
	d.keys(":").sees(`› enter +open the skill`, `│ +e +edit the file`)
}
