package cli

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/skillscope/skillscope/ui/internal/fixture"
)

// generatedLibrary has overrides, dropped and hidden skills, and supporting files.
func generatedLibrary(random *rand.Rand) files {
	library := files{configName: "version: 1\nsources: [a, b]\n"}
	for i := range 6 {
		folder := fmt.Sprintf("%c/s%d", 'a'+i%2, random.IntN(4))
		description := []string{"Does x.", "Does: x.", "Does y.\nversion: 1"}[random.IntN(3)]
		library[folder+"/SKILL.md"] = fixture.Skill(folder[2:], description)
		library[folder+[]string{"/run.sh", "/docs/deep/notes.md", "/logo.bin"}[i%3]] = "\x00one\n"[min(2-i%3, 1):]
	}
	return library
}

func TestDiffSeesAnyOneChangeAndNoneWithout(t *testing.T) {
	for seed := range uint64(40) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			random := rand.New(rand.NewPCG(seed, 1))
			library := generatedLibrary(random)
			s, old := in(t, library), in(t, library)
			fixture.Commit(t, s.dir)
			old.write(files{"saved.json": old.run("list --json").stdout})
			sides := []string{"git:main", old.dir, old.dir + "/saved.json"}
			for _, side := range sides {
				s.run("diff --exit-code --against", side).want(0, "nothing changed")
			}
			names := slices.Sorted(maps.Keys(library))[1:]
			name := names[random.IntN(len(names))]
			supporting := slices.IndexFunc(names, func(n string) bool { return !strings.HasSuffix(n, "SKILL.md") })
			[]func(){
				func() { s.write(files{name: library[name] + "More.\n"}) },
				func() { s.write(files{name: strings.ReplaceAll(library[name], "\n", "\r\n")}) },
				func() { fixture.Must(t, os.Remove(s.dir+"/"+name)) },
				func() { s.write(files{name[:4] + "/new/file": ""}) },
				func() { fixture.Must(t, os.Chmod(s.dir+"/"+names[supporting], 0o755)) },
				func() { fixture.Must(t, os.Symlink("SKILL.md", s.dir+"/"+name[:4]+"/link")) },
				func() { s.write(files{configName: "version: 1\nsources: [b, a]\n"}) },
				func() { s.write(files{"b/s9/SKILL.md": "Dropped."}) },
			}[seed%8]()
			for _, side := range sides {
				s.run("diff --exit-code --against", side).want(1)
			}
		})
	}
}

func TestDiffAgainstACommit(t *testing.T) {
	pack := in(t, skills("pdf"))
	fixture.Commit(t, pack.dir)
	pack.git("tag", "v1")
	fixture.Commit(t, pack.write(files{"pdf/run.py": "print()"}).dir)
	pack.git("tag", "v2")
	config := func(tag string) files {
		return files{configName: "version: 1\nsources: [lib, 'file://" + pack.dir + "#" + tag + "']\n"}
	}
	s := in(t, skills("lib/a")).write(config("v1")).write(files{".gitignore": "*.pyc\n", "shared/x.sh": "one",
		"lib/a/y.sh": "one"})
	fixture.Must(t, os.Symlink("../../shared/x.sh", s.dir+"/lib/a/x.sh"))
	fixture.Commit(t, s.dir)
	s.write(config("v2")).run("diff --against git:main").want(0, "pdf +script run.py")
	s.write(config("v1")).write(files{"lib/a/x.pyc": "x"}).run("diff --against git:main --exit-code lib").
		want(0, "no change seen .*supporting files that git ignores")
	s.git("update-index", "--assume-unchanged", "lib/a/y.sh")
	s.write(files{"shared/x.sh": "private", "lib/a/y.sh": "two"}).run("diff --against git:main lib").
		want(0, "a +x.sh .by a link", "!private", `\+two`)

	s = in(t, skills("lib/a"))
	fixture.Commit(t, s.dir)
	s.git("submodule", "-q", "add", pack.dir, "pack")
	s.git("commit", "-qm", "Add the pack")
	s.cd("pack").git("checkout", "-q", "v1")
	s.run("diff --against git:main --exit-code pack").want(1, "File removed\n− pdf +run.py")

	s.git("worktree", "add", "-q", "tree")
	t.Setenv("GIT_DIR", s.dir+"/.git/worktrees/tree")
	s.cd("tree/lib").run("diff --against git:HEAD --exit-code .").want(0, "nothing changed")
}

