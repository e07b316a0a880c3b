package copilot

import (
	"cmp"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/skillscope/skillscope/loader/hostpath"
	"github.com/skillscope/skillscope/loader/internal/agent"
	"github.com/skillscope/skillscope/loader/internal/jsonfile"
	"github.com/skillscope/skillscope/loader/internal/plugin"
	"github.com/skillscope/skillscope/loader/internal/walk"
)

var pluginKind = plugin.Kind{
	Manifests: []string{".plugin/plugin.json", "plugin.json", ".github/plugin/plugin.json",
		".claude-plugin/plugin.json"},
	Marketplaces: []string{
		"marketplace.json", ".plugin/marketplace.json", ".github/plugin/marketplace.json",
		".claude-plugin/marketplace.json",
	},
	OnDamage: "the plugin loads as if it had none",
	Links:    agent.LinksFollowed,
}

// pluginSettings are the files that can enable plugins, in rising priority. It reads those of Claude Code too.
func (f finder) pluginSettings() []*agent.File {
	files := []*agent.File{f.settings}
	for _, dir := range []string{".claude", ".github/copilot"} {
		for _, name := range []string{"settings.json", "settings.local.json"} {
			if f.isTrusted() {
				files = append(files, f.ReadJSON(filepath.Join(cmp.Or(f.root, f.Dir), dir, name),
					agent.Optional(jsonfile.Relaxed)))
			}
		}
	}
	return files
}

func (f finder) pluginSources() (skills, commands []agent.Source) {
	for _, p := range plugin.Besides(pluginKind.InRepository(f.Host), f.installed()) {
		var own []agent.Source
		r := role{kind: "plugin", restriction: p.Off}
		r.restriction.Unread = p.Off.Outcome != ""
		for _, dir := range f.foldersOf(p, "skills") {
			r.only = ""
			if dir == p.Root && f.IsFile(filepath.Join(dir, walk.SkillFile)) {
				r.only = walk.SkillFile // the rest of the plugin is not out of place
			}
			own = append(own, agent.WithRole(r, agent.Conventional(p.Label(), dir))...)
		}
		skills = append(skills, p.Own(own)...)
		if p.Off.Outcome == "" {
			f.addSubagents(filepath.Join(p.Root, "agents"), p.Name+":")
		}
		r.commands, r.only = true, ""
		for _, dir := range f.foldersOf(p, "commands") {
			commands = append(commands, p.Own(agent.WithRole(r, agent.Conventional(p.Label(), dir)))...)
		}
	}
	return skills, commands
}

// foldersOf takes the declared folders in place of the usual one. Those of a marketplace's entry do not count.
func (f finder) foldersOf(p *plugin.Plugin, key string) []string {
	declared := p.Declared(key)
	switch usual := filepath.Join(p.Root, key); {
	case declared != nil:
		return p.Folders(declared)
	case f.IsDir(usual):
		return []string{usual}
	case key == "skills" && f.IsFile(filepath.Join(p.Root, walk.SkillFile)):
		return []string{p.Root}
	}
	return nil
}

// installed has the plugins that were copied, and then those of local marketplaces, which are used in place.
func (f finder) installed() (plugins []*plugin.Plugin) {
	var switches []agent.Keyed[bool]
	marketplaces, catalogues := map[string]jsonfile.Value{}, pluginKind.Catalogues(f.Host)
	for _, file := range f.pluginSettings() {
		switches = plugin.Switches(switches, file)
		for _, marketplace := range file.Get("extraKnownMarketplaces").Object() {
			marketplaces[marketplace.Key] = marketplace.Value
		}
	}
	for _, record := range f.state.Get("installedPlugins").Items() {
		id := record.Get("name").Text()
		state := agent.Setting[bool]{Value: !record.Get("enabled").IsFalse(), Place: f.state.At(record)}
		p := pluginKind.Open(f.Host, record.Get("cache_path").Text(), id)
		p.Version = cmp.Or(p.Version, record.Get("version").Text())
		if marketplace := record.Get("marketplace").Text(); marketplace != "" {
			entry := catalogues.Find(f.cloneOf(marketplace, marketplaces[marketplace]), id)
			id += "@" + marketplace
			p.OfferedAs(entry, plugin.Commands{Update: agent.Command("copilot plugin update", id)})
		}
		if at := slices.IndexFunc(switches, func(s agent.Keyed[bool]) bool { return s.Key == id }); at >= 0 {
			state = switches[at].Setting
			switches = slices.Delete(switches, at, at+1)
		}
		p.ID, p.Reinstall, p.Owner = id, agent.Run("copilot plugin install", id), agent.Installer
		if !state.Value {
			p.Off = plugin.SwitchedOff(state.Place, id, agent.Run("copilot plugin enable", id))
		}
		if filepath.IsAbs(p.Root) {
			plugins = append(plugins, p)
		}
	}
	for _, s := range switches {
		name, marketplace := plugin.SplitID(s.Key)
		var entry *plugin.Entry
		if dir := plugin.LocalMarketplace(marketplaces[marketplace]); dir != "" {
			entry = pluginKind.Marketplace(f.Host, hostpath.From(f.Dir, dir)).Find(name)
		}
		if entry == nil || entry.Root == "" {
			// A repository may enable a plugin for Claude Code alone.
			if s.Value && filepath.Base(filepath.Dir(s.Path)) != ".claude" {
				plugin.Missing(f.Host, s.Place, s.Key, "it is not installed",
					agent.Run("copilot plugin install", s.Key))
			}
			continue
		}
		p := pluginKind.Open(f.Host, entry.Root, name)
		p.ID = s.Key
		if !s.Value {
			p.Off = plugin.SwitchedOff(s.Place, s.Key, agent.Run("copilot plugin enable", s.Key))
		}
		plugins = append(plugins, p)
	}
	return plugins
}

var notInURLFolder = regexp.MustCompile(`[^a-zA-Z0-9]`)

// cloneOf finds the agent's clone of a marketplace, by its name and its entry in the settings; or gives "".
func (f finder) cloneOf(name string, known jsonfile.Value) string {
	// A marketplace that the agent comes with has no entry, and is GitHub's own repository of that name.
	folder := strings.ReplaceAll(cmp.Or(known.Get("source").Get("repo").Text(), "github/"+name), "/", "-")
	if url := known.Get("source").Get("url").Text(); url != "" {
		folder = notInURLFolder.ReplaceAllString(url, "-")
	}
	caches := []string{f.Getenv("COPILOT_CACHE_HOME")}
	for _, dir := range []string{f.Getenv("XDG_CACHE_HOME"), filepath.Join(f.home, ".cache"),
		filepath.Join(f.Home, ".cache"), filepath.Join(f.Home, "Library", "Caches"), f.Getenv("LOCALAPPDATA")} {
		caches = append(caches, filepath.Join(dir, "copilot"))
	}
	for _, cache := range caches {
		if clone := filepath.Join(cache, "marketplaces", folder); filepath.IsAbs(clone) && f.IsDir(clone) {
			return clone
		}
	}
	return ""
}
