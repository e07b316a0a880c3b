package compare

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/inventory"
	"github.com/skillscope/skillscope/loader/rules"
)

// comparison is the one behind Lists and Snapshots.
type comparison struct {
	before, after *List
	sources       sourcePairs
	// everyCopy also compares what the model cannot see: hidden skills, and copies that do not load.
	everyCopy bool
	// detailed looks within the files too.
	detailed bool
	changes  []Change
	// compared has the copies that a change or a pair accounts for.
	compared   map[*Skill]bool
	uncompared []string
	hunkBytes  int
}

// fileKey identifies a copy on both sides: by its source's place in the later list, and its path from there.
type fileKey struct {
	source   int
	relative string
}

func (c *comparison) earlierKey(s *Skill) fileKey {
	return fileKey{source: c.sources[*s.SourceIndex], relative: s.RelativePath}
}

func laterKey(s *Skill) fileKey { return fileKey{source: *s.SourceIndex, relative: s.RelativePath} }

// run returns the changes by kind, then by name.
func (c *comparison) run() []Change {
	c.changes, c.compared = []Change{}, map[*Skill]bool{}
	lost := c.findNewlyDropped()
	wasLive := byName(c.before, c.isLive)
	isLive := byName(c.after, c.isLive)
	for name, copies := range isLive {
		c.compareLive(wasLive[name], copies)
	}
	for name, copies := range wasLive {
		if isLive[name] == nil && !lost[name] {
			c.compareLive(copies, nil)
		} else if isLive[name] == nil {
			c.compared[copies[0]] = true
		}
	}
	if c.everyCopy {
		c.compareInactive()
	} else {
		c.compareOthers()
	}
	if c.detailed {
		c.comparePlugins()
	}
	Sort(c.changes)
	return c.changes
}

func (c *comparison) leaveOut(phrase string) {
	if !slices.Contains(c.uncompared, phrase) {
		c.uncompared = append(c.uncompared, phrase)
	}
}

func (c *comparison) isLive(s *Skill) bool {
	return s.Status == loader.Active && (c.everyCopy || !s.Hidden)
}

func byName(list *List, wanted func(*Skill) bool) map[string][]*Skill {
	copies := map[string][]*Skill{}
	for i := range list.Skills {
		skill := &list.Skills[i]
		if wanted(skill) {
			copies[skill.Name] = append(copies[skill.Name], skill)
		}
	}
	return copies
}

func (c *comparison) add(about *Skill, change Change) {
	change.Name = about.Name
	change.Path, change.OfPlugin = about.Path, about.isPlugin
	if change.Fact.RunsUnasked() {
		change.Part = inventory.RunsUnasked
	} else if change.File != "" {
		change.Part = inventory.PartOf(change.File, about.owner())
	}
	c.changes = append(c.changes, change)
}

// findNewlyDropped reports each file that is now dropped or misplaced and was not before. It returns the names that
// those files had, so that the caller does not also report them as removed.
func (c *comparison) findNewlyDropped() map[string]bool {
	earlier := make(map[fileKey]*Skill, len(c.before.Skills))
	// A file that is reached by two ways may be shown by the other one once it is dropped.
	byFile := map[string]*Skill{}
	for i := range c.before.Skills {
		then := &c.before.Skills[i]
		earlier[c.earlierKey(then)], byFile[then.file] = then, then
	}
	delete(byFile, "")
	causes := firstCauses(c.after.Findings)
	names := map[string]bool{}
	for i := range c.after.Skills {
		now := &c.after.Skills[i]
		cause := cmp.Or(causes[now.Path], causes[path.Dir(now.Path)]) // a link to nothing is in place of the folder
		// A misnamed or misplaced file is as lost as a rejected one.
		misplaced := now.Status == loader.Ignored && cause != nil && cause.Severity != rules.Note
		if now.Status != loader.Dropped && !misplaced {
			continue
		}
		then := cmp.Or(earlier[laterKey(now)], byFile[now.file])
		if then != nil && then.Status == now.Status {
			continue
		}
		detail := place(now)
		if cause != nil {
			detail += ": " + cause.Message + " [" + string(cause.Rule) + "]"
		}
		c.add(now, Change{Kind: NewlyDropped, After: detail})
		c.compared[now], c.compared[then] = true, true
		c.details(then, now, len(c.changes)-1)
		names[cmp.Or(then, now).Name] = true
	}
	return names
}

func firstCauses(findings []Finding) map[string]*Finding {
	byPath := map[string]*Finding{}
	for i, f := range findings {
		if byPath[f.Path] == nil && f.Rule != rules.BrokenOverride {
			byPath[f.Path] = &findings[i]
		}
	}
	return byPath
}

