package ui

import (
	"os"
	"runtime"
	"strings"
	"testing"
	"time"
	"weak"

	"github.com/skillscope/skillscope/ui/internal/fixture"
	"github.com/skillscope/skillscope/ui/internal/project/config"
)

func TestChangesOnDiskKeepTheUsersPlace(t *testing.T) {
	long := strings.Repeat("\nA line.\n", 100)
	dir := fixture.Dir(t, map[string]string{
		"base/pdf/SKILL.md": fixture.Skill("pdf", "x") + long,
		"base/zip/SKILL.md": fixture.Skill("zip", "x"),
	})
	fixture.Commit(t, dir)
	d := open(t, dir, config.Options{Sources: []string{"base", "new/team"}, Against: "git:HEAD"}, 120, 30)
	d.find("p").keys("tab ctrl+d")
	detail := &screenOf[*skillsScreen](d).detail
	scrolled := detail.pager

	fixture.Write(t, dir, map[string]string{"new/team/app/SKILL.md": fixture.Skill("app", "x")})
	d.awaits("app was added")
	fixture.Write(t, dir, map[string]string{"base/pdf/temporary": fixture.Skill("pdf", "y") + long})
	fixture.Must(t, os.Rename(dir+"/base/pdf/temporary", dir+"/base/pdf/SKILL.md"))
	d.awaits("pdf changed")
	fixture.Must(t, os.Rename(dir+"/base/zip", dir+"/zip"))
	d.awaits("zip was removed")

	d.sees("› pdf +~ +Base", `app +\+ +Team`, "Skills / p", "3 changes against git:HEAD")
	if detail.pager != scrolled || scrolled.Top == 0 {
		t.Errorf("the scroll went from %v to %v", scrolled, detail.pager)
	}
	d.keys("3 G").sees(`\+- \*\*pdf\*\*: y`)
}

func TestTheConfigurationIsFollowed(t *testing.T) {
	dir := fixture.Dir(t, map[string]string{
		"skills/pdf/SKILL.md": fixture.Skill("pdf", "x"),
		"other/zip/SKILL.md":  fixture.Skill("zip", "x"),
	})
	configure := func(content string) { fixture.Write(t, dir, map[string]string{".skillscope.yaml": content}) }
	d := open(t, dir, config.Options{}, 120, 30).sees("› pdf")

	configure("version: 1\nsources: [other]\n")
	d.awaits("› zip")
	configure("version: 1\nsources: [\n")
	d.awaits(`✗ .*\.skillscope\.yaml`).sees("› zip")
	configure("version: 1\nsources: [skills, other]\n")
	d.awaits("2 active")
}

func TestALinkToTheRootIsSwitched(t *testing.T) {
	fixture.NeedsLinks(t)
	dir := fixture.Dir(t, map[string]string{
		"v1/skills/pdf/SKILL.md": fixture.Skill("pdf", "First release."),
		"v2/skills/pdf/SKILL.md": fixture.Skill("pdf", "Second release."),
	})
	pointAt := func(target string) {
		fixture.Must(t, os.Symlink(target, dir+"/next"))
		fixture.Must(t, os.Rename(dir+"/next", dir+"/current"))
	}
	for _, options := range []config.Options{
		{Sources: []string{"current/skills"}},
		{Root: "current", Sources: []string{"/skills"}},
	} {
		pointAt("v1")
		d := open(t, dir, options, 120, 30).sees("First release")
		pointAt("v2")
		d.awaits("Second release")
		edited := "Second release, at " + options.Sources[0]
		fixture.Write(t, dir, map[string]string{"v2/skills/pdf/SKILL.md": fixture.Skill("pdf", edited)})
		d.awaits(edited)
	}
}

func TestAReloadKeepsNothingOfTheLastOne(t *testing.T) {
	dir := fixture.Dir(t, map[string]string{"s/pdf/SKILL.md": fixture.Skill("pdf", "x")})
	d := open(t, dir, config.Options{Sources: []string{"s"}}, 120, 30)
	snapshot, watcher := weak.Make(d.lib.base), weak.Make(d.lib.watching.sources)
	d.keys("r r").sees("reloaded; no SKILL.md changed, and supporting files were not compared")
	giveUp := time.Now().Add(patience)
	for snapshot.Value() != nil || watcher.Value() != nil {
		if time.Now().After(giveUp) {
			t.Fatalf("kept: the snapshot %t, the watcher %t", snapshot.Value() != nil, watcher.Value() != nil)
		}
		d.idle()
		runtime.GC()
	}
}
