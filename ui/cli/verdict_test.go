package cli

import (
	"os"
	"testing"

	"github.com/skillscope/skillscope/ui/internal/fixture"
)

func TestATickHasNoTailAndAQuestionMarkNamesWhatWentUnread(t *testing.T) {
	s := in(t, skills(".claude/skills/pdf"))
	s.run("check").want(0, `✓ passed: 0 errors, 0 warnings, 0 notes\n`)
	s.run("check --format json").want(0, "its command line", `"unread": \[\]`)
	s.run("why pdf").want(0, "^✓ pdf", "files are fine", "!not examined")
	s.run("check --agent claude@2.1.340").want(0, "✓ passed")
	s.run("check --agent claude@2.0.36").want(0, `\? passed as far.*the rules of claude 2.0.36`)
	s.run("why pdf --agent claude@2.0.36").want(0, `^\? pdf`, "!files are fine")

	s.write(files{".claude/skills/pdf/SKILL.md": fixture.Skill("pdf", "Fills forms.\nodd: key")})
	s.run("why pdf").want(0, "unknown-key")
	s.write(files{".claude-plugin/marketplace.json": `{"name":"m","plugins":[{"name":"far","source":{"source":"github"}}]}`})
	s.run("check").want(0, `\? passed as far.*not examined: the plugins that .* fetches from elsewhere\n`, "!command line")
}

func TestALooseFileIsFoundWhateverItsName(t *testing.T) {
	for _, name := range []string{"changelog", "index", "README"} {
		in(t, skills("lib/ok")).write(files{"lib/" + name + ".md": fixture.Skill("notes", "Writes notes.")}).
			run("check --strict lib").want(1, name+`\.md.*loose-file`)
	}
}

func TestAFolderStandsForAllItsFiles(t *testing.T) {
	s := in(t, skills("lib/ok", "far/x")).write(files{"lib/bad/SKILL.md": unquoted, configName: "version: 1\nsources: [lib]"})
	for _, folder := range []string{".", "lib", "lib/bad/"} {
		s.run("check --files "+folder).want(1, "invalid-yaml")
	}
	s.run("check --files lib/ok").want(0, "in other files")
	s.run("check --files far/x").want(0, `\? passed.*far/x, which no source reaches`)
}

func TestWhatASparseCheckoutLeavesOutIsNoChange(t *testing.T) {
	s := in(t, skills("lib/pdf", "lib/notes"))
	fixture.Commit(t, s.dir)
	s.git("sparse-checkout", "set", "lib/pdf")
	s.run("diff --exit-code --against git:HEAD lib").want(0, `\? no change seen.*sparse checkout`)
	s.write(files{"lib/pdf/run.sh": "echo"}).run("diff --against git:HEAD lib").want(0, "run.sh", "!notes")
}

func TestASourceThatWasNotReadTakesTheTick(t *testing.T) {
	s := in(t, skills("lib/pdf"))
	s.run("why pdf lib").want(0, "^✓ pdf")
	s.run("why pdf lib gone").want(0, `^\? pdf`, "not examined: the source gone")
	s.run("agents lib gone").want(0, "not examined: the source gone")
}

func TestTheBudgetsMark(t *testing.T) {
	s := in(t, skills(".claude/skills/pdf"))
	s.run("prompt --stats").want(0, `budget +✓`)
	s.run("prompt --stats --context-window 100").want(0, `budget +✗.*over budget`, "!✓")
	s.run("prompt --stats --agent claude@2.0.36").want(0, `!budget +✓`)
}

func TestGitSeesNoSkillChangeButASettingDid(t *testing.T) {
	s := in(t, skills(".claude/skills/pdf"))
	fixture.Commit(t, s.dir)
	s.run("diff --exit-code --against git:HEAD").want(0, "✓ nothing changed")
	s.write(files{".claude/settings.json": `{"skillOverrides": {"pdf": "name-only"}}`})
	s.run("diff --json --exit-code --against git:HEAD").want(1, "visibility-changed")

	s = in(t, skills("lib/pdf")).write(files{configName: "version: 1\nsources: [lib]"})
	fixture.Commit(t, s.dir)
	s.write(files{configName: "version: 1\nsources: [lib]\nagent: spec"})
	s.run("diff --exit-code --against git:HEAD").want(1)
}

func TestAChangedKeyAndAHooksEventAreChanges(t *testing.T) {
	skill := func(more string) string { return fixture.Skill("pdf", "Fills forms.\n"+more) }
	hook := func(event string) string {
		return skill("hooks:\n  " + event + ":\n    - hooks:\n        - type: command\n          command: ./log.sh")
	}
	s := in(t, files{"old/pdf/SKILL.md": skill("model: haiku"), "new/pdf/SKILL.md": skill("model: opus")})
	s.run("diff --json --against old new").want(0, "key-changed", "haiku", "opus")
	s.write(files{"old/pdf/SKILL.md": hook("Stop"), "new/pdf/SKILL.md": hook("PreToolUse")})
	s.run("inventory new").want(0, `log\.sh.*PreToolUse`)
	s.run("diff --against old new").want(0, `hook.*log\.sh.*PreToolUse`)
}

func TestAFolderThatCannotBeSearchedIsNotPassedOver(t *testing.T) {
	s := in(t, skills("skills/ok", "other/skills/z")).write(files{configName: "version: 1\nsources: [skills]\n"})
	s.write(files{"other/" + configName + "/x": "A folder of this name is no configuration."})
	s.run("check").want(0, `\[uncovered\]`)

	fixture.Must(t, os.Chmod(s.dir+"/other", 0))
	defer func() { fixture.Must(t, os.Chmod(s.dir+"/other", 0o755)) }()
	if _, err := os.ReadDir(s.dir + "/other"); err == nil {
		t.Skip("this user may read every folder")
	}
	s.run("check").want(0, "not examined: skills in other, which could not be read")
}
