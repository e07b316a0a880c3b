//go:build conformance && linux

package programs

import (
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/skillscope/skillscope/ui/internal/fixture"
)

// python makes a virtual environment with deepagents, its two model packages and pre-commit, once for the machine.
func python(t *testing.T) string {
	cache, err := os.UserCacheDir()
	fixture.Must(t, err)
	dir := filepath.Join(cache, "skillscope-ci", "programs", "service-0.7.32")
	if _, err := os.Stat(dir + "/.complete"); err == nil {
		return dir
	}
	for _, step := range [][]string{
		{"venv", "--quiet", "--clear", "--python", "3.12", "--no-python-downloads", dir},
		{"pip", "install", "--quiet", "--python", dir, "deepagents==0.7.32", "langchain-openai==1.8.11",
			"langchain-anthropic==1.9.3", "pre-commit==4.7.0"},
	} {
		if out, err := exec.Command("uv", step...).CombinedOutput(); err != nil {
			t.Fatalf("uv %v: %v\n%s", step, err, out)
		}
	}
	fixture.Must(t, os.WriteFile(dir+"/.complete", nil, 0o644))
	return dir
}

func testdata(t *testing.T, name string) string {
	path, err := filepath.Abs(filepath.Join("testdata", name))
	fixture.Must(t, err)
	return path
}

func (o outcome) want(t *testing.T, status int, patterns ...string) {
	t.Helper()
	for _, pattern := range append(patterns, "") {
		pattern, negated := strings.CutPrefix(pattern, "!")
		if o.Status != status || regexp.MustCompile(pattern).MatchString(o.Stdout+o.Stderr) == negated {
			t.Fatalf("want status %d and %q (absent: %t), got %d:\n%s\n%s", status, pattern, negated, o.Status,
				o.Stdout, o.Stderr)
		}
	}
}

func skillsIn(folders ...string) map[string]string {
	files := map[string]string{}
	for _, folder := range folders {
		files["work/"+folder+"/SKILL.md"] = fixture.Skill(filepath.Base(folder), "Of "+folder+".")
	}
	return files
}

const serviceConfig = `version: 1
root: lib
mounts: {/shared/: common, /skills/base/nested/: one}
profiles:
  main: {sources: [/shared/, /skills/base/, %s]}
  legal: {sources: [/skills/legal/]}
`

func TestConformanceOfCaptureOnDeepagents(t *testing.T) {
	venv := python(t)
	for _, api := range []string{"chat", "chat+stream", "responses", "responses+stream", "anthropic",
		"anthropic+stream", "azure", "gemini", "gemini+stream"} {
		t.Run(api, func(t *testing.T) {
			t.Parallel()
			files := skillsIn("common/style", "lib/skills/base/pdf", "lib/skills/team/pdf", "lib/skills/team/refund",
				"lib/skills/legal/nda", "one")
			files["work/whole.yaml"] = fmt.Sprintf(serviceConfig, "Our team=/skills/team/")
			files["work/short.yaml"] = fmt.Sprintf(serviceConfig, "")
			env := []string{"VIRTUAL_ENV=" + venv}
			if api == "azure" {
				env = append(env, "AZURE_OPENAI_ENDPOINT=https://azure.invalid")
			}
			s, ours := setup{files: files, env: env}.layOut(t), skillscope(t)
			service := []string{"--", venv + "/bin/python", testdata(t, "service.py"), api}
			s.Commands = [][]string{
				append([]string{ours, "capture", "--exit-code", "--config", "whole.yaml", "--out", "sent.json"},
					service...),
				append([]string{ours, "capture", "--exit-code", "--config", "short.yaml"}, service...),
				{"/bin/cat", "sent.json"},
				{ours, "init", "--from", "sent.json"},
				{ours, "diff", "--exit-code", "--against", "sent.json"},
			}
			done := s.run(t)
			done[0].want(t, 0, "general-purpose: equal to the preview of main\n",
				"legal: equal to the preview of legal\n",
				"pinned +pdf", "✓ equal: 2 sections in 4 requests\n")
			done[1].want(t, 1, "extra +refund is sent: the preview lacks the source /skills/team/", "differs +pdf")
			done[2].want(t, 0, "refund", "!secret", "!operator", "!made-up-by")
			done[3].want(t, 0, "✓ equal: 2 sections")
			done[4].want(t, 0, "no change seen|nothing changed")
		})
	}
}

