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
)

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
