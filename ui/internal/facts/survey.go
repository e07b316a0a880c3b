package facts

import (
	"slices"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/compare"
	"github.com/skillscope/skillscope/loader/matrix"
	"github.com/skillscope/skillscope/loader/rules"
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
	// Agents has one for each column.
	Agents []Presence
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

// Cause is why a cell has its state, in plain text. It is empty for a skill that is simply listed.
type Cause struct {
	Message, Fix string
	// Path and Line are where to look, if anywhere.
	Path string
	Line int
}

// Fate is what one agent does with one file, and why.
type Fate struct {
	Presence
	Outcome loader.Outcome
	Cause   Cause
	// Copy is the file under that agent's rules, or nil if it does not come across it.
	Copy *loader.Copy
	// IsSupposed is true where the agent was given the file's source, and does not read it by itself.
	IsSupposed bool
	// LacksBudget is true where only the copies of one name were read, so that the budget is not known.
	LacksBudget bool
	// Subagents are those of the agent's that lack the skill, or that start with its body.
	Subagents []SubagentFate
}

// SubagentFate is what sets a sub-agent apart, for one skill.
type SubagentFate struct {
	Name string
	// Lacks is empty if its listing has the skill.
	Lacks    Cause
	Preloads bool
}

// CauseOf explains a copy that the snapshot has.
func CauseOf(snapshot *loader.Snapshot, c *loader.Copy) Cause {
	switch r := c.Restriction(); {
	case c.Status == loader.Shadowed && c.SameFile(c.ShadowedBy):
		return Cause{Message: "it is the same file as " + snapshot.Place(c.ShadowedBy)}
	case c.Status == loader.Shadowed:
		return Cause{Message: snapshot.Place(c.ShadowedBy) + " has the same name, and wins",
			Fix: "Rename one of the two."}
	case c.Status != loader.Active:
		for _, f := range c.Findings() {
			if f.Rule != rules.BrokenOverride {
				return Cause{Message: f.Message, Fix: f.Fix, Path: f.Path, Line: f.Line}
			}
		}
	case c.Refusal() != nil && r.Outcome.IsInPrompt():
		r = *c.Refusal()
		fallthrough
	case r.Outcome != loader.Listed:
		return Cause{Message: r.Message, Fix: r.Fix, Path: r.Path, Line: r.Line}
	case c.Race():
		return Cause{
			Message: "its copies are read at once, so the winner is a race and may change between starts",
			Fix:     "Keep one copy of the name, or make the others links to it.",
		}
	}
	return Cause{}
}

// Captured is a capture, compared with the project's previews.
type Captured struct {
	Sections []Sent
	Requests int
	// WithoutSection names the profiles that have skills, and whose sub-agent sent none.
	WithoutSection []string
	// Unread says what the capture may have missed, each as a clause.
	Unread []string
}

// Differences counts the senders that did not send what their preview shows.
func (c Captured) Differences() int {
	count := len(c.WithoutSection)
	for _, sent := range c.Sections {
		if !sent.Empty() {
			count++
		}
	}
	return count
}

// Sent is a captured section, compared with one profile's preview.
type Sent struct {
	*compare.Diff
	Profile string
	// Senders are the sub-agents that sent it; "" is the main agent.
	Senders, Pinned, Sources      []string
	Skills, Tokens, RequestTokens int
}
