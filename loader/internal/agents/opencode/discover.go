package opencode

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/skillscope/skillscope/loader/hostpath"
	"github.com/skillscope/skillscope/loader/internal/agent"
	"github.com/skillscope/skillscope/loader/internal/fault"
	"github.com/skillscope/skillscope/loader/internal/jsonfile"
)

type finder struct {
	*agent.Host
	// global is ~/.config/opencode, and dirs run from the working folder up to the repository's root, or to the top.
	global string
	dirs   []string
}

const noProjectConfig = "OPENCODE_DISABLE_PROJECT_CONFIG"

func (o opencode) Discover(host *agent.Host) agent.Plan {
	f := finder{Host: host, dirs: host.UpTo(host.RepositoryRoot())}
	f.global = filepath.Join(cmp.Or(host.Getenv("XDG_CONFIG_HOME"), filepath.Join(host.Home, ".config")), "opencode")
	files := f.readConfigs()
	o.permissions = f.readAgents(files)
	host.Switches, host.Instructions = f.switches(o.permissions), f.instructions(files)
	host.SkipManagedProfile("ai.opencode.managed")
	sources := slices.Concat(f.borrowed(), f.own(), f.configured(files))
	return agent.Plan{Sources: agent.Reversed(agent.Distinct(agent.Reversed(sources))), Configured: o}
}

func (f finder) instructions(files []*agent.File) agent.Instructions {
	found := agent.Instructions{
		InFolders: []string{"AGENTS.md", "CLAUDE.md", "CONTEXT.md"},
		Fixed:     []string{filepath.Join(f.global, "AGENTS.md"), filepath.Join(f.Home, ".claude", "CLAUDE.md")},
	}
	for _, file := range files {
		for _, pattern := range file.Names(file.Get("instructions")) {
			if path := f.ExpandHome(pattern.Value); filepath.IsAbs(path) {
				found.Fixed = append(found.Fixed, path)
			} else {
				found.InFolders = append(found.InFolders, path)
			}
		}
	}
	return found
}

// unless returns the restriction for a folder that the agent reads unless one of the variables is on. It names the
// first variable that is on, and is empty if none is.
func (f finder) unless(variables ...string) fault.Restriction {
	for _, name := range variables {
		if agent.IsOn(f.Getenv(name)) {
			restriction := agent.Place{}.Hides(name+" is set, so this folder is not read", "Unset that variable.")
			restriction.Unread = true
			return restriction
		}
	}
	return fault.Restriction{}
}

func (f finder) borrowed() (sources []agent.Source) {
	const external = "OPENCODE_DISABLE_EXTERNAL_SKILLS"
	add := func(scope, title, dir string) {
		claude := f.unless(external, "OPENCODE_DISABLE_CLAUDE_CODE", "OPENCODE_DISABLE_CLAUDE_CODE_SKILLS")
		sources = slices.Concat(sources,
			agent.WithRole(role{scope, true, claude}, agent.Conventional(title+" Claude", dir, ".claude", "skills")),
			agent.WithRole(role{scope, true, f.unless(external)},
				agent.Conventional(title+" Agents", dir, ".agents", "skills")))
	}
	add("user", "User", f.Home)
	for _, dir := range f.dirs {
		add("project", f.title(dir), dir)
	}
	return f.Existing(sources...)
}

func (f finder) title(dir string) string {
	if dir == cmp.Or(f.RepositoryRoot(), f.Dir) {
		return "Project"
	}
	return "Project " + filepath.Base(dir)
}

// own has skill/ and skills/ in each of its folders. The usual two are there even if they do not exist.
func (f finder) own() (sources []agent.Source) {
	add := func(r role, label, dir string, isUsual bool) {
		singular, plural := agent.Conventional(label+" skill", dir, "skill"), agent.Conventional(label, dir, "skills")
		found := f.Existing(singular, plural)
		if len(found) == 0 && isUsual {
			found = []agent.Source{plural}
		}
		sources = append(sources, agent.WithRole(r, found...)...)
	}
	add(role{scope: "user"}, "User OpenCode", f.global, true)
	for _, dir := range f.dirs {
		if dir != f.Home {
			r := role{scope: "project", restriction: f.unless(noProjectConfig)}
			add(r, f.title(dir)+" OpenCode", filepath.Join(dir, ".opencode"), f.title(dir) == "Project")
		}
	}
	add(role{scope: "user"}, "Home OpenCode", filepath.Join(f.Home, ".opencode"), false)
	if dir := f.Getenv("OPENCODE_CONFIG_DIR"); dir != "" {
		add(role{scope: "user"}, "Config", hostpath.From(f.Dir, dir), false)
	}
	return sources
}

// configured has the folders of skills.paths, which the last file that sets it decides.
func (f finder) configured(files []*agent.File) (sources []agent.Source) {
	var paths []agent.Setting[string]
	for _, file := range files {
		skills := file.Get("skills")
		if skills.Kind() == jsonfile.List {
			paths = file.Names(skills)
		} else if set := skills.Get("paths"); set.Kind() == jsonfile.List {
			paths = file.Names(set)
		}
		if skills.Get("urls").Items() != nil {
			f.Skip("the skills at the addresses of skills.urls in " + file.Path)
		}
	}
	for _, path := range paths {
		if strings.Contains(path.Value, "://") {
			f.Skip("the skills at an address in " + path.Path)
		} else if dir := hostpath.From(f.Dir, f.ExpandHome(path.Value)); f.NamedFolder(path.Place, dir) {
			sources = append(sources, agent.WithRole(role{scope: "configured"}, agent.Conventional("", dir))...)
		}
	}
	return sources
}

// readConfigs gives the files in rising priority.
func (f finder) readConfigs() (files []*agent.File) {
	read := func(dirs ...string) {
		for _, dir := range dirs {
			for _, name := range []string{"opencode.json", "opencode.jsonc"} {
				files = append(files, f.readConfig(filepath.Join(dir, name)))
			}
		}
	}
	files = append(files, f.readConfig(filepath.Join(f.global, "config.json")))
	read(f.global)
	if path := f.Getenv("OPENCODE_CONFIG"); path != "" {
		files = append(files, f.readConfig(hostpath.From(f.Dir, path)))
	}
	if !agent.IsOn(f.Getenv(noProjectConfig)) {
		for _, dir := range slices.Backward(f.dirs) {
			read(dir)
		}
		for _, dir := range f.dirs {
			read(filepath.Join(dir, ".opencode"))
		}
	}
	read(filepath.Join(f.Home, ".opencode"))
	if dir := f.Getenv("OPENCODE_CONFIG_DIR"); dir != "" {
		read(hostpath.From(f.Dir, dir))
	}
	files = append(files, f.parseConfig("$OPENCODE_CONFIG_CONTENT", f.Dir, f.Getenv("OPENCODE_CONFIG_CONTENT")))
	read(f.SystemFolder("/etc/opencode", "/Library/Application Support/opencode", `C:\ProgramData\opencode`))
	if rules := f.Getenv("OPENCODE_PERMISSION"); rules != "" {
		files = append(files, f.ParseJSON("$OPENCODE_PERMISSION", `{"permission":`+rules+"}",
			agent.Optional(jsonfile.Strict)))
	}
	return files
}
