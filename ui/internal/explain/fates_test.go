package explain

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/match"
	"github.com/skillscope/skillscope/loader/rules"
	"github.com/skillscope/skillscope/prompt/tokens"
	"github.com/skillscope/skillscope/ui/internal/fixture"
	"github.com/skillscope/skillscope/ui/internal/fixture/golden"
	"github.com/skillscope/skillscope/ui/internal/fixture/scene"
	"github.com/skillscope/skillscope/ui/internal/project"
	"github.com/skillscope/skillscope/ui/internal/project/config"
)

type files = map[string]string

const (
	unnamed = "---\ndescription: Does it.\n---\nDo it.\n"
	forUser = "---\nname: a\ndescription: Does a.\ndisable-model-invocation: true\n---\nDo it.\n"
)

func subagent(name, keys string) string { return fixture.Skill(name, "Helps.\n"+keys) }

// Each scene explains the first agent's skill "a".
func TestWhatEachAgentDoesWithASkill(t *testing.T) {
	const own, lib, two = ".claude/skills/a", "sources: [lib]", "agents: [claude, gemini]"
	scene.Check(t, []scene.Scene{
		{Name: "both read it", Config: "agents: [opencode, claude]", Skills: own},
		{Name: "the other does not look there", Config: two, Skills: own},
		{Name: "the other has its own copy", Config: two, Skills: own + " .gemini/skills/a"},
		{Name: "the other drops its own copy", Config: two, Skills: own, Files: files{".gemini/skills/a/SKILL.md": unnamed}},
		{Name: "the other reads only what it is given", Config: "agents: [claude, spec]", Skills: own},
		{Name: "both are given it, and one drops it", Config: two + "\n" + lib, Files: files{"lib/a/SKILL.md": unnamed}},
		{Name: "both are given it, and one does not look so deep", Config: "agents: [opencode, gemini]\n" + lib, Skills: "lib/group/a"},
		{Name: "the other does not search a dependency", Config: "agents: [opencode, spec]\n" + lib, Skills: "lib/node_modules/x/a"},
		{Name: "the other is given no folder that has it", Config: "agents: [gemini, spec]", Skills: ".gemini/skills/a"},
		{Name: "it is listed, and a permission refuses it", Config: "agent: claude", Skills: own, Files: files{".claude/settings.json": `{"permissions": {"deny": ["Skill(a)"]}}`}},
		{Name: "a setting hides it", Config: "agent: claude", Skills: own, Files: files{".claude/settings.json": `{"skillOverrides": {"a": "off"}}`}},
		{Name: "sub-agents", Config: "agent: claude", Skills: own, Files: files{
			".claude/agents/plain.md": subagent("plain", ""), ".claude/agents/reader.md": subagent("reader", "tools: Read"), ".claude/agents/eager.md": subagent("eager", "skills: [a]"),
		}},
		{Name: "a hidden skill is no sub-agent's loss", Config: "agent: claude", Files: files{own + "/SKILL.md": forUser, ".claude/agents/reader.md": subagent("reader", "tools: Read")}},
		{Name: "it overrides a sound copy", Config: "sources: [base, lib]", Skills: "base/a lib/a"},
		{Name: "a copy is dropped", Config: "sources: [base, lib]", Skills: "lib/a", Files: files{"base/a/SKILL.md": unnamed}},
		{Name: "no copy loads", Config: lib, Files: files{"lib/a/SKILL.md": unnamed}},
		{Name: "a link leads nowhere", Config: lib, Files: files{"lib/a/SKILL.md": fixture.Skill("a", "Does a.") + "[Guide](guide.md)"}},
		{Name: "the folder has another name", Config: lib, Files: files{"lib/b/SKILL.md": fixture.Skill("a", "Does a.")}},
		{Name: "a namesake", Config: "sources: [base, lib]", Skills: "base/a lib/A"},
		{Name: "the settings are damaged", Config: "agent: claude", Skills: own, Files: files{".claude/settings.json": "{"}},
		{Name: "a source is missing", Config: "sources: [gone, lib]", Skills: "lib/a"},
		{Name: "it needs programs", Config: lib, Variables: files{"PATH": "$TOP/work/bin"}, Files: files{
			"bin/here": "", "lib/a/SKILL.md": fixture.Skill("a", "Does a.\nmetadata: {openclaw: {requires: {bins: [here, absent]}}}"),
		}},
	}, func(out *golden.File, s scene.Scene) {
		one := s.Load(t)[0]
		e, err := New(one.Setup).Explain(t.Context(), one.Snapshot, one.Snapshot.Group("a").Lead(), match.NewIndex(one.Snapshot), nil)
		fixture.Must(t, err)
		out.Add("files are fine:", e.FilesAreFine(), struct {
			Settings, Namesakes, Diffs int
			MissingPrograms            []string
		}{len(e.Settings), len(e.Namesakes), len(e.Diffs), append([]string(nil), e.MissingPrograms...)})
		for _, f := range e.Fates {
			out.Add(f.Agent.Name, f.Outcome, f.Cause, struct {
				IsSupposed, LacksBudget bool
				Subagents               []SubagentFate
			}{f.IsSupposed, f.LacksBudget, f.Subagents})
		}
	})
}

