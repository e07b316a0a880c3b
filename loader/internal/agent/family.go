package agent

import (
	"regexp"

	"github.com/skillscope/skillscope/loader/internal/install"
	"github.com/skillscope/skillscope/loader/internal/judge"
	"github.com/skillscope/skillscope/loader/internal/logs"
	"github.com/skillscope/skillscope/loader/internal/versions"
)

// Family is an agent, with all its releases.
type Family struct {
	Name string
	// Known are the releases under test, oldest first; the last is the default.
	Known   []string
	Release func(versions.Version) Agent
	Traits
}

// Traits are how an agent is recognised: in a project, on a machine, and in what it sends.
type Traits struct {
	// Title is its name in a sentence.
	Title        string
	Signs        Signs
	Distribution install.Distribution
	Layout       Layout
	Redirection  Redirection
	Sharing      Sharing
	Log          logs.Format
	// OpenConversation says in a sentence what one that is open sees of a change. It is empty where that is nothing.
	OpenConversation string
}

// Signs show that an agent is in use. A folder that several agents read is no sign of any.
type Signs struct {
	// Python and Node are the packages that bring the agent into a project.
	Python, Node []string
	// Skills are the project's paths that hold skills for this agent above all.
	Skills []string
	// Project and Home are its other paths. Variable moves the one in home.
	Project, Home []string
	Variable      string
	// Together are paths that several agents read. All of them at once point to this one, if no other agent of
	// the project takes its skills from the first.
	Together []string
	// LendsFolders marks the agent whose folders are the guess for one that has none of its own.
	LendsFolders bool
}

// Sharing says how a project gives a skill to the agent, and how it keeps one from its model.
type Sharing struct {
	// Folder is the project's folder to link a skill into. It is empty for an agent that reads no project's folder.
	Folder string
	// Hide advises on keeping the skill with a name from the model.
	Hide func(name string) string
	// Install, if set, is the command that installs a plugin by NAME@MARKETPLACE.
	Install string
	// SideFile, if set, is a file in the skill's folder that does so, and SideText its content.
	SideFile, SideText string
}

// SharedFolder is the folder of skills that most agents read.
const SharedFolder = ".agents/skills"

// HideByKey is the Hide of an agent that reads the usual key.
func HideByKey(string) string { return "Add this to its frontmatter:\n" + judge.UserOnly + ": true" }

// Layout tells an agent's listing from the text around it, and its entries from each other.
type Layout struct {
	// Format names it in a saved capture. Agents that write the same one share a Layout.
	Format string
	// Find gives the span of the listing in a message, or an empty one. The role is that of the message's author.
	// It never takes in what a user or a tool has written.
	Find func(role, text string) (start, end int)
	// Entry matches the start of one, with its name, and End its end, with any path.
	Entry, End *regexp.Regexp
	// IsDescribed tells an entry with a description from one without.
	IsDescribed func(name, entry string) bool
	// NamesOnly, if set, finds the names that follow the entries.
	NamesOnly func(text string) []string
	// Location matches a line that names a source, with its label and path. It is nil for a listing with none.
	Location *regexp.Regexp
	// Expand, if set, spells out what a listing abbreviates. Unescape, if set, gives the plain form of a name or path.
	Expand, Unescape func(string) string
}

// Endpoint is a model's address, and a key that it takes.
type Endpoint struct{ Address, Key string }

// Redirection points a program at another model than its own.
type Redirection struct {
	// Variables gives NAME=VALUE pairs, from those that the user has set. Unset names those that must go.
	Variables func(getenv func(string) string, to Endpoint) []string
	Unset     []string
	// Arguments, if set, rewrites those that follow the program's name.
	Arguments func(args []string, to Endpoint) []string
	// Errands are the domains that it calls at each start, for things other than its model.
	Errands []string
}
