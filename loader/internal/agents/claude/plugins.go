package claude

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/skillscope/skillscope/loader/hostpath"
	"github.com/skillscope/skillscope/loader/internal/agent"
	"github.com/skillscope/skillscope/loader/internal/chars"
	"github.com/skillscope/skillscope/loader/internal/jsonfile"
	"github.com/skillscope/skillscope/loader/internal/plugin"
	"github.com/skillscope/skillscope/loader/internal/walk"
	"github.com/skillscope/skillscope/loader/rules"
)

const manifestPath = ".claude-plugin/plugin.json"

var pluginKind = plugin.Kind{
	Manifests:    []string{manifestPath},
	Marketplaces: []string{".claude-plugin/marketplace.json"},
	Links:        agent.LinksInMarketplace,
}

func (f finder) loadablePlugins() []*plugin.Plugin {
	all := plugin.Besides(pluginKind.InRepository(f.Host), append(f.installed(), f.amongSkills()...))
	all = plugin.Besides(all, f.accountPlugins())
	return slices.DeleteFunc(all, func(p *plugin.Plugin) bool { return !isLoadable(p) })
}

// pluginSources has the commands of all plugins, and then their skills.
func (f finder) pluginSources(plugins []*plugin.Plugin) []agent.Source {
	var commands, skills []agent.Source
	for _, p := range plugins {
		r := role{scope: "plugin", plugin: p.Name,
			restriction: cmp.Or(p.Off, f.settings.unset("CLAUDE_CODE_SAFE_MODE"))}
		commands = append(commands, p.Own(f.commandsOf(p, r))...)
		skills = append(skills, p.Own(f.skillsOf(p, r))...)
	}
	return append(commands, skills...)
}

func (f finder) pluginsFolder() string {
	return cmp.Or(f.Getenv("CLAUDE_CODE_PLUGIN_CACHE_DIR"), filepath.Join(f.personal, "plugins"))
}

// registry is the agent's record of what it has installed.
type registry struct {
	finder
	installs, known *agent.File
	marketplaces    map[string]plugin.Marketplace
}

// installed runs in the order of enabledPlugins, and ends with the plugins that no setting mentions.
func (f finder) installed() (plugins []*plugin.Plugin) {
	dir := f.pluginsFolder()
	format := agent.Format{Rule: rules.PluginManifest, Outcome: "the plugins that it records do not load"}
	r := registry{
		finder: f, marketplaces: map[string]plugin.Marketplace{},
		installs: f.ReadJSON(filepath.Join(dir, "installed_plugins.json"), format),
		known:    f.ReadJSON(filepath.Join(dir, "known_marketplaces.json"), format),
	}
	if r.installs.Damaged || r.known.Damaged {
		return nil
	}
	switches := slices.Clone(f.settings.plugins)
	for _, install := range r.installs.Get("plugins").Object() {
		if !slices.ContainsFunc(switches, func(s agent.Keyed[bool]) bool { return s.Key == install.Key }) {
			switches = agent.Override(switches, install.Key, agent.Setting[bool]{Place: r.installs.At(install.Value)})
		}
	}
	for _, s := range switches {
		p, obstacle := r.open(s.Key)
		switch {
		case p != nil && !s.Value:
			p.Off = plugin.SwitchedOff(s.Place, s.Key, agent.Run("claude plugin enable", s.Key))
			fallthrough
		case p != nil:
			plugins = append(plugins, p)
		case s.Value && obstacle != "":
			plugin.Missing(f.Host, s.Place, s.Key, obstacle, agent.Run("claude plugin install", s.Key))
		}
	}
	return slices.DeleteFunc(plugins, f.lacksDependency)
}

