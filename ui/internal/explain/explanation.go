package explain

import (
	"slices"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/match"
	"github.com/skillscope/skillscope/loader/rules"
	"github.com/skillscope/skillscope/ui/internal/agentlog"
	"github.com/skillscope/skillscope/ui/internal/project"
	"github.com/skillscope/skillscope/ui/internal/project/updates"
)

// Limits on one explanation.
const (
	mostCopies    = 200
	mostDiffs     = 20
	mostNamesakes = 5
	mostSettings  = 10
)

// Explanation is all that is known about the copies of one name.
type Explanation struct {
	Snapshot *loader.Snapshot
	Group    *loader.Group
	// Chosen is the copy that Fates are about.
	Chosen *loader.Copy
	// Copies are those to show: the last of the group, lowest priority first.
	Copies []*loader.Copy
	// Namesakes look like overrides of the name, by their folder or their spelling, and are not.
	Namesakes []*loader.Group
	// Settings are the findings in the agent's settings and plugins, any of which may bear on the name.
	Settings []*loader.Finding
	// Doubt is the snapshot's error.
	Doubt error
	// Overrides is true where one copy of a name replaces the others.
	Overrides bool
	// Stale says how a thread's cached list differs, or is "".
	Stale string
	// Update is that of the chosen copy's plugin, or nil. IsOutdated is true if it changes this skill's own files.
	Update     *updates.Update
	IsOutdated bool
	// Pack is the one that a lock file names for the chosen copy, or "".
	Pack string
	// EditCaveat says what would undo an edit to the chosen copy, or is "".
	EditCaveat string
	// DeadPaths is the finding on a winner that waits for files which the project lacks, or nil.
	DeadPaths *loader.Finding
	// Tolerated names what is unusual about the winner, under a release that is far older than ours.
	Tolerated []string
	// Standing is how the name fares for the user's request, or nil if there is none.
	Standing *match.Standing
	// NearestRivals compete with the chosen copy, and MissingPrograms are those that it requires in vain.
	NearestRivals   []match.Rival
	MissingPrograms []string
	// Evidence is nil where no logs apply.
	Evidence *agentlog.Evidence
	// IsAsInstalled is true where the chosen copy is in the repository's own plugin, which is taken as installed.
	IsAsInstalled bool
	// Problems are the project's on this skill, where it has more than one set-up.
	Problems []Problem
	Fates    []Fate
	Diffs    []project.CopyDiff
}

// NewExplanation fills in what the snapshot alone can tell.
func NewExplanation(snapshot *loader.Snapshot, chosen *loader.Copy) *Explanation {
	group := snapshot.Group(chosen.Name)
	e := &Explanation{
		Snapshot:  snapshot,
		Group:     group,
		Chosen:    chosen,
		Doubt:     snapshot.Err(),
		Overrides: snapshot.Overrides,
		Copies:    group.Copies[max(len(group.Copies)-mostCopies, 0):],
	}
	for f, about := range snapshot.Findings() {
		if about != nil || len(e.Settings) == mostSettings {
			break
		}
		if IsAboutSettings(f) {
			e.Settings = append(e.Settings, f)
		}
	}
	for _, other := range snapshot.Find(group.Name) {
		if other != group && len(e.Namesakes) < mostNamesakes {
			e.Namesakes = append(e.Namesakes, other)
		}
	}
	return e
}

// IsAboutSettings reports whether a finding is about the agent's settings or plugins. The finding must not belong to a
// copy.
func IsAboutSettings(f *loader.Finding) bool {
	return f.Rule == rules.InvalidSettings || f.Rule == rules.PluginManifest ||
		f.Rule == rules.CrashesAgent && f.Line > 0
}

// Rivals are the copies whose files are worth holding against the winner's.
func (e *Explanation) Rivals() (rivals []*loader.Copy) {
	if e.Group.Winner == nil {
		return nil
	}
	for _, c := range e.Copies {
		if !c.SameFile(e.Group.Winner) && (len(rivals) < mostDiffs || c == e.Chosen) {
			rivals = append(rivals, c)
		}
	}
	return rivals
}

// FilesAreFine reports whether the name is listed whole, and no copy of it or setting has a finding.
func (e *Explanation) FilesAreFine() bool {
	isKeptBack := func(f Fate) bool { return !f.Outcome.IsInPrompt() && f.Outcome != loader.Overridden }
	isGrave := func(p Problem) bool { return p.Severity != rules.Note }
	if slices.ContainsFunc(e.Problems, isGrave) || e.Group.Winner == nil || e.Doubt != nil || e.Stale != "" ||
		len(e.MissingPrograms) > 0 || e.Update != nil ||
		slices.ContainsFunc(e.Fates, isKeptBack) ||
		project.CauseOf(e.Snapshot, e.Group.Winner).Message != "" {
		return false
	}
	return len(e.Settings) == 0 && len(e.Namesakes) == 0 && !slices.ContainsFunc(e.Group.Copies, hasProblem)
}

func hasProblem(c *loader.Copy) bool {
	if c.Status != loader.Active && c.Status != loader.Shadowed {
		return true
	}
	return slices.ContainsFunc(c.Findings(), func(f loader.Finding) bool {
		return f.Severity != rules.Note || slices.Contains(notesAboutFiles, f.Rule)
	})
}

// notesAboutFiles say that a file is missing or too long, so the files cannot be called fine beside them.
var notesAboutFiles = []rules.Rule{rules.MissingFile, rules.BrokenLink, rules.LongBody, rules.NeedsSkill}
