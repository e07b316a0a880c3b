package loader

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/skillscope/skillscope/loader/internal/agent"
	"github.com/skillscope/skillscope/loader/internal/fault"
	"github.com/skillscope/skillscope/loader/internal/lint"
	"github.com/skillscope/skillscope/loader/internal/walk"
	"github.com/skillscope/skillscope/loader/rules"
)

// Snapshot is a library at one moment. It holds no bodies, and must not be modified.
type Snapshot struct {
	Agent   Agent
	Sources []SourceState
	// Copies has every file found, in the order that the agent meets them.
	Copies []Copy
	// Groups has the copies by name, in the order that the names were first met.
	Groups []Group
	// Listed has the skills of the prompt, in its order.
	Listed []*Copy
	// SecondWays are the other paths by which the agent's own folders lead to some of the copies.
	SecondWays []string
	// Warnings are the source errors that the agent would pass to the model.
	Warnings []string
	// Preface and Postscript are what the agent puts directly before and after the entries.
	Preface, Postscript string
	// Bundled are the agent's own skills, which the listing has beside those in Listed.
	Bundled []Bundled
	// Overrides is true where one copy of a name replaces the others, and false where each is listed.
	Overrides bool
	// Budget is nil for an agent that has none.
	Budget *Budget
	// Unread names what this project has that bears on the listing, and was not read. Unexamined has that too, and
	// the limits that hold for every project of the agent's. Each is a noun phrase.
	Unread, Unexamined []string

	library *Library
	layers  []*layer
	byName  map[string]int
	uncut   map[*Skill]string
	// overall are the findings about the settings and the whole listing.
	overall []lint.Diagnostic
}

// SourceState is a source and what became of it.
type SourceState struct {
	// Source has its Label and its Title filled in.
	Source
	// PromptLabel is the label that the agent prints; some ignore the one that was given.
	PromptLabel string
	// Error says why the source, or a part of it, could not be read.
	Error string
	// Missing is true if the folder does not exist.
	Missing bool
	// Incomplete is true if our own access failed or was cancelled, so that the agent may see more.
	Incomplete bool
	// Loading is true while the source is being read. Read counts its children so far, out of Children.
	Loading        bool
	Read, Children int
	Counts

	diagnostics []lint.Diagnostic
	patterns    []string
}

// Counts has the number of copies with each status.
type Counts struct{ Active, Shadowed, Dropped, Ignored int }

func (c *Counts) add(status Status) {
	switch status {
	case Active:
		c.Active++
	case Shadowed:
		c.Shadowed++
	case Dropped:
		c.Dropped++
	case Ignored:
		c.Ignored++
	}
}

// Copy is a skill in its place among the sources.
type Copy struct {
	*Skill
	// Source is an index into Snapshot.Sources.
	Source int
	Status Status
	// ShadowedBy is the copy that wins over a shadowed one.
	ShadowedBy *Copy

	// inCollection is true if a finding about its source stands for its own.
	race, inCollection bool
	slot               *slot
	restriction        *fault.Restriction
	entry              *agent.Entry
	// ofPlace are the findings that come from its place among the other copies.
	ofPlace []lint.Diagnostic
}

// Findings returns what is wrong with the file and with its place, gravest first.
func (c *Copy) Findings() []Finding {
	var all []Finding
	for _, d := range slices.Concat(c.diagnostics, c.ofPlace) {
		all = append(all, d.Finding)
	}
	slices.SortStableFunc(all, func(a, b Finding) int { return b.Severity.Rank() - a.Severity.Rank() })
	return all
}

// Race reports whether chance picks between this winner and a copy that it shadows.
func (c *Copy) Race() bool { return c.race }

// SameFile reports whether two copies are one file, reached by two paths.
func (c *Copy) SameFile(other *Copy) bool { return c.RealPath() == other.RealPath() }

// Place names a copy briefly, by its source's title and its folder.
func (s *Snapshot) Place(c *Copy) string {
	return s.Sources[c.Source].Title + "/" + strings.TrimSuffix(c.Relative, "/"+walk.SkillFile)
}

// Group is every copy of one name.
type Group struct {
	Name   string
	Copies []*Copy
	// Winner is the last active copy, preferring one that is listed; or nil if none loads.
	Winner *Copy
}

// Lead is the copy that stands for the name: the winner, or else the last.
func (g *Group) Lead() *Copy { return cmp.Or(g.Winner, g.Copies[len(g.Copies)-1]) }

// Group returns the copies of a name, or nil.
func (s *Snapshot) Group(name string) *Group {
	if at, ok := s.byName[name]; ok {
		return &s.Groups[at]
	}
	return nil
}

// Counts sums the sources' counts.
func (s *Snapshot) Counts() (total Counts) {
	for _, source := range s.Sources {
		total.Active += source.Active
		total.Shadowed += source.Shadowed
		total.Dropped += source.Dropped
		total.Ignored += source.Ignored
	}
	return total
}

// ErrIncomplete marks a snapshot that lacks a part of a source.
var ErrIncomplete = errors.New("the load is incomplete")

// Err is not nil where the snapshot cannot tell what the agent would send: a
// source is incomplete, a file crashes the agent, or one is past our limits.
func (s *Snapshot) Err() error {
	if failure := s.library.Plan.failure; failure != nil {
		return fmt.Errorf("%w: the agent's settings: %w", ErrIncomplete, failure)
	}
	for _, source := range s.Sources {
		if source.Incomplete || source.Loading {
			return fmt.Errorf("%w: %s: %s", ErrIncomplete, source.Path, cmp.Or(source.Error, "still loading"))
		}
	}
	for f, about := range s.Findings() {
		if f.Rule == rules.CrashesAgent || f.Rule == rules.TooLarge && about != nil && about.unjudged {
			return fmt.Errorf("%s: %s: %s", f.Path, f.Rule, f.Message)
		}
	}
	return nil
}
