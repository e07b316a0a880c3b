package fix_test

import (
	"cmp"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"
)

// validHeaders have the forms that people write.
var validHeaders = []string{
	"description: Fills forms. Use when asked.\nlicense: MIT",
	"description: \"Use when: a form is to be filled\"\ndisable-model-invocation: true",
	"description: 'It''s for \"forms\": all of them'\nuser-invocable: false",
	"description: \"Say \\\"sign\\\" or \\\"fill\\\" to it\"\nargument-hint: \"[file name]\"",
	"description: '\"Fill\" forms, or say \"sign\"'\nmodel: opus",
	"description: \"Reads C:\\\\forms, one\\nper line\" # the usual place",
	"description: >-\n  Use when: forms\n  are to be filled.\nallowed-tools: Read Bash(git add:*)",
	"description: |\n  Reviews code.\n  Triggers: audit, lint\n\n  user: check it\nlicense: MIT",
	"description: Fills forms\n  of every kind.\nmetadata:\n  author: me\n  version: \"1.0\"\n  license: MIT",
	"description: \"Use for: forms,\n  and for letters\"\nallowed-tools:\n  - Read\n  - \"Bash(gh pr: *)\"",
	"description: 填写表单：需要时使用。\nmetadata: {\"author\": \"me\", \"tags\": [\"a\", \"b\"]}\nallowed-tools: [Read, Write]",
	"description: \"Fixes issue #12: the parser\"\nhooks:\n  Stop:\n    - command: '\"$HOME/a.sh\" && rm -f \"$HOME/x\"'",
}

// damage spoils a file's lines in one ordinary way. The header is lines[1:end].
type damage func(random *rand.Rand, lines []string, end int) []string

// onLine damages one of the header's lines that match a pattern.
func onLine(pattern string, change func(random *rand.Rand, line string) string) damage {
	wanted := regexp.MustCompile(pattern)
	return func(random *rand.Rand, lines []string, end int) []string {
		for _, i := range random.Perm(end - 1) {
			if wanted.MatchString(lines[i+1]) {
				lines[i+1] = change(random, lines[i+1])
				break
			}
		}
		return lines
	}
}

func replacing(pattern, with string) damage {
	old := regexp.MustCompile(pattern)
	return onLine(pattern, func(_ *rand.Rand, line string) string { return old.ReplaceAllString(line, with) })
}

func oneOf(damages ...damage) damage {
	return func(random *rand.Rand, lines []string, end int) []string {
		return damages[random.IntN(len(damages))](random, lines, end)
	}
}

func pick(random *rand.Rand, options ...string) string { return options[random.IntN(len(options))] }

