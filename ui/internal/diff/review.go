package diff

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/skillscope/skillscope/loader/compare"
	"github.com/skillscope/skillscope/loader/inventory"
)

// Review is the summary that a comparison opens with, in text, in Markdown and in the explorer.
type Review struct {
	// Plugins has those with the gravest risk first.
	Plugins []PluginSummary
	// Risks are what is new, the gravest first.
	Risks []Risk
	// The rest is only counted.
	ReadOnlyGrants, HostsInProse, InTests int
}

// PluginSummary is what changes in one plugin.
type PluginSummary struct {
	compare.Release
	// Added, Removed and Edited count skills, and Files the plugin's other files.
	Added, Removed, Edited, Files int
	// KeepsVersion is true if shipped files have changed, and the declared version has not.
	KeepsVersion bool
	// Hazards are those of its risks, the gravest first.
	Hazards []Hazard
}

// Hazard is a kind of risk. They are in the order in which a reviewer should look at them.
type Hazard int

// The hazards.
const (
	RunsUnasked Hazard = iota
	HiddenCharacters
	LinkOut
	HostInCode
	ActingTool
	NewCode
)

// Risk is all that is new of one hazard, in one plugin or skill. Each file that declares a hook or a
// server has a Risk of its own.
type Risk struct {
	Hazard  Hazard
	Changes []compare.Change
}

// readOnlyTools can neither change a file, run a program nor reach a host.
var readOnlyTools = []string{
	"read", "grep", "glob", "ls", "notebookread", "askuserquestion", "todoread", "todowrite", "toolsearch", "skill",
	"taskcreate", "taskget", "tasklist", "taskupdate", "taskoutput", "read_file", "list_directory", "view",
}

// NewReview sums up the changes of a comparison.
func NewReview(changes []compare.Change) *Review {
	r := &Review{}
	type key struct {
		hazard Hazard
		owner  string
	}
	places, declaresNew := map[key]int{}, map[string]bool{}
	for _, change := range changes {
		if change.Fact == inventory.Hook || change.Fact == inventory.Server {
			declaresNew[change.FilePath()] = true
		}
	}
	for _, change := range changes {
		hazard, isRisk := r.weigh(change)
		// The row of a new hook or server names its file already.
		if !isRisk || change.Kind != compare.Capability && declaresNew[change.FilePath()] {
			continue
		}
		its := key{hazard, cmp.Or(change.Within.Path, change.Path)}
		if change.Fact.RunsUnasked() && change.Fact != inventory.Startup {
			its.owner = change.FilePath()
		}
		if _, isKnown := places[its]; !isKnown {
			places[its], r.Risks = len(r.Risks), append(r.Risks, Risk{Hazard: hazard})
		}
		r.Risks[places[its]].Changes = append(r.Risks[places[its]].Changes, change)
	}
	slices.SortStableFunc(r.Risks, func(a, b Risk) int { return cmp.Compare(a.Hazard, b.Hazard) })
	r.sumPlugins(changes)
	return r
}

// weigh gives a change's hazard. If it has none, it counts the change where that is of a kind that is counted.
func (r *Review) weigh(change compare.Change) (hazard Hazard, isRisk bool) {
	tool, _, _ := strings.Cut(strings.ToLower(change.After), "(")
	switch isCode := change.Part == inventory.Code || change.Part == inventory.RunsUnasked; {
	case change.Part == inventory.RunsUnasked && change.Fact != inventory.Host && change.Fact != inventory.Hidden:
		return RunsUnasked, change.Kind != compare.FileRemoved
	case change.Kind != compare.Capability:
	case change.Fact == inventory.Hidden:
		return HiddenCharacters, true
	case change.Fact == inventory.Link:
		return LinkOut, true
	case change.Part == inventory.Tests:
		r.InTests++
	case change.Fact == inventory.Host && isCode && !onlyDescribes(change.File):
		return HostInCode, true
	case change.Fact == inventory.Host:
		r.HostsInProse++
	case change.Fact == inventory.Tool && slices.Contains(readOnlyTools, tool):
		r.ReadOnlyGrants++
	case change.Fact == inventory.Tool:
		return ActingTool, true
	case change.Fact == inventory.Script, change.Fact == inventory.Binary && !strings.HasPrefix(change.Cause, "image/"):
		return NewCode, true
	}
	return 0, false
}

// onlyDescribes is true of a file whose hosts are a home page or the name of a format. A server that a manifest
// declares is a risk by itself.
func onlyDescribes(file string) bool {
	return slices.Contains([]string{".svg", ".xsd"}, path.Ext(file)) ||
		slices.Contains([]string{"plugin.json", "marketplace.json"}, path.Base(file))
}

func (r *Review) sumPlugins(changes []compare.Change) {
	byRelease := map[compare.Release][]compare.Change{}
	for _, change := range changes {
		// The budget may take a description from a plugin in which nothing has changed.
		if change.Within != (compare.Release{}) && change.Kind != compare.Visibility {
			byRelease[change.Within] = append(byRelease[change.Within], change)
		}
	}
	hazards := map[compare.Release][]Hazard{}
	for _, risk := range r.Risks {
		hazards[risk.Changes[0].Within] = append(hazards[risk.Changes[0].Within], risk.Hazard)
	}
	for release, own := range byRelease {
		summary := sumPlugin(own)
		summary.Release, summary.Hazards = release, slices.Compact(hazards[release])
		r.Plugins = append(r.Plugins, summary)
	}
	gravest := func(p PluginSummary) Hazard { return append(slices.Clip(p.Hazards), NewCode+1)[0] }
	slices.SortFunc(r.Plugins, func(a, b PluginSummary) int {
		return cmp.Or(cmp.Compare(gravest(a), gravest(b)), strings.Compare(a.Name, b.Name),
			strings.Compare(a.Path, b.Path))
	})
}

func sumPlugin(changes []compare.Change) (summary PluginSummary) {
	skills, files := map[string]compare.Kind{}, map[string]bool{}
	for _, change := range changes {
		switch kind := change.Kind; {
		case kind == compare.VersionUnchanged:
			summary.KeepsVersion = true
		case change.OfPlugin && change.File != "":
			files[change.File] = true
		case change.OfPlugin, kind == compare.Rival:
		case kind == compare.Added, kind == compare.Removed, kind == compare.NewlyDropped, skills[change.Path] == "":
			skills[change.Path] = kind
		}
	}
	for _, kind := range skills {
		switch kind {
		case compare.Added:
			summary.Added++
		case compare.Removed, compare.NewlyDropped:
			summary.Removed++
		default:
			summary.Edited++
		}
	}
	summary.Files = len(files)
	return summary
}
