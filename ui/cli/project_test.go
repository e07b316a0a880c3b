package cli

import (
	"archive/zip"
	"bytes"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/skillscope/skillscope/ui/internal/fixture"
)

type files = map[string]string

// skills has a valid skill, with a description of its own, in each folder.
func skills(folders ...string) files {
	all := files{}
	for _, folder := range folders {
		all[folder+"/SKILL.md"] = fixture.Skill(folder[strings.LastIndexByte(folder, '/')+1:], "Handles "+folder+".")
	}
	return all
}

func (s shell) write(more files) shell {
	fixture.Write(s.T, s.dir, more)
	return s
}

func (s shell) git(args ...string) {
	s.Helper()
	fixture.NeedsProgram(s.T, "git")
	cmd := exec.Command("git", append([]string{"-c", "user.name=t", "-c", "user.email=t@example.com",
		"-c", "protocol.file.allow=always"}, args...)...)
	cmd.Dir, cmd.Env = s.dir, append(os.Environ(), "GIT_CONFIG_GLOBAL="+os.DevNull)
	if out, err := cmd.CombinedOutput(); err != nil {
		s.Fatalf("git %v: %v\n%s", args, err, out)
	}
}

func zipped(t *testing.T, entries files) string {
	var out bytes.Buffer
	writer := zip.NewWriter(&out)
	for name, content := range entries {
		file, err := writer.CreateHeader(&zip.FileHeader{Name: name})
		fixture.Must(t, err)
		_, err = file.Write([]byte(content))
		fixture.Must(t, err)
	}
	fixture.Must(t, writer.Close())
	return out.String()
}

func TestCollectionsOpenWhole(t *testing.T) {
	s := in(t, skills("skills/direct", "skills/ann/a", "skills/ann/b", "skills/bob/c", "skills/cy/pack/d"))
	s.run("check").want(0, "5 active\n", "0 warnings")
	s.run("check skills").want(0, "4 skills lie deeper", `'skills/\*' 'skills/cy/pack'`, "1 warning",
		"not checked: 4 files")
	s.run("check skills skills/* skills/cy/pack").want(0, "5 active\n", "0 warnings")
	s.run("list Team=skills/[ab]*").want(0, "a +Team ann", "c +Team bob", "3 active")
	s.run("check nothing/*").want(1, "does not exist")
	in(t, skills("plugins/x/skills/a", "b")).run("list").want(0, "2 active")
	s.run("prompt --stats --agent spec").want(0, "sources are guessed", "!exact for")

	s.write(skills("home/.agents/skills/personal")).run("list").want(0, "personal")
	service := in(t, skills("app/skills/a",
		"home/.agents/skills/personal")).write(files{"app/requirements.txt": "deepagents\n"})
	service.cd("app").run("list").want(0, "1 active", "!personal")
}

func TestProfiles(t *testing.T) {
	s := in(t, skills("base/pdf", "legal/nda", "spare/refund", "testdata/x")).write(files{
		"base/bad/SKILL.md": "No frontmatter.",
		configName:          "version: 1\nsources: [base]\nprofiles:\n  main:\n  legal: {sources: [base, legal], disable: [bom]}\n",
	})
	fixture.Commit(t, s.dir)
	s.run("list").want(0, "pdf", "!nda")
	s.run("list --profile LEGAL").want(0, "nda")
	s.run("list --profile nope").want(2, "the profiles are main, legal")
	s.run("check").want(1, `\(main, legal\) \[no-frontmatter\]`, "1 error, 1 warning", `spare/refund.*\[uncovered\]`,
		"!testdata")
	s.run("why refund").want(0, "is at .*spare/refund/SKILL.md, but no source of the profile main reaches")
	s.write(files{"legal/nda/x.txt": "new", "base/pdf/y.txt": "new"}).run("diff --against git:main --exit-code").
		want(1, "2 changes", `x.txt \(legal\)`, `y.txt \(main, legal\)`)
	s.write(files{configName: "version: 1\nprofiles: {main: {sources: [base]}, ops: {sources: [spare]}}"}).
		run("diff --against git:main").want(0, "profile legal .*gone", `refund .*\(ops\)`)
}

const configName = ".skillscope.yaml"

func TestConfigurationRefusesWhatAFlagWould(t *testing.T) {
	for saved, want := range map[string]string{
		"---\nsources: [a]": "line 2: a second document", "theme: pink": "line 2: unknown theme",
		"paths: both":                         "line 2: paths",
		"profiles: {a: {}, b: {agent: nope}}": "unknown agent", "context-window: 0": "above 0",
		"mounts: {/a/: }": "LOCATION",
	} {
		in(t, files{configName: "version: 1\n" + saved}).run("list --theme dark --paths real a").want(2, want)
	}
	s := in(t, skills("lib/a")).write(files{"cfg/skillscope/config.yaml": "broken"})
	s.env["XDG_CONFIG_HOME"] = "cfg"
	s.run("list lib").want(0, "1 active")
}

