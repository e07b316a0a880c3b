// Package compare finds what differs: between two states of a library, between two copies of a skill, and between
// a thread's cached list and its files. It also has the saved form of a library. It does no I/O.
package compare

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/inventory"
	"github.com/skillscope/skillscope/loader/rules"
)

// Schema is the version of every JSON document that skillscope prints.
const Schema = 1

// List is what list --json prints.
type List struct {
	Schema int    `json:"schema"`
	Agent  string `json:"agent"`
	// Incomplete is set if a source could not be read in full.
	Incomplete bool `json:"incomplete"`
	// Unexamined names what bears on the listing and was not read.
	Unexamined []string  `json:"unexamined"`
	Sources    []Source  `json:"sources"`
	Skills     []Skill   `json:"skills"`
	Findings   []Finding `json:"findings"`
	// Plugins is nil in a list from before they were saved.
	Plugins []Plugin `json:"plugins"`
	Prompt  *string  `json:"prompt"`
	Raw     Raw      `json:"raw,omitempty"`
	// Profile is that of the project's configuration, or "".
	Profile string `json:"profile"`
	// HasFiles is false in a list from before skills had Files and Keys. Unread names the files that those leave out.
	HasFiles bool     `json:"has_files"`
	Unread   []string `json:"unread"`
	// Fill, if set, lists the Files of a skill that has none yet. Untouched accepts a skill whose folder is known to be
	// the same in the later list.
	Fill      func(*Skill)      `json:"-"`
	Untouched func(*Skill) bool `json:"-"`
	// Read gives the content of a file by its path. It is nil for a saved list.
	Read func(path string) ([]byte, error) `json:"-"`
	// SameCheckout says that this list was made where the later one is, so a source at another path is another source.
	SameCheckout bool `json:"-"`
}

// Source is one source of a List.
type Source struct {
	Path  string `json:"path"`
	Label string `json:"label"`
	Error string `json:"error"`
	Raw   Raw    `json:"raw,omitempty"`
}

// Skill is one copy in a List.
type Skill struct {
	Name        string `json:"name"`
	Description string `json:"description"`
	Path        string `json:"path"`
	// Source is the source's label. SourceIndex tells apart sources with the same one.
	Source       string `json:"source"`
	SourceIndex  *int   `json:"source_index"`
	RelativePath string `json:"relative_path"`
	// Origin is the plugin, the pack or the account that it came from, or "".
	Origin     string        `json:"origin,omitempty"`
	Status     loader.Status `json:"status"`
	ShadowedBy string        `json:"shadowed_by"`
	Hidden     bool          `json:"hidden"`
	// Exposure is the outcome of an active skill, with "whole" for listed, and otherwise "".
	Exposure      string            `json:"exposure"`
	License       string            `json:"license"`
	Compatibility string            `json:"compatibility"`
	Metadata      map[string]string `json:"metadata"`
	AllowedTools  []string          `json:"allowed_tools"`
	Module        string            `json:"module"`
	SHA256        string            `json:"sha256"`
	// Tokens is the cost of its entry in the prompt.
	Tokens int          `json:"tokens"`
	Keys   []loader.Key `json:"keys,omitempty"`
	Files  []File       `json:"files,omitempty"`
	Raw    Raw          `json:"raw,omitempty"`

	// isPlugin marks one that stands in for a plugin's own files.
	isPlugin bool
	// file is its real path if it is in a folder of the agent's own, where the way to it is of no interest.
	file string
}

const wholeExposure = "whole"

// outcome is that of an active skill, or "" in a list from before it was saved.
func (s *Skill) outcome() loader.Outcome {
	if s.Exposure == wholeExposure {
		return loader.Listed
	}
	return loader.Outcome(s.Exposure)
}

func (s *Skill) owner() inventory.Owner {
	if s.isPlugin {
		return inventory.OfPlugin
	}
	return inventory.OfSkill
}

// File is a supporting file of a skill.
type File struct {
	Name string `json:"name"`
	// SHA256 is "" for one that cannot be read.
	SHA256     string `json:"sha256"`
	Executable bool   `json:"executable,omitempty"`
	// Link is where a link leads. Leaves is true if that is out of the skill's folder.
	Link   string `json:"link,omitempty"`
	Leaves bool   `json:"leaves,omitempty"`
	Raw    Raw    `json:"raw,omitempty"`
}

func (f *File) mode() string {
	if f.Executable {
		return "executable"
	}
	return "not executable"
}

// Finding is a finding as JSON.
type Finding struct {
	Rule     rules.Rule     `json:"rule"`
	Severity rules.Severity `json:"severity"`
	Path     string         `json:"path"`
	Line     int            `json:"line"`
	Column   int            `json:"column"`
	Message  string         `json:"message"`
	Fix      string         `json:"fix"`
}