func TestAnyDoubtKeepsTheFilesFromBeingCalledFine(t *testing.T) {
	snapshot := scene.Scene{Skills: "skills/a"}.LayOut(t).Load(t)[0].Snapshot
	problem := func(severity rules.Severity) []Problem {
		return []Problem{{Finding: &loader.Finding{Severity: severity}}}
	}
	for _, c := range []struct {
		Explanation
		want bool
	}{
		{Explanation{Problems: problem(rules.Note), Fates: []Fate{{Outcome: loader.Overridden}}}, true},
		{Explanation{Problems: problem(rules.Warning)}, false},
		{Explanation{Doubt: errors.New("incomplete")}, false},
		{Explanation{Stale: "not in the cached list"}, false},
	} {
		c.Snapshot, c.Group = snapshot, snapshot.Group("a")
		fixture.Equal(t, fmt.Sprint(c.Problems, c.Doubt, c.Stale), c.FilesAreFine(), c.want)
	}
}

func TestAnExplanationKeepsToItsLimits(t *testing.T) {
	s := scene.Scene{Files: files{}}
	for i := range mostCopies + 1 {
		s.Files[fmt.Sprintf("lib/%03d/a/SKILL.md", i)] = fixture.Skill("a", "Does a.")
	}
	for i := range mostNamesakes + 1 {
		s.Files[fmt.Sprint("more/", i, "/a/SKILL.md")] = fixture.Skill(fmt.Sprint("b", i), "Does b.")
	}
	s.Flags.Sources = []string{"more/*", "lib/*"}
	snapshot := s.LayOut(t).Load(t)[0].Snapshot
	copies := snapshot.Group("a").Copies
	for chosen, diffs := range map[int]int{1: mostDiffs, 100: mostDiffs + 1} {
		e := NewExplanation(snapshot, copies[chosen])
		fixture.Equal(t, "copies, namesakes and diffs", [3]int{len(e.Copies), len(e.Namesakes), len(e.Rivals())}, [3]int{mostCopies, mostNamesakes, diffs})
	}
}

func TestTheColumnsOfASurvey(t *testing.T) {
	scene.Check(t, []scene.Scene{
		{Name: "named agents, each once", Config: "agents: [gemini@0.61.0, claude]", Skills: ".gemini/skills/a", Args: []string{"gemini", "codex", "claude", "codex"}},
		{Name: "profiles", Config: "profiles:\n  one: {sources: [base]}\n  two: {sources: [team], agent: spec}", Skills: "base/a team/b"},
		{Name: "a sub-agent and a plugin", Config: "agents: [claude]", Skills: ".claude/skills/a skills/b", Files: files{
			".claude/agents/reader.md": subagent("reader", "tools: Read"), ".claude-plugin/plugin.json": `{"name": "kit"}`,
		}},
	}, func(out *golden.File, s scene.Scene) {
		surveyor := New(s.Load(t)[0].Setup)
		survey, err := surveyor.Profiles(t.Context(), new(tokens.Counter))
		if s.Args != nil {
			survey, err = surveyor.Agents(t.Context(), new(tokens.Counter), nil, s.Args...)
		}
		fixture.Must(t, err)
		out.Add("of the project:", survey.OfProject())
		for i, column := range survey.Columns {
			out.Add(column.Agent.Name, column.Profile, "lists", len(column.Listed), "applies:", survey.Agents[i].Reason)
			if survey.OfProfiles {
				out.Add(" ", survey.Rows[0].Name, surveyor.Cause(t.Context(), survey, &survey.Rows[0], i).Message)
			}
		}
	})
}

