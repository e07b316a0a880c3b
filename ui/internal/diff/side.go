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

// Side is the other side of a comparison, for a whole project. Close it.
type Side struct {
	// It is one of a saved list, a capture, the agents' logs, and the project over a commit or a folder.
	saved    *compare.List
	captured *capture.File
	isLog    bool
	project  *project.Project

	commit  *git.Commit
	changes *git.Changes
	// name is how errors refer to it.
	name string
}

// Baseline is the other side of one set-up.
type Baseline struct {
	*Side
	now *project.Setup
	// then is nil for a saved side, and sent unless the side is the logs.
	then *project.Setup
	sent *usage.Sent
	// isOutside, if set, accepts the skills that the comparison cannot have changed.
	isOutside func(*compare.Skill) bool
	// AsSent is set by Diff, where the other side is a logged listing.
	AsSent *agentlog.AsSent
}

// Open takes a commit, a folder, an archive, a saved list, a capture or log:last. It loads no skill.
// All are the set-ups of this side.
func Open(ctx context.Context, all []*project.Setup, against string) (side *Side, err error) {
	side = &Side{}
	ref, isCommit := strings.CutPrefix(against, "git:")
	switch other := (config.Location{Spec: against, Dir: all[0].Machine.Dir}); {
	case against == agentlog.Against:
		side.isLog = true
	case strings.HasPrefix(against, "log:"):
		err = errors.New("the only listing that can be named in the logs is " + agentlog.Against)
	case isCommit:
		err = side.openCommit(ctx, all, ref)
	case hostpath.IsFolder(other.Path()) || other.IsPacked():
		err = side.openRelease(all, other)
	default:
		err = side.openSaved(all[0].Machine, against)
	}
	if err != nil {
		side.Close()
		return nil, err
	}
	return side, nil
}

// Of opens the other side of one set-up.
func (s *Side) Of(ctx context.Context, now *project.Setup) (b *Baseline, err error) {
	b = &Baseline{Side: s, now: now}
	switch {
	case s.isLog:
		b.sent, err = agentlog.LastSent(ctx, now)
		return b, err
	case s.project != nil:
		b.then, err = s.counterpart(ctx, now)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", s.name, err)
		}
	}
	if s.captured == nil && (b.then == nil || b.then.Found.None != nil) {
		return b, now.Found.None
	}
	return b, nil
}

// counterpart opens the other side's set-up for the same agent and profile. It takes the repository's plugins as
// installed only if this side does. If the project has one agent and the commit had another, it opens the commit's
// agent, so that the diff shows the change.
func (s *Side) counterpart(ctx context.Context, now *project.Setup) (*project.Setup, error) {
	name := project.Name{Profile: now.Name.Profile, Variant: cmp.Or(now.Found.Variant, config.Main)}
	if s.commit != nil && slices.Equal(now.Choice.Project.Names, []string{now.Name.Agent}) {
		then, err := s.project.Setup(ctx, name)
		if err != nil || !then.Choice.Project.IsPersonal {
			return then, err
		}
	}
	name.Agent = now.Name.Agent
	return s.project.Setup(ctx, name)
}

// Close ends any git process.
func (s *Side) Close() {
	if s.project != nil {
		s.project.Close()
	}
	if s.commit != nil {
		_ = s.commit.Close() // nothing was written
	}
}

func (s *Side) openSaved(machine host.Machine, file string) error {
	data, err := machine.ReadInput(file, true)
	if errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("there is no saved list or folder %q; for a branch or commit, write --against git:%[1]s",
			file)
	} else if err != nil {
		return fmt.Errorf("--against takes git:REF, a folder, a zip, a capture or a file from list --json: %w", err)
	}
	s.captured, err = capture.Parse(data)
	if errors.Is(err, capture.ErrNotCapture) {
		s.saved, err = compare.ParseList(data)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", file, err)
	}
	return nil
}

// earlier is the request that the other side starts from.
func earlier(all []*project.Setup) project.Request {
	request := all[0].Project.Request
	request.Machine.IsEarlier = true
	for _, setup := range all {
		request.Machine.Trusted = append(request.Machine.Trusted, setup.Store.Trusted...)
	}
	return request
}

// openCommit opens the project again over a commit, with the configuration and the settings that it had.
func (s *Side) openCommit(ctx context.Context, all []*project.Setup, ref string) (err error) {
	if strings.Contains(ref, ":") {
		return fmt.Errorf("a comparison takes a whole commit, with no path: %q", ref)
	}
	s.name = "at " + ref
	s.commit, err = openRepository(ctx, all[0], ref)
	if err != nil {
		return err
	}
	s.changes, err = s.commit.Changes(ctx)
	if err != nil {
		return err
	}
	request := earlier(all)
	request.Machine.Commit = s.commit
	return s.open(request)
}

func (s *Side) open(request project.Request) (err error) {
	s.project, err = project.Open(request)
	if err != nil {
		return fmt.Errorf("%s: %w", s.name, err)
	}
	return nil
}

// openRelease opens the project again with the other location in place of what the user named on this side: the root,
// or the only source, or else the working folder.
func (s *Side) openRelease(all []*project.Setup, other config.Location) error {
	request := earlier(all)
	options := &request.Options
	s.name = config.Redact(other.Spec)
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
		request.Machine.Dir = dir
		for _, file := range []*string{&options.Install, &options.Template, &options.System} {
			if *file != "" {
				*file = all[0].Machine.Absolute(*file)
			}
		}
		options.Config = ""
	}
	return s.open(request)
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

// SavedOf picks the set-up that a saved list is of: by its profile, then by its agent, or else the first.
func (s *Side) SavedOf(all []*project.Setup) *project.Setup {
	likeness := func(setup *project.Setup) (n int) {
		// Before "installed" was a profile, a list had the repository's plugins among its sources.
		hasItsSources := setup.IsBesideMain && setup.Settings.Profile == s.saved.Profile &&
			slices.EqualFunc(setup.Library.Sources, s.saved.Sources, func(a loader.Source, b compare.Source) bool {
				return a.Label == b.Label
			})
		for i, holds := range []bool{
			hasItsSources, config.AgentName(s.saved.Agent) == setup.Library.Agent.Name,
			hasItsSources || setup.ProfileName() == s.saved.Profile || setup.Settings.Profile == s.saved.Profile &&
				!setup.IsBesideMain,
		} {
			if holds {
				n += 1 << i
			}
		}
		return n
	}
	return slices.MaxFunc(all, func(a, b *project.Setup) int { return likeness(a) - likeness(b) })
}

// CapturedOf reports whether a set-up's agent is one that the other side has anything of.
func (s *Side) CapturedOf(setup *project.Setup) bool {
	isIts := func(section capture.Section) bool {
		return section.Format.Agent(setup.Library.Agent).Name == setup.Library.Agent.Name
	}
	return s.captured == nil || !setup.IsBesideMain && slices.ContainsFunc(s.captured.Sections, isIts)
}

// IsSavedList reports whether the other side is one library, whatever the project's profiles.
func (s *Side) IsSavedList() bool { return s.saved != nil }

// AgentOfLostSkills is for a project whose last skills have been deleted, so that the user's own agent has taken over.
// It names the agent that had them at the commit. In any other case it is "".
func (s *Side) AgentOfLostSkills(ctx context.Context, now *project.Setup) string {
	if s.commit == nil || !now.Choice.Project.IsPersonal {
		return ""
	}
	then, err := s.project.Setup(ctx, project.Name{Profile: now.Name.Profile})
	if err != nil || then.Choice.Project.IsPersonal {
		return ""
	}
	return then.Name.Agent
}
