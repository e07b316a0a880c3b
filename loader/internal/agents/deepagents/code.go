package deepagents

import (
	"cmp"
	"errors"
	"io/fs"
	"path/filepath"

	"github.com/pelletier/go-toml/v2"

	"github.com/skillscope/skillscope/loader/internal/agent"
	"github.com/skillscope/skillscope/loader/internal/storage"
	"github.com/skillscope/skillscope/loader/internal/versions"
)

// Code is deepagents-code, which gives the Python middleware folders of its own.
func Code() agent.Family {
	return agent.Family{
		Name: "deepagents-code", Traits: codeTraits,
		Known: []string{"0.1.88"},
		Release: func(versions.Version) agent.Agent {
			return code{python: newPython(versions.Parse("0.7.30"))} // the SDK that it pins
		},
	}
}

type code struct{ python }

// ownFolder is the role of the folder that the agent makes before it reads it.
type ownFolder struct{}

func (ownFolder) Scope() string { return "user" }

// builtIn is the role of the skills that the agent comes with.
type builtIn struct{}

func (builtIn) Scope() string { return "bundled" }

func (c code) Profile() agent.Profile {
	profile := c.python.Profile()
	return profile
}

func (c code) Unlisted(source agent.Listed, err error) agent.Reaction {
	switch {
	case errors.Is(err, fs.ErrNotExist) && source.Role == ownFolder{}:
		return agent.Reaction{}
	case errors.Is(err, storage.ErrLinkLoop) && source.RealPaths && !source.Python.From("3.13"):
		return agent.Reaction{Crashes: true} // it resolves each source on the host first
	}
	return c.python.Unlisted(source, err)
}

func (code) Discover(host *agent.Host) agent.Plan {
	if host.Extent == agent.SettingsOnly {
		return agent.Plan{}
	}
	var sources []agent.Source
	add := func(label string, parts ...string) { sources = append(sources, agent.Conventional(label, parts...)) }
	if host.SitePackages != "" {
		sources = agent.WithRole(builtIn{}, agent.Conventional("Built-in", host.SitePackages, "deepagents_code",
			"built_in_skills"))
	}
	profiles := cmp.Or(host.ExpandHome(host.Getenv("DEEPAGENTS_HOME")), filepath.Join(host.Home, ".deepagents"))
	sources = append(sources, pluginSources(host, profiles)...)
	own := agent.Conventional("User Deepagents", profiles, activeProfile(host, profiles), "skills")
	sources = append(sources, agent.WithRole(ownFolder{}, own)...)
	add("User Agents", host.Home, ".agents", "skills")
	root := host.RepositoryRoot()
	if root != "" {
		add("Project Deepagents", root, ".deepagents", "skills")
		add("Project Agents", root, ".agents", "skills")
	}
	sources = append(sources, host.Existing(agent.Conventional("User Claude", host.Home, ".claude", "skills"))...)
	if root != "" {
		add("Project Claude", root, ".claude", "skills")
	}
	return agent.Plan{Sources: sources}
}

// activeProfile names the agent whose own skills are read.
func activeProfile(host *agent.Host, profiles string) string {
	var config struct {
		Agents struct{ Default, Recent string }
	}
	// The agent, too, starts with its default when the file is absent or broken.
	data, _ := host.ReadFile(filepath.Join(profiles, "config.toml"))
	_ = toml.Unmarshal(data, &config)
	for _, name := range []string{config.Agents.Default, config.Agents.Recent} {
		if name != "" && host.IsDir(filepath.Join(profiles, name)) {
			return name
		}
	}
	return "agent"
}
