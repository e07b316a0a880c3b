package project

import (
	"strings"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/hostpath"
	"github.com/skillscope/skillscope/ui/internal/project/config"
)

// Profile is a name that --profile takes.
type Profile struct{ Name, Summary string }

// ProfileName is that of the set-up, or "" where it is simply the agent's.
func (s *Setup) ProfileName() string {
	return strings.TrimSpace(s.Settings.Profile + " " + s.Found.Variant)
}

// Profiles lists those of the configuration, and then those that need none. It is nil if there is no choice.
func (s *Setup) Profiles() (all []Profile) {
	for _, p := range s.Settings.Profiles {
		all = append(all, Profile{p.Name, p.Summary()})
	}
	plan := s.Library.Plan
	if all == nil && (plan.OffersPlugins || plan.Subagents != nil) {
		all = append(all, Profile{config.Main, "what " + s.Library.Agent.Title + " itself is given here"})
	}
	if plan.OffersPlugins {
		all = append(all, Profile{config.Installed, "with this repository's plugins, as once installed"})
	}
	for _, subagent := range plan.Subagents {
		all = append(all, Profile{subagent.Name, "a sub-agent, in " + s.Machine.Abbreviate(subagent.Path)})
	}
	return all
}

// IsAsInstalled reports whether a copy is there only because the repository's own plugin is taken as installed.
// The copy may be nil.
func (s *Setup) IsAsInstalled(snapshot *loader.Snapshot, c *loader.Copy) bool {
	if c == nil || s.Found.Variant != config.Installed {
		return false
	}
	source := snapshot.Sources[c.Source]
	return source.Scope() == "plugin" && hostpath.Within(hostpath.Real(s.HostPath(source.Path)), s.Root())
}
