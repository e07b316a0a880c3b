package codex

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/skillscope/skillscope/loader/hostpath"
	"github.com/skillscope/skillscope/loader/internal/agent"
	"github.com/skillscope/skillscope/loader/internal/plugin"
	"github.com/skillscope/skillscope/loader/internal/versions"
)

var pluginKind = plugin.Kind{
	Manifests:    []string{".codex-plugin/plugin.json", ".claude-plugin/plugin.json", ".cursor-plugin/plugin.json"},
	Marketplaces: []string{".agents/plugins/marketplace.json", ".claude-plugin/marketplace.json"},
	Portable:     true,
	Links:        agent.LinksDropped,
}

type finder struct {
	*agent.Host
	*settings
	// home is ~/.codex, system /etc/codex, and dirs run from the working folder up to the project's root.
	home, system string
	dirs         []string
	// localMarketplaces has the folder of each that was not cloned, by name.
	localMarketplaces map[string]string
}

func (c codex) Discover(host *agent.Host) agent.Plan {
	f := finder{Host: host, settings: new(*c.settings)}
	f.home = cmp.Or(host.Getenv("CODEX_HOME"), filepath.Join(host.Home, ".codex"))
	f.system = host.SystemFolder("/etc/codex", "/etc/codex", `C:\ProgramData\OpenAI\Codex`)
	levels := f.readLevels()
	host.SkipManagedProfile("com.openai.codex")
	c.settings, host.Switches, host.Instructions = f.settings, f.switches(), f.instructions(levels)
	system := agent.Conventional("Bundled", f.home, "skills", ".system")
	system.Owner = agent.Program
	if host.Extent == agent.SettingsOnly || !host.IsDir(system.Path) {
		f.unwritten = system.Path
	}
	if host.Extent == agent.SettingsOnly {
		return agent.Plan{Configured: c}
	}
	f.readSubagents(c, levels)
	var written []agent.Source
	if !f.noBundled {
		written = host.Existing(system)
	}
	root := f.dirs[len(f.dirs)-1]
	sources := slices.Concat(
		agent.WithRole(role{scope: project}, host.InEach(f.configFolders(), root, "Project Codex", ".codex/skills")...),
		agent.WithRole(role{scope: user},
			agent.Conventional("User Codex", f.home, "skills"),
			agent.Conventional("User Agents", host.Home, ".agents", "skills")),
		agent.WithRole(role{scope: bundled}, written...),
		agent.WithRole(role{scope: admin}, host.Existing(agent.Conventional("Admin", f.system, "skills"))...),
		f.pluginSources(),
		agent.WithRole(role{scope: project},
			agent.Reversed(host.InEach(f.dirs, root, "Project Agents", ".agents/skills"))...),
	)
	return agent.Plan{Sources: agent.Reversed(agent.Distinct(agent.Reversed(sources))), Configured: c}
}

func (f *finder) instructions(levels []*config) agent.Instructions {
	found := agent.Instructions{
		InFolders: []string{"AGENTS.md", "AGENTS.override.md"},
		Fixed:     []string{filepath.Join(f.home, "AGENTS.md"), filepath.Join(f.home, "AGENTS.override.md")},
	}
	for _, level := range levels {
		found.InFolders = append(found.InFolders, level.OtherDocs...)
		if file := level.ModelInstructions; file != "" {
			found.Fixed = append(found.Fixed, hostpath.From(filepath.Dir(level.path), f.ExpandHome(file)))
		}
		if level.DeveloperInstructions != "" {
			found.Fixed = append(found.Fixed, level.path)
		}
	}
	return found
}

// configFolders are the project's folders, without the one whose .codex is the user's.
func (f *finder) configFolders() []string {
	return slices.DeleteFunc(slices.Clone(f.dirs), func(dir string) bool {
		return filepath.Join(dir, ".codex") == f.home
	})
}

