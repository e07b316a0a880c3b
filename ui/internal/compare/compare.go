package compare

import (
	"cmp"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/rules"
)

// Kind is one way in which a skill can change.
type Kind string

// The kinds of change, in the order that they are reported.
const (
	Added        Kind = "added"
	Removed      Kind = "removed"
	NewlyDropped Kind = "newly-dropped"
	Winner       Kind = "winner-changed"
	Description  Kind = "description-changed"
	// Fields are the licence, compatibility and tools, which the prompt shows too.
	Fields Kind = "fields-changed"
	// Instructions changed in the file, while its entry in the prompt did not.
	Instructions Kind = "instructions-changed"
)

var kindOrder = []Kind{Added, Removed, NewlyDropped, Winner, Description, Fields, Instructions}

// Change is one difference in one skill. Before and After are places or values, as the kind implies.
type Change struct {
	Kind   Kind   `json:"kind"`
	Name   string `json:"name"`
	Path   string `json:"path"`
	Before string `json:"before"`
	After  string `json:"after"`
}

// Diff is what a deploy changes.
type Diff struct {
	Changes []Change
	// PromptBefore has the paths of sources that merely moved rewritten to where they are now.
	PromptBefore, PromptAfter string
	// Unified is the diff of the two prompts, or "".
	Unified string
}

// Empty reports whether nothing changed.
func (d *Diff) Empty() bool { return len(d.Changes) == 0 && d.Unified == "" }

// file identifies a copy on both sides: by its source's place in the later list, and its path from there.
type file struct {
	source   int
	relative string
}

// Lists compares two lists.
func Lists(before, after *List) *Diff {
	c := comparison{sources: matchSources(before.Sources, after.Sources), diff: &Diff{Changes: []Change{}}}
	was, wasLive, isLive := map[file]*Skill{}, live(before), live(after)
	for i := range before.Skills {
		was[c.earlier(&before.Skills[i])] = &before.Skills[i]
	}
	causes := map[string]*Finding{}
	for i, f := range after.Findings {
		if causes[f.Path] == nil && f.Rule != rules.BrokenOverride {
			causes[f.Path] = &after.Findings[i]
		}
	}
	explained := map[string]bool{}
	for i := range after.Skills {
		now := &after.Skills[i]
		then, cause := was[later(now)], causes[now.Path]
		// A misnamed or misplaced file is as lost as a rejected one.
		lost := now.Status == loader.Dropped || now.Status == loader.Ignored && cause != nil && cause.Severity != rules.Note
		if !lost || then != nil && then.Status == now.Status {
			continue
		}
		detail := place(now)
		if cause != nil {
			detail += ": " + cause.Message + " [" + string(cause.Rule) + "]"
		}
		c.add(NewlyDropped, now, "", detail)
		explained[cmp.Or(then, now).Name] = true
	}
	for name, copies := range isLive {
		c.compareName(wasLive[name], copies)
	}
	for name, copies := range wasLive {
		if isLive[name] == nil && !explained[name] {
			c.compareName(copies, nil)
		}
	}
	slices.SortFunc(c.diff.Changes, func(a, b Change) int {
		return cmp.Or(slices.Index(kindOrder, a.Kind)-slices.Index(kindOrder, b.Kind), strings.Compare(a.Name, b.Name), strings.Compare(a.Path, b.Path))
	})
	c.diff.PromptBefore, c.diff.PromptAfter = c.relocate(before, after), *after.Prompt
	c.diff.Unified = Unified("before", "after", c.diff.PromptBefore, c.diff.PromptAfter)
	return c.diff
}

// Unified is the unified diff of two texts, with no remark on a last line feed that both lack.
func Unified(fromName, toName, from, to string) string {
	if !strings.HasSuffix(from, "\n") && !strings.HasSuffix(to, "\n") {
		from, to = from+"\n", to+"\n"
	}
	return udiff.Unified(fromName, toName, from, to)
}

type comparison struct {
	// sources maps an earlier source to the later one, or to a negative number.
	sources []int
	diff    *Diff
}

