package hermes

import (
	"cmp"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/skillscope/skillscope/loader/hostpath"
	"github.com/skillscope/skillscope/loader/internal/agent"
	"github.com/skillscope/skillscope/loader/internal/chars"
	"github.com/skillscope/skillscope/loader/internal/fault"
	"github.com/skillscope/skillscope/loader/rules"
)

const (
	homeVariable = "HERMES_HOME"
	// projectFolder is where projects keep skills for it, though it reads them only when it is told to.
	projectFolder = ".hermes/skills"
)

func (h hermes) Discover(host *agent.Host) agent.Plan {
	home := findHome(host)
	c := readConfig(host, filepath.Join(home, "config.yaml"))
	if host.Extent != agent.AtStart {
		h.configure(host, home, c)
	}
	if host.Extent == agent.SettingsOnly {
		return agent.Plan{Configured: h}
	}
	sources := agent.WithRole(role{scope: "user"}, agent.Conventional("User Hermes", home, "skills"))
	for _, entry := range c.names("skills", "external_dirs") {
		dir := hostpath.From(home, host.ExpandHome(os.Expand(entry.Value, func(name string) string {
			if name == homeVariable {
				return home
			}
			return cmp.Or(host.Getenv(name), "$"+name)
		})))
		isKnown := func(source agent.Source) bool { return host.Real(source.Path) == host.Real(dir) }
		if !slices.ContainsFunc(sources, isKnown) && host.NamedFolder(entry.Place, dir) {
			sources = append(sources, agent.WithRole(role{scope: "external", isExternal: true},
				agent.Conventional("External", dir))...)
		}
	}
	return agent.Plan{Configured: h, Sources: agent.Reversed(append(sources, overlooked(host, sources, c)...))}
}

// overlooked are the folders that a project may keep for it, and that the settings do not name.
func overlooked(host *agent.Host, read []agent.Source, c config) (sources []agent.Source) {
	for _, source := range host.Overlooked(read, projectFolder, agent.SharedFolder, "skills") {
		source.Role = role{scope: "project", isExternal: true, restriction: agent.Place{}.Unopened(
			"Hermes reads no project's folder unless its settings name it",
			"Add this to the list skills.external_dirs in "+c.path+":\n- "+source.Path)}
		sources = append(sources, source)
	}
	return sources
}

// findHome follows the profile that "hermes profile use" has chosen, unless the variable names a profile itself.
func findHome(host *agent.Host) string {
	root := filepath.Join(host.Home, ".hermes")
	if host.System == "windows" {
		local := cmp.Or(host.Getenv("LOCALAPPDATA"), filepath.Join(host.Home, "AppData", "Local"))
		root = filepath.Join(local, "hermes")
	}
	if moved := strings.TrimSpace(host.Getenv(homeVariable)); moved != "" {
		root = hostpath.From(host.Dir, moved)
	}
	if filepath.Base(filepath.Dir(root)) == "profiles" {
		return root
	}
	choice := filepath.Join(root, "active_profile")
	text, _ := host.ReadText(choice)
	name := strings.ToLower(strings.TrimSpace(text))
	if name == "" || name == "default" {
		return root
	}
	profile := filepath.Join(root, "profiles", name)
	if !host.IsDir(profile) {
		host.Report(agent.Problem{
			Rule: rules.CrashesAgent, Path: choice, Line: 1,
			Message: "the profile " + chars.Quoted(name) + " does not exist, so the agent does not start",
			Fix:     "Delete this file to use the default profile.",
		})
	}
	return profile
}

func (h *hermes) configure(host *agent.Host, home string, c config) {
	h.system, h.environments = host.System, environments(host)
	h.hasIndex = host.Aside().IsFile(filepath.Join(home, ".skills_prompt_snapshot.json"))
	h.disabled = map[string]fault.Restriction{}
	lists := [][]string{{"skills", "disabled"}}
	if platform := cmp.Or(host.Getenv("HERMES_PLATFORM"), host.Getenv("HERMES_SESSION_PLATFORM")); platform != "" {
		lists = append(lists, []string{"skills", "platform_disabled", platform})
	}
	for _, keys := range lists {
		for _, name := range c.names(keys...) {
			h.disabled[name.Value] = name.Hides(strings.Join(keys, ".")+" has it", "Delete it from that list.")
		}
	}
	variables := host.VariablesIn(filepath.Join(home, ".env"))
	h.tools = configuredTools(c, slices.ContainsFunc(searchKeys, func(name string) bool {
		return host.Getenv(name) != "" || slices.Contains(variables, name)
	}))
	for _, mode := range c.names("agent", "coding_context") {
		if slices.Contains([]string{"focus", "strict", "lean"}, strings.ToLower(mode.Value)) {
			host.Skip("what agent.coding_context takes from the listing in a folder of code")
		}
	}
}

var (
	containerGroup = regexp.MustCompile(`docker|podman|/lxc/|kubepods|containerd|crio`)
	containerMount = regexp.MustCompile(`kubepods|containerd|crio`)
)

// environments looks at the machine as the agent does. Nothing there is worth watching.
func environments(host *agent.Host) (found []string) {
	machine := host.Aside()
	at := func(path string) string { return host.SystemFolder(path, path, path) }
	holds := func(path string, mark *regexp.Regexp) bool {
		data, _ := machine.ReadFile(at(path)) // only Linux has it
		return mark.Match(data)
	}
	if host.Getenv("KUBERNETES_SERVICE_HOST") != "" || machine.IsFile(at("/.dockerenv")) ||
		machine.IsFile(at("/run/.containerenv")) || holds("/proc/1/cgroup", containerGroup) ||
		holds("/proc/self/mountinfo", containerMount) {
		found = append(found, "docker")
	}
	if machine.IsDir(at("/run/s6")) || machine.IsDir(at("/package/admin/s6-overlay")) {
		found = append(found, "s6")
	}
	return found
}