// readLevels takes the levels in rising priority. A project's count only where the user's own file trusts it.
func (f *finder) readLevels() []*config {
	f.userFile, f.rootMarkers = filepath.Join(f.home, "config.toml"), []string{".git"}
	f.localMarketplaces = map[string]string{}
	system, own := readConfig(f.Host, filepath.Join(f.system, "config.toml"), false), readConfig(f.Host, f.userFile,
		false)
	levels := []*config{system, own}
	for i, file := range []string{filepath.Join(f.system, "config.toml"), f.userFile} {
		if markers := levels[i].RootMarkers; markers != nil {
			f.rootMarkers, f.RootSetBy = markers, "project_root_markers in "+file
		}
	}
	f.dirs = f.UpTo(f.projectRoot())
	for _, dir := range slices.Backward(f.configFolders()) {
		switch path := filepath.Join(dir, ".codex", "config.toml"); {
		case f.isTrusted(dir, own, system):
			levels = append(levels, readConfig(f.Host, path, true))
		case f.IsDir(filepath.Join(dir, ".codex", "agents")):
			f.Assume("the settings and sub-agents in " + filepath.Dir(path) + " are not read, since " + f.userFile +
				" does not trust the project")
		case f.IsFile(path):
			f.Assume(path + " is not read, since " + f.userFile + " does not trust the project")
		}
	}
	for _, name := range []string{"managed_config.toml", "requirements.toml"} {
		levels = append(levels, readConfig(f.Host, filepath.Join(f.system, name), false))
	}
	for _, c := range levels {
		f.take(c)
		f.takeRules(f.Host, c)
		for name, marketplace := range c.Marketplaces {
			if marketplace.Type == "local" {
				f.localMarketplaces[name] = marketplace.Source
			}
		}
	}
	return levels
}

func (f *finder) projectRoot() string {
	for _, dir := range f.UpTo() {
		for _, marker := range f.rootMarkers {
			if path := filepath.Join(dir, marker); f.IsDir(path) || f.IsFile(path) {
				return dir
			}
		}
	}
	return f.Dir
}

func (f *finder) isTrusted(dir string, levels ...*config) bool {
	repository := f.RepositoryRoot()
	for _, key := range []string{dir, f.dirs[len(f.dirs)-1], cmp.Or(f.MainCheckout(repository), repository)} {
		for _, c := range levels {
			for written, project := range c.Projects {
				if project.TrustLevel != "" && f.Comparable(written) == f.Comparable(key) {
					return project.TrustLevel == "trusted"
				}
			}
		}
	}
	return false
}

func (f *finder) pluginSources() (sources []agent.Source) {
	for _, p := range plugin.Besides(pluginKind.InRepository(f.Host), f.installed()) {
		if p.Manifest.Damaged {
			continue
		}
		r := role{scope: user, pluginRoot: filepath.ToSlash(p.Root), restriction: cmp.Or(f.noPlugins, p.Off)}
		folders := []string{filepath.Join(p.Root, "skills")}
		if plugin.IsPortable(p.Manifest) && filepath.Dir(p.Manifest.Path) == p.Root {
			r.portablePlugin = p.Name
		} else if declared := p.Dotted(p.Declared("skills")); declared != nil {
			folders = slices.Sorted(slices.Values(p.Folders(declared)))
		}
		var own []agent.Source
		for _, folder := range folders {
			own = append(own, f.Existing(agent.Conventional(p.Label(), folder))...)
		}
		sources = append(sources, p.Own(agent.WithRole(r, own...))...)
	}
	return sources
}

func (f *finder) installed() (plugins []*plugin.Plugin) {
	slices.SortFunc(f.plugins, func(a, b agent.Keyed[bool]) int { return strings.Compare(a.Key, b.Key) })
	catalogues := pluginKind.Catalogues(f.Host)
	for _, s := range f.plugins {
		name, marketplace := plugin.SplitID(s.Key)
		cache := filepath.Join(f.home, "plugins", "cache", marketplace, name)
		p := pluginKind.Open(f.Host, filepath.Join(cache, f.activeVersion(cache)), name)
		p.ID, p.Reinstall, p.Owner = s.Key, agent.Run("codex plugin add", s.Key), agent.Installer
		p.OfferedAs(catalogues.Find(f.marketplaceFolder(marketplace), name),
			plugin.Commands{Update: agent.Command("codex plugin add", s.Key)})
		switch {
		case p.Manifest.Exists && !s.Value:
			p.Off = plugin.SwitchedOff(s.Place, s.Key, "Set enabled = true there.")
			fallthrough
		case p.Manifest.Exists:
			plugins = append(plugins, p)
		case s.Value:
			plugin.Missing(f.Host, s.Place, s.Key, "no manifest of it is installed",
				agent.Run("codex plugin add", s.Key))
		}
	}
	return plugins
}

// marketplaceFolder is the folder that was added, or else the agent's clone.
func (f *finder) marketplaceFolder(name string) string {
	return cmp.Or(f.localMarketplaces[name], filepath.Join(f.home, ".tmp", "marketplaces", name))
}

// activeVersion is "local" if that is there, and otherwise the highest.
func (f *finder) activeVersion(cache string) (active string) {
	for _, entry := range f.List(cache) {
		switch {
		case !entry.IsDir:
		case entry.Name == "local":
			return entry.Name
		case !strings.Contains(entry.Name, ".") || versions.Parse(entry.Name).From(active):
			active = entry.Name
		}
	}
	return active
}
