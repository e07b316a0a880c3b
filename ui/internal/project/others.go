package project

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/skillscope/skillscope/loader/hostpath"
)

// otherAgent is one whose rules we do not model. We know only where it keeps skills.
type otherAgent struct {
	title string
	// inProject and atHome are its folders. One that several agents read, such as .agents/skills, is no one's own.
	inProject, atHome []string
}

// alike is for an agent that has the same folders in a project and at home.
func alike(title string, folders ...string) otherAgent { return otherAgent{title, folders, folders} }

var otherAgents = []otherAgent{
	{"Amp", nil, []string{".config/amp/skills"}},
	{"Amp, Goose or Kimi Code", nil, []string{".config/agents/skills"}},
	{"Antigravity", []string{".agent/skills"},
		[]string{".gemini/config/skills", ".gemini/antigravity/skills", ".gemini/antigravity-cli/skills"}},
	alike("Augment", ".augment/skills"),
	{"Cline", []string{".cline/skills", ".clinerules/skills"}, []string{".cline/skills"}},
	alike("CodeBuddy", ".codebuddy/skills"),
	alike("Continue", ".continue/skills"),
	{"Crush", []string{".crush/skills"}, []string{".config/crush/skills"}},
	alike("Factory Droid", ".factory/skills"),
	{"Goose", []string{".goose/skills"}, []string{".config/goose/skills"}},
	alike("Junie", ".junie/skills"),
	alike("Kilo Code", ".kilocode/skills"),
	alike("Kimi Code", ".kimi-code/skills", ".kimi/skills"),
	alike("Kiro", ".kiro/skills"),
	alike("Mistral Vibe", ".vibe/skills"),
	alike("OpenHands", ".openhands/skills"),
	alike("Qoder", ".qoder/skills"),
	alike("Qwen Code", ".qwen/skills"),
	alike("Roo Code", ".roo/skills"),
	alike("Trae", ".trae/skills"),
	{"Windsurf", []string{".windsurf/skills"}, []string{".codeium/windsurf/skills"}},
}

// otherHomes are the folders of those agents, from the home folder.
func otherHomes() (folders []string) {
	for _, other := range otherAgents {
		folders = append(folders, other.atHome...)
	}
	return folders
}

// otherOwner is the title of the one whose folder holds a file, or "".
func (s *Setup) otherOwner(file string) string {
	isAtHome := func(folder string) bool {
		return s.Machine.Home != "" && hostpath.Within(file, hostpath.Real(filepath.Join(s.Machine.Home, folder)))
	}
	isInProject := func(folder string) bool { return strings.Contains(file, "/"+folder+"/") }
	for _, other := range otherAgents {
		if slices.ContainsFunc(other.atHome, isAtHome) || slices.ContainsFunc(other.inProject, isInProject) {
			return other.title
		}
	}
	return ""
}
