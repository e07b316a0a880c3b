// Package compare has the saved form of a library, and finds what changed between two.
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
	"github.com/skillscope/skillscope/loader/rules"
)

// Schema is the version of every JSON document that skillscope prints.
const Schema = 1

// List is what list --json prints.
type List struct {
	Schema int    `json:"schema"`
	Agent  string `json:"agent"`
	// Incomplete is set if a source could not be read in full.
	Incomplete bool      `json:"incomplete"`
	Sources    []Source  `json:"sources"`
	Skills     []Skill   `json:"skills"`
	Findings   []Finding `json:"findings"`
	Prompt     *string   `json:"prompt"`
	// Caveat is what a comparison with this list cannot show, or "".
	Caveat string `json:"-"`
}

// Source is one source of a List.
type Source struct {
	Path  string `json:"path"`
	Label string `json:"label"`
	Error string `json:"error"`
}

// Skill is one copy in a List.
type Skill struct {
	Name        string `json:"name"`
	Description string `json:"description"`
	Path        string `json:"path"`
	// Source is the source's label. SourceIndex tells apart sources with the same one.
	Source        string            `json:"source"`
	SourceIndex   *int              `json:"source_index"`
	RelativePath  string            `json:"relative_path"`
	Status        loader.Status     `json:"status"`
	ShadowedBy    string            `json:"shadowed_by"`
	Hidden        bool              `json:"hidden"`
	License       string            `json:"license"`
	Compatibility string            `json:"compatibility"`
	Metadata      map[string]string `json:"metadata"`
	AllowedTools  []string          `json:"allowed_tools"`
	Module        string            `json:"module"`
	SHA256        string            `json:"sha256"`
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

// NewFinding converts a finding.
func NewFinding(f *loader.Finding) Finding {
	return Finding{f.Rule, f.Severity, f.Path, f.Line, f.Column, f.Message, f.Fix}
}

// NewList converts a snapshot, with the findings of the rules that are switched on.
func NewList(snapshot *loader.Snapshot, prompt string, reports func(rules.Rule) bool) *List {
	list := &List{Schema: Schema, Agent: snapshot.Agent.String(), Sources: []Source{}, Prompt: &prompt,
		Skills: make([]Skill, len(snapshot.Copies)), Findings: []Finding{}}
	for _, source := range snapshot.Sources {
		list.Sources = append(list.Sources, Source{source.Path, source.Label, source.Error})
		list.Incomplete = list.Incomplete || source.Incomplete
	}
	noMetadata := map[string]string{}
	for i := range snapshot.Copies {
		c := &snapshot.Copies[i]
		skill := Skill{Name: c.Name, Description: c.Description, Path: c.Path, Source: snapshot.Sources[c.Source].Label, SourceIndex: &c.Source,
			RelativePath: c.Relative, Status: c.Status, Hidden: c.Hidden, License: c.License, Compatibility: c.Compatibility,
			Metadata: c.Metadata, AllowedTools: append([]string{}, c.AllowedTools...), Module: c.Module}
		if c.Metadata == nil {
			skill.Metadata = noMetadata
		}
		if c.ShadowedBy != nil {
			skill.ShadowedBy = c.ShadowedBy.Path
		}
		if c.SHA256 != [sha256.Size]byte{} {
			skill.SHA256 = hex.EncodeToString(c.SHA256[:])
		}
		list.Skills[i] = skill
	}
	for f := range snapshot.Findings() {
		if reports(f.Rule) {
			list.Findings = append(list.Findings, NewFinding(f))
		}
	}
	return list
}

// ParseList reads a saved list.
func ParseList(data []byte) (*List, error) {
	var list List
	err := json.Unmarshal([]byte(loader.Decode(data)), &list)
	switch {
	case err != nil:
		return nil, fmt.Errorf("this is not the output of list --json: %w", err)
	case list.Schema > Schema:
		return nil, fmt.Errorf("the list has schema %d, and this skillscope reads %d", list.Schema, Schema)
	case list.Schema != Schema || list.Skills == nil || list.Sources == nil || list.Prompt == nil:
		return nil, errors.New(`this is not the output of list --json: it needs "schema", "sources", "skills" and "prompt"`)
	case list.Incomplete:
		return nil, errors.New("the list was saved from an incomplete load")
	}
	for i := range list.Skills {
		skill := &list.Skills[i]
		if skill.SourceIndex == nil {
			skill.SourceIndex = new(slices.IndexFunc(list.Sources, func(s Source) bool { return s.Label == skill.Source || s.Path == skill.Source }))
		}
		if *skill.SourceIndex < 0 || *skill.SourceIndex >= len(list.Sources) {
			return nil, fmt.Errorf("the skill %q names a source that the list lacks", skill.Name)
		}
		parts := strings.Split(skill.Path, "/")
		skill.RelativePath = cmp.Or(skill.RelativePath, strings.Join(parts[max(len(parts)-2, 0):], "/"))
	}
	return &list, nil
}
