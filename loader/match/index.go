// Package match estimates which skill a model would choose for a request, by BM25 over the text that the agent lists.
// It needs no model, and does no I/O.
package match

import (
	"math"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/skillscope/skillscope/loader"
)

const (
	// saturation and lengthShare are BM25's k1 and b.
	saturation  = 1.2
	lengthShare = 0.5
	// nameWeight is how many words of the description one word of the name is worth.
	nameWeight = 3
)

// term numbers a stem.
type term int32

// Index is the listed skills of one snapshot. It is safe for concurrent use.
type Index struct {
	skills []*loader.Copy
	// texts has each skill's terms in order: those of its name, nameEnd, and those of its description.
	texts       [][]term
	terms       map[string]term
	stems       []string
	postings    [][]posting
	description func(*loader.Copy) string
	// vectors are for the search for rivals, and are made on first use.
	vectors func() *vectors
	// alphabetical has the terms by stem, made on first use.
	alphabetical func() []term
}

const nameEnd term = -1

// posting is a skill that has a term, with BM25's weight of its frequency there.
type posting struct {
	skill  int32
	weight float32
}

// vocabulary numbers the stems of one part of the skills.
type vocabulary struct {
	byWord, byStem map[string]term
	stems          []string
}

func (v *vocabulary) append(terms []term, text string) []term {
	eachWord(text, func(word string) {
		t, known := v.byWord[word]
		if !known {
			word = strings.Clone(word)
			root := stem(word)
			t, known = v.byStem[root]
			if !known {
				t, v.stems = term(len(v.stems)), append(v.stems, root)
				v.byStem[root] = t
			}
			v.byWord[word] = t
		}
		if v.stems[t] != "" {
			terms = append(terms, t)
		}
	})
	return terms
}

// NewIndex takes of each skill only what the model is sent: a description that is cut, or not sent, cannot match.
func NewIndex(snapshot *loader.Snapshot) *Index {
	return newIndex(snapshot.Listed, (*loader.Copy).ListedDescription)
}

func newIndex(skills []*loader.Copy, description func(*loader.Copy) string) *Index {
	x := &Index{skills: skills, description: description, texts: make([][]term, len(skills)), terms: map[string]term{}}
	x.vectors = sync.OnceValue(x.newVectors)
	parts := make([]vocabulary, min(runtime.GOMAXPROCS(0), len(x.skills)/500+1))
	bounds := func(part int) (int, int) {
		return part * len(x.skills) / len(parts), (part + 1) * len(x.skills) / len(parts)
	}
	var reading sync.WaitGroup
	for part := range parts {
		reading.Go(func() {
			v := &parts[part]
			v.byWord, v.byStem = map[string]term{}, map[string]term{}
			var terms []term
			for i, end := bounds(part); i < end; i++ {
				terms = append(v.append(terms[:0], x.skills[i].Name), nameEnd)
				terms = v.append(terms, withoutExclusions(description(x.skills[i])))
				x.texts[i] = slices.Clone(terms)
			}
		})
	}
	reading.Wait()
	for part := range parts {
		from, to := bounds(part)
		x.adopt(parts[part].stems, x.texts[from:to])
	}
	x.post()
	x.alphabetical = sync.OnceValue(func() []term {
		all := make([]term, len(x.stems))
		for t := range all {
			all[t] = term(t)
		}
		slices.SortFunc(all, func(a, b term) int { return strings.Compare(x.stems[a], x.stems[b]) })
		return all
	})
	return x
}

// adopt renumbers the texts of one part.
func (x *Index) adopt(stems []string, texts [][]term) {
	numbers := make([]term, len(stems))
	for i, root := range stems {
		t, known := x.terms[root]
		if !known {
			t, x.stems = term(len(x.stems)), append(x.stems, root)
			x.terms[root] = t
		}
		numbers[i] = t
	}
	for _, text := range texts {
		for i, t := range text {
			if t != nameEnd {
				text[i] = numbers[t]
			}
		}
	}
}

func (x *Index) post() {
	counts, total := make([]int32, len(x.stems)), 0
	for _, text := range x.texts {
		for _, t := range text {
			if t != nameEnd {
				counts[t], total = counts[t]+1, total+1
			}
		}
	}
	room := make([]posting, total)
	x.postings = make([][]posting, len(x.stems))
	for t, count := range counts {
		x.postings[t], room = room[:0:count], room[count:]
	}
	clear(counts)
	average := float32(total)/float32(max(len(x.texts), 1)) + 1
	for i, text := range x.texts {
		weight := int32(nameWeight)
		for _, t := range text {
			if t == nameEnd {
				weight = 1
			} else {
				counts[t] += weight
			}
		}
		damping := saturation * (1 - lengthShare + lengthShare*float32(len(text))/average)
		for _, t := range text {
			if t != nameEnd && counts[t] > 0 {
				count := float32(counts[t])
				x.postings[t] = append(x.postings[t], posting{int32(i), count * (saturation + 1) / (count + damping)})
				counts[t] = 0
			}
		}
	}
}

// rarity is BM25's inverse document frequency.
func (x *Index) rarity(t term) float32 {
	holders := float64(len(x.postings[t]))
	return float32(math.Log(1 + (float64(len(x.skills))-holders+0.5)/(holders+0.5)))
}
