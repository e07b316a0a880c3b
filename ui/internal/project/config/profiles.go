package config

import (
	"slices"
	"strings"
)

// The profiles that need no configuration, beside those of sub-agents.
const (
	// Main is what the agent itself is given.
	Main = "main"
	// Installed adds the repository's own plugins.
	Installed = "installed"
)

// Profile is one named set-up of a project, with only the keys that it sets itself.
type Profile struct {
	Name string
	Settings
}

// ProfileNames are in the file's order, in which the first is the default.
func (s Settings) ProfileNames() (names []string) {
	for _, p := range s.Profiles {
		names = append(names, p.Name)
	}
	return names
}

// Summary gives what a profile sets itself, briefly.
func (p Profile) Summary() string {
	words := slices.Clone(p.Agents)
	for _, source := range p.Sources {
		words = append(words, Redact(source.Spec))
	}
	return strings.TrimSpace(strings.Join(words, " "))
}

// findProfile is the place of a named profile, or of the first; or -1.
func (s Settings) findProfile(name string) int {
	names := s.ProfileNames()
	if at := slices.Index(names, name); at >= 0 {
		return at
	}
	return slices.IndexFunc(names, func(known string) bool { return name == "" || strings.EqualFold(known, name) })
}

// withProfile lays a profile over a file's top level.
func (s Settings) withProfile(at int) Settings {
	chosen := s.Profiles[at].Settings
	chosen.Profile, chosen.Profiles = s.Profiles[at].Name, s.Profiles
	// Agents that are given no sources read their own folders, which lie below no root.
	if chosen.ListsAgents && chosen.Sources == nil && s.Sources == nil {
		s.Root, s.Mounts, s.Paths = Location{}, nil, ""
	}
	// Mounts and disabled rules add up across files. Within one file, a profile's own list replaces that of the top
	// level.
	if chosen.Mounts != nil {
		s.Mounts = nil
	}
	if chosen.Disabled != nil {
		s.Disabled = nil
	}
	return chosen.overPlaces(s).over(s)
}
