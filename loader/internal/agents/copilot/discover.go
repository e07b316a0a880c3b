package copilot

import (
	"cmp"
	"path/filepath"
	"slices"
	"strconv"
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
}

// finder gathers sources from the highest priority down.
type finder struct {
	*agent.Host
	// home is ~/.copilot, and root that of the repository, if any.
	home, root string
	// settings are the user's, and state is the agent's own record of trust and plugins.
	settings, state *agent.File
}

func (c copilot) Discover(host *agent.Host) agent.Plan {
	f := finder{Host: host, root: host.RepositoryRoot()}
	f.home = cmp.Or(host.Getenv("COPILOT_HOME"), filepath.Join(host.Home, ".copilot"))
	f.settings = f.readSettings(filepath.Join(f.home, "settings.json"))
	f.state = host.ReadJSON(filepath.Join(f.home, "config.json"), agent.Optional(jsonfile.Relaxed))
	c.disabled, host.Switches = agent.ByKey(nil, f.settings.Names(f.settings.Get("disabledSkills")),
		strings.Clone), f.switches()
	host.Instructions = agent.Instructions{
		InFolders: []string{"AGENTS.md", "CLAUDE.md", "GEMINI.md", ".claude/CLAUDE.md", ".claude/rules",
			".github/copilot-instructions.md", ".github/instructions"},
		Fixed: []string{filepath.Join(f.home, "copilot-instructions.md"), filepath.Join(f.home, "instructions")},
	}
	c.limit, _ = strconv.Atoi(host.Getenv(budgetVariable)) // the agent ignores anything else
	c.limit = max(c.limit, 0)
	if host.Extent == agent.SettingsOnly {
		return agent.Plan{Configured: c}
	}
	f.readSubagents()
	pluginSkills, pluginCommands := f.pluginSources()
	sources := slices.Concat(
		f.inProject("GitHub", ".github/skills"), f.inProject("Agents", ".agents/skills"),
		f.inProject("Claude", ".claude/skills"), f.declaredByRepository(), f.personal(), pluginSkills, f.custom(),
		f.Existing(f.inProject("Commands", ".claude/commands")...), pluginCommands,
	)
	return agent.Plan{Sources: agent.Distinct(agent.Reversed(sources)), Configured: c}
}

func (f finder) readSettings(path string) *agent.File {
	file := f.ReadJSON(path, agent.Optional(jsonfile.Relaxed))
	for _, key := range []string{"disabledSkills", "skillDirectories"} {
		file.Expect(key, file.Get(key), jsonfile.List)
	}
	return file
}

// inProject looks from the working folder up to the repository's root, or to home. ~/.claude is never read.
func (f finder) inProject(title, relative string) (sources []agent.Source) {
	dirs := slices.DeleteFunc(f.UpTo(f.root, f.Home), func(dir string) bool {
		return dir == f.Home && strings.HasPrefix(relative, ".claude")
	})
	for _, source := range f.InEach(dirs, cmp.Or(f.root, f.Dir), "Project "+title, relative) {
		r := role{kind: "inherited", commands: title == "Commands"}
		if source.Path == filepath.ToSlash(filepath.Join(f.Dir, relative)) {
			r.kind = "project"
		}
		sources = append(sources, agent.WithRole(r, source)...)
	}
	return sources
}

func (f finder) personal() []agent.Source {
	sources := agent.WithRole(role{kind: "personal-copilot"}, agent.Conventional("User Copilot", f.home, "skills"))
	shared := role{kind: "personal-agents"}
	if f.Getenv("COPILOT_HOME") != "" {
		shared.restriction = agent.Place{}.Hides("COPILOT_HOME is set, so ~/.agents/skills is not read",
			"Unset that variable, or link the skill into "+sources[0].Path+".")
		shared.restriction.Unread = true
	}
	return append(sources, agent.WithRole(shared, agent.Conventional("User Agents", f.Home, ".agents", "skills"))...)
}

