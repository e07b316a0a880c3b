package loader

import (
	"fmt"
	"slices"
	"strings"

	"github.com/skillscope/skillscope/loader/internal/agent"
	"github.com/skillscope/skillscope/loader/internal/chars"
	"github.com/skillscope/skillscope/loader/internal/lint"
	"github.com/skillscope/skillscope/loader/rules"
)

// Subagent is a helper of the agent's that a file defines.
type Subagent = agent.Subagent

// For is the plan as one of its Subagents has it.
func (p Plan) For(subagent *Subagent) Plan {
	p.subagent = subagent
	return p
}

// Subagents are those of the plan. The snapshot of a sub-agent has none.
func (s *Snapshot) Subagents() []Subagent {
	if s.library.Plan.subagent != nil {
		return nil
	}
	return s.library.Plan.Subagents
}

// For is the same files as a sub-agent is given them. It does no I/O.
func (s *Snapshot) For(subagent *Subagent) *Snapshot {
	library := *s.library
	library.Plan = library.Plan.For(subagent)
	return merge(&library, s.layers)
}

// RestrictionIn says why a sub-agent's listing lacks an active copy. It is nil if only a budget could keep it out.
func (c *Copy) RestrictionIn(subagent *Subagent) *Restriction {
	if r := subagent.Restriction(&c.kept); r.KeepsBack() {
		return r
	}
	return nil
}

// PreloadsOf are the skills whose bodies are in a sub-agent's first request.
func (s *Snapshot) PreloadsOf(subagent *Subagent) (copies []*Copy) {
	for _, name := range subagent.Preloads {
		if c := s.named(name.Value); c != nil && mayPreload(subagent, c) && !slices.Contains(copies, c) {
			copies = append(copies, c)
		}
	}
	return copies
}

// Preloads is PreloadsOf the sub-agent that the snapshot is for, if any.
func (s *Snapshot) Preloads() []*Copy {
	if subagent := s.library.Plan.subagent; subagent != nil {
		return s.PreloadsOf(subagent)
	}
	return nil
}

func mayPreload(subagent *Subagent, c *Copy) bool {
	r := c.kept.Judged
	return c.Status == Active && (!r.KeepsBack() || subagent.PreloadsAny && r.Path == "" && !r.Placeless)
}

// named finds a skill as a sub-agent names it: by its name, by its second name, or without its plugin's.
func (s *Snapshot) named(name string) *Copy {
	if group := s.Group(name); group != nil {
		return group.Lead()
	}
	for i := range s.Groups {
		if c := s.Groups[i].Lead(); c.kept.Alias == name || strings.HasSuffix(c.Name, ":"+name) {
			return c
		}
	}
	return nil
}

// checkPreloads reports each skill that a sub-agent's definition names and that the sub-agent will not get.
func (s *Snapshot) checkPreloads() {
	subagents := s.Subagents()
	if own := s.library.Plan.subagent; own != nil {
		subagents = []Subagent{*own}
	}
	for i := range subagents {
		for _, name := range subagents[i].Preloads {
			c := s.named(name.Value)
			isBundled := slices.ContainsFunc(s.Bundled, func(b Bundled) bool { return b.Name == name.Value })
			if c == nil && isBundled || c != nil && mayPreload(&subagents[i], c) {
				continue
			}
			cause, fix := s.whyNotPreloaded(name.Value, c)
			d := lint.New(rules.SubagentSkill, name.Path, name.Line,
				fmt.Sprintf("the sub-agent %s names the skill %s, and starts without it: %s",
					chars.Quoted(subagents[i].Name), chars.Quoted(name.Value), cause), fix)
			d.Subject = name.Value
			s.overall = append(slices.Clip(s.overall), d)
		}
	}
}

func (s *Snapshot) whyNotPreloaded(name string, c *Copy) (cause, fix string) {
	const drop = "Take the name out of its skills"
	switch near := s.Nearest(name); {
	case c == nil && near != nil:
		return "no skill has that name", "Correct the name. The nearest is " + chars.Quoted(near[0]) + "."
	case c == nil:
		return "no skill has that name", drop + ", or add the skill."
	case c.Status != Active:
		return s.Place(c) + " is " + string(c.Status), drop + ", or mend that file."
	}
	return c.kept.Judged.Message, drop + ", or let the model have the skill."
}