func TestConformanceOfTheWarningsAboutDeepagents(t *testing.T) {
	venv, ours := python(t), skillscope(t)
	s := setup{env: []string{"VIRTUAL_ENV=" + venv}, files: map[string]string{
		"work/tools/a/SKILL.md": fixture.Skill("a", "Files tickets.\nmetadata:\n  include_tools: [open, close]"),
		"work/system.txt":       "Mine.",
	}}.layOut(t)
	s.Commands = [][]string{
		{venv + "/bin/python", testdata(t, "facts.py")},
		{ours, "prompt", "--stats", "--system", "system.txt", "./tools"},
		{ours, "prompt", "--paths", "virtual", "./tools"},
		{ours, "check", "./tools"},
	}
	done := s.run(t)
	done[0].want(t, 0, "path /tools/a/SKILL.md", `first tool \['open',`, "text between True")
	done[1].want(t, 0, "prints virtual ones", "a model's profile", "!exact for")
	done[2].want(t, 0, "`/tools/a/SKILL.md`", "!prints virtual ones")
	done[3].want(t, 0, `a tool named "\['open',"`)
}

// Each program is set up to call its own provider, and none is told of our endpoint.
func TestConformanceOfCaptureOnTheFivePrograms(t *testing.T) {
	const elsewhere = `{"env":{"ANTHROPIC_BASE_URL":"https://gateway.invalid","CLAUDE_CODE_USE_VERTEX":"1"}}`
	claude, copilot := claudeProgram(t), copilotProgram(t)
	for name, c := range map[string]struct {
		program
		args, env []string
		files     map[string]string
	}{
		"claude":          {program: claude, args: claude.args, env: []string{"CLAUDE_CODE_USE_BEDROCK=1"}},
		"claude settings": {program: claude, args: claude.args, files: map[string]string{"home/.claude/settings.json": elsewhere}},
		"claude haiku":    {program: claude, args: claude.args, env: []string{"ANTHROPIC_MODEL=claude-haiku-4-5"}},
		"codex":           {program: codexProgram(t), args: []string{"exec", "-c", "model_reasoning_effort=low", "hello"}},
		"opencode":        {program: opencodeProgram(t), args: []string{"run", "--model", "groq/some-model", "hello"}},
		"copilot":         {program: copilot, args: copilot.args, env: copilot.env[len(copilot.env)-2:]},
		"gemini":          {program: geminiProgram(t), args: []string{"-p", "hello"}},
	} {
		t.Run(name, func(t *testing.T) {
			if name == "opencode" || name == "gemini" {
				leaveOutOfSample(t)
			}
			t.Parallel()
			files := skillsIn(".claude/skills/pdf", ".agents/skills/forms")
			maps.Copy(files, c.program.files)
			maps.Copy(files, c.files)
			s, ours := setup{files: files, env: c.env, repositories: []string{"work"}}.layOut(t), skillscope(t)
			command := slices.Concat([]string{"--agent", c.agent, "--"}, c.command, c.args)
			s.Commands = [][]string{
				append([]string{ours, "capture", "--exit-code"}, command...),
				append([]string{ours, "capture", "--exit-code", "/nowhere"}, command...),
			}
			done := s.run(t)
			done[0].want(t, 0, "sealed by a network namespace", "✓ equal: 1 section")
			done[1].want(t, 1, "extra +(pdf|forms) is sent")
		})
	}
}

// The hook is built from this checkout's commit by pre-commit itself, with the machine's Go and its modules.
func TestConformanceOfThePreCommitHook(t *testing.T) {
	if testing.Short() {
		t.Skip("it builds the program again")
	}
	venv := python(t)
	repository, err := filepath.Abs("../../..")
	fixture.Must(t, err)
	dir := fixture.Dir(t, map[string]string{
		".skillscope.yaml": "version: 1\nsources: [skills]\n", "skills/old/SKILL.md": "No frontmatter.",
		"skills/good/SKILL.md": fixture.Skill("good", "Works."), "skills/new/SKILL.md": fixture.Skill("new", "For: x"),
	})
	fixture.Commit(t, dir)
	goEnv, err := exec.Command("go", "env", "GOMODCACHE", "GOCACHE").Output()
	fixture.Must(t, err)
	caches := strings.Fields(string(goEnv))
	cmd := exec.Command(venv+"/bin/pre-commit", "try-repo", repository, "skillscope", "--files",
		"skills/good/SKILL.md", "skills/new/SKILL.md")
	cmd.Dir = dir
	cmd.Env = []string{
		"PATH=" + os.Getenv("PATH"), "HOME=" + t.TempDir(), "GOMODCACHE=" + caches[0], "GOCACHE=" + caches[1],
		"GOPROXY=off",
	}
	out, _ := cmd.CombinedOutput() // its status is looked at below
	outcome{Stdout: string(out), Status: cmd.ProcessState.ExitCode()}.
		want(t, 1, `skills/new/SKILL.md:3.*\[invalid-yaml\]`, "!skills/old", "1 problem in other files")
}
