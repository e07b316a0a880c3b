package explain

import (
	"cmp"
	"iter"
	"slices"
	"strings"
	"time"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/usage"
	"github.com/skillscope/skillscope/ui/internal/project"
)

// Namespace is all the skills of one origin: the project, the user, a pack, a whole plugin, and so on.
type Namespace struct {
	project.Origin
	// Plugin is set for a plugin's, which may have no skill at all.
	Plugin *loader.Plugin
	// Members has one copy for each name, the one that loads if any does.
	Members []*loader.Copy
	Use
}

// Use is that of some skills together.
type Use struct {
	usage.Skill
	// OfPlugin is a sign of use from a plugin's servers or sub-agents.
	OfPlugin usage.PluginUse
	// IsNeverUsed is true only if that is sure of each skill that the model is offered, and of the plugin.
	IsNeverUsed bool
}

// Namespaces are those of a snapshot, from the nearest to the user to the farthest.
type Namespaces struct {
	All []*Namespace

	setup    *project.Setup
	snapshot *loader.Snapshot
	byOrigin map[project.Origin]*Namespace
	bySource []*Namespace
}

// NewNamespaces takes a pass over the snapshot, and reads no skill. The tally may be nil.
func NewNamespaces(setup *project.Setup, snapshot *loader.Snapshot, tally *usage.Tally) *Namespaces {
	n := &Namespaces{setup: setup, snapshot: snapshot, byOrigin: map[project.Origin]*Namespace{}}
	of := func(origin project.Origin) *Namespace {
		if n.byOrigin[origin] == nil {
			n.byOrigin[origin] = &Namespace{Origin: origin}
			n.All = append(n.All, n.byOrigin[origin])
		}
		return n.byOrigin[origin]
	}
	for i := range snapshot.Sources {
		n.bySource = append(n.bySource, of(project.OriginOfSource(&snapshot.Sources[i])))
	}
	if snapshot.Bundled != nil {
		of(project.Origin{Kind: project.FromAgent})
	}
	plugins := snapshot.Library().Plan.Plugins
	for i, plugin := range plugins {
		of(project.Origin{Kind: project.FromPlugin, Name: cmp.Or(plugin.ID, plugin.Name)}).Plugin = &plugins[i]
	}
	for i := range snapshot.Copies {
		if pack := setup.PackOf(snapshot, &snapshot.Copies[i]); pack != "" {
			of(project.Origin{Kind: project.FromPack, Name: pack})
		}
	}
	for i := range snapshot.Groups {
		for c, namespace := range n.Of(&snapshot.Groups[i]) {
			namespace.Members = append(namespace.Members, c)
		}
	}
	n.All = slices.DeleteFunc(n.All, func(one *Namespace) bool {
		return one.Members == nil && one.Plugin == nil && (one.Kind != project.FromAgent || snapshot.Bundled == nil)
	})
	for _, namespace := range n.All {
		namespace.Use = UseOf(snapshot, tally, namespace.Members, namespace.Plugin)
	}
	slices.SortStableFunc(n.All, func(a, b *Namespace) int {
		return cmp.Or(cmp.Compare(a.Kind, b.Kind), strings.Compare(a.Name, b.Name))
	})
	return n
}

// HasPluginsOrPacks reports whether the skills are worth showing by namespace.
func (n *Namespaces) HasPluginsOrPacks() bool {
	return slices.ContainsFunc(n.All, func(one *Namespace) bool {
		return one.Kind == project.FromPack || one.Kind == project.FromPlugin
	})
}

// Holding returns the namespace of a copy.
func (n *Namespaces) Holding(c *loader.Copy) *Namespace {
	if pack := n.setup.PackOf(n.snapshot, c); pack != "" {
		return n.byOrigin[project.Origin{Kind: project.FromPack, Name: pack}]
	}
	return n.bySource[c.Source]
}

// Of yields each namespace that has a name, with the copy that stands for the name there. The lead comes first.
func (n *Namespaces) Of(group *loader.Group) iter.Seq2[*loader.Copy, *Namespace] {
	return func(yield func(*loader.Copy, *Namespace) bool) {
		lead := group.Lead()
		if !yield(lead, n.Holding(lead)) || len(group.Copies) == 1 {
			return
		}
		seen := map[*Namespace]bool{n.Holding(lead): true}
		for _, c := range slices.Backward(group.Copies) {
			if namespace := n.Holding(c); !seen[namespace] && !c.SameFile(lead) {
				seen[namespace] = true
				if !yield(c, namespace) {
					return
				}
			}
		}
	}
}

// UseOf sums the use of some copies, and of their plugin, which may be nil. A use goes to the copy that wins its name.
func UseOf(snapshot *loader.Snapshot, tally *usage.Tally, copies []*loader.Copy, plugin *loader.Plugin) (sum Use) {
	if !tally.IsKnown() {
		return sum
	}
	offered, never := 0, 0
	for _, c := range copies {
		if c.Status != loader.Active {
			continue
		}
		one := tally.Of(c.Name)
		sum.ByModel, sum.ByUser, sum.Elsewhere = sum.ByModel+one.ByModel, sum.ByUser+one.ByUser,
			sum.Elsewhere+one.Elsewhere
		sum.LastUsed, sum.LastUncounted = later(sum.LastUsed, one.LastUsed), later(sum.LastUncounted, one.LastUncounted)
		for i, uses := range one.Trend {
			sum.Trend[i] += uses
		}
		if c.Outcome().IsInPrompt() {
			offered++
		}
		if c.Outcome().IsInPrompt() && tally.IsNeverUsed(snapshot, c) {
			never++
		}
	}
	sum.OfPlugin = tally.OfPlugin(snapshot, plugin)
	sum.IsNeverUsed = never > 0 && never == offered && sum.OfPlugin == "" && !sum.IsUsed()
	return sum
}

func later(a, b time.Time) time.Time {
	if b.After(a) {
		return b
	}
	return a
}
