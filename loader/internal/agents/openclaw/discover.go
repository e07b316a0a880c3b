package openclaw

import (
	"cmp"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/skillscope/skillscope/loader/hostpath"
	"github.com/skillscope/skillscope/loader/internal/agent"
	"github.com/skillscope/skillscope/loader/internal/jsonfile"
	"github.com/skillscope/skillscope/loader/internal/storage"
	"github.com/skillscope/skillscope/loader/internal/walk"
)

const stateVariable = "OPENCLAW_STATE_DIR"

type finder struct {
	*agent.Host
	// home is what "~" stands for in its settings, and state the folder of its own files.
	home, state string
	file        *agent.File
	profile     profile
}

func (o openclaw) Discover(host *agent.Host) agent.Plan {
	f := finder{Host: host, home: host.Home}
	f.home = f.place(cmp.Or(host.Getenv("OPENCLAW_HOME"), "~"))
	f.state = f.place(cmp.Or(host.Getenv(stateVariable), "~/.openclaw"))
	path := f.place(cmp.Or(host.Getenv("OPENCLAW_CONFIG_PATH"), filepath.Join(f.state, "openclaw.json")))
	f.file = host.ReadJSON(path, agent.Fatal(jsonfile.JSON5))
	if o.hasKnownKeys {
		validate(f.file, "skills", "skills", f.file.Get("skills"))
	}
	f.profile = defaultProfile(host, f.file)
	if host.Extent != agent.AtStart {
		f.configure(&o)
	}
	if host.Extent == agent.SettingsOnly {
		return agent.Plan{Configured: o}
	}
	sources := slices.Concat(f.extraFolders(), f.bundledFolders(), f.personalFolders())
	workspace := f.workspace()
	scope := "workspace"
	if hostpath.Within(f.Real(f.Dir), f.Real(workspace)) {
		scope = "project"
	}
	sources = agent.Distinct(append(sources, agent.WithRole(role{scope: scope, allowsTargets: true},
		agent.Conventional("Workspace Agents", workspace, agent.SharedFolder),
		agent.Conventional("Workspace", workspace, "skills"))...))
	if host.Extent == agent.Everything {
		f.markCrowded(sources, o.limits.folders.Value)
	}
	return agent.Plan{Configured: o, Sources: append(f.overlooked(sources, workspace), sources...)}
}

var placeholder = regexp.MustCompile(`\$\{[A-Z_][A-Z0-9_]*\}`)

// place makes a path from its settings or variables absolute.
func (f finder) place(path string) string {
	path = placeholder.ReplaceAllStringFunc(strings.TrimSpace(path), func(written string) string {
		return cmp.Or(f.Getenv(strings.Trim(written, "${}")), written)
	})
	if path == "~" || strings.HasPrefix(path, "~/") {
		return filepath.Join(f.home, path[1:])
	}
	return hostpath.From(f.Dir, path)
}

func (f finder) configure(o *openclaw) {
	o.config, o.limits = readConfig(f.file, f.profile), readLimits(f.file, f.profile)
	if f.Home != "" {
		o.homes = []string{filepath.ToSlash(f.Home), f.Real(f.Home)}
	}
	for _, target := range texts(f.file.Get("skills").Get("load").Get("allowSymlinkTargets")) {
		o.linkTargets = append(o.linkTargets, f.Real(f.place(target)))
	}
	dotEnv, settings := filepath.Join(f.state, ".env"), f.file.Get("env").Object()
	variables := slices.Concat(f.VariablesIn(dotEnv), f.VariablesIn(f.place("~/.config/openclaw/gateway.env")),
		namesWithText(settings), namesWithText(settings.Get("vars").Object()))
	o.machine = &machine{
		system: strings.Replace(f.System, "windows", "win32", 1), hasProgram: f.Programs(), dotEnv: dotEnv,
		hasVariable: func(name string) bool { return trim(f.Getenv(name)) != "" || slices.Contains(variables, name) },
	}
	f.SkipIfThere("the variables", filepath.Join(f.Dir, ".env"))
	for key := range o.config.truths {
		if strings.HasSuffix(key, "$include") {
			f.Skip("the files that " + f.file.Path + " includes")
		}
	}
}

