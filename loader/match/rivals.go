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

func (x *Index) distinct(skill int32) []term {
	return slices.Compact(slices.Sorted(slices.Values(x.texts[skill])))[1:] // without nameEnd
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
	own := x.distinct(self)
	for _, candidate := range x.candidates(self, own) {
		if likeness := x.likeness(own, x.distinct(candidate.skill)); likeness >= leastLikeness {
			rivals = append(rivals,
				Rival{Skill: x.skills[candidate.skill], Likeness: likeness, position: candidate.skill})
		}
	}
	slices.SortStableFunc(rivals, func(a, b Rival) int { return cmp.Compare(b.Likeness, a.Likeness) })
	rivals = rivals[:min(len(rivals), limit)]
	for i := range rivals {
		r := &rivals[i]
		r.Own, r.Theirs = x.separating(self, r.position), x.separating(r.position, self)
	}
	return rivals
}

// candidates share the skill's rarest terms. Of a common term's holders, it takes those nearest in the listing.
func (x *Index) candidates(self int32, own []term) []scored {
	shared := slices.DeleteFunc(slices.Clone(own), func(t term) bool { return len(x.postings[t]) == 1 })
	slices.SortStableFunc(shared, func(a, b term) int { return len(x.postings[a]) - len(x.postings[b]) })
	scores := map[int32]float32{}
	for _, t := range shared[:min(len(shared), rarestTerms)] {
		holders, rarity := x.postings[t], x.rarity(t)
		at, _ := slices.BinarySearchFunc(holders, self, bySkill)
		first := max(min(at-mostHolders/2, len(holders)-mostHolders), 0)
		for _, p := range holders[first:min(first+mostHolders, len(holders))] {
			scores[p.skill] += rarity * rarity
		}
	}
	all := make([]scored, 0, len(scores))
	for skill, score := range scores {
		if skill != self {
			all = append(all, scored{skill, score})
		}
	}
	slices.SortFunc(all, byScore)
	return all[:min(len(all), mostWeighed)]
}

func (x *Index) likeness(a, b []term) float64 {
	var both, first, second float64
	for _, t := range a {
		square := float64(x.rarity(t) * x.rarity(t))
		if _, isShared := slices.BinarySearch(b, t); isShared {
			both += square
		}
		first += square
	}
	for _, t := range b {
		second += float64(x.rarity(t) * x.rarity(t))
	}
	return both / math.Sqrt(first*second)
}

// separating gives the rarest words of one skill that another lacks, as they were written.
func (x *Index) separating(skill, other int32) (words []string) {
	var only []term
	theirs := x.distinct(other)
	for _, t := range x.texts[skill] {
		if _, isShared := slices.BinarySearch(theirs, t); !isShared && t != nameEnd && !slices.Contains(only, t) {
			only = append(only, t)
		}
	}
	slices.SortStableFunc(only, func(a, b term) int { return len(x.postings[a]) - len(x.postings[b]) })
	only = only[:min(len(only), mostSeparating)]
	words = make([]string, len(only))
	eachWord(x.skills[skill].Name+" "+x.skills[skill].ListedDescription(), func(word string) {
		for i, t := range only {
			if words[i] == "" && (word[0] == x.stems[t][0] || !isASCII(word)) && stem(word) == x.stems[t] {
				words[i] = word
			}
		}
	})
	return words
}
