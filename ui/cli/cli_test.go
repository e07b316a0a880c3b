package cli

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/compare"
	"github.com/skillscope/skillscope/loader/rules"
	"github.com/skillscope/skillscope/ui/internal/fixture"
	"github.com/skillscope/skillscope/ui/internal/term/text"
)

// shell runs commands in a folder, with a home and variables of its own.
type shell struct {
	*testing.T
	dir string
	env map[string]string
}

func in(t *testing.T, files map[string]string) shell {
	dir := fixture.Dir(t, files)
	return shell{t, dir, map[string]string{"HOME": dir + "/home", "XDG_CACHE_HOME": t.TempDir(),
		"SKILLSCOPE_SYSTEM_ROOT": dir}}
}

func (s shell) cd(below string) shell {
	s.dir += "/" + below
	return s
}

func (s shell) environment() loader.Environment {
	return loader.Environment{Dir: s.dir, Home: s.env["HOME"], Getenv: func(name string) string { return s.env[name] }}
}

type result struct {
	*testing.T
	command        string
	stdout, stderr string
	status         int
}

func (s shell) run(command string, more ...string) result {
	var stdout, stderr strings.Builder
	status := run(s.Context(), append(strings.Fields(command), more...), &stdout, &stderr, s.environment())
	return result{s.T, command, stdout.String(), stderr.String(), status}
}

// want checks the status, and that the output matches each pattern. One that starts with "!" must not match.
func (r result) want(status int, patterns ...string) result {
	r.Helper()
	for _, pattern := range append(patterns, "") {
		pattern, negated := strings.CutPrefix(pattern, "!")
		if r.status != status || regexp.MustCompile(pattern).MatchString(r.stdout+r.stderr) == negated {
			r.Errorf(
				"%s: want status %d and %q (absent: %t), got %d:\n%.3000s\n%s",
				r.command,
				status,
				pattern,
				negated,
				r.status,
				r.stdout,
				r.stderr,
			)
			break
		}
	}
	return r
}

func decode[T any](r result) (value T) {
	r.Helper()
	if err := json.Unmarshal([]byte(r.stdout), &value); err != nil {
		r.Fatalf("%s: %v\n%s%s", r.command, err, r.stdout, r.stderr)
	}
	return value
}

func TestRecordedCases(t *testing.T) {
	s := in(t, map[string]string{"slots.txt": "{skills_locations}{skills_load_warnings}\n\n{skills_list}"})
	for _, c := range fixture.Cases(t) {
		t.Run(c.Name, func(t *testing.T) {
			if c.Name == "sort-order-includes-slash" || c.Name == "lowercase-file-name" {
				fixture.SkipOnWindows(t, "it needs a disk on which letter case counts")
			}
			s.T = t
			arguments := append([]string{"--agent", "deepagents@0.7.8", "--root", c.LayOut(t)}, c.Sources...)
			got := s.run("prompt --template slots.txt", arguments...).want(0).stdout
			if !slices.EqualFunc(
				c.Prompt,
				strings.Split(got, "\n"),
				func(want, got string) bool { return want == got || strings.HasPrefix(want, "<<") && got != "" },
			) {
				t.Errorf("got:\n%s\nwant:\n%s", got, strings.Join(c.Prompt, "\n"))
			}
			if c.Rules == nil {
				return
			}
			findings := decode[compare.List](s.run("list --json", arguments...)).Findings
			for _, rule := range *c.Rules {
				if !slices.ContainsFunc(findings, func(f compare.Finding) bool { return string(f.Rule) == rule }) {
					t.Errorf("%s is not in %v", rule, findings)
				}
			}
			if len(*c.Rules) == 0 &&
				slices.ContainsFunc(findings, func(f compare.Finding) bool {
					// The recorded skills do share their descriptions.
					return f.Severity != rules.Note && f.Rule != rules.SameDescription
				}) {
				t.Errorf("a false alarm: %v", findings)
			}
		})
	}
}

