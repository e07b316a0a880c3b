package gemini

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/skillscope/skillscope/loader/hostpath"
	"github.com/skillscope/skillscope/loader/internal/agent"
	"github.com/skillscope/skillscope/loader/internal/fault"
	"github.com/skillscope/skillscope/loader/internal/jsonfile"
	"github.com/skillscope/skillscope/loader/rules"
)

// role is what a source is to it.
type role struct {
	scope       string
	restriction fault.Restriction
}

func (r role) Scope() string { return r.scope }

var format = agent.Format{
	Syntax: jsonfile.Comments, RefusesBOM: true, Rule: rules.CrashesAgent, Outcome: "the agent does not start",
}

type finder struct {
	*agent.Host
	// home holds .gemini and .agents.
	home string
}

func (g gemini) Discover(host *agent.Host) agent.Plan {
	f := finder{Host: host, home: cmp.Or(host.Getenv("GEMINI_CLI_HOME"), host.Home)}
	systemFolder := host.SystemFolder("/etc/gemini-cli", "/Library/Application Support/GeminiCli",
		`C:\ProgramData\gemini-cli`)
	systemPath := cmp.Or(host.Getenv("GEMINI_CLI_SYSTEM_SETTINGS_PATH"), filepath.Join(systemFolder, "settings.json"))
	defaultsPath := filepath.Join(filepath.Dir(systemPath), "system-defaults.json")
	defaults := host.ReadJSON(cmp.Or(host.Getenv("GEMINI_CLI_SYSTEM_DEFAULTS_PATH"), defaultsPath), format)
	user := host.ReadJSON(filepath.Join(f.home, ".gemini", "settings.json"), format)
	workspace := host.ReadJSON(filepath.Join(host.Dir, ".gemini", "settings.json"), format)
	system := host.ReadJSON(systemPath, format)

	distrust, isAssumed := f.distrust(defaults, user, system)
	if distrust.Outcome != "" {
		workspace = &agent.File{}
	}
	host.Instructions.InFolders = []string{"GEMINI.md"}
	for _, file := range []*agent.File{defaults, user, workspace, system} {
		g.take(file)
		for _, name := range file.Names(file.Get("context").Get("fileName")) {
			host.Instructions.InFolders = append(host.Instructions.InFolders, name.Value)
		}
	}
	for _, name := range host.Instructions.InFolders {
		host.Instructions.Fixed = append(host.Instructions.Fixed, filepath.Join(f.home, ".gemini", name))
	}
	host.KeepsLogsDays = keptDays(defaults, user, workspace, system)
	host.Switches = f.switches(distrust.Outcome == "")
	if host.Extent == agent.SettingsOnly {
		return agent.Plan{Configured: g}
	}
	project := agent.WithRole(role{"project", distrust},
		agent.Conventional("Project Gemini", host.Dir, ".gemini", "skills"),
		agent.Conventional("Project Agents", host.Dir, ".agents", "skills"))
	if host.Dir == f.home {
		project = nil
	}
	if isAssumed && len(host.Existing(slices.Clone(project)...)) > 0 {
		host.Assume("this folder is taken as trusted, since no trust has been recorded on this machine; " +
			"Gemini CLI reads a project's skills only once the user trusts it")
	}
	if distrust.Outcome == "" {
		f.readSubagents(filepath.Join(host.Dir, ".gemini"))
	}
	f.readSubagents(filepath.Join(f.home, ".gemini"))
	if host.List(filepath.Join(systemFolder, "policies")) != nil {
		host.Skip("the managed policies in " + filepath.Join(systemFolder, "policies"))
	}
	return agent.Plan{Configured: g, Sources: slices.Concat(f.extensions(), agent.WithRole(role{scope: "user"},
		agent.Conventional("User Gemini", f.home, ".gemini", "skills"),
		agent.Conventional("User Agents", f.home, ".agents", "skills")), project)}
}

// readSubagents takes those directly in a folder's agents/. A name that starts with "_" is a draft.
func (f finder) readSubagents(dir string) {
	for _, d := range f.Definitions(filepath.Join(dir, "agents")) {
		isRead := !strings.Contains(d.Stem, "/") && !strings.HasPrefix(d.Stem, "_")
		if isRead && d.Text("name") != "" && d.Text("description") != "" && d.Text("kind") != "remote" {
			f.AddSubagent(agent.Subagent{Name: d.Text("name"), Place: agent.Place{Path: d.Path},
				NoListing: d.Lacks("activate_skill")})
		}
	}
}

// take adds to the disabled skills, which all levels share.
func (g *gemini) take(file *agent.File) {
	skills := file.Get("skills").Object()
	g.disabled = agent.ByKey(g.disabled, file.Names(skills.Get("disabled")), strings.ToLower)
	if enabled := skills.Get("enabled"); enabled.IsFalse() {
		g.noSkills = file.At(enabled).Hides("skills.enabled is false, so no skill is listed", "Delete that line.")
	} else if enabled.IsTrue() {
		g.noSkills = fault.Restriction{}
	}
}

func (g gemini) switchedOff(name string) fault.Restriction {
	if at, isOff := g.disabled[strings.ToLower(name)]; isOff {
		return at.Hides("skills.disabled has it", "Delete it from that list.")
	}
	return g.noSkills
}

// distrust is the restriction of a project's skills where the folder is not trusted. The longest rule decides.
func (f finder) distrust(levels ...*agent.File) (restriction fault.Restriction, isAssumed bool) {
	const variable = "GEMINI_CLI_TRUST_WORKSPACE"
	var checks jsonfile.Value
	for _, file := range levels {
		if set := file.Get("security").Get("folderTrust").Get("enabled"); set.Kind() == jsonfile.Bool {
			checks = set
		}
	}
	if f.Getenv(variable) == "true" || checks.IsFalse() && f.Getenv(variable) != "false" {
		return fault.Restriction{}, false
	}
	path := cmp.Or(f.Getenv("GEMINI_CLI_TRUSTED_FOLDERS_PATH"), filepath.Join(f.home, ".gemini", "trustedFolders.json"))
	record := f.ReadJSON(path, format)
	var longest jsonfile.Member
	here := f.Comparable(f.Real(f.Dir))
	for _, rule := range record.Object {
		dir := filepath.Clean(rule.Key)
		if rule.Text() == "TRUST_PARENT" {
			dir = filepath.Dir(dir)
		}
		if hostpath.Within(here, f.Comparable(f.Real(dir))) && len(rule.Key) > len(longest.Key) {
			longest = rule
		}
	}
	switch {
	case f.Getenv(variable) == "false":
		restriction = agent.Place{}.Hides(variable+" is false, so the folder is not trusted", "Unset that variable.")
	case !record.Exists && !checks.IsTrue():
		return fault.Restriction{}, true
	case !strings.HasPrefix(longest.Text(), "TRUST_"):
		restriction = record.At(longest.Value).Hides("the folder is not trusted, so the project's skills are not read",
			"Start gemini here, and trust the folder with /permissions.")
	}
	restriction.Unread = restriction.Outcome != ""
	return restriction, false
}
