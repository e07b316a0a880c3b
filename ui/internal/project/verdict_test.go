package project_test

import (
	"strings"
	"testing"

	"github.com/skillscope/skillscope/loader/rules"
	"github.com/skillscope/skillscope/ui/internal/fixture"
	"github.com/skillscope/skillscope/ui/internal/fixture/golden"
	"github.com/skillscope/skillscope/ui/internal/fixture/scene"
	"github.com/skillscope/skillscope/ui/internal/project"
	"github.com/skillscope/skillscope/ui/internal/project/config"
)

type (
	files = map[string]string
	flags = config.Options
)

const (
	both = "agents: [claude, codex]"
	// unnamed loads under Claude Code and Codex, and is dropped by most others.
	unnamed = "---\ndescription: Does it.\n---\nDo it.\n"
	forUser = "---\nname: a\ndescription: Does a.\ndisable-model-invocation: true\n---\nDo it.\n"
	plugin  = `{"name": "kit", "version": "1.0.0"}`
)

func judge(t *testing.T, all []project.Loaded, filter project.Filter) *project.Problems {
	t.Helper()
	problems, err := all[0].Project.Problems(t.Context(), all, filter)
	fixture.Must(t, err)
	return problems
}

// describeSharing writes each gap, with the agents that it holds for and what would close it.
func describeSharing(t *testing.T) func(*golden.File, scene.Scene) {
	return func(out *golden.File, s scene.Scene) {
		all := s.Load(t)
		problems := judge(t, all, project.Filter{})
		fixture.Equal(t, s.Name+": unread", problems.Unread, nil)
		if all[0].Settings.Profiles == nil {
			out.Add("disputed:", project.Disputed(t.Context(), all))
		}
		for _, p := range problems.Problems {
			if p.Rule == rules.NotShared || p.Rule == rules.Uncovered {
				out.Add(p.Severity, p.Rule, p.Path, []string{problems.Under(p)}, "\n"+problems.Message(p), "\n"+p.Fix)
			}
		}
		for _, sharing := range problems.Sharing {
			for _, gap := range sharing.Gaps {
				changes, doubt := sharing.Changes(t.Context(), gap)
				out.Add("changes:", changes, doubt)
				if guess := sharing.Guess(gap); guess != nil {
					out.Add("guess:", guess.Error())
				}
			}
			for _, obstacle := range sharing.Obstacles(t.Context(), sharing.Gaps) {
				out.Add("obstacle:", obstacle.Name.Agent, "would drop", len(obstacle.Copies), "from", obstacle.Copies[0].Path)
			}
		}
	}
}

