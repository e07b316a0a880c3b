package explain

import (
	"slices"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/ui/internal/project/detect"
)

// UsualAgents are the ones worth a column when the user names none: the project's own, or else those that are installed
// or set up on this machine. It is nil, for all, where there is no sign of any.
func (s *Surveyor) UsualAgents() []string {
	setup := s.setup
	if agents := setup.Choice.Project; setup.Settings.Agents != nil || agents.IsPicked && !agents.IsPersonal {
		return agents.Names
	}
	if setup.Settings.Typed.Demo {
		return nil
	}
	var names []string
	for _, present := range detect.All(setup.Machine, setup.Choice.Installed) {
		if setup.Project.Signs().PresenceOf(present.Installed, false, setup.Machine).Reason != "" {
			names = append(names, present.Agent.Name)
		}
	}
	if slices.Equal(names, loader.AgentNames()[:1]) { // the default agent alone would make no comparison
		return nil
	}
	return names
}
