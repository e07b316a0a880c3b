package usage

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/hostpath"
)

// Enough is the number of conversations that a skill must have been listed in to be called never used.
const Enough = 10

// Skill is the record of one name.
type Skill struct {
	Listings
	ByModel, ByUser int
	// Elsewhere counts the uses in other projects, for a skill that they have too.
	Elsewhere int
	// LastUsed is the last use in this project, and LastElsewhere that in any other.
	LastUsed, LastElsewhere time.Time
	// Trend has the uses in each equal part of the period, the oldest first.
	Trend [4]int
}

// Uses counts those in this project.
func (s Skill) Uses() int { return s.ByModel + s.ByUser }

// IsUsed reports whether any use is on record, here or elsewhere.
func (s Skill) IsUsed() bool { return s.Uses()+s.Elsewhere > 0 }

// Tally is a history, joined to the skills of a library.
type Tally struct {
	*History
	// Skills also has the names that the logs list and the library lacks.
	Skills map[string]Skill
	// elsewhere has the names that were used in other projects, whichever copy that was. Doubted has those of which
	// a file was read here, at a path that we cannot tell from the library's.
	elsewhere, doubted map[string]bool
}

// Of is the record of a name. A nil Tally has none.
func (t *Tally) Of(name string) Skill {
	if t == nil {
		return Skill{}
	}
	return t.Skills[name]
}

// IsNameUsedElsewhere reports whether another project has used a skill of that name, which may be its own.
func (t *Tally) IsNameUsedElsewhere(name string) bool { return t != nil && t.elsewhere[name] }

// IsKnown reports whether any conversation was read.
func (t *Tally) IsKnown() bool { return t != nil && (t.Conversations > 0 || len(t.Skills) > 0) }

// IsNeverUsed is true only where a use could not have been missed: the skill was listed in enough conversations,
// and every log that bears on it was read.
func (t *Tally) IsNeverUsed(snapshot *loader.Snapshot, c *loader.Copy) bool {
	s := t.Of(c.Name)
	return t != nil && !s.IsUsed() && s.Sure >= Enough && len(t.Unread) == 0 && !t.doubted[c.Folder()] &&
		(t.UnreadElsewhere == 0 || !IsShared(snapshot, c))
}

// IsShared reports whether other projects have a skill too, as they do a personal one or a plugin's.
func IsShared(snapshot *loader.Snapshot, c *loader.Copy) bool {
	return IsSharedSource(snapshot.Sources[c.Source].Source)
}

// IsSharedSource is IsShared for all the skills of a source.
func IsSharedSource(source loader.Source) bool {
	return !slices.Contains([]string{"", "project", "package"}, source.Scope())
}

// Tally gives each use to the skill of the snapshot that it names or reads. It is nil for a nil History.
func (h *History) Tally(snapshot *loader.Snapshot) *Tally {
	if h == nil {
		return nil
	}
	t := &Tally{History: h, Skills: map[string]Skill{}, elsewhere: map[string]bool{}, doubted: map[string]bool{}}
	for name, counts := range h.listed {
		t.Skills[name] = Skill{Listings: *counts}
	}
	library := newFinder(snapshot, h)
	for _, use := range h.uses {
		name, c := use.Name, library.find(use)
		folder := filepath.Base(filepath.Dir(use.Path))
		if !use.isHere {
			t.elsewhere[cmp.Or(name, folder)] = true
		}
		switch {
		case c != nil && (use.isHere || IsShared(snapshot, c)):
			name = c.Name
		case !use.isHere:
			continue
		case name == "":
			name, t.doubted[folder] = folder, t.doubted[folder] || !hostpath.IsFile(use.Path)
			fallthrough
		case use.ByUser: // most such names are commands of the agent's own
			if h.listed[name] == nil || snapshot.Group(name) != nil {
				continue
			}
		}
		t.Skills[name] = t.Skills[name].with(use, h.Scope)
	}
	for _, bundled := range snapshot.Bundled {
		delete(t.Skills, bundled.Name)
	}
	return t
}

func (s Skill) with(use placedUse, scope Scope) Skill {
	last := &s.LastUsed
	switch {
	case !use.isHere:
		s.Elsewhere, last = s.Elsewhere+1, &s.LastElsewhere
	case use.ByUser:
		s.ByUser++
	default:
		s.ByModel++
	}
	if use.Time.After(*last) {
		*last = use.Time
	}
	if use.isHere {
		part := scope.Now.Sub(scope.Since) / time.Duration(len(s.Trend))
		s.Trend[min(int(use.Time.Sub(scope.Since)/max(part, 1)), len(s.Trend)-1)]++
	}
	return s
}

// finder finds the copy that a use is of.
type finder struct {
	snapshot *loader.Snapshot
	folders  []string
	// byPath has each copy by its path, and byOtherName by the other names that it answers to.
	byPath, byOtherName map[string]*loader.Copy
}

func newFinder(snapshot *loader.Snapshot, h *History) finder {
	f := finder{snapshot, h.Scope.Folders, map[string]*loader.Copy{}, map[string]*loader.Copy{}}
	for i := 0; i < len(snapshot.Copies) && len(h.uses) > 0; i++ {
		c := &snapshot.Copies[i]
		f.byPath[c.Path], f.byPath[c.RealPath()] = c, c
		if _, short, isPlugins := strings.Cut(c.Name, ":"); isPlugins {
			f.byOtherName[short] = c
		}
		if alias := c.Alias(); alias != "" {
			f.byOtherName[alias] = c
		}
	}
	return f
}

func (f finder) find(use placedUse) *loader.Copy {
	if use.Path != "" {
		if c := f.at(filepath.ToSlash(use.Path)); c != nil || !use.isHere {
			return c
		}
	}
	if group := f.snapshot.Group(use.Name); group != nil {
		return group.Lead()
	}
	return f.byOtherName[use.Name]
}

// at also finds a file that was read in another worktree, or in an earlier release of a plugin.
func (f finder) at(file string) *loader.Copy {
	if c := cmp.Or(f.byPath[file], f.byPath[hostpath.Real(file)]); c != nil {
		return c
	}
	for _, worktree := range f.folders {
		if rest, ok := hostpath.Relative(file, worktree); ok && f.byPath[path.Join(f.folders[0], rest)] != nil {
			return f.byPath[path.Join(f.folders[0], rest)]
		}
	}
	if strings.Contains(file, "/plugins/cache/") {
		return f.byOtherName[path.Base(path.Dir(file))]
	}
	return nil
}
