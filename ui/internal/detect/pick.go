package detect

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/hostpath"
	"github.com/skillscope/skillscope/ui/internal/config"
	"github.com/skillscope/skillscope/ui/internal/host"
)

// pick chooses the agent when the user named none, and says why. It is "" for the default.
func pick(ctx context.Context, settings config.Settings, machine host.Machine) (name, notice string) {
	if settings.Typed.Demo || settings.Typed.Install != "" {
		return "", ""
	}
	clues := weigh(ctx, settings, machine)
	if len(clues) == 0 || clues[0].Agent.Name == loader.AgentNames()[0] {
		return "", ""
	}
	name = clues[0].Agent.Name
	var others []string
	for _, c := range clues {
		if c.Agent.Name != name && !slices.Contains(others, c.Agent.Name) {
			others = append(others, c.Agent.Name)
		}
	}
	choice := "--agent picks another"
	if others != nil {
		choice = "also here: --agent " + strings.Join(others, " or ")
	}
	return name, fmt.Sprintf("these are the rules of %s, since %s; %s", name, clues[0].Reason, choice)
}

// weigh puts the clues in order. A library that the project builds on comes first, since it has no folders to show.
func weigh(ctx context.Context, s config.Settings, machine host.Machine) []Clue {
	var libraries, programs []Clue
	for _, c := range dependencyClues(machine) {
		if c.Agent.HasFolders() {
			programs = append(programs, c)
		} else {
			libraries = append(libraries, c)
		}
	}
	switch {
	case libraries != nil, s.Root.Spec != "", len(s.Mounts) > 0, s.Paths != "", s.Template != "":
		return libraries // only they have backends and templates
	case s.Sources != nil:
		return append(sourceClues(s), programs...)
	}
	clues := folderClues(machine, func(agent loader.Agent) []string { return agent.Signs.Skills })
	if clues == nil {
		clues = slices.Concat(programs, folderClues(machine, func(a loader.Agent) []string { return a.Signs.Project }))
		// With no skills of its own here, an agent is picked only if it reads some folder of the project.
		clues = slices.DeleteFunc(clues, func(c Clue) bool { return !readsProject(ctx, machine, c.Agent) })
	}
	clues = slices.DeleteFunc(clues, func(c Clue) bool { return overlooksSkills(ctx, machine, c.Agent) })
	if len(clues) > 1 {
		preferInUse(machine, clues, programs)
	}
	return clues
}

// preferInUse puts first the agents that the project depends on, then those that are installed.
func preferInUse(machine host.Machine, clues, dependencies []Clue) {
	weight := map[string]int{}
	for _, c := range clues {
		if len(c.Agent.Distribution.Find(machine.Environment)) > 0 {
			weight[c.Agent.Name] = 1
		}
	}
	for _, c := range dependencies {
		weight[c.Agent.Name] = 2
	}
	slices.SortStableFunc(clues, func(a, b Clue) int { return weight[b.Agent.Name] - weight[a.Agent.Name] })
}

func readsProject(ctx context.Context, machine host.Machine, agent loader.Agent) bool {
	dirs := machine.ProjectFolders()
	return slices.ContainsFunc(machine.FoldersOf(ctx, agent), func(source loader.Source) bool {
		return hostpath.Within(source.Path, dirs[len(dirs)-1]) && hostpath.IsFolder(source.Path)
	})
}

// overlooksSkills reports whether the project has a skill in one of the usual folders, and the agent has none of that
// name. To pick such an agent would let a check pass without having looked at the skill.
func overlooksSkills(ctx context.Context, machine host.Machine, agent loader.Agent) bool {
	dirs := machine.ProjectFolders()
	var read []string
	for _, source := range machine.FoldersOf(ctx, agent) {
		read = append(read, filepath.Clean(source.Path))
	}
	usual := []string{machine.Dir, filepath.Join(machine.Dir, "skills")}
	for _, name := range []string{".deepagents", ".agents", ".claude"} {
		usual = append(usual, filepath.Join(dirs[len(dirs)-1], name, "skills"))
	}
	for _, dir := range slices.DeleteFunc(usual, func(dir string) bool { return slices.Contains(read, dir) }) {
		children, _ := os.ReadDir(dir) // an absent folder has none
		for _, child := range children {
			path := filepath.Join(dir, child.Name())
			isSkill := child.Name() == "SKILL.md" || hostpath.IsFile(filepath.Join(path, "SKILL.md"))
			if isSkill && !slices.Contains(read, path) && host.FirstIn(read, child.Name()) == "" {
				return true
			}
		}
	}
	return false
}
