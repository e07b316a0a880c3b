package hermes

import (
	"bytes"
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/skillscope/skillscope/loader/internal/agent"
	"github.com/skillscope/skillscope/loader/internal/chars"
	"github.com/skillscope/skillscope/loader/internal/document"
	"github.com/skillscope/skillscope/loader/internal/fault"
	"github.com/skillscope/skillscope/loader/internal/header"
	"github.com/skillscope/skillscope/loader/internal/judge"
	"github.com/skillscope/skillscope/loader/internal/walk"
)

var keys = judge.SpecKeys("platforms", "environments", "version", "author", "tags", "related_skills",
	"prerequisites", "setup", "required_environment_variables", "required_credential_files")

// dialect is PyYAML over libyaml, which unlike PyYAML's own parser takes a tab between words.
var dialect = func() header.Dialect {
	d := header.PyYAML()
	d.TabsSeparate = true
	return d
}()

// Judge drops nothing that it can open: a file without usable frontmatter is listed by its folder's name.
func (h hermes) Judge(source agent.Source, r *judge.Reading) {
	if !r.Begin(judge.Python(), keys) {
		return
	}
	readFrontmatter(r)
	r.Name = r.Found.Folder
	if name := r.Fields.Get("name"); name != nil {
		r.Text("name") // for its finding; the agent does not trim the name
		r.Name = r.Print(name)
	}
	if isTrue(r.Fields.Get("description")) {
		r.Description = unquote(r.Text("description"))
	}
	if r.Description == "" && !r.Has(fault.LosesFrontmatter) {
		r.Record(fault.Alters, fault.Missing{Key: "description"})
	}
	r.Heading = heading(r.Found)

	own := roleOf(source)
	r.Restrict(own.restriction)
	r.Restrict(h.tools.noSkills)
	r.Restrict(h.wrongPlatform(own, r))
	elsewhere := h.wrongEnvironment(r)
	if elsewhere.Outcome != "" && h.hasIndex && !own.isExternal {
		elsewhere.Outcome = fault.NameOnly
		elsewhere.Message += ", so its index has only the name"
	}
	r.Restrict(cut(r))
	r.Restrict(elsewhere)
	r.Restrict(h.disabled[r.Name])
	r.Restrict(h.disabled[r.Found.Folder])
	r.Restrict(h.tools.unmetCondition(own, r))
}

func readFrontmatter(r *judge.Reading) {
	r.RequireUTF8()
	if r.File.Invalid != nil {
		r.Faults[len(r.Faults)-1].Effect = fault.LosesFrontmatter
	} else if r.Split(fence) {
		r.UnifyLineEnds()
		r.Parse(judge.Parser{Dialect: dialect, Rescue: byLines})
	}
	r.KeepWithoutFrontmatter()
}

// fence takes any text that follows the opening dashes on their line as part of the header.
func fence(data []byte) (start, end int, ok bool) {
	rest, opens := bytes.CutPrefix(data, []byte(document.Fence))
	if !opens {
		return 0, 0, false
	}
	start = len(document.Fence) + max(judge.Python().BlankLine(rest), 0)
	for end, after := range judge.DashedLines(data) {
		if judge.Python().BlankLine(after) >= 0 {
			return min(start, end), end, true
		}
	}
	return 0, 0, false
}

// byLines is the agent's reading of a header that is not YAML: each line with a colon is a key and its text, however
// far it is indented.
func byLines(text string) *header.Value {
	if _, err := dialect.Parse(text); err == nil {
		return nil
	}
	fields, places := header.Pairs(), map[string]int{}
	for i, line := range strings.Split(text, "\n") {
		key, value, isEntry := strings.Cut(line, ":")
		if !isEntry {
			continue
		}
		field := header.Pairs(trim(key), trim(value)).Fields[0]
		field.Key.Line = i + 1
		if at, isKnown := places[field.Key.Text]; isKnown {
			fields.Fields[at] = field
		} else {
			places[field.Key.Text], fields.Fields = len(fields.Fields), append(fields.Fields, field)
		}
	}
	return fields
}

func trim(text string) string { return strings.TrimFunc(text, chars.IsPythonSpace) }

func unquote(text string) string { return strings.Trim(trim(text), `'"`) }

// isTrue is Python's truth of a value.
func isTrue(value *header.Value) bool {
	switch {
	case value == nil, value.Kind == header.Null:
		return false
	case value.Kind == header.Bool, value.Kind == header.Number:
		return !slices.Contains([]string{"False", "0", "0.0", "-0.0"}, value.Text)
	}
	return value.Text != "" || len(value.Items)+len(value.Fields) > 0
}

const (
	maxDescription = 60
	cutMark        = "..."
)

// listed is as much of a description as the model gets.
func listed(description string) string {
	if chars.First(description, maxDescription) == description {
		return description
	}
	return chars.First(description, maxDescription-len(cutMark)) + cutMark
}

// cut is no finding, since the descriptions of most skills are longer than that.
func cut(r *judge.Reading) fault.Restriction {
	kept := listed(r.Description)
	if kept == r.Description {
		return fault.Restriction{}
	}
	return fault.Restriction{
		Outcome: fault.Shortened, Line: r.LineOf("description"), ByDefault: true,
		Message: fmt.Sprintf("Hermes cuts a description to %d characters, so the model reads only %q",
			maxDescription, kept),
		Fix: fmt.Sprintf("Say in the first %d characters when to use the skill, or keep the whole to %d.",
			maxDescription-len(cutMark), maxDescription),
	}
}

// category is the path of the folder that holds a skill's own. A skill directly in a source is its own category.
func category(relative string) string {
	dir := path.Dir(relative)
	if dir == "." {
		return "general"
	}
	return cmp.Or(strings.TrimSuffix(strings.TrimSuffix(dir, path.Base(dir)), "/"), dir)
}

// heading is the description in the DESCRIPTION.md of a skill's category.
func heading(found *walk.File) (description string) {
	for _, file := range found.FolderFiles {
		if cmp.Or(file.Folder, "general") != category(found.Relative) {
			continue
		}
		judge.Judge(&walk.File{}, new(document.Open(file.Data)), func(r *judge.Reading) {
			r.Begin(judge.Python(), nil)
			readFrontmatter(r)
			if isTrue(r.Fields.Get("description")) {
				description = unquote(r.Text("description"))
			}
		})
	}
	return description
}
