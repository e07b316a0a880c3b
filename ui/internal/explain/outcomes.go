package explain

import (
	"context"
	"slices"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/matrix"
	"github.com/skillscope/skillscope/ui/internal/project"
)

// Presence is one agent as it stands on this machine and in this project.
type Presence struct {
	// Agent is at the installed release, or the newest known.
	Agent loader.Agent
	// Install is its folder, or "" if none was found.
	Install string
	// Reason says why the agent applies here, or is empty if it does not.
	Reason string
	// IsProjects is true of the agent shown, and of the project's others.
	IsProjects bool
	// Assumed has what its plan takes for granted.
	Assumed []string
}

// Applies reports whether the agent is the one shown, is installed, or has left signs in the project or at home.
func (p Presence) Applies() bool { return p.Reason != "" }

// Survey is the library under each agent. The first is the one that the user chose.
type Survey struct {
	*matrix.Table
	// Agents has one for each column. So has Setups, unless the columns are profiles.
	Agents []Presence
	Setups []*project.Setup
	// SameSources is true where each agent was given the sources that the user named, and not its own folders.
	SameSources bool
	// OfProfiles is true where the columns are the project's profiles.
	OfProfiles bool
}

// Every is the index of each column.
func (s *Survey) Every() []int {
	all := make([]int, len(s.Columns))
	for i := range all {
		all[i] = i
	}
	return all
}

// OfProject is the index of each column whose agent the project uses.
func (s *Survey) OfProject() []int {
	return slices.DeleteFunc(s.Every(), func(i int) bool { return !s.Agents[i].IsProjects })
}

// Fate is what one agent does with one file, and why.
type Fate struct {
	Presence
	Outcome loader.Outcome
	Cause   project.Cause
	// Copy is the file under that agent's rules, or nil if it does not come across it.
	Copy *loader.Copy
	// IsSupposed is true where the agent was given the file's source, and does not read it by itself.
	IsSupposed bool
	// IsAsInstalled is true where the agent has it only once the repository's own plugin is installed.
	IsAsInstalled bool
	// LacksBudget is true where only the copies of one name were read, so that the budget is not known.
	LacksBudget bool
	// Subagents are those of the agent's that lack the skill, or that start with its body.
	Subagents []SubagentFate
}

// SubagentFate is what sets a sub-agent apart, for one skill.
type SubagentFate struct {
	Name string
	// Lacks is empty if its listing has the skill.
	Lacks    project.Cause
	Preloads bool
}

// Disputed counts the project's skills that one of its agents offers and another does not.
func (s *Survey) Disputed(ctx context.Context) int {
	var team []project.Loaded
	for _, column := range s.OfProject() {
		team = append(team, project.Loaded{Setup: s.Setups[column], Snapshot: s.Columns[column].Snapshot})
	}
	return project.Disputed(ctx, team)
}
