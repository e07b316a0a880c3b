package agent

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/skillscope/skillscope/loader/internal/chars"
	"github.com/skillscope/skillscope/loader/internal/storage"
	"github.com/skillscope/skillscope/loader/internal/versions"
)

// Source is a folder of skills.
type Source struct {
	Path string
	// Label names the source. Without one, the agent derives it from Path.
	Label string
	// Title names the source to people, where its label would not tell it from the others. No agent sees it.
	Title string
	// Optional marks a conventional folder, whose absence is no problem.
	Optional bool
	// Plugin is the id by which the agent's settings switch the source's plugin, or "".
	Plugin string
	// PluginName and PluginRoot are the name and the folder of the source's plugin, installed or not; or "".
	PluginName, PluginRoot string
	// Owner is who puts the files there, and would undo an edit. It is empty where that is the user.
	Owner Owner
	// Role is nil for a source that the user named, and may be another agent's.
	Role Role
}

// Owner is a program that keeps a folder of skills up to date.
type Owner string

// The owners.
const (
	// Installer is the agent's, for its copy of a plugin.
	Installer Owner = "installer"
	// Account is the user's with the agent's maker, whose skills the agent downloads.
	Account Owner = "account"
	// Program is the agent itself, for the skills that come with it.
	Program Owner = "program"
)

// Scope is the kind of source to the agent that discovered it, such as "project" or "plugin"; or "".
func (s Source) Scope() string {
	if s.Role == nil {
		return ""
	}
	return s.Role.Scope()
}

// Role is what a source is to the agent that discovered it, in a comparable type of that agent's own.
type Role interface {
	// Scope names the kind of source in a word, such as "project" or "plugin".
	Scope() string
}

// Conventional is a folder that an agent reads if it is there.
func Conventional(label string, parts ...string) Source {
	return Source{Path: filepath.ToSlash(filepath.Join(parts...)), Label: label, Optional: true}
}

// WithRole gives sources a role.
func WithRole(role Role, sources ...Source) []Source {
	for i := range sources {
		sources[i].Role = role
	}
	return sources
}

// Distinct keeps the last mention of a folder, which is both user and project folder when one works at home.
func Distinct(sources []Source) (kept []Source) {
	last := make(map[string]int, len(sources))
	for i, source := range sources {
		last[source.Path] = i
	}
	for i, source := range sources {
		if last[source.Path] == i {
			kept = append(kept, source)
		}
	}
	return kept
}

// Label names a source as deepagents does, which is also how we name it on screen.
func Label(s Source) string {
	if s.Label != "" {
		return s.Label
	}
	parts := storage.Segments(s.Path)
	if len(parts) == 0 {
		return "Unnamed"
	}
	leaf := parts[len(parts)-1]
	if strings.EqualFold(leaf, "built_in_skills") {
		return "Built-in"
	}
	if strings.EqualFold(leaf, "skills") && len(parts) > 1 {
		if above := strings.TrimLeft(parts[len(parts)-2], "."); above != "" {
			return chars.Title(strings.NewReplacer("_", " ", "-", " ").Replace(above))
		}
	}
	return chars.Capitalize(leaf)
}

// Complainer is an Agent that does not pass over the errors of a source in silence.
type Complainer interface {
	// Unlisted is its reaction to a source that cannot be listed, by one of storage's errors.
	Unlisted(Listed, error) Reaction
	// Looping is its reaction to children of a source that are links that loop, by their paths on the host.
	Looping(source Listed, links []string) Reaction
}

// Listed is a source that an agent tries to list.
type Listed struct {
	Source
	storage.Location
	// Python is the interpreter's version, where it is known.
	Python versions.Version
}

// Reaction is what an agent does about an error of a source.
type Reaction struct {
	Crashes bool
	// Cause is what it tells the model, if anything.
	Cause string
}

// LoadWarning is the line for the model about a source that did not load.
func LoadWarning(path, cause string) string {
	return fmt.Sprintf("Cannot load skills from '%s': %s", path, cause)
}
