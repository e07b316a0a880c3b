package workspace

import (
	"context"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/compare"
	"github.com/skillscope/skillscope/prompt"
	"github.com/skillscope/skillscope/ui/internal/capture"
)

// Profile names the one that a saved list is of, or is "".
func (b *Baseline) Profile() string {
	if b.saved == nil {
		return ""
	}
	return b.saved.Profile
}

// IsSavedList reports whether the other side is one library, whatever the project's profiles.
func (b *Baseline) IsSavedList() bool { return b.saved != nil }

// Diff compares the other side with a snapshot of this one.
func (b *Baseline) Diff(ctx context.Context, now *loader.Snapshot) (*compare.Diff, error) {
	if b.captured != nil {
		return b.captured.Against(b.now.Preview(now), b.now.Profiles), nil
	}
	if b.IsUntouched(now.Library()) {
		prompt := b.now.Section(now).Text
		diff := &compare.Diff{Changes: []compare.Change{}, PromptBefore: prompt, PromptAfter: prompt}
		diff.Uncompared = b.uncompared(now)
		return diff, nil
	}
	before, after := b.saved, b.now.lazyList(ctx, now, b.now.Section(now).Text, b.ignoredByGit)
	if b.then != nil {
		then, err := b.Snapshot(ctx, now)
		if err != nil {
			return nil, err
		}
		before = b.then.lazyList(ctx, then, b.then.Section(then).Text, b.ignoredByGit)
		before.SameCheckout, before.Untouched = b.changes != nil, b.untouched(now, then)
		b.then.fill(before, before.Untouched)
	}
	b.now.fill(after, before.Untouched)
	diff := compare.Lists(before, after)
	if before.Agent != after.Agent && b.saved != nil {
		diff.Uncompared = append(diff.Uncompared,
			"the agent: the list was saved for "+before.Agent+", not "+after.Agent)
	}
	diff.Uncompared = append(diff.Uncompared, b.uncompared(now)...)
	diff.Changes = slices.Concat(diff.Changes, b.setupChanges(now), newRivals(diff.Changes, now))
	compare.Sort(diff.Changes)
	return diff, ctx.Err()
}

func (b *Baseline) ignoredByGit(name string) (reason string) {
	if b.changes != nil && b.changes.Ignores(filepath.ToSlash(b.now.HostPath(name))) {
		return "supporting files that git ignores"
	}
	return ""
}

// untouched accepts a skill at a path that is the same folder on both sides, in which git sees no change.
func (b *Baseline) untouched(now, then *loader.Snapshot) func(*compare.Skill) bool {
	if b.changes == nil {
		return nil
	}
	folders := make(map[string]string, len(then.Copies))
	for i := range then.Copies {
		c := &then.Copies[i]
		folders[c.Path] = b.then.HostPath(path.Dir(c.RealPath()))
	}
	isSame := make(map[string]bool, len(now.Copies))
	for i := range now.Copies {
		c := &now.Copies[i]
		host := b.now.HostPath(path.Dir(c.RealPath()))
		isSame[c.Path] = host != "" && host == folders[c.Path] && !b.changes.At(filepath.ToSlash(host)) &&
			(c.Path == c.RealPath() || !b.changes.Any())
	}
	return func(skill *compare.Skill) bool { return isSame[skill.Path] }
}

// uncompared names what this side has that neither list holds.
func (b *Baseline) uncompared(now *loader.Snapshot) []string {
	phrases := slices.Concat(b.outsideRepository(now), now.Unread)
	if b.changes != nil && slices.ContainsFunc(now.Sources, func(source loader.SourceState) bool {
		return b.changes.IsSparseAt(resolved(b.now.HostPath(source.Path)))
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
	for _, source := range now.Sources {
		host := b.now.HostPath(source.Path)
		if host != "" && source.Counts != (loader.Counts{}) && !b.changes.Holds(resolved(host)) {
			outside = append(outside, b.now.Abbreviate(host))
		}
	}
	for _, remote := range b.now.unpinned {
		if slices.Contains(b.then.unpinned, remote) {
			outside = append(outside, remote)
		}
	}
	if outside != nil {
		phrases = append(phrases, strings.Join(condense(outside), ", ")+", which the repository does not hold")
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
	if before := b.then.Library.Agent.String(); before != now.Agent.String() {
		add("agent", before, now.Agent.String(), "")
	}
	if b.now.Options.Profile == "" {
		for _, name := range b.then.Profiles {
			if !slices.Contains(b.now.Profiles, name) {
				add("profile "+name, "", "", "it is gone, with all its skills")
			}
		}
	}
	for i := 0; b.changes != nil && i < len(b.changes.Unknown); i++ {
		host := b.changes.Unknown[i]
		isRelated := func(source loader.SourceState) bool {
			dir := resolved(b.now.HostPath(source.Path)) + "/"
			return strings.HasPrefix(dir, host+"/") || strings.HasPrefix(host, dir)
		}
		if slices.ContainsFunc(now.Sources, isRelated) {
			add("submodule "+b.now.Abbreviate(host), "", "", "it has moved, and its files were not compared: "+
				"fetch its earlier commit")
		}
	}
	return changes
}

// Preview is a snapshot as capture compares it.
func (w *Workspace) Preview(snapshot *loader.Snapshot) capture.Preview {
	text := prompt.Render(snapshot, w.Wording).Text
	return capture.Preview{Snapshot: snapshot, Profile: w.Profile, Text: text, HasWording: w.hasWording}
}