func (l *List) files(skill *Skill) []File {
	if skill == nil {
		return nil
	}
	if skill.Files == nil && l.Fill != nil {
		l.Fill(skill)
	}
	return skill.Files
}

// NewFinding converts a finding.
func NewFinding(f *loader.Finding) Finding {
	return Finding{
		Rule: f.Rule, Severity: f.Severity, Path: f.Path, Line: f.Line, Column: f.Column,
		Message: f.Message, Fix: f.Fix,
	}
}

// NewList converts a snapshot, with the findings of the rules that are switched on.
func NewList(snapshot *loader.Snapshot, prompt string, reports func(rules.Rule) bool) *List {
	list := &List{
		Schema:     Schema,
		Agent:      snapshot.Agent.String(),
		Unexamined: append([]string{}, snapshot.Unexamined...),
		Sources:    newSources(snapshot),
		Skills:     make([]Skill, len(snapshot.Copies)),
		Findings:   []Finding{},
		Prompt:     &prompt,
	}
	list.Incomplete = errors.Is(snapshot.Err(), loader.ErrIncomplete)
	// An empty map is saved as {}, and a nil one as null.
	noMetadata := map[string]string{}
	for i := range snapshot.Copies {
		list.Skills[i] = newSkill(snapshot, &snapshot.Copies[i])
		if list.Skills[i].Metadata == nil {
			list.Skills[i].Metadata = noMetadata
		}
	}
	for f := range snapshot.Findings() {
		if reports(f.Rule) {
			list.Findings = append(list.Findings, NewFinding(f))
		}
	}
	return list
}

func newSources(snapshot *loader.Snapshot) []Source {
	sources := make([]Source, len(snapshot.Sources))
	for i, source := range snapshot.Sources {
		sources[i] = Source{Path: source.Path, Label: source.Label, Error: source.Error}
	}
	return sources
}

func newSkill(snapshot *loader.Snapshot, c *loader.Copy) Skill {
	skill := Skill{
		Name:          c.Name,
		Description:   c.Description,
		Path:          c.Path,
		Source:        snapshot.Sources[c.Source].Label,
		SourceIndex:   new(c.Source),
		RelativePath:  c.Relative,
		Status:        c.Status,
		Hidden:        c.Restriction().Outcome.IsKeptBack(),
		License:       c.License,
		Compatibility: c.Compatibility,
		Metadata:      c.Metadata,
		AllowedTools:  append([]string{}, c.AllowedTools...),
		Module:        c.Module,
		Keys:          c.Keys(),
	}
	if c.Status == loader.Active {
		skill.Exposure = strings.Replace(string(c.Outcome()), string(loader.Listed), wholeExposure, 1)
	}
	if snapshot.Sources[c.Source].Role != nil {
		skill.file = c.RealPath()
	}
	if c.ShadowedBy != nil {
		skill.ShadowedBy = c.ShadowedBy.Path
	}
	if c.SHA256 != [sha256.Size]byte{} {
		skill.SHA256 = hex.EncodeToString(c.SHA256[:])
	}
	return skill
}

const notAList = "this is not the output of list --json"

// ParseList reads a saved list.
func ParseList(data []byte) (*List, error) {
	var list List
	err := json.Unmarshal([]byte(loader.Decode(data)), &list)
	switch {
	case err != nil:
		return nil, fmt.Errorf("%s: %w", notAList, err)
	case list.Schema > Schema:
		return nil, fmt.Errorf("the list has schema %d, and this skillscope reads %d", list.Schema, Schema)
	case list.Schema != Schema || list.Skills == nil || list.Sources == nil || list.Prompt == nil:
		return nil, errors.New(notAList + `: it needs "schema", "sources", "skills" and "prompt"`)
	case list.Incomplete:
		return nil, errors.New("the list was saved from an incomplete load")
	}
	list.eachPath(Raw.restore)
	for i := range list.Skills {
		if err := list.Skills[i].placeIn(list.Sources); err != nil {
			return nil, err
		}
	}
	return &list, nil
}

// placeIn fills in the source's index and the relative path, where the list leaves them out.
func (s *Skill) placeIn(sources []Source) error {
	if s.SourceIndex == nil {
		named := func(source Source) bool { return source.Label == s.Source || source.Path == s.Source }
		s.SourceIndex = new(slices.IndexFunc(sources, named))
	}
	if *s.SourceIndex < 0 || *s.SourceIndex >= len(sources) {
		return fmt.Errorf("the skill %q names a source that the list lacks", s.Name)
	}
	parts := strings.Split(s.Path, "/")
	s.RelativePath = cmp.Or(s.RelativePath, strings.Join(parts[max(len(parts)-2, 0):], "/"))
	return nil
}