func TestCommandsOnTheDemo(t *testing.T) {
	s := in(t, nil)
	s.run("--demo").
		want(0, `shadowed +code-review +Base`, "9 active · 1 shadowed · 2 dropped · 1 ignored", "2 skills dropped")
	s.run("show translator --demo").want(0, "先读懂全诗", `≈\d+ always · ≈\d+ on reading`)
	s.run("show meeting-notes --demo").want(0, "byte order mark", "List the decisions")
	s.run("show pfd --demo").want(1, "nearest names are pdf")
	s.run("why pdf --demo").want(0, "!claude")
	s.run("why pdf --demo --agent deepagents,claude").
		want(0, "Project/pdf is dropped, so Base/pdf is live", `(?m)^\+# Customer PDFs`,
			"only in the winner: Base/pdf/scripts/fields.py",
			"Claude Code +shadows it", "to win +apply the fix", "!running thread")
	s.run("why code-review --demo").
		want(0, "put the source Base after Team", "differs +in description, metadata", "conversation that is open")
	s.run("why team/onboarding/skill.md --demo").want(0, "Rename it to SKILL.md")
	s.run("prompt --demo --stats").
		want(0, "built-in wording around the exact catalogue", "approximate", "Largest skills")
	s.run("prompt --demo --stats --agent claude").want(0, "bundled skills", `budget +✓ [\d,]+ of [\d,]+ characters`)
	s.run("rules").want(0, "error +broken-override")
	s.run("__complete show --demo tr").want(0, "^translator\n")
	if list := decode[compare.List](s.run("list --json --demo")); *list.Prompt != s.run("prompt --demo").stdout {
		t.Error("the list's prompt is not the prompt")
	}
}

func TestUsageErrors(t *testing.T) {
	s := in(t, map[string]string{"bad.txt": "{skills_list}"})
	for command, want := range map[string]string{
		"": "Looked in:(?s:.*)~/.claude/skills(?s:.*)--demo", "lst": "did you mean list", "show": "needs a NAME",
		"list --nope":                       "unknown flag",
		"list --demo --agent nosuch":        "known ones are deepagents, .*codex",
		"list --demo --agent claude,nosuch": "unknown agent", "list --demo --theme pink": "dracula",
		"check --demo --disable nope": "no rule", "check --demo --format xml": "sarif",
		"prompt --demo --template bad.txt": "lacks the slot",
		"list --root absent /":             "not a folder", "list --demo --install .": "holds no installed deepagents",
		"list --mount x": "/PREFIX/=LOCATION",
		"diff --demo":    "needs --against", "diff --demo --against bad.txt": "not the output of list --json",
		"try hello --demo": "Nothing was sent", "check --demo --max-tokens 0": "above 0",
		"completion nosuch": "unknown command",
	} {
		s.run(command).want(2, want)
	}
}

func TestMissingSourcesAreExplained(t *testing.T) {
	s := in(t, map[string]string{"lib/pdf/SKILL.md": fixture.Skill("pdf", "x")})
	s.run("check --root lib /lib").want(1, "repeats the root", `│ /\n`)
	s.run("check ~/skills").want(1, `does not expand "~"`)
	s.run("check ./lbi").want(1, `Did you mean:\s+│ lib`)
	s.run("prompt gone lib").want(0, "path_not_found", `\*\*pdf\*\*`, "gone: the source does not exist")
	s.run("list --agent claude").want(0, "no skill was found in .*/.claude/skills")
	fixture.Write(t, s.dir, map[string]string{".skillscope.yaml": "version: 1\nroot: ."})
	s.run("check", s.dir+"/lib").want(1, "below the root that .skillscope.yaml sets")
	s.run("check --root . --paths real", s.dir+"/lib").want(0)
	s.run("check lib").want(0, "!below the root")
}

func TestWhyOnNearMisses(t *testing.T) {
	s := in(
		t,
		map[string]string{
			"base/sql/SKILL.md":     fixture.Skill("sql", "x"),
			"team/sql/SKILL.md":     fixture.Skill("sql-v2", "x"),
			"team/gone/notes.txt":   "",
			"base/pdf/SKILL.md":     fixture.Skill("pdf", "x"),
			"team/pdf/SKILL.md.txt": fixture.Skill("pdf", "y"),
		},
	)
	s.run("why sql base team").want(0, "Team/sql is no copy of it, since its name is sql-v2", "!files are fine")
	s.run("why gone base team").want(1, "team/gone has no SKILL.md")
	s.run("why pdf base team").want(0, `is live: the file is named`, `\+\+\+ Team/pdf/SKILL.md.txt\n`)
	s.run("list base team").want(0, "ignored +pdf +Team +file-name")
}