var damages = map[string]damage{
	"a quote": oneOf(
		replacing(`^([\w-]+: )["'](.*)$`, "$1$2"), replacing(`^(.*)["']$`, "$1"),
		replacing(`^([\w-]+: )"([^\\]*)"$`, "$1$2"), replacing(`^([\w-]+: )'([^']*)'$`, "$1$2"),
		replacing(`^([\w-]+: )(\pL.*)$`, `$1"$2`), replacing(`^([\w-]+: )"(.*)"$`, `$1"$2'`),
		replacing(`^([\w-]+: )"(.*)"$`, `$1"$2”`), replacing(`^([\w-]+: )"(.*)"$`, `$1“$2”`),
	),
	"an indent": oneOf(
		onLine(`\S`, func(random *rand.Rand, line string) string { return pick(random, " ", "  ", "\t") + line }),
		replacing(`^ +`, ""), replacing(`^ `, ""), replacing(`^  `, "\t"),
	),
	"a stray line": func(random *rand.Rand, lines []string, end int) []string {
		stray := pick(random, "stray words", "  stray words", "TODO: later", "  note: later", "- item", "---", "# Title", "")
		return slices.Insert(lines, random.IntN(end+1), stray)
	},
	"a conflict": func(random *rand.Rand, lines []string, end int) []string {
		at := 1 + random.IntN(end-1)
		return slices.Replace(lines, at, at+1, "<<<<<<< HEAD", lines[at], "=======", lines[at]+" too", ">>>>>>> topic")
	},
	"an escape": oneOf(
		replacing(`\\"`, `"`), replacing(`''`, `'`), replacing(`\\\\`, `\`), replacing(`^(.*: ".*) (\w.*"$)`, `$1 \$2`),
		replacing(`(: ".*\w)'(\w)`, `$1\'$2`),
	),
	"a block sign": oneOf(
		replacing(` [|>]-?$`, ""), replacing(`([|>])-?$`, "$1$1"), replacing(`^([\w-]+: )(\S.*)$`, "$1> $2"),
		replacing(`^([\w-]+: )(\S.*)$`, "$1|\n$2"),
	),
	"a header inside a code block": func(random *rand.Rand, lines []string, end int) []string {
		fence := pick(random, "```", "~~~", "````")
		above := pick(random, "", "# Title\n\n", "A header looks like this:\n\n") + fence + pick(random, "", "yaml")
		return slices.Concat([]string{above}, lines[:end+1], []string{fence}, lines[end+1:])
	},
}

// valuesOf is the header as an independent parser reads it, or nil.
func valuesOf(file string) (values map[string]any) {
	text, _, _ := strings.Cut(strings.TrimPrefix(file, "---\n"), "\n---")
	if !strings.HasPrefix(file, "---\n") || yaml.Unmarshal([]byte(text+"\n"), &values) != nil {
		return nil
	}
	return values
}

type tally struct{ tried, restored, untouched int }

// tryDamages holds fix to its promise: the original values, or no edit.
func (count *tally) tryDamages(t *testing.T, folder, valid string, seed uint64) {
	lines := strings.Split(valid, "\n")
	end := slices.Index(lines[1:], "---") + 1
	want := valuesOf(valid)
	if want == nil || end < 2 || mend(t, "deepagents", folder, valid) != valid {
		return
	}
	for kind, spoil := range damages {
		random := rand.New(rand.NewPCG(seed, uint64(len(kind))))
		damaged := strings.Join(spoil(random, slices.Clone(lines), end), "\n")
		if damaged == valid {
			continue
		}
		agent := pick(random, "deepagents", "deepagents-js", "claude", "codex", "copilot", "gemini", "opencode", "spec")
		count.tried++
		switch fixed := mend(t, agent, folder, damaged); {
		case fixed == damaged:
			count.untouched++
		// Damage that leaves valid YAML has changed the values itself, and an edit then keeps those.
		case reflect.DeepEqual(valuesOf(fixed), want), valuesOf(fixed) != nil && reflect.DeepEqual(valuesOf(fixed), valuesOf(damaged)):
			count.restored++
		default:
			t.Errorf("%s, under %s: %q became %q", kind, agent, headOf(damaged), headOf(fixed))
		}
	}
}

func headOf(file string) string {
	return file[:min(len(file), strings.LastIndex(file[:min(len(file), 900)], "---")+3)]
}

func TestADamagedSkillGetsItsOriginalValuesOrNoEdit(t *testing.T) {
	var count tally
	for _, header := range validHeaders {
		for seed := range uint64(60) {
			count.tryDamages(t, "forms", "---\nname: forms\n"+header+"\n---\n\n# Forms\n\nBody.\n", seed)
		}
	}
	t.Logf("%+v", count)
	if count.restored < count.tried/20 {
		t.Errorf("too few come back to show anything: %+v", count)
	}
}

func TestDamagedSkillsOfTheCorpus(t *testing.T) {
	corpus := cmp.Or(os.Getenv("SKILLSCOPE_CORPUS"), "../../../shared/corpus")
	files, _ := filepath.Glob(corpus + "/*/*/SKILL.md")
	if files == nil {
		t.Skip("set SKILLSCOPE_CORPUS to a folder of libraries")
	}
	var count tally
	for i, file := range files {
		content, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		for seed := range uint64(2) {
			valid := strings.ReplaceAll(string(content), "\r\n", "\n")
			count.tryDamages(t, filepath.Base(filepath.Dir(file)), valid[:min(len(valid), 4000)], uint64(i)<<8|seed)
		}
	}
	t.Logf("%d files: %+v", len(files), count)
}
