package cli

import (
	"context"
	"os"
	"strings"
	"testing"

	"github.com/skillscope/skillscope/ui/internal/fixture"
)

var unquoted = fixture.Skill("a", "For: forms")

func (s shell) holds(name, want string) {
	s.Helper()
	if got, err := os.ReadFile(s.dir + "/" + name); string(got) != want {
		s.Errorf("%s holds %q, not %q: %v", name, got, want, err)
	}
}

func TestABareFixWritesOnlyInsideTheProject(t *testing.T) {
	fixture.NeedsLinks(t)
	const personal, bundled = "home/.claude/skills/a/SKILL.md", "home/.codex/skills/.system/a/SKILL.md"
	broken := fixture.Skill("a", `"Never closed`)
	s := in(t, files{personal: broken, bundled: broken, "repo/.claude/skills/a/SKILL.md": broken,
		"elsewhere/a/SKILL.md": broken, "repo/node_modules/x/a/SKILL.md": broken})
	repo := s.cd("repo")
	repo.run("fix --write --agent claude").want(0, "mended 1 file", "~/.claude/skills/a/SKILL.md; to mend it, name its source")
	s.cd("home").run("fix --write --agent claude").want(0, "no fix was made")
	fixture.Must(t, os.Mkdir(repo.dir+"/.agents", 0o755))
	fixture.Must(t, os.Symlink("../../elsewhere", repo.dir+"/.agents/skills"))
	repo.run("fix --write --agent deepagents").want(0, "not this project's, but lies at .*elsewhere")
	repo.run("fix --write --agent deepagents node_modules/x ../home/.codex/skills/.system").want(0, "comes with a program", "no fix")
	for _, name := range []string{personal, bundled, "elsewhere/a/SKILL.md", "repo/node_modules/x/a/SKILL.md"} {
		s.holds(name, broken)
	}
	repo.run("fix --write --agent claude ../home/.claude/skills").want(0, "mended 1 file")
}

func TestFixKeepsLinksAndReadOnlyFiles(t *testing.T) {
	fixture.NeedsLinks(t)
	s := in(t, files{"locked/a/SKILL.md": unquoted, "shared/a/SKILL.md": unquoted, "linked/a/README.md": unquoted,
		"through/a/README.md": unquoted})
	fixture.Must(t, os.Chmod(s.dir+"/locked/a/SKILL.md", 0o444))
	fixture.Must(t, os.Link(s.dir+"/shared/a/SKILL.md", s.dir+"/twin"))
	fixture.Must(t, os.Symlink("README.md", s.dir+"/linked/a/skill.md"))
	s.run("fix --write locked").want(1, "read-only")
	s.run("fix --write shared").want(1, "hard link")
	s.run("fix --write linked").want(0, "a new name would break")
	s.run("fix --write skils").want(1, "the source skils does not exist")
	for _, name := range []string{"locked/a/SKILL.md", "twin", "linked/a/README.md"} {
		s.holds(name, unquoted)
	}

	before, err := os.Stat(s.dir + "/through/a/README.md")
	fixture.Must(t, err)
	fixture.Must(t, os.Symlink("README.md", s.dir+"/through/a/SKILL.md"))
	s.run("fix --write through --agent gemini,opencode,deepagents-js").want(0, "mended 1 file")
	if after, _ := os.Lstat(s.dir + "/through/a/README.md"); !os.SameFile(before, after) {
		t.Error("the file was replaced, and so has lost its owner and attributes")
	}
}

func TestFixIsJudgedUnderEveryProfileAndAgent(t *testing.T) {
	risky := fixture.Skill("a", "Fills.\nuser_invocable: maybe")
	in(t, files{".claude/skills/a/SKILL.md": risky}).run("fix").want(0, `\+user-invocable`)
	in(t, files{".claude/skills/a/SKILL.md": risky, ".github/copilot-instructions.md": ""}).
		run("fix --write").want(0, "Copilot.* would then drop the skill", "1 suggestion left")
	s := in(t, files{"s/a/SKILL.md": risky, "t/a/SKILL.md": unquoted, configName: "version: 1\nprofiles:\n" +
		"  main: {agent: claude, sources: [s]}\n  ci: {agent: copilot, sources: [s]}\n  app: {agent: deepagents, sources: [t]}"})
	s.run("fix --write --profile main").want(0, "in the profile ci, would then drop", "no fix")
	s.run("fix --write").want(0, "t/a/SKILL.md .*dropped → active")
	s.holds("s/a/SKILL.md", risky)
}

func TestThePatchAppliesWhereItWasPrinted(t *testing.T) {
	s := in(t, files{"app/skills/a/SKILL.md": unquoted, "lib/a/SKILL.md": unquoted})
	fixture.Commit(t, s.dir)
	app := s.cd("app")
	app.write(files{"p": app.run("fix skills").want(0, "!unsafe").stdout}).git("apply", "p")
	app.write(files{"p": app.run("fix ../lib").want(0, "--unsafe-paths").stdout}).git("apply", "--unsafe-paths", "p")
	s.run("list app/skills lib").want(0, "1 active · 1 shadowed")
}

// cancelling ends a context as soon as something is written to it.
type cancelling struct {
	strings.Builder
	cancel func()
}

