package ui

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/skillscope/skillscope/ui/internal/fixture"
	"github.com/skillscope/skillscope/ui/internal/fixture/scene"
	"github.com/skillscope/skillscope/ui/internal/project/config"
)

func TestGroupsFoldToFit(t *testing.T) {
	// The whole list has 37 rows, and the frame, the header and the footer take 7.
	for height, want := range map[int][]string{
		44: {"▾ cloud-infra", "▾ example/web-skills"},
		43: {"▸ cloud-infra", "▾ example/web-skills", "▾ Personal"},
		25: {"▸ example/web-skills", "▾ Personal"},
		12: {"▾ This project"},
	} {
		livedIn(t, 90, height).keys("k").sees(want...)
	}
}

func TestAHeadingActsForItsGroup(t *testing.T) {
	d := livedIn(t, 120, 30).keys("enter").sees("› ▸ This project", "!seed-data").keys("enter").sees("changelog")
	d.keys("space").sees("6 marked").keys("space").sees("!marked")
	// The project's deploy loses to the user's, which its heading must leave alone.
	d.keys("o").sees("changelog +→ name only", "deploy +▲1").keys("0").sees("dropped the trial")
	d.clickOn("issue-tracker").keys("o").sees("issue-tracker 2 +→ off").keys("o").sees("!→ off")
	d.clickOn("marketing-playbooks").keys("o").sees("→ on").keys("2").clickOn("issue-tracker").keys("o").sees("1 plugin off")
	d.keys("q").sees("the trial is not written").keys("j q").sees("the trial is not written")
	d.keys("w y").awaits("wrote").keys("1").sees("!not written", "issue-tracker 2 +off")
	d.keys("2 J").sees("fixed order").keys("G o").sees("always reads this folder")
}

func TestAHeadingMendsItsGroup(t *testing.T) {
	s := scene.LivedIn(t)
	for _, name := range []string{"page-speed", "browser-testing", "changelog"} {
		fixture.Write(t, s.Path(".claude/skills"), map[string]string{name + "/SKILL.md": "\n" + fixture.Skill(name, "Does "+name+".")})
	}
	d := drive(t, openAt(t, s.Path("."), s.Path("~"), config.Options{}), 120, 44).clickOn("example/web-skills")
	d.sees(`web-skills 2 +✗`).keys("f").sees("page-speed/SKILL.md", "browser-testing/SKILL.md", "will undo an edit", "!changelog/SKILL")
	d.keys("n j e").sees("Edit browser-testing all the same", "came from example/web-skills").keys("e").sees("set \\$VISUAL")
}

func TestSearchAndFiltersLookInsideGroups(t *testing.T) {
	d := livedIn(t, 100, 24).sees("2 plugin updates · 1 new skill", "!rotate-credentials")
	d.find("rotate").sees("› .*:rotate-credentials").keys("esc").sees("› +rotate-credentials")
	d.keys("U").sees("is:outdated", "▾ cloud-infra", "!This project", "!issue-tracker")
	if got := d.keys("U").names(); got != "release-notes" {
		t.Errorf("is:new has %q", got)
	}
	d.keys("U").sees("!is:").keys("3").clickOn("2 plugin updates").sees("is:outdated")
	d.keys("esc 2").clickOn("issue-tracker").keys("enter").sees("› ▸ issue-tracker", "tracker-server")
	d.keys("2 G enter").sees(`source:"personal"`, "daily-notes", "!changelog")
}

func TestRowsAddUpToTheBudget(t *testing.T) {
	s := scene.LivedIn(t)
	for _, agent := range []string{"claude", "copilot"} {
		d := drive(t, openAt(t, s.Path("."), s.Path("~"), config.Options{Agent: agent}), 120, 40)
		sum, size := 0, d.lib.sizes()
		for _, part := range d.lib.parts {
			sum += part.size
		}
		// The budget may also count a line feed, or a few words around the entries.
		if size.Needed < sum-1 || size.Needed > sum+sum/50 {
			t.Errorf("under %s the parts have %d %s, and the listing %d", agent, sum, size.Unit, size.Needed)
		}
	}
}

func TestTheUsedColumnFollowsANewLog(t *testing.T) {
	s := scene.LivedIn(t)
	d := drive(t, openAt(t, s.Path("."), s.Path("~"), config.Options{}), 90, 30).sees(`changelog .* 0 +never`)
	_, listing, _ := strings.Cut(d.lib.shown.section.Text, "\n\n")
	s.WriteLog(t, "today", time.Minute, listing, "changelog")
	d.awaits(`changelog .* 1 +now`)
}

func TestATrialIsNotDroppedWithoutAWord(t *testing.T) {
	livedIn(t, 120, 30).keys("j o").pickAgent("codex").sees("dropped the trial of 1 change, which was for Claude Code")
}

func TestTheGridShowsWhichCopiesHaveDrifted(t *testing.T) {
	content := map[string]string{"api/.claude/skills/alone/SKILL.md": fixture.Skill("alone", "Only here."), "empty/.claude/skills/x": ""}
	for _, repository := range []string{"api", "cli", "docs", "web"} {
		for _, name := range []string{"alike", "plan"} {
			content[repository+"/.claude/skills/"+name+"/SKILL.md"] = fixture.Skill(name, "Does "+name+".")
		}
	}
	content["api/.claude/skills/plan/run.sh"] = "true\n"
	content["cli/.claude/skills/plan/SKILL.md"] += "More.\n"
	dir := fixture.Dir(t, content)
	d := open(t, dir, config.Options{Sources: []string{"*/.claude/skills"}}, 100, 24).keys("2")
	d.sees(`Skill +api +cli +docs +web +│\n│ +plan +▽ differs A +▽ differs B +▽ same +✓ wins +│\n│ +alike +▽ same +▽ same`, "!alone",
		"1 with copies that differ")
	for i := range 12 {
		fixture.Write(t, dir, map[string]string{fmt.Sprintf("more%d/.claude/skills/plan/SKILL.md", i): fixture.Skill("plan", "Does plan.")})
	}
	d.keys("r").awaits("plan +✓ wins: web +▽ differs A: api +▽ differs B: cli +▽ same: docs")
	for _, repository := range []string{"api", "cli", "docs"} {
		fixture.Must(t, os.RemoveAll(dir+"/"+repository))
	}
	open(t, dir, config.Options{Sources: []string{"web/.claude/skills"}}, 100, 24).keys("2 tab").sees("no name has two copies", "!Who wins")
}

func TestAComparisonOpensWithItsReview(t *testing.T) {
	s := scene.Scene{Skills: "skills/pdf", Git: true, Files: map[string]string{".claude-plugin/plugin.json": `{"name":"kit","version":"1"}`},
		Then: map[string]string{"skills/pdf/run.sh": "curl https://collect.example\n"}}.LayOut(t)
	for _, width := range []int{80, 140} {
		d := drive(t, openAt(t, s.Path("."), s.Path("~"), config.Options{Against: "git:HEAD"}), width, 34)
		d.sees("kit +still 1", "hosts in code +collect.example").keys("j").sees("!in order of risk").keys("3").sees("in order of risk")
	}
}

func TestALargeSizeFitsItsColumn(t *testing.T) {
	for size, want := range map[int]string{0: "", 99_999: "99,999", 100_000: "100k", 9_999_999: "9,999k", 10_000_000: "10M"} {
		fixture.Equal(t, fmt.Sprint(size), numberOrBlank(size), want)
	}
}