func TestSkillsThatOneAgentLacks(t *testing.T) {
	const a, repository = ".claude/skills/a", ".git/HEAD"
	scene.Check(t, []scene.Scene{
		{Name: "each has a skill that the other lacks", Config: both, Skills: a + " .agents/skills/b"},
		{Name: "the agents are only guessed", Skills: a + " .codex/skills/b"},
		{Name: "two files with one name are shared", Config: both, Skills: a + " .agents/skills/a"},
		{Name: "a link shares it", Config: both, Skills: a, Links: files{".agents/skills/a": "../../" + a}},
		{Name: "two agents need the same link", Config: "agents: [claude, codex, gemini]", Skills: a},
		{Name: "only-for excuses one skill", Config: both + "\nonly-for: {a: claude}", Skills: a + " .claude/skills/b"},
		{Name: "an agent with no folders takes no part", Config: "agents: [claude, spec]", Skills: a + " skills/b"},
		{Name: "no agent has folders", Config: "agents: [deepagents, spec]", Skills: a + " skills/b"},
		{Name: "personal skills and commands do not count", Config: both, Skills: "~/.claude/skills/a", Files: files{".claude/commands/c.md": unnamed}},
		{Name: "the home is no project", Flags: flags{Agent: "claude,codex"}, Dir: "~", Skills: "~/.claude/skills/a"},
		{Name: "a link to a skill outside the project", Config: both, Skills: "../other/a", Links: files{a: "$TOP/other/a"}},
		{Name: "a skill inside a skill", Config: both, Skills: a + " .agents/skills/a .agents/skills/a/inner"},
		{Name: "a skill in a group", Config: both, Skills: ".agents/skills/group/b"},
		{Name: "a parked skill", Config: both, Skills: ".claude/skills/_old .claude/skills/a.bak .gemini/skills/b.disabled"},
		{Name: "git ignores two skills", Config: both, Git: true, Skills: a + " .claude/skills/b .gemini/skills/c", Files: files{".gitignore": a + "\n.gemini/skills/c\n"}},
		{Name: "git ignores the folder for the link", Config: both, Git: true, Skills: a, Files: files{".gitignore": ".agents/\n"}},
		{Name: "the link's name is taken", Config: both, Skills: a, Files: files{".agents/skills/a/notes.txt": ""}},
		{Name: "the folder for the link leads out", Config: both, Skills: a, Files: files{"../other/x": ""}, Links: files{".agents/skills": "$TOP/other"}},
		{Name: "the other agent would drop two files", Config: "agents: [claude, gemini]", Skills: ".claude/skills/c", Files: files{a + "/SKILL.md": unnamed, ".claude/skills/b/SKILL.md": unnamed}},
		{Name: "it would drop one, and is only guessed", Files: files{a + "/SKILL.md": unnamed, ".gemini/settings.json": "{}"}},
		{Name: "the other agent drops its own copy", Config: "agents: [claude, gemini]", Skills: a, Files: files{".gemini/skills/a/SKILL.md": unnamed}},
		{Name: "the only agent that has it drops it", Config: "agents: [claude, gemini]", Files: files{".gemini/skills/a/SKILL.md": unnamed}},
		{Name: "the better of an agent's two copies counts", Config: "agents: [claude, gemini]", Skills: a + " .claude/skills/b .gemini/skills/a .agents/skills/b", Files: files{".agents/skills/a/SKILL.md": unnamed, ".gemini/skills/b/SKILL.md": unnamed}},
		{Name: "the link leads to the copy that wins", Config: "agents: [claude, gemini]", Skills: ".gemini/skills/a .agents/skills/a .agents/skills/b", Files: files{".gemini/skills/b/SKILL.md": unnamed}},
		{Name: "a hidden folder inside an agent's own is no package", Config: "agents: [claude]", Skills: ".config/.gemini/skills/a"},
		{Name: "every agent is given the same sources", Config: "agents: [claude, gemini]\nsources: [lib, ../other]", Skills: "lib/b", Files: files{"lib/a/SKILL.md": unnamed, "../other/c/SKILL.md": unnamed}},
		{Name: "a package's skill is linked at the root", Config: both, Skills: "web/" + a, Files: files{repository: ""}},
		{Name: "namesakes are linked within their packages", Config: both, Skills: "web/" + a + " api/" + a, Files: files{repository: ""}},
		{Name: "each finds it when started in the package", Config: both, Skills: "web/" + a + " web/.agents/skills/a", Files: files{repository: ""}},
		{Name: "the root has a link to a package's skill", Config: both, Skills: "web/" + a, Files: files{repository: ""}, Links: files{a: "../../web/" + a}},
		{Name: "started in a package", Config: both, Dir: "web", Skills: a + " web/.agents/skills/b", Files: files{repository: ""}},
		{Name: "samples and other projects are left out", Config: both, Skills: "examples/x/" + a + " own/" + a + " clone/" + a, Files: files{repository: "", "own/.skillscope.yaml": "version: 1", "clone/.git/HEAD": ""}},
	}, describeSharing(t))
}

