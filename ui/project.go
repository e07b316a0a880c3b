package ui

import (
	"cmp"
	"slices"
)

// showAgent opens the project as another agent has it.
func (s *session) showAgent(agent string) {
	wanted := s.lib.wanted
	wanted.name = s.lib.setup.NameUnder(agent)
	s.lib.reopen(wanted, true)
}

func (s *session) projectAgentKey() binding {
	return binding{
		topic: choosing, keys: []string{">", "<"}, label: "< >", hint: "next agent",
		help: "go to the project's previous, next agent",
		when: func() bool { return len(s.lib.setup.Choice.Project.Names) > 1 },
		why:  "this project has one agent; a picks another",
		do: byDirection(func(step int) {
			names := s.lib.setup.Choice.Project.Names
			at := slices.Index(names, cmp.Or(s.lib.wanted.name.Agent, s.lib.setup.Choice.Name))
			s.showAgent(names[(at+step+len(names))%len(names)])
		}),
	}
}

// showProfile keeps the agent for a profile that is the agent's own. One of the configuration has its own agent.
func (s *session) showProfile(profile string) {
	name := s.lib.setup.Project.NameOf(profile)
	if name.Variant != "" {
		name.Agent, name.Profile = s.lib.setup.Name.Agent, s.lib.setup.Name.Profile
	}
	s.lib.reopen(choices{name: name}, true)
}