func TestCheck(t *testing.T) {
	s := in(
		t,
		map[string]string{
			".git/HEAD":             "",
			"sub/ok/pdf/SKILL.md":   fixture.Skill("pdf", "x"),
			"sub/warn/a/SKILL.md":   fixture.Skill("b", "x"),
			"sub/bad/a, b/SKILL.md": fixture.Skill("a", "100%: x"),
			"sub/empty/notes.txt":   "",
		},
	).cd("sub")
	s.run("check ok").want(0, "passed: 0 errors")
	s.run("check warn").want(0, "warn/a/SKILL.md:2: .*name-mismatch")
	s.run("check warn --strict").want(1)
	s.run("check warn --strict --disable name-mismatch").want(0)
	s.run("check empty").want(1, "finds no skill")
	s.run("check ok --max-tokens 50").want(1, `over the budget of 50; the largest entries are pdf \(\d+\)`)
	s.run("check ok --max-tokens 5000").want(0)
	s.run("check warn --agent deepagents --agent spec").want(1, `✗ .*\(spec\)`, `\n! .*\(deepagents`)
	s.run("check --root bad / --format github").
		want(1, `(?m)^::error file=sub/bad/a%2C b/SKILL.md,line=3,col=18,title=invalid-yaml::.*%0Adescription: "100%25: x"$`)
	s.run("check bad --format json").want(1, `"passed": false`, `"file": "sub/bad/a, b/SKILL.md"`)
	sarif := decode[struct{ Runs []sarifRun }](s.run("check bad --format sarif").want(1, `"version": "2.1.0"`)).Runs[0]
	if first := sarif.Results[0]; sarif.Tool.Driver.Rules[first.RuleIndex].ID != rules.InvalidYAML ||
		first.Level != "error" ||
		first.Locations[0].Physical.Artifact.URI != "sub/bad/a,%20b/SKILL.md" ||
		first.Locations[0].Physical.Region.Line != 3 {
		t.Errorf("%+v", first)
	}
}

func TestACrashStopsOnlyThePrompt(t *testing.T) {
	s := in(
		t,
		map[string]string{
			"lib/a/SKILL.md": fixture.Skill("a", "x\nupdated: 2026-02-30"),
			"lib/b/SKILL.md": fixture.Skill("b", "x"),
		},
	)
	s.run("prompt lib").want(2, "a/SKILL.md: crashes-agent", "!Catalogue")
	s.run("list lib").want(0, "active +b")
	s.run("prompt lib --agent deepagents-js").want(0)
}

func TestInstalls(t *testing.T) {
	const source = "SKILLS_SYSTEM_PROMPT = \"\"\"Theirs {skills_locations} {skills_list}\"\"\"\n  return f\"({' or '.join(paths)})\"\n"
	files := map[string]string{"lib/a/SKILL.md": fixture.Skill("a", "x"), "system.txt": "Mine."}
	for env, version := range map[string]string{".venv": "0.5.3", "future": "9.1.0"} {
		files[env+"/lib/python3.12/site-packages/deepagents-"+version+".dist-info/METADATA"] = ""
		files[env+"/lib/python3.12/site-packages/deepagents/middleware/skills.py"] = source
	}
	s := in(t, files)
	s.run("prompt lib --system system.txt").want(0, "^Mine.\n\nTheirs ")
	s.run("prompt lib --stats --paths virtual").
		want(0, "exact for deepagents 0.5.3", `FilesystemBackend\(root_dir=".", virtual_mode=True\)`)
	s.run("prompt lib --stats --agent deepagents@0.7.8").want(0, "built-in wording.* is 0.5.3, not 0.7.8")
	s.env["VIRTUAL_ENV"] = s.dir + "/future"
	s.run("prompt lib --stats").want(0, "newer than any release", "cannot be read", "!exact for")
}

func TestOneNameThreeOutcomes(t *testing.T) {
	files := map[string]string{
		"repo/.git/HEAD":                      "",
		"repo/.agents/skills/lonely/SKILL.md": fixture.Skill("lonely", "x"),
		"repo/.claude/skills/manual/SKILL.md": fixture.Skill("manual", "x\ndisable-model-invocation: true"),
	}
	for _, folder := range []string{".claude", ".agents"} {
		files["home/"+folder+"/skills/pdf/SKILL.md"] = fixture.Skill("pdf", "the user's")
		files["repo/"+folder+"/skills/pdf/SKILL.md"] = fixture.Skill("pdf", "the project's")
	}
	s := in(t, files).cd("repo")
	s.run("prompt --agent deepagents-code").
		want(0, "the project's", "!the user's", ".deepagents/skills&#x27;: path_not_found")
	s.run("prompt --agent claude").want(0, "the user's", "!the project's", "!manual")
	s.run("prompt --agent codex").want(0, "r2/pdf/SKILL.md.*\n.*r0/pdf/SKILL.md", "!the project's")

	s.run("prompt --agent claude --stats").want(0, "hidden +manual")
	s.run("why lonely --agent claude,codex").
		want(0, "Claude Code .*never looks there", `Claude Code +never looks there: it reads .claude/skills, ~/.claude/skills`,
			"Codex +lists only its name")
	s.run("list").want(0, "Agent: Claude Code")
	s.run("list --agent deepagents").want(0, "guessed", "User Claude", "Project Claude")
	s.env["CLAUDE_CONFIG_DIR"] = s.dir + "/elsewhere"
	s.run("prompt --agent claude").want(0, "the project's")
}

