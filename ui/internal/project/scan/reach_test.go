package scan

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/backend"
	"github.com/skillscope/skillscope/ui/internal/fixture"
)

// withSkills serves the files, and a skill in each of the folders.
func withSkills(folders string, files map[string]string) loader.Backend {
	all := map[string]string{}
	for name, text := range files {
		all["/"+name] = text
	}
	for dir := range strings.FieldsSeq(folders) {
		all["/"+dir+"/SKILL.md"] = ""
	}
	return backend.NewMemory(all)
}

func skillsFound(t *testing.T, search Search) string {
	holders, unread := search.Holders(t.Context(), "/")
	var found []string
	for _, h := range holders {
		found = append(found, fmt.Sprint(h.Path, h.Skills))
	}
	return strings.Join(append(found, unread...), " ")
}

func TestWhatEachReachFinds(t *testing.T) {
	for _, c := range []struct {
		skills                       string
		files                        map[string]string
		visible, project, everywhere string
	}{
		{"a a/inner x/b", map[string]string{"SKILL.md": ""}, "/[a] /x[b]", "/[a] /x[b]", "/[a] /x[b]"},
		{"1/2/a 1/2/3/b", nil, "/1/2[a]", "/1/2[a]", "/1/2[a]"},
		{".h/1/2/a .h/1/2/3/b .h/.i/c .d .git/e", nil, "", "/.h/.i[c] /.h/1/2[a]", "/[.d] /.h/.i[c]"},
		{"build dist/a", nil, "/[build]", "/[build]", "/[build] /dist[a]"},
		{"", map[string]string{"a/skill.md": "", "b/SKILL.md/x": ""}, "", "", "/[a b]"},
		{"out/a x/out/b top/c x/top/d", map[string]string{".gitignore": "out/\n/top\n"}, "/out[a] /top[c] /x/out[b] /x/top[d]", "/x/top[d]", "/out[a] /top[c] /x/out[b] /x/top[d]"},
		{".h/out/a", map[string]string{".gitignore": "out", ".h/.gitignore": "out"}, "", "/.h/out[a]", "/.h/out[a]"},
	} {
		for reach, want := range []string{c.visible, c.project, c.everywhere} {
			search := Search{Files: withSkills(c.skills, c.files), Reach: Reach(reach), Depth: 3}
			fixture.Equal(t, fmt.Sprint(c.skills, c.files, " at reach ", reach), skillsFound(t, search), want)
		}
	}
}

func TestOtherProjectsAndSkippedFoldersAreLeftOut(t *testing.T) {
	files := withSkills("own/a clone/b skipped/c d", map[string]string{"p.yaml": "", "own/p.yaml": "", "clone/.git": "", "d/.git": ""})
	fixture.Equal(t, "with no project file", skillsFound(t, Search{Files: files}), "/[d] /clone[b] /own[a] /skipped[c]")
	search := Search{Files: files, ProjectFile: "p.yaml", Skips: func(dir string) bool { return dir == "/skipped" }}
	fixture.Equal(t, "with one", skillsFound(t, search), "/[d]")
}

func TestLinksCountOnlyAsSkillsOrAsAnAgentsFolder(t *testing.T) {
	top := fixture.Dir(t, map[string]string{"vendor/lib/a/SKILL.md": "", ".agent/x": "", "1/2/x": "", "broken/x": ""})
	for link, target := range map[string]string{
		"one": "vendor/lib/a", ".two": "vendor/lib/a", "skills": "vendor/lib", ".agent/skills": "../vendor/lib", ".agent/other": "../vendor/lib",
		"1/2/deep": "../../vendor/lib/a", "broken/SKILL.md": "gone",
	} {
		fixture.Must(t, os.Symlink(target, top+"/"+link))
	}
	files, err := backend.Root(top)
	fixture.Must(t, err)
	fixture.Equal(t, "skills", skillsFound(t, Search{Files: files, Reach: Project, Depth: 2}), "/[one] /.agent/skills[a]")
}

func TestOnlyALargeFolderOfSkillsIsSampled(t *testing.T) {
	for _, c := range []struct {
		count              int
		samples, hasOthers bool
		named              int
	}{{sampleSize, true, false, sampleSize}, {sampleSize + 1, true, false, 0}, {sampleSize + 1, false, false, sampleSize + 1}, {sampleSize + 1, true, true, sampleSize + 1}} {
		files := map[string]string{".hidden/x": "", "README.md": ""}
		for i := range c.count {
			files[fmt.Sprint("s", i, "/SKILL.md")] = ""
		}
		if c.hasOthers {
			files["docs/x"] = ""
		}
		holders, _ := Search{Files: withSkills("", files), Samples: c.samples}.Holders(t.Context(), "/")
		fixture.Equal(t, fmt.Sprintf("holders and named skills of %+v", c), [2]int{len(holders), len(holders[0].Skills)}, [2]int{1, c.named})
	}
}

func TestTheSearchEndsAtItsLimit(t *testing.T) {
	// The top counts as one folder, and a skill as none.
	for others, want := range map[int]string{MostFolders - 2: "/[a z]", MostFolders - 1: "/[a] skills beyond the first 10,000 folders that were searched"} {
		files := map[string]string{}
		for i := range others {
			files[fmt.Sprint("f", i, "/x")] = ""
		}
		fixture.Equal(t, fmt.Sprint(others, " other folders"), skillsFound(t, Search{Files: withSkills("a z", files)}), want)
	}
}

func TestDelayedFoldersComeLastAndAVisitCanStop(t *testing.T) {
	search := Search{Files: withSkills("dist/a logs/b src/c", nil), Reach: Everywhere, Delays: func(dir string) bool { return dir == "/logs" }}
	var order []string
	search.Walk(t.Context(), []string{"/", "/src"}, func(f *Folder) Next {
		order = append(order, fmt.Sprint(f.Path, " ", f.IsLate))
		if f.Path == "/dist/a" {
			return Stop
		}
		return Enter
	})
	fixture.Equal(t, "order", order, []string{"/ false", "/src false", "/src/c false", "/dist true", "/logs true", "/dist/a true"})
}

func TestNoSampleIsTakenBelowTheDepth(t *testing.T) {
	files := map[string]string{}
	for i := range sampleSize + 1 {
		files[fmt.Sprint("lib/s", i, "/SKILL.md")] = ""
	}
	for depth, want := range map[int]string{1: "", 2: "/lib[]"} {
		fixture.Equal(t, fmt.Sprint("at depth ", depth), skillsFound(t, Search{Files: withSkills("", files), Samples: true, Depth: depth}), want)
	}
}