func TestSkillsThatOneAgentHides(t *testing.T) {
	const a, side, off = ".claude/skills/a/SKILL.md", ".claude/skills/a/agents/openai.yaml", `{"skillOverrides": {"a": "off"}}`
	linked := files{".agents/skills/a": "../../.claude/skills/a"}
	scene.Check(t, []scene.Scene{
		{Name: "by its frontmatter", Config: both, Files: files{a: forUser}, Links: linked},
		{Name: "the other agent has a copy of its own", Config: both, Skills: ".agents/skills/a", Files: files{a: forUser}},
		{Name: "the side file lacks a line feed", Config: both, Files: files{a: forUser, side: "interface: {}"}, Links: linked},
		{Name: "the side file has CRLF", Config: both, Files: files{a: forUser, side: "interface: {}\r\n"}, Links: linked},
		{Name: "the side file is empty", Config: both, Files: files{a: forUser, side: ""}, Links: linked},
		{Name: "the side file has a policy", Config: both, Files: files{a: forUser, side: "policy: {}\n"}, Links: linked},
		{Name: "the side file has two documents", Config: both, Files: files{a: forUser, side: "a: b\n---\nc: d\n"}, Links: linked},
		{Name: "the side file lies behind a link", Config: both, Files: files{a: forUser, "shared/x": ""}, Links: files{".agents/skills/a": "../../.claude/skills/a", ".claude/skills/a/agents": "$TOP/work/shared"}},
		{Name: "the other agent has no side file", Config: "agents: [claude, opencode]", Files: files{a: forUser}},
		{Name: "no agent offers it", Config: both, Files: files{a: forUser}},
		{Name: "the agent that lacks it would hide it", Config: both, Files: files{".agents/skills/a/SKILL.md": forUser}},
		{Name: "and the one that has it cannot hide it", Config: "agents: [claude, gemini]", Files: files{".agents/skills/a/SKILL.md": forUser}},
		{Name: "by the project's settings", Config: both, Skills: ".claude/skills/a", Files: files{".claude/settings.json": off}, Links: linked},
		{Name: "by local settings", Config: both, Skills: ".claude/skills/a", Files: files{".claude/settings.local.json": off}, Links: linked},
		{Name: "by the user's settings", Config: both, Skills: ".claude/skills/a", Files: files{"~/.claude/settings.json": off}, Links: linked},
		{Name: "by the user's settings, with named sources", Config: both + "\nsources: [lib]", Skills: "lib/a", Files: files{"~/.claude/settings.json": off}},
		{Name: "by the budget", Config: both, Skills: ".claude/skills/a", Links: linked, Variables: files{"SLASH_COMMAND_TOOL_CHAR_BUDGET": "1"}},
	}, describeSharing(t))
}

func TestSkillsThatNothingReads(t *testing.T) {
	const profiles = "profiles:\n  one: {sources: [lib]}\n  two: {sources: [more]}"
	scene.Check(t, []scene.Scene{
		{Name: "another agent's folder, and skills", Config: "agents: [claude]", Skills: ".gemini/skills/a skills/b docs/c web/skills/d"},
		{Name: "one agent is named, of perhaps several", Config: "agent: claude", Skills: ".gemini/skills/a"},
		{Name: "the agent is guessed", Skills: ".claude/skills/a skills/b"},
		{Name: "a misspelt folder", Config: "agents: [claude]", Skills: ".claude/skill/a claude/skills/b .other/skill/c"},
		{Name: "skills belongs to a plugin", Config: both, Skills: "skills/a", Files: files{".claude-plugin/plugin.json": plugin}},
		{Name: "a link that leads out of the project", Config: "agents: [claude]", Skills: "../other/a", Links: files{"skills/a": "$TOP/other/a"}},
		{Name: "another profile may have it", Config: "profiles:\n  one: {agents: [claude]}", Skills: ".gemini/skills/a"},
		{Name: "the configuration lists the sources", Config: "sources: [lib]", Skills: "lib/a more/b more/c d .claude/skills/e"},
		{Name: "the rule is off", Config: "sources: [lib]\ndisable: [uncovered]", Skills: "lib/a more/b"},
		{Name: "sources are typed", Config: "sources: [lib]", Flags: flags{Sources: []string{"lib"}}, Skills: "lib/a more/b"},
		{Name: "a source links to it", Config: "sources: [lib]", Skills: "more/a more/b only/c", Links: files{"lib/a": "../more/a", "lib/c": "../only/c"}},
		{Name: "below and beside the root", Config: "root: app\nsources: [/lib]", Skills: "app/lib/a app/more/b beside/c"},
		{Name: "any profile covers it", Config: profiles, Skills: "lib/a more/b rest/c"},
		{Name: "also one that the flags leave out", Config: profiles, Flags: flags{Profile: "one", Agent: "spec,deepagents"}, Skills: "lib/a more/b"},
		{Name: "the search starts at the configuration", Dir: "app", Skills: "app/lib/a app/more/b beside/c", Files: files{".git/HEAD": "", "app/.skillscope.yaml": "version: 1\nsources: [lib]"}},
		{Name: "a source is not on disk", Config: "sources: [lib, /m/]\nmounts: {/m/: 'state:s.json'}", Skills: "lib/a more/b", Files: files{"s.json": `{"files": {}}`}},
		{Name: "the home is not searched", Dir: "~", Skills: "~/lib/a ~/more/b", Files: files{"~/.skillscope.yaml": "version: 1\nsources: [lib]"}},
		{Name: "five levels down, and six", Config: "sources: [lib]", Skills: "lib/a 1/2/3/4/5/b 1/2/3/4/5/6/c"},
	}, describeSharing(t))
}