func TestANameIsLookedForUnderOtherAgents(t *testing.T) {
	s := scene.Scene{Skills: ".gemini/skills/far .claude/skills/near"}.LayOut(t)
	for _, c := range []struct {
		config.Options
		name, want string
	}{
		{config.Options{Agent: "claude"}, "far", "gemini"}, {config.Options{Agent: "claude"}, "absent", ""}, {config.Options{Agent: "claude,gemini"}, "far", ""},
		{config.Options{Agent: "claude", Sources: []string{".gemini/skills"}}, "far", ""},
	} {
		s.Flags = c.Options
		got := ""
		if snapshot := New(s.Load(t)[0].Setup).Elsewhere(t.Context(), c.name); snapshot != nil {
			got = snapshot.Agent.Name
		}
		fixture.Equal(t, c.name+" beside "+c.Agent, got, c.want)
	}
}

func TestProblemsThatTheCopiesShowAreMarked(t *testing.T) {
	all := scene.Scene{Config: "agents: [gemini, claude]\ndisable: [vague-description]", Files: files{
		".gemini/skills/a/SKILL.md": unnamed, ".agents/skills/a/SKILL.md": fixture.Skill("a", "Does a."),
	}}.LayOut(t).Load(t)
	problems, err := all[0].Project.Problems(t.Context(), all, project.Filter{})
	fixture.Must(t, err)
	for _, shows := range []bool{true, false} {
		var got []string
		for _, p := range ProblemsOf(problems, all[0].Setup, all[0].Snapshot.Group("a"), shows) {
			got = append(got, fmt.Sprint(p.Rule, " ", p.File, " ", p.Under, " ", p.IsShown))
		}
		fixture.Equal(t, "problems", got, []string{
			fmt.Sprint("missing-field .gemini/skills/a/SKILL.md Gemini CLI ", shows), "not-shared .agents/skills/a/SKILL.md Claude Code false",
		})
	}
}

func TestALongTextIsCountedFromItsOpening(t *testing.T) {
	words := strings.Repeat(" one", 500)
	spent := sampler{bytesCounted: 256 << 10}
	fixture.Equal(t, "counts", []int{spent.count(""), spent.count(words + strings.Repeat("1 ", 1000))}, []int{0, 1000})
}

func TestSetupsThatAreLoadedAreNotReadAgain(t *testing.T) {
	s := scene.Scene{Config: "agents: [claude, opencode]", Skills: ".claude/skills/a"}.LayOut(t)
	all := s.Load(t)
	fixture.Write(t, s.Path("."), files{".claude/skills/a/SKILL.md": ""})
	fates, err := New(all[0].Setup, all[1]).Fates(t.Context(), all[0].Snapshot, &all[0].Snapshot.Copies[0])
	fixture.Must(t, err)
	fixture.Equal(t, "OpenCode's copy is the one that was loaded", fates[1].Copy == &all[1].Snapshot.Copies[0], true)
}

func TestASkillOfAnotherAgentGetsThatAgentsFateToo(t *testing.T) {
	surveyor := New(scene.Scene{Config: "agent: claude", Skills: ".gemini/skills/a"}.LayOut(t).Load(t)[0].Setup)
	snapshot := surveyor.Elsewhere(t.Context(), "a")
	fates, err := surveyor.Fates(t.Context(), snapshot, &snapshot.Copies[0])
	fixture.Must(t, err)
	var got []string
	for _, f := range fates {
		got = append(got, fmt.Sprint(f.Agent.Name, " ", f.Outcome))
	}
	fixture.Equal(t, "fates", got, []string{"claude not-found", "gemini listed"})
}

func TestATrialOrderHoldsOnlyForAgentsWithTheSameSources(t *testing.T) {
	setup := scene.Scene{Config: "agent: deepagents", Skills: ".agents/skills/a skills/a .gemini/skills/b"}.LayOut(t).Load(t)[0].Setup
	survey, err := New(setup).Agents(t.Context(), new(tokens.Counter), []int{0}, "spec", "gemini")
	fixture.Must(t, err)
	var copies []int
	for _, column := range survey.Columns {
		copies = append(copies, len(column.Copies))
	}
	fixture.Equal(t, "copies under each agent", copies, []int{1, 1, 2})
}
