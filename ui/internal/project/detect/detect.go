// Package detect finds which agents are in use, and at which release.
package detect

import (
	"fmt"
	"slices"
	"strings"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/prompt"
	"github.com/skillscope/skillscope/ui/internal/project/config"
	"github.com/skillscope/skillscope/ui/internal/project/host"
)

// Installed is an agent at the release whose rules apply, with the install that told it, if any.
type Installed struct {
	Agent   loader.Agent
	Install loader.Install
}

// Choice is the agent of one set-up.
type Choice struct {
	Installed
	// Name is the agent as it was named. Project has all the agents under the same profile, which need not include it.
	Name    string
	Project Agents
	Notices []string
}

// Spec gives an agent in the form that the project names it, so that a bare name stands for the release that is
// pinned. With no name, it is the first.
func (a Agents) Spec(name string) string {
	isIt := func(spec string) bool { return name == "" || config.AgentName(spec) == name }
	if at := slices.IndexFunc(a.Names, isIt); at >= 0 && !slices.Contains(a.Names, name) {
		return a.Names[at]
	}
	return name
}

// Release finds the install of an agent, and so the release whose rules apply. Install is the path that the user has
// given for the project's agents, or "".
func (a Agents) Release(spec, install string, machine host.Machine) (Choice, error) {
	choice := Choice{Name: spec, Project: a}
	agent, err := loader.ParseAgent(spec)
	if err != nil {
		return choice, err
	}
	if a.Notice != "" {
		choice.Notices = []string{a.Notice}
	}
	var installs []loader.Install
	if install != "" && a.Has(agent.Name) {
		installs, err = agent.Distribution.Open(machine.Absolute(install))
	}
	if err != nil && agent.Distribution.Prose != nil && spec == a.Names[0] {
		return choice, fmt.Errorf("--install: %w", err)
	} else if err != nil {
		// One check may name several agents, and the path be another's.
		choice.Notices = append(choice.Notices, fmt.Sprintf("--install is not used for %s: %v", agent.Name, err))
	}
	if installs == nil {
		installs = agent.Distribution.Find(machine.Environment)
	}
	choice.Installed = likeliest(agent, installs)
	if strings.Contains(spec, "@") {
		choice.Installed = pinned(agent, installs)
	}
	return choice, nil
}

// Has reports whether an agent is one of them, at any release.
func (a Agents) Has(agent string) bool {
	return slices.ContainsFunc(a.Names, func(spec string) bool { return config.AgentName(spec) == agent })
}

// Uses reports whether an agent is this one, or another of the project's.
func (c Choice) Uses(agent string) bool { return agent == c.Agent.Name || c.Project.Has(agent) }

// likeliest takes the release of the first install.
func likeliest(agent loader.Agent, installs []loader.Install) Installed {
	if len(installs) == 0 {
		return Installed{Agent: agent}
	}
	first := installs[0]
	if release, err := loader.ParseAgent(agent.Name + "@" + first.Version); err == nil {
		agent = release
		agent.Python = first.Python
	} else if first.Doubt == "" {
		first.Doubt = fmt.Sprintf("%.40q is not a release number", first.Version)
	}
	return Installed{agent, first}
}

// pinned chooses the install for a release that the user named: one of that release, or else the first. Since the user
// has named the release, there is no doubt about it.
func pinned(agent loader.Agent, installs []loader.Install) Installed {
	at := slices.IndexFunc(installs, func(i loader.Install) bool { return Installed{agent, i}.isItsRelease() })
	if len(installs) == 0 || at < 0 && installs[0].Version == "" {
		return Installed{Agent: agent}
	}
	install := installs[max(at, 0)]
	install.Doubt = ""
	if at >= 0 {
		agent.Python = install.Python
	}
	return Installed{agent, install}
}

func (i Installed) isItsRelease() bool {
	return i.Install.Version != "" && strings.EqualFold(i.Install.Version, i.Agent.Version)
}

// Environment tells the agent where its own files are.
func (i Installed) Environment(env loader.Environment) loader.Environment {
	env.SitePackages = ""
	if i.isItsRelease() {
		env.SitePackages = i.Install.Dir
	}
	return env
}

// Wording is the install's own prose where that can be read, and otherwise the built-in one.
func (i Installed) Wording() (wording prompt.Wording, fidelity Fidelity) {
	fidelity = Fidelity{Agent: i.Agent, Install: i.Install}
	if i.isItsRelease() && i.Agent.Distribution.Prose != nil {
		wording, fidelity.WordingError = prompt.WordingOf(i.Agent, i.Install)
		fidelity.HasWording = fidelity.WordingError == nil
	}
	return wording, fidelity
}

// Presence is one agent as it stands on this machine and in this project.
type Presence struct {
	Installed
	// Reason says why the agent applies here: it is the one shown, is installed, or has left signs. Otherwise it is "".
	Reason string
}

// Signs are the traces of every agent in the project and at home, the weightiest first.
type Signs []Clue

// AllSigns reads the disk, but no skill.
func AllSigns(machine host.Machine) Signs {
	return slices.Concat(InProject(machine), homeClues(machine))
}

// PresenceOf says why an agent applies here. The reason for the one that is shown is never empty.
func (s Signs) PresenceOf(agent Installed, isShown bool, machine host.Machine) Presence {
	p := Presence{Installed: agent}
	switch at := slices.IndexFunc(s, func(c Clue) bool { return c.Agent.Name == agent.Agent.Name }); {
	case agent.Install.Dir != "":
		p.Reason = "installed at " + machine.Abbreviate(agent.Install.Dir)
	case at >= 0:
		p.Reason = s[at].Reason
	case isShown:
		p.Reason = "the agent shown"
	}
	return p
}

// All lists every agent, in the order of loader.Agents.
func All(machine host.Machine, shown Installed) (all []Presence) {
	signs := AllSigns(machine)
	for _, agent := range loader.Agents() {
		installed, isShown := shown, agent.Name == shown.Agent.Name
		if !isShown {
			installed = likeliest(agent, agent.Distribution.Find(machine.Environment))
		}
		all = append(all, signs.PresenceOf(installed, isShown, machine))
	}
	return all
}
