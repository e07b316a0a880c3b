package loader

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/skillscope/skillscope/loader/rules"
)

// merge decides between copies. It does no I/O, and leaves the layers unchanged.
func merge(library *Library, layers []*layer) *Snapshot {
	s := &Snapshot{Agent: library.Agent, library: library, layers: layers}
	slots := 0
	for _, l := range layers {
		slots += len(l.slots)
	}
	s.Copies = make([]Copy, 0, slots)
	for i, l := range layers {
		s.addLayer(i, l)
	}
	s.group()
	for i := range s.Groups {
		s.decide(&s.Groups[i])
	}
	s.list()
	if !library.VerdictsOnly {
		s.lintLookalikes()
	}
	return s
}

func (s *Snapshot) addLayer(index int, l *layer) {
	state := SourceState{Source: l.source, PromptLabel: s.Agent.label(l.source), Error: l.problem, Missing: l.missing,
		Children: len(l.slots), findings: l.findings}
	state.Label = deepagentsLabel(l.source)
	for i := range l.slots {
		if skills := l.slots[i].skills.Load(); skills != nil {
			state.Read++
			for _, skill := range *skills {
				s.Copies = append(s.Copies, Copy{Skill: skill, Source: index, Status: skill.fate, slot: &l.slots[i]})
			}
		}
	}
	state.Loading = l.unlisted || state.Read < state.Children
	if failure := l.failure.Load(); failure != nil {
		state.Loading, state.Incomplete, state.Error = false, true, (*failure).Error()
		if errors.Is(*failure, context.Canceled) {
			state.Error = "cancelled"
		}
		state.findings = append(slices.Clip(l.findings), finding(rules.SourceUnreadable, l.source.Path, 0,
			"the source could not be read in full: "+state.Error, "Check its address and your access, then load it again."))
		s.Warnings = append(s.Warnings, loadWarning(l.source, state.Error))
	} else if l.warning != "" {
		s.Warnings = append(s.Warnings, l.warning)
	}
	s.Sources = append(s.Sources, state)
}

func (s *Snapshot) group() {
	s.byName = make(map[string]int, len(s.Copies))
	s.Groups = make([]Group, 0, len(s.Copies))
	// Most names have one copy, so their slices share one allocation.
	singles := make([]*Copy, len(s.Copies))
	for i := range s.Copies {
		c := &s.Copies[i]
		if at, seen := s.byName[c.Name]; seen {
			s.Groups[at].Copies = append(s.Groups[at].Copies, c)
			continue
		}
		singles[i], s.byName[c.Name] = c, len(s.Groups)
		s.Groups = append(s.Groups, Group{Name: c.Name, Copies: singles[i : i+1 : i+1]})
	}
}

func (s *Snapshot) decide(g *Group) {
	var firstOfFile map[string]*Copy
	if s.Agent.keepsAll && len(g.Copies) > 1 {
		firstOfFile = map[string]*Copy{}
	}
	for _, c := range g.Copies {
		if c.Status != Active {
			continue
		}
		if first := firstOfFile[c.real]; first != nil {
			c.Status, c.ShadowedBy = Shadowed, first
			continue
		} else if firstOfFile != nil {
			firstOfFile[c.real] = c
		}
		g.Winner = c
	}
	if g.Winner == nil || len(g.Copies) == 1 || s.Agent.keepsAll {
		return
	}
	var previous *Copy
	afterWinner := false
	for _, c := range g.Copies {
		if c.Status == Active && c != g.Winner {
			c.Status, c.ShadowedBy = Shadowed, g.Winner
		}
		switch {
		case s.library.VerdictsOnly:
		case c.fate == Active:
			s.lintOverride(previous, c)
			previous, afterWinner = c, c == g.Winner
		case afterWinner && !c.nested && !c.SameFile(g.Winner) && (c.fate == Dropped || c.Source > g.Winner.Source):
			c.merged = append(c.merged, finding(rules.BrokenOverride, c.Path, c.findings[0].Line,
				fmt.Sprintf("%s is %s, so %s is live", s.Place(c), c.Status, s.Place(g.Winner)),
				fmt.Sprintf("Delete it, or mend it so that it wins: %s.", c.findings[0].Message)))
		}
	}
}

// Place names a copy briefly, by its source's label and its folder.
func (s *Snapshot) Place(c *Copy) string {
	inside := strings.TrimSuffix(c.Relative, "/"+skillFile)
	return s.Sources[c.Source].Label + "/" + inside
}

// lintOverride compares a valid copy with the valid one before it.
func (s *Snapshot) lintOverride(loser, winner *Copy) {
	switch {
	case loser == nil || loser.SameFile(winner):
	case loser.Source == winner.Source:
		outcome := "this one wins because it sorts later"
		if s.Agent.unordered {
			outcome = "either may win"
		}
		extra := winner
		if winner.folder == winner.Name {
			extra = loser
		}
		winner.merged = append(winner.merged, finding(rules.DuplicateInSource, winner.Path, winner.nameLine,
			fmt.Sprintf("the folder %s in this source has the name %s too, and %s", quoted(path.Dir(loser.Relative)), quoted(winner.Name), outcome),
			fmt.Sprintf("Move %s out of the source, or give it a name of its own.", quoted(path.Dir(extra.Relative)))))
	case loser.SHA256 == winner.SHA256:
		winner.merged = append(winner.merged, finding(rules.IdenticalOverride, winner.Path, 0,
			"it overrides "+s.Place(loser)+" with the same SKILL.md", rules.IdenticalOverride.Remedy()))
	}
}

// list puts each winner where the first valid copy of its name stood.
func (s *Snapshot) list() {
	s.Listed = make([]*Copy, 0, len(s.Groups))
	placed := map[*Copy]bool{}
	for i := range s.Copies {
		c := &s.Copies[i]
		s.Sources[c.Source].add(c.Status)
		listed := c
		switch {
		case c.Status == Shadowed && !s.Agent.keepsAll && !placed[c.ShadowedBy]:
			listed, placed[c.ShadowedBy] = c.ShadowedBy, true
		case c.Status != Active || placed[c]:
			continue
		}
		if !listed.Hidden {
			s.Listed = append(s.Listed, listed)
		}
	}
	if s.Agent.listsByScope {
		slices.SortStableFunc(s.Listed, func(a, b *Copy) int {
			return cmp.Or(s.Sources[a.Source].scope-s.Sources[b.Source].scope, strings.Compare(a.Name, b.Name), strings.Compare(a.Path, b.Path))
		})
	}
}

func (s *Snapshot) lintLookalikes() {
	odd := map[string]*Copy{}
	for i := range s.Groups {
		c := s.Groups[i].Winner
		if c == nil || c.folded == c.Name {
			continue
		}
		twin := odd[c.folded]
		if plain := s.Group(c.folded); plain != nil && plain.Winner != nil {
			twin = plain.Winner
		}
		if odd[c.folded] = c; twin != nil {
			c.merged = append(c.merged, finding(rules.LookalikeName, c.Path, c.nameLine,
				fmt.Sprintf("%s differs from %s (%s) only by case or Unicode form, so both are listed", quoted(c.Name), quoted(twin.Name), s.Place(twin)),
				"To override it, write:\nname: "+twin.Name))
		}
	}
}
