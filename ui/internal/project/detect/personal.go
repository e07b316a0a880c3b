package detect

import (
	"context"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/hostpath"
	"github.com/skillscope/skillscope/ui/internal/project/host"
)

// personalClues has the agents that the user has set up for skills at home, the weightiest first: those with skills or
// plugins in their own folder, then those with settings about skills, then those that only read another's folder,
// and last those with a folder that is still empty, or misspelt.
func personalClues(machine host.Machine) []Clue {
	var own, configured, borrowed, begun []Clue
	for _, present := range homeClues(machine) {
		agent := present.Agent
		clueAt := func(found string) Clue {
			return Clue{Agent: agent, Reason: "found " + machine.Abbreviate(found), isPersonal: true}
		}
		for _, source := range agent.Folders(machine.Environment) {
			switch scope := source.Scope(); {
			case scope != "user" && scope != "plugin" && scope != "workspace", !hasVisibleEntries(source.Path):
			case isInHomeOf(agent, machine, source.Path):
				own = append(own, clueAt(source.Path))
			default:
				borrowed = append(borrowed, clueAt(source.Path))
			}
		}
		if file := skillSettings(agent, machine); file != "" {
			configured = append(configured, clueAt(file))
		}
		for _, home := range agent.Signs.Home {
			if dir := host.FirstIn([]string{filepath.Join(machine.Home, home)}, "skills", "skill",
				"plugins"); dir != "" {
				begun = append(begun, clueAt(dir))
			}
		}
	}
	return slices.Concat(own, configured, borrowed, begun)
}

// hasVisibleEntries leaves out a folder that the agent has made for itself, such as Codex's skills/.system.
func hasVisibleEntries(dir string) bool {
	entries, _ := os.ReadDir(dir) // most do not exist
	return slices.ContainsFunc(entries, func(entry os.DirEntry) bool { return entry.Name()[0] != '.' })
}

func isInHomeOf(agent loader.Agent, machine host.Machine, dir string) bool {
	holdsIt := func(home string) bool { return hostpath.Within(dir, filepath.Join(machine.Home, home)) }
	moved := machine.Getenv(agent.Signs.Variable)
	return moved != "" && hostpath.Within(dir, moved) || slices.ContainsFunc(agent.Signs.Home, holdsIt)
}

var aboutSkills = regexp.MustCompile(`(?i)skill|plugins`)

// skillSettings is the user's settings file of an agent, if it says anything about skills or plugins; or "".
func skillSettings(agent loader.Agent, machine host.Machine) string {
	switches := agent.Settings(context.Background(), machine.Files(), machine.Environment).Switches
	if switches == nil {
		return ""
	}
	for _, scope := range switches.Scopes {
		if scope.Name != "user" {
			continue
		}
		if data, _ := machine.ReadFile(scope.Path, maxManifestBytes); aboutSkills.Match(data) {
			return scope.Path
		}
	}
	return ""
}
