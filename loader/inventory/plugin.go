package inventory

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strings"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/internal/jsonfile"
)

// Plugin is a plugin or an extension: a folder that an agent installs whole.
type Plugin struct {
	Name    string `json:"name"`
	Version string `json:"version"`
	// Available is the version in the marketplace's copy on disk, where that copy differs.
	Available string `json:"available,omitempty"`
	Path      string `json:"path"`
	// IsSource marks a plain folder of skills, which is reviewed as a plugin is because it holds code beside them.
	IsSource bool `json:"source,omitempty"`
}

// manifests mark a plugin's folder. Other kinds of software have a bare plugin.json too, so that one needs skills
// beside it.
var manifests = []string{
	".claude-plugin/plugin.json", ".codex-plugin/plugin.json", ".cursor-plugin/plugin.json", ".plugin/plugin.json",
	".github/plugin/plugin.json", "gemini-extension.json", "plugin.json",
}

var marketplaces = []string{
	".claude-plugin/marketplace.json", ".agents/plugins/marketplace.json", ".github/plugin/marketplace.json",
	".cursor-plugin/marketplace.json", ".plugin/marketplace.json", "marketplace.json",
}

const maxManifestBytes = 16 << 20

// readJSON gives the zero value for a file that is there and damaged. Scanning it will say so.
func readJSON(ctx context.Context, files loader.Backend, name string) (value jsonfile.Value, exists bool) {
	data, err := loader.ReadFile(ctx, files, name, maxManifestBytes)
	value, _ = jsonfile.Relaxed.Parse(data)
	return value, err == nil
}

// PluginAt describes a folder as a plugin, and reports whether a manifest or its layout makes it one.
func PluginAt(ctx context.Context, files loader.Backend, dir string) (plugin Plugin, isDeclared bool) {
	plugin = Plugin{Name: path.Base(dir), Path: path.Clean(dir)}
	for _, name := range manifests {
		manifest, exists := readJSON(ctx, files, path.Join(dir, name))
		if exists && name == "plugin.json" && manifest.Get("skills").Kind() == jsonfile.Absent {
			_, err := files.List(ctx, path.Join(dir, "skills"))
			exists = err == nil
		}
		if exists {
			plugin.Name, plugin.Version = cmp.Or(manifest.Get("name").Text(),
				plugin.Name), manifest.Get("version").Scalar()
			return plugin, true
		}
	}
	return plugin, hasPluginLayout(ctx, files, dir)
}

// hasPluginLayout recognises a plugin with no manifest, which Claude Code installs all the same. An agent's own
// folder, such as .claude, looks alike and is none.
func hasPluginLayout(ctx context.Context, files loader.Backend, dir string) bool {
	listed, _ := files.List(ctx, dir)
	has := func(name string) bool {
		return slices.ContainsFunc(listed.Entries, func(entry loader.Entry) bool { return entry.Name == name })
	}
	if !has("skills") || strings.HasPrefix(path.Base(listed.Real), ".") {
		return false
	}
	if _, hasHooks := readJSON(ctx, files, path.Join(dir, "hooks/hooks.json")); hasHooks {
		return true
	}
	// A project has servers, and folders of these names, for reasons of its own.
	isProject := slices.ContainsFunc([]string{".git", "package.json", "pyproject.toml", "go.mod"}, has)
	return !isProject && slices.ContainsFunc([]string{".mcp.json", "agents", "commands"}, has)
}

// PluginsIn finds the plugin that a folder is, and those within it that its marketplace offers.
func PluginsIn(ctx context.Context, files loader.Backend, dir string) (found []Plugin) {
	if own, isDeclared := PluginAt(ctx, files, dir); isDeclared {
		found = append(found, own)
	}
	for _, name := range marketplaces {
		market, _ := readJSON(ctx, files, path.Join(dir, name))
		base := market.Get("metadata").Get("pluginRoot").Text()
		for _, entry := range market.Get("plugins").Items() {
			source := cmp.Or(entry.Get("source").Text(), entry.Get("source").Get("path").Text())
			if !strings.HasPrefix(source, ".") {
				source = path.Join(base, source)
			}
			root := path.Join(dir, source)
			isKnown := slices.ContainsFunc(found, func(p Plugin) bool { return p.Path == root })
			if source == "" || isKnown || slices.Contains(strings.Split(source, "/"), "..") {
				continue
			}
			if _, err := files.List(ctx, root); err == nil {
				plugin, isDeclared := PluginAt(ctx, files, root)
				if !isDeclared {
					plugin.Name = cmp.Or(entry.Get("name").Text(), plugin.Name)
				}
				plugin.Version = cmp.Or(plugin.Version, entry.Get("version").Scalar())
				found = append(found, plugin)
			}
		}
	}
	return found
}

// Files lists the plugin's files, and reports whether it stopped at the limit. Skips has the paths of what is
// reviewed on its own: the plugin's skills, and other plugins.
func (p Plugin) Files(ctx context.Context, files loader.Backend, skips func(path string) bool) ([]File, bool) {
	isSkipped := func(file File) bool {
		name := path.Base(file.Name)
		return p.IsSource && (name[0] == '.' || name == "node_modules") || skips(path.Join(p.Path, file.Name))
	}
	found, more := filesBelow(ctx, files, p.Path, MaxEntries, func(folder File) bool {
		return !folder.Leaves && !isSkipped(folder)
	})
	return slices.DeleteFunc(found, isSkipped), more
}

// Report reads all those files.
func (p Plugin) Report(ctx context.Context, files loader.Backend, skips func(path string) bool) Report {
	found, more := p.Files(ctx, files, skips)
	r := newReport(found, more)
	r.readAll(ctx, files, p.Path, found, OfPlugin)
	unasked := p.Unasked(ctx, files)
	for i, fact := range r.Facts {
		if fact.Kind == Script && unasked[fact.File] {
			r.Facts[i].Kind = Startup
		}
	}
	Sort(r.Facts)
	return r
}
