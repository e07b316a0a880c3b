package detect

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/hostpath"
	"github.com/skillscope/skillscope/ui/internal/project/config"
	"github.com/skillscope/skillscope/ui/internal/project/host"
)

// Clue is a reason to take an agent for one that is in use.
type Clue struct {
	Agent  loader.Agent
	Reason string
	// isPersonal marks one that was found at home, and not in the project.
	isPersonal bool
}

// InProject has the signs of each agent in the project, the weightiest first.
func InProject(machine host.Machine) []Clue {
	return append(dependencyClues(machine), folderClues(machine, func(agent loader.Agent) []string {
		return slices.Concat(agent.Signs.Skills, agent.Signs.Project)
	})...)
}

// BuildsOnLibrary reports whether the project depends on an agent whose sources are named in code.
func BuildsOnLibrary(machine host.Machine) bool {
	return slices.ContainsFunc(dependencyClues(machine), func(c Clue) bool { return !c.Agent.HasFolders() })
}

func dependencyClues(machine host.Machine) (clues []Clue) {
	for _, m := range manifests(machine) {
		for _, agent := range loader.Agents() {
			if name := m.naming(agent); name != "" {
				clues = append(clues, Clue{Agent: agent, Reason: machine.Abbreviate(m.path) + " depends on " + name})
			}
		}
	}
	return clues
}

func folderClues(machine host.Machine, paths func(loader.Agent) []string) (clues []Clue) {
	dirs := machine.ProjectFolders()
	for _, agent := range loader.Agents() {
		if found := host.FirstIn(dirs, paths(agent)...); found != "" {
			clues = append(clues, Clue{Agent: agent, Reason: "found " + machine.Abbreviate(found)})
		}
	}
	return clues
}

func homeClues(machine host.Machine) (clues []Clue) {
	for _, agent := range loader.Agents() {
		if variable := agent.Signs.Variable; variable != "" && machine.Getenv(variable) != "" {
			clues = append(clues, Clue{Agent: agent, Reason: variable + " is set"})
		} else if found := host.FirstIn([]string{machine.Home}, agent.Signs.Home...); found != "" {
			clues = append(clues, Clue{Agent: agent, Reason: machine.Abbreviate(found) + " exists"})
		}
	}
	return clues
}

// sourceClues names the agent whose own folders all the named sources are.
func sourceClues(settings config.Settings) (clues []Clue) {
	for _, agent := range loader.Agents() {
		isForeign := func(source config.Source) bool {
			path := filepath.ToSlash(hostpath.From(settings.Base, source.Spec))
			return !slices.ContainsFunc(agent.Signs.Skills,
				func(own string) bool { return strings.HasSuffix(path, "/"+own) })
		}
		if !slices.ContainsFunc(settings.Sources, isForeign) {
			clues = append(clues, Clue{Agent: agent, Reason: config.Redact(settings.Sources[0].Spec) +
				" is its folder"})
		}
	}
	return clues
}
