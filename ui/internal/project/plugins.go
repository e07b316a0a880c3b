package project

import (
	"context"
	"path"
	"slices"
	"strings"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/hostpath"
	"github.com/skillscope/skillscope/loader/inventory"
)

// findPlugins finds the plugins that the skills belong to. Whole has those that are reviewed in full. Around has those
// of which the user named only a folder of skills, so that their hooks, servers and code are not reviewed.
func (s *Setup) findPlugins() (whole, around []inventory.Plugin) {
	// The result is kept, so it must not be cut short. It reads only manifests.
	ctx, files := context.Background(), s.Library.Backend
	whole = slices.Clone(s.Found.Plugins)
	add := func(to *[]inventory.Plugin, plugin inventory.Plugin) {
		isIt := func(known inventory.Plugin) bool { return s.Identify(known.Path) == s.Identify(plugin.Path) }
		if !slices.ContainsFunc(whole, isIt) && !slices.ContainsFunc(around, isIt) {
			*to = append(*to, plugin)
		}
	}
	for _, known := range s.Library.Plan.Plugins {
		add(&whole, reviewed(known))
	}
	to := &around
	if len(s.Settings.Typed.Sources) == 0 {
		to = &whole
		if !s.Settings.Typed.Demo && !s.locate(".").Flat && s.Machine.Dir != s.Machine.Home {
			for _, plugin := range inventory.PluginsIn(ctx, files, s.top()) {
				add(to, plugin)
			}
		}
	}
	looked := map[string]bool{}
	for _, source := range s.Library.Sources {
		// Each look at a bucket is a request, and no agent installs a plugin from one.
		if dir := path.Dir(path.Clean(source.Path)); !looked[dir] && !s.locate(source.Path).Flat {
			looked[dir] = true
			if plugin, isDeclared := inventory.PluginAt(ctx, files, dir); isDeclared {
				add(to, plugin)
			}
		}
	}
	return whole, around
}

func reviewed(plugin loader.Plugin) inventory.Plugin {
	return inventory.Plugin{Name: plugin.Name, Version: plugin.Version, Path: path.Clean(plugin.Root)}
}

// Holders are the plugins, and then the other sources that have code beside their skills, which those may run.
// A source that is the whole project is left out.
func (s *Setup) Holders(ctx context.Context, snapshot *loader.Snapshot) []inventory.Plugin {
	whole, around := s.Plugins()
	var sources []inventory.Plugin
	for i, source := range snapshot.Sources {
		dir := s.Identify(path.Clean(source.Path))
		holdsIt := func(p inventory.Plugin) bool { return hostpath.Within(dir, s.Identify(p.Path)) }
		isProject := slices.Contains([]string{s.realDir, s.repository, s.Machine.Home}, dir)
		if !source.Missing && !isProject && !s.locate(source.Path).Remote && source.Scope() != "bundled" &&
			!slices.ContainsFunc(whole, holdsIt) && !slices.ContainsFunc(around, holdsIt) &&
			s.hasOthers(ctx, snapshot, i) {
			sources = append(sources, inventory.Plugin{Name: source.Label + "/", Path: path.Clean(source.Path),
				IsSource: true})
		}
	}
	if sources == nil {
		return whole
	}
	apart := s.reviewedApart(snapshot, slices.Concat(whole, sources))
	isCode := func(file inventory.File) bool { return !inventory.IsForReading(file.Name) }
	return slices.Concat(whole, slices.DeleteFunc(sources, func(source inventory.Plugin) bool {
		found, more := source.Files(ctx, s.Library.Backend, apart)
		return !more && !slices.ContainsFunc(found, isCode)
	}))
}

// hasOthers reports whether a source has any child that is not a skill's folder. Most sources have none.
func (s *Setup) hasOthers(ctx context.Context, snapshot *loader.Snapshot, source int) bool {
	listed, _ := s.Library.Backend.List(ctx, snapshot.Sources[source].Path)
	others := len(listed.Entries)
	for i := range snapshot.Copies {
		c := &snapshot.Copies[i]
		if c.Source == source && strings.Count(c.Relative, "/") == 1 && path.Base(c.Relative) == "SKILL.md" {
			others--
		}
	}
	return others > 0
}

// top is the backend's path for its own root, or for the working folder.
func (s *Setup) top() string {
	if s.locate(".").RealPaths {
		return "."
	}
	return "/"
}

// reviewedApart returns a test for the paths that a plugin's report leaves out, because they have reports of their own:
// skills, and other plugins.
func (s *Setup) reviewedApart(snapshot *loader.Snapshot, plugins []inventory.Plugin) func(path string) bool {
	apart := map[string]bool{}
	for _, plugin := range plugins {
		apart[s.Identify(plugin.Path)] = true
	}
	for i := range snapshot.Copies {
		c := &snapshot.Copies[i]
		apart[s.Identify(path.Clean(c.Path))] = true
		if inventory.HasFolder(c.Path) {
			apart[s.Identify(path.Clean(c.Dir()))] = true
		}
	}
	for _, file := range snapshot.SecondWays {
		apart[s.Identify(path.Dir(file))] = true
	}
	return func(name string) bool { return apart[s.Identify(name)] }
}

// PluginInventory reads all that one of the plugins has beside its skills.
func (s *Setup) PluginInventory(
	ctx context.Context, snapshot *loader.Snapshot, plugins []inventory.Plugin, index int,
) inventory.Report {
	return plugins[index].Report(ctx, s.Library.Backend, s.reviewedApart(snapshot, plugins))
}

// RestOf words what goes unread of a plugin, where the user named only a part of it.
func (s *Setup) RestOf(plugin inventory.Plugin) string {
	return "the hooks, servers and code of the plugin " + plugin.Name + " (name its folder, " +
		s.Machine.Abbreviate(plugin.Path) + ", to cover them)"
}
