package inventory

import (
	"cmp"
	"errors"
	"regexp"
	"slices"
	"strings"

	"github.com/skillscope/skillscope/loader/internal/document"
	"github.com/skillscope/skillscope/loader/internal/header"
)

// frontmatter reads the tools, hooks and servers, whichever agent would act on them.
func (s *scanner) frontmatter(doc document.Document) error {
	if agentFile.MatchString(s.file) && doc.HeaderLine > 0 && !toolsKey.MatchString(doc.Header) {
		s.add(Tool, "every tool", "", doc.HeaderLine) // a sub-agent that names none inherits them all
	}
	if !containsAny(doc.Header, []string{"tools", "hooks", "Servers", "_servers", "-servers", `\`}) {
		return nil
	}
	fields, err := header.Standard().Parse(doc.Header)
	if err != nil {
		// Some agents mend such a file. Its prose is the usual fault, and holds neither.
		fields, err = header.Standard().Parse(prose.ReplaceAllStringFunc(doc.Header, func(entry string) string {
			return strings.Repeat("\n", strings.Count(entry, "\n"))
		}))
	}
	if err != nil || fields == nil {
		return errors.New("its frontmatter is not valid YAML, so its tools and hooks are unknown")
	}
	lineOf := func(v *header.Value) int { return doc.HeaderLine + v.Line - 1 }
	grants := []*header.Value{fields.Get("allowed-tools"), fields.Get("metadata").Get("include_tools")}
	if agentFile.MatchString(s.file) {
		grants = append(grants, fields.Get("tools"))
		for _, key := range serverLists {
			for _, servers := range oneOrMany(s.asJSON(fields.Get(key), doc.HeaderLine)) {
				s.servers(servers)
			}
		}
	}
	for _, granted := range grants {
		visit(granted, "", new(mostVisited), func(_ string, value *header.Value) {
			for _, name := range toolName.FindAllString(value.Text, maxFactsInFile) {
				s.add(Tool, name, "", lineOf(value))
			}
		})
	}
	hooks := fields.Get("hooks")
	if hooks == nil {
		return nil
	}
	s.hooks(s.asJSON(hooks, doc.HeaderLine), 0)
	for _, event := range hooks.Fields {
		visit(event.Value, "", new(mostVisited), func(key string, value *header.Value) {
			if key == "" {
				s.add(Hook, strings.TrimSpace(value.Text), event.Key.Text, lineOf(value))
			}
		})
		if !slices.ContainsFunc(s.facts, func(f Fact) bool { return f.Kind == Hook && f.Detail == event.Key.Text }) {
			s.add(Hook, cmp.Or(event.Key.Text, "hooks"), event.Key.Text, lineOf(event.Key))
		}
	}
	return nil
}

var (
	prose = regexp.MustCompile(`(?m)^(name|description|when_to_use|argument-hint|license|` +
		`compatibility):.*(\n[ \t].*)*`)
	toolsKey = regexp.MustCompile(`(?m)^["']?tools["']?\s*:`)
	toolName = regexp.MustCompile(`[^\s,(]+(\((?:[^()]|\([^()]*\))*\))?`)
)

// mostVisited bounds what aliases may unfold to.
const mostVisited = 10_000

// visit yields each scalar with the nearest key above it.
func visit(value *header.Value, key string, left *int, yield func(key string, value *header.Value)) {
	*left--
	if value == nil || *left < 0 {
		return
	}
	if value.Kind == header.String {
		yield(key, value)
	}
	for _, item := range value.Items {
		visit(item, key, left, yield)
	}
	for _, field := range value.Fields {
		visit(field.Value, field.Key.Text, left, yield)
	}
}
