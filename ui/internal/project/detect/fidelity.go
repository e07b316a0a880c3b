package detect

import (
	"fmt"
	"strings"

	"github.com/skillscope/skillscope/loader"
)

// Fidelity says how far a preview can be trusted.
type Fidelity struct {
	Agent loader.Agent
	// Install is the zero value if none was found.
	Install loader.Install
	// HasWording is true if the prose around the catalogue is the install's own.
	HasWording bool
	// WordingError says why it could not be read, where it should have been.
	WordingError error
	// Template is the user's file, or "".
	Template string
	// IsGuessed is true where neither the user nor the agent chose the sources.
	IsGuessed bool
	// IsSectionOnly is true where the agent may put more between the user's system prompt and the section.
	IsSectionOnly bool
}

// IsExact reports whether the preview is the agent's text, byte for byte.
func (f Fidelity) IsExact() bool { return f.hasExactRules() && !f.IsGuessed && !f.IsSectionOnly }

func (f Fidelity) hasExactRules() bool {
	isWhole := f.HasWording || f.Agent.Listing.Fixed && f.Install.Dir == ""
	return f.Agent.Trust == loader.Verified && f.Install.Doubt == "" && isWhole
}

// Short says it in a word or two.
func (f Fidelity) Short() string {
	short := "built-in wording"
	switch {
	case f.Agent.Trust != loader.Verified:
		short = string(f.Agent.Trust)
	case f.Install.Doubt != "":
		short = "release unsure"
	case f.IsExact():
		short = "exact"
	case f.hasExactRules() && f.IsGuessed:
		short = "sources guessed"
	case f.hasExactRules():
		short = "section only"
	case f.Template != "":
		short = "catalogue exact"
	}
	if f.Template != "" {
		short += " · own template"
	}
	return short
}

// Long says it in a sentence.
func (f Fidelity) Long() string {
	long := f.rules()
	if f.Template != "" {
		long = "the template is " + f.Template + "; otherwise " + long
	}
	if f.IsGuessed {
		long += "; the sources are guessed; skillscope init or capture settles them"
	}
	if f.IsSectionOnly {
		long += "; create_deep_agent may put the text of a model's profile, and of other middleware, between your " +
			"system prompt and the section; that text is not shown"
	}
	return long
}

func (f Fidelity) rules() string {
	agent, name := f.Agent, AgentTitle(f.Agent)
	switch {
	case agent.Trust == loader.Modelled:
		return "an estimate: " + name + " is modelled, not verified, " + agent.Caveat
	case agent.Trust == loader.Unverified && f.HasWording:
		return "the wording of the install at " + f.Install.Dir + ", but unverified: " + name + " is " + agent.Caveat
	case agent.Trust == loader.Unverified:
		return "built-in wording, and unverified: " + name + " is " + agent.Caveat + "; " + f.whyBuiltIn()
	case f.Install.Doubt != "":
		return f.releaseDoubt()
	case !f.hasExactRules():
		return "built-in wording around the exact catalogue of " + name + "; " + f.whyBuiltIn()
	}
	if f.Install.Dir != "" {
		name += " at " + f.Install.Dir
	}
	if f.IsExact() {
		return "exact for " + name
	}
	return "by the rules and wording of " + name
}

func (f Fidelity) whyBuiltIn() string {
	switch at, from := f.Install, f.Agent.Distribution; {
	case f.WordingError != nil:
		return fmt.Sprintf("the wording at %s cannot be read: %v", at.Dir, f.WordingError)
	case at.Dir == "" && from.Prose != nil:
		return "for the real wording, install " + f.Agent.Package.Name + " or pass --install"
	case at.Dir == "":
		return "no install was found, so the release is assumed"
	case at.Version == "":
		return "the release of " + at.Dir + " is not known"
	case !strings.EqualFold(at.Version, f.Agent.Version):
		return fmt.Sprintf("the install at %s is %s, not %s", at.Dir, at.Version, f.Agent.Version)
	}
	return "the release is that of " + f.Install.Dir + ", whose prose is not kept as text"
}

func (f Fidelity) releaseDoubt() string {
	return fmt.Sprintf("%s is assumed for %s, but %s; to choose, pass --install or --agent %s@VERSION",
		AgentTitle(f.Agent), f.Install.Dir, f.Install.Doubt, f.Agent.Name)
}

// Unchecked is the notice on a release that is not verified.
func (f Fidelity) Unchecked() string { return AgentTitle(f.Agent) + " is " + f.Agent.Caveat }

// Notices are the doubts that the user should hear of unasked.
func (f Fidelity) Notices() (lines []string) {
	if f.WordingError != nil {
		lines = append(lines, f.whyBuiltIn()+"; using the built-in wording")
	}
	if f.Agent.Trust == loader.Unverified {
		lines = append(lines, f.Unchecked())
	}
	if f.Install.Doubt != "" && f.Agent.Trust != loader.Modelled {
		lines = append(lines, f.releaseDoubt())
	}
	return lines
}
