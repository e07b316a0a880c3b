package project

import (
	"slices"
	"strings"
	"testing"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/ui/internal/fixture"
	"github.com/skillscope/skillscope/ui/internal/project/config"
	"github.com/skillscope/skillscope/ui/internal/project/detect"
	"github.com/skillscope/skillscope/ui/internal/project/host"
)

// openAmong opens a repository that lies beside a scratch home. A variable's value is a path below both.
func openAmong(t *testing.T, files map[string]string, options config.Options, variables map[string]string) *Setup {
	top := fixture.Write(t, fixture.Dir(t, map[string]string{"repo/.git/HEAD": ""}), files)
	getenv := func(name string) string {
		if variables[name] == "" && name != "SKILLSCOPE_SYSTEM_ROOT" {
			return ""
		}
		return top + "/" + variables[name]
	}
	setup, err := openFirst(t, Request{Options: options, Machine: host.New(loader.Environment{Dir: top + "/repo", Home: top + "/home", Getenv: getenv})})
	fixture.Must(t, err)
	return setup
}

func TestTheDefaultAgentIsTheProjects(t *testing.T) {
	const (
		js     = `package.json={"dependencies": {"deepagents": "^1"}}`
		claude = ".claude/skills/a/SKILL.md"
		shared = ".agents/skills/b/SKILL.md"
	)
	for _, c := range []struct {
		files, sources []string
		agents, says   string
	}{
		{nil, []string{"lib"}, "deepagents", ""},
		{[]string{js}, []string{"lib"}, "deepagents-js", "package.json depends on deepagents"},
		{[]string{js, claude}, nil, "deepagents-js claude", "Agents: "},
		{[]string{`package.json={"description": "deepagents"}`}, nil, "deepagents", ""},
		{[]string{claude}, nil, "claude", "found .claude/skills"},
		{[]string{claude}, []string{"lib"}, "deepagents", ""},
		{[]string{claude}, []string{".claude/skills/"}, "claude", "is its folder"},
		{[]string{claude}, []string{".claude/skills", "lib"}, "deepagents", ""},
		{[]string{claude, "requirements.txt=DeepAgents[x]>=0.7\r\n"}, nil, "deepagents claude", "Agents: "},
		{[]string{claude, "requirements.txt=# deepagents\ndeepagents-extras\n"}, nil, "claude", ".claude/skills"},
		{[]string{"CLAUDE.md", "pyproject.toml=[project]\ndependencies = ['deepagents~=0.7']"}, nil, "deepagents", ""},
		{[]string{"CLAUDE.md", "pyproject.toml=[tool.poetry.dependencies]\ndeepagents = '*'"}, nil, "deepagents", ""},
		{[]string{claude, "pyproject.toml=[broken"}, nil, "claude", ".claude/skills"},
		{[]string{shared, "pyproject.toml=[dependency-groups]\ndev = [{include-group = 'a'}, 'deepagents_code']"},
			nil, "deepagents-code", "pyproject.toml depends on deepagents-code"},
		{[]string{".codex/skills/a/SKILL.md", ".gemini/skills/a/SKILL.md"}, nil, "codex gemini", "Codex, Gemini CLI"},
		{[]string{".codex/skills/a/SKILL.md", ".gemini/skills/a/SKILL.md",
			`node_modules/@google/gemini-cli/package.json={"name": "@google/gemini-cli", "version": "0.61.0"}`},
			nil, "gemini codex", "Gemini CLI, Codex"},
		{[]string{shared}, nil, "deepagents", ""},
		{[]string{shared, ".codex/config.toml"}, nil, "codex", "found .codex"},
		{[]string{shared, "AGENTS.md", claude}, nil, "claude codex", "Claude Code, Codex"},
		{[]string{shared, "AGENTS.md", "opencode.json={}"}, nil, "opencode", "opencode.json"},
		{[]string{"a/SKILL.md", "CLAUDE.md"}, nil, "deepagents", ""},
		// A skill that the agent does not read is no reason to pick another.
		{[]string{shared, "CLAUDE.md"}, nil, "claude", "CLAUDE.md"},
		{[]string{claude, "skills/b/SKILL.md"}, nil, "claude", ".claude/skills"},
	} {
		files := map[string]string{}
		for _, file := range c.files {
			name, content, _ := strings.Cut(file, "=")
			files["repo/"+name] = content
		}
		setup := openAmong(t, files, config.Options{Sources: c.sources}, nil)
		said := strings.Join(setup.Notices, "\n")
		if got := strings.Join(setup.Choice.Project.Names, " "); got != c.agents || !strings.Contains(said, c.says) ||
			setup.Choice.Project.IsPicked != (c.says != "") {
			t.Errorf("%q with sources %q: %s, and it said %q", c.files, c.sources, got, said)
		}
		if named := strings.Contains(setup.CommandLine(nil), "--agent "+setup.Library.Agent.Name); named != setup.Choice.Project.IsPicked {
			t.Errorf("%q: the command line is %q", c.files, setup.CommandLine(nil))
		}
	}
}

