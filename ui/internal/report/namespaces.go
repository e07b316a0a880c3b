package report

import (
	"strings"
	"time"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/usage"
	"github.com/skillscope/skillscope/ui/internal/explain"
	"github.com/skillscope/skillscope/ui/internal/project"
)

// NamespaceTitle names a namespace, as a heading.
func NamespaceTitle(n *explain.Namespace, agent loader.Agent) string {
	switch {
	case n.Plugin != nil:
		return Name(n.Plugin.Name)
	case n.Kind == project.FromProject:
		return "This project"
	case n.Kind == project.FromUser:
		return "Personal"
	case n.Kind == project.FromAccount:
		return "Your account"
	case n.Kind == project.FromAgent:
		return agent.Title + "'s own"
	}
	return Name(n.Name)
}

// PluginVersions is a plugin's version, with its update if it is among those given. The plugin may be nil.
func PluginVersions(plugin *loader.Plugin, all project.Updates) string {
	if update := all.Of(plugin); update != nil {
		return Versions(plugin.Version, update.Available())
	} else if plugin != nil {
		return Versions(plugin.Version, "")
	}
	return ""
}

// LastUseOfAll is LastUse for several skills. Where only a plugin's server or sub-agent was used, it says that.
func LastUseOfAll(use explain.Use, now time.Time) string {
	if use.OfPlugin != "" && !use.IsUsed() {
		return string(use.OfPlugin)
	}
	return LastUse(use.Skill, use.IsNeverUsed, now)
}

// UseInWords is the use of several skills, in a few words.
func UseInWords(use explain.Use) string {
	signs := map[usage.PluginUse]string{
		usage.ServerCalled: "its server is used", usage.SubagentCalled: "its sub-agent is used",
		usage.OnRecord: "used, by the agent's own record",
	}
	switch {
	case use.Uses() > 0:
		return "used " + times(use.Uses())
	case use.OfPlugin != "":
		return signs[use.OfPlugin]
	case use.IsUsed():
		return "used earlier, or in other projects"
	case use.IsNeverUsed:
		return "never used"
	}
	return "no use seen"
}

// PluginRemarks has, for each plugin, its version and its use. The tally may be nil.
func PluginRemarks(all *explain.Namespaces, updates project.Updates, tally *usage.Tally) map[*loader.Plugin]string {
	remarks := map[*loader.Plugin]string{}
	for _, n := range all.All {
		if n.Plugin == nil {
			continue
		}
		remarks[n.Plugin] = strings.TrimSpace("plugin " + PluginVersions(n.Plugin, updates))
		if n.Plugin.IsOff {
			remarks[n.Plugin] += " · off"
		} else if tally.IsKnown() {
			remarks[n.Plugin] += " · " + UseInWords(n.Use)
		}
	}
	return remarks
}