// open finds a plugin's folder: in its marketplace where that is a local folder, and otherwise in the cache.
func (r registry) open(id string) (p *plugin.Plugin, obstacle string) {
	name, marketplace := plugin.SplitID(id)
	if slices.Contains([]string{"skills-dir", "builtin", "inline", "synced"}, marketplace) {
		return nil, ""
	}
	known := r.known.Get(marketplace)
	local := cmp.Or(plugin.LocalMarketplace(known), r.settings.marketplaces[marketplace])
	location := cmp.Or(local, r.inSeed("marketplaces", marketplace), known.Get("installLocation").Text())
	if location == "" {
		return nil, "its marketplace has not been added on this machine"
	}
	if _, read := r.marketplaces[marketplace]; !read {
		r.marketplaces[marketplace] = pluginKind.Marketplace(r.Host, hostpath.From(cmp.Or(r.root, r.Dir), location))
	}
	entry := r.marketplaces[marketplace].Find(name)
	if entry == nil {
		return nil, "its marketplace does not offer it"
	}
	installs := r.installs.Get("plugins").Get(id).Items()
	at := slices.IndexFunc(installs, func(install jsonfile.Value) bool {
		project := install.Get("projectPath").Text()
		return project == "" || project == r.Dir || project == r.root || project == r.MainCheckout(r.root)
	})
	root := entry.Root
	switch {
	case local != "" && root != "":
	case at >= 0 && r.IsDir(installs[at].Get("installPath").Text()):
		root = installs[at].Get("installPath").Text()
	case r.inSeed("cache", marketplace, name) != "":
		root = r.inSeed("cache", marketplace, name)
		if versions := r.List(root); len(versions) > 0 {
			root = filepath.Join(root, versions[len(versions)-1].Name)
		}
	case at < 0 && installs != nil:
		return nil, "it is installed only for another project"
	}
	if root == "" || !r.IsDir(root) {
		return nil, "it is not installed"
	}
	p = pluginKind.Open(r.Host, root, name)
	p.Entry, p.ID = entry, id
	if root != entry.Root {
		p.Reinstall, p.Owner = agent.Run("claude plugin install", id), agent.Installer
	}
	if root != entry.Root && at >= 0 {
		p.Version = cmp.Or(p.Version, declaredVersion(installs[at]))
		p.OfferedAs(entry, updateCommands(id, installs[at].Get("scope").Text()))
	}
	return p, ""
}

// declaredVersion is "" for a plugin that declares none, which the agent records under a part of its commit.
func declaredVersion(install jsonfile.Value) string {
	if version := install.Get("version").Text(); strings.Contains(version, ".") {
		return version
	}
	return ""
}

// updateCommands keep the plugin in its scope, and keep the data that it has stored.
func updateCommands(id, scope string) plugin.Commands {
	flag := ""
	if scope == "project" || scope == "local" {
		flag = " --scope " + scope
	}
	return plugin.Commands{
		Update: agent.Command("claude plugin update"+flag, id),
		Reinstall: agent.Command("claude plugin uninstall --keep-data"+flag, id) + "\n" +
			agent.Command("claude plugin install"+flag, id),
	}
}

// inSeed finds a folder among the plugins that an image was built with, or gives "".
func (f finder) inSeed(parts ...string) string {
	for _, seed := range filepath.SplitList(f.settings.env[seedVariable].Value) {
		if dir := filepath.Join(seed, filepath.Join(parts...)); f.IsDir(dir) {
			return dir
		}
	}
	return ""
}

func (f finder) lacksDependency(p *plugin.Plugin) bool {
	for _, item := range p.Manifest.Get("dependencies").Items() {
		needed, _ := plugin.SplitID(cmp.Or(item.Text(), item.Get("name").Text()))
		isMet := slices.ContainsFunc(f.settings.plugins, func(s agent.Keyed[bool]) bool {
			return s.Value && strings.HasPrefix(s.Key, needed+"@")
		})
		if !isMet && p.Off.Outcome == "" {
			plugin.Missing(f.Host, p.Manifest.At(item), p.Name,
				"the plugin "+chars.Quoted(needed)+" that it needs is not",
				"Install and enable that plugin.")
			return true
		}
	}
	return false
}

// amongSkills are the plugins that lie in a folder of skills. Those of a project need the user's trust.
func (f finder) amongSkills() (plugins []*plugin.Plugin) {
	roots := f.Holding(filepath.Join(f.personal, "skills"), manifestPath)
	if f.Dir != f.Home && f.isTrusted() {
		roots = append(roots, f.Holding(filepath.Join(f.Dir, ".claude", "skills"), manifestPath)...)
	}
	for _, root := range roots {
		p := pluginKind.Open(f.Host, root, filepath.Base(root))
		for _, s := range f.settings.plugins {
			if s.Key == p.Name+"@skills-dir" && !s.Value {
				p.Off = plugin.SwitchedOff(s.Place, s.Key, agent.Run("claude plugin enable", s.Key))
			}
		}
		plugins = append(plugins, p)
	}
	return plugins
}

