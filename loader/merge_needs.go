package loader

import (
	"cmp"
	"slices"
	"strings"

	"github.com/skillscope/skillscope/loader/internal/lint"
	"github.com/skillscope/skillscope/loader/rules"
)

// checkNeeds reports the instructions that send the model to a skill which it cannot have.
func (s *Snapshot) checkNeeds(builtIn map[string]string) {
	var byName map[string][]*Copy
	for i := range s.Copies {
		c := &s.Copies[i]
		if c.needs == nil || c.Status != Active || c.State() == StateOff {
			continue
		}
		if byName == nil {
			byName = s.byEveryName()
		}
		for _, need := range c.needs {
			// A skill for several agents may write the name of its plugin, which only some of them put before it.
			_, short, _ := strings.Cut(need.Name, ":")
			named := byName[need.Name]
			if named == nil {
				named = byName[short]
			}
			isOwn := builtIn[need.Name] != "" || slices.Contains(named, c) ||
				slices.ContainsFunc(s.Subagents(), func(a Subagent) bool { return a.Name == need.Name })
			if state, fix := unmet(need, named); state != "" && !isOwn {
				lint.NeedsSkill(s.checked(c, 0), need, state, cmp.Or(fix, rules.NeedsSkill.Remedy()))
			}
		}
	}
}

// byEveryName has each copy under its name, with and without its plugin's, its alias and its folder.
func (s *Snapshot) byEveryName() map[string][]*Copy {
	byName := make(map[string][]*Copy, len(s.Copies))
	for i := range s.Copies {
		c := &s.Copies[i]
		short := c.Name[strings.LastIndexByte(c.Name, ':')+1:]
		for _, name := range slices.Compact([]string{c.Name, short, c.Folder(), c.Alias()}) {
			if name != "" {
				byName[name] = append(byName[name], c)
			}
		}
	}
	return byName
}

// unmet says what is wrong with the skill that is needed, given the copies that have its name; or "".
func unmet(need lint.Need, named []*Copy) (state, fix string) {
	isUsable := func(c *Copy) bool {
		r := c.Restriction()
		return c.Status == Active && (r.Outcome != Hidden || r.OverBudget) && c.Refusal() == nil
	}
	switch {
	case named == nil && need.IsSure:
		return "is not in this library", "Install that skill too, or stop naming it."
	case named == nil, need.IsPath, slices.ContainsFunc(named, isUsable):
		return "", ""
	}
	for _, c := range named {
		if r := cmp.Or(c.Refusal(), c.restriction); c.Status == Active {
			return "is kept from the model: " + r.Message, "Let the model have " + c.Name + ", or stop naming it."
		}
	}
	return "does not load", "Mend that skill. Its own finding says how."
}
