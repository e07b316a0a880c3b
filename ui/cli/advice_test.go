package cli

import (
	"archive/zip"
	"cmp"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/ui/internal/fixture"
)

// follow does what the first fix in an answer says, with the lines that it gives to type. It returns the arguments
// that the advice has the user add.
func (s shell) follow(answer string) (arguments []string) {
	s.Helper()
	found := regexp.MustCompile(`(?m)^ *fix (.*)\n((?: *│ .*\n)*)`).FindStringSubmatch(answer)
	if found == nil {
		s.Fatalf("there is no fix in:\n%s", answer)
	}
	typed := strings.TrimSpace(regexp.MustCompile(`(?m)^ *│ `).ReplaceAllString(found[2], ""))
	if typed == "" { // why puts a single line beside its advice
		_, typed, _ = strings.Cut(found[1], ": ")
	}
	switch program, _, _ := strings.Cut(typed, " "); {
	case slices.Contains([]string{"mkdir", "ln", "cp"}, program):
		command := exec.Command("sh", "-ec", typed)
		command.Dir = s.dir
		if out, err := command.CombinedOutput(); err != nil {
			s.Fatalf("%s: %v: %s", typed, err, out)
		}
		return nil
	case strings.HasPrefix(typed, "--"):
		return strings.Fields(typed)
	case strings.Contains(found[1], "source") && typed != "":
		return []string{typed}
	}
	s.Fatalf("the advice cannot be followed:\n%s", answer)
	return nil
}

// wantListed takes the folder of the skill for its name, since some agents list that.
func (s shell) wantListed(arguments ...string) {
	s.Helper()
	s.run("prompt", arguments...).want(0, `pdf`)
	s.run("check --strict", arguments...).want(0)
}

var pdf = fixture.Skill("pdf", "Fill in forms and flatten them.")

// welcome is an empty repository, with the settings that an agent needs before it reads a project's skills.
func welcome(agent loader.Agent) map[string]string {
	files := map[string]string{"work/.git/HEAD": ""}
	maps.Copy(files, map[string]map[string]string{
		"pi":       {"home/.pi/agent/settings.json": `{"defaultProjectTrust":"always"}`},
		"openclaw": {"home/.openclaw/openclaw.json": `{agents: {defaults: {workspace: "~/../work"}}}`},
		"hermes":   {"home/.hermes/config.yaml": "skills:\n  external_dirs: [~/../work/skills]\n"},
	}[agent.Name])
	return files
}

func TestAdviceOnPlacesWorksForEveryAgent(t *testing.T) {
	fixture.SkipOnWindows(t, "it expects the commands of a POSIX shell")
	for _, agent := range loader.Agents() {
		if agent.Sharing.Folder == "" {
			continue
		}
		own := agent.Sharing.Folder
		for _, place := range []string{
			"work/" + own + "/team/docs/pdf/SKILL.md", "work/" + own + "/pdf.md", "work/" + strings.TrimSuffix(own, "s") + "/pdf/SKILL.md",
			"work/skills/pdf/SKILL.md", "work/it's here/pdf/SKILL.md", "work/node_modules/kit/pdf/SKILL.md", "work/docs/pdf.md",
			"home/skills/pdf/SKILL.md", "home/.cursor/skills/pdf/SKILL.md", "work/" + path.Dir(own) + "/pdf/SKILL.md",
		} {
			t.Run(agent.Name+"/"+place, func(t *testing.T) {
				files := welcome(agent)
				files[place], files["work/"+own+"/sql/SKILL.md"] = pdf, fixture.Skill("sql", "Write queries for reports.")
				s := in(t, files).cd("work")
				flag := "--agent=" + agent.Name
				if !regexp.MustCompile(`\bpdf\b`).MatchString(s.run("prompt", flag).stdout) {
					answer := s.run("why pdf", flag)
					if more := s.follow(answer.stdout + answer.stderr); more != nil {
						t.Fatalf("an agent with fixed folders is told to add %q", more)
					}
				}
				s.wantListed(flag)
			})
		}
	}
}

func TestAdviceOnPlacesWorksForEveryBackend(t *testing.T) {
	fixture.SkipOnWindows(t, "it expects the commands of a POSIX shell")
	sql := fixture.Skill("sql", "Write queries for reports.")
	for name, c := range map[string]struct{ place, arguments string }{
		"too deep":              {"lib/docs/pdf/SKILL.md", "lib"},
		"too deep below a root": {"lib/docs/pdf/SKILL.md", "--root . /lib"},
		"in no source":          {"docs/pdf/SKILL.md", "lib"},
		"below the root":        {"docs/pdf/SKILL.md", "--root . /lib"},
		"outside the root":      {"docs/pdf/SKILL.md", "--root lib /"},
		"loose":                 {"lib/pdf.md", "--root . /lib"},
		"the source itself":     {"docs/pdf/SKILL.md", "docs/pdf"},
		"the root itself":       {"docs/pdf/SKILL.md", "--root docs/pdf /"},
		"not in the state":      {"docs/pdf/SKILL.md", "--root state:thread.json /skills/"},
	} {
		t.Run(name, func(t *testing.T) {
			s := in(t, map[string]string{c.place: pdf, "lib/sql/SKILL.md": sql, "thread.json": `{"files":{}}`})
			arguments := strings.Fields(c.arguments)
			more := s.follow(s.run("why pdf", arguments...).stdout)
			if name == "the source itself" {
				arguments = nil
			}
			s.wantListed(append(arguments, more...)...)
		})
	}
}