func (f finder) extraFolders() (sources []agent.Source) {
	for _, entry := range f.file.Names(f.file.Get("skills").Get("load").Get("extraDirs")) {
		if dir := f.place(entry.Value); trim(entry.Value) != "" && f.NamedFolder(entry.Place, dir) {
			sources = append(sources, agent.Conventional("Extra", dir))
		}
	}
	return agent.WithRole(role{scope: extra, allowsTargets: true}, sources...)
}

func (f finder) personalFolders() []agent.Source {
	agentDir := cmp.Or(f.profile.own.Get("agentDir").Text(), filepath.Join(f.state, "agents", f.profile.id, "agent"))
	learnt := f.Existing(agent.Conventional("Workshop", f.place(agentDir), "workshop-skills"))
	// Its own folder lies beside the settings, unless a variable names the state's folder.
	managed := f.state
	if f.Getenv(stateVariable) == "" {
		managed = filepath.Dir(f.file.Path)
	}
	own := []agent.Source{agent.Conventional("User OpenClaw", managed, "skills")}
	if f.state == f.place("~/.openclaw") {
		own = append(own, agent.Conventional("User Agents", f.Home, agent.SharedFolder))
	}
	return append(agent.WithRole(role{scope: workshop}, learnt...), agent.WithRole(role{scope: personal}, own...)...)
}

// workspace is the one folder that it works in, wherever it is started.
func (f finder) workspace() string {
	p := f.profile
	own, usual := trim(p.own.Get("workspace").Text()), trim(p.defaults.Get("workspace").Text())
	switch {
	case own != "":
		return f.place(own)
	case !p.isDefault && usual != "":
		return filepath.Join(f.place(usual), p.id)
	case !p.isDefault:
		return filepath.Join(f.state, "workspace-"+p.id)
	}
	if chosen := cmp.Or(usual, trim(f.Getenv("OPENCLAW_WORKSPACE_DIR"))); chosen != "" {
		return f.place(chosen)
	}
	if name := trim(f.Getenv("OPENCLAW_PROFILE")); name != "" && name != "default" && f.Getenv(stateVariable) == "" {
		return f.place("~/.openclaw-" + name + "/workspace")
	}
	root := cmp.Or(f.RepositoryRoot(), f.Dir)
	isMissing := func(name string) bool { return !f.IsFile(filepath.Join(root, name)) }
	if !f.file.Exists && !f.IsDir(f.state) && !slices.ContainsFunc(workspaceSigns, isMissing) {
		f.Assume("this folder is taken as the workspace, since it has the files of one and OpenClaw is not set up " +
			"on this machine")
		return root
	}
	return filepath.Join(f.state, "workspace")
}

// overlooked are the folders that a project which is not the workspace may keep for it.
func (f finder) overlooked(read []agent.Source, workspace string) (sources []agent.Source) {
	folders := slices.Concat(traits.Signs.Skills, []string{agent.SharedFolder, "skills"})
	for _, source := range f.Overlooked(read, folders...) {
		source.Role = role{scope: "project", allowsTargets: true, restriction: agent.Place{}.Unopened(
			"OpenClaw reads the skills of its workspace, "+workspace+", and not those of the folder that it starts in",
			"Add this to the list skills.load.extraDirs in "+f.file.Path+":\n"+quote(source.Path))}
		sources = append(sources, source)
	}
	return sources
}

// markCrowded notes where it stops in each source that has more folders than it looks into.
func (f finder) markCrowded(sources []agent.Source, most int) {
	for i, source := range sources {
		folders := slices.DeleteFunc(f.Peek(source.Path), func(entry storage.Entry) bool {
			return !entry.IsDir || walk.IsHidden(entry.Name) || entry.Name == "node_modules"
		})
		if most > 0 && len(folders) > most {
			own := roleOf(source)
			own.lastChild = folders[most-1].Name
			sources[i].Role = own
		}
	}
}
