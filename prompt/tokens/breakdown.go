package tokens

import (
	"cmp"
	"context"
	"slices"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/prompt"
)

// Share is the part of a prompt that one source or skill takes.
type Share struct {
	Name   string
	Tokens int
	// Plugin is set for the share of a plugin, which covers all its sources.
	Plugin *loader.Plugin
}

// Breakdown is the cost of a section, by source and by skill.
type Breakdown struct {
	Total int
	// Sources has a share for each source or whole plugin, one for any bundled skills, and one for the text that no
	// skill wrote.
	Sources []Share
	// Largest has the 40 skills that need most, the biggest first.
	Largest []Share
	// BySkill has the tokens that each entry takes as it is sent.
	BySkill map[*loader.Skill]int
	// Preloaded has the bodies that a sub-agent starts with. They come on top of the total.
	Preloaded []Share

	// uncut has the tokens of the entries that the agent's budget cuts, as they would be whole.
	uncut map[*loader.Skill]int
}

// Need is the tokens of a skill's entry before the agent's budget takes anything from it.
func (b *Breakdown) Need(skill *loader.Skill) int { return cmp.Or(b.uncut[skill], b.BySkill[skill]) }

// Bundled is the tokens of the agent's own skills, which its listing has and a section lacks.
func Bundled(snapshot *loader.Snapshot) (total int) {
	for _, skill := range snapshot.Bundled {
		total += skill.Tokens
	}
	return total
}

// Breakdown counts a section that was rendered from the snapshot. Only the end of ctx is an error.
func (c *Counter) Breakdown(
	ctx context.Context, snapshot *loader.Snapshot, section prompt.Section,
) (*Breakdown, error) {
	const mostLargest = 40
	cost, err := c.Section(ctx, section)
	if err != nil {
		return nil, err
	}
	b := &Breakdown{Total: cost.Total, BySkill: make(map[*loader.Skill]int, len(section.Entries))}
	shareOf, ofPlugin := make([]int, len(snapshot.Sources)), map[*loader.Plugin]int{}
	for i, source := range snapshot.Sources {
		plugin := snapshot.PluginOf(i)
		if _, isKnown := ofPlugin[plugin]; !isKnown || plugin == nil {
			ofPlugin[plugin], b.Sources = len(b.Sources), append(b.Sources, Share{Name: source.Title, Plugin: plugin})
		}
		shareOf[i] = ofPlugin[plugin]
	}
	fixed := cost.Total
	for i, entry := range section.Entries {
		n := cost.Entries[i]
		fixed -= n
		b.BySkill[entry.Skill.Skill] = n
		b.Sources[shareOf[entry.Skill.Source]].Tokens += n
	}
	if bundled := Bundled(snapshot); bundled > 0 {
		b.Total += bundled
		b.Sources = append(b.Sources, Share{Name: "(bundled)", Tokens: bundled})
	}
	b.Sources = append(b.Sources, Share{Name: "(fixed text)", Tokens: max(fixed, 0)})
	for _, skill := range snapshot.Preloads() {
		data, _ := loader.ReadFile(ctx, snapshot.Library().Backend, skill.Path,
			loader.MaxFileBytes) // it has just loaded
		b.Preloaded = append(b.Preloaded, Share{Name: skill.Name, Tokens: Count(loader.Read(data).Body)})
	}
	b.uncut = c.countUncut(snapshot)
	skills := make([]Share, 0, len(section.Entries))
	for i := range snapshot.Copies {
		if skill := snapshot.Copies[i].Skill; b.Need(skill) > 0 {
			skills = append(skills, Share{Name: skill.Name, Tokens: b.Need(skill)})
		}
	}
	slices.SortStableFunc(skills, func(a, b Share) int { return b.Tokens - a.Tokens })
	b.Largest = slices.Clone(skills[:min(len(skills), mostLargest)])
	return b, nil
}

func (c *Counter) countUncut(snapshot *loader.Snapshot) map[*loader.Skill]int {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	counts := map[*loader.Skill]int{}
	for i := range snapshot.Copies {
		skill := &snapshot.Copies[i]
		if entry := snapshot.Uncut(skill); entry != "" {
			counts[skill.Skill] = c.entry(entry+"\n", skill.Description)
		}
	}
	return counts
}
