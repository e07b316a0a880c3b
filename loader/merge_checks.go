package loader

import (
	"path"
	"slices"
	"strings"

	"github.com/skillscope/skillscope/loader/internal/agent"
	"github.com/skillscope/skillscope/loader/internal/lint"
	"github.com/skillscope/skillscope/loader/internal/walk"
)

// checkAcrossCopies runs the checks that look at more than one file.
func (s *Snapshot) checkAcrossCopies(catalog *agent.Catalog, resolution agent.Resolution) {
	if resolution.Overrides {
		s.checkNamesakes(resolution.Unordered)
	}
	s.checkListedTwice()
	s.checkPreloads()
	s.checkLookalikes()
	s.checkDescriptions()
	s.checkBuiltIn(resolution.BuiltIn)
	s.checkNeeds(resolution.BuiltIn)
	s.foldCollections()
	s.leaveToOwners()
	if overBudget := lint.OverBudget(catalog, resolution.Budget); overBudget != nil {
		s.overall = append(slices.Clip(s.overall), *overBudget)
	}
}

func (s *Snapshot) checked(c *Copy, order int) lint.Copy {
	return lint.Copy{
		Skill: &c.kept, Content: c.content, Source: c.Source, Order: order, Place: s.Place(c), Status: string(c.Status),
		Loads: c.verdict == Active, Wins: c.Status == Active, Opened: c.verdict != Ignored, Nested: c.nested,
		IsParked: c.isParked,
		Own:      c.diagnostics, Found: &c.ofPlace,
	}
}

func (s *Snapshot) checkNamesakes(unordered bool) {
	namesakes := lint.Namesakes{Race: unordered}
	for i := range s.Groups {
		group := &s.Groups[i]
		if group.Winner == nil || len(group.Copies) == 1 {
			continue
		}
		namesakes.Copies = namesakes.Copies[:0]
		for order, c := range group.Copies {
			namesakes.Copies = append(namesakes.Copies, s.checked(c, order))
		}
		namesakes.Run()
		if s.Agent.Trust == Modelled {
			for _, c := range group.Copies {
				lint.Assume(c.ofPlace)
			}
		}
	}
}

// checkListedTwice reports a name that is listed twice, a name whose winner is left to chance, and a listed skill that
// lies inside another listed skill.
func (s *Snapshot) checkListedTwice() {
	var folders map[string]*Copy
	for _, c := range s.Listed {
		for _, other := range s.Group(c.Name).Copies {
			isRival := other.ShadowedBy == c && c.race && other.Source != c.Source && other.content != c.content
			if isRival || other != c && other.Outcome().IsInPrompt() && c == s.Group(c.Name).Winner {
				lint.ListedTwice(s.checked(c, 0), s.checked(other, 0))
				break
			}
		}
		if strings.Count(c.Relative, "/") < 2 {
			continue
		}
		if folders == nil {
			folders = map[string]*Copy{}
			for _, one := range s.Listed {
				folders[one.Dir()] = one
			}
		}
		for dir := path.Dir(c.Dir()); len(dir) > len(c.Path)-len(c.Relative); dir = path.Dir(dir) {
			if outer := folders[dir]; outer != nil && path.Base(outer.Path) == walk.SkillFile {
				lint.ListedWithin(s.checked(c, 0), s.checked(outer, 0))
				break
			}
		}
	}
}

func (s *Snapshot) checkLookalikes() {
	unusual := map[string]*Copy{}
	for i := range s.Groups {
		c := s.Groups[i].Winner
		if c == nil || c.folded == c.Name {
			continue
		}
		twin := unusual[c.folded]
		if plain := s.Group(c.folded); plain != nil && plain.Winner != nil {
			twin = plain.Winner
		}
		unusual[c.folded] = c
		if twin != nil {
			lint.Lookalike(s.checked(c, 0), s.checked(twin, 0))
		}
	}
}

func (s *Snapshot) checkDescriptions() {
	first, groups := make(map[uint64]*Copy, len(s.Listed)), map[*Copy][]*Copy{}
	for _, c := range s.Listed {
		gist := c.gist
		if listed := c.ListedDescription(); listed != c.Description {
			gist = lint.Gist(listed)
		}
		if lead := first[gist]; lead == nil {
			first[gist] = c
		} else if gist != 0 && c.Name != lead.Name {
			groups[lead] = append(groups[lead], c)
		}
	}
	for lead, others := range groups {
		// A placeholder has its own finding, and a listing cut to a few words has over-budget.
		const fewWords = 30
		isCut := lead.Restriction().OverBudget
		if lint.IsPlaceholder(lead.Description) || isCut && len(lead.ListedDescription()) < fewWords {
			continue
		}
		copies := []lint.Copy{s.checked(lead, 0)}
		for _, c := range others {
			copies = append(copies, s.checked(c, 0))
		}
		lint.SameDescription(copies, isCut)
	}
}

func (s *Snapshot) checkBuiltIn(builtIn map[string]string) {
	for name, what := range builtIn {
		if group := s.Group(name); group != nil && group.Winner != nil && group.Winner.State() != StateOff {
			lint.ReplacesBuiltIn(s.checked(group.Winner, 0), s.Agent.Title, what)
		}
	}
}

// leaveToOwners rewords the findings of a copy's place, as newSkill has those of its file.
func (s *Snapshot) leaveToOwners() {
	for i := range s.Copies {
		lint.LeaveToOwner(s.Copies[i].ofPlace, s.Sources[s.Copies[i].Source].Source)
	}
}
