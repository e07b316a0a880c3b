package claude

import (
	"bytes"
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/skillscope/skillscope/loader/internal/agent"
	"github.com/skillscope/skillscope/loader/internal/chars"
	"github.com/skillscope/skillscope/loader/internal/fault"
	"github.com/skillscope/skillscope/loader/internal/header"
	"github.com/skillscope/skillscope/loader/internal/judge"
	"github.com/skillscope/skillscope/loader/internal/walk"
	"github.com/skillscope/skillscope/loader/rules"
)

const maxFileBytes = 1_000_000

var keys = judge.SpecKeys("when_to_use", judge.UserOnly, "user-invocable", "paths", "argument-hint",
	"arguments", "disallowed-tools", "model", "effort", "context", "agent", "background", "hooks", "shell")

// dialect is Bun's YAML parser.
var dialect = header.Dialect{
	Language: header.JavaScript, TabsSeparate: true, Version12: true, Controls: true,
	MergeKeys: true, AnyTag: true, MustIndent: true,
}

func (c claude) Judge(source agent.Source, r *judge.Reading) {
	role := roleOf(source)
	r.Namespace, r.Name = role.names(r.Found)
	if !r.Begin(judge.JavaScript(), keys) {
		return
	}
	r.LimitSize(maxFileBytes)
	body, lost := c.parse(r)
	role.readName(r)
	described := c.readDescription(r, role, body)
	r.ReadOptional()
	r.AllowedTools = r.List("allowed-tools", ", ")

	r.Restrict(role.restriction)
	if role.scope == accountScope {
		r.Alias, r.Description = "", asPlainText.Replace(r.Description)
		c.settings.account.judge(r)
	}
	if value := r.Fields.Get(judge.UserOnly); value != nil && agent.IsOn(value.Text) {
		r.KeepForUser()
	}
	if role.plugin == "" {
		c.settings.override(r)
	} else if !described && !lost {
		r.Restrict(fault.Restriction{
			Outcome: fault.Hidden, Line: r.LineOf("description"), Fix: "Give it a description.",
			Message: "a plugin's skill is listed only if it has a description or when_to_use",
		})
	} else if !described {
		r.Restrict(fault.Restriction{
			Outcome: fault.Hidden, Line: 1, Fix: "Mend the frontmatter.",
			Message: "a plugin's skill is not listed without its frontmatter",
		})
	}
	r.Restrict(c.settings.noSkills)
	r.Refusal = c.settings.refusal(r.Name)
	if patterns := r.List("paths", ","); role.plugin == "" && !role.commands && narrows(patterns) {
		r.AwaitFiles("paths", patterns)
	}
}

// parse returns what follows the frontmatter, and whether the author's frontmatter was lost.
func (c claude) parse(r *judge.Reading) (body []byte, lost bool) {
	if !c.version.From("2.1.239") {
		r.RejectBOM()
	}
	r.ReplaceInvalid()
	parser := judge.Parser{Dialect: dialect}
	if c.version.From("2.1.69") {
		parser.Rescue = requote
	}
	if r.Split(fence) {
		r.Parse(parser)
	}
	body = r.File.Data
	if _, end, ok := fence(body); ok {
		body = body[end+len("---"):]
	}
	if r.File.UTF16 {
		body = []byte(strings.Replace(string(r.File.Raw), string(r.File.Raw[:2]), "\ufffd\ufffd", 1))
	}
	return body, r.KeepWithoutFrontmatter()
}

// fence closes at the first three dashes, wherever they stand.
func fence(data []byte) (start, end int, ok bool) {
	start = judge.JavaScript().AfterOpeningFence(data)
	if start < 0 {
		return 0, 0, false
	}
	length := bytes.Index(data[start:], []byte("---"))
	return start, start + length, length >= 0
}

var plainEntry = regexp.MustCompile(`^([a-zA-Z_-]+):\s+(\S.*?)\r?$`)

// requote is the agent's second try: it quotes each top-level value that holds a sign of YAML's, and indents by spaces.
func requote(text string) *header.Value {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		indented := strings.TrimLeft(line, "\t")
		lines[i] = strings.Repeat("  ", len(line)-len(indented)) + indented
		if entry := plainEntry.FindStringSubmatch(line); entry != nil && needsQuotes(entry[2]) {
			lines[i] = entry[1] + ": " + header.Quote(entry[2])
		}
	}
	return dialect.Mapping(strings.Join(lines, "\n"))
}

