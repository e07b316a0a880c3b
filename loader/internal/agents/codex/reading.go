package codex

import (
	"bytes"
	"cmp"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/skillscope/skillscope/loader/internal/agent"
	"github.com/skillscope/skillscope/loader/internal/fault"
	"github.com/skillscope/skillscope/loader/internal/header"
	"github.com/skillscope/skillscope/loader/internal/judge"
	"github.com/skillscope/skillscope/loader/internal/spelling"
	"github.com/skillscope/skillscope/loader/internal/storage"
	"github.com/skillscope/skillscope/loader/rules"
)

const (
	policyFile     = "agents/openai.yaml"
	userOnlyPolicy = "policy:\n  allow_implicit_invocation: false\n"
)

var (
	keys = judge.SpecKeys()
	// dialect is serde_yaml reading into strings.
	dialect = header.Dialect{Language: header.TextOnly, TabsSeparate: true, AnyTag: true}
	parser  = judge.Parser{Dialect: dialect, Accepts: hasItsShape, Rescue: requote}
)

func (c codex) Judge(source agent.Source, r *judge.Reading) {
	if plugin := cmp.Or(roleOf(source).portablePlugin, r.Found.Namespace); plugin != "" {
		r.Namespace = plugin + ":"
	}
	if !r.Begin(judge.Rust(), keys) {
		return
	}
	if r.Found.IsLink {
		r.Record(fault.Drops, fault.RefusedLink{Why: "which the agent skips, though it follows a link to a folder"})
	}
	r.RejectBOM()
	r.RequireUTF8()
	if !r.Split(fence) || !r.Parse(parser) || !requireShape(r) {
		return
	}
	name := cmp.Or(oneLine(r.Fields.Get("name")), path.Base(path.Dir(r.Found.RealPath)))
	r.Name = r.Namespace + name
	if n := utf8.RuneCountInString(name); n > spelling.MaxName {
		r.Drop(rules.NameFormat, "name",
			fmt.Sprintf("the name has %d characters, and the limit is %d", n, spelling.MaxName), "Shorten it.")
	}
	description := oneLine(r.Fields.Get("description"))
	if description == "" {
		r.Record(fault.Drops, fault.Missing{Key: "description"})
	}
	r.Description = r.CutWith("...", "description", description, judge.MaxDescription)
	r.ReadMetadata()

	r.Restrict(roleOf(source).restriction)
	r.Restrict(c.settings.switchedOff(r.Name, r.Found.RealPath))
	readPolicy(r)
	r.Restrict(c.settings.noListing)
}

// fence takes any line that is "---" but for white space, even an indented one.
func fence(data []byte) (start, end int, ok bool) {
	at := 0
	for line := range bytes.Lines(data) {
		isFence := string(bytes.TrimSpace(line)) == "---"
		switch {
		case at == 0 && !isFence:
			return 0, 0, false
		case at == 0:
			start = len(line)
		case isFence:
			return start, max(start, at-1), true
		}
		at += len(line)
	}
	return 0, 0, false
}

func isNull(value *header.Value) bool {
	return value == nil || value.Plain && slices.Contains([]string{"", "~", "null", "Null", "NULL"}, value.Text)
}

func oneLine(value *header.Value) string {
	if isNull(value) {
		return ""
	}
	return strings.Join(strings.Fields(value.Text), " ")
}

// misshapen finds the first of the keys that the agent reads whose value it cannot take, and says why.
func misshapen(fields *header.Value) (key, flaw string) {
	for _, key := range []string{"name", "description", "metadata"} {
		field := fields.Field(key)
		switch {
		case field == nil:
		case field.Replaced > 0:
			return key, "is set twice"
		case key != "metadata" && field.Value.Kind >= header.List:
			return key, "is " + field.Value.Kind.String() + " and not text"
		case key == "metadata" && field.Value.Kind != header.Map && (!field.Value.Plain || field.Value.Text != ""):
			return key, "is not a mapping"
		}
	}
	if short := fields.Get("metadata").Get("short-description"); short != nil && short.Kind >= header.List {
		return "metadata", "has a short-description that is not text"
	}
	return "", ""
}

func hasItsShape(fields *header.Value) bool {
	key, _ := misshapen(fields)
	return key == ""
}

func requireShape(r *judge.Reading) bool {
	switch key, flaw := misshapen(r.Fields); {
	case key == "":
		return true
	case r.Fields.Field(key).Replaced > 0:
		r.Drop(rules.DuplicateKey, key, key+" "+flaw, "Delete the one that you do not mean.")
	case key == "metadata":
		r.Drop(rules.NotText, key, key+" "+flaw, `Write indented "key: text" lines below it, or delete it.`)
	default:
		r.Drop(rules.NotText, key, key+" "+flaw, "Write it as one quoted string.")
	}
	return false
}

var (
	entryLine  = regexp.MustCompile(`^( *)([^:]*[^:\s][^:]*:\s+)([^#\s].*?)(\s+#.*|\s*)$`)
	colonSpace = regexp.MustCompile(`:\s`)
)

// requote is the agent's second try: outside block text, it quotes a value with a colon or an unsound opening sign.
func requote(text string) *header.Value {
	lines, blockIndent := strings.Split(strings.ReplaceAll(text+"\n", "\r\n", "\n"), "\n"), -1
	for i, line := range lines {
		indent := len(line) - len(strings.TrimLeft(line, " "))
		if blockIndent >= 0 && (indent > blockIndent || strings.TrimSpace(line) == "") {
			continue
		}
		blockIndent = -1
		entry := entryLine.FindStringSubmatch(line)
		if entry == nil {
			continue
		}
		switch value := entry[3]; {
		case value[0] == '|' || value[0] == '>':
			blockIndent = indent
		case value[0] == '"' || value[0] == '\'':
		case colonSpace.MatchString(value), opensUnsoundly(value):
			lines[i] = entry[1] + entry[2] + "'" + strings.ReplaceAll(value, "'", "''") + "'" + entry[4]
		}
	}
	if fields := dialect.Mapping(strings.Join(lines, "\n")); fields != nil && hasItsShape(fields) {
		return fields
	}
	return nil
}

func opensUnsoundly(value string) bool {
	return strings.Contains("[{@`", value[:1]) && dialect.Mapping("value: "+value) == nil
}

func readPolicy(r *judge.Reading) {
	if r.Found.SideFile == nil {
		return
	}
	policy := header.Standard().Mapping(string(r.Found.SideFile)).Get("policy") // one that is broken sets nothing
	at := agent.Place{Path: storage.Join(storage.Parent(r.Found.Path), policyFile)}
	if allow := policy.Get("allow_implicit_invocation"); allow != nil && allow.Kind == header.Bool &&
		allow.Text == "false" {
		at.Line = allow.Line
		r.Restrict(at.Hides("allow_implicit_invocation is false, so only the user can invoke it",
			"Delete that line if the model should choose the skill."))
	}
	isCodex := func(product *header.Value) bool { return strings.EqualFold(product.Text, "codex") }
	if products := policy.Get("products"); products != nil && products.Items != nil &&
		!slices.ContainsFunc(products.Items, isCodex) {
		at.Line = products.Line
		r.Restrict(at.Hides("policy.products leaves out codex", "Add codex to that list, or delete the key."))
	}
}