// The fix of a file's own fault is made by fix --write.
func TestFixesInAFileWorkForEveryAgent(t *testing.T) {
	fixture.SkipOnWindows(t, "it expects the commands of a POSIX shell")
	for rule, files := range map[string]map[string]string{
		"bom":                   {"pdf/SKILL.md": "\ufeff" + pdf},
		"frontmatter-not-first": {"pdf/SKILL.md": "\n\n" + pdf},
		"invalid-yaml":          {"pdf/SKILL.md": fixture.Skill("pdf", "Use when: forms need filling")},
		"file-name":             {"pdf/skill.md": pdf},
		"an added extension":    {"pdf/SKILL.md.txt": pdf},
		"loose-file":            {"pdf.md": pdf},
		"missing-field":         {"pdf/SKILL.md": strings.Replace(pdf, "description", "Description", 1)},
		"too-deep":              {"docs/pdf/SKILL.md": pdf},
	} {
		for _, agent := range loader.Agents() {
			if !agent.HasFolders() && rule == "too-deep" {
				continue // its user adds a source
			}
			t.Run(rule+"/"+agent.Name, func(t *testing.T) {
				folder, inProject := cmp.Or(agent.Sharing.Folder, "skills"), welcome(agent)
				for name, content := range files {
					inProject["work/"+folder+"/"+name] = content
				}
				s, flag := in(t, inProject).cd("work"), "--agent="+agent.Name
				fixed := s.run("fix --write", flag).want(0)
				if strings.Contains(fixed.stdout, "Left to you") != (rule == "loose-file" || rule == "too-deep" && strings.Contains(fixed.stdout, rule)) {
					t.Errorf("only a move is left to the user, but it said:\n%s", fixed.stdout)
				} else if strings.Contains(fixed.stdout, "Left to you") {
					s.follow(fixed.stdout)
				}
				s.wantListed(flag)
			})
		}
	}
}

func TestAdviceNamesWhatOnlyTheUserCanDo(t *testing.T) {
	fixture.SkipOnWindows(t, "it expects the commands of a POSIX shell")
	const shop, cached = "home/.claude/plugins/marketplaces/shop/", "home/.codex/plugins/cache/shop/kit/1/"
	s := in(t, map[string]string{
		"work/.git/HEAD": "", "work/.claude/skills/notes/SKILL.md": fixture.Skill("notes", "Helper."), "work/.claude/skills/sheets.zip": "",
		"work/.claude/commands/ops/apply.md":     "---\nname: \"Ops: Apply\"\ndescription: Applies a change.\n---\n",
		"work/.claude/skills/cli/SKILL.md":       "---\nname: cli\ndescription: Runs jobs daily.\nmetadata: {\"tool\":{\"requires\":{\"bins\":[\"absent\"]}}}\n---\n",
		shop + ".claude-plugin/marketplace.json": `{"name":"shop","plugins":[{"name":"kit","source":"./kit"}]}`,
		shop + "kit/skills/hooks/SKILL.md":       pdf, cached + ".codex-plugin/plugin.json": `{"name":"kit","skills":"./skills/"}`,
		"home/.codex/config.toml": `[plugins."kit@shop"]`, "home/.gemini/extensions/e/gemini-extension.json": `{"name":"e","version":"1"}`,
		"work/thread.json": `{"files":{},"skills_metadata":[]}`,
	}).cd("work")
	fixture.Must(t, os.Symlink("gone", s.env["HOME"]+"/.gemini/extensions/e/skills"))
	s.run("why hooks").want(1, "claude plugin install kit@shop")
	s.run("why pdf").want(1, "kit@shop") // by the name in its frontmatter
	s.run("why sheets").want(1, "unzip .claude/skills/sheets.zip -d .claude/skills")
	s.run("why notes").want(0, "vague-description", "assumes a large context window", `active +\.claude/skills/notes`)
	s.run("why notes --context-window 1000000").want(0, "!assumes")
	s.run("why cli").want(0, "the program absent", "does not say when")
	s.run("check --strict --notes").want(0, "!name-mismatch", "!Agent:", "Claude Code [\\d.]+: 3 active")
	s.run("check --strict --agent codex").want(1, "Install the plugin again.*\n.*codex plugin add kit@shop")
	s.run("check --agent gemini").want(1, "extensions/e/skills")
	s.run("why notes --root state:thread.json --mount /skills/=.claude/skills /skills/").want(0, "new thread", "!✓ notes")
}