// isLoadable checks the parts of a manifest that we read. One that is invalid loses the whole plugin.
func isLoadable(p *plugin.Plugin) bool {
	m := p.Manifest
	if !m.Exists || m.Damaged {
		return !m.Damaged
	}
	if name := m.Get("name"); name.Text() == "" || strings.Contains(name.Text(), " ") {
		m.Refuse(max(name.Line, 1), "name", "the manifest needs a name without spaces", `Write one like "my-plugin".`)
	}
	m.Expect("version", m.Get("version"), jsonfile.String)
	m.Expect("skills", m.Get("skills"), jsonfile.List, jsonfile.String)
	for _, path := range append(p.Declared("skills"), p.Declared("commands")...) {
		if path.Value != "." && !strings.HasPrefix(path.Value, "./") {
			m.Refuse(path.Line, path.Value, chars.Quoted(path.Value)+` does not start with "./"`,
				"Write:\n\"./"+chars.Brief(path.Value)+`"`)
		}
	}
	inEntry := append(p.Entry.Declared("skills"), p.Entry.Declared("commands")...)
	if inEntry != nil && p.Entry.Get("strict").IsFalse() {
		m.Refuse(1, "strict", `its marketplace entry has "strict": false and names skills or commands too`,
			`Delete this manifest, or set "strict" to true in `+p.Entry.File.Path+".")
	}
	return !m.Damaged
}

func pluginSource(p *plugin.Plugin, r role, path string) agent.Source {
	return agent.WithRole(r, agent.Conventional(p.Label(), path))[0]
}

// skillsOf returns a plugin's sources: skills/, and the folders that its manifest or marketplace entry declares. If the
// plugin is the marketplace's own folder and its entry declares folders, skills/ is left out.
func (f finder) skillsOf(p *plugin.Plugin, r role) (sources []agent.Source) {
	inEntry := p.Entry.Declared("skills")
	declared := append(p.Declared("skills"), inEntry...)
	folders := p.Folders(declared)
	usual := filepath.Join(p.Root, "skills")
	switch {
	case inEntry != nil && p.Entry.AtTop && folders != nil:
	case f.IsDir(usual):
		isRepeated := func(folder string) bool {
			return folder == usual || filepath.Dir(folder) == usual && f.IsFile(filepath.Join(folder, walk.SkillFile))
		}
		folders = append([]string{usual}, slices.DeleteFunc(folders, isRepeated)...)
	case declared == nil && f.IsFile(filepath.Join(p.Root, walk.SkillFile)):
		folders = []string{p.Root}
	}
	for _, folder := range folders {
		r.only = ""
		if folder == p.Root && f.IsFile(filepath.Join(folder, walk.SkillFile)) {
			r.only = walk.SkillFile // the rest of the plugin is not out of place
		}
		sources = append(sources, pluginSource(p, r, folder))
	}
	return sources
}

// commandsOf takes the declared files and folders in place of commands/.
func (f finder) commandsOf(p *plugin.Plugin, r role) (sources []agent.Source) {
	r.commands = true
	add := func(declared agent.Setting[string], r role) {
		path := p.Locate(declared)
		if path != "" && !f.IsDir(path) {
			path, r.only = filepath.Dir(path), filepath.Base(path)
		}
		if path != "" {
			sources = append(sources, pluginSource(p, r, path))
		}
	}
	declared, byName := append(p.Declared("commands"), p.Entry.Declared("commands")...), p.Manifest.Get("commands")
	if declared == nil && byName.Kind() != jsonfile.Map {
		return f.Existing(pluginSource(p, r, filepath.Join(p.Root, "commands")))
	}
	for _, path := range declared {
		add(path, r)
	}
	for _, command := range byName.Object() {
		r.command, r.description = command.Key, command.Get("description").Text()
		if path := p.Manifest.Names(command.Get("source")); path != nil {
			add(path[0], r)
		} else {
			f.Skip("the commands that " + p.Manifest.Path + " holds as text")
		}
	}
	return sources
}
