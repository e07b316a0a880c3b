// Package sources opens the backend that the settings describe, and finds the folders of skills in it.
package sources

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/hostpath"
	"github.com/skillscope/skillscope/loader/inventory"
	"github.com/skillscope/skillscope/ui/internal/project/config"
	"github.com/skillscope/skillscope/ui/internal/project/detect"
	"github.com/skillscope/skillscope/ui/internal/project/host"
)

// Origin says who chose the sources.
type Origin int

const (
	// Named sources are in the flags or the configuration.
	Named Origin = iota
	// Own are the folders that the agent reads by itself.
	Own
	// Usual are our guess for an agent that has no folders of its own, from those that such agents are given.
	Usual
	// BelowRoot are our guess from the mounts, or from what lies below the root.
	BelowRoot
)

// Found is the sources of one agent.
type Found struct {
	// Sources are in order of rising priority, and Specs are the same as they would be typed, without credentials.
	Sources []loader.Source
	Specs   []string
	// ImpliedMounts are those that the specs need, as they would be typed.
	ImpliedMounts []string
	Origin        Origin
	Plan          loader.Plan
	// Variant is the profile that needed no configuration, or "". LacksVariant is true if that asked for is not there.
	Variant      string
	LacksVariant bool
	// Plugins are those that the user gave as sources.
	Plugins []inventory.Plugin
	// None says where sources were looked for in vain, or is nil.
	None error
	// Consulted are the paths that decided which sources there are. Unread names where the search stopped short.
	Notices, Consulted, Unread []string
}

// IsGuess reports whether neither the user nor the agent chose the sources.
func (f Found) IsGuess() bool { return f.Origin == BelowRoot || f.Origin == Usual && f.None == nil }

// FollowsAgent reports whether another agent would have other sources.
func (f Found) FollowsAgent() bool { return f.Origin == Own || f.Origin == Usual }

// finder builds a Found.
type finder struct {
	Found
	settings config.Settings
	machine  host.Machine
	store    Store
	agent    loader.Agent
}

// Find reads no skill, and makes a connection only to look below a remote root or pattern.
func Find(ctx context.Context, settings config.Settings, machine host.Machine, store Store, of detect.Installed) Found {
	machine.Environment = of.Environment(machine.Environment)
	f := finder{settings: settings, machine: machine, store: store, agent: of.Agent}
	for i, source := range settings.Sources {
		f.addNamed(ctx, source, store.prefixes[i])
	}
	if f.Sources != nil {
		f.noteConfiguredRoot(ctx)
	} else {
		for _, source := range f.unnamed(ctx) {
			f.add(source, source.Path)
		}
	}
	if !f.FollowsAgent() && f.agent.HasFolders() {
		f.adopt(f.agent.Settings(ctx, machine.Files(), machine.Environment))
	}
	for _, pattern := range settings.Typed.Also {
		f.addMatches(ctx, loader.Source{Path: pattern}, pattern)
	}
	f.noteHiddenMounts()
	f.LacksVariant = !slices.Contains([]string{"", config.Main, strings.ToLower(f.Variant)},
		strings.ToLower(settings.Variant))
	return f.Found
}

func (f *finder) locate(path string) loader.Location { return loader.Locate(f.store.Backend, path) }

func (f *finder) adopt(plan loader.Plan) {
	f.Plan = plan
	f.Consulted = append(f.Consulted, plan.Consulted...)
	f.Notices = append(f.Notices, plan.Assumed...)
}

func (f *finder) add(source loader.Source, spec string) {
	if source.Label != "" {
		spec = source.Label + "=" + spec
	}
	f.Sources, f.Specs = append(f.Sources, source), append(f.Specs, spec)
}

// noteConfiguredRoot explains a folder that was typed as a real path, and is looked for below a configured root.
func (f *finder) noteConfiguredRoot(ctx context.Context) {
	if s := f.settings; s.Typed.Sources == nil || s.Typed.Root != "" || s.Root.Spec == "" || f.store.IsRemote {
		return
	}
	for _, source := range f.Sources {
		if hostpath.IsFolder(f.machine.Absolute(source.Path)) && !f.hasFolder(ctx, source.Path) {
			file := f.machine.Abbreviate(cmp.Or(f.settings.File, "your configuration"))
			f.Notices = append(f.Notices, fmt.Sprintf("%s is looked for below the root that %s sets; "+
				"for the folder on disk, add --root . --paths real", source.Path, file))
			return
		}
	}
}

func (f *finder) noteHiddenMounts() {
	for _, mount := range f.settings.Mounts {
		for _, source := range f.Sources {
			if dir := path.Clean(source.Path); dir != "/" && dir == path.Dir(path.Clean(mount.Prefix)) {
				f.Notices = append(f.Notices, fmt.Sprintf(
					"the agent does not find the mount %s by listing the source %s, since a CompositeBackend "+
						"shows mounts only in /; mount the folder that holds the skill, as a source",
					mount.Prefix, source.Path))
			}
		}
	}
}
