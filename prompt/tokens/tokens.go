package tokens

import (
	"context"
	"hash/maphash"
	"strings"
	"sync"

	"github.com/skillscope/skillscope/prompt"
)

// Cost is the size of a section.
type Cost struct {
	// Total is the count of the whole text.
	Total int
	// Entries has a count for each of the section's entries.
	Entries []int
}

// Counter remembers the descriptions that it has counted, so that a section that
// differs a little from the last costs little. The zero value is ready, and it
// is safe for concurrent use.
type Counter struct {
	mutex sync.Mutex
	known map[uint64]int
	words words
}

var seed = maphash.MakeSeed()

// Section counts a section and each skill's share of it.
func (c *Counter) Section(ctx context.Context, section prompt.Section) (Cost, error) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.known == nil {
		c.known, c.words = map[uint64]int{}, words{}
	}
	text, entries := section.Text, section.Entries
	cost := Cost{Entries: make([]int, len(entries))}
	runsOn := false
	for i, entry := range entries {
		if err := ctx.Err(); err != nil {
			return Cost{}, err
		}
		var piece string
		switch {
		case i+1 < len(entries) && entries[i+1].Start == entry.End:
			piece, runsOn = text[entry.Start:entry.End], true
		case strings.HasPrefix(text[entry.End:], "\n"):
			piece = text[entry.Start : entry.End+1]
		default:
			piece = text[entry.Start:entry.End] + "\n"
		}
		cost.Entries[i] = c.entry(piece, entry.Skill.ListedDescription())
	}
	if len(entries) < 3 || runsOn {
		cost.Total = c.words.count(text)
		return cost, nil
	}
	// No token spans the line feed between two entries, but one may join the first or last to the template.
	cost.Total = c.words.count(text[:entries[1].Start]) + c.words.count(text[entries[len(entries)-1].Start:])
	for _, n := range cost.Entries[1 : len(entries)-1] {
		cost.Total += n
	}
	return cost, nil
}

// entry counts the whole words of a description apart, since every agent's entry has the same ones.
func (c *Counter) entry(text, description string) int {
	from := strings.Index(text, description[:min(len(description), 32)]) + 1
	to := min(from+len(description), len(text)) - 1
	for from > 0 && from < to && !startsWord(text, from) {
		from++
	}
	for from > 0 && from < to && !startsWord(text, to) {
		to--
	}
	if from == 0 || from >= to {
		return c.words.count(text)
	}
	return c.words.count(text[:from]) + c.remembered(text[from:to]) + c.words.count(text[to:])
}

func (c *Counter) remembered(text string) int {
	key := maphash.String(seed, text)
	count, isKnown := c.known[key]
	if !isKnown {
		count = c.words.count(text)
		c.known[key] = count
	}
	return count
}
