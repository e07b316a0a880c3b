package detect

import (
	"context"
	"os"
	"path/filepath"
	"slices"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/hostpath"
	"github.com/skillscope/skillscope/ui/internal/project/config"
	"github.com/skillscope/skillscope/ui/internal/project/host"
	"github.com/skillscope/skillscope/ui/internal/term/text"
)

// pick gives the project's agents when the user named none, and says why. They are nil for the default alone.
func pick(ctx context.Context, settings config.Settings, machine host.Machine) (names []string, notice string) {
	if settings.Typed.Demo || settings.Typed.Install != "" {
		return nil, ""
	}
	clues := weigh(ctx, settings, machine)
	for _, c := range clues {
		if !slices.Contains(names, c.Agent.Name) {
			names = append(names, c.Agent.Name)
		}
	}
	switch {
	case len(names) == 0, len(names) == 1 && names[0] == loader.AgentNames()[0]:
		return nil, ""
	case len(names) == 1:
		return names, "Agent: " + clues[0].Agent.Title + " (" + clues[0].Reason + ")"
	}
	return names, "Agents: " + Titles(names...) + " (by their files here; skillscope init records them)"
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
	// Sources that are named or rooted are given to one agent.
	first := func(clues []Clue) []Clue { return clues[:min(len(clues), 1)] }
	switch {
	case s.Root.Spec != "", len(s.Mounts) > 0, s.Paths != "", s.Template != "":
		return first(libraries) // only they have backends and templates
	case s.Sources != nil:
		return first(slices.Concat(libraries, sourceClues(s), programs))
	}
	clues := folderClues(machine, func(agent loader.Agent) []string { return agent.Signs.Skills })
	if libraries != nil {
		return append(first(libraries), clues...)
	}
	if clues == nil && isAmongSkills(machine.Dir) {
		return nil
	}
	others := slices.Concat(programs, folderClues(machine, func(a loader.Agent) []string { return a.Signs.Project }))
	if clues == nil && host.FirstIn(machine.ProjectFolders(), "skills") == "" {
		clues = packageClues(ctx, machine)
	}
	preferInUse(machine, clues, programs)
	preferInUse(machine, others, programs)
	clues = append(clues, others...)
	return append(clues, sharedClues(machine, clues)...)
}

// packageClues is for a monorepo that has skills only in its packages.
func packageClues(ctx context.Context, machine host.Machine) (clues []Clue) {
	if machine.Dir == machine.Home || host.Holder(machine.Dir, ".git") == "" {
		return nil
	}
	dirs, _ := Packages(ctx, machine)
	for _, agent := range loader.Agents() {
		isNoFolderOfSkills := func(sign string) bool { return !IsSkillsFolder(sign) }
		if found := host.FirstIn(dirs, slices.DeleteFunc(slices.Clone(agent.Signs.Skills),
			isNoFolderOfSkills)...); found != "" {
			clues = append(clues, Clue{agent, "found " + machine.Abbreviate(found)})
		}
	}
	return clues
}

// isAmongSkills is true in a skill's folder or in one that holds skills, where to be is as good as to name it.
func isAmongSkills(dir string) bool {
	children, _ := os.ReadDir(dir) // one that cannot be read has none
	return slices.ContainsFunc(children, func(child os.DirEntry) bool {
		return child.Name() == "SKILL.md" || hostpath.IsFile(filepath.Join(dir, child.Name(), "SKILL.md"))
	})
}

// preferInUse puts first the agents that the project depends on, then those that are installed.
func preferInUse(machine host.Machine, clues, dependencies []Clue) {
	if len(clues) < 2 {
		return
	}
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

// sharedClues has the agents whose only signs are paths that others read too. Those count where none of the known
// agents reads the folder of skills among them.
func sharedClues(machine host.Machine, known []Clue) (clues []Clue) {
	dirs := machine.ProjectFolders()
	for _, agent := range loader.Agents() {
		paths := agent.Signs.Together
		isMissing := func(name string) bool { return host.FirstIn(dirs, name) == "" }
		readsIt := func(c Clue) bool { return c.Agent.Sharing.Folder == paths[0] }
		if paths != nil && !slices.ContainsFunc(paths, isMissing) && !slices.ContainsFunc(known, readsIt) {
			clues = append(clues, Clue{agent, "found " + text.List(paths)})
		}
	}
	return clues
}

// Proposed adds to the agents that were picked each one whose usual folder the project has, for the user to review.
func Proposed(ctx context.Context, machine host.Machine, picked []string) []string {
	packages, _ := Packages(ctx, machine)
	for _, agent := range loader.Agents() {
		paths := agent.Signs.Together
		if paths != nil && !slices.Contains(picked, agent.Name) &&
			host.FirstIn(append(machine.ProjectFolders(), packages...), paths[0]) != "" {
			picked = append(slices.Clip(picked), agent.Name)
		}
	}
	return picked
}