// declaredByRepository has the skillDirectories of the repository's settings, which need the user's trust.
func (f finder) declaredByRepository() (sources []agent.Source) {
	root := cmp.Or(f.root, f.Dir)
	var dirs []agent.Setting[string]
	for _, name := range []string{"settings.json", "settings.local.json"} {
		file := f.readSettings(filepath.Join(root, ".github", "copilot", name))
		if set := file.Get("skillDirectories"); set.Kind() == jsonfile.List {
			dirs = file.Names(set)
		}
	}
	for _, dir := range dirs {
		r, path := role{kind: "project"}, hostpath.From(root, dir.Value)
		if !f.isTrusted() {
			r.restriction = dir.Hides("skillDirectories counts only in a trusted folder",
				"Start copilot in "+root+", and trust the folder.")
			r.restriction.Unread = true
		}
		if !filepath.IsAbs(dir.Value) && hostpath.Within(path, root) && f.NamedFolder(dir.Place, path) {
			sources = append(sources, agent.WithRole(r, agent.Conventional("", path))...)
		}
	}
	return sources
}

func (f finder) isTrusted() bool {
	covers := func(trusted agent.Setting[string]) bool {
		return hostpath.Within(f.Comparable(cmp.Or(f.root, f.Dir)), f.Comparable(trusted.Value))
	}
	return f.Getenv("COPILOT_ALLOW_ALL") == "true" ||
		slices.ContainsFunc(f.state.Names(f.state.Get("trustedFolders")), covers)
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

func (f finder) custom() (sources []agent.Source) {
	for dir := range strings.SplitSeq(f.Getenv("COPILOT_SKILLS_DIRS"), ",") {
		dir = strings.TrimSpace(dir)
		if dir != "" {
			sources = append(sources, f.Existing(agent.Conventional("", hostpath.From(f.Dir, dir)))...)
		}
	}
	for _, dir := range f.settings.Names(f.settings.Get("skillDirectories")) {
		if path := hostpath.From(f.Dir, dir.Value); f.NamedFolder(dir.Place, path) {
			sources = append(sources, agent.Conventional("", path))
		}
	}
	return agent.WithRole(role{kind: "custom"}, sources...)
}

func (f finder) pluginSources() (skills, commands []agent.Source) {
	for _, p := range plugin.Besides(pluginKind.InRepository(f.Host), f.installed()) {
		r := role{kind: "plugin", restriction: p.Off}
		r.restriction.Unread = p.Off.Outcome != ""
		for _, dir := range f.foldersOf(p, "skills") {
			r.only = ""
			if dir == p.Root && f.IsFile(filepath.Join(dir, walk.SkillFile)) {
				r.only = walk.SkillFile // the rest of the plugin is not out of place
			}
			skills = append(skills, agent.OfPlugin(p.ID, agent.WithRole(r, agent.Conventional(p.Label(), dir)))...)
		}
		if p.Off.Outcome == "" {
			f.addSubagents(filepath.Join(p.Root, "agents"), p.Name+":")
		}
		r.commands, r.only = true, ""
		for _, dir := range f.foldersOf(p, "commands") {
			commands = append(commands, agent.OfPlugin(p.ID, agent.WithRole(r, agent.Conventional(p.Label(), dir)))...)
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
	marketplaces := map[string]string{}
	for _, file := range f.pluginSettings() {
		switches = plugin.Switches(switches, file)
		for _, marketplace := range file.Get("extraKnownMarketplaces").Object() {
			marketplaces[marketplace.Key] = plugin.LocalMarketplace(marketplace.Value)
		}
	}
	for _, record := range f.state.Get("installedPlugins").Items() {
		id := record.Get("name").Text()
		state := agent.Setting[bool]{Value: !record.Get("enabled").IsFalse(), Place: f.state.At(record)}
		p := pluginKind.Open(f.Host, record.Get("cache_path").Text(), id)
		if marketplace := record.Get("marketplace").Text(); marketplace != "" {
			id += "@" + marketplace
		}
		if at := slices.IndexFunc(switches, func(s agent.Keyed[bool]) bool { return s.Key == id }); at >= 0 {
			state = switches[at].Setting
			switches = slices.Delete(switches, at, at+1)
		}
		p.ID, p.Reinstall = id, agent.Run("copilot plugin install", id)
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
		if dir := marketplaces[marketplace]; dir != "" {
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
