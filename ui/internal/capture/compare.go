package capture

import (
	"fmt"
	"math"
	"path"
	"slices"
	"strings"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/compare"
	"github.com/skillscope/skillscope/ui/internal/project"
)

// Preview is what we say that an agent sends.
type Preview struct {
	*loader.Snapshot
	// Profile is "" in a project with none.
	Profile, Text string
	// HasWording is true if the prose around the catalogue is meant to be the agent's too.
	HasWording bool
}

// Compare compares a section, as the earlier side, with a preview. So what the agent did not send is Added.
func Compare(sent Section, preview Preview) *compare.Diff {
	c := comparison{
		Preview: preview, sentFrom: sent.Format.Locations(sent.Text), format: sent.Format,
	}
	diff := &compare.Diff{Changes: []compare.Change{}, PromptBefore: sent.Text, PromptAfter: preview.Text}
	theirs, ours := sent.Format.Entries(sent.Text), sent.Format.Entries(preview.Text)
	if !sent.Format.fits(preview) {
		diff.Changes = append(diff.Changes, compare.Change{
			Kind: compare.Setup, Name: "agent", Before: "the listing of " + string(sent.Format),
			After: preview.Agent.Name,
			Cause: "the preview is of another agent: pass --agent",
		})
		return diff
	}
	listed := len(theirs)
	theirs = slices.DeleteFunc(theirs, func(e Entry) bool { return c.isBundled(e.Name) })
	if bundled := listed - len(theirs); bundled > 0 {
		diff.Uncompared = append(diff.Uncompared, fmt.Sprintf("the text of the agent's bundled skills (%d)", bundled))
	}
	diff.Changes = append(c.sourceChanges(), c.entryChanges(theirs, ours)...)
	before, after := c.catalogue(c.sentFrom, theirs), c.catalogue(sent.Format.Locations(preview.Text), ours)
	if preview.HasWording && c.format.hasLocations() {
		before, after = strings.TrimSpace(sent.Text), strings.TrimSpace(preview.Text)
		// Only the catalogue is kept, unless the prose was known to be the middleware's when it was captured.
		if strings.Contains(after, before) && len(diff.Changes) == 0 && before != after && !sent.OtherProse {
			before, diff.Uncompared = after, append(diff.Uncompared, "the prose around the catalogue")
		}
	} else {
		diff.Uncompared = append(diff.Uncompared, "the prose around the catalogue")
		if c.format.hasLocations() && strings.Contains(sent.Text, warningsTag) != strings.Contains(preview.Text,
			warningsTag) {
			diff.Changes = append(diff.Changes, compare.Change{
				Kind: compare.Setup, Name: "load warnings", Cause: "a source fails to load on one side only",
			})
		}
	}
	diff.Unified = compare.Unified(before, after)
	if diff.Unified != "" && len(diff.Changes) == 0 {
		diff.Changes = append(diff.Changes, compare.Change{
			Kind: compare.Setup, Name: "text",
			Cause: "the skills are the same, but not their order or the text around " +
				"them: the agent has another release or template",
		})
	}
	return diff
}

// fits reports whether a preview lists its skills in this format.
func (f Format) fits(preview Preview) bool {
	return len(preview.Listed) == 0 || len(f.Entries(preview.Text)) > 0
}

const warningsTag = "<skill_load_warnings>"

type comparison struct {
	Preview
	sentFrom []Location
	format   Format
}

func (c comparison) isBundled(name string) bool {
	isNamed := func(b loader.Bundled) bool { return b.Name == name }
	return c.Group(name) == nil && slices.ContainsFunc(c.Bundled, isNamed)
}

func (c comparison) catalogue(locations []Location, entries []Entry) string {
	var lines strings.Builder
	for _, l := range locations {
		lines.WriteString(l.Label + ": " + l.Path + "\n")
	}
	for _, e := range entries {
		lines.WriteString(e.Text + "\n")
	}
	return lines.String()
}

