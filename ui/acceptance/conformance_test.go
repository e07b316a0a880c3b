//go:build conformance && unix

package acceptance

import (
	"embed"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/ui/internal/fixture"
)

//go:embed testdata/*_agents.*
var drivers embed.FS

const generatedCount = 3000

// libraries are the recorded cases, some with links, and the corpus.
func libraries(t *testing.T) (jobs []job) {
	for _, c := range fixture.Cases(t) {
		jobs = append(jobs, job{Name: c.Name, Root: c.LayOut(t), Sources: c.Sources})
	}
	for name, links := range map[string]map[string]string{
		"linked file":    {"lib/b/SKILL.md": "../../store/b/SKILL.md"},
		"looping file":   {"lib/b/SKILL.md": "SKILL.md"},
		"dangling file":  {"lib/b/SKILL.md": "gone"},
		"looping child":  {"lib/b": "b"},
		"linked source":  {"extra": "store"},
		"looping source": {"extra": "extra"},
		"two links":      {"lib/b": "../store/b", "extra/b": "../store/b"},
	} {
		root := fixture.Dir(t, map[string]string{"lib/a/SKILL.md": fixture.Skill("a", "First."), "store/b/SKILL.md": fixture.Skill("b", "Second.")})
		for link, target := range links {
			fixture.Must(t, os.MkdirAll(filepath.Dir(filepath.Join(root, link)), 0o755))
			fixture.Must(t, os.Symlink(target, filepath.Join(root, link)))
		}
		jobs = append(jobs, job{Name: name, Root: root, Sources: []string{"/lib", "/extra"}})
	}
	if root, sources := corpus(t); root != "" {
		jobs = append(jobs, job{Name: "corpus", Root: root, Sources: sources})
	}
	return jobs
}

// variants tries each library with relative and absolute real paths, and below a root if the agent has such a thing.
func variants(libraries []job, labels, roots bool) (jobs []job) {
	for _, library := range libraries {
		for _, mode := range []string{"relative", "absolute", "virtual"} {
			j := job{Name: library.Name + ", " + mode, Root: library.Root, Virtual: mode == "virtual"}
			for _, source := range library.Sources {
				label, path := "", source
				if at := strings.IndexByte(source, '='); at >= 0 {
					label, path = source[:at+1], source[at+1:]
				}
				path = map[string]string{"virtual": path, "relative": "./" + strings.TrimPrefix(path, "/"), "absolute": library.Root + "/" + strings.TrimPrefix(path, "/")}[mode]
				j.Sources = append(j.Sources, map[bool]string{true: label}[labels]+path)
			}
			if roots && mode == "absolute" {
				j.System = "You are a careful assistant.\n"
			}
			if roots || !j.Virtual {
				jobs = append(jobs, j)
			}
		}
	}
	return jobs
}

func generated(t *testing.T) (jobs []job) {
	root := fixture.Dir(t, nil)
	count := generatedCount
	if testing.Short() {
		count /= 10
	}
	for i, file := range fixture.Frontmatters(count) {
		source := fmt.Sprintf("s%d", i)
		fixture.Write(t, root, map[string]string{source + "/x/SKILL.md": file})
		jobs = append(jobs, job{Name: fmt.Sprintf("%.600q", file), Root: root, Sources: []string{source}})
	}
	return jobs
}

func sampleOnlyTheNewest(t *testing.T, name, version string) {
	newest, err := loader.ParseAgent(name)
	fixture.Must(t, err)
	if testing.Short() && version != newest.Version {
		t.Skip("the sample has only the newest release")
	}
}

func TestConformanceOfPrompts(t *testing.T) {
	shared, made := libraries(t), generated(t)
	for _, release := range []struct {
		name, version, registry, pkg string
		labels, roots                bool
	}{
		{"deepagents", "0.4.12", "pypi", "deepagents", false, true},
		{"deepagents", "0.5.3", "pypi", "deepagents", false, true},
		{"deepagents", "0.6.2", "pypi", "deepagents", true, true},
		{"deepagents", "0.7.8", "pypi", "deepagents", true, true},
		{"deepagents", "0.7.32", "pypi", "deepagents", true, true},
		{"deepagents-code", "0.1.88", "pypi", "deepagents-code", true, true},
		{"deepagents-js", "1.16.2", "npm", "deepagents", false, true},
		{"gemini", "0.61.0", "npm", "@google/gemini-cli-core", false, false},
		{"spec", "0.1.1", "pypi", "skills-ref", false, false},
	} {
		t.Run(release.name+"@"+release.version, func(t *testing.T) {
			sampleOnlyTheNewest(t, release.name, release.version)
			agent := install(t, release.name, release.version, release.registry, release.pkg)
			t.Run("libraries", func(t *testing.T) { agent.compare(t, t.TempDir(), variants(shared, release.labels, release.roots)) })
			t.Run("generated", func(t *testing.T) { agent.compare(t, t.TempDir(), made) })
		})
	}
}

func TestConformanceOfDefaultFolders(t *testing.T) {
	for _, release := range []struct{ name, version, registry, pkg string }{
		{"deepagents-code", "0.1.88", "pypi", "deepagents-code"},
		{"gemini", "0.61.0", "npm", "@google/gemini-cli-core"},
	} {
		for name, folders := range map[string][]string{
			"all":  {"home/.deepagents/agent", "home/.agents", "home/.claude", "home/.gemini", "repo/.deepagents", "repo/.agents", "repo/.claude", "repo/.gemini", "repo/sub/.agents"},
			"few":  {"repo/.agents", "home/.gemini"},
			"none": {},
		} {
			t.Run(release.name+"/"+name, func(t *testing.T) {
				sampleOnlyTheNewest(t, release.name, release.version)
				agent := install(t, release.name, release.version, release.registry, release.pkg)
				top := fixture.Dir(t, map[string]string{"repo/sub/notes.txt": "", "home/notes.txt": "", "outside/notes.txt": ""})
				for _, folder := range folders {
					fixture.Write(t, top, map[string]string{folder + "/skills/pdf/SKILL.md": fixture.Skill("pdf", "From "+folder)})
				}
				fixture.Commit(t, top+"/repo")
				agent.compare(t, top+"/home", []job{{Name: "root", Root: top + "/repo"}, {Name: "below", Root: top + "/repo/sub"}, {Name: "outside", Root: top + "/outside"}})
			})
		}
	}
}
