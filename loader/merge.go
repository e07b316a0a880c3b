package loader

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/skillscope/skillscope/loader/internal/agent"
	"github.com/skillscope/skillscope/loader/internal/fault"
	"github.com/skillscope/skillscope/loader/internal/lint"
)

// merge builds a snapshot from the layers, and lets the agent choose between copies of a name. It does no I/O, and
// leaves the layers unchanged.
func merge(library *Library, layers []*layer) *Snapshot {
	s := &Snapshot{Agent: library.Agent, library: library, layers: layers, overall: library.Plan.diagnostics}
	s.overall = append(slices.Clip(s.overall), asDiagnostics(library.Findings)...)
	slots := 0
	for _, l := range layers {
		slots += len(l.slots)
	}
	s.Copies = make([]Copy, 0, slots)
	for i, l := range layers {
		s.addLayer(i, l)
	}
	giveTitles(s.Sources)
	s.dropFalseStrays()
	catalog := s.group()
	resolver := library.behaviour()
	if subagent := library.Plan.subagent; subagent != nil {
		resolver = cmp.Or(subagent.Configured, resolver)
		for i := range catalog.Candidates {
			catalog.Candidates[i].Restriction = subagent.Restriction(catalog.Candidates[i].Skill)
		}
	}
	resolution := resolver.Resolve(catalog)
	s.apply(catalog, resolution)
	if !library.VerdictsOnly {
		s.checkAcrossCopies(catalog, resolution)
	}
	return s
}

func (s *Snapshot) addLayer(index int, l *layer) {
	state := SourceState{
		Source: l.source, Error: l.problem, Missing: l.missing,
		Children: len(l.slots), diagnostics: slices.Clip(l.diagnostics),
	}
	state.Label = agent.Label(l.source)
	state.PromptLabel = state.Label
	if labeller, ok := s.library.behaviour().(agent.Labeller); ok {
		state.PromptLabel = labeller.Label(l.source)
	}
	for i := range l.slots {
		read := l.slots[i].read.Load()
		if read == nil {
			continue
		}
		state.Read++
		state.diagnostics = append(state.diagnostics, read.gaps...)
		for _, skill := range read.skills {
			s.Copies = append(s.Copies, Copy{
				Skill: skill, Source: index, Status: skill.verdict, slot: &l.slots[i], restriction: skill.kept.Judged,
			})
		}
	}
	switch failure := l.failure.Load(); {
	case failure != nil:
		state.markIncomplete(*failure)
		s.Warnings = append(s.Warnings, agent.LoadWarning(l.source.Path, state.Error))
	case l.warning != "":
		s.Warnings = append(s.Warnings, l.warning)
	}
	state.Loading = !state.Incomplete && (l.unlisted || state.Read < state.Children)
	s.Sources = append(s.Sources, state)
}

func (state *SourceState) markIncomplete(failure error) {
	state.Incomplete = true
	state.Error = failure.Error()
	if errors.Is(failure, context.Canceled) {
		state.Error = "cancelled"
	}
	incomplete := fault.Fault{Effect: fault.Unknown, Cause: fault.SourceIncomplete{Reason: state.Error}}
	state.diagnostics = append(slices.Clip(state.diagnostics), lint.Source(state.Path, incomplete))
}

// dropFalseStrays removes each ignored copy whose file the agent does open by another path, through a second source or
// a link.
func (s *Snapshot) dropFalseStrays() {
	isStray := func(c Copy) bool { return c.Status == Ignored }
	opened := map[string]bool{}
	for _, c := range s.Copies {
		if isStray(c) {
			opened[c.RealPath()] = false
		}
	}
	if len(opened) == 0 {
		return
	}
	for _, c := range s.Copies {
		if _, isWanted := opened[c.RealPath()]; isWanted && c.Status != Ignored {
			opened[c.RealPath()] = true
		}
	}
	s.Copies = slices.DeleteFunc(s.Copies, func(c Copy) bool { return isStray(c) && opened[c.RealPath()] })
}

// group sorts the copies by name, and returns the valid ones for the agent to decide between.
func (s *Snapshot) group() *agent.Catalog {
	catalog := &agent.Catalog{
		Candidates: make([]agent.Candidate, 0, len(s.Copies)), ContextWindow: s.library.Plan.contextWindow,
	}
	for _, l := range s.layers {
		catalog.Sources = append(catalog.Sources, l.source)
	}
	s.byName = make(map[string]int, len(s.Copies))
	s.Groups = make([]Group, 0, len(s.Copies))
	// Most names have one copy, so their slices share one allocation.
	singles := make([]*Copy, len(s.Copies))
	for i := range s.Copies {
		c := &s.Copies[i]
		at, seen := s.byName[c.Name]
		if seen {
			s.Groups[at].Copies = append(s.Groups[at].Copies, c)
		} else {
			at = len(s.Groups)
			s.byName[c.Name] = at
			singles[i] = c
			s.Groups = append(s.Groups, Group{Name: c.Name, Copies: singles[i : i+1 : i+1]})
		}
		if c.Status == Active {
			catalog.Candidates = append(catalog.Candidates, agent.Candidate{
				Skill: &c.kept, Source: int32(c.Source), Group: int32(at), Index: int32(i), Restriction: c.kept.Judged,
			})
		}
	}
	catalog.Names = len(s.Groups)
	return catalog
}

func (s *Snapshot) apply(catalog *agent.Catalog, resolution agent.Resolution) {
	s.uncut = map[*Skill]string{}
	for i := range catalog.Candidates {
		candidate := &catalog.Candidates[i]
		c := &s.Copies[candidate.Index]
		c.restriction, c.entry, c.race = candidate.Restriction, candidate.Entry, candidate.Race
		if candidate.Uncut != "" {
			s.uncut[c.Skill] = candidate.Uncut
		}
		if winner := candidate.ShadowedBy; winner != nil {
			c.Status, c.ShadowedBy = Shadowed, &s.Copies[winner.Index]
			continue
		}
		group := &s.Groups[candidate.Group]
		if group.Winner == nil || !c.restriction.KeepsBack() || group.Winner.restriction.KeepsBack() {
			group.Winner = c
		}
	}
	s.Listed = make([]*Copy, len(resolution.Listed))
	for i, candidate := range resolution.Listed {
		s.Listed[i] = &s.Copies[candidate.Index]
	}
	s.keepOneWay()
	for i := range s.Copies {
		s.Sources[s.Copies[i].Source].add(s.Copies[i].Status)
	}
	if subagent := s.library.Plan.subagent; subagent == nil || subagent.NoListing.Outcome == "" {
		s.Bundled = resolution.Bundled
	}
	s.Preface, s.Postscript = resolution.Preface, resolution.Postscript
	s.Unread = slices.Concat(resolution.Unexamined, s.library.Plan.unexamined, s.library.Unexamined)
	if s.Agent.HasFolders() && s.library.Plan.agent == "" {
		s.Unread = slices.Insert(s.Unread, 0, "its settings")
	}
	s.Unexamined = slices.Concat(s.Unread, s.Agent.unexamined)
	s.Budget, s.Overrides = resolution.Budget, resolution.Overrides
}
