package diff

import (
	"context"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/compare"
	"github.com/skillscope/skillscope/loader/hostpath"
	"github.com/skillscope/skillscope/loader/match"
	"github.com/skillscope/skillscope/ui/internal/agentlog"
	"github.com/skillscope/skillscope/ui/internal/capture"
	"github.com/skillscope/skillscope/ui/internal/project"
	"github.com/skillscope/skillscope/ui/internal/project/sources"
	"github.com/skillscope/skillscope/ui/internal/term/text"
)

// Earlier is the set-up of the other side, or nil for a saved one.
func (b *Baseline) Earlier() *project.Setup { return b.then }

// Diff compares the other side with a snapshot of this one.
func (b *Baseline) Diff(ctx context.Context, now *loader.Snapshot) (*compare.Diff, error) {
	if b.sent != nil {
		b.AsSent = agentlog.Compare(ctx, b.now, now, b.sent)
		return b.AsSent.Diff, nil
	}
	if b.captured != nil {
		return b.captured.Against(capture.PreviewOf(b.now, now), b.now.Settings.ProfileNames()), nil
	}
	if b.IsUntouched(now.Library()) {
		prompt := b.now.Section(now).Text
		diff := &compare.Diff{Changes: []compare.Change{}, PromptBefore: prompt, PromptAfter: prompt}
		diff.Uncompared = b.uncompared(now)
		return diff, nil
	}
	before, after := b.saved, b.now.LazyList(ctx, now, b.now.Section(now).Text, b.ignoredByGit)
	var ofSubagents []compare.Change
	if b.then != nil {
		then, err := b.Snapshot(ctx, now)
		if err != nil {
			return nil, err
		}
		before = b.then.LazyList(ctx, then, b.promptOf(then), b.ignoredByGit)
		before.SameCheckout, before.Untouched = b.changes != nil, b.untouched(now, then)
		b.then.Fill(before, before.Untouched)
		ofSubagents = compare.Subagents(then, now)
	}
	b.now.Fill(after, before.Untouched)
	diff := compare.Lists(before, after)
	if before.Agent != after.Agent && b.saved != nil {
		diff.Uncompared = append(diff.Uncompared,
			"the agent: the list was saved for "+before.Agent+", not "+after.Agent)
	}
	diff.Uncompared = append(diff.Uncompared, b.uncompared(now)...)
	diff.Changes = slices.Concat(diff.Changes, b.setupChanges(now), ofSubagents, newRivals(diff.Changes, now))
	compare.Sort(diff.Changes)
	return diff, ctx.Err()
}

func (b *Baseline) ignoredByGit(name string) (reason string) {
	if b.changes != nil && b.changes.Ignores(b.now.HostPath(name)) {
		return "supporting files that git ignores"
	}
	return ""
}

// untouched returns a test for the skills whose files need not be read: the path leads to the same folder on both
// sides, and git sees no change in it. It may return nil.
func (b *Baseline) untouched(now, then *loader.Snapshot) func(*compare.Skill) bool {
	if b.changes == nil {
		return b.isOutside
	}
	folders := make(map[string]string, len(then.Copies))
	for i := range then.Copies {
		c := &then.Copies[i]
		folders[c.Path] = b.then.HostPath(path.Dir(c.RealPath()))
	}
	isSame := make(map[string]bool, len(now.Copies))
	for i := range now.Copies {
		c := &now.Copies[i]
		onDisk := b.now.HostPath(path.Dir(c.RealPath()))
		isSame[c.Path] = onDisk != "" && onDisk == folders[c.Path] && !b.changes.At(filepath.ToSlash(onDisk)) &&
			(c.Path == c.RealPath() || !b.changes.Any())
	}
	return func(skill *compare.Skill) bool { return isSame[skill.Path] }
}