func (c *comparison) earlier(s *Skill) file { return file{c.sources[*s.SourceIndex], s.RelativePath} }

func later(s *Skill) file { return file{*s.SourceIndex, s.RelativePath} }

func (c *comparison) add(kind Kind, s *Skill, before, after string) {
	c.diff.Changes = append(c.diff.Changes, Change{kind, s.Name, s.Path, before, after})
}

func live(list *List) map[string][]*Skill {
	byName := map[string][]*Skill{}
	for i := range list.Skills {
		if skill := &list.Skills[i]; skill.Status == loader.Active && !skill.Hidden {
			byName[skill.Name] = append(byName[skill.Name], skill)
		}
	}
	return byName
}

// compareName pairs the live copies of a name. Most agents have at most one.
func (c *comparison) compareName(before, after []*Skill) {
	before = slices.Clone(before)
	for _, now := range after {
		at := slices.IndexFunc(before, func(then *Skill) bool { return c.earlier(then) == later(now) })
		if at < 0 && (len(before) != 1 || len(after) != 1) {
			c.add(Added, now, "", place(now))
			continue
		}
		then := before[max(at, 0)]
		before = slices.Delete(before, max(at, 0), max(at, 0)+1)
		if at < 0 {
			c.add(Winner, now, place(then), place(now))
		}
		if then.Description != now.Description {
			c.add(Description, now, then.Description, now.Description)
		}
		if shownFields(then) != shownFields(now) {
			c.add(Fields, now, shownFields(then), shownFields(now))
		} else if at >= 0 && then.Description == now.Description && then.SHA256 != now.SHA256 {
			c.add(Instructions, now, then.SHA256, now.SHA256)
		}
	}
	for _, then := range before {
		c.add(Removed, then, place(then), "")
	}
}

func place(s *Skill) string { return s.Source + "/" + strings.TrimSuffix(s.RelativePath, "/SKILL.md") }

func shownFields(s *Skill) string {
	var set []string
	for _, field := range [][2]string{{"license", s.License}, {"compatibility", s.Compatibility}, {"allowed-tools", strings.Join(s.AllowedTools, " ")}} {
		if field[1] != "" {
			set = append(set, field[0]+": "+field[1])
		}
	}
	return cmp.Or(strings.Join(set, "; "), "none")
}

// matchSources pairs sources by path, then by label, then by position.
func matchSources(before, after []Source) []int {
	matched := make([]int, len(before))
	for i := range matched {
		matched[i] = -1 - i
	}
	for _, same := range []func(i, j int) bool{
		func(i, j int) bool { return before[i].Path == after[j].Path },
		func(i, j int) bool { return before[i].Label == after[j].Label },
		func(i, j int) bool { return i == j && len(before) == len(after) },
	} {
		for i := range before {
			for j := range after {
				if matched[i] < 0 && !slices.Contains(matched, j) && same(i, j) {
					matched[i] = j
				}
			}
		}
	}
	return matched
}

// relocate rewrites the earlier prompt as if it had been made in the later checkout.
func (c *comparison) relocate(before, after *List) string {
	was, is := folders(before), folders(after)
	var pairs []string
	for i, j := range c.sources {
		if j < 0 {
			continue
		}
		if from, to := before.Sources[i], after.Sources[j]; from.Path != to.Path {
			pairs = append(pairs, "**: `"+from.Path+"`", "**: `"+to.Path+"`")
		}
		if was[i] != "" && is[j] != "" && was[i] != is[j] {
			for _, opening := range []string{"`", ">", "\n", "file: "} {
				pairs = append(pairs, opening+was[i], opening+is[j])
			}
		}
	}
	return strings.NewReplacer(pairs...).Replace(*before.Prompt)
}

// folders gives each source's path as it stands in the paths of its skills.
func folders(list *List) map[int]string {
	found := map[int]string{}
	for _, skill := range list.Skills {
		if folder, ok := strings.CutSuffix(skill.Path, skill.RelativePath); ok {
			found[*skill.SourceIndex] = folder
		}
	}
	return found
}