func (c comparison) sourceChanges() []compare.Change {
	ours := c.format.Locations(c.Text)
	if slices.Equal(c.sentFrom, ours) {
		return []compare.Change{}
	}
	spell := func(locations []Location) string {
		var words []string
		for _, l := range locations {
			words = append(words, l.Label+"="+l.Path)
		}
		return strings.Join(words, " ")
	}
	return []compare.Change{{
		Kind: compare.Setup, Name: "sources", Before: spell(c.sentFrom), After: spell(ours),
		Cause: "the agent is given other sources, labels or order; skillscope init --from FILE writes its own down",
	}}
}

func (c comparison) entryChanges(theirs, ours []Entry) (changes []compare.Change) {
	unpaired := map[string][]Entry{}
	for _, e := range ours {
		unpaired[e.Name] = append(unpaired[e.Name], e)
	}
	for _, sent := range theirs {
		candidates := unpaired[sent.Name]
		if len(candidates) == 0 {
			changes = append(changes, compare.Change{
				Kind: compare.Removed, Name: sent.Name, Path: sent.Path, Before: sent.Path, Cause: c.whyExtra(sent),
			})
			continue
		}
		at := max(slices.Index(candidates, sent), 0)
		if shown := candidates[at]; shown != sent {
			changes = append(changes, c.difference(sent, shown))
		}
		unpaired[sent.Name] = slices.Delete(candidates, at, at+1)
	}
	for _, e := range ours {
		if slices.Contains(unpaired[e.Name], e) {
			changes = append(changes, compare.Change{
				Kind: compare.Added, Name: e.Name, Path: e.Path, After: e.Path, Cause: c.whyMissing(e),
			})
		}
	}
	compare.Sort(changes)
	return changes
}

func (c comparison) difference(sent, shown Entry) compare.Change {
	change := compare.Change{Kind: compare.Winner, Name: sent.Name, Path: shown.Path, Before: sent.Path,
		After: shown.Path}
	switch {
	case sent.Path == shown.Path:
		change.Kind, change.Before, change.After = compare.Description, sent.Text, shown.Text
		change.Cause = "the agent read other text, or follows the rules or the budget of another release"
	case strings.HasSuffix(shown.Path, sent.Path) || strings.HasSuffix(sent.Path, shown.Path):
		change.Cause = "the agent's backend has another root: set --root or --paths"
	default:
		change.Cause = "another copy wins, since the agent has other sources or another order"
	}
	return change
}

func (c comparison) whyMissing(e Entry) string {
	group := c.Group(e.Name)
	if group == nil {
		return "the agent does not list it"
	}
	source := c.Sources[group.Lead().Source]
	isSource := func(l Location) bool { return path.Clean(l.Path) == path.Clean(source.Path) }
	switch {
	case !c.format.hasLocations():
		return "the agent does not read " + source.Path + ", or a flag or setting hides the skill"
	case !slices.ContainsFunc(c.sentFrom, isSource):
		return "the agent is not given the source " + source.Path
	}
	return "the agent has the source " + source.Path + ", so its backend holds other files, or its thread a cached list"
}

func (c comparison) whyExtra(e Entry) string {
	if group := c.Group(e.Name); group != nil {
		if cause := project.CauseOf(c.Snapshot, group.Lead()); cause.Message != "" {
			return "the preview leaves it out, since " + cause.Message
		}
	}
	for _, l := range c.sentFrom {
		isKnown := func(s loader.SourceState) bool { return path.Clean(s.Path) == path.Clean(l.Path) }
		isParent := strings.HasSuffix(path.Dir(path.Dir(e.Path)), path.Clean("/"+l.Path))
		if isParent && !slices.ContainsFunc(c.Sources, isKnown) {
			return "the preview lacks the source " + l.Path
		}
	}
	return "none of the preview's sources holds it"
}

// distance orders the results of Compare: the less, the likelier that the preview is of the agent that sent the
// section.
func distance(diff *compare.Diff) int {
	steps := len(diff.Changes)
	for _, change := range diff.Changes {
		if change.Kind == compare.Setup && change.Name == "agent" {
			steps += math.MaxInt32 / 2
		}
	}
	return steps
}