func TestEachFaultIsShownOnce(t *testing.T) {
	const linking = "---\nname: a\ndescription: Does a.\n---\nRead [the guide](references/guide.md).\n\nRun `scripts/go.sh` now.\n"
	scene.Check(t, []scene.Scene{
		{Name: "a broken override", Config: "sources: [base, team]", Skills: "base/a", Files: files{"team/a/SKILL.md": unnamed}},
		{Name: "an override that is ignored", Config: "sources: [base, team]", Skills: "base/a", Files: files{"team/a/skill.md": fixture.Skill("a", "Does a.")}},
		{Name: "its rule is off", Config: "sources: [base, team]\ndisable: [broken-override]", Skills: "base/a", Files: files{"team/a/SKILL.md": unnamed}},
		{Name: "missing files", Config: "sources: [lib]", Files: files{"lib/a/SKILL.md": linking}},
		{Name: "a missing file above a broken link", Config: "sources: [lib]", Files: files{"lib/a/scripts/other.sh": "", "lib/a/SKILL.md": fixture.Skill("a", "Does a.") + "Run `scripts/go.sh` first.\n\n[Guide](guide.md)\n"}},
		{Name: "the rule of its cause is off", Config: "sources: [base, team]\ndisable: [missing-field]", Skills: "base/a", Files: files{"team/a/SKILL.md": unnamed}},
		{Name: "under one of two agents", Config: "sources: [lib]\nagents: [claude, gemini]", Files: files{"lib/a/SKILL.md": unnamed}},
		{Name: "under one of two releases", Config: "sources: [lib]\nagents: [deepagents@0.4.12, deepagents@0.7.8]", Files: files{"lib/a/SKILL.md": unnamed}},
		{Name: "under one of two profiles", Config: "profiles:\n  one: {sources: [lib]}\n  two: {sources: [more]}", Skills: "more/b", Files: files{"lib/a/SKILL.md": unnamed}},
	}, func(out *golden.File, s scene.Scene) {
		s.Flags.Disable = []string{"vague-description"}
		all := s.Load(t)
		problems := judge(t, all, project.Filter{})
		for _, p := range problems.Problems {
			out.Add("found:", p.Rule, p.Path, p.Line)
		}
		for _, p := range problems.Folded() {
			out.Add("shown:", p.Severity, p.Rule, p.Line)
			if p.Severity == rules.Error {
				out.Add(" ", problems.Message(p))
			}
		}
		own := project.OwnProblems(all[0])
		out.Add("the first set-up alone:", len(own.Problems), own.Failures)
	})
}

// Args are the files that have changed.
func TestTheFindingsThatSomeFilesConcern(t *testing.T) {
	library := func(name string, changed ...string) scene.Scene {
		return scene.Scene{
			Name: name, Args: changed, Config: "sources: [base, team, gone]", Skills: "base/c loose/d loose/e",
			Files: files{"base/a/SKILL.md": unnamed, "base/a/notes.txt": "", "team/a/SKILL.md": unnamed, "team/b/SKILL.md": unnamed, "README.md": ""},
		}
	}
	shared := func(name string, changed ...string) scene.Scene {
		return scene.Scene{
			Name: name, Args: changed, Config: both, Skills: ".claude/skills/a .claude/skills/b", Variables: files{"SLASH_COMMAND_TOOL_CHAR_BUDGET": "1"},
			Files: files{".claude/settings.json": "{}"},
		}
	}
	scene.Check(t, []scene.Scene{
		library("none"), library("a file of no skill", "README.md"), library("a sound skill", "base/c/SKILL.md"),
		library("a skill's own file", "team/b/SKILL.md"), library("a supporting file of one of two copies", "base/a/notes.txt"),
		library("a source's folder", "team"), library("the configuration", ".skillscope.yaml"), library("the whole project", "."),
		library("a file in a source that is missing", "gone/x/SKILL.md"),
		library("a skill that no source reaches", "loose/e/SKILL.md"), library("the folder of such a skill", "loose/e"),
		shared("a file of no skill, with two agents", "README.md"), shared("a skill that one agent lacks", ".claude/skills/b/SKILL.md"),
		shared("a link that has gone", ".agents/skills/a"), shared("one agent's settings", ".claude/settings.json"),
		shared("settings that have been deleted", ".claude/settings.local.json"),
		{
			Name: "settings that hide a skill which the other agent offers", Args: []string{".claude/settings.json"}, Config: both, Skills: ".claude/skills/a .agents/skills/a",
			Files: files{".claude/settings.json": `{"skillOverrides": {"a": "off"}}`},
		},
		{Name: "a link to a file", Args: []string{"lib/a/SKILL.md"}, Config: "sources: [lib]", Files: files{"texts/a.md": unnamed, "lib/b/SKILL.md": unnamed}, Links: files{"lib/a/SKILL.md": "../../texts/a.md"}},
		{Name: "the folder that holds such a link", Args: []string{"lib"}, Config: "sources: [lib]", Files: files{"texts/a.md": unnamed}, Links: files{"lib/a/SKILL.md": "../../texts/a.md"}},
	}, func(out *golden.File, s scene.Scene) {
		problems := judge(t, s.Load(t), project.Filter{Files: s.Args, OnlyFiles: true})
		for _, p := range problems.Problems {
			if p.Severity != rules.Note {
				out.Add(p.Rule, p.Path)
			}
		}
		out.Add("elsewhere:", problems.Elsewhere, "unread:", problems.Unread)
	})
}

