package detect

import (
	"context"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/hostpath"
	"github.com/skillscope/skillscope/ui/internal/project/config"
	"github.com/skillscope/skillscope/ui/internal/project/host"
	"github.com/skillscope/skillscope/ui/internal/project/scan"
)

// samples are folders whose skills are there to be read or copied, and not to be used in this project.
var samples = regexp.MustCompile(`(?i)(^|/)(testdata|tests?|fixtures?|examples?|samples?|templates?|vendor|` +
	`third.party)(/|$)`)

func isSkillsFolder(sign string) bool { return strings.HasPrefix(path.Base(sign), "skill") }

// SkillsFolders are those in which any agent looks for a project's skills.
func SkillsFolders() (folders []string) {
	for _, agent := range loader.Agents() {
		for _, folder := range append(slices.Clip(agent.Signs.Skills), agent.Sharing.Folder) {
			if isSkillsFolder(folder) && !slices.Contains(folders, folder) {
				folders = append(folders, folder)
			}
		}
	}
	return folders
}

// holdersBelow are the folders of skills at or below the working one.
func holdersBelow(ctx context.Context, machine host.Machine) []scan.Holder {
	search := scan.Search{Files: machine.Files(), Reach: scan.Project, Depth: scan.UsualDepth, Samples: true}
	holders, _ := search.Holders(ctx, filepath.ToSlash(machine.Dir)) // a sign that is missed is no finding
	return holders
}

// inPackage is the first of the holders that is one of the named folders in a package of the project, or "".
func inPackage(machine host.Machine, holders []scan.Holder, folders ...string) string {
	for _, holder := range holders {
		relative, _ := hostpath.Relative(holder.Path, machine.Dir)
		for _, folder := range folders {
			if home, isIt := strings.CutSuffix(relative, "/"+folder); isIt && IsPackage(machine, machine.Dir, home) {
				return holder.Path
			}
		}
	}
	return ""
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
