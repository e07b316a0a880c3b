package deepagents

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/skillscope/skillscope/loader/hostpath"
	"github.com/skillscope/skillscope/loader/internal/agent"
	"github.com/skillscope/skillscope/loader/internal/jsonfile"
	"github.com/skillscope/skillscope/loader/internal/judge"
	"github.com/skillscope/skillscope/loader/internal/plugin"
	"github.com/skillscope/skillscope/loader/internal/walk"
	"github.com/skillscope/skillscope/loader/rules"
)

// pluginFolder is the role of a plugin's source.
type pluginFolder struct {
	// id stands before the names of its skills, and real is the source with its links resolved.
	id, real string
	// ownFile marks a source that is one skill, and the plugin's root too.
	ownFile bool
}

func (pluginFolder) Scope() string { return "plugin" }

var pluginKind = plugin.Kind{
	Manifests:    []string{"plugin.json", ".claude-plugin/plugin.json", ".codex-plugin/plugin.json"},
	Marketplaces: []string{".claude-plugin/marketplace.json", ".agents/plugins/marketplace.json"},
}

// pluginSources leaves out the plugins that are not enabled, since the prompt names every source.
func pluginSources(host *agent.Host, profiles string) (sources []agent.Source) {
	format := agent.Format{RefusesBOM: true, Rule: rules.PluginManifest, Outcome: "no plugin loads"}
	state := host.ReadJSON(filepath.Join(profiles, ".state", "plugin_state.json"), format)
	installs := host.ReadJSON(filepath.Join(profiles, ".state", "installed_plugins.json"), format)
	switches := plugin.Switches(nil, state)
	slices.SortFunc(switches, func(a, b agent.Keyed[bool]) int { return strings.Compare(a.Key, b.Key) })
	for _, s := range switches {
		root := installPath(installs.Get("plugins").Get(s.Key))
		switch name, marketplace := plugin.SplitID(s.Key); {
		case marketplace == "":
		case !s.Value:
			host.Skip("the skills of the plugin " + s.Key + ", which " + s.Path + " disables")
		case root == "" || !host.IsDir(root):
			plugin.Missing(host, s.Place, s.Key, "it is not installed", agent.Run("dcode plugin install", s.Key))
		default:
			p := pluginKind.Open(host, host.Real(root), name)
			if p.Name != name {
				p.Manifest.Refuse(p.Manifest.Get("name").Line, "name", "the name is not that of the installed "+s.Key,
					"Install it again under the name that the manifest has.")
			}
			sources = append(sources, sourcesOf(host, p, s.Key)...)
		}
	}
	for _, p := range pluginKind.InRepository(host) {
		marketplace := "local"
		if p.Entry != nil {
			marketplace = cmp.Or(p.Entry.File.Get("name").Text(), marketplace)
		}
		sources = append(sources, sourcesOf(host, p, p.Name+"@"+marketplace)...)
	}
	return sources
}

func installPath(installs jsonfile.Value) string {
	for _, install := range installs.Items() {
		if path := cmp.Or(install.Get("installPath").Text(), install.Get("install_path").Text()); path != "" {
			return path
		}
	}
	return ""
}

func sourcesOf(host *agent.Host, p *plugin.Plugin, id string) (sources []agent.Source) {
	if p.Manifest.Damaged {
		return nil
	}
	declared := p.Dotted(p.Declared("skills"))
	var paths []string
	if usual := filepath.Join(p.Root, "skills"); host.IsDir(usual) {
		paths = []string{usual}
	} else if own := filepath.Join(p.Root, walk.SkillFile); declared == nil && host.IsFile(own) {
		paths = []string{own}
	}
	for _, d := range declared {
		if path := p.Locate(d); path != "" && !slices.Contains(paths, path) {
			paths = append(paths, path)
		}
	}
	for _, path := range paths {
		dir := strings.TrimSuffix(path, string(filepath.Separator)+walk.SkillFile)
		r := pluginFolder{id: id, real: host.Real(dir), ownFile: dir == p.Root && dir != path}
		sources = append(sources, agent.WithRole(r, agent.Conventional("Plugin: "+id, r.real))...)
	}
	return p.Own(sources)
}

func (c code) Search(source agent.Source) walk.Search {
	r, isPlugin := source.Role.(pluginFolder)
	if !isPlugin {
		return c.python.Search(source)
	}
	search := walk.Search{Depth: walk.AnyDepth, StopsAtSkill: true, OwnFile: walk.OwnFileAlone, Paths: walk.Resolved}
	if r.ownFile {
		search.Only = walk.SkillFile
	}
	return search
}

func (c code) Judge(source agent.Source, r *judge.Reading) {
	c.python.Judge(source, r)
	folder, isPlugin := source.Role.(pluginFolder)
	if !isPlugin || r.Dropped() {
		return
	}
	if !hostpath.Within(r.Found.Path, folder.real) {
		r.Drop(rules.Symlink, "", "a link leads here from the plugin, and the agent follows none that leaves it",
			"Replace the link with a copy.")
	}
	between := strings.Split(r.Found.Relative, "/")
	r.Namespace = strings.ToLower(strings.Join(append([]string{folder.id}, between[:max(len(between)-2, 0)]...), ":")) +
		":"
	r.Name = r.Namespace + strings.ToLower(r.Name)
}

// Resolve takes a plugin's skills from the last to the first, as the agent's search meets them.
func (code) Resolve(catalog *agent.Catalog) agent.Resolution {
	for source, candidates := range catalog.FromLast {
		if _, isPlugin := source.Role.(pluginFolder); isPlugin {
			slices.Reverse(candidates)
		}
	}
	return agent.LastWins(catalog)
}
