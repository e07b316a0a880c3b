// Package config turns the flags, the configuration files and a profile into settings.
package config

// Options are the user's choices, as typed, and what the command needs.
type Options struct {
	Sources, Mounts, Disable []string
	Root, Paths              string
	// Agent has the project's agents, with commas between them. Shown is the one to open, if not the first.
	Agent, Shown, Install string
	Template, System      string
	Config, Theme         string
	Against, Profile      string
	// Variant is a profile that needs no configuration, on top of any Profile that does.
	Variant string
	// IsPeer opens an agent beside another, so that it may lack the variant.
	IsPeer bool
	// Also has more sources, as paths or patterns of the backend.
	Also                     []string
	MaxTokens, ContextWindow int
	Demo                     bool
	// MayBeEmpty makes it a notice, and not an error, when no source can be guessed.
	MayBeEmpty bool
	// VerdictsOnly spares the search for what the agent does not look at. Offline opens no connection to find sources.
	VerdictsOnly, Offline bool
	// Reviews takes a source that is a plugin for the whole of it, and not for a folder that the agent is given.
	Reviews bool
	// NoProjectFile looks for no configuration here or above.
	NoProjectFile bool
}