func TestTheProblemsOfOneSkill(t *testing.T) {
	s := scene.Scene{
		Config: "sources: [lib]\ndisable: [vague-description]", Skills: "loose/c loose/d", Files: files{"lib/a/SKILL.md": unnamed, "lib/b/SKILL.md": unnamed},
	}.LayOut(t)
	problems := judge(t, s.Load(t), project.Filter{})
	for _, c := range []struct{ name, file, want string }{
		{"a", "", "lib/a/SKILL.md"}, {"x", "lib/b/SKILL.md", "lib/b/SKILL.md"}, {"x", "loose/c/SKILL.md", "loose/c/SKILL.md"}, {"x", "", ""},
	} {
		var paths []string
		for _, p := range problems.About(c.name, map[string]bool{s.Path(c.file): true}) {
			paths = append(paths, strings.TrimPrefix(p.Path, s.Path(".")+"/"))
		}
		fixture.Equal(t, c.name+" "+c.file, strings.Join(paths, " "), c.want)
	}
	for file, want := range map[string]bool{"lib/a": true, "lib/z": false, "loose/d": true, "other/d": false} {
		fixture.Equal(t, "reports "+file, problems.Reports(s.Path(file+"/SKILL.md")), want)
	}
}

func TestTokensAreCountedOnlyForABudget(t *testing.T) {
	for _, c := range []struct {
		budget          int
		spares, isTaken bool
	}{{0, false, false}, {1, false, true}, {1, true, false}} {
		s := scene.Scene{Skills: "skills/a", Flags: flags{MaxTokens: c.budget}}.LayOut(t)
		problems := judge(t, s.Load(t), project.Filter{NoBudget: c.spares})
		fixture.Equal(t, "counted, and failed", [2]bool{problems.Costs[0] != nil, len(problems.Failures) > 0}, [2]bool{c.isTaken, c.isTaken})
	}
}

func TestDeletionsThatBearOnTheSkills(t *testing.T) {
	for deleted, want := range map[string]bool{"README.md": false, "other/b/SKILL.md": true, ".claude/skills/a/notes.txt": true, ".claude/settings.json": true} {
		s := scene.Scene{
			Config: "agent: claude", Skills: ".claude/skills/a other/b", Git: true, Then: files{deleted: ""},
			Files: files{"README.md": "", ".claude/skills/a/notes.txt": "", ".claude/settings.json": "{}"},
		}.LayOut(t)
		fixture.Equal(t, deleted, s.Load(t)[0].HasDeletions(t.Context()), want)
	}
}

func TestFaultsOfAnEarlierCommitDoNotCount(t *testing.T) {
	s := scene.Scene{Config: "sources: [lib]", Files: files{"lib/a/SKILL.md": unnamed}}.LayOut(t)
	earlier := s.Load(t)
	fixture.Write(t, s.Path("."), files{"lib/b/SKILL.md": unnamed})
	problems := judge(t, s.Load(t), project.Filter{Earlier: earlier})
	fixture.Equal(t, "new errors and old ones", [2]int{problems.Errors, problems.Old}, [2]int{1, 1})
	fixture.Equal(t, "the new one", problems.Problems[0].Path, s.Path("lib/b/SKILL.md"))
}
