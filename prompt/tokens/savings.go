package tokens

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/prompt"
)

// Advice says where the tokens of a section go, and what would save some.
type Advice struct {
	// Parts add up to the total.
	Parts []Share
	// Savings name a change, with the tokens that it saves. The largest is first.
	Savings []Share
}

const (
	mostCut = 10
	cutTo   = 200
)

// Advise counts each change on the text that it would give. Render makes the section of another snapshot.
func (c *Counter) Advise(
	ctx context.Context, snapshot *loader.Snapshot, cost *Breakdown, section prompt.Section,
	render func(*loader.Snapshot) prompt.Section,
) (*Advice, error) {
	advice := c.ofEntries(snapshot, cost, section)
	// An agent with folders of its own has no switch for one of them.
	if source := costliestSource(snapshot, cost); source >= 0 && !snapshot.Agent.HasFolders() {
		var order []int
		for i := range snapshot.Sources {
			if i != source {
				order = append(order, i)
			}
		}
		rest := snapshot.Reorder(order)
		without, err := c.Section(ctx, render(rest))
		if err != nil {
			return nil, err
		}
		lost, noun := len(snapshot.Listed)-len(rest.Listed), "skills"
		if lost == 1 {
			noun = "skill"
		}
		advice.Savings = append(advice.Savings, Share{
			Name:   fmt.Sprintf("switch off %s, with %d %s", snapshot.Sources[source].Title, lost, noun),
			Tokens: cost.Total - without.Total - Bundled(rest),
		})
	}
	advice.Savings = slices.DeleteFunc(advice.Savings, func(s Share) bool { return s.Tokens <= 0 })
	slices.SortStableFunc(advice.Savings, func(a, b Share) int { return b.Tokens - a.Tokens })
	return advice, nil
}

// costliestSource is -1 where only one has any cost.
func costliestSource(snapshot *loader.Snapshot, cost *Breakdown) int {
	costliest, paying := -1, 0
	for i, share := range cost.Sources[:len(snapshot.Sources)] {
		if share.Tokens > 0 {
			paying++
		}
		if costliest < 0 || share.Tokens > cost.Sources[costliest].Tokens {
			costliest = i
		}
	}
	if paying < 2 {
		return -1
	}
	return costliest
}

func (c *Counter) ofEntries(snapshot *loader.Snapshot, cost *Breakdown, section prompt.Section) *Advice {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	var all, descriptions, paths int
	var longest []prompt.Entry
	for _, entry := range section.Entries {
		skill, text := entry.Skill, section.Text[entry.Start:entry.End]
		all += cost.BySkill[skill.Skill]
		described := skill.ListedDescription()
		before, after, isVerbatim := strings.Cut(text, described)
		if isVerbatim && described != "" {
			descriptions += max(cost.BySkill[skill.Skill]-c.words.count(before)-c.words.count(after+"\n"), 0)
		} else {
			descriptions += c.words.count(described)
		}
		if isVerbatim && len(described) > cutTo {
			longest = append(longest, entry)
		}
		if at := strings.LastIndex(text, skill.Path); at > 0 {
			// The character before a path may share a token with its start.
			paths += c.words.count(text[at-1 : at+len(skill.Path)])
		}
	}
	advice := &Advice{Parts: []Share{
		{Name: "descriptions", Tokens: descriptions},
		{Name: "paths", Tokens: paths},
		{Name: "names and layout", Tokens: max(all-descriptions-paths, 0)},
		{Name: "bundled skills", Tokens: Bundled(snapshot)},
		{Name: "fixed text", Tokens: cost.Total - all - Bundled(snapshot)},
	}}
	advice.Parts = slices.DeleteFunc(advice.Parts, func(s Share) bool { return s.Tokens <= 0 })
	// Over its budget, an agent fills the room that is saved with what it had cut.
	if b := snapshot.Budget; !b.IsExceeded() {
		advice.Savings = append(advice.Savings, c.byCutting(longest, section))
	}
	return advice
}

func (c *Counter) byCutting(longest []prompt.Entry, section prompt.Section) (saving Share) {
	slices.SortStableFunc(longest, func(a, b prompt.Entry) int {
		return len(b.Skill.ListedDescription()) - len(a.Skill.ListedDescription())
	})
	longest = longest[:min(len(longest), mostCut)]
	for _, entry := range longest {
		text, described := section.Text[entry.Start:entry.End], []rune(entry.Skill.ListedDescription())
		cut := strings.Replace(text, string(described), string(described[:min(len(described), cutTo)]), 1)
		saving.Tokens += c.words.count(text) - c.words.count(cut)
	}
	saving.Name = fmt.Sprintf("cut the %d longest descriptions to %d characters", len(longest), cutTo)
	if len(longest) == 1 {
		saving.Name = fmt.Sprintf("cut the description of %s to %d characters", longest[0].Skill.Name, cutTo)
	}
	return saving
}
