// Package agent is the contract that each agent fulfils, and the parts that they share.
// The agents themselves are in package agents.
package agent

import (
	"github.com/skillscope/skillscope/loader/internal/judge"
	"github.com/skillscope/skillscope/loader/internal/walk"
)

// Agent is one release of one agent, perhaps with the settings that its Discover read.
// Its methods do no I/O but through Host.Programs, and are called from many goroutines.
type Agent interface {
	Profile() Profile
	// Search says where it looks within a source.
	Search(Source) walk.Search
	// Judge applies its reading rules to a file of a source.
	Judge(Source, *judge.Reading)
	// Resolve decides between the valid copies, and lists them.
	Resolve(*Catalog) Resolution
}

// Discoverer is an Agent that finds its own sources and settings.
type Discoverer interface {
	Discover(*Host) Plan
}

// Labeller is an Agent that names sources in its prompt otherwise than Label does.
type Labeller interface {
	Label(Source) string
}

// Profile is what there is to say of a release before anything is read.
type Profile struct {
	// Modelled is set, to what is assumed, for an agent that is not held against the real program.
	Modelled string
	// Unexamined names what bears on every listing of the agent's, and is in no file that we read.
	Unexamined       []string
	Listing          Listing
	BackendCall      func(root string, virtual bool) string
	VirtualByDefault bool
}

// Listing is the layout of an agent's skills section.
type Listing struct {
	// Entry has the lines of one skill, with the fields {name}, {description},
	// {annotations}, {tools} and {path}. A line with {tools} is left out when
	// there are none, and one with {if module} when there is no module.
	Entry []string
	// Template surrounds the entries. Empty means the usual three-slot template.
	Template string
	// Fixed templates are the agent's whole output, with no wording to differ.
	Fixed bool
	// EscapeHTML escapes names and descriptions.
	EscapeHTML bool
	// Warnings is true if source errors reach the prompt.
	Warnings bool
	// NoSources stands in for an empty list of locations.
	NoSources string
	// PathQuote surrounds each path in the line for an empty library.
	PathQuote string
	// WhenEmpty is the whole section for an empty library, where HasWhenEmpty is set.
	WhenEmpty    string
	HasWhenEmpty bool
	// DollarPatterns fills slots as JavaScript's String.replace does, expanding $& and its kin.
	DollarPatterns bool
	// Separator stands between a system prompt and the section.
	Separator string
	// Budget is the characters allowed for the entries by default, or 0; Snapshot.Budget is the one in force.
	// OverBudget says what happens past it.
	Budget     int
	OverBudget string
}
