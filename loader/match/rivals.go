package match

import (
	"cmp"
	"math"
	"slices"

	"github.com/skillscope/skillscope/loader"
)

// The search for rivals does a bounded amount for each skill, however large the library.
const (
	rarestTerms    = 12
	mostHolders    = 48
	mostWeighed    = 24
	mostSeparating = 4
	// leastLikeness is that of a skill worth naming as a rival.
	leastLikeness = 0.2
)

// Close is the likeness from which two skills are likely to draw the same requests.
const Close = 0.5

// Rival is a skill that competes with another for requests.
type Rival struct {
	Skill *loader.Copy
	// Likeness is the cosine of their words, weighted by rarity: from 0 to 1.
	Likeness float64
	// Own are the most telling words that only the other skill has, and Theirs those that only this one has.
	Own, Theirs []string

	position int32
}

// Position is the place of a skill in the listing, or -1.
func (x *Index) Position(c *loader.Copy) int { return slices.Index(x.skills, c) }

// vectors has each skill's distinct terms, the rarest first, and what it takes to weigh them.
type vectors struct {
	terms [][]term
	// squares has each term's rarity squared, and lengths the root of their sum for each skill.
	squares, lengths []float32
}

func (x *Index) newVectors() *vectors {
	v := &vectors{make([][]term, len(x.skills)), make([]float32, len(x.stems)), make([]float32, len(x.skills))}
	byRarity := make([]term, len(x.stems))
	for t := range byRarity {
		byRarity[t], v.squares[t] = term(t), x.rarity(term(t))*x.rarity(term(t))
	}
	slices.SortStableFunc(byRarity, func(a, b term) int { return len(x.postings[a]) - len(x.postings[b]) })
	for skill, text := range x.texts {
		v.terms[skill] = make([]term, 0, len(text))
	}
	for _, t := range byRarity {
		for _, p := range x.postings[t] {
			v.terms[p.skill] = append(v.terms[p.skill], t)
			v.lengths[p.skill] += v.squares[t]
		}
	}
	for skill, sum := range v.lengths {
		v.lengths[skill] = float32(math.Sqrt(float64(sum)))
	}
	return v
}

// RivalsOf gives the three nearest competitors of a skill, or none if the index lacks it.
func (x *Index) RivalsOf(c *loader.Copy) []Rival {
	if position := x.Position(c); position >= 0 {
		return x.Rivals(position, 3)
	}
	return nil
}

// Rivals gives the nearest competitors of the skill at a place in the listing.
func (x *Index) Rivals(position, limit int) (rivals []Rival) {
	self := int32(position)
	for _, near := range x.newSearch().near(self, leastLikeness) {
		rivals = append(rivals, Rival{Skill: x.skills[near.skill], Likeness: float64(near.score), position: near.skill})
	}
	slices.SortStableFunc(rivals, func(a, b Rival) int { return cmp.Compare(b.Likeness, a.Likeness) })
	rivals = rivals[:min(len(rivals), limit)]
	for i := range rivals {
		r := &rivals[i]
		r.Own, r.Theirs = x.separating(self, r.position), x.separating(r.position, self)
	}
	return rivals
}

// search has the room for finding one skill's rivals after another's.
type search struct {
	*Index
	*vectors
	// shared has a score for each skill in met, and own the squares of one skill's terms. Both are otherwise zero.
	shared, own []float32
	met         []int32
	best        []scored
}

func (x *Index) newSearch() *search {
	return &search{Index: x, vectors: x.vectors(), shared: make([]float32, len(x.skills)),
		own: make([]float32, len(x.stems))}
}

// near gives the skills that are at least so like one, with their likeness. The next call overwrites the result.
func (s *search) near(self int32, least float32) []scored {
	terms := s.vectors.terms[self]
	s.meet(self, terms)
	for _, t := range terms {
		s.own[t] = s.squares[t]
	}
	found := s.best[:0]
	for _, candidate := range s.best {
		var both float32
		for _, t := range s.vectors.terms[candidate.skill] {
			both += s.own[t]
		}
		if likeness := both / (s.lengths[self] * s.lengths[candidate.skill]); likeness >= least {
			found = append(found, scored{candidate.skill, min(likeness, 1)})
		}
	}
	for _, t := range terms {
		s.own[t] = 0
	}
	return found
}

// meet fills best with the skills that share most of the rarest terms. Of a common term's holders, it takes those
// nearest in the listing.
func (s *search) meet(self int32, terms []term) {
	s.met, s.best = s.met[:0], s.best[:0]
	for len(terms) > 0 && len(s.postings[terms[0]]) == 1 {
		terms = terms[1:]
	}
	for _, t := range terms[:min(len(terms), rarestTerms)] {
		holders := s.postings[t]
		if len(holders) > mostHolders {
			at, _ := slices.BinarySearchFunc(holders, self, bySkill)
			holders = holders[max(min(at-mostHolders/2, len(holders)-mostHolders), 0):][:mostHolders]
		}
		for _, p := range holders {
			if s.shared[p.skill] == 0 {
				s.met = append(s.met, p.skill)
			}
			s.shared[p.skill] += s.squares[t]
		}
	}
	for _, skill := range s.met {
		next := scored{skill, s.shared[skill]}
		s.shared[skill] = 0
		if skill == self || len(s.best) == mostWeighed &&
			byScore(next, s.best[mostWeighed-1]) > 0 {
			continue
		}
		at, _ := slices.BinarySearchFunc(s.best, next, byScore)
		s.best = slices.Insert(s.best[:min(len(s.best), mostWeighed-1)], at, next)
	}
}

func (x *Index) likeness(a, b int32) float64 {
	v := x.vectors()
	var both float32
	for _, t := range v.terms[a] {
		if _, isShared := slices.BinarySearchFunc(x.postings[t], b, bySkill); isShared {
			both += v.squares[t]
		}
	}
	return float64(min(both/(v.lengths[a]*v.lengths[b]), 1))
}

// separating gives the rarest words of one skill that another lacks, as they were written.
func (x *Index) separating(skill, other int32) (words []string) {
	var only []term
	for _, t := range x.texts[skill] {
		if t == nameEnd {
			continue
		}
		if _, isShared := slices.BinarySearchFunc(x.postings[t], other, bySkill); !isShared &&
			!slices.Contains(only, t) {
			only = append(only, t)
		}
	}
	slices.SortStableFunc(only, func(a, b term) int { return len(x.postings[a]) - len(x.postings[b]) })
	only = only[:min(len(only), mostSeparating)]
	words = make([]string, len(only))
	eachWord(x.skills[skill].Name+" "+x.description(x.skills[skill]), func(word string) {
		for i, t := range only {
			if words[i] == "" && (word[0] == x.stems[t][0] || !isASCII(word)) && stem(word) == x.stems[t] {
				words[i] = word
			}
		}
	})
	return words
}
