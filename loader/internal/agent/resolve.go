package agent

import (
	"slices"

	"github.com/skillscope/skillscope/loader/internal/fault"
)

// Skill is what is kept of a file and its verdict to decide between copies.
type Skill struct {
	Name, Description, Alias string
	// Path is as the agent prints it, Relative is from the source, and RealPath has every link resolved.
	Path, Relative, RealPath string
	Folder                   string
	NameLine                 int
	// Heading and Unread are as Judge found them.
	Heading, Unread string
	// Judged is the restriction that Judge found, if any.
	Judged *fault.Restriction
}

// Catalog is the valid skills of the ordered sources.
type Catalog struct {
	Sources []Source
	// Candidates are in the order of the sources, and within each in that of the agent's search.
	Candidates []Candidate
	// ContextWindow is the model's, in tokens, where the user gave it.
	ContextWindow int
	// Names is the bound of Candidate.Group.
	Names int
}

// Unread collects what bears on the candidates and was not read, each once.
func (c *Catalog) Unread() (phrases []string) {
	for i := range c.Candidates {
		if phrase := c.Candidates[i].Unread; phrase != "" && !slices.Contains(phrases, phrase) {
			phrases = append(phrases, phrase)
		}
	}
	return phrases
}

// Candidate is a valid copy. Resolve sets the fields that follow Index.
type Candidate struct {
	*Skill
	// Source is an index into the sources, Group is the same for all copies of a name, and Index is the loader's own.
	Source, Group, Index int32

	// Race marks a winner that chance picks.
	Race       bool
	ShadowedBy *Candidate
	// Restriction starts as Judged.
	Restriction *fault.Restriction
	// Entry is set by an agent that writes each entry itself, in place of filling in Listing.Entry.
	Entry *Entry
	// Uncut is the entry that it would have, where the budget takes something from it.
	Uncut string
}

// IsUnread reports whether the agent does not open the candidate's source.
func (c *Candidate) IsUnread() bool { return c.Restriction != nil && c.Restriction.Unread }

// Entry is a skill as listed.
type Entry struct {
	// Text is its lines, without the last line feed, and Description the part of its description that they hold.
	Text, Description string
	// RunsOn puts it on the same line as the entry before.
	RunsOn bool
}

// Resolution is an agent's listing.
type Resolution struct {
	// Listed is in the order of the prompt.
	Listed []*Candidate
	// Overrides is true where one copy of a name replaces the others.
	Overrides bool
	// Unordered is true where chance picks between two copies in one source.
	Unordered bool
	// Preface stands directly before the entries, such as a table of the aliases in their paths.
	Preface string
	// Postscript stands directly after them.
	Postscript string
	// Bundled are the agent's own skills in the listing. We keep their sizes, and not their text.
	Bundled []Bundled
	// BuiltIn has the names that a skill takes from the agent, each with what it is: OwnSkill, or a command.
	BuiltIn map[string]string
	Budget  *Budget
	// Unexamined names what bears on the listing and was not read, each as a noun phrase.
	Unexamined []string
}

// Budget is what an agent allows its listing, and what the listing takes.
type Budget struct {
	// Unit is what the agent counts: "characters", or "tokens" by its own estimate.
	Unit string
	// Needed is the size with nothing cut, and Used that of what is sent. Both include the bundled skills.
	Limit, Needed, Used int
	// SmallerWindow is one that the user may well have, where a larger one is only assumed; SmallerLimit is its budget.
	SmallerWindow, SmallerLimit int
	// GoesByUse is true if the skills that were used most are the last to lose their descriptions.
	GoesByUse bool
	// Basis says where the limit comes from, and Fix how to get within it.
	Basis, Fix string
	// Raise is a clause that says how to make the limit large enough, where a setting can.
	Raise string
	// Path and Line are those of the setting that decides the limit, if one does.
	Path string
	Line int
}

// Bundled is a skill that comes with the agent and is in its listing. Its size is known, and not its text.
type Bundled struct {
	Name               string
	Characters, Tokens int
	// WasReplaced is true if the last log has a skill of the user's in its place.
	WasReplaced bool
}

// OwnSkill is what BuiltIn has for a bundled skill.
const OwnSkill = "skill of that name"

// BuiltInSkills is BuiltIn for an agent whose skills can be replaced, and not its commands.
func BuiltInSkills(skills ...Bundled) map[string]string {
	names := map[string]string{}
	for _, skill := range skills {
		names[skill.Name] = OwnSkill
	}
	return names
}

// LastWins lets the last copy of each name replace the others, and lists it where the first one stood.
func LastWins(catalog *Catalog) Resolution {
	winners := make([]*Candidate, catalog.Names)
	for i := range catalog.Candidates {
		c := &catalog.Candidates[i]
		if winner := winners[c.Group]; winner == nil || !c.IsUnread() || winner.IsUnread() {
			winners[c.Group] = c
		}
	}
	listed := make([]*Candidate, 0, len(winners))
	placed := make([]bool, len(winners))
	for i := range catalog.Candidates {
		c := &catalog.Candidates[i]
		winner := winners[c.Group]
		if c.IsUnread() {
			continue
		}
		if c != winner {
			c.ShadowedBy = winner
		}
		if !placed[c.Group] && !winner.Restriction.KeepsBack() {
			listed = append(listed, winner)
		}
		placed[c.Group] = true
	}
	return Resolution{Listed: listed, Overrides: true}
}

// KeepAll lists every copy of a name, but a file that two paths lead to only once.
func KeepAll(catalog *Catalog) Resolution {
	listed := make([]*Candidate, 0, len(catalog.Candidates))
	type file struct {
		group int32
		real  string
	}
	first := make(map[file]*Candidate, len(catalog.Candidates))
	for i := range catalog.Candidates {
		c := &catalog.Candidates[i]
		key := file{group: c.Group, real: c.RealPath}
		c.ShadowedBy = first[key]
		if c.ShadowedBy != nil {
			continue
		}
		first[key] = c
		if !c.Restriction.KeepsBack() {
			listed = append(listed, c)
		}
	}
	return Resolution{Listed: listed}
}

// RaceWithinSource marks the winners that have a rival in their own source, for an agent that reads those in parallel.
func (r *Resolution) RaceWithinSource(catalog *Catalog) {
	r.Unordered = true
	for i := range catalog.Candidates {
		loser := &catalog.Candidates[i]
		winner := loser.ShadowedBy
		if winner != nil && winner.Source == loser.Source && winner.RealPath != loser.RealPath {
			winner.Race = true
		}
	}
}
