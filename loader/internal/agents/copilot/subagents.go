package copilot

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/skillscope/skillscope/loader/internal/agent"
)

// readSubagents goes from the highest priority down.
func (f finder) readSubagents() {
	dirs := []string{filepath.Join(f.home, "agents")}
	for _, dir := range slices.DeleteFunc(f.UpTo(f.root, f.Home), func(dir string) bool { return dir == f.Home }) {
		dirs = append(dirs, filepath.Join(dir, ".github", "agents"), filepath.Join(dir, ".claude", "agents"))
	}
	for _, dir := range dirs {
		f.addSubagents(dir, "")
	}
}

func (f finder) addSubagents(dir, prefix string) {
	for _, d := range f.Definitions(dir) {
		if d.Text("description") != "" {
			name := cmp.Or(d.Text("name"), strings.ReplaceAll(strings.TrimSuffix(d.Stem, ".agent"), "/", "--"))
			f.AddSubagent(agent.Subagent{
				Name: prefix + name, Place: agent.Place{Path: d.Path}, NoListing: d.Lacks("skill"),
				Preloads: d.Words("skills"), PreloadsAny: true,
			})
		}
	}
}
