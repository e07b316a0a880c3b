// Package repair makes the one plan that fix prints or writes, and that f in the explorer offers.
package repair

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strings"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/fix"
	"github.com/skillscope/skillscope/ui/internal/edit"
	"github.com/skillscope/skillscope/ui/internal/project"
)

// Plan is the changes that are certain, and the suggestions for the rest. It has written nothing.
type Plan struct {
	Files []*File
	// Links are the links and small files that give each agent its skills.
	Links []edit.Change
	// Move is set where the user has selected one file, and only a change of its place would help.
	Move *Move
	// Suggestions are those about a skill's place. Each file has its own about its text.
	Suggestions []Suggestion
}

// File is the repair of one file, with the set-up that asked for it.
type File struct {
	*fix.Repair
	Owner *project.Setup
	// Caveat says what will undo the repair, or is "".
	Caveat string
}

// Suggestion is a fix that is left to the user, with the set-up that its path belongs to.
type Suggestion struct {
	fix.Suggestion
	Owner *project.Setup
}

// Selection is what the user has picked to mend. A selected file may be written even if it lies outside the project.
// Where it is only one thing, a guess about it is taken as the user's wish. Nil selects all that is not parked.
type Selection struct {
	files map[string]bool
	gaps  map[loader.Finding]bool
}

// Select takes a problem of a set-up: the copy that it is about, or else the finding itself.
func (s *Selection) Select(setup *project.Setup, c *loader.Copy, finding *loader.Finding) {
	if s.files == nil {
		s.files, s.gaps = map[string]bool{}, map[loader.Finding]bool{}
	}
	if c != nil {
		s.files[keyOf(setup, c)] = true
	} else {
		s.gaps[*finding] = true
	}
}

// keyOf stays the same when a repair renames skill.md or SKILL.md.txt.
func keyOf(setup *project.Setup, c *loader.Copy) string {
	dir, name := path.Split(setup.FileOf(c))
	if strings.HasPrefix(strings.ToLower(name), "skill.md") {
		return dir
	}
	return dir + name
}

func (s *Selection) isSingle() bool { return s != nil && len(s.files)+len(s.gaps) == 1 }

func (s *Selection) has(setup *project.Setup, c *loader.Copy) bool {
	if s == nil {
		return !c.IsParked()
	}
	return s.files[keyOf(setup, c)] && (!c.IsParked() || s.isSingle())
}

func (s *Selection) gapsOf(sharing *project.Sharing) []*project.Gap {
	return slices.DeleteFunc(slices.Clone(sharing.Gaps), func(gap *project.Gap) bool {
		return !sharing.Setup().Reports(gap.Rule) || s != nil && !s.gaps[gap.Finding]
	})
}

// New plans for set-ups that were loaded with checksums, and for their sharing.
func New(ctx context.Context, all []project.Loaded, sharing []*project.Sharing, only *Selection) (*Plan, error) {
	var owners []*project.Setup
	var setups []fix.Setup
	for _, one := range all {
		owners, setups = append(owners, one.Setup), append(setups, asking(ctx, one, only))
	}
	// An agent that is about to get a link to a skill asks for the repairs that let it load that skill.
	for _, profile := range sharing {
		for _, obstacle := range profile.Obstacles(ctx, only.gapsOf(profile)) {
			linked := &Selection{}
			for _, c := range obstacle.Copies {
				linked.Select(obstacle.Setup, c, nil)
			}
			owners, setups = append(owners, obstacle.Setup), append(setups, asking(ctx, obstacle.Loaded, linked))
		}
	}
	repairs, err := fix.Plan(ctx, setups, func() []fix.Setup { return judges(ctx, all) })
	if err != nil {
		return nil, err
	}
	plan := &Plan{}
	for _, one := range repairs {
		owner := owners[one.Setup]
		plan.Files = append(plan.Files, &File{one, owner, owner.EditCaveat(setups[one.Setup].Snapshot, one.Copy)})
	}
	plan.Place(ctx, all, sharing, only)
	return plan, ctx.Err()
}

// Place plans the links and the moves, in place of any that were planned before. Call it again once the files are
// written, since a skill that has come back may need links too.
func (p *Plan) Place(ctx context.Context, all []project.Loaded, sharing []*project.Sharing, only *Selection) {
	p.Links, p.Move, p.Suggestions = nil, nil, nil
	isPlanned := map[string]bool{}
	for _, one := range all {
		for _, move := range moves(ctx, one, only) {
			switch file := one.Identify(move.Path); {
			case isPlanned[file]:
			case only.isSingle() && p.Files == nil:
				isPlanned[file], p.Move = true, cmp.Or(p.Move, &move)
			default:
				isPlanned[file], p.Suggestions = true, append(p.Suggestions, Suggestion{move.Suggestion, one.Setup})
			}
		}
	}
	for _, profile := range sharing {
		for _, gap := range only.gapsOf(profile) {
			if ctx.Err() != nil {
				return
			}
			var changes []edit.Change
			doubt := profile.Guess(gap)
			if doubt == nil || only.isSingle() {
				changes, doubt = profile.Changes(ctx, gap)
			}
			for _, change := range changes {
				if !isPlanned[change.Path] {
					isPlanned[change.Path], p.Links = true, append(p.Links, change)
				}
			}
			if doubt != nil {
				suggestion := fix.Suggestion{Finding: gap.Finding, Doubt: doubt.Error()}
				p.Suggestions = append(p.Suggestions, Suggestion{suggestion, profile.Setup()})
			}
		}
	}
}

// Changes are all that the plan would write.
func (p *Plan) Changes() (changes []edit.Change) {
	for _, file := range p.Files {
		if file.IsMended() {
			changes = append(changes, file.Change())
		}
	}
	if p.Move != nil {
		changes = append(changes, p.Move.Change)
	}
	return append(changes, p.Links...)
}

// Left has every suggestion: those about the files' text, and then the others.
func (p *Plan) Left() (all []Suggestion) {
	for _, file := range p.Files {
		for _, suggestion := range file.Suggestions {
			suggestion.Path = file.Copy.Path
			all = append(all, Suggestion{suggestion, file.Owner})
		}
	}
	return append(all, p.Suggestions...)
}

// IsMended reports whether the file has a repair, and may be written.
func (f *File) IsMended() bool { return f.Refusal == nil && f.Mended != nil }

// Name is the file's path as it can be opened from the working folder.
func (f *File) Name() string { return f.Owner.Openable(f.Copy.Path) }

// Change is the repair as a change to a file on this machine.
func (f *File) Change() edit.Change {
	return edit.Change{Path: f.Owner.HostPath(f.Copy.RealPath()), Before: f.Before, After: f.After, NewName: f.NewName}
}

// Patch is the changes as git apply takes them in the working folder, and whether they leave that folder.
func Patch(setup *project.Setup, changes []edit.Change) (patch string, leaves bool) {
	dir, root := setup.Places()
	return edit.Patch(changes, root, dir)
}
