// Package plugin reads the manifests of plugins and marketplaces, whose form several agents share.
package plugin

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/skillscope/skillscope/loader/hostpath"
	"github.com/skillscope/skillscope/loader/internal/agent"
	"github.com/skillscope/skillscope/loader/internal/chars"
	"github.com/skillscope/skillscope/loader/internal/fault"
	"github.com/skillscope/skillscope/loader/internal/jsonfile"
	"github.com/skillscope/skillscope/loader/rules"
)

// Kind is one agent's way with plugins.
type Kind struct {
	// Manifests and Marketplaces are the paths that it tries, in order, from a root.
	Manifests, Marketplaces []string
	// OnDamage completes "…, so" for a manifest that it cannot read.
	OnDamage string
	// Portable lets a plugin.json in the Agent Plugins format, at the root, go before the other manifests.
	Portable bool
	// Links is what its installer does with them.
	Links agent.Links
}

// Plugin is a folder with what is declared of it.
type Plugin struct {
	// Name is the manifest's, or else the one that it is known by.
	Name, Root string
	// ID is the name under which settings switch it, or "" if it is not installed.
	ID       string
	Manifest *agent.File
	// Reinstall is the fix for a fault in an installed copy, which its user does not edit. It is "" for other plugins.
	Reinstall string
	// Owner is who would replace its files.
	Owner agent.Owner
	// Entry is its place in a marketplace, or nil.
	Entry *Entry
	// Off is set for one that is installed and not enabled.
	Off fault.Restriction

	// Version is the manifest's, unless the agent knows it from elsewhere.
	Version string

	kind  Kind
	host  *agent.Host
	offer *agent.Offer
	// marketplace is the folder that offers a plugin of the repository's own, and otherwise "".
	marketplace string
	// isAhead is true if the marketplace has an earlier release.
	isAhead, isNoted bool
}

// Open reads the manifest of the plugin in a folder, which need have none.
func (k Kind) Open(host *agent.Host, root, knownAs string) *Plugin {
	format := agent.Format{Rule: rules.PluginManifest, Outcome: cmp.Or(k.OnDamage, "the plugin does not load")}
	manifests := k.Manifests
	if k.Portable && IsPortable(host.Aside().ReadJSON(filepath.Join(root, "plugin.json"), format)) {
		manifests = []string{"plugin.json"}
	}
	manifest := firstOf(host, root, manifests, format)
	return &Plugin{
		Name: cmp.Or(manifest.Get("name").Text(), knownAs), Root: root, Manifest: manifest,
		Version: manifest.Get("version").Scalar(), kind: k, host: host,
	}
}

// IsPortable reports whether a manifest is in the Agent Plugins format, which has fixed folders.
func IsPortable(manifest *agent.File) bool {
	return filepath.Base(manifest.Path) == "plugin.json" &&
		strings.HasPrefix(manifest.Get("$schema").Text(), "https://agent-plugins.org/schemas/")
}

func firstOf(host *agent.Host, root string, names []string, format agent.Format) *agent.File {
	for _, name := range names {
		if file := host.ReadJSON(filepath.Join(root, name), format); file.Exists {
			return file
		}
	}
	return &agent.File{}
}

// Label names the plugin as a source.
func (p *Plugin) Label() string { return "Plugin " + p.Name }

// Declared has the paths that the manifest gives for a key, as written.
func (p *Plugin) Declared(key string) []agent.Setting[string] {
	return p.Manifest.Names(p.Manifest.Get(key))
}

// Locate returns where a declared path leads. If that is nowhere, it says so and returns "".
func (p *Plugin) Locate(declared agent.Setting[string]) string {
	path := filepath.Join(p.Root, declared.Value)
	switch {
	case !hostpath.Within(path, p.Root):
		p.Passes(declared, "lies outside the plugin", "Move it into the plugin, which is copied when it is installed.")
	case !p.host.IsDir(path) && !p.host.IsFile(path):
		p.Passes(declared, "does not exist", "Write the path from the plugin's own folder, "+p.Root+".")
	default:
		return path
	}
	return ""
}

