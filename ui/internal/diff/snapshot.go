package diff

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/hostpath"
)

// Snapshot loads the other side. From a commit it reads only what differs from the snapshot of this side.
func (b *Baseline) Snapshot(ctx context.Context, now *loader.Snapshot) (then *loader.Snapshot, err error) {
	library := b.then.Library
	if b.commit == nil { // the agent is no part of a release
		library.Agent = b.now.Library.Agent
	}
	switch {
	case b.then.Settings.LacksProfile:
		library.Sources = nil
		then = loader.Load(ctx, library)
	case b.isSameSetup(now.Library()):
		then = now.ReloadFrom(ctx, library.Backend, b.changedChildren(now))
	default:
		if b.changes == nil && len(library.Sources) == len(now.Sources) && b.then.Settings.File == b.now.Settings.File {
			for i := range library.Sources {
				library.Sources[i].Label, library.Sources[i].Title = now.Sources[i].Label, now.Sources[i].Title
			}
		}
		then = loader.Load(ctx, library)
	}
	if err := then.Err(); errors.Is(err, loader.ErrIncomplete) {
		return nil, fmt.Errorf("on the other side: %w", err)
	}
	return then, nil
}

// IsUntouched reports whether git sees no difference at all, so that no skill needs a close look.
func (b *Baseline) IsUntouched(now loader.Library) bool {
	return b.isSameSetup(now) && !b.changes.Any()
}

// isSameSetup reports whether only the skills themselves may differ.
func (b *Baseline) isSameSetup(now loader.Library) bool {
	if b.changes == nil || b.now.Store.IsRemote || len(b.now.Settings.Mounts) > 0 ||
		!slices.Equal(now.Sources, b.then.Library.Sources) ||
		!slices.Equal(now.Findings, b.then.Library.Findings) {
		return false
	}
	for _, source := range now.Sources {
		if b.now.HostPath(source.Path) == "" {
			return false
		}
	}
	// An agent with folders of its own reads manifests and settings beside the skills too.
	return !b.changes.Any() || !now.Agent.HasFolders() &&
		!slices.ContainsFunc(slices.Concat(b.now.Settings.Consulted, b.then.Settings.Consulted), b.differsAt)
}

func (b *Baseline) differsAt(onDisk string) bool {
	return b.changes.At(filepath.ToSlash(onDisk)) || b.changes.At(hostpath.Real(onDisk))
}

func (b *Baseline) changedChildren(now *loader.Snapshot) (changes []loader.Change) {
	if !b.changes.Any() {
		return nil
	}
	for i, source := range now.Sources {
		onDisk := b.now.HostPath(source.Path)
		if filepath.ToSlash(onDisk) != hostpath.Real(onDisk) {
			changes = append(changes, loader.Change{Source: i})
			continue
		}
		for _, child := range b.changes.Children(filepath.ToSlash(onDisk)) {
			changes = append(changes, loader.Change{Source: i, Child: child})
		}
	}
	return changes
}

// promptOf renders the other side's prompt. A folder or an archive has no say in the agent's wording, so this side's is
// used, unless one of the two has a template.
func (b *Baseline) promptOf(then *loader.Snapshot) string {
	if b.commit == nil && b.then.Settings.Template == "" && b.now.Settings.Template == "" {
		return b.now.Section(then).Text
	}
	return b.then.Section(then).Text
}
