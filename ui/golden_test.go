package ui

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/skillscope/skillscope/ui/internal/fixture"
	"github.com/skillscope/skillscope/ui/internal/fixture/golden"
	"github.com/skillscope/skillscope/ui/internal/fixture/scene"
	"github.com/skillscope/skillscope/ui/internal/project/config"
)

// changedSinceCommit has virtual paths, so that no path of this machine reaches the screen.
func changedSinceCommit(t testing.TB, width, height int) *driver {
	dir := fixture.Dir(t, map[string]string{
		"base/pdf/SKILL.md": fixture.Skill("pdf", "Reads PDF files."),
		"base/zip/SKILL.md": fixture.Skill("zip", "Packs files."),
		"team/sql/SKILL.md": fixture.Skill("sql", "Writes queries."),
	})
	fixture.Commit(t, dir)
	fixture.Write(t, dir, map[string]string{
		"base/zip/SKILL.md": fixture.Skill("zip", "Packs and unpacks files."),
		"team/app/SKILL.md": fixture.Skill("app", "Builds the app."),
		"team/pdf/SKILL.md": fixture.Skill("pdf", "Fills in PDF forms."),
	})
	options := config.Options{Root: ".", Sources: []string{"/base", "/team"}, Against: "git:HEAD"}
	return open(t, dir, options, width, height)
}

// demoOfSixAgents names its agents, so that its screens stay the same when skillscope learns another.
func demoOfSixAgents(t testing.TB, width, height int) *driver {
	options := config.Options{Demo: true, Agent: "deepagents,deepagents-js,claude,codex,opencode,cursor"}
	// Codex lists a folder of the home, so its cost would differ with the length of a scratch folder's name.
	return drive(t, openAt(t, t.TempDir(), "/no/such/home", options), width, height)
}

func livedIn(t testing.TB, width, height int) *driver {
	fixture.SkipOnWindows(t, "its screens have POSIX paths")
	s := scene.LivedIn(t)
	return drive(t, openAt(t, s.Path("."), s.Path("~"), config.Options{}), width, height)
}

func TestScreensMatchTheirGoldenFiles(t *testing.T) {
	screens := []struct {
		name, keys string
		open       func(t testing.TB, width, height int) *driver
	}{
		{name: "skills", open: demo},
		{name: "skills-read", open: demo, keys: "/ p d f enter enter"},
		{name: "skills-source", open: demo, keys: "/ p d f enter ] c"},
		{name: "skills-copies", open: demo, keys: "/ p d f enter ] ]"},
		{name: "skills-files", open: demo, keys: "/ p d f enter [ ["},
		{name: "skills-inventory", open: demo, keys: "/ p d f enter ["},
		{name: "skills-request", open: demo, keys: "/ r e v i e w space m y space c h a n g e s enter"},
		{name: "skills-diff", open: changedSinceCommit, keys: "d G enter"},
		{name: "actions", open: demo, keys: ": c o p"},
		{name: "skills-searching", open: demo, keys: "/ r e"},
		{name: "layers", open: demo, keys: "2"},
		{name: "layers-trial", open: demo, keys: "2 J J J k space"},
		{name: "prompt", open: demo, keys: "3"},
		{name: "prompt-cost", open: demo, keys: "3 / p d f enter tab"},
		{name: "prompt-against", open: changedSinceCommit, keys: "3"},
		{name: "problems", open: demo, keys: "4 j"},
		{name: "agents", open: demoOfSixAgents, keys: "5"},
		{name: "agents-cause", open: demoOfSixAgents, keys: "5 d j enter"},
		{name: "skills-details", open: demo, keys: "/ p d f enter i"},
		{name: "home", open: livedIn},
		{name: "home-overridden", open: livedIn, keys: "j j j tab"},
		{name: "home-updates", open: livedIn, keys: "U"},
		{name: "home-plugin", open: livedIn, keys: "U j j j j j j j j j tab"},
		{name: "home-flat", open: livedIn, keys: "v"},
		{name: "home-layers", open: livedIn, keys: "2"},
		{name: "home-update", open: livedIn, keys: "2 j j j enter"},
		{name: "home-problems", open: livedIn, keys: "4"},
		{name: "home-agents", open: livedIn, keys: "5"},
		{name: "home-help", open: livedIn, keys: "?"},
		{name: "help", open: demo, keys: "?"},
		{name: "help-end", open: demo, keys: "? G"},
	}
	for _, screen := range screens {
		for _, size := range [][2]int{{80, 24}, {140, 40}} {
			name := fmt.Sprintf("%s-%dx%d", screen.name, size[0], size[1])
			t.Run(name, func(t *testing.T) {
				if strings.HasPrefix(screen.name, "agents") && size[0] == 140 {
					fixture.SkipOnWindows(t, "Codex's tokens there include a path of the machine")
				}
				got := screen.open(t, size[0], size[1]).keys(screen.keys).text()
				golden.Match(t, filepath.Join("testdata", name+".golden"), got+"\n")
			})
		}
	}
}
