// Package config turns the flags, the configuration files and a profile into settings.
package config

// Options are the user's flags and sources, as typed.
type Options struct {
	Sources, Mounts, Disable []string
	Root, Paths              string
	// Agent has the project's agents, with commas between them.
	Agent, Install           string
	Template, System         string
	Config, Theme            string
	Against, Profile         string
	MaxTokens, ContextWindow int
	Demo                     bool
}
