package match

import (
	"slices"
	"unicode/utf8"

	"github.com/skillscope/skillscope/loader"
)

// Standing is how one skill fares for a request.
type Standing struct {
	// Place counts from 1. It is 0 for a skill that has no word of the request, or is not among the first hundred.
	Place int
	// Ahead are the skills that beat it, the likeliest first.
	Ahead []Match
	// Has and Lacks divide the words of the request that say something, by whether the skill's listed text has them.
	Has, Lacks []string
	// IsChosen is true if Choice gives the skill.
	IsChosen bool
}

// StandingOf ranks the skill that is listed under a copy's name.
func (x *Index) StandingOf(c *loader.Copy, request string) Standing {
	s := Standing{Ahead: x.Rank(request, rescored)}
	if at := slices.IndexFunc(s.Ahead, func(m Match) bool { return m.Skill.Name == c.Name }); at >= 0 {
		s.Place, s.Ahead = at+1, s.Ahead[:at]
	}
	s.IsChosen = s.Place == 1 && x.Choice(request) != nil
	var terms []term
	if at := slices.IndexFunc(x.skills, func(listed *loader.Copy) bool { return listed.Name == c.Name }); at >= 0 {
		terms = x.texts[at]
	}
	eachWord(request, func(word string) {
		// In a script without spaces, each character also comes as part of a pair.
		isFragment := utf8.RuneCountInString(word) == 1 && !isASCII(word)
		if stem(word) == "" || isFragment || len(s.Has)+len(s.Lacks) == mostWords ||
			slices.Contains(s.Has, word) || slices.Contains(s.Lacks, word) {
			return
		}
		own, isKnown := x.terms[stem(word)]
		isItsTerm := func(t term) bool { return slices.Contains(terms, t) }
		if isKnown && isItsTerm(own) || slices.ContainsFunc(x.related(stem(word)), isItsTerm) {
			s.Has = append(s.Has, word)
		} else {
			s.Lacks = append(s.Lacks, word)
		}
	})
	return s
}
