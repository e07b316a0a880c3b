package copilot

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/skillscope/skillscope/loader/internal/agent"
	"github.com/skillscope/skillscope/loader/internal/chars"
	"github.com/skillscope/skillscope/loader/internal/fault"
	"github.com/skillscope/skillscope/loader/internal/header"
	"github.com/skillscope/skillscope/loader/internal/judge"
	"github.com/skillscope/skillscope/loader/internal/spelling"
	"github.com/skillscope/skillscope/loader/rules"
)

const maxFileBytes = 1 << 20

var (
	keys = judge.SpecKeys(judge.UserOnly, "user-invocable", "argument-hint")
	// dialect is serde_yaml.
	dialect = header.Dialect{
		Language: header.JavaScript, TabsSeparate: true, UniqueKeys: true, AnyTag: true,
		StaysText: regexp.MustCompile(`^[-+]?0\d+$`),
	}
	nameForm = regexp.MustCompile(`^[a-zA-Z0-9][a-zA-Z0-9_.: -]*$`)
)

func (c copilot) Judge(source agent.Source, r *judge.Reading) {
	role := roleOf(source)
	if !r.Begin(judge.JavaScript(), keys) {
		return
	}
	r.LimitSize(maxFileBytes)
	r.ReplaceInvalid()
	body := r.File.Data
	_, end, isFenced := judge.LineFence(body)
	if isFenced {
		_, body, _ = bytes.Cut(body[end+1:], []byte("\n"))
	}
	if !isFenced && role.commands {
		r.Fields = header.Pairs()
	} else if !parse(r) || !hasItsShape(r) {
		return
	}
	readName(r)
	readDescription(r, body)
	r.ReadOptional()
	r.AllowedTools = r.List("allowed-tools", ",")

	r.Restrict(role.restriction)
	if value := r.Fields.Get(judge.UserOnly); value != nil && value.Text == "true" {
		r.KeepForUser()
	}
	r.Restrict(c.switchedOff(r.Name))
}

// parse reads the frontmatter, and reports whether the skill can load. Valid YAML that is not a mapping counts as empty
// frontmatter.
func parse(r *judge.Reading) bool {
	if !r.Split(judge.LineFence) {
		return false
	}
	r.Frontmatter.Text = strings.TrimSuffix(r.Frontmatter.Text, "\r")
	if r.Parse(judge.Parser{Dialect: dialect}) {
		return true
	}
	last := &r.Faults[len(r.Faults)-1]
	_, isScalar := last.Cause.(fault.NotMapping)
	if isScalar {
		last.Effect, r.Fields = fault.LosesFrontmatter, header.Pairs()
	}
	return isScalar
}

func (c copilot) switchedOff(name string) fault.Restriction {
	if at, isOff := c.disabled[name]; isOff {
		return at.Hides("disabledSkills has it", agent.Run("copilot skill enable", name))
	}
	return fault.Restriction{}
}

func hasItsShape(r *judge.Reading) bool {
	for _, key := range []string{"name", "description", "argument-hint"} {
		r.RequireKind(key, header.String)
	}
	r.RequireKind(judge.UserOnly, header.Bool)
	r.RequireKind("user-invocable", header.Bool)
	if tools := r.Fields.Get("allowed-tools"); tools != nil &&
		r.RequireKind("allowed-tools", header.String, header.List) {
		if slices.ContainsFunc(tools.Items, func(tool *header.Value) bool { return tool.Kind != header.String }) {
			r.Drop(rules.NotText, "allowed-tools", "allowed-tools holds something other than text", "Quote each tool.")
		}
	}
	return !r.Dropped()
}

func readName(r *judge.Reading) {
	name := r.Found.Folder
	if value := r.Fields.Get("name"); value != nil {
		name = r.Trim(value.Text)
	}
	switch {
	case name == "":
		r.Record(fault.Drops, fault.Missing{Key: "name"})
	case !nameForm.MatchString(name):
		r.Drop(rules.NameFormat, "name", "the name "+chars.Quoted(name)+" is refused: it must start with an ASCII "+
			`letter or digit, and hold only those, spaces and "-_.:"`, "Write:\nname: "+spelling.SuggestName(name))
	case len(name) > spelling.MaxName:
		r.Drop(rules.NameFormat, "name",
			fmt.Sprintf("the name has %d characters, and the limit is %d", len(name), spelling.MaxName), "Shorten it.")
	default:
		r.Name = strings.Join(strings.Fields(name), "-")
	}
}

func readDescription(r *judge.Reading, body []byte) {
	value := r.Fields.Get("description")
	if value == nil {
		r.Description = chars.UTF16.First(openingLines(body), judge.MaxDescription)
		return
	}
	r.Description = value.Text
	if length := chars.UTF16.Length(value.Text); length > judge.MaxDescription {
		r.Drop(rules.Truncated, "description",
			fmt.Sprintf("description has %d characters, and the agent refuses more than %d", length,
				judge.MaxDescription),
			"Shorten it by "+chars.Counted(length-judge.MaxDescription, "character")+".")
	}
}

// openingLines are the first three that are neither blank nor a heading.
func openingLines(body []byte) string {
	var lines []string
	for line := range bytes.Lines(body) {
		line = bytes.TrimSpace(line)
		if len(line) > 0 && line[0] != '#' {
			lines = append(lines, string(line))
		}
		if len(lines) == 3 {
			break
		}
	}
	return strings.Join(lines, " ")
}