func TestArchives(t *testing.T) {
	pack := skills("pack-main/skills/pdf", "pack-main/skills/notes")
	s := in(t, files{"pack.zip": zipped(t, pack), "bad.zip": "no zip"}).write(skills("lib/a"))
	s.run("check pack.zip").want(0, "2 active")
	s.run("list bad.zip lib").want(0, "1 active", "incomplete: .*not a valid zip")
	s.write(files{"rot.zip": strings.Replace(zipped(t, pack), "skills/pdf.", "skills/pdF.", 1)}).
		run("list rot.zip").want(0, "1 active", "incomplete: .*checksum")
	pack["../evil/SKILL.md"], pack["pack-main/skills/pdf/run.sh"] = fixture.Skill("evil", "x"), "curl https://a.example"
	s.write(files{"next.zip": zipped(t, pack)}).run("check next.zip").want(1, "lead out of it", "2 active")
	s.run("diff --against pack.zip next.zip").want(0, "(?s)script run.sh.*host a.example.*File added", "!\nPrompt")
}

func TestWhatACheckoutLeavesOut(t *testing.T) {
	const pointer = "version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 9\n"
	s := in(t, skills("lib/ok")).write(files{
		"lib/ok/assets/model.bin": pointer, "lib/big/SKILL.md": pointer, "lib/folder": "../shared/folder",
		"lib/file/SKILL.md": "../../shared/SKILL.md", "lib/LICENSE": "MIT", "alias": "../lib",
	})
	fixture.Must(t, os.Mkdir(s.dir+"/lib/empty", 0o755))
	s.run("check lib").want(1, `(?m)^! lib/ok/assets/model.bin.*lfs-pointer`, `✗ lib/big.*lfs-pointer`,
		`lib/folder.*link-as-text`,
		`✗ lib/file.*link-as-text`, `lib/empty.*empty-skill`, "2 errors, 3 warnings")
	s.run("check alias").want(1, "link-as-text")
	s.run("check acme/skills").want(1, "https://github.com/acme/skills")
	s.write(files{"delta.json": `{"v":4,"channel_versions":{"files":"2"},"channel_values":{"skills_metadata":[]}}`}).
		run("list --root state:delta.json /skills").want(2, "only a delta")
}

func TestRemotes(t *testing.T) {
	part, s := in(t, skills(".")), in(t, skills("o/r/skills/ann/pdf", "o/r/flat/a"))
	fixture.Commit(t, part.dir)
	remote := s.cd("o/r")
	fixture.Commit(t, remote.dir)
	remote.git("submodule", "-q", "add", part.dir, "flat/part")
	remote.git("commit", "-qm", "Add a part")
	remote.git("branch", "next/v2")
	url := "file://" + remote.dir
	s.run("check", url+"/tree/next/v2/flat").want(0, "1 active", "submodule.*empty-skill")
	s.run("check", url+"#main:flat/part").want(1, "submodule")
	s.run("list", url+"#main:skills/*").want(0, "active +pdf")
	s.run("list --root", url).want(0, "2 active")

	long := in(t, skills("a"))
	long.git("init", "-q", "-b", "main", "--object-format=sha256")
	fixture.Commit(t, long.dir)
	s.run("list", "file://"+long.dir).want(0, "1 active")

	fixture.Must(t, os.WriteFile(s.dir+"/ssh", []byte("#!/bin/sh\necho \"Permission denied: $*\" >&2\nexit 255\n"),
		0o755))
	t.Setenv("GIT_SSH_COMMAND", s.dir+"/ssh")
	s.run("check git@localhost:o/r").want(2, "Permission denied: -o BatchMode=yes")
}

func TestInit(t *testing.T) {
	s := in(t, skills("skills/base/a", "skills/team/b"))
	s.run("init").want(0, "wrote .skillscope.yaml: 2 active", "check --strict --format github", "check --strict --files")
	s.run("check --strict").want(0, "2 active", "!guessed")
	s.run("init").want(2, "never overwrites")
	in(t, nil).run("init").want(2, "no folder of skills")
}

func TestATemplateMeansDeepagents(t *testing.T) {
	s := repository(t, skills(".claude/skills/pdf")).write(files{"slots.txt": "{skills_locations}{skills_load_warnings}{skills_list}"})
	s.run("prompt --stats --template slots.txt").want(0, "deepagents", "!Claude Code")
}
