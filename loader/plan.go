package loader

import (
	"context"

	"github.com/skillscope/skillscope/loader/internal/agent"
	"github.com/skillscope/skillscope/loader/internal/folder"
	"github.com/skillscope/skillscope/loader/internal/install"
	"github.com/skillscope/skillscope/loader/internal/lint"
)

// Environment is what an agent consults to find its own folders and settings.
type Environment = install.Environment

// LoggedListing is a listing that an agent has sent, as its log has it.
type LoggedListing = install.LoggedListing

// Plugin is a plugin or an extension that an agent knows of, and Offer is what its marketplace on disk has of it.
type (
	Plugin = agent.Plugin
	Offer  = agent.Offer
)

// Plan is what an agent makes of the user's folders, settings and plugins, before it reads any skill.
// Load it with Library{Sources: plan.Sources, Plan: plan}.
type Plan struct {
	// Sources are in order of rising priority.
	Sources []Source
	// Consulted has each path that was looked at, existing or not. A change at one may change the plan.
	Consulted []string
	// Assumed has a sentence for each thing that the plan takes for granted.
	Assumed []string
	// RootSetBy names the setting that says where the project's root is, with its file; or is "".
	RootSetBy string
	// Plugins has each one that the agent knows of, also one that has no skills.
	Plugins []Plugin
	// OffersPlugins is true if the repository has plugins of its own, which Environment.AsInstalled adds.
	OffersPlugins bool
	// Subagents are those that files define.
	Subagents []Subagent
	// Switches is nil for an agent whose settings cannot switch a skill off.
	Switches *Switches
	// Recorded is the agent's own record of use, and Instructions where its standing instructions lie.
	Recorded     agent.UseRecord
	Instructions agent.Instructions
	// KeepsLogsDays is how long the agent keeps a log, or 0 if it deletes none.
	KeepsLogsDays int

	// agent is the release that made it, and configured that release with the settings that it read.
	agent       string
	configured  agent.Agent
	subagent    *Subagent
	diagnostics []lint.Diagnostic
	unexamined  []string
	lostLinks   []string
	// contextWindow is the user's, or 0.
	contextWindow int
	failure       error
}

// Discover finds the agent's own sources and settings. Files must serve this machine's absolute paths, as
// backend.Disk does. The plan is empty for an agent whose caller must name the sources.
func (a Agent) Discover(ctx context.Context, files Backend, env Environment) Plan {
	return a.discover(ctx, files, env, agent.Everything)
}

// Settings is Discover for sources that the caller names: its plan has the agent's settings, and no sources.
func (a Agent) Settings(ctx context.Context, files Backend, env Environment) Plan {
	plan := a.discover(ctx, files, env, agent.SettingsOnly)
	plan.Sources = nil
	return plan
}

func (a Agent) discover(ctx context.Context, files Backend, env Environment, extent agent.Extent) Plan {
	discoverer, ok := a.behaviour.(agent.Discoverer)
	if !ok {
		return Plan{}
	}
	host := agent.NewHost(ctx, backendStore{files}, env, extent)
	found := discoverer.Discover(host)
	plan := Plan{
		Sources: found.Sources, Consulted: host.Consulted, Assumed: host.Assumed, Plugins: host.Plugins,
		OffersPlugins: host.OffersPlugins, Subagents: host.Subagents, Switches: host.Switches,
		Recorded: host.Recorded, Instructions: host.Instructions, KeepsLogsDays: host.KeepsLogsDays,
		RootSetBy: host.RootSetBy, agent: a.String(), configured: found.Configured,
		unexamined: host.Unexamined, lostLinks: host.LostLinks,
		contextWindow: env.ContextWindow, failure: host.Failure,
	}
	for _, p := range host.Problems {
		diagnostic := lint.New(p.Rule, p.Path, p.Line, p.Message, p.Fix)
		diagnostic.Subject = p.Subject
		plan.diagnostics = append(plan.diagnostics, diagnostic)
	}
	return plan
}

// Folders returns the sources that the agent reads on this machine when it starts, lowest priority first.
// It is nil for an agent whose caller must name them.
func (a Agent) Folders(env Environment) []Source {
	disk := &folder.Backend{Tree: folder.Disk{}, Root: "/", OnDisk: true}
	return a.discover(context.Background(), disk, env, agent.AtStart).Sources
}

// With is the agent with the settings that its plan has read.
func (a Agent) With(plan Plan) Agent {
	if plan.configured != nil && plan.agent == a.String() {
		a.behaviour = plan.configured
	}
	return a
}

// HasFolders reports whether the agent finds its sources by itself.
func (a Agent) HasFolders() bool {
	_, discovers := a.behaviour.(agent.Discoverer)
	return discovers
}

// Packages finds the folders below the working one that hold something with one of the names, as paths from there.
// Unread says where the search stopped short.
func Packages(ctx context.Context, files Backend, env Environment, names ...string) (found, unread []string) {
	host := agent.NewHost(ctx, backendStore{files}, env, agent.Everything)
	return host.Packages(names...), host.Unexamined
}

func (p *Plan) pluginOf(source Source) *Plugin {
	for i := range p.Plugins {
		if plugin := &p.Plugins[i]; plugin.Root == source.PluginRoot && plugin.ID == source.Plugin &&
			plugin.Name == source.PluginName {
			return plugin
		}
	}
	return nil
}

// PluginOf returns the plugin that one of the sources belongs to, or nil.
func (s *Snapshot) PluginOf(source int) *Plugin {
	if s.Sources[source].PluginRoot == "" {
		return nil
	}
	return s.library.Plan.pluginOf(s.Sources[source].Source)
}
