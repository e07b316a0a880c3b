//go:build unix

package loader_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/hostpath"
	"github.com/skillscope/skillscope/loader/internal/install"
)

// installedOn lays out files below a scratch folder, written as TOP. A content of "-> X" is a link to X.
func installedOn(t *testing.T, files map[string]string, variables string) (top string, env loader.Environment) {
	top = hostpath.Real(t.TempDir())
	for name, content := range files {
		path, content := filepath.Join(top, name), strings.ReplaceAll(content, "TOP", top)
		err := os.MkdirAll(filepath.Dir(path), 0o755)
		if target, isLink := strings.CutPrefix(content, "-> "); err == nil && isLink {
			err = os.Symlink(target, path)
		} else if err == nil {
			err = os.WriteFile(path, []byte(content), 0o755)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	values := map[string]string{"PATH": top + "/bin"}
	for pair := range strings.FieldsSeq(strings.ReplaceAll(variables, "TOP", top)) {
		name, value, _ := strings.Cut(pair, "=")
		values[name] = value
	}
	getenv := func(name string) string { return values[name] }
	return top, loader.Environment{Dir: top + "/project/below", Home: top + "/home", Getenv: getenv}
}

func wheel(prefix, python, release string) string {
	return prefix + "/lib/python" + python + "/site-packages/" + release + ".dist-info/METADATA"
}

func nodeManifest(name, version string) string {
	return `{"name": "` + name + `", "version": "` + version + `"}`
}

type installCase struct {
	name, agent string
	files       map[string]string
	variables   string
	// version and dir are those of the likeliest install, and doubt is a part of its doubt.
	version, dir, doubt string
}

func (c installCase) check(t *testing.T) {
	t.Run(c.name, func(t *testing.T) {
		top, env := installedOn(t, c.files, c.variables)
		found := append(distributionOf(t, c.agent).Find(env), loader.Install{})[0]
		dir := strings.TrimPrefix(found.Dir, top+"/")
		if found.Version != c.version || !strings.HasPrefix(dir, c.dir) || (dir == "") != (c.dir == "") {
			t.Errorf("found %+v, want %s in %q", found, c.version, c.dir)
		}
		if !strings.Contains(found.Doubt, c.doubt) || (found.Doubt == "") != (c.doubt == "") {
			t.Errorf("the doubt is %q, want %q", found.Doubt, c.doubt)
		}
	})
}

func TestTheRightPython(t *testing.T) {
	const older, newer = "deepagents-0.4.12", "deepagents-0.7.8"
	type files = map[string]string
	venv := wheel("project/.venv", "3.12", newer)
	for _, c := range []installCase{
		{"two Pythons in one prefix", "deepagents", files{
			"bin/python3": "-> python3.12", "bin/python3.12": "",
			wheel(".", "3.9", older): "", wheel(".", "3.12", newer): "",
		}, "", "0.7.8", "lib/python3.12", ""},
		{"only the other Python has it", "deepagents", files{
			"bin/python3": "-> python3.12", "bin/python3.12": "", wheel(".", "3.9", older): "",
		}, "", "", "", ""},
		{"the user's packages come first", "deepagents", files{
			"bin/python3": "-> python3.12", "bin/python3.12": "",
			wheel(".", "3.12", older): "", wheel("home/.local", "3.12", newer): "",
		}, "", "0.7.8", "home/.local", ""},
		{"python and python3 differ", "deepagents", files{
			"a/bin/python3": "", "b/bin/python": "", wheel("a", "3.12", newer): "", wheel("b", "3.11", older): "",
		}, "PATH=TOP/b/bin:TOP/a/bin", "0.7.8", "a/", "0.4.12 is installed too"},
		{"a remade environment", "deepagents", files{
			"project/.venv/pyvenv.cfg": "version_info = 3.12.1\n", venv: "", wheel("project/.venv", "3.13", older): "",
		}, "", "0.7.8", "project/.venv/lib/python3.12", ""},
		{"two Pythons and no interpreter", "deepagents", files{venv: "", wheel("project/.venv", "3.9", older): ""},
			"", "0.7.8", "project/.venv", "0.4.12 is installed too"},
		{"a stale record", "deepagents", files{venv: "", wheel("project/.venv", "3.12", "deepagents-0.7.32"): ""},
			"", "0.7.32", "project/.venv", "0.7.8 is installed too"},
		{"a conda base beside a .venv", "deepagents", files{venv: "", wheel("conda", "3.12", older): ""},
			"CONDA_PREFIX=TOP/conda CONDA_DEFAULT_ENV=base", "0.7.8", "project/.venv", ""},
		{"a conda base alone", "deepagents", files{wheel("conda", "3.12", older): ""},
			"CONDA_PREFIX=TOP/conda", "0.4.12", "conda", ""},
		{"a .venv that lacks it", "deepagents",
			files{"project/.venv/pyvenv.cfg": "", wheel("conda", "3.12", older): ""},
			"CONDA_PREFIX=TOP/conda", "0.4.12", "conda", ".venv does not hold it"},
		{"a named conda environment", "deepagents", files{venv: "", wheel("conda/envs/a", "3.12", older): ""},
			"CONDA_PREFIX=TOP/conda/envs/a", "0.4.12", "conda/envs/a", "0.7.8 is installed too"},
		{"an active environment that agrees", "deepagents", files{venv: "", wheel("env", "3.12", newer): ""},
			"VIRTUAL_ENV=TOP/env", "0.7.8", "env", ""},
		{"uv's environment is moved", "deepagents", files{venv: "", wheel("env", "3.12", older): ""},
			"UV_PROJECT_ENVIRONMENT=TOP/env", "0.4.12", "env", ""},
	} {
		c.check(t)
	}
}

func TestPythonPrograms(t *testing.T) {
	const tool = "home/.local/share/uv/tools/deepagents-code"
	const older, newer = "deepagents_code-0.1.5", "deepagents_code-0.1.88"
	type files = map[string]string
	for _, c := range []installCase{
		{"a uv tool beats a conda base", "deepagents-code", files{
			"bin/dcode": "-> TOP/" + tool + "/bin/dcode", tool + "/bin/dcode": "#!TOP/" + tool + "/bin/python\n",
			wheel(tool, "3.12", newer): "", wheel("conda", "3.12", older): "",
		}, "CONDA_PREFIX=TOP/conda", "0.1.88", tool, ""},
		{"a uv tool beside the project's own", "deepagents-code", files{
			"bin/dcode": "-> TOP/" + tool + "/bin/dcode", tool + "/bin/dcode": "",
			wheel(tool, "3.12", newer): "", wheel("project/.venv", "3.12", older): "",
		}, "", "0.1.88", tool, "0.1.5 is installed too"},
		{"a copied script", "deepagents-code", files{
			"bin/dcode": "#!TOP/env/bin/python\n", "env/pyvenv.cfg": "", wheel("env", "3.12", newer): "",
		}, "", "0.1.88", "env", ""},
		{"a uv tool that is not on PATH", "deepagents-code", files{wheel(tool, "3.12", newer): ""},
			"", "0.1.88", tool, ""},
		{"a tool's library is not the project's", "deepagents", files{
			"bin/dcode": "-> TOP/" + tool + "/bin/dcode", tool + "/bin/dcode": "",
			wheel(tool, "3.12", "deepagents-0.7.30"): "",
		}, "", "", "", ""},
		{"an unmet pin", "deepagents-code", files{
			wheel(tool, "3.12", newer):              "Requires-Dist: deepagents==0.7.30\n",
			wheel(tool, "3.12", "deepagents-0.7.8"): "",
		}, "", "0.1.88", tool, "not the 0.7.30 that it pins"},
	} {
		c.check(t)
	}
}

func TestProgramsOnPath(t *testing.T) {
	for _, c := range []struct{ agent, command, target, version string }{
		{"claude", "claude", "home/.local/share/claude/versions/2.1.358", "2.1.358"},
		{"claude", "claude", "brew/Caskroom/claude-code@latest/2.0.21/claude", "2.0.21"},
		{"claude", "claude", "nix/store/abc123-claude-code-2.1.3/bin/claude", "2.1.3"},
		{"claude", "claude", "home/.nvm/versions/node/v22.1.0/bin/claude", ""},
		{"codex", "codex", "codex/packages/standalone/releases/0.177.3-aarch64-apple-darwin/bin/codex", "0.177.3"},
		{"codex", "codex", "brew/Caskroom/codex/0.178.0-alpha.2/codex-aarch64-apple-darwin", "0.178.0-alpha.2"},
		{"gemini", "gemini", "brew/Cellar/gemini-cli/0.61.0_1/bin/gemini", "0.61.0"},
		{"opencode", "opencode", "home/.local/share/mise/installs/opencode/1.19.5/opencode", "1.19.5"},
		{"opencode", "opencode", "home/.opencode/bin/opencode", ""},
		{"copilot", "copilot", "brew/Caskroom/copilot-cli/1.0.102/copilot", "1.0.102"},
		{"copilot", "copilot", "brew/Cellar/copilot-cli/1.34.1/bin/copilot", ""},
		{"cursor", "cursor-agent", "share/cursor-agent/versions/2026.10.01-e373342/x", "2026.10.01-e373342"},
	} {
		files := map[string]string{"bin/" + c.command: "-> TOP/" + c.target, c.target: ""}
		want := installCase{c.target, c.agent, files, "", c.version, c.target, ""}
		if c.version == "" {
			want.dir, want.doubt = "bin/"+c.command, "without running it"
		}
		want.check(t)
	}
}

func TestNodePrograms(t *testing.T) {
	const codex, copilot = "lib/node_modules/@openai/codex", "lib/node_modules/@github/copilot"
	type files = map[string]string
	for _, c := range []installCase{
		{"a global package", "codex", files{
			"bin/codex": "-> ../" + codex + "/bin/codex.js", codex + "/bin/codex.js": "",
			codex + "/package.json": nodeManifest("@openai/codex", "0.177.3"),
		}, "", "0.177.3", codex, ""},
		{"a platform's package", "codex", files{
			"bin/codex": "-> ../p/vendor/bin/codex", "p/vendor/bin/codex": "",
			"p/package.json": nodeManifest("@openai/codex", "0.177.3-linux-x64"),
		}, "", "0.177.3", "p", ""},
		{"a launcher script", "codex", files{
			"bin/codex":             "#!/bin/sh\nexec node \"$basedir/../" + codex + "/bin/codex.js\" \"$@\"\n",
			codex + "/package.json": nodeManifest("@openai/codex", "0.177.3"),
		}, "", "0.177.3", codex, ""},
		{"a launcher for Windows", "codex", files{
			"bin/codex.cmd": `"%_prog%"  "%dp0%\node_modules\@openai\codex\bin\codex.js" %*`,
			"bin/node_modules/@openai/codex/package.json": nodeManifest("@openai/codex", "0.177.3"),
		}, "", "0.177.3", "bin/node_modules", ""},
		{"the project has another release", "claude", files{
			"bin/claude": "-> ../claude/versions/2.1.358", "claude/versions/2.1.358": "", "claude/versions/2.1.400": "",
			"project/node_modules/@anthropic-ai/claude-code/package.json": nodeManifest(
				"@anthropic-ai/claude-code", "2.0.1"),
		}, "", "2.1.358", "claude/versions", "2.0.1 is installed too"},
		{"not on PATH", "claude", files{
			"home/.local/bin/claude": "-> TOP/claude/versions/2.1.358", "claude/versions/2.1.358": "",
		}, "", "2.1.358", "claude/versions", ""},
		{"a program that has updated itself", "copilot", files{
			"bin/copilot": "-> ../" + copilot + "/loader.js", copilot + "/loader.js": "",
			copilot + "/package.json":                       nodeManifest("@github/copilot", "1.0.77"),
			"home/.cache/copilot/pkg/linux-x64/1.0.102/app": "", "home/.copilot/pkg/universal/1.0.9/app": "",
		}, "", "1.0.102", "home/.cache", "updates are on"},
		{"a dangling link", "gemini", files{"bin/gemini": "-> gone"}, "", "", "", ""},
	} {
		c.check(t)
	}
}

func TestOpeningAProgram(t *testing.T) {
	top, _ := installedOn(t, map[string]string{
		"bin/claude": "-> ../claude/versions/2.1.358", "claude/versions/2.1.358": "",
		"bin/opencode": "", "notes.txt": "",
	}, "")
	for _, c := range [][3]string{{"claude", "bin/claude", "2.1.358"}, {"opencode", "bin/opencode", ""}} {
		if found, err := distributionOf(t, c[0]).Open(top + "/" + c[1]); err != nil || found[0].Version != c[2] {
			t.Errorf("%s: %+v, %v", c[1], found, err)
		}
	}
	if found, err := distributionOf(t, "claude").Open(top + "/notes.txt"); err == nil {
		t.Errorf("a text file was taken for %+v", found)
	}
}

func distributionOf(t *testing.T, name string) install.Distribution {
	agent, err := loader.ParseAgent(name)
	if err != nil {
		t.Fatal(err)
	}
	return agent.Distribution
}
