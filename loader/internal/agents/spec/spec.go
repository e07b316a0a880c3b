// Package spec is the specification's reference library, skills-ref. A skill that fails its validation is dropped.
package spec

import (
	"bytes"
	"fmt"
	"slices"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/skillscope/skillscope/loader/internal/agent"
	"github.com/skillscope/skillscope/loader/internal/chars"
	"github.com/skillscope/skillscope/loader/internal/document"
	"github.com/skillscope/skillscope/loader/internal/fault"
	"github.com/skillscope/skillscope/loader/internal/header"
	"github.com/skillscope/skillscope/loader/internal/judge"
	"github.com/skillscope/skillscope/loader/internal/spelling"
	"github.com/skillscope/skillscope/loader/internal/versions"
	"github.com/skillscope/skillscope/loader/internal/walk"
	"github.com/skillscope/skillscope/loader/rules"
)

// Family is the library's releases.
func Family() agent.Family {
	return agent.Family{
		Name: "spec", Traits: agent.Traits{Layout: agent.XMLLayout},
		Known:   []string{"0.1.1"},
		Release: func(versions.Version) agent.Agent { return spec{} },
	}
}

type spec struct{}

var keys = judge.SpecKeys()

func (spec) Profile() agent.Profile {
	return agent.Profile{Listing: agent.Listing{
		Entry: []string{
			"<skill>", "<name>", "{name}", "</name>", "<description>", "{description}", "</description>",
			"<location>", "{path}", "</location>", "</skill>",
		},
		Template: "<available_skills>\n{skills_list}\n</available_skills>", Fixed: true, EscapeHTML: true,
		WhenEmpty: "<available_skills>\n</available_skills>", HasWhenEmpty: true, Separator: "\n\n",
	}}
}

func (spec) Search(agent.Source) walk.Search {
	return walk.Search{OwnFile: walk.OwnFileAlone, FileNames: []string{walk.SkillFile, "skill.md"},
		Paths: walk.Resolved}
}

func (spec) Resolve(catalog *agent.Catalog) agent.Resolution { return agent.KeepAll(catalog) }

func (spec) Judge(_ agent.Source, r *judge.Reading) {
	if !r.Begin(judge.Python(), keys) {
		return
	}
	r.RejectBOM()
	r.RequireUTF8()
	if !r.Split(fence) || !r.Parse(judge.Parser{Dialect: header.StrictYAML()}) {
		return
	}
	for _, field := range r.Fields.Fields {
		if key := field.Key.Text; !slices.Contains(keys, key) {
			r.Drop(rules.UnknownKey, key, "the specification has no key "+chars.Quoted(key),
				"Remove it, or move it under metadata.")
		}
	}
	validateText(r, "name", 0)
	validateText(r, "description", judge.MaxDescription)
	validateText(r, "compatibility", judge.MaxCompatibility)
	r.Name = r.Required("name")
	r.Description = r.Required("description")
	r.ReadOptional()
	validateName(r)
}

// fence ends at the next three hyphens, wherever they stand.
func fence(data []byte) (start, end int, ok bool) {
	rest, opens := bytes.CutPrefix(data, []byte(document.Fence))
	length := bytes.Index(rest, []byte(document.Fence))
	return len(document.Fence), len(document.Fence) + length, opens && length >= 0
}

// validateText takes a limit of 0 as none.
func validateText(r *judge.Reading, key string, limit int) {
	value := r.Fields.Get(key)
	if value == nil {
		return
	}
	switch length := utf8.RuneCountInString(value.Text); {
	case value.Kind != header.String:
		r.Drop(rules.NotText, key, fmt.Sprintf("%s is %s, not text", key, value.Kind),
			"Write it as one quoted string.")
	case limit > 0 && length > limit:
		r.Drop(rules.Truncated, key, fmt.Sprintf("%s has %d characters, and the limit is %d", key, length, limit),
			"Shorten it.")
	}
}

func validateName(r *judge.Reading) {
	name := norm.NFKC.String(r.Name)
	if name == "" {
		return
	}
	allowed := func(c rune) bool { return (unicode.IsLetter(c) || unicode.IsNumber(c)) && unicode.ToLower(c) == c }
	if flaw := spelling.NameFlaw(name, allowed); flaw != "" {
		r.Record(fault.Drops, fault.NameFormat{Flaw: flaw})
	}
	if name != norm.NFKC.String(r.Found.Folder) {
		r.Record(fault.Drops, fault.NameMismatch{Name: r.Name})
	}
}
