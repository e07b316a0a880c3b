package report

import (
	"cmp"
	"fmt"

	"github.com/skillscope/skillscope/ui/internal/explain"
	"github.com/skillscope/skillscope/ui/internal/term/text"
)

// outranked is for a skill that the model would likely not pick for the user's request.
func (w Writer) outranked(e *explain.Explanation) *diagnosis {
	s := e.Standing
	if s == nil || s.IsChosen {
		return nil
	}
	d := &diagnosis{mark: "!", cause: "is listed by " + agentOf(e) + ", but ", path: e.Group.Winner.Path}
	switch {
	case s.Place == 1:
		d.cause += "its description has only one word of this request, " + MatchedWords(s.Has)
	case s.Place > 1:
		d.cause += fmt.Sprintf("it is number %d for this request, behind %s", s.Place, Name(s.Ahead[0].Skill.Name))
	case len(s.Has) > 0 && len(s.Ahead) > 0:
		d.cause += "it is far down for this request, behind " + Name(s.Ahead[0].Skill.Name)
	case len(s.Ahead) > 0:
		d.cause += "its description has no word of this request, which goes to " + Name(s.Ahead[0].Skill.Name)
	default:
		d.cause += "its description has no word of this request"
	}
	switch {
	case len(s.Lacks) > 0:
		d.fix = "Add to its description the words that it lacks: " + MatchedWords(s.Lacks) + "."
	case len(s.Ahead) > 0:
		d.fix = "Say in its description what sets it apart from " + Name(s.Ahead[0].Skill.Name) + "."
	default:
		d.fix = "Name the skill in the request, or say more of what you want."
	}
	if e.EditCaveat != "" {
		d.fix += " Or name the skill in the request: " + e.EditCaveat + "."
	}
	return d
}

// forRequest shows where the skill ranks for the request, what beats it, and which words it lacks.
func (w Writer) forRequest(e *explain.Explanation) []string {
	const mostAhead = 3
	s := e.Standing
	if s == nil {
		return nil
	}
	place := "none"
	if s.Place > 0 {
		place = text.Number(s.Place)
	}
	lines := append(w.Heading("For this request"), w.Field("rank", place+w.Muted.Render("; "+Estimate)))
	label := "behind"
	for _, m := range s.Ahead[:min(len(s.Ahead), mostAhead)] {
		lines = append(lines, w.Field(label, Name(m.Skill.Name)+w.Muted.Render(", which has "+MatchedWords(m.Words))))
		label = ""
	}
	if winner := e.Group.Winner; winner == nil || !winner.Outcome().IsInPrompt() {
		return lines
	}
	return append(lines, w.Field("has", cmp.Or(MatchedWords(s.Has), "no word")),
		w.Field("lacks", cmp.Or(MatchedWords(s.Lacks), "no word")))
}
