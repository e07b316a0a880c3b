// Package sources opens the backend that the settings describe, and finds the folders of skills in it.
package sources

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/hostpath"
	"github.com/skillscope/skillscope/loader/inventory"
	"github.com/skillscope/skillscope/loader/usage"
	"github.com/skillscope/skillscope/ui/internal/project/config"
	"github.com/skillscope/skillscope/ui/internal/project/detect"
	"github.com/skillscope/skillscope/ui/internal/project/host"
	"github.com/skillscope/skillscope/ui/internal/project/scan"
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

// Manner is what a command needs of the search for sources.
type Manner struct {
	// Offline opens no connection to find them.
	Offline bool
	// WholePlugins takes a source that is a plugin for all of it, and not for a folder that the agent is given.
	WholePlugins bool
	// Also has more sources, as paths or patterns of the backend.
	Also []string
}

// Finder finds the sources of each agent under one profile.
type Finder struct {
	Settings config.Settings
	Machine  host.Machine
	Store    Store
	Agents   detect.Agents
	Manner

	// given has the sources that are the same for every agent, once they have been found.
	given *Found
}

// finder builds a Found.
type finder struct {
	Found
	Manner
	settings config.Settings
	machine  host.Machine
	store    Store
	agent    loader.Agent
	project  detect.Agents
	// variant is the profile that was asked for, where the configuration has none of that name.
	variant string
}

// Find reads no skill, and makes a connection only to look below a remote root or pattern. The variant is a profile
// that needs no configuration, or "".
func (from *Finder) Find(ctx context.Context, of detect.Installed, variant string) Found {
	f := finder{
		Manner: from.Manner, settings: from.Settings, machine: from.Machine, store: from.Store,
		agent: of.Agent, project: from.Agents, variant: variant,
	}
	f.machine.Environment = of.Environment(f.machine.Environment)
	// The log is read during a load, and so never ahead of the explorer's first frame.
	env := f.machine.Environment
	f.machine.LastListing = sync.OnceValue(func() *loader.LoggedListing {
		return usage.LastListing(context.WithoutCancel(ctx), of.Agent, env)
	})
	if from.given != nil {
		f.Found = from.given.clone()
	} else {
		f.findSources(ctx)
	}
	if !f.FollowsAgent() && ctx.Err() == nil {
		from.given = new(f.clone())
	}
	if !f.FollowsAgent() && f.agent.HasFolders() {
		f.adopt(f.agent.Settings(ctx, f.machine.Files(), f.machine.Environment))
	}
	f.LacksVariant = !slices.Contains([]string{"", config.Main, strings.ToLower(f.Variant)}, strings.ToLower(variant))
	return f.Found
}

// clone shares nothing that an agent's settings add to.
func (f Found) clone() Found {
	f.Notices, f.Consulted = slices.Clone(f.Notices), slices.Clone(f.Consulted)
	return f
}

func (f *finder) findSources(ctx context.Context) {
	for i, source := range f.settings.Sources {
		f.addNamed(ctx, source, f.store.prefixes[i])
	}
	if f.Sources != nil {
		f.noteConfiguredRoot(ctx)
	} else {
		for _, source := range f.unnamed(ctx) {
			f.add(source, source.Path)
		}
	}
	for _, pattern := range f.Also {
		f.addMatches(ctx, loader.Source{Path: pattern}, pattern)
	}
	f.noteHiddenMounts()
}

// search gives the folders of skills at or below a folder, as sources.
func (f *finder) search(ctx context.Context, search scan.Search, dir string) (found []loader.Source) {
	holders, unread := search.Holders(ctx, dir)
	f.Unread = slices.Compact(append(f.Unread, unread...))
	for _, h := range holders {
		found = append(found, loader.Source{Path: h.Path})
	}
	return found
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
