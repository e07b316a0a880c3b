package config

import (
	"fmt"
	"slices"
	"strings"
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
	words := []string{p.Agent}
	for _, source := range p.Sources {
		words = append(words, Redact(source.Spec))
	}
	return strings.TrimSpace(strings.Join(words, " "))
}

// withProfile lays the named profile, or else the first, over a file's top level.
func (s Settings) withProfile(name string) (Settings, error) {
	names := s.ProfileNames()
	at := slices.Index(names, name)
	if at < 0 {
		at = slices.IndexFunc(names, func(known string) bool { return name == "" || strings.EqualFold(known, name) })
	}
	if at < 0 {
		return s, fmt.Errorf("there is no profile %q; the profiles are %s", name, strings.Join(names, ", "))
	}
	chosen := s.Profiles[at].Settings
	chosen.Profile, chosen.Profiles = names[at], s.Profiles
	// Between files these add up. A profile inherits only the keys that it omits.
	if chosen.Mounts != nil {
		s.Mounts = nil
	}
	if chosen.Disabled != nil {
		s.Disabled = nil
	}
	return chosen.overPlaces(s).over(s), nil
}
