//go:build conformance && unix

package acceptance

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/skillscope/skillscope/ui/internal/fixture"
)

// realAgent is a release as installed from its registry.
type realAgent struct{ name, version, registry, pkg, dir string }

// cacheDir is read before any test moves HOME.
var cacheDir, _ = os.UserCacheDir()

func install(t *testing.T, name, version, registry, pkg string) realAgent {
	a := realAgent{name, version, registry, pkg, filepath.Join(cacheDir, "skillscope-ci", "agents", name+"-"+version)}
	marker := filepath.Join(a.dir, ".complete")
	if _, err := os.Stat(marker); err == nil {
		return a
	}
	fixture.Must(t, os.RemoveAll(a.dir))
	fixture.Must(t, os.MkdirAll(a.dir, 0o755))
	steps := [][]string{{"uv", "venv", "--quiet", "--python", "3.12", "--no-python-downloads", "."}, {"uv", "pip", "install", "--quiet", "--python", "bin/python", pkg + "==" + version}}
	if registry == "npm" {
		steps = [][]string{{"npm", "init", "--yes"}, {"npm", "install", "--ignore-scripts", "--no-audit", "--no-fund", pkg + "@" + version}}
	}
	for _, step := range steps {
		cmd := exec.Command(step[0], step[1:]...)
		cmd.Dir = a.dir
		if out, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("%v: %v\n%s", step, err, out)
		}
	}
	fixture.Must(t, os.WriteFile(marker, nil, 0o644))
	return a
}

// job is one library for both sides to load.
type job struct {
	Name, Root, System string
	Virtual            bool
	Sources            []string
}

type result struct{ Prompt, Raised string }

// run passes the agent no variable but these, so it has no key, no proxy and no tracing.
func (a realAgent) run(t *testing.T, home string, jobs []job) (results []result) {
	input, err := json.Marshal(jobs)
	fixture.Must(t, err)
	output := fixture.Dir(t, map[string]string{"jobs.json": string(input)}) + "/jobs.json"
	driver, program := "python_agents.py", filepath.Join(a.dir, "bin", "python")
	if a.registry == "npm" {
		driver, program = "node_agents.mjs", "node"
	}
	script, err := drivers.ReadFile("testdata/" + driver)
	fixture.Must(t, err)
	fixture.Write(t, a.dir, map[string]string{driver: string(script)}) // beside node_modules, for its imports
	cmd := exec.Command(program, filepath.Join(a.dir, driver), a.name, output)
	cmd.Dir = home
	cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + home, "LANG=C.UTF-8", "LANGSMITH_TRACING=false", "LANGCHAIN_TRACING_V2=false",
		"OTEL_SDK_DISABLED=true", "GEMINI_TELEMETRY_ENABLED=false", "DO_NOT_TRACK=1", "DEEPAGENTS_CODE_NO_UPDATE_CHECK=1"}
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%s: %v\n%s", a.name, err, out)
	}
	data, err := os.ReadFile(output)
	fixture.Must(t, err)
	fixture.Must(t, json.Unmarshal(data, &results))
	return results
}

// compare holds our whole prompt to the agent's, byte for byte. Where the agent raises, we must exit 2 and say so.
func (a realAgent) compare(t *testing.T, home string, jobs []job) {
	t.Setenv("HOME", home)
	results, agreed, raised := a.run(t, home, jobs), 0, 0
	for i, j := range jobs {
		args := []string{"prompt", "--agent", a.name}
		if a.name != "spec" {
			args = append(args, "--install", a.dir)
		}
		if j.Sources == nil {
			t.Chdir(j.Root)
		} else {
			args = append(args, "--root", j.Root, "--paths", map[bool]string{true: "virtual", false: "real"}[j.Virtual])
		}
		if j.System != "" {
			args = append(args, "--system", fixture.Dir(t, map[string]string{"system.txt": j.System})+"/system.txt")
		}
		got, complaint, status := inProcess(t, append(args, j.Sources...)...)
		switch want := results[i]; {
		case want.Raised != "" && status == 2 && strings.Contains(complaint, "crashes-agent"):
			agreed, raised = agreed+1, raised+1
		case want.Raised == "" && status == 0 && got == want.Prompt:
			agreed++
		case i-agreed < 15:
			t.Errorf("%s\nagent raised: %.300q\nwe exit %d: %s%s", j.Name, want.Raised, status, complaint, firstDifference(want.Prompt, got))
		}
	}
	t.Logf("%s %s: %d of %d agree, %d of them by raising", a.name, a.version, agreed, len(jobs), raised)
}

func firstDifference(want, got string) string {
	at := 0
	for at < min(len(want), len(got)) && want[at] == got[at] {
		at++
	}
	around := func(s string) string { return s[max(at-40, 0):min(len(s), at+100)] }
	return fmt.Sprintf("want %q\ngot  %q", around(want), around(got))
}
