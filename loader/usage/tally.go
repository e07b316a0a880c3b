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
	"github.com/skillscope/skillscope/loader/internal/logs"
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
	// LastUncounted is the last use that none of those counts: one before the period, or in the agent's own record.
	LastUncounted time.Time
	// IsTouched is true if a tool call has named a path in its folder.
	IsTouched bool
}

// Uses counts those in this project.
func (s Skill) Uses() int { return s.ByModel + s.ByUser }

// IsUsed reports whether any use is on record, here or elsewhere, and however long ago.
func (s Skill) IsUsed() bool { return s.Uses()+s.Elsewhere > 0 || !s.LastUncounted.IsZero() }

// Tally is a history, joined to the skills of a library.
type Tally struct {
	*History
	// Skills also has the names that the logs list and the library lacks.
	Skills map[string]Skill
	// elsewhere has the names that were used in other projects, whichever copy that was. Doubted has those that may
	// have been meant by a call that we cannot follow.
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

// IsKnown reports whether any conversation was read, or any use is on record.
func (t *Tally) IsKnown() bool { return t != nil && (t.Conversations > 0 || len(t.Skills) > 0) }

// IsUnused reports whether a name has no use on record within the period.
func (t *Tally) IsUnused(name string) bool {
	s := t.Of(name)
	return t.IsKnown() && s.Uses()+s.Elsewhere == 0 && s.LastUncounted.Before(t.Scope.Since)
}

// IsNeverUsed is true only where nothing speaks against it, and a use could not have been missed: the skill was
// listed in enough conversations, and every log that bears on it was read.
func (t *Tally) IsNeverUsed(snapshot *loader.Snapshot, c *loader.Copy) bool {
	s := t.Of(c.Name)
	return t != nil && !s.IsUsed() && !s.IsTouched && !t.doubted[c.Name] && s.Sure >= Enough && len(t.Unread) == 0 &&
		(t.UnreadElsewhere == 0 || !IsShared(snapshot, c))
}

// NewFor is how long a skill counts as new after it has joined the listing.
const NewFor = 14 * 24 * time.Hour

// IsNew reports whether the logs show that a skill has joined the listing lately, or since them.
func (t *Tally) IsNew(c *loader.Copy) bool {
	if t == nil || t.Last == nil || !c.Outcome().IsInPrompt() {
		return false
	}
	joined, wasListed := t.joined[c.Name]
	return !wasListed || t.Scope.Now.Sub(joined) < NewFor
}

// PluginUse is a sign of use that a plugin has beside those of its skills and commands. It is "" for none.
type PluginUse string

// The signs. OnRecord is an entry in the agent's own record of use.
const (
	ServerCalled   PluginUse = "server"
	SubagentCalled PluginUse = "agent"
	OnRecord       PluginUse = "used"
)

// OfPlugin returns the plainest such sign.
func (t *Tally) OfPlugin(snapshot *loader.Snapshot, plugin *loader.Plugin) (use PluginUse) {
	if t == nil || plugin == nil {
		return ""
	}
	if _, isRecorded := snapshot.Library().Plan.Recorded.Plugins[plugin.ID]; isRecorded {
		use = OnRecord
	}
	start := logs.PluginPart(plugin.Name + ":")
	for part, sign := range t.pluginParts {
		if strings.HasPrefix(part, start) && use != ServerCalled {
			use = sign
		}
	}
	return use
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
		t.addUse(use, library)
	}
	for name, at := range snapshot.Library().Plan.Recorded.Skills {
		if c := library.find(placedUse{Use: Use{Name: name}}); c != nil {
			t.Skills[c.Name] = t.Skills[c.Name].withUncounted(at)
		}
	}
	for i := 0; i < len(snapshot.Copies) && len(h.named)+len(h.matched) > 0; i++ {
		t.addTraces(snapshot, &snapshot.Copies[i])
	}
	for _, bundled := range snapshot.Bundled {
		delete(t.Skills, bundled.Name)
	}
	return t
}

// addUse counts one use. A name that neither the library nor a listing has is never shown, because it may be private
// text from a message.
func (t *Tally) addUse(use placedUse, library finder) {
	name, c := cmp.Or(use.Name, filepath.Base(filepath.Dir(use.Path))), library.find(use)
	if !use.isHere {
		t.elsewhere[name] = true
	}
	switch {
	case c != nil && (use.isHere || IsShared(library.snapshot, c)):
		t.Skills[c.Name] = t.Skills[c.Name].with(use, t.Scope)
	case !use.isHere:
	case t.listed[name] != nil && library.snapshot.Group(name) == nil:
		t.Skills[name] = t.Skills[name].with(use, t.Scope)
	default:
		firstWord, _, _ := strings.Cut(name, " ")
		t.doubted[firstWord] = true
	}
}

func (t *Tally) addTraces(snapshot *loader.Snapshot, c *loader.Copy) {
	has := func(traces map[placedName]bool, file string) bool {
		folder := path.Base(folderOf(file))
		return traces[placedName{folder, true}] || traces[placedName{folder, false}] && IsShared(snapshot, c)
	}
	if has(t.named, c.Path) || has(t.named, c.RealPath()) {
		s := t.Skills[c.Name]
		s.IsTouched = true
		t.Skills[c.Name] = s
	}
	if has(t.matched, c.Path) || has(t.matched, c.RealPath()) {
		t.doubted[c.Name] = true
	}
}

func (s Skill) withUncounted(at time.Time) Skill {
	if at.After(s.LastUncounted) {
		s.LastUncounted = at
	}
	return s
}

func (s Skill) with(use placedUse, scope Scope) Skill {
	if use.Time.Before(scope.Since) {
		return s.withUncounted(use.Time)
	}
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
	scope    Scope
	// byPath has each copy by its path as it is compared, and byOtherName by the other names that it answers to.
	byPath, byOtherName map[string]*loader.Copy
}

func newFinder(snapshot *loader.Snapshot, h *History) finder {
	f := finder{snapshot, h.Scope, map[string]*loader.Copy{}, map[string]*loader.Copy{}}
	if len(h.uses)+len(snapshot.Library().Plan.Recorded.Skills) == 0 {
		return f
	}
	for i := range snapshot.Copies {
		c := &snapshot.Copies[i]
		f.byPath[f.scope.asCompared(c.Path)], f.byPath[f.scope.asCompared(c.RealPath())] = c, c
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
	compared := f.scope.asCompared(file)
	if c := cmp.Or(f.byPath[compared], f.byPath[f.scope.asCompared(hostpath.Real(file))]); c != nil {
		return c
	}
	for _, worktree := range f.scope.Folders {
		rest, ok := hostpath.Relative(compared, f.scope.asCompared(worktree))
		if c := f.byPath[path.Join(f.scope.asCompared(f.scope.Folders[0]), rest)]; ok && c != nil {
			return c
		}
	}
	if strings.Contains(compared, "/plugins/cache/") {
		return f.byOtherName[path.Base(path.Dir(file))]
	}
	return nil
}
