// Package detect finds which agents are in use, and at which release.
package detect

import (
	"cmp"
	"context"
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

// Choice is the agent that a run is about.
type Choice struct {
	Installed
	// Name is the agent as it was named, and Project has all those of the project in the same form.
	Name    string
	Project []string
	// IsPicked is true if the project's files chose them, and not the user or the default.
	IsPicked bool
	Notices  []string
}

// Choose takes the agent that the settings name, or else the project's.
func Choose(ctx context.Context, settings config.Settings, machine host.Machine) (Choice, error) {
	choice := Choice{Project: settings.Agents}
	if choice.Project == nil {
		choice.Project = []string{loader.AgentNames()[0]}
		if picked, notice := pick(ctx, settings, machine); picked != nil {
			choice = Choice{Project: picked, IsPicked: true, Notices: []string{notice}}
		}
	}
	for _, spec := range choice.Project {
		if _, err := loader.ParseAgent(spec); err != nil {
			return choice, err
		}
	}
	name := cmp.Or(settings.Typed.Shown, choice.Project[0])
	// A bare name stands for the release that the project has pinned.
	isIt := func(spec string) bool { return config.AgentName(spec) == name }
	if at := slices.IndexFunc(choice.Project, isIt); at >= 0 && !slices.Contains(choice.Project, name) {
		name = choice.Project[at]
	}
	choice.Name = name
	agent, err := loader.ParseAgent(name)
	if err != nil {
		return choice, err
	}
	var installs []loader.Install
	if path := settings.Typed.Install; path != "" {
		installs, err = agent.Distribution.Open(machine.Absolute(path))
	}
	if err != nil && agent.Distribution.Prose != nil && !settings.Typed.IsPeer {
		return choice, fmt.Errorf("--install: %w", err)
	} else if err != nil {
		// One check may name several agents, and the path be another's.
		choice.Notices = append(choice.Notices, fmt.Sprintf("--install is not used for %s: %v", agent.Name, err))
	}
	if installs == nil {
		installs = agent.Distribution.Find(machine.Environment)
	}
	choice.Installed = likeliest(agent, installs)
	if strings.Contains(name, "@") {
		choice.Installed = pinned(agent, installs)
	}
	return choice, nil
}

// Uses reports whether an agent is the one shown, or another of the project's.
func (c Choice) Uses(agent string) bool {
	return agent == c.Agent.Name ||
		slices.ContainsFunc(c.Project, func(spec string) bool { return config.AgentName(spec) == agent })
}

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

// pinned takes an install of the release that the user named, which settles any doubt about the release.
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

// All lists every agent, in the order of loader.Agents. It reads the disk, but no skill.
func All(machine host.Machine, chosen Installed) (all []Presence) {
	clues := slices.Concat(InProject(machine), homeClues(machine))
	for _, agent := range loader.Agents() {
		p := Presence{Installed: chosen, Reason: "the agent shown"}
		if agent.Name != chosen.Agent.Name {
			p = Presence{Installed: likeliest(agent, agent.Distribution.Find(machine.Environment))}
		}
		if at := slices.IndexFunc(clues, func(c Clue) bool { return c.Agent.Name == agent.Name }); at >= 0 {
			p.Reason = clues[at].Reason
		}
		if p.Install.Dir != "" {
			p.Reason = "installed at " + machine.Abbreviate(p.Install.Dir)
		}
		all = append(all, p)
	}
	return all
}