func needsQuotes(value string) bool {
	switch first, last := value[0], value[len(value)-1]; {
	case first == last && (first == '"' || first == '\''):
		return false
	case first == '[' && last == ']' && dialect.Mapping("list: "+value) != nil:
		return false
	}
	return strings.ContainsAny(value, "{}[]*&#!|>%@`") || strings.Contains(value, ": ")
}

var (
	unsafeInPlugin = regexp.MustCompile(`[^a-zA-Z0-9_-]`)
	aliasForm      = regexp.MustCompile(`^[\p{L}\p{M}\p{N}_.:-]+$`)
)

// names gives what stands before a file's own name, and the whole.
func (role role) names(found *walk.File) (namespace, name string) {
	if role.plugin != "" {
		namespace = role.plugin + ":"
	}
	switch {
	case role.commands:
		dir := path.Dir(found.Relative)
		if strings.EqualFold(path.Base(found.Relative), walk.SkillFile) {
			dir = path.Dir(dir)
		}
		if dir != "." {
			namespace += strings.ReplaceAll(dir, "/", ":") + ":"
		}
		return namespace, namespace + cmp.Or(role.command, found.Folder)
	case role.plugin != "":
		return namespace, namespace + unsafeInPlugin.ReplaceAllString(found.Folder, "-")
	}
	return "", found.Folder
}

func (role role) readName(r *judge.Reading) {
	var declared string
	if value := r.Fields.Get("name"); value != nil && value.Kind != header.Null {
		declared = r.Print(value)
	}
	switch isOwnFile := r.Found.Relative == walk.SkillFile; {
	case role.plugin == "" && role.commands:
	case role.plugin == "":
		r.Alias = declared
	case declared != "" && isOwnFile && !role.commands:
		r.Name = r.Namespace + unsafeInPlugin.ReplaceAllString(strings.TrimPrefix(declared, r.Namespace), "-")
	case declared != "":
		r.Alias = r.Namespace + strings.TrimPrefix(declared, r.Namespace)
	}
	if r.Alias == r.Name || !isAlias(r.Alias) {
		r.Alias = ""
	}
	if forListing(r.Name) != r.Name || r.Trim(r.Name) != r.Name {
		r.Drop(rules.NameFormat, "", "the agent refuses a folder whose name has <, >, a control or a space at an end",
			"Rename the folder.")
	}
}

// readDescription reports whether the frontmatter describes the skill.
func (c claude) readDescription(r *judge.Reading, role role, body []byte) (described bool) {
	description, when := role.description, ""
	if value := r.Fields.Get("description"); description == "" && value != nil && value.Kind >= header.List {
		r.Record(fault.Alters, fault.Objection{
			Rule: rules.NotText, Key: "description", Fix: "Write it as one quoted string.",
			Message: "description is " + value.Kind.String() + ", so the agent takes the body's first line",
		})
	} else if description == "" {
		description = r.Text("description")
	}
	if value := r.Fields.Get("when_to_use"); value != nil && value.Kind != header.Null {
		when = r.Print(value)
	}
	described = description != "" || when != ""
	if description == "" {
		description = cmp.Or(firstLine(body), role.untitled())
	}
	description = forListing(description)
	if when != "" {
		description += " - " + forListing(when)
	}
	r.Description = r.CutWith("…", "description", description, c.settings.longestDescription())
	return described
}

func (role role) untitled() string {
	if role.commands {
		return "Custom command"
	}
	return "Skill"
}

var heading = regexp.MustCompile(`^#+\s+(.+)$`)

func firstLine(body []byte) string {
	const longest = 100
	for line := range bytes.Lines(body) {
		text := string(bytes.TrimFunc(line, chars.IsJavaScriptSpace))
		if title := heading.FindStringSubmatch(text); title != nil {
			text = title[1]
		}
		if chars.UTF16.Length(text) > longest {
			return strings.Replace(chars.UTF16.First(text, longest-len("..."))+"...", "\ufffd...", " ...", 1)
		}
		if text != "" {
			return text
		}
	}
	return ""
}

// narrows reports whether the patterns leave out any file.
func narrows(patterns []string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		pattern = strings.TrimSuffix(pattern, "/**")
		return pattern != "" && pattern != "**"
	})
}

// isAlias reports whether the agent accepts a name as an alias. The length is checked here, because a pattern with that
// bound would take 10 ms to compile at every start.
func isAlias(name string) bool {
	return utf8.RuneCountInString(name) <= 256 && aliasForm.MatchString(name)
}
