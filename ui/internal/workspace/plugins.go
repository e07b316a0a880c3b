package workspace

import (
	"context"
	"path"
	"slices"
	"strings"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/inventory"
)

// Plugins finds those that the library's skills come with. Around has the plugins of which the user named only a
// part, so that the rest is not reviewed.
func (w *Workspace) Plugins() (whole, around []inventory.Plugin) { return w.plugins() }

func (w *Workspace) findPlugins() (whole, around []inventory.Plugin) {
	// The result is kept, so it must not be cut short. It reads only manifests.
	ctx, files := context.Background(), w.Library.Backend
	whole = slices.Clone(w.named)
	add := func(to *[]inventory.Plugin, plugin inventory.Plugin) {
		isIt := func(known inventory.Plugin) bool { return w.Identify(known.Path) == w.Identify(plugin.Path) }
		if !slices.ContainsFunc(whole, isIt) && !slices.ContainsFunc(around, isIt) {
			*to = append(*to, plugin)
		}
	}
	for _, root := range w.Library.Plan.Plugins {
		plugin, _ := inventory.PluginAt(ctx, files, root)
		add(&whole, plugin)
	}
	to := &around
	if len(w.Options.Sources) == 0 {
		to = &whole
		if !w.Options.Demo && !w.locate(".").Flat && w.Env.Dir != w.Env.Home {
			for _, plugin := range inventory.PluginsIn(ctx, files, w.top()) {
				add(to, plugin)
			}
		}
	}
	looked := map[string]bool{}
	for _, source := range w.Library.Sources {
		// Each look at a bucket is a request, and no agent installs a plugin from one.
		if dir := path.Dir(path.Clean(source.Path)); !looked[dir] && !w.locate(source.Path).Flat {
			looked[dir] = true
			if plugin, isDeclared := inventory.PluginAt(ctx, files, dir); isDeclared {
				add(to, plugin)
			}
		}
	}
	return whole, around
}

// top is the backend's path for its own root, or for the working folder.
func (w *Workspace) top() string {
	if w.locate(".").RealPaths {
		return "."
	}
	return "/"
}

// reviewedApart accepts the paths within a plugin that are not its own to report: skills, and other plugins.
func (w *Workspace) reviewedApart(snapshot *loader.Snapshot, plugins []inventory.Plugin) func(path string) bool {
	apart := map[string]bool{}
	for _, plugin := range plugins {
		apart[w.Identify(plugin.Path)] = true
	}
	for i := range snapshot.Copies {
		c := &snapshot.Copies[i]
		apart[w.Identify(path.Clean(c.Path))] = true
		if inventory.HasFolder(c.Path) {
			apart[w.Identify(path.Clean(c.Dir()))] = true
		}
	}
	return func(name string) bool { return apart[w.Identify(name)] }
}

// PluginInventory reads all that one of the plugins has beside its skills.
func (w *Workspace) PluginInventory(
	ctx context.Context, snapshot *loader.Snapshot, plugins []inventory.Plugin, index int,
) inventory.Report {
	return plugins[index].Report(ctx, w.Library.Backend, w.reviewedApart(snapshot, plugins))
}

// RestOf words what goes unread of a plugin, where the user named only a part of it.
func (w *Workspace) RestOf(plugin inventory.Plugin) string {
	return "the hooks, servers and code of the plugin " + plugin.Name + " (name its folder, " +
		w.Abbreviate(plugin.Path) + ", to cover them)"
}

// releaseSources finds the skills of an archive, and for a review those of a plugin's folder. No agent scans either
// as it is, so what counts is where the skills are. It is nil for any other folder.
func (w *Workspace) releaseSources(ctx context.Context, dir string, isArchive bool) []loader.Source {
	if !isArchive && (!w.Options.Reviews || w.locate(dir).Flat) {
		return nil
	}
	files, top := w.Library.Backend, path.Clean(dir)
	// An archive usually wraps all in one folder, whose name changes with the release.
	if listed, _ := files.List(ctx, top); isArchive && len(listed.Entries) == 1 && listed.Entries[0].IsDir {
		top = path.Join(top, listed.Entries[0].Name)
	}
	plugins := inventory.PluginsIn(ctx, files, top)
	w.named = append(w.named, plugins...)
	if !isArchive && plugins == nil {
		return nil
	}
	search := folderSearch{files: files, whole: true, everywhere: isArchive}
	depth := maxSearchDepth
	if isArchive {
		depth = maxSearchFolders
	}
	search.below(ctx, dir, depth)
	found := w.sourcesOf(&search)
	if found != nil && found[0].Path != dir && isFile(ctx, files, path.Join(dir, "SKILL.md")) {
		found = append(found, loader.Source{Path: dir})
	}
	// A copy in a hidden folder or a build must not override the pack's own.
	var aside, usual []loader.Source
	for _, source := range found {
		within, isWithin := below(source.Path, top)
		if w.Options.Reviews && isWithin && (len(found) > 1 || plugins != nil) {
			source.Label = within
		}
		if slices.ContainsFunc(strings.Split(within, "/"), isPassedOver) && isWithin {
			aside = append(aside, source)
		} else {
			usual = append(usual, source)
		}
	}
	return append(aside, usual...)
}
