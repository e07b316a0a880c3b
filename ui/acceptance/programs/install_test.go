//go:build conformance && linux

package programs

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/ui/internal/fixture"
)

// binaries lasts for the whole run.
var binaries string

func TestMain(m *testing.M) {
	if len(os.Args) == 2 && os.Args[1] == sandboxFlag {
		os.Exit(sandboxMain())
	}
	var err error
	binaries, err = os.MkdirTemp("", "skillscope-")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(binaries)
	m.Run()
}

var build = sync.OnceValue(func() error {
	cmd := exec.Command("go", "build", "-o", filepath.Join(binaries, "skillscope"), "../../..")
	if out, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("%w: %s", err, out)
	}
	return nil
})

// skillscope is the path of the binary under test.
func skillscope(t *testing.T) string {
	fixture.Must(t, build())
	return filepath.Join(binaries, "skillscope")
}

var newest = flag.Bool("newest", false, "try each agent's newest release, in place of the one that is verified")

// release installs the agent's release that is under test, and returns it as NAME@VERSION, with its node_modules.
func release(t *testing.T, name string) (agent, modules string) {
	known, err := loader.ParseAgent(name)
	fixture.Must(t, err)
	source, version := known.Package.Name, known.Version
	if *newest {
		latest, err := exec.Command("npm", "view", source, "version").Output()
		fixture.Must(t, err)
		version = strings.TrimSpace(string(latest))
	}
	return name + "@" + version, install(t, source, version)
}

// install fetches one release of an npm package, once for the machine, and returns its node_modules folder.
// No install script runs.
func install(t *testing.T, name, version string) string {
	dir := installOnce(t, name, version, func(dir string) [][]string {
		return [][]string{
			{"npm", "install", "--prefix", dir, "--ignore-scripts", "--no-audit", "--no-fund", name + "@" + version},
		}
	})
	return filepath.Join(dir, "node_modules")
}

// installOnce runs the commands that fill a release's folder in the cache, unless they have run to their end before.
func installOnce(t *testing.T, name, version string, commands func(dir string) [][]string) string {
	cache, err := os.UserCacheDir()
	fixture.Must(t, err)
	folder := strings.NewReplacer("@", "", "/", "-").Replace(name) + "-" + version
	dir := filepath.Join(cache, "skillscope-ci", "programs", folder)
	marker := filepath.Join(dir, ".complete")
	if _, err := os.Stat(marker); err == nil {
		return dir
	}
	fixture.Must(t, os.RemoveAll(dir))
	fixture.Must(t, os.MkdirAll(dir, 0o755))
	for _, command := range commands(dir) {
		if out, err := exec.Command(command[0], command[1:]...).CombinedOutput(); err != nil {
			t.Fatalf("installing %s@%s: %v\n%s", name, version, err, out)
		}
	}
	fixture.Must(t, os.WriteFile(marker, nil, 0o644))
	return dir
}

// pythonRelease is release for an agent from PyPI. It returns the folder of the commands in the agent's environment.
func pythonRelease(t *testing.T, name string) (agent, commands string) {
	known, err := loader.ParseAgent(name)
	fixture.Must(t, err)
	source, version := known.Package.Name, known.Version
	if *newest {
		resolve := exec.Command("uv", "pip", "compile", "--no-deps", "--no-header", "--no-annotate", "-p", "3.12", "-")
		resolve.Stdin = strings.NewReader(source)
		pinned, err := resolve.Output()
		fixture.Must(t, err)
		_, version, _ = strings.Cut(strings.TrimSpace(string(pinned)), "==")
	}
	dir := installOnce(t, source, version, func(dir string) [][]string {
		return [][]string{
			{"uv", "venv", "--python", "python3.12", dir},
			{"uv", "pip", "install", "--python", dir, "--only-binary", ":all:", source + "==" + version},
		}
	})
	return name + "@" + version, filepath.Join(dir, "bin")
}

// native finds the one file that a pattern matches below a folder. In it, ARCH is npm's name for the processor.
func native(t *testing.T, dir, pattern string) string {
	pattern = strings.ReplaceAll(pattern, "ARCH", strings.Replace(runtime.GOARCH, "amd64", "x64", 1))
	matches, err := filepath.Glob(filepath.Join(dir, pattern))
	fixture.Must(t, err)
	if len(matches) != 1 {
		t.Fatalf("%s matches %d files in %s", pattern, len(matches), dir)
	}
	return matches[0]
}

// onPath is the full path of a tool such as node, since a sandbox has only the system's folders on its PATH.
func onPath(t *testing.T, tool string) string {
	path, err := exec.LookPath(tool)
	fixture.Must(t, err)
	return path
}
