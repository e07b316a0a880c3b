package cli

import (
	"context"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/hostpath"
	"github.com/skillscope/skillscope/ui/internal/project"
)

// skillFolders returns the folders of the skills that the arguments name, or nil unless each one names a skill. Below
// a root or beside a mount, an argument is a source just as the agent is given it.
func (a *app) skillFolders(args []string) (folders []string) {
	if a.options.Root != "" || a.options.Paths != "" || a.options.Mounts != nil || a.options.Demo {
		return nil
	}
	for _, arg := range args {
		file := a.skillFileAt(arg)
		if !strings.EqualFold(path.Base(file), "SKILL.md") {
			return nil
		}
		folder := hostpath.Dir(file)
		children, _ := os.ReadDir(folder) // it has just been read
		isSkill := func(child os.DirEntry) bool { return hostpath.IsFile(path.Join(folder, child.Name(), "SKILL.md")) }
		if slices.ContainsFunc(children, isSkill) { // a source, with a stray file of its own
			return nil
		}
		folders = append(folders, folder)
	}
	return folders
}

// openAround opens the set-ups that read some skills, with all their other skills: those of the project that do, or
// else one for the folders above the skills, under the agent whose folder that is.
func (a *app) openAround(ctx context.Context, folders []string) ([]*project.Setup, error) {
	all, err := a.openAll(ctx, nil)
	if err != nil {
		return nil, err
	}
	all = slices.DeleteFunc(all, func(setup *project.Setup) bool {
		isSupposed := setup.Found.IsGuess() && a.agents == nil && ownerOf(folders[0]) != ""
		return isSupposed || slices.ContainsFunc(folders, func(folder string) bool { return !setup.Holds(folder) })
	})
	if len(all) > 0 {
		return all, nil
	}
	var sources []string
	for _, folder := range folders {
		if !slices.Contains(sources, hostpath.Dir(folder)) {
			sources = append(sources, hostpath.Dir(folder))
		}
	}
	if owner := ownerOf(folders[0]); a.agents == nil && owner != "" {
		a.agents = []string{owner}
	}
	a.ignoresConfiguration = a.options.Config == "" // its root would move these paths
	return a.openAll(ctx, sources)
}

// ownerOf names the agent in whose folder a skill lies, or is "".
func ownerOf(folder string) string {
	holdsIt := func(own string) bool { return strings.Contains(folder, "/"+own+"/") }
	for _, paths := range []func(loader.Agent) []string{
		func(agent loader.Agent) []string { return agent.Signs.Skills },
		func(agent loader.Agent) []string { return agent.Signs.Together[:min(len(agent.Signs.Together), 1)] },
		func(agent loader.Agent) []string { return agent.Signs.Home },
	} {
		for _, agent := range loader.Agents() {
			if slices.ContainsFunc(paths(agent), holdsIt) {
				return agent.Name
			}
		}
	}
	return ""
}