// uncompared names what this side has that neither list holds.
func (b *Baseline) uncompared(now *loader.Snapshot) []string {
	phrases := slices.Concat(b.outsideRepository(now), now.Unread)
	if b.changes != nil && slices.ContainsFunc(now.Sources, func(source loader.SourceState) bool {
		return b.changes.IsSparseAt(hostpath.Real(b.now.HostPath(source.Path)))
	}) {
		phrases = append(phrases, "the files that this sparse checkout leaves out")
	}
	if b.changes != nil && !b.changes.Any() {
		return phrases
	}
	_, around := b.now.Plugins()
	for _, plugin := range around {
		phrases = append(phrases, b.now.RestOf(plugin))
	}
	return phrases
}

// outsideRepository names the sources that a commit does not hold, which both sides read as they are today.
func (b *Baseline) outsideRepository(now *loader.Snapshot) (phrases []string) {
	if b.changes == nil {
		return nil
	}
	var outside []string
	plugins := map[string]bool{}
	for _, source := range now.Sources {
		switch onDisk := b.now.HostPath(source.Path); {
		case onDisk == "" || source.Counts == (loader.Counts{}) || b.changes.Holds(hostpath.Real(onDisk)):
		case source.Plugin != "":
			plugins[source.Plugin] = true
		default:
			outside = append(outside, b.now.Machine.Abbreviate(onDisk))
		}
	}
	if len(plugins) > 0 {
		outside = append(outside, text.Count(len(plugins), "installed plugin"))
	}
	for _, remote := range b.now.Store.Unpinned {
		if slices.Contains(b.then.Store.Unpinned, remote) {
			outside = append(outside, remote)
		}
	}
	if outside != nil {
		phrases = append(phrases, strings.Join(sources.Condense(outside), ", ")+", which the repository does not hold")
	}
	return phrases
}

func (b *Baseline) setupChanges(now *loader.Snapshot) (changes []compare.Change) {
	if b.then == nil {
		return nil
	}
	add := func(name, before, after, cause string) {
		changes = append(changes,
			compare.Change{Kind: compare.Setup, Name: name, Before: before, After: after, Cause: cause})
	}
	if before := b.then.Library.Agent.String(); before != now.Agent.String() && b.commit != nil {
		add("agent", before, now.Agent.String(), "")
	}
	if then, own := b.then.Settings.Agents, b.now.Settings.Agents; len(then) > 1 && !slices.Equal(then, own) {
		add("agents", strings.Join(then, ", "), strings.Join(own, ", "), "")
	}
	if b.now.Settings.Typed.Profile == "" {
		for _, name := range b.then.Settings.ProfileNames() {
			if !slices.Contains(b.now.Settings.ProfileNames(), name) {
				add("profile "+name, "", "", "it is gone, with all its skills")
			}
		}
	}
	for i := 0; b.changes != nil && i < len(b.changes.Unknown); i++ {
		onDisk := b.changes.Unknown[i]
		isRelated := func(source loader.SourceState) bool {
			dir := hostpath.Real(b.now.HostPath(source.Path)) + "/"
			return strings.HasPrefix(dir, onDisk+"/") || strings.HasPrefix(onDisk, dir)
		}
		if slices.ContainsFunc(now.Sources, isRelated) {
			add("submodule "+b.now.Machine.Abbreviate(onDisk), "", "",
				"it has moved, and its files were not compared: "+
					"fetch its earlier commit")
		}
	}
	return changes
}

// newRivals finds the skills that were there before, and that an added one comes close to.
func newRivals(changes []compare.Change, now *loader.Snapshot) (found []compare.Change) {
	const mostWeighed = 10
	isNew := map[string]bool{}
	for _, change := range changes {
		if change.Kind == compare.Added {
			isNew[change.Name] = true
		}
	}
	if len(isNew) == 0 || len(isNew) == len(now.Listed) {
		return nil
	}
	index := match.NewIndex(now)
	for position, c := range now.Listed {
		if !isNew[c.Name] {
			continue
		}
		for _, rival := range index.Rivals(position, mostWeighed) {
			if rival.Likeness >= match.Close && !isNew[rival.Skill.Name] {
				found = append(found, compare.Change{
					Kind: compare.Rival, Name: c.Name, Path: c.Path, After: rival.Skill.Name,
					Cause: fmt.Sprintf("%.0f%% alike, so they may draw the same requests", 100*rival.Likeness),
				})
				break
			}
		}
	}
	return found
}
