package ui_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/ui"
	"github.com/skillscope/skillscope/ui/cli"
	"github.com/skillscope/skillscope/ui/internal/fixture"
)

// generateProject has some of: several agents, profiles, a sub-agent, a plugin, a package, and personal skills.
func generateProject(random *rand.Rand) (files map[string]string, names []string) {
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	files = map[string]string{"work/lib/README.md": "A project."}
	folders := []string{
		"work/.claude/skills", "work/.agents/skills", "work/.gemini/skills", "work/skills", "work/lib/extra",
		"work/web/.claude/skills", "home/.claude/skills",
	}
	for _, folder := range folders {
		for range random.IntN(2) * (1 + random.IntN(2)) {
			name := pick("pdf", "sql", "deploy", "notes", "review")
			text := fixture.Skill(name, "Handles "+name+" files. Use when asked about "+name+".")
			files[folder+"/"+name+"/"+pick("SKILL.md", "SKILL.md", "SKILL.md", "SKILL.md", "skill.md")] = pick(
				text, text, text, "\n"+text, "# Title\n"+text, "\ufeff"+text, fixture.Skill(name, "Use when: it is "+name),
				strings.Replace(text, "description", "desription", 1))
			names = append(names, name)
		}
	}
	if configuration := pick("", "", "agents: [claude, codex]", "agents: [codex, gemini, claude]", "agent: claude\nbudget: 10",
		"profiles:\n  app: {agent: deepagents, sources: [./skills]}\n  coding: {agents: [claude, codex]}",
		"profiles:\n  a: {sources: [./skills]}\n  b: {root: lib, sources: [/extra], agent: deepagents-js}",
	); configuration != "" {
		files["work/.skillscope.yaml"] = "version: 1\n" + configuration + "\n"
	}
	if random.IntN(3) == 0 {
		files["work/.claude-plugin/plugin.json"] = `{"name": "kit"}`
	}
	if random.IntN(3) == 0 {
		files["work/.claude/agents/helper.md"] = "---\nname: helper\ndescription: Helps.\nskills: [pdf, absent]\n---\nHelp.\n"
	}
	return files, slices.Compact(slices.Sorted(slices.Values(names)))
}

type checkedSetup struct{ Agent, Profile string }

type checked struct {
	Passed   bool
	Agents   []checkedSetup
	Failures []string
	Findings []struct {
		Rule, Path, Message string
		Line                int
		Agents, Profiles    []string
	}
}

// isolate leaves the process nothing of this machine's agents.
func isolate(t *testing.T, home string) {
	for _, variable := range os.Environ() {
		if name, _, _ := strings.Cut(variable, "="); name != "PATH" && name != "TMPDIR" && name != "" {
			t.Setenv(name, "")
		}
	}
	for _, name := range []string{"HOME", "USERPROFILE", "SKILLSCOPE_SYSTEM_ROOT"} {
		t.Setenv(name, home)
	}
}

func TestEveryCommandAndScreenGivesOneAnswer(t *testing.T) {
	fixture.NeedsProgram(t, "git")
	seen := map[string]int{}
	for seed := range uint64(40) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			files, names := generateProject(rand.New(rand.NewPCG(seed, 27)))
			top := fixture.Dir(t, files)
			fixture.Commit(t, top+"/work")
			isolate(t, top+"/home")
			t.Cleanup(func() {
				if t.Failed() {
					t.Logf("the project: %q", files)
				}
			})
			run := func(args ...string) string {
				var out, notices strings.Builder
				if cli.Run(t.Context(), append(args, "-C", top+"/work"), &out, &notices) == 2 && args[0] != "fix" {
					t.Fatalf("%q: %s", args, &notices)
				}
				return out.String()
			}
			var check checked
			fixture.Must(t, json.Unmarshal([]byte(run("check", "--json")), &check))
			patch := run("fix")
			// The answer is the project's, whichever of its agents is shown.
			for _, keys := range []string{"", ">"} {
				explored := ui.ExploreProblems(t, loader.Environment{Dir: top + "/work", Home: top + "/home", Getenv: os.Getenv}, keys)
				holdFindings(t, check, explored)
				holdFixes(t, patch, explored)
			}
			for _, name := range names {
				holdWhy(t, check, name, run("why", name))
			}
			for _, f := range check.Findings {
				seen[f.Rule]++
			}
			seen["a patch"] += min(len(patch), 1)
			seen["a failure"] += len(check.Failures)
		})
	}
	for _, wanted := range []string{"not-shared", "uncovered", "subagent-skill", "frontmatter-not-first", "a patch", "a failure"} {
		if seen[wanted] < 2 {
			t.Errorf("the projects have too little of %s: %v", wanted, seen)
		}
	}
}

