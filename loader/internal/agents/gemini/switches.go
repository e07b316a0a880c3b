package gemini

import (
	"path/filepath"
	"strings"

	"github.com/skillscope/skillscope/loader/hostpath"
	"github.com/skillscope/skillscope/loader/internal/agent"
	"github.com/skillscope/skillscope/loader/internal/edits"
)

func (f finder) switches(isTrusted bool) *agent.Switches {
	project := agent.Scope{Name: "project", Path: filepath.Join(f.Dir, ".gemini", "settings.json"), Project: f.Dir}
	if !isTrusted {
		project.WhyIgnored = "the folder is not trusted"
	}
	return &agent.Switches{
		States: []agent.State{agent.On, agent.Off},
		Scopes: []agent.Scope{{Name: "user", Path: filepath.Join(f.home, ".gemini", "settings.json")}, project},
		Write:  f.writeSwitches,
	}
}

// writeSwitches keeps an extension's switch in a file of its own, as a rule for the folder that the scope stands for.
func (f finder) writeSwitches(scope agent.Scope, wishes []agent.Wish, open func(string) *edits.File) {
	skills, extensions := agent.SplitWishes(wishes)
	agent.SetDisabled(open(scope.Path), []string{"skills", "disabled"}, skills, strings.ToLower)
	dir := f.Dir
	if scope.Name == "user" && hostpath.Within(f.Dir, f.home) {
		dir = f.home
	}
	pattern := strings.TrimSuffix(filepath.ToSlash(dir), "/") + "/*"
	for _, wish := range extensions {
		var add, remove []string
		switch {
		case wish.State == agent.Off:
			add = []string{"!" + pattern}
		case wish.Insists:
			add = []string{pattern}
		default:
			remove = []string{"!" + pattern}
		}
		file := open(filepath.Join(f.home, ".gemini", "extensions", "extension-enablement.json"))
		file.SetItems([]string{wish.Name, "overrides"}, add, remove, strings.Clone)
	}
}
