package detect

import (
	"context"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/ui/internal/project/config"
	"github.com/skillscope/skillscope/ui/internal/project/host"
)

// samples are folders whose skills are there to be read or copied, and not to be used in this project.
var samples = regexp.MustCompile(`(?i)(^|/)(testdata|tests?|fixtures?|examples?|samples?|templates?|vendor|` +
	`third.party)(/|$)`)

// IsSkillsFolder tells a folder of skills from an agent's other signs.
func IsSkillsFolder(sign string) bool { return strings.HasPrefix(path.Base(sign), "skill") }

// SkillsFolders are those in which any agent looks for a project's skills.
func SkillsFolders() (folders []string) {
	for _, agent := range loader.Agents() {
		for _, folder := range append(slices.Clip(agent.Signs.Skills), agent.Sharing.Folder) {
			if IsSkillsFolder(folder) && !slices.Contains(folders, folder) {
				folders = append(folders, folder)
			}
		}
	}
	return folders
}

// Packages lists the project's folders, below the working one, that may have skills of their own.
// Unread says where the search stopped short.
func Packages(ctx context.Context, machine host.Machine) (dirs, unread []string) {
	var hidden []string
	for _, folder := range SkillsFolders() {
		hidden = append(hidden, path.Dir(folder))
	}
	found, unread := loader.Packages(ctx, machine.Files(), machine.Environment, hidden...)
	for _, relative := range found {
		if IsPackage(machine, machine.Dir, relative) {
			dirs = append(dirs, path.Join(machine.Dir, relative))
		}
	}
	return dirs, unread
}

// IsPackage is false of a sample, and of what lies in another project or checkout below the root.
func IsPackage(machine host.Machine, root, relative string) bool {
	for dir := relative; dir != "."; dir = path.Dir(dir) {
		if machine.Has(path.Join(root, dir, config.FileName)) ||
			host.FirstIn([]string{path.Join(root, dir)}, ".git") != "" {
			return false
		}
	}
	return !samples.MatchString(relative)
}