func TestSavedLists(t *testing.T) {
	s := in(t, skills("lib/a"))
	if os.Mkdir(s.dir+"/lib/caf\xe9", 0o755) == nil { // some disks take only UTF-8
		s.write(files{"lib/caf\xe9/SKILL.md": fixture.Skill("cafe", "x"), "lib/caf\xe9/\xff.sh": ""})
	}
	saved := s.run("list --json lib").stdout
	s.write(files{"saved.json": saved, "released.json": strings.Replace(saved, `"has_files": true,`, "", 1)})
	s.run("diff --exit-code --against saved.json lib").want(0, "nothing changed")
	s.run("diff --exit-code --against released.json lib").want(0, "no change seen .*saved without them")
}

func TestInventory(t *testing.T) {
	fixture.NeedsLinks(t)
	s := in(t, files{
		"lib/a/SKILL.md": fixture.Skill("a", "For: x\nallowed-tools: Read, Bash(git add:*)\nhooks:\n  Stop:\n"+
			"    - hooks:\n        - {type: command, command: ./stop.sh}") + "State: !`git status`\n",
		"lib/a/run":     "#!/usr/bin/env bash\nOUT=x\ncurl -o out.txt https://user:pw@API.example.com/$OUT -H $TOKEN\n",
		"lib/a/get.py":  "import os\nos.environ['KEY']\n# \u202e\n",
		"lib/a/program": "\x7fELF\x00", "secret": "https://private.example",
	})
	fixture.Must(t, os.Symlink("../../secret", s.dir+"/lib/a/out"))
	s.run("inventory lib").want(0, `tool +Bash\(git add:\*\) +SKILL.md:4`, `hook +./stop.sh +on Stop, SKILL.md:8`,
		"on load +git status", "script +run +shell, 8. B", "binary +program +ELF", "host +api.example.com +run:3",
		"variable +TOKEN +run:3", "variable +KEY +get.py:2", "!OUT", "link out .*secret +out",
		`hidden +U\+202E +get.py:3`,
		"!private", "!out.txt", "2 scripts in 1 skill", "!(?i)safe")
	s.run("inventory --json lib").want(0, `"kind": "hook"`, `"totals"`)
}

func TestMissingFiles(t *testing.T) {
	in(t, files{"lib/a/scripts/here.py": "", "lib/a/SKILL.md": fixture.Skill("a", "x") +
		"Run `scripts/here.py`, then `scripts/gone.py`.\nCreate `references/new.md`.\nEdit `assets/theirs.css`.\n",
	}).run("check --notes lib").want(0, `lacks "scripts/gone.py", which the instructions name \[missing-file\]`)
}

// Each fault turns the header's lines, or the whole file, from the clean form.
var mendable = map[string][2]string{
	"colon": {"Fills forms", "For: forms"}, "bom": {"---\nname", "\ufeff---\nname"},
	"blank": {"---\nname", "\n\n---\nname"},
	"title": {"---\nname", "# 标题\n---\nname"}, "unopened": {"---\nname", "name"},
	"long fence": {"---\nBody", "-----\nBody"},
	"unclosed":   {"---\nBody", "\nBody"}, "misspelt": {"description:", "Description:"},
	"comment":  {"forms", "forms #1"},
	"nameless": {"name: pdf\n", ""},
}

func TestFixKeepsAllElseAndSettles(t *testing.T) {
	fixture.SkipOnWindows(t, "it needs a disk that tells skill.md from SKILL.md")
	const clean = "---\nname: pdf\ndescription: Fills forms\nallowed-tools: Read\n---\nBody  \n\n\t末尾"
	kinds := slices.Sorted(maps.Keys(mendable))
	for seed := range uint64(66) {
		random, kind := rand.New(rand.NewPCG(seed, 2)), kinds[int(seed)%len(kinds)]
		also := []string{"colon", "misspelt", kind}[random.IntN(3)]
		content := strings.Replace(clean, mendable[kind][0], mendable[kind][1], 1)
		// With both, nothing tells whether the comment was meant.
		if also != kind && (kind != "comment" || also != "colon") {
			content = strings.Replace(content, mendable[also][0], mendable[also][1], 1)
		}
		end, name := []string{"\n", "\r\n"}[random.IntN(2)],
			[]string{"SKILL.md", "SKILL.md", "skill.md"}[random.IntN(3)]
		library := files{"my lib/pdf/" + name: strings.ReplaceAll(content, "\n", end)}
		t.Run(kind+" "+also, func(t *testing.T) {
			t.Parallel()
			written, patched := in(t, library), in(t, library)
			fixture.Must(t, os.Chmod(written.dir+"/my lib/pdf/"+name, 0o640))
			written.run("fix --write", "my lib").want(0, "mended 1 file")
			written.run("check --strict", "my lib").want(0, "1 active")
			written.run("fix", "my lib").want(0, "no fix was made", "!diff")
			patched.write(files{"p.patch": patched.run("fix", "my lib").stdout}).git("apply", "p.patch")

			got, err := os.ReadFile(written.dir + "/my lib/pdf/SKILL.md")
			fixture.Must(t, err)
			viaPatch, _ := os.ReadFile(patched.dir + "/my lib/pdf/SKILL.md")
			info, _ := os.Stat(written.dir + "/my lib/pdf/SKILL.md")
			text := string(got)
			if text != string(viaPatch) || info.Mode() != 0o640 ||
				strings.Count(text, "\n") != strings.Count(text, end) ||
				!strings.HasSuffix(text, "Body  "+end+end+"\t末尾") ||
				kind == "title" && !strings.Contains(text, "# 标题") {
				t.Errorf("%q became %q with the mode %v, and by the patch %q", content, got, info.Mode(), viaPatch)
			}
		})
	}
}

