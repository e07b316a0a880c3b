package detect

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/hostpath"
	"github.com/skillscope/skillscope/ui/internal/project/config"
	"github.com/skillscope/skillscope/ui/internal/project/host"
	"github.com/skillscope/skillscope/ui/internal/project/scan"
	"github.com/skillscope/skillscope/ui/internal/term/text"
)

// Agents are those of a project under one profile.
type Agents struct {
	// Names are in the form that --agent takes. The first is the one that is shown.
	Names []string
	// IsPicked is true if files chose them, and not the user or the default. IsPersonal is true if those files are in
	// the user's home.
	IsPicked, IsPersonal bool
	// Notice says why they were picked, or is "".
	Notice string
}

// Choose is the one place where agents are chosen: those that the settings name, else those that the project shows
// signs of, else the user's own, else the default. It goes by files alone, so that every command agrees.
func Choose(ctx context.Context, settings config.Settings, machine host.Machine) (Agents, error) {
	if settings.Agents != nil {
		for _, spec := range settings.Agents {
			if _, err := loader.ParseAgent(spec); err != nil {
				return Agents{}, err
			}
		}
		return Agents{Names: settings.Agents}, nil
	}
	byDefault := Agents{Names: loader.AgentNames()[:1]}
	if settings.Typed.Demo || settings.Typed.Install != "" {
		return byDefault, nil
	}
	clues := weigh(ctx, settings, machine)
	picked := Agents{IsPicked: true}
	for _, c := range clues {
		if !slices.Contains(picked.Names, c.Agent.Name) {
			picked.Names, picked.IsPersonal = append(picked.Names, c.Agent.Name), c.isPersonal
		}
	}
	switch {
	case picked.Names == nil, slices.Equal(picked.Names, byDefault.Names):
		return byDefault, nil
	case len(picked.Names) == 1:
		picked.Notice = "Agent: " + clues[0].Agent.Title + " (" + clues[0].Reason + ")"
	default:
		picked.Notice = "Agents: " + Titles(picked.Names...) + " (by their files here; skillscope init records them)"
	}
	return picked, nil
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
	holders := sync.OnceValue(func() []scan.Holder { return holdersBelow(ctx, machine) })
	isRepository := machine.Dir != machine.Home && host.Holder(machine.Dir, ".git") != ""
	if clues == nil && isRepository && host.FirstIn(machine.ProjectFolders(), "skills") == "" {
		clues = packageClues(machine, holders())
	}
	preferInUse(machine, clues, programs)
	preferInUse(machine, others, programs)
	clues = append(clues, others...)
	clues = append(clues, sharedClues(machine, clues)...)
	if clues != nil {
		return clues
	}
	return first(usersOwn(machine, holders))
}

// usersOwn returns the agents that the user has set up at home, leaving out any that would miss some of the project's
// skills. If that leaves none, the caller gives those skills to the default agent.
func usersOwn(machine host.Machine, holders func() []scan.Holder) []Clue {
	personal := personalClues(machine)
	if personal == nil || machine.Has(filepath.Join(machine.Dir, "skills")) {
		return nil
	}
	if isTooWideToSearch(machine) {
		return personal
	}
	return slices.DeleteFunc(personal, func(c Clue) bool {
		isUnread := func(h scan.Holder) bool { return !strings.HasSuffix(h.Path, "/"+c.Agent.Sharing.Folder) }
		return slices.ContainsFunc(holders(), isUnread)
	})
}

// isTooWideToSearch is true of home and of the top of the disk, which are no project.
func isTooWideToSearch(machine host.Machine) bool {
	return machine.Dir == machine.Home || machine.Dir == filepath.Dir(machine.Dir)
}

// packageClues is for a monorepo that has skills only in its packages.
func packageClues(machine host.Machine, holders []scan.Holder) (clues []Clue) {
	for _, agent := range loader.Agents() {
		if found := inPackage(machine, holders, agent.Signs.Skills...); found != "" {
			clues = append(clues, Clue{Agent: agent, Reason: "found " + machine.Abbreviate(found)})
		}
	}
	return clues
}

// isAmongSkills reports whether a folder is a skill, or has one as a child. Starting skillscope there counts as naming
// that folder as the source.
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

// sharedClues finds the agents whose only signs are paths that other agents read too, such as .agents/skills with
// AGENTS.md. Such an agent counts only if none of the known agents reads that folder of skills.
func sharedClues(machine host.Machine, known []Clue) (clues []Clue) {
	dirs := machine.ProjectFolders()
	for _, agent := range loader.Agents() {
		paths := agent.Signs.Together
		isMissing := func(name string) bool { return host.FirstIn(dirs, name) == "" }
		readsIt := func(c Clue) bool { return c.Agent.Sharing.Folder == paths[0] }
		if paths != nil && !slices.ContainsFunc(paths, isMissing) && !slices.ContainsFunc(known, readsIt) {
			clues = append(clues, Clue{Agent: agent, Reason: "found " + text.List(paths)})
		}
	}
	return clues
}

// Proposed adds to the agents that were picked each one whose usual folder the project has, for the user to review.
func Proposed(ctx context.Context, machine host.Machine, picked []string) []string {
	holders := holdersBelow(ctx, machine)
	for _, agent := range loader.Agents() {
		paths := agent.Signs.Together
		if paths == nil || slices.Contains(picked, agent.Name) {
			continue
		}
		if host.FirstIn(machine.ProjectFolders(), paths[0]) != "" || inPackage(machine, holders, paths[0]) != "" {
			picked = append(slices.Clip(picked), agent.Name)
		}
	}
	return picked
}