// Folders locates declared folders of skills.
func (p *Plugin) Folders(declared []agent.Setting[string]) (folders []string) {
	for _, d := range declared {
		switch path := p.Locate(d); {
		case path == "":
		case p.host.IsDir(path):
			folders = append(folders, path)
		default:
			p.Passes(d, "is a file", "Name the folder that holds it.")
		}
	}
	return folders
}

// Dotted keeps the paths that start with "./", for an agent that passes over the others.
func (p *Plugin) Dotted(declared []agent.Setting[string]) (kept []agent.Setting[string]) {
	for _, d := range declared {
		if strings.HasPrefix(d.Value, "./") {
			kept = append(kept, d)
		} else {
			p.Passes(d, `does not start with "./"`, "Write:\n\"./"+chars.Brief(d.Value)+`"`)
		}
	}
	return kept
}

// Passes reports a declared path from which the agent loads nothing.
func (p *Plugin) Passes(declared agent.Setting[string], flaw, fix string) {
	if p.Reinstall != "" {
		fix = "Install the plugin again, and tell its author if that does not help. " + p.Reinstall
	}
	p.host.Report(agent.Problem{
		Rule: rules.PluginManifest, Path: declared.Path, Line: declared.Line, Subject: declared.Value, Fix: fix,
		Message: fmt.Sprintf("the plugin %s names %s, which %s, so nothing loads from there",
			chars.Quoted(p.Name), chars.Quoted(declared.Value), flaw),
	})
}

// Missing reports a plugin that a setting enables, and that the agent cannot load.
func Missing(host *agent.Host, at agent.Place, id, why, fix string) {
	host.Report(agent.Problem{
		Rule: rules.PluginManifest, Path: at.Path, Line: at.Line, Subject: id, Fix: fix,
		Message: fmt.Sprintf("the plugin %s is enabled, but %s, so its skills do not load", chars.Quoted(id), why),
	})
}

// SwitchedOff is the restriction of a plugin that a setting disables, or that none enables.
func SwitchedOff(at agent.Place, id, fix string) fault.Restriction {
	off := at.Hides("the plugin "+chars.Quoted(id)+" is not enabled", fix)
	off.OfPlugin = true
	return off
}

// SplitID parts NAME@MARKETPLACE.
func SplitID(id string) (name, marketplace string) {
	at := strings.LastIndexByte(id, '@')
	if at < 0 {
		return id, ""
	}
	return id[:at], id[at+1:]
}

// Switches adds a file's enabledPlugins to those of the files before it.
func Switches(switches []agent.Keyed[bool], file *agent.File) []agent.Keyed[bool] {
	for _, member := range file.Get("enabledPlugins").Object() {
		setting := agent.Setting[bool]{Value: member.IsTrue(), Place: file.At(member.Value)}
		switches = agent.Override(switches, member.Key, setting)
	}
	return switches
}

// LocalMarketplace is the folder of a marketplace that is used in place, or "".
func LocalMarketplace(known jsonfile.Value) string {
	source := known.Get("source").Object()
	switch path := filepath.ToSlash(source.Get("path").Text()); source.Get("source").Text() {
	case "directory":
		return path
	case "file":
		if root, isUsual := strings.CutSuffix(path, "/.claude-plugin/marketplace.json"); isUsual {
			return root
		}
	}
	return ""
}

// Own marks sources as the plugin's, and enters the plugin in the plan. Call it also for a plugin that has no source.
func (p *Plugin) Own(sources []agent.Source) []agent.Source {
	root := filepath.ToSlash(p.Root)
	if !p.isNoted {
		p.isNoted = true
		p.host.Plugins = append(p.host.Plugins, agent.Plugin{
			Name: p.Name, Version: p.Version, Description: p.Manifest.Get("description").Text(), ID: p.ID, Root: root,
			IsOff: p.Off.Outcome != "", Offer: p.offer, IsUncompared: p.Owner == agent.Installer && p.offer == nil &&
				!p.isAhead,
		})
		for _, part := range slices.Concat(usualParts, p.kind.Manifests) {
			p.checkLinks(filepath.Join(p.Root, part))
		}
	}
	for i := range sources {
		source := &sources[i]
		source.Plugin, source.PluginName, source.PluginRoot, source.Owner = p.ID, p.Name, root, p.Owner
		p.checkLinks(source.Path)
	}
	return sources
}
