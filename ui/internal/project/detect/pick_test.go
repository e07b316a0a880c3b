package detect_test

import (
	"errors"
	"slices"
	"testing"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/ui/internal/fixture"
	"github.com/skillscope/skillscope/ui/internal/fixture/golden"
	"github.com/skillscope/skillscope/ui/internal/fixture/scene"
	"github.com/skillscope/skillscope/ui/internal/project/config"
	"github.com/skillscope/skillscope/ui/internal/project/detect"
)

type (
	files = map[string]string
	flags = config.Options
)

func TestWhichAgentsAreChosen(t *testing.T) {
	const own, personal, js = ".claude/skills/a", "~/.claude/skills/a", `{"devDependencies": {"deepagents": "1"}}`
	repository := files{".git/HEAD": ""}
	scene.Check(t, []scene.Scene{
		{Name: "the demo", Skills: own, Flags: flags{Demo: true}},
		{Name: "an install", Skills: own, Flags: flags{Install: "x"}},
		{Name: "a root", Skills: own, Flags: flags{Root: "."}},
		{Name: "a mount", Skills: own, Flags: flags{Mounts: []string{"/m/=."}}},
		{Name: "a kind of paths", Skills: own, Flags: flags{Paths: "real"}},
		{Name: "a template, with a library", Skills: own, Files: files{"package.json": js}, Flags: flags{Template: "t"}},
		{Name: "two libraries", Files: files{"package.json": js, "Pipfile": "[packages]\ndeepagents = '*'"}},
		{Name: "an optional dependency", Skills: own, Files: files{"pyproject.toml": "[project.optional-dependencies]\nai = ['deepagents']"}},
		{Name: "a requirement that starts with a sign", Skills: own, Files: files{"requirements-dev.txt": "#deepagents\n"}},
		{Name: "a folder that holds skills", Skills: "a", Files: files{"CLAUDE.md": ""}},
		{Name: "a skill's own folder", Skills: ".", Files: files{"CLAUDE.md": ""}},
		{Name: "that, with an agent's folder", Skills: "a " + own},
		{Name: "a package of a repository", Skills: "web/" + own, Files: repository},
		{Name: "a package, with no repository", Skills: "web/" + own},
		{Name: "a package, beside skills", Skills: "skills/b web/" + own, Files: repository},
		{Name: "a package, beside an agent's folder", Skills: ".gemini/skills/b web/" + own, Files: repository},
		{Name: "a sample", Skills: "examples/" + own, Files: repository},
		{Name: "a package of a home that is a repository", Dir: "~", Skills: "~/web/.gemini/skills/a", Files: files{"~/.git/HEAD": ""}},
		{Name: "the shared folder alone", Skills: own + " .agents/skills/b"},
		{Name: "the shared folder in a package", Skills: own + " web/.agents/skills/b"},
		{Name: "the shared folder with its instructions", Skills: ".agents/skills/b", Files: files{"AGENTS.md": ""}},
		{Name: "which another agent reads", Skills: ".agents/skills/b", Files: files{"AGENTS.md": "", ".gemini/settings.json": "{}"}},
		{Name: "a dependency goes before an install", Skills: own + " .gemini/skills/a .codex/skills/a", Files: files{
			"package.json": `{"dependencies": {"@google/gemini-cli": "1"}}`, "node_modules/@openai/codex/package.json": `{"name": "@openai/codex", "version": "0.177.3"}`,
		}},
		{Name: "personal skills", Skills: personal},
		{Name: "personal skills, and the project has skills", Skills: personal, Files: files{"skills/x": ""}},
		{Name: "personal skills, and skills that it would not find", Skills: personal + " docs/lib/b"},
		{Name: "the same, at home", Dir: "~", Skills: "../moved/skills/a ~/docs/lib/b", Variables: files{"CODEX_HOME": "$TOP/moved"}},
		{Name: "own skills go before settings", Skills: "~/.gemini/skills/a", Files: files{"~/.claude/settings.json": `{"skillOverrides": {}}`}},
		{Name: "skills in a moved home are its own", Skills: "../moved/skills/a", Files: files{"~/.claude/settings.json": `{"skillOverrides": {}}`}, Variables: files{"CODEX_HOME": "$TOP/moved"}},
		{Name: "settings go before a borrowed folder", Skills: "~/.agents/skills/a", Files: files{"~/.codex/x": "", "~/.gemini/settings.json": `{"skills": {}}`}},
		{Name: "a borrowed folder goes before an empty one", Skills: "~/.agents/skills/a", Files: files{"~/.claude/skills/.keep": "", "~/.gemini/x": ""}},
		{Name: "a misspelt folder", Files: files{"~/.claude/settings.json": "{}", "~/.gemini/skill/x": ""}},
		{Name: "an agent that has nothing about skills", Files: files{"~/.claude/settings.json": "{}"}},
	}, func(out *golden.File, s scene.Scene) {
		read, err := config.Read(s.Flags, s.Machine(), false)
		fixture.Must(t, err)
		agents, err := detect.Choose(t.Context(), read.Settings(""), s.Machine())
		out.Add(agents, err)
		if proposed := detect.Proposed(t.Context(), s.Machine(), agents.Names); !slices.Equal(proposed, agents.Names) {
			out.Add("proposed:", proposed)
		}
	})
}

