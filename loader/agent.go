package loader

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/skillscope/skillscope/loader/internal/header"
)

// Agent describes how one release of one agent finds, judges, ranks and lists
// skills. Get one from ParseAgent.
type Agent struct {
	Name, Version string
	Trust         Trust
	// Caveat says what is assumed when Trust is not Verified.
	Caveat  string
	Listing Listing
	// Package is where an installation keeps its version and wording.
	Package Package
	// Python is the interpreter's version, such as "3.13", where it is known. One load warning depends on it.
	Python string
	// BackendCall, if set, words the call that creates the agent's disk backend.
	BackendCall func(root string, virtual bool) string

	search
	reading
	// folders are the sources that the agent reads unasked, lowest priority first.
	folders func(Environment) []Source
	// label names a source in the prompt.
	label func(Source) string
	// keepsAll lists every copy of a name, where others let the last one win.
	keepsAll bool
	// listsByScope sorts the listing by kind of folder, then name and path.
	listsByScope bool
	// loadErrors is what the agent does about a source that it cannot read.
	loadErrors loadErrors
}

// Trust says how an Agent's description was checked.
type Trust string

const (
	// Verified releases are compared with the real package by the conformance tests.
	Verified Trust = "verified"
	// Unverified releases take the rules of the nearest earlier one that is known.
	Unverified Trust = "unverified"
	// Modelled agents are described from their documentation and source.
	Modelled Trust = "modelled, not verified"
)

// Package names an agent's distribution.
type Package struct {
	// Registry is "pypi", "npm", or "" if the agent has no wording to read.
	Registry string
	Name     string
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
	// Budget is the characters allowed for the entries, or 0. OverBudget says what happens past it.
	Budget     int
	OverBudget string
}

// search is where an agent looks within a source.
type search struct {
	depth       int
	ownFile     ownFile
	fileNames   []string
	skipsHidden bool
	// skips reports a folder name that is never entered.
	skips func(name string) bool
	// compare orders the children of a source.
	compare func() func(a, b string) int
	// unordered agents leave ties within a source to chance.
	unordered bool
	paths     pathStyle
	// refusesFileLinks rejects a linked SKILL.md when paths are real.
	refusesFileLinks bool
	// opensAnything does not check that SKILL.md is a regular file.
	opensAnything bool
	// sideFile, if set, is a file in the skill's folder that readSideFile applies.
	sideFile     string
	readSideFile func(*Skill, []byte)
}

// ownFile is what a SKILL.md directly in a source means.
type ownFile int

const (
	ownFileIgnored ownFile = iota
	ownFileAlone
	ownFileToo
)

// pathStyle is how an agent prints the path of a skill.
type pathStyle int

const (
	// asListed is the backend's path: resolved below a root, as typed when real and absolute.
	asListed pathStyle = iota
	asTyped
	cleaned
	resolved
)

// reading is how an agent gets from bytes to a skill.
type reading struct {
	stripsBOM bool
	// replacesInvalid reads bytes that are not UTF-8 as U+FFFD.
	replacesInvalid bool
	// maxLength is in units of length; 0 means none.
	maxLength int
	// utf16 counts lengths as JavaScript does.
	utf16   bool
	isSpace func(rune) bool
	// fence returns the bounds of the frontmatter.
	fence   func(data []byte) (start, end int, ok bool)
	dialect header.Dialect
	// raises lets an exception that is not a YAML error escape.
	raises bool
	// forgives are the slips that the agent repairs by itself.
	forgives []header.SlipKind
	// rescue reads a header that is not YAML.
	rescue func(text string) *header.Value
	// keepsBroken loads a skill without its frontmatter when that cannot be read.
	keepsBroken bool
	// keys are the frontmatter keys that the agent reads.
	keys []string
	// values fills in the skill from the frontmatter.
	values func(*trial)
}

type family struct {
	name string
	// verified are the releases under test, oldest first; the last is the default.
	verified []string
	describe func(version) Agent
}

func families() []family {
	return []family{deepagents(), deepagentsJS(), deepagentsCode(), claude(), codex(), gemini(), spec()}
}

// AgentNames lists the agents that ParseAgent knows. The first is the default.
func AgentNames() []string {
	var names []string
	for _, f := range families() {
		names = append(names, f.name)
	}
	return names
}

var versionPattern = regexp.MustCompile(`^\d+(\.\d+){0,3}([-+.a-z][-+.\w]*)?$`)

// ParseAgent reads NAME[@VERSION]. An empty name is deepagents, and no version is the newest known.
func ParseAgent(spec string) (Agent, error) {
	name, release, pinned := strings.Cut(strings.ToLower(spec), "@")
	all := families()
	at := slices.IndexFunc(all, func(f family) bool { return f.name == name || name == "" })
	if at < 0 {
		return Agent{}, fmt.Errorf("unknown agent %q; the known ones are %s", name, strings.Join(AgentNames(), ", "))
	}
	f := all[at]
	newest := f.verified[len(f.verified)-1]
	if release = strings.TrimPrefix(release, "v"); !pinned {
		release = newest
	} else if !versionPattern.MatchString(release) {
		return Agent{}, fmt.Errorf("%q is not a version; write it like %s@1.2.3", release, f.name)
	}
	agent := f.describe(parseVersion(release))
	agent.Name, agent.Version = f.name, release
	switch {
	case agent.Trust != "":
	case slices.Contains(f.verified, release):
		agent.Trust = Verified
	case !parseVersion(newest).from(release):
		agent.Trust, agent.Caveat = Unverified, "newer than any release we have checked, so the rules of "+newest+" apply"
	default:
		agent.Trust, agent.Caveat = Unverified, "not a release we have checked, so the nearest earlier rules apply"
	}
	return agent, nil
}

// String is the form that ParseAgent reads.
func (a Agent) String() string {
	if a.Version == "" {
		return a.Name
	}
	return a.Name + "@" + a.Version
}

// Folders returns the sources that the agent reads unasked, lowest priority
// first. It is nil for an agent whose caller must name them.
func (a Agent) Folders(env Environment) []Source {
	if a.folders == nil {
		return nil
	}
	return a.folders(env)
}

// HasFolders reports whether the agent finds its sources by itself.
func (a Agent) HasFolders() bool { return a.folders != nil }

type version [3]int

func parseVersion(text string) (v version) {
	parts := strings.FieldsFunc(text, func(r rune) bool { return r < '0' || r > '9' })
	for i := range min(len(parts), len(v)) {
		v[i], _ = strconv.Atoi(parts[i])
	}
	return v
}

// from reports whether v is the given release or a later one.
func (v version) from(release string) bool {
	other := parseVersion(release)
	return slices.Compare(v[:], other[:]) >= 0
}