func TestASkillLeftInItsArchiveIsReported(t *testing.T) {
	fixture.SkipOnWindows(t, "it expects the commands of a POSIX shell")
	zipOf := func(name string) string {
		var data strings.Builder
		archive := zip.NewWriter(&data)
		_, err := archive.Create(name)
		fixture.Must(t, errors.Join(err, archive.Close()))
		return data.String()
	}
	s := in(t, map[string]string{
		"lib/download.ZIP": zipOf("forms/SKILL.md"), "lib/bare.skill": zipOf("SKILL.md"),
		"lib/pdf.skill": zipOf("pdf/SKILL.md"), "lib/pdf/SKILL.md": pdf,
		"lib/fonts.zip": zipOf("fonts/a.ttf"), "lib/torn.zip": "PK",
	})
	fixture.Must(t, os.Symlink("../gone/x", s.dir+"/lib/x"))
	s.run("check lib").want(1, `"forms" is packed.*\[loose-file\]`, "unzip lib/download.ZIP -d lib\n",
		"unzip lib/bare.skill -d lib/bare\n", "!pdf.skill", "!fonts", "!torn", `expects a folder at:\n.*gone/x`)
}

func TestOneFaultIsShownOnce(t *testing.T) {
	s := in(t, map[string]string{"a/pdf/SKILL.md": pdf + "[x](scripts/x.py)", "b/pdf/SKILL.md": fixture.Skill("pdf", "For: forms")})
	s.run("check --notes a b").want(1, `so A/pdf is live: .*\[broken-override\]`, `description: "For: forms"`, "!invalid-yaml", "1 error,", "broken-link", "!missing-file")
	s.run("check --json a b").want(1, "invalid-yaml", "broken-override", "missing-file")
	s.run("check --disable broken-override a b").want(1, "invalid-yaml")
}

func TestPreCommitCoversADeletion(t *testing.T) {
	s := in(t, map[string]string{
		".claude/skills/pdf/SKILL.md": pdf, ".claude/skills/sql/SKILL.md": fixture.Skill("sql", "Write queries."), "-notes.txt": "",
		".claude/agents/a.md": "---\nname: a\ndescription: Helps.\nskills: pdf\n---\n",
	})
	fixture.Commit(t, s.dir)
	s.run("check --strict --files -- -notes.txt").want(0)
	fixture.Must(t, os.RemoveAll(s.dir+"/.claude/skills/pdf"))
	s.run("check --strict --files --").want(1, "subagent-skill")
}

func TestAPartialCloneIsToldHowToFetch(t *testing.T) {
	s := in(t, map[string]string{"origin/skills/pdf/SKILL.md": pdf})
	fixture.Commit(t, s.dir+"/origin")
	fixture.Write(t, s.dir, map[string]string{"origin/skills/pdf/SKILL.md": pdf + "More."})
	fixture.Commit(t, s.dir+"/origin")
	sh := func(script string) {
		command := exec.Command("sh", "-ec", script)
		command.Dir, command.Env = s.dir, []string{"PATH=" + os.Getenv("PATH"), "HOME=" + s.env["HOME"]}
		if out, err := command.CombinedOutput(); err != nil {
			t.Fatalf("%s: %v: %s", script, err, out)
		}
	}
	sh(`git -C origin config uploadpack.allowFilter true; git clone -q --filter=blob:none "file://$PWD/origin" clone`)
	_, advice, _ := strings.Cut(s.cd("clone").run("diff --against git:HEAD~1 skills").want(2).stderr, "run: ")
	sh("cd clone; " + advice)
	s.cd("clone").run("diff --against git:HEAD~1 skills").want(0, "1 change")
}

func TestTryHidesTheKeyAndTellsASpentQuota(t *testing.T) {
	const key = "sk-made/up-0123456789"
	for reply, want := range map[string]string{
		`200{"choices":[{"message":{"content":"Your key is ` + key + `"}}]}`:     `Your key is \*\*\*`,
		`401{"detail":"bad key sk-made\/up-0123456789, or sk-ma****6789"}`:       "refused the API key",
		`429{"error":{"message":"Check your plan","code":"insufficient_quota"}}`: "quota is spent",
		`429{"error":{"message":"Slow down"}}`:                                   "rate limit",
	} {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			w.WriteHeader(must(strconv.Atoi(reply[:3])))
			fmt.Fprint(w, reply[3:])
		}))
		s := in(t, nil)
		s.env["OPENAI_API_KEY"] = key + "\n"
		answer := s.run("try hello --demo --model m --base-url " + server.URL)
		answer.want(answer.status, want, "!6789")
		server.Close()
	}
}
