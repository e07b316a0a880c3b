package plugin

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/skillscope/skillscope/loader/internal/agent"
	"github.com/skillscope/skillscope/loader/internal/chars"
	"github.com/skillscope/skillscope/loader/internal/jsonfile"
	"github.com/skillscope/skillscope/loader/rules"
)

// Marketplace is a catalogue of plugins.
type Marketplace struct {
	*agent.File
	Entries []Entry
}

// Entry is a plugin as a marketplace offers it.
type Entry struct {
	jsonfile.Object
	Name string
	// Root is "" for a plugin that is fetched from elsewhere. AtTop is true if it is the marketplace's own folder.
	Root  string
	AtTop bool
	File  *agent.File
	// marketplace is the folder that offers it.
	marketplace string
}

// Declared has the paths that the entry gives for a key, as written. A nil Entry has none.
func (e *Entry) Declared(key string) []agent.Setting[string] {
	if e == nil {
		return nil
	}
	return e.File.Names(e.Get(key))
}

// Marketplace reads the catalogue in a folder, which need have none.
func (k Kind) Marketplace(host *agent.Host, root string) Marketplace {
	format := agent.Format{Rule: rules.PluginManifest, Outcome: "none of its plugins loads"}
	m := Marketplace{File: firstOf(host, root, k.Marketplaces, format)}
	if m.Exists && !m.Expect("plugins", m.Get("plugins"), jsonfile.List) {
		return m
	}
	base := m.Get("metadata").Get("pluginRoot").Text()
	for _, item := range m.Get("plugins").Items() {
		entry := Entry{Object: item.Object(), File: m.File, marketplace: root}
		entry.Name = entry.Get("name").Text()
		source := entry.Get("source")
		if source.Get("source").Text() == "local" {
			source = source.Get("path")
		}
		if path := source.Text(); strings.HasPrefix(path, ".") {
			entry.Root = filepath.Join(root, path)
		} else if path != "" {
			entry.Root = filepath.Join(root, base, path)
		}
		entry.AtTop = entry.Root == filepath.Clean(root)
		m.Entries = append(m.Entries, entry)
	}
	return m
}

// Find returns the entry with a name, or nil.
func (m Marketplace) Find(name string) *Entry {
	if at := slices.IndexFunc(m.Entries, func(e Entry) bool { return e.Name == name }); at >= 0 {
		return &m.Entries[at]
	}
	return nil
}

// InRepository opens the plugins that the working folder, or else the repository, offers: as they would install.
// Unless the host asks for that, it only notes that there are some.
func (k Kind) InRepository(host *agent.Host) (plugins []*Plugin) {
	if host.Extent == agent.SettingsOnly {
		return nil
	}
	looker := host
	if !host.AsInstalled {
		looker = host.Aside()
		defer host.Watch(looker)
	}
	for _, root := range host.UpTo(cmp.Or(host.RepositoryRoot(), host.Dir)) {
		known := len(looker.Problems) + len(looker.Unexamined)
		plugins = k.offered(looker, root)
		// A marketplace that is broken, or has only plugins from elsewhere, still has to be looked at.
		host.OffersPlugins = host.OffersPlugins || plugins != nil || len(looker.Problems)+len(looker.Unexamined) > known
		if plugins != nil {
			looker.Assume("the plugins in " + root + " are shown as they would be once installed")
			break
		}
	}
	if !host.AsInstalled {
		return nil
	}
	return plugins
}

func (k Kind) offered(host *agent.Host, root string) (plugins []*Plugin) {
	market := k.Marketplace(host, root)
	for i := range market.Entries {
		switch entry := &market.Entries[i]; {
		case entry.Root == "":
			host.Skip("the plugins that " + market.Path + " fetches from elsewhere")
		case !host.IsDir(entry.Root):
			host.Report(agent.Problem{
				Rule: rules.PluginManifest, Path: market.Path, Line: entry.Get("source").Line, Subject: entry.Name,
				Message: fmt.Sprintf("the source of the plugin %s is not a folder, so it cannot be installed",
					chars.Quoted(entry.Name)),
				Fix: "Write its path from the marketplace's own folder, " + root + ".",
			})
		default:
			p := k.Open(host, entry.Root, entry.Name)
			p.Entry, p.marketplace, p.Version = entry, root, cmp.Or(p.Version, entry.Get("version").Scalar())
			plugins = append(plugins, p)
		}
	}
	isOffered := slices.ContainsFunc(market.Entries, func(e Entry) bool { return e.AtTop })
	if own := k.Open(host, root, filepath.Base(root)); !isOffered && own.isDeclared() {
		own.marketplace = cmp.Or(host.RepositoryRoot(), root) // that may offer it, from a folder above
		plugins = append(plugins, own)
	}
	return plugins
}

// isDeclared reports whether the folder has a manifest. A plugin.json at the top counts only if the plugin has skills,
// because other kinds of software use that name too.
func (p *Plugin) isDeclared() bool {
	if p.Manifest.Path != filepath.Join(p.Root, "plugin.json") {
		return p.Manifest.Exists
	}
	return p.Declared("skills") != nil || p.host.IsDir(filepath.Join(p.Root, "skills"))
}

// Besides returns the repository's own plugins, followed by the installed ones. An installed plugin is left out if the
// repository has one of the same name.
func Besides(own, installed []*Plugin) []*Plugin {
	return append(own, slices.DeleteFunc(installed, func(p *Plugin) bool {
		return slices.ContainsFunc(own, func(o *Plugin) bool { return o.Name == p.Name })
	})...)
}