func TestFixRefuses(t *testing.T) {
	fixture.NeedsLinks(t)
	s := in(t, skills("lib/a")).write(files{
		"lib/b/SKILL.md": fixture.Skill("a", "For: x"), "lib/c/SKILL.md": "---\nname: c\n---\nBody.\n",
		"lib/d/SKILL.md": fixture.Skill("d", ""), "outside/e/SKILL.md": fixture.Skill("e", "For: x"),
	})
	s.run("fix --write lib").want(0, "take the place of Lib/a", "no fix was made")
	s.run("check lib").want(1, "Give it a value:", "!delete the line")
	fixture.Must(t, os.Symlink("../outside/e", s.dir+"/lib/e"))
	s.cd("lib").run("fix --write .").want(1, "a link leads out of the source")
	fixture.Commit(t, s.dir)
	s.run("fix --write git:main:outside").want(1, "not a folder on this machine")
	s.run("check --root outside --paths real outside/e").want(1, "repeats the root", "!create the folder")
}

func TestCheckInATeamWithOldFaults(t *testing.T) {
	s := in(t, skills("lib/ok")).write(files{"lib/old/SKILL.md": fixture.Skill("old", "For: {x}"),
		configName: "version: 1\nsources: [lib]"})
	fixture.Commit(t, s.dir)
	s.write(files{"lib/old/SKILL.md": strings.Replace(fixture.Skill("old", "For: {x}"), "name", "# moved\nname", 1)})
	s.run("check --since git:main").want(0, "1 old problem not counted; the agent still drops 1 skill")
	s.run("check --since main").want(2, "as in git:main")
	s.run("check --files lib/ok/SKILL.md README.md far/x/SKILL.md").want(0, "1 problem in other files",
		"far/x/SKILL.md, which no source")
	s.run("check --files lib/old/notes.md").want(1, "invalid-yaml")
	s.run("check --files "+configName).want(1, "invalid-yaml")
	s.run("check --disable invalid-yaml").want(0, "passed.*still drops 1 skill")
	s.run("check --format sarif").want(1, `For: \{\{x\}\}`)
	s.run("check --format github").want(1, `::lib/old/SKILL.md:4:\d+: `)
	fixture.Must(t, os.Symlink("lib", s.dir+"/alias"))
	s.run("check lib "+s.dir+"/alias").want(1, "1 error")
	s.run("check --format sarif --mount /m/=absent.zip /m").want(1, "source-unreadable", `!"uri": ""`)
}

func TestEachFieldThatThePromptShowsIsCompared(t *testing.T) {
	for _, key := range []string{"license", "compatibility", "allowed-tools"} {
		with := func(value string) files {
			return files{"lib/pdf/SKILL.md": "---\nname: pdf\ndescription: Forms.\n" + key + ": " + value + "\n---\n"}
		}
		repository(t, with("one")).write(with("two")).run("diff --json --against git:HEAD lib").want(0, "fields-changed")
	}
}

func TestASecondServerWithTheSameCommandIsNew(t *testing.T) {
	with := func(servers string) files {
		return files{
			".claude-plugin/plugin.json": `{"name":"kit"}`, "skills/pdf/SKILL.md": fixture.Skill("pdf", "Forms."),
			".mcp.json": `{"mcpServers":{"first":{"command":"serve"}` + servers + `}}`,
		}
	}
	repository(t, with("")).write(with(`,"second":{"command":"serve"}`)).run("diff --json --against git:HEAD").want(0, "capability-added")
}
