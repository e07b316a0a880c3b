package match

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/skillscope/skillscope/loader"
)

const (
	// A word counts this much for another that it starts, or that starts it, as "postgres" does for "PostgreSQL".
	prefixWeight   = 0.7
	shortestPrefix = 5
	mostExtensions = 8
	// pairWeight is the share that two words earn again for standing together on both sides.
	pairWeight = 0.25
	// A request names its task first and its circumstances later, so a word counts half after so many others.
	halfWeightAt = 25
	// rescored is how many of the best are scored again, more closely.
	rescored  = 100
	mostWords = 400
)

// Match is a skill that has words of a request.
type Match struct {
	Skill *loader.Copy
	Score float64
	// Words are those of the request that it has, the most telling first.
	Words []string
}

// sought is one term that a word of the request stands for.
type sought struct {
	term   term
	word   string
	weight float32
}

type query struct {
	sought []sought
	words  int
	// pairs has the weight of each two terms that follow one another.
	pairs map[[2]term]float32
}

func (x *Index) parse(request string) query {
	q, position, previous := query{pairs: map[[2]term]float32{}}, float32(0), nameEnd
	seek := func(t term, word string, weight float32) {
		// A word that is said again counts a little more, and not twice.
		if at := slices.IndexFunc(q.sought, func(s sought) bool { return s.term == t }); at >= 0 {
			q.sought[at].weight = max(q.sought[at].weight, weight) + min(q.sought[at].weight, weight)/4
		} else {
			q.sought = append(q.sought, sought{t, word, weight})
		}
	}
	eachWord(request, func(word string) {
		root := stem(word)
		if root == "" || position > mostWords {
			return
		}
		weight := halfWeightAt / (halfWeightAt + position)
		position++
		if utf8.RuneCountInString(root) == 1 && !isASCII(root) {
			weight, position = weight/3, position-1
		}
		q.words++
		t, known := x.terms[root]
		if known {
			seek(t, word, weight*x.rarity(t))
		} else {
			t = nameEnd
		}
		if known && previous != nameEnd {
			q.pairs[[2]term{previous, t}] = pairWeight * weight * (x.rarity(previous) + x.rarity(t))
		}
		previous = t
		for _, related := range x.related(root) {
			rarity := x.rarity(related)
			if known {
				rarity = min(rarity, x.rarity(t))
			}
			seek(related, word, weight*rarity*prefixWeight)
		}
	})
	return q
}

func (x *Index) related(root string) (terms []term) {
	if len(root) < shortestPrefix || !isASCII(root) {
		return nil
	}
	for end := shortestPrefix; end < len(root); end++ {
		if t, known := x.terms[root[:end]]; known {
			terms = append(terms, t)
		}
	}
	all := x.alphabetical()
	at, _ := slices.BinarySearchFunc(all, root, func(t term, root string) int {
		return strings.Compare(x.stems[t], root)
	})
	for _, t := range all[at:min(at+mostExtensions, len(all))] {
		if x.stems[t] != root && strings.HasPrefix(x.stems[t], root) {
			terms = append(terms, t)
		}
	}
	return terms
}

type scored struct {
	skill int32
	score float32
}

func byScore(a, b scored) int {
	return cmp.Or(cmp.Compare(b.score, a.score), cmp.Compare(a.skill, b.skill))
}

// best keeps so many of the highest scores above 0.
func best(scores []float32, most int) (top []scored) {
	var floor float32
	for skill, score := range scores {
		if score <= floor {
			continue
		}
		top = append(top, scored{int32(skill), score})
		if len(top) == 2*most {
			slices.SortFunc(top, byScore)
			top, floor = top[:most], top[most-1].score
		}
	}
	slices.SortFunc(top, byScore)
	return top[:min(len(top), most)]
}

// Rank gives at most limit skills, the likeliest first. A skill with no word of the request is not among them.
func (x *Index) Rank(request string, limit int) []Match {
	q, scores := x.parse(request), make([]float32, len(x.skills))
	for _, s := range q.sought {
		for _, p := range x.postings[s.term] {
			scores[p.skill] += s.weight * p.weight
		}
	}
	top := best(scores, max(limit, rescored))
	for i := range top {
		top[i].score = x.rescore(q, top[i].skill)
	}
	slices.SortFunc(top, byScore)
	slices.SortStableFunc(q.sought, func(a, b sought) int { return cmp.Compare(b.weight, a.weight) })
	matches := make([]Match, min(len(top), limit))
	for i := range matches {
		m := &matches[i]
		m.Skill, m.Score = x.skills[top[i].skill], float64(top[i].score)
		for _, s := range q.sought {
			isShown := func(word string) bool {
				return word == s.word || !isASCII(word) && strings.Contains(word, s.word)
			}
			if slices.Contains(x.texts[top[i].skill], s.term) && !slices.ContainsFunc(m.Words, isShown) {
				m.Words = append(m.Words, s.word)
			}
		}
	}
	return matches
}

// rescore counts each word of the request once, by its best term. It gives more to a skill that has more of the words,
// so that one rare word does not outweigh the rest.
func (x *Index) rescore(q query, skill int32) (score float32) {
	var words []sought
	for _, s := range q.sought {
		holders := x.postings[s.term]
		at, holds := slices.BinarySearchFunc(holders, skill, bySkill)
		if !holds {
			continue
		}
		s.weight *= holders[at].weight
		if known := slices.IndexFunc(words, func(w sought) bool { return w.word == s.word }); known >= 0 {
			words[known].weight = max(words[known].weight, s.weight)
		} else {
			words = append(words, s)
		}
	}
	for _, word := range words {
		score += word.weight
	}
	return (score + q.pairScore(x.texts[skill])) * (1 + float32(len(words))/float32(q.words))
}

func bySkill(p posting, skill int32) int { return int(p.skill - skill) }

func (q query) pairScore(text []term) (score float32) {
	var found [][2]term
	for i := 1; i < len(text) && len(q.pairs) > 0; i++ {
		pair := [2]term{text[i-1], text[i]}
		if weight := q.pairs[pair]; weight > 0 && !slices.Contains(found, pair) {
			score, found = score+weight, append(found, pair)
		}
	}
	return score
}

// Margin is the share of the first score by which it leads the second: 1 with no runner-up, and 0 with no match.
func Margin(matches []Match) float64 {
	if len(matches) < 2 {
		return float64(len(matches))
	}
	return 1 - matches[1].Score/matches[0].Score
}

// Choice is the skill that a model would likely read for a request, or nil. One word in passing is not enough.
func (x *Index) Choice(request string) *loader.Copy {
	const shortRequest = 3
	matches, words := x.Rank(request, 1), 0
	if len(matches) == 0 {
		return nil
	}
	first, named := matches[0], false
	eachWord(request, func(word string) {
		if stem(word) != "" {
			words++
		}
	})
	eachWord(first.Skill.Name, func(word string) { named = named || stem(word) == stem(first.Words[0]) })
	if len(first.Words) > 1 || named || words <= shortRequest {
		return first.Skill
	}
	return nil
}
