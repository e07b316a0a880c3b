package cli

import (
	"archive/zip"
	"bytes"
	"os"
	"testing"

	"github.com/skillscope/skillscope/ui/internal/fixture"
)

func TestAProfilesRulesReplaceThoseAtTheTop(t *testing.T) {
	s := in(t, files{"lib/a/SKILL.md": fixture.Skill("b", "x"),
		configName: "version: 1\nsources: [lib]\ndisable: [name-mismatch]\nprofiles:\n  lax: {}\n  own: {disable: []}"})
	s.run("check --strict --profile lax").want(0)
	s.run("check --strict --profile own").want(1, "name-mismatch")
}

func TestAPatternEntersHiddenFoldersOnlyIfItSaysSo(t *testing.T) {
	s := in(t, skills(".dot/skills/hidden", "plain/skills/shown"))
	s.run("list .*/skills").want(0, "hidden", "!shown")
	s.run("list */skills").want(0, "shown", "!hidden")
}

func TestAChangedSkillConcernsTheBudget(t *testing.T) {
	s := in(t, skills(".claude/skills/pdf")).write(files{"notes.txt": ""})
	s.run("check --strict --context-window 100 --files .claude/skills/pdf/SKILL.md").want(1, "over-budget")
	s.run("check --strict --context-window 100 --files notes.txt").want(0)
}

func TestSARIFHasALineForEveryFinding(t *testing.T) {
	in(t, skills("lib/pdf")).run("check --format sarif lib gone").want(1, `"startLine": 1`, `!"startLine": 0`)
}

func TestAHookThatMovesToAnotherEventIsNew(t *testing.T) {
	hook := func(event string) string {
		return fixture.Skill("pdf", "x\nhooks:\n  "+event+":\n    - command: ./log.sh")
	}
	in(t, files{"old/pdf/SKILL.md": hook("Stop"), "new/pdf/SKILL.md": hook("PreToolUse")}).
		run("diff --json --against old new").want(0, "capability-added")
}

func TestALinkToASiblingWithALongerNameLeaves(t *testing.T) {
	fixture.NeedsLinks(t)
	s := in(t, skills("lib/pdf")).write(files{"lib/pdf-private/key.txt": "x"}).link("lib/pdf/key.txt", "../pdf-private/key.txt")
	s.run("inventory --json lib").want(0, `"kind": "link",\s+"value"`)
}

func TestAZipKeepsItsModes(t *testing.T) {
	pack := func(mode os.FileMode) string {
		var out bytes.Buffer
		archive := zip.NewWriter(&out)
		for name, content := range (files{"pdf/SKILL.md": fixture.Skill("pdf", "x"), "pdf/run.sh": "echo"}) {
			header := &zip.FileHeader{Name: name}
			header.SetMode(mode)
			entry, err := archive.CreateHeader(header)
			fixture.Must(t, err)
			_, err = entry.Write([]byte(content))
			fixture.Must(t, err)
		}
		fixture.Must(t, archive.Close())
		return out.String()
	}
	in(t, files{"old.zip": pack(0o644), "new.zip": pack(0o755)}).run("diff --json --against old.zip new.zip").want(0, "mode-changed")
}

func TestATagGoesBeforeABranchOfItsName(t *testing.T) {
	remote := in(t, skills("lib/tagged"))
	fixture.Commit(t, remote.dir)
	remote.git("tag", "v1")
	remote.write(skills("lib/later")).commit()
	remote.git("branch", "v1")
	in(t, nil).run("list git+file://"+remote.dir+"#v1:lib").want(0, "tagged", "!later")
}