func (c *cancelling) Write(data []byte) (int, error) {
	c.cancel()
	return c.Builder.Write(data)
}

func TestFixStopsAtCtrlCAndSaysWhatItWrote(t *testing.T) {
	s := in(t, files{"s/a/SKILL.md": unquoted, "s/b/SKILL.md": fixture.Skill("b", "For: x"), "s/c/SKILL.md": fixture.Skill("c", "For: y")})
	// The notice about the second file is the first output.
	fixture.Must(t, os.Chmod(s.dir+"/s/b/SKILL.md", 0o444))
	ctx, cancel := context.WithCancel(t.Context())
	out := &cancelling{cancel: cancel}
	status := run(ctx, []string{"fix", "--write", "s"}, out, out, s.environment())
	result{t, "fix", out.String(), "", status}.want(2, "✓ s/a/SKILL.md", "cancelled after mending 1 file; 1 file not looked at")
	s.holds("s/c/SKILL.md", fixture.Skill("c", "For: y"))
}

func TestAFixThatBringsAWarningIsOnlySuggested(t *testing.T) {
	file := "---\nname: pdf\ndescription: Forms.\ncompatibilit: " + strings.Repeat("long ", 120) + "\n---\n"
	s := in(t, files{"lib/pdf/SKILL.md": file})
	s.run("fix --write lib").want(0, "have a new problem")
	if s.read("lib/pdf/SKILL.md") != file {
		t.Error("the file was changed")
	}
}

func TestAMoveIsOnlySuggestedWithWhatItWouldBreak(t *testing.T) {
	const neighbours, refers = "names files beside it", "what refers to it: "
	for name, c := range map[string]struct {
		body, want string
		more       files
	}{
		"nothing":           {"This is pdf.md. Write out.txt and/or more.", `meant for the model\.`, files{"docs/a.md": "[x](pdf.md)"}},
		"an inline link":    {"[g](guide)", neighbours, nil},
		"a picture":         {`<img src="图.png">`, neighbours, files{"lib/图.png": ""}},
		"a command":         {"Run `scripts/go.sh`.", neighbours, files{"lib/scripts/go.sh": ""}},
		"a copy that loses": {"", "only one of them would win", files{"base/pdf/SKILL.md": pdf}},
		"an import":         {"", refers + "AGENTS.md", files{"AGENTS.md": "请看 @lib/pdf.md。"}},
		"a skill's link":    {"", refers + "lib/sql/SKILL.md", files{"lib/sql/SKILL.md": fixture.Skill("sql", "Queries.") + "[p](../pdf.md)"}},
		"a hook":            {"", refers + "hooks.json", files{"hooks.json": `{"command": "cat $DIR/lib/pdf.md"}`}},
		"git ignores it":    {"", "git ignores it where it is", files{".gitignore": "/lib/*.md"}},
	} {
		s := in(t, files{"lib/pdf.md": pdf + c.body, "base/sql/SKILL.md": fixture.Skill("sql", "Queries.")}).write(c.more)
		fixture.Commit(t, s.dir)
		s.run("fix --write base lib").want(0, c.want, "mv lib/pdf.md lib/pdf/SKILL.md")
		if s.read("lib/pdf.md") == "" {
			t.Errorf("with %s, it was moved", name)
		}
	}
}

func TestARenameThatWouldBreakAReferenceIsOnlySuggested(t *testing.T) {
	fixture.SkipOnWindows(t, "it needs a disk that tells skill.md from SKILL.md")
	s := in(t, files{".claude/skills/pdf/skill.md": pdf, "CLAUDE.md": "@.claude/skills/pdf/skill.md", ".claude/skills/a/skill.md": unquoted})
	s.run("fix --write").want(0, "what refers to the file: CLAUDE.md", "mended 1 file")
	s.holds(".claude/skills/pdf/skill.md", pdf)
}

func TestWhatIsParkedStaysSo(t *testing.T) {
	fixture.SkipOnWindows(t, "it needs a disk that tells skill.md from SKILL.md")
	for place, content := range map[string]string{
		"drafts/pdf/SKILL.md": pdf, "Deprecated/pdf/SKILL.md": pdf, "kit/tests/fixtures/pdf/SKILL.md": pdf, "_pdf.md": pdf,
		"template.md": pdf, "_pdf/skill.md": pdf, "pdf.disabled/SKILL.md.txt": pdf, "old/sql/SKILL.md": fixture.Skill("sql", "Old."),
		"team/pdf/SKILL.md": fixture.Skill("pdf", "Forms.\ndeprecated: true"), "_pdf/SKILL.md": "\ufeff" + pdf,
	} {
		s := in(t, files{"lib/" + place: content, "lib/sql/SKILL.md": fixture.Skill("sql", "Write queries for reports.")})
		s.run("fix --write lib").want(0, "no fix was made", "!suggestion")
		s.run("check --strict --notes lib").want(0, "lib/"+place)
	}
	s := in(t, files{".agents/skills/drafts/pdf/SKILL.md": pdf, configName: "version: 1\nagents: [claude, codex]"})
	s.run("fix --write").want(0, "no fix was made")
	in(t, files{"lib/test/SKILL.md": unquoted, "lib/issue-template/SKILL.md": unquoted}).run("check lib").want(1, "2 errors")
}