// compareLive pairs the live copies of a name. Most agents have at most one.
func (c *comparison) compareLive(before, after []*Skill) {
	if len(before) == 1 && len(after) == 1 {
		c.comparePair(before[0], after[0])
		return
	}
	unpaired := slices.Clone(before)
	successor := ""
	for _, now := range after {
		successor = now.Source
		at := slices.IndexFunc(unpaired, func(then *Skill) bool { return c.earlierKey(then) == laterKey(now) })
		if at < 0 {
			c.add(now, Change{Kind: Added, After: place(now)})
			c.compared[now] = true
			c.details(nil, now, 0)
			continue
		}
		c.comparePair(unpaired[at], now)
		unpaired = slices.Delete(unpaired, at, at+1)
	}
	for _, then := range unpaired {
		c.compared[then] = true
		c.add(then, Change{Kind: Removed, Before: place(then), From: then.Source, To: successor})
	}
}

func (c *comparison) comparePair(then, now *Skill) {
	lead := len(c.changes)
	c.compared[then], c.compared[now] = true, true
	sameFile := c.earlierKey(then) == laterKey(now) || now.file != "" && now.file == then.file
	if !sameFile {
		c.add(now, Change{Kind: Winner, Before: place(then), After: place(now), From: then.Source, To: now.Source})
	}
	if then.Description != now.Description {
		c.add(now, Change{Kind: Description, Before: then.Description, After: now.Description})
	}
	if was, is := then.outcome(), now.outcome(); was != is && was != "" {
		c.add(now, Change{Kind: Visibility, Before: string(was), After: string(is)})
	}
	switch {
	case shownFields(then) != shownFields(now):
		c.add(now, Change{Kind: Fields, Before: shownFields(then), After: shownFields(now)})
	case sameFile && then.Description == now.Description && then.SHA256 != now.SHA256:
		c.add(now, Change{Kind: Instructions, Before: then.SHA256, After: now.SHA256})
	}
	c.details(then, now, lead)
}

// compareOthers covers the copies that are not live on both sides, since an agent may still use a hidden skill, and
// a later change may bring any of them to the front.
func (c *comparison) compareOthers() {
	earlier := map[fileKey]*Skill{}
	for i := range c.before.Skills {
		earlier[c.earlierKey(&c.before.Skills[i])] = &c.before.Skills[i]
	}
	for i := range c.after.Skills {
		now := &c.after.Skills[i]
		then := earlier[laterKey(now)]
		delete(earlier, laterKey(now))
		switch {
		case c.compared[now]:
		case then == nil:
			c.add(now, Change{Kind: Inactive, After: place(now), Cause: "a new copy, " + now.standing()})
			c.details(nil, now, 0)
		case then.SHA256 != now.SHA256:
			c.add(now, Change{Kind: Inactive, Before: place(then), After: place(now)})
			lead := len(c.changes) - 1
			c.details(then, now, lead)
			c.changes[lead].Cause = strings.TrimSuffix("edited, "+now.standing()+"; "+c.changes[lead].Cause, "; ")
		default:
			c.details(then, now, 0)
		}
	}
	for _, then := range earlier {
		if !c.compared[then] {
			c.add(then, Change{Kind: Inactive, Before: place(then), Cause: "gone, was " + then.standing()})
		}
	}
}

func (s *Skill) standing() string {
	if s.Status == loader.Active && s.Hidden {
		return "hidden from the model"
	}
	return string(s.Status)
}

func (c *comparison) compareInactive() {
	inactive := func(s *Skill) bool { return s.Status != loader.Active }
	same := func(then, now *Skill) bool {
		return c.earlierKey(then) == laterKey(now) && then.Status == now.Status && then.SHA256 == now.SHA256
	}
	before := byName(c.before, inactive)
	after := byName(c.after, inactive)
	for name, copies := range after {
		if !slices.EqualFunc(before[name], copies, same) {
			c.add(copies[0], Change{Kind: Inactive})
		}
	}
	for name, copies := range before {
		if after[name] == nil {
			c.add(copies[0], Change{Kind: Inactive})
		}
	}
}

func place(s *Skill) string { return s.Source + "/" + strings.TrimSuffix(s.RelativePath, "/SKILL.md") }

func shownFields(s *Skill) string {
	var shown []string
	add := func(field, value string) {
		if value != "" {
			shown = append(shown, field+": "+value)
		}
	}
	add("license", s.License)
	add("compatibility", s.Compatibility)
	add("allowed-tools", strings.Join(s.AllowedTools, " "))
	return cmp.Or(strings.Join(shown, "; "), "none")
}