func TestExactNeedsTheRightInstall(t *testing.T) {
	fixture.SkipOnWindows(t, "it expects the paths of a POSIX system")
	const source = "SKILLS_SYSTEM_PROMPT = \"\"\"{skills_locations} {skills_list}\"\"\"\n" +
		"  return f\"({' or '.join(paths)})\"\n"
	files := map[string]string{}
	for prefix, version := range map[string]string{"repo/.venv": "0.5.3", "other": "0.4.12"} {
		files[prefix+"/lib/python3.12/site-packages/deepagents-"+version+".dist-info/METADATA"] = ""
		files[prefix+"/lib/python3.12/site-packages/deepagents/middleware/skills.py"] = source
	}
	for _, c := range []struct {
		variable, agent, version, path string
		exact                          bool
	}{
		{"CONDA_PREFIX", "", "0.5.3", "/repo/.venv/", true},
		{"VIRTUAL_ENV", "", "0.4.12", "/other/", false},
		{"VIRTUAL_ENV", "deepagents@0.5.3", "0.5.3", "/repo/.venv/", true},
	} {
		setup := openAmong(t, files, config.Options{Agent: c.agent}, map[string]string{c.variable: "other"})
		claim := setup.Fidelity
		if setup.Library.Agent.Version != c.version || !strings.Contains(claim.Long(), c.path) {
			t.Errorf("%+v: %s, %+v", c, setup.Library.Agent, claim)
		}
		if claim.IsExact() != c.exact || strings.Contains(claim.Short()+claim.Long(), "exact") != c.exact {
			t.Errorf("%+v: %+v", c, claim)
		}
	}
}

func TestAgentsThatApplyHere(t *testing.T) {
	setup := openAmong(t, map[string]string{
		"home/.codex/config.toml": "", "repo/CLAUDE.md": "", "repo/.agents/skills/a/SKILL.md": "",
		"repo/node_modules/@google/gemini-cli/package.json": `{"name": "@google/gemini-cli", "version": "0.60.0"}`,
	}, config.Options{Agent: "spec"}, nil)
	var got []string
	for _, p := range detect.All(setup.Machine, setup.Choice.Installed) {
		if p.Reason != "" {
			got = append(got, p.Agent.Name+": "+p.Reason)
		}
		if p.Agent.Name == "gemini" && p.Agent.Version != "0.60.0" {
			t.Errorf("the release is %s", p.Agent)
		}
	}
	slices.Sort(got)
	want := []string{
		"claude: found CLAUDE.md", "codex: ~/.codex exists",
		"gemini: installed at node_modules/@google/gemini-cli", "spec: the agent shown",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestAProjectWithNoSignsTakesTheAgentAtHome(t *testing.T) {
	const claude, codex = "home/.claude/skills/a/SKILL.md", "home/.codex/skills/a/SKILL.md"
	for _, c := range []struct {
		files   []string
		options config.Options
		want    string
	}{
		{[]string{claude}, config.Options{}, "claude"},
		{[]string{codex, "home/.claude/plugins/known_marketplaces.json={}"}, config.Options{}, "codex"},
		{[]string{"home/.codex/skills/.system/a/SKILL.md", `home/.gemini/settings.json={"skills": {"disabled": ["a"]}}`}, config.Options{}, "gemini"},
		{[]string{`home/.gemini/settings.json={"theme": "dark"}`}, config.Options{}, "deepagents"},
		{[]string{"home/.codex/auth.json", "home/.agents/skills/a/SKILL.md"}, config.Options{}, "codex"},
		{[]string{"home/.config/opencode/opencode.json={}", claude}, config.Options{}, "claude"},
		{[]string{"home/.agents/skills/a/SKILL.md"}, config.Options{}, "deepagents"},
		{[]string{"moved/skills/a/SKILL.md", "home/.claude/skill/a/SKILL.md"}, config.Options{}, "codex"},
		{[]string{claude, "repo/.skillscope.yaml=version: 1"}, config.Options{}, "claude"},
		// A sign in the project, skills that the agent would not find, and named sources all come first.
		{[]string{claude, "repo/GEMINI.md"}, config.Options{}, "gemini"},
		{[]string{claude, "repo/skills/b/SKILL.md"}, config.Options{}, "deepagents"},
		{[]string{claude, "repo/app/prompts/b/SKILL.md"}, config.Options{}, "deepagents"},
		{[]string{claude, "repo/.agents/skills/b/SKILL.md"}, config.Options{}, "deepagents"},
		{[]string{claude, codex, "repo/.agents/skills/b/SKILL.md"}, config.Options{}, "codex"},
		{[]string{claude}, config.Options{Sources: []string{"lib"}}, "deepagents"},
		{[]string{claude, "repo/requirements.txt=deepagents"}, config.Options{}, "deepagents"},
	} {
		files, variables := map[string]string{}, map[string]string{}
		for _, file := range c.files {
			name, content, _ := strings.Cut(file, "=")
			files[name] = content
			if strings.HasPrefix(name, "moved/") {
				variables["CODEX_HOME"] = "moved"
			}
		}
		if got := openAmong(t, files, c.options, variables).Choice.Project.Names; !slices.Equal(got, []string{c.want}) {
			t.Errorf("%q: got %q, want %s", c.files, got, c.want)
		}
	}
}