func TestGuessing(t *testing.T) {
	in(
		t,
		map[string]string{"skills/a/SKILL.md": fixture.Skill("a", "x")},
	).run("list").
		want(0, "active +a", "guessed: ./skills")
	in(t, map[string]string{"a/SKILL.md": fixture.Skill("a", "x")}).run("list").want(0, "active +a", "guessed: .\n")
	in(
		t,
		map[string]string{"r/x/a/SKILL.md": fixture.Skill("a", "x"), "r/y/b/SKILL.md": fixture.Skill("b", "x")},
	).run("list --root r").
		want(0, "guessed: /x, /y")
	in(
		t,
		map[string]string{"skills/base/a/SKILL.md": fixture.Skill("a", "x"), ".skillscope.yml": ""},
	).run("list").
		want(0, "active +a +Base", "guessed: skills/base\n", ".skillscope.yml is not read")
}

func TestConfiguration(t *testing.T) {
	const config = "version: 1\nroot: lib\nagent: deepagents@0.7.8\nbudget: 10\ndisable: [name-mismatch]\nmounts:\n  /团队/: team\nsources:\n  - Base=/base\n  - path: /团队\n    label: 团队\n"
	files := map[string]string{
		"lib/base/a/SKILL.md": fixture.Skill("b", "x"),
		"team/c/SKILL.md":     fixture.Skill("c", "y"),
		"sub/notes.txt":       "",
	}
	for _, saved := range []string{config,
		"\ufeff# ours\r\n\r\n" + strings.NewReplacer("\n", "\r\n", "root:", "Root:").Replace(config)} {
		files[".skillscope.yaml"] = saved
		s := in(t, files).cd("sub")
		s.run("").want(0, "b +Base", "c +团队", "deepagents 0.7.8")
		s.run("check").want(1, "over the budget of 10", "0 warnings")
		s.run("check --max-tokens 9999 --agent deepagents@0.6.2").want(0, "deepagents 0.6.2")
	}
	for saved, want := range map[string]string{"version: 1\nendpoint: x": `line 2: unknown key "endpoint"`,
		"version: 2": "reads version 1", "sources: [a]": `add "version: 1"`,
		"version: 1\nagent: {a: b}":                     "line 2: agent needs a list",
		"version: 1\ndisable: [name_mismatch]":          "line 2: .*did you mean name-mismatch",
		"version: 1\nsources:\n- pth: a":                "line 3: unknown key",
		"version: 1\nroot: s3://key:secret@host/bucket": "come only from the AWS variables"} {
		in(t, map[string]string{".skillscope.yaml": saved}).run("list").want(2, want, "!secret")
	}
}

func TestSkillTextStaysText(t *testing.T) {
	fixture.SkipOnWindows(t, "a file's name cannot hold control characters there")
	const attack = "\x1b]52;c;aGk=\a\u009b2J\u202e&#27;[8m##[error]x"
	const escaped = `"\e]52;c;aGk=\a\x9b2J\u202e\r##[error]x\n::error::forged\n` + "```" + `"`
	s := in(
		t,
		map[string]string{
			"old/a/SKILL.md":              fixture.Skill("a", "x"),
			"lib/" + attack + "/SKILL.md": attack,
			"lib/a/" + attack:             attack,
			"lib/a/SKILL.md":              "---\nname: a\ndescription: " + escaped + "\nlicense: " + escaped + "\nallowed-tools: " + escaped + "\nmetadata: {" + escaped + ": x}\n" + escaped + ": x\n---\n" + attack,
			"lib/b/SKILL.md":              fixture.Skill(escaped, "x"),
		},
	)
	fixture.Write(t, s.dir, map[string]string{"old.json": s.run("list --json old").stdout})
	for _, command := range []string{"list", "list --json", "show a", "why a", "why absent", "prompt --stats", "check --notes", "check --format json", "check --notes --format github",
		"check --format sarif", "diff --against old.json", "diff --against old.json --format json", "diff --against old.json --format markdown"} {
		r := s.run(command, "old", attack+"=lib", "gone"+attack)
		if out := r.stdout + r.stderr; r.status > 1 || text.Safe(out) != out ||
			regexp.MustCompile(`(?m)^\s*::error::|##\[`).MatchString(out) {
			t.Errorf("%s: status %d, %q", command, r.status, out)
		}
	}
}