func TestWhichReleaseApplies(t *testing.T) {
	gemini := func(version string) files {
		return files{"node_modules/@google/gemini-cli/package.json": `{"name": "@google/gemini-cli", "version": "` + version + `"}`}
	}
	scene.Check(t, []scene.Scene{
		{Name: "the installed one", Files: gemini("0.61.0"), Args: []string{"gemini"}},
		{Name: "an install whose version is no release", Files: gemini("next"), Args: []string{"gemini"}},
		{Name: "a pinned one that is installed", Files: gemini("0.61.0"), Args: []string{"gemini@0.61.0"}},
		{Name: "a pinned one that is not", Files: gemini("0.61.0"), Args: []string{"gemini@0.72.0"}},
		{Name: "a pinned one, with no install", Args: []string{"gemini@0.61.0"}},
		{Name: "--install is wrong for the first agent", Args: []string{"deepagents@0.7.8"}, Flags: flags{Install: "nowhere"}},
		{Name: "--install is wrong for the second", Args: []string{"claude", "deepagents@0.7.8"}, Flags: flags{Install: "nowhere"}},
	}, func(out *golden.File, s scene.Scene) {
		choice, err := detect.Agents{Names: s.Args}.Release(s.Args[len(s.Args)-1], s.Flags.Install, s.Machine())
		out.Add(choice.Install, choice.Notices, err)
		out.Add("its rules are those of 0.61.0:", choice.Agent.Version == "0.61.0")
		out.Add("its own files:", choice.Environment(loader.Environment{SitePackages: "stale"}).SitePackages)
	})
}

func TestABareNameStandsForThePinnedRelease(t *testing.T) {
	agents := detect.Agents{Names: []string{"gemini@0.61.0", "deepagents@0.7.8", "deepagents"}}
	for name, want := range map[string]string{"": "gemini@0.61.0", "gemini": "gemini@0.61.0", "deepagents": "deepagents", "codex": "codex"} {
		fixture.Equal(t, name, agents.Spec(name), want)
	}
	fixture.Equal(t, "titles", detect.Titles("gemini@0.61.0", "deepagents@0.7.8", "deepagents@0.6.2"), "Gemini CLI, deepagents 0.7.8, deepagents 0.6.2")
}

func TestWhyAnAgentApplies(t *testing.T) {
	s := scene.Scene{Files: files{"CLAUDE.md": "", "~/.gemini/x": ""}, Variables: files{"CODEX_HOME": "$TOP/moved"}}.LayOut(t)
	reasons := map[string]string{}
	for _, presence := range detect.All(s.Machine(), detect.Installed{Agent: parse(t, "spec")}) {
		reasons[presence.Agent.Name] = presence.Reason
	}
	for name, want := range map[string]string{"claude": "found CLAUDE.md", "gemini": "~/.gemini exists", "codex": "CODEX_HOME is set", "spec": "the agent shown", "cursor": ""} {
		fixture.Equal(t, name, reasons[name], want)
	}
}

func parse(t *testing.T, spec string) loader.Agent {
	agent, err := loader.ParseAgent(spec)
	fixture.Must(t, err)
	return agent
}

func TestHowFidelityIsWorded(t *testing.T) {
	python, far, codex := parse(t, "deepagents@0.7.8"), parse(t, "deepagents@0.7.9"), parse(t, "codex@0.177.3")
	far.Caveat = "not recorded"
	modelled := parse(t, "cursor")
	modelled.Caveat = "from its manual"
	installed, doubted := loader.Install{Dir: "/i", Version: "0.7.8"}, loader.Install{Dir: "/i", Version: "0.7.8", Doubt: "there are two"}
	var out golden.File
	for _, c := range []struct {
		name string
		detect.Fidelity
	}{
		{"exact", detect.Fidelity{Agent: python, Install: installed, HasWording: true}},
		{"guessed sources", detect.Fidelity{Agent: python, Install: installed, HasWording: true, IsGuessed: true}},
		{"only the section", detect.Fidelity{Agent: python, Install: installed, HasWording: true, IsSectionOnly: true}},
		{"no install, and guessed sources", detect.Fidelity{Agent: python, IsGuessed: true}},
		{"a template", detect.Fidelity{Agent: python, Template: "t.txt"}},
		{"wording that cannot be read", detect.Fidelity{Agent: python, Install: installed, WordingError: errors.New("no file")}},
		{"a doubt", detect.Fidelity{Agent: python, Install: doubted, HasWording: true}},
		{"unverified, with its wording", detect.Fidelity{Agent: far, Install: installed, HasWording: true}},
		{"unverified, beside another release", detect.Fidelity{Agent: far, Install: installed}},
		{"modelled", detect.Fidelity{Agent: modelled, Install: doubted}},
		{"a program that is not installed", detect.Fidelity{Agent: codex}},
		{"a program of no known release", detect.Fidelity{Agent: codex, Install: loader.Install{Dir: "/i"}}},
		{"a program that is installed", detect.Fidelity{Agent: codex, Install: loader.Install{Dir: "/i", Version: "0.177.3"}}},
		{"a fixed listing", detect.Fidelity{Agent: parse(t, "spec@0.1.1")}},
	} {
		out.Case(c.name, "")
		out.Add(c.Short(), "\n"+c.Long())
		out.Add("notices:", c.Notices())
	}
	out.Check(t)
}

func TestAnInstallIsOnlyForTheProjectsAgents(t *testing.T) {
	choice, err := detect.Agents{Names: []string{"claude"}}.Release("deepagents", "nowhere", scene.Scene{}.LayOut(t).Machine())
	fixture.Must(t, err)
	fixture.Equal(t, "notices", choice.Notices, nil)
}
