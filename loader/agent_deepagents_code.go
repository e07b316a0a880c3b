package loader

import (
	"cmp"
	"os"
	"path/filepath"

	"github.com/BurntSushi/toml"
)

func deepagentsCode() family {
	return family{"deepagents-code", []string{"0.1.88"}, func(version) Agent {
		agent := describeDeepagents(parseVersion("0.7.30")) // the SDK that it pins
		agent.Package.Name = "deepagents-code"
		agent.folders, agent.loadErrors.resolvesSources = deepagentsCodeFolders, true
		return agent
	}}
}

func deepagentsCodeFolders(env Environment) []Source {
	var sources []Source
	if env.SitePackages != "" {
		sources = append(sources, conventional("Built-in", env.SitePackages, "deepagents_code", "built_in_skills"))
	}
	profile := cmp.Or(env.expandHome(env.Getenv("DEEPAGENTS_HOME")), filepath.Join(env.Home, ".deepagents"))
	own := conventional("User Deepagents", profile, deepagentsCodeProfile(profile), "skills")
	own.created = true
	sources = append(sources, own, conventional("User Agents", env.Home, ".agents", "skills"))
	root := env.repositoryRoot()
	if root != "" {
		sources = append(sources, conventional("Project Deepagents", root, ".deepagents", "skills"),
			conventional("Project Agents", root, ".agents", "skills"))
	}
	sources = append(sources, existing(conventional("User Claude", env.Home, ".claude", "skills"))...)
	if root != "" {
		sources = append(sources, conventional("Project Claude", root, ".claude", "skills"))
	}
	return sources
}

// deepagentsCodeProfile names the agent whose own skills are read.
func deepagentsCodeProfile(profile string) string {
	var config struct {
		Agents struct{ Default, Recent string }
	}
	// The agent, too, starts with its default when the file is absent or broken.
	_, _ = toml.DecodeFile(filepath.Join(profile, "config.toml"), &config)
	for _, name := range []string{config.Agents.Default, config.Agents.Recent} {
		if _, err := os.Stat(filepath.Join(profile, name)); name != "" && err == nil {
			return name
		}
	}
	return "agent"
}
