// Package diff is the other side of a comparison: the same flow over another backend, or a saved result.
package diff

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/backend/git"
	"github.com/skillscope/skillscope/loader/compare"
	"github.com/skillscope/skillscope/loader/hostpath"
	"github.com/skillscope/skillscope/loader/usage"
	"github.com/skillscope/skillscope/ui/internal/agentlog"
	"github.com/skillscope/skillscope/ui/internal/capture"
	"github.com/skillscope/skillscope/ui/internal/project"
	"github.com/skillscope/skillscope/ui/internal/project/config"
	"github.com/skillscope/skillscope/ui/internal/project/host"
	"github.com/skillscope/skillscope/ui/internal/project/sources"
)

// Baseline is the other side of a comparison. Close it.
type Baseline struct {
	now *project.Setup
	// It is one of a saved list, a capture, a logged listing, and a set-up over a commit or a folder.
	saved    *compare.List
	captured *capture.File
	sent     *usage.Sent
	then     *project.Setup

	// AsSent is set by Diff, where the other side is a logged listing.
	AsSent *agentlog.AsSent

	commit  *git.Commit
	changes *git.Changes
}

// Open takes a commit, a folder, an archive, a saved list, a capture or log:last. It loads no skill.
func Open(ctx context.Context, setup *project.Setup, against string) (b *Baseline, err error) {
	b = &Baseline{now: setup}
	ref, isCommit := strings.CutPrefix(against, "git:")
	switch other := (config.Location{Spec: against, Dir: setup.Machine.Dir}); {
	case against == agentlog.Against:
		b.sent, err = agentlog.LastSent(ctx, setup)
	case strings.HasPrefix(against, "log:"):
		err = errors.New("the only listing that can be named in the logs is " + agentlog.Against)
	case isCommit:
		err = b.openCommit(ctx, ref)
	case hostpath.IsFolder(other.Path()) || other.IsPacked():
		err = b.openRelease(ctx, other)
	default:
		err = b.openSaved(against)
	}
	if err == nil && setup.Found.None != nil && b.captured == nil && b.sent == nil &&
		(b.then == nil || b.then.Found.None != nil) {
		err = setup.Found.None
	}
	if err != nil {
		b.Close()
		return nil, err
	}
	return b, nil
}

// Close ends any git process.
func (b *Baseline) Close() {
	if b.then != nil {
		b.then.Close()
	}
	if b.commit != nil {
		_ = b.commit.Close() // nothing was written
	}
}

func (b *Baseline) openSaved(file string) error {
	data, err := b.now.Machine.ReadInput(file, true)
	if errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("there is no saved list or folder %q; for a branch or commit, write --against git:%[1]s",
			file)
	} else if err != nil {
		return fmt.Errorf("--against takes git:REF, a folder, a zip, a capture or a file from list --json: %w", err)
	}
	b.captured, err = capture.Parse(data)
	if errors.Is(err, capture.ErrNotCapture) {
		b.saved, err = compare.ParseList(data)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", file, err)
	}
	return nil
}

// earlier gives the options and the machine that the other side starts from.
func (b *Baseline) earlier() (config.Options, host.Machine) {
	options, machine := b.now.Settings.Typed, b.now.Machine
	options.MayBeEmpty, options.Profile = true, b.now.Settings.Profile
	// Both sides have the plugins as installed, or neither.
	options.Variant = cmp.Or(b.now.Found.Variant, config.Main)
	if len(b.now.Choice.Project) > 1 {
		options.Shown = b.now.Choice.Name
	}
	machine.IsEarlier, machine.Trusted = true, b.now.Store.Trusted
	return options, machine
}

// openCommit opens the set-up again over a commit, with the configuration and the settings that it had.
func (b *Baseline) openCommit(ctx context.Context, ref string) (err error) {
	if strings.Contains(ref, ":") {
		return fmt.Errorf("a comparison takes a whole commit, with no path: %q", ref)
	}
	b.commit, err = openRepository(ctx, b.now, ref)
	if err != nil {
		return err
	}
	b.changes, err = b.commit.Changes(ctx)
	if err != nil {
		return err
	}
	options, machine := b.earlier()
	machine.Commit = b.commit
	b.then, err = project.Open(ctx, options, machine)
	if err != nil {
		return fmt.Errorf("at %s: %w", ref, err)
	}
	return nil
}

// openRelease takes the other folder for the root, for the working folder or for the one source: whichever the user
// has named on this side.
func (b *Baseline) openRelease(ctx context.Context, other config.Location) (err error) {
	options, machine := b.earlier()
	dir := other.Path()
	holdsSource := func(argument string) bool {
		_, source := config.SplitSource(argument)
		return filepath.IsLocal(source) && (strings.ContainsAny(source, sources.Wildcards) ||
			hostpath.IsFolder(dir+"/"+source))
	}
	switch {
	case options.Root != "":
		options.Root = other.Spec
	case !hostpath.IsFolder(dir), len(options.Sources) == 1 && !holdsSource(options.Sources[0]):
		options.Sources = []string{other.Spec}
	default:
		machine.Dir = dir
		for _, file := range []*string{&options.Install, &options.Template, &options.System} {
			if *file != "" {
				*file = b.now.Machine.Absolute(*file)
			}
		}
		options.Config = ""
		options.Shown = b.now.Library.Agent.Name
	}
	b.then, err = project.Open(ctx, options, machine)
	if err != nil {
		return fmt.Errorf("%s: %w", config.Redact(other.Spec), err)
	}
	return nil
}

// openRepository prefers the repository of the working folder, then that of the root or of the first source.
func openRepository(ctx context.Context, setup *project.Setup, ref string) (*git.Commit, error) {
	commit, err := git.Open(ctx, setup.Machine.Dir, ref)
	places := []string{setup.HostPath(".")}
	if len(setup.Library.Sources) > 0 {
		places = append(places, setup.HostPath(setup.Library.Sources[0].Path))
	}
	for _, dir := range places {
		if err == nil || !hostpath.IsFolder(dir) {
			continue
		}
		if other, failure := git.Open(ctx, dir, ref); failure == nil {
			return other, nil
		}
	}
	return commit, err
}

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
				library.Sources[i].Label = now.Sources[i].Label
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

// promptOf renders the other side. The wording is no part of a release, unless it is a template of its own.
func (b *Baseline) promptOf(then *loader.Snapshot) string {
	if b.commit == nil && b.then.Settings.Template == "" && b.now.Settings.Template == "" {
		return b.now.Section(then).Text
	}
	return b.then.Section(then).Text
}
