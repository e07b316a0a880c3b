package claude

import (
	"cmp"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/skillscope/skillscope/loader/internal/agent"
	"github.com/skillscope/skillscope/loader/internal/jsonfile"
	"github.com/skillscope/skillscope/loader/internal/walk"
)

// finder gathers sources from the highest priority down, which is also the order of the listing.
type finder struct {
	*agent.Host
	settings *settings
	// personal is ~/.claude, root that of the repository, if any, and state ~/.claude.json.
	personal, root string
	state          *agent.File
}

func (c claude) Discover(host *agent.Host) agent.Plan {
	moved := host.Getenv("CLAUDE_CONFIG_DIR")
	f := finder{Host: host, personal: cmp.Or(moved, filepath.Join(host.Home, ".claude")), root: host.RepositoryRoot()}
	f.settings = readSettings(host, f.personal, f.root)
	f.state = host.ReadState(filepath.Join(cmp.Or(moved, host.Home), ".claude.json"), agent.Fatal(jsonfile.Strict))
	f.settings.readUsage(f.state)
	c.settings, host.Switches, host.Instructions = f.settings, f.switches(), f.instructions()
	host.Recorded.Skills, host.Recorded.Plugins = lastUses(f.state.Get("skillUsage")),
		lastUses(f.state.Get("pluginUsage"))
	host.KeepsLogsDays, f.settings.account = f.settings.keptDays, f.readAccount()
	if host.Extent == agent.SettingsOnly {
		return agent.Plan{Configured: c}
	}
	plugins := f.loadablePlugins()
	sources := slices.Concat(f.levels("skills"), f.levels("commands"), f.pluginSources(plugins), f.packages())
	sources = append(sources, f.accountSkills(sources)...)
	f.readSubagents(c, plugins)
	f.applyMainAgent()
	return agent.Plan{Sources: agent.Reversed(sources), Configured: c}
}

func (f finder) instructions() agent.Instructions {
	project := cmp.Or(f.MainCheckout(f.root), f.root, f.Dir)
	found := agent.Instructions{
		InFolders: []string{"CLAUDE.md", "CLAUDE.local.md", "AGENTS.md", ".claude/CLAUDE.md", ".claude/rules",
			".claude/output-styles"},
		Fixed: []string{filepath.Join(f.personal, "projects", notInFolderName.ReplaceAllString(project, "-"),
			"memory")},
	}
	for _, name := range []string{"CLAUDE.md", "rules", "output-styles"} {
		found.Fixed = append(found.Fixed, filepath.Join(f.personal, name), filepath.Join(managedFolder(f.Host), name))
	}
	return found
}

var notInFolderName = regexp.MustCompile(`[^a-zA-Z0-9]`)

// levels has the managed, personal and project folders of skills or of commands.
func (f finder) levels(kind string) []agent.Source {
	safeMode := f.settings.unset("CLAUDE_CODE_SAFE_MODE")
	own := role{commands: kind == "commands", restriction: cmp.Or(safeMode, f.settings.pluginsOnly)}
	managed := role{scope: "managed", commands: own.commands, restriction: safeMode}
	suffix := " Commands"
	if !own.commands {
		suffix = " Claude"
		managed.restriction = cmp.Or(safeMode, f.settings.unset("CLAUDE_CODE_DISABLE_POLICY_SKILLS"))
	}
	user, project := own, own
	user.scope, project.scope = "user", "project"
	user.holdsAccounts = !f.IsFile(filepath.Join(f.personal, kind, syncedFolder, walk.SkillFile))
	dirs, usual := f.projectFolders(kind)
	sources := slices.Concat(
		agent.WithRole(managed,
			f.Existing(agent.Conventional("Enterprise", managedFolder(f.Host), ".claude", kind))...),
		agent.WithRole(user, agent.Conventional("User"+suffix, f.personal, kind)),
		agent.WithRole(project, f.InEach(dirs, usual, "Project"+suffix, filepath.Join(".claude", kind))...),
	)
	if own.commands {
		return f.Existing(sources...)
	}
	return sources
}

// projectFolders returns the folders from the working one up to the repository's root, or to just below home. If a
// linked worktree has no .claude folder of this kind, the main checkout is added.
func (f finder) projectFolders(kind string) (dirs []string, usual string) {
	dirs = slices.DeleteFunc(f.UpTo(f.root, f.Home), func(dir string) bool { return dir == f.Home })
	usual = cmp.Or(f.root, f.Dir)
	if main := f.MainCheckout(usual); main != "" && !f.IsDir(filepath.Join(usual, ".claude", kind)) {
		dirs = append(dirs, main)
	}
	return dirs, usual
}

// packages are the folders of skills below the working one, which are read once the agent works there.
func (f finder) packages() (sources []agent.Source) {
	if f.Dir == f.Home && f.root == "" {
		return nil
	}
	for _, relative := range f.Packages(".claude") {
		r := role{scope: "package", restriction: cmp.Or(f.settings.pluginsOnly, agent.AwaitPackage(relative))}
		source := agent.Conventional(relative, f.Dir, relative, ".claude", "skills")
		sources = append(sources, agent.WithRole(r, f.Existing(source)...)...)
	}
	return sources
}

// isTrusted reports whether the user has accepted the project, or a folder above it.
func (f finder) isTrusted() bool {
	projects := f.state.Get("projects").Object()
	return slices.ContainsFunc(f.UpTo(f.root), func(dir string) bool {
		return projects.Get(filepath.ToSlash(dir)).Get("hasTrustDialogAccepted").IsTrue()
	})
}
