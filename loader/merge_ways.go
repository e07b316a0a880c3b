package loader

import "slices"

// keepOneWay removes duplicate copies that arise when an agent's own folders reach one file by two paths, for example
// where .claude/skills is a link to .agents/skills. Sources that the user named keep every copy, because the user wants
// to see what their order does.
func (s *Snapshot) keepOneWay() {
	isSecond := map[*Copy]bool{}
	for i := range s.Groups {
		var first *Copy
		for _, c := range s.Groups[i].Copies {
			switch {
			case s.Sources[c.Source].Role == nil:
			case c.Status == Shadowed && c.SameFile(c.ShadowedBy) && c.Name == c.ShadowedBy.Name,
				first != nil && c.Status == first.Status && c.SameFile(first):
				isSecond[c] = true
			case c.Status != Active:
				first = c
			}
		}
	}
	if len(isSecond) > 0 {
		s.remove(isSecond)
	}
}

// remove takes out copies that are not listed, and points all that refers to the others at their new places.
func (s *Snapshot) remove(gone map[*Copy]bool) {
	kept, moved := make([]Copy, 0, len(s.Copies)-len(gone)), make(map[*Copy]*Copy, len(s.Copies))
	for i := range s.Copies {
		if c := &s.Copies[i]; !gone[c] {
			kept = append(kept, *c)
			moved[c] = &kept[len(kept)-1]
		} else {
			s.SecondWays = append(s.SecondWays, c.Path)
		}
	}
	move := func(copies []*Copy) []*Copy {
		for i, c := range copies {
			copies[i] = moved[c]
		}
		return slices.DeleteFunc(copies, func(c *Copy) bool { return c == nil })
	}
	for i := range kept {
		kept[i].ShadowedBy = moved[kept[i].ShadowedBy]
	}
	for i := range s.Groups {
		s.Groups[i].Copies, s.Groups[i].Winner = move(s.Groups[i].Copies), moved[s.Groups[i].Winner]
	}
	s.Copies, s.Listed = kept, move(s.Listed)
}