func holdFindings(t *testing.T, check checked, explored ui.Explored) {
	var agents []string
	for _, run := range check.Agents {
		agents = append(agents, run.Agent)
	}
	if !slices.Equal(agents, explored.Agents) || !slices.Equal(check.Failures, explored.Failures) {
		t.Errorf("check has %q and the failures %q, the explorer %q and %q", agents, check.Failures, explored.Agents, explored.Failures)
	}
	if explored.HasTick && (!check.Passed || len(check.Findings) > 0) {
		t.Error("the explorer gives a tick")
	}
	// The screen shows a broken override and its cause as one row, which has both messages.
	unshown := map[int]bool{}
	for i := range check.Findings {
		unshown[i] = true
	}
	for _, shown := range explored.Findings {
		isChecked := false
		for i, f := range check.Findings {
			isIt := f.Rule == string(shown.Rule) && f.Line == shown.Line && f.Message == shown.Message
			if f.Path == shown.Path && (isIt || shown.Rule == "broken-override" && strings.Contains(shown.Message, f.Message)) {
				isChecked = true
				delete(unshown, i)
			}
		}
		if !isChecked {
			t.Errorf("only the explorer has %+v", shown)
		}
	}
	for i := range maps.Keys(unshown) {
		t.Errorf("only check has %+v", check.Findings[i])
	}
}

// holdFixes lets f on a single row offer what fix leaves to the user: a link that rests on a guess, or the repair of
// a personal skill.
func holdFixes(t *testing.T, patch string, explored ui.Explored) {
	rest := patch
	for _, offered := range explored.Patches {
		isPicked := strings.Contains(offered, "new file mode 120000") || strings.Contains(offered, " a/../home/")
		if !strings.Contains(patch, offered) && !isPicked {
			t.Errorf("only f offers\n%s", offered)
		}
		rest = strings.Replace(rest, offered, "", 1)
	}
	if rest != "" {
		t.Errorf("only fix offers\n%s", rest)
	}
}

func holdWhy(t *testing.T, check checked, name, answer string) {
	if !regexp.MustCompile(`^\S .+\n  (fix|next) \S`).MatchString(answer) {
		t.Errorf("why %s does not open with a cause and a cure:\n%s", name, answer)
	}
	for _, f := range check.Findings {
		// Under a configuration, "uncovered" is about a whole folder of skills.
		if path.Base(path.Dir(f.Path)) != name || f.Rule == "uncovered" {
			continue
		}
		// Where every set-up has the same profile, there is no need to name it.
		wanted := slices.DeleteFunc(slices.Clone(f.Profiles), func(profile string) bool {
			return !slices.ContainsFunc(check.Agents, func(run checkedSetup) bool { return run.Profile != profile })
		})
		for _, spec := range f.Agents {
			agent, err := loader.ParseAgent(spec)
			fixture.Must(t, err)
			wanted = append(wanted, agent.Title)
		}
		for _, setup := range wanted {
			if !strings.Contains(answer, setup) && len(check.Agents) > 1 {
				t.Errorf("why %s does not name %s, which has %s in %s:\n%s", name, setup, f.Rule, f.Path, answer)
			}
		}
	}
}
