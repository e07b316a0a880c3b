// Package opencode is OpenCode, as its requests and its source show it.
package opencode

import (
	"bytes"
	"regexp"
	"slices"
	"strings"

	"github.com/skillscope/skillscope/loader/internal/agent"
	"github.com/skillscope/skillscope/loader/internal/chars"
	"github.com/skillscope/skillscope/loader/internal/fault"
	"github.com/skillscope/skillscope/loader/internal/header"
	"github.com/skillscope/skillscope/loader/internal/judge"
	"github.com/skillscope/skillscope/loader/internal/versions"
	"github.com/skillscope/skillscope/loader/internal/walk"
)

// Family is its releases.
func Family() agent.Family {
	return agent.Family{
		Name: "opencode", Traits: traits,
		Known:   []string{"1.19.5"},
		Release: func(versions.Version) agent.Agent { return opencode{} },
	}
}

type opencode struct{ permissions permissions }

// role is what a source is to it.
type role struct {
	scope string
	// borrowed marks another agent's folder, in which it looks into hidden folders too.
	borrowed    bool
	restriction fault.Restriction
}

func (r role) Scope() string { return r.scope }

// bundled is the one skill of the release's own, by its size alone.
var bundled = agent.Bundled{Name: "customize-opencode", Characters: 517, Tokens: 120}

func (opencode) Profile() agent.Profile {
	return agent.Profile{
		Unexamined: []string{"its command line", "what its plugins and remote settings add"},
		Listing: agent.Listing{
			Entry: []string{
				"  <skill>", "    <name>{name}</name>", "    <description>{description}</description>",
				"    <location>{path}</location>", "  </skill>",
			},
			Template: "The skill tool loads any of these in full.\n" +
				"<available_skills>\n{skills_list}\n</available_skills>",
			HasWhenEmpty: true, Separator: "\n",
		},
	}
}

func (opencode) Search(source agent.Source) walk.Search {
	search := walk.Search{Depth: walk.AnyDepth, OwnFile: walk.OwnFileToo, Paths: walk.Cleaned}
	if r, _ := source.Role.(role); !r.borrowed {
		search.Skips = walk.IsHidden
	}
	return search
}

var pathEscaper = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", `"`, "&quot;", "'", "&#39;")

// Resolve shows the copy that is read last, which usually wins. The files are read at once, so any may.
func (o opencode) Resolve(catalog *agent.Catalog) agent.Resolution {
	resolution := agent.LastWins(catalog)
	resolution.Unordered = true
	for i := range catalog.Candidates {
		loser := &catalog.Candidates[i]
		if winner := loser.ShadowedBy; winner != nil && winner.RealPath != loser.RealPath && !loser.IsUnread() {
			winner.Race = true
		}
	}
	compare := chars.LocaleCompare()
	slices.SortStableFunc(resolution.Listed, func(a, b *agent.Candidate) int { return compare(a.Name, b.Name) })
	for _, c := range resolution.Listed {
		if location := pathEscaper.Replace(c.Path); location != c.Path {
			c.Entry = &agent.Entry{Description: c.Description, Text: "  <skill>\n    <name>" + c.Name + "</name>\n" +
				"    <description>" + c.Description + "</description>\n" +
				"    <location>" + location + "</location>\n  </skill>"}
		}
	}
	resolution.BuiltIn = agent.BuiltInSkills(bundled)
	if !catalog.Has(bundled.Name) && o.permissions.denial(bundled.Name).Outcome == "" {
		resolution.Bundled = []agent.Bundled{bundled}
	}
	return resolution
}

var keys = judge.SpecKeys()

// dialect is js-yaml 3, under gray-matter.
var dialect = func() header.Dialect {
	d := header.JSYAML()
	d.StaysText = regexp.MustCompile(`^[-+]?0(o\d+|\d*[89]\d*)$`)
	return d
}()

func (o opencode) Judge(source agent.Source, r *judge.Reading) {
	if !r.Begin(judge.JavaScript(), keys) {
		return
	}
	r.ReplaceInvalid()
	parser := judge.Parser{Dialect: dialect}
	if !r.File.BOM { // it hides the frontmatter from the second try
		parser.Rescue = requote
	}
	if !r.Split(fence) || !r.Parse(parser) {
		return
	}
	name, description := r.Fields.Get("name"), r.Fields.Get("description")
	if name == nil {
		r.Record(fault.Drops, fault.Missing{Key: "name"})
	}
	if !r.RequireKind("name", header.String) || !r.RequireKind("description", header.String) || name == nil {
		return
	}
	r.Name = name.Text
	r.ReadMetadata()
	if role, ok := source.Role.(role); ok {
		r.Restrict(role.restriction)
	}
	if description == nil {
		r.Record(fault.Alters, fault.Missing{Key: "description"})
		r.Restrict(fault.Restriction{
			Outcome: fault.Hidden, Line: r.LineOf("name"), ByDefault: true,
			Message: "it has no description, so it loads and is not listed", Fix: "Give it a description.",
		})
		return
	}
	denial := o.permissions.denial(r.Name)
	denial.MainOnly = true // each sub-agent has rules of its own
	r.Restrict(denial)
	r.Description = description.Text
}

// fence closes at the first line that starts with three dashes, or at the end of the file.
func fence(data []byte) (start, end int, ok bool) {
	opening, _, _ := bytes.Cut(data, []byte("\n"))
	language, opens := bytes.CutPrefix(opening, []byte("---"))
	if word := string(bytes.TrimSpace(language)); !opens || word != "" && word != "yaml" {
		return 0, 0, false
	}
	start = min(len(opening)+1, len(data))
	length := bytes.Index(data[len(opening):], []byte("\n---"))
	if length < 0 {
		return start, len(data), true
	}
	return start, max(start, len(opening)+length), true
}

var entryLine = regexp.MustCompile(`^([a-zA-Z_]\w*)\s*:\s*([^\s"'].*?)\s*$`)

// requote is the agent's second try, in which a top-level value with a colon is taken as it stands.
func requote(text string) *header.Value {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		if entry := entryLine.FindStringSubmatch(line); entry != nil && strings.Contains(entry[2], ":") {
			lines[i] = entry[1] + ": |-\n  " + entry[2]
		}
	}
	return dialect.Mapping(strings.Join(lines, "\n"))
}
