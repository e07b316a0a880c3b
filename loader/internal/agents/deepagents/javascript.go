package deepagents

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/language"

	"github.com/skillscope/skillscope/loader/internal/agent"
	"github.com/skillscope/skillscope/loader/internal/chars"
	"github.com/skillscope/skillscope/loader/internal/header"
	"github.com/skillscope/skillscope/loader/internal/judge"
	"github.com/skillscope/skillscope/loader/internal/versions"
	"github.com/skillscope/skillscope/loader/internal/walk"
)

// JavaScript is the npm package.
func JavaScript() agent.Family {
	return agent.Family{
		Name: "deepagents-js", Traits: javaScriptTraits,
		Known:   []string{"1.16.2"},
		Release: func(versions.Version) agent.Agent { return javaScript{} },
	}
}

type javaScript struct{}

func (javaScript) Profile() agent.Profile {
	return agent.Profile{
		BackendCall: func(root string, virtual bool) string {
			return fmt.Sprintf("new FilesystemBackend({ rootDir: %q, virtualMode: %t })", root, virtual)
		},
		Listing: agent.Listing{
			Entry: []string{
				"- **{name}**: {description}{annotations}",
				"  → Allowed tools: {tools}",
				"  → Read `{path}` for full instructions",
				"{if module}  → Import: `await import(\"@/skills/{name}\")`",
			},
			NoSources: "**Skills Sources:** None configured", PathQuote: "`", DollarPatterns: true,
		},
	}
}

func (javaScript) Label(s agent.Source) string {
	parts := strings.FieldsFunc(s.Path, func(r rune) bool { return r == '/' || r == '\\' })
	if len(parts) == 0 {
		return "Skills"
	}
	leaf := parts[len(parts)-1]
	first, size := utf8.DecodeRuneInString(leaf)
	if first > 0xffff { // JavaScript sees only half of it
		return leaf
	}
	return cases.Upper(language.Und).String(leaf[:size]) + leaf[size:]
}

func (javaScript) Search(agent.Source) walk.Search {
	return walk.Search{OwnFile: walk.OwnFileAlone, Paths: walk.AsTyped, Order: walk.LocaleOrder}
}

func (javaScript) Resolve(catalog *agent.Catalog) agent.Resolution { return agent.LastWins(catalog) }

func (javaScript) Judge(_ agent.Source, r *judge.Reading) {
	js := judge.JavaScript()
	r.ReadLimit = advisedReadLimit
	if !begin(r, js) {
		return
	}
	r.ReplaceInvalid()
	if !r.Split(js.SpacedFence) || !r.Parse(judge.Parser{Dialect: header.NodeYAML()}) {
		return
	}
	readValues(r)
	for _, declarations := range []string{".d.ts", ".d.mts", ".d.cts"} {
		if strings.HasSuffix(r.Module, declarations) {
			rejectModule(r, "holds only type declarations")
		}
	}
	switch tools := r.Fields.Get("allowed-tools"); {
	case isFalsy(tools):
	case tools.Kind == header.List:
		for _, item := range tools.Items {
			if name := r.Trim(r.Print(item)); name != "" {
				r.AllowedTools = append(r.AllowedTools, name)
			}
		}
	default:
		r.SplitTools(strings.FieldsFunc(r.Print(tools), chars.IsJavaScriptSpace), true)
	}
}

func isFalsy(value *header.Value) bool {
	if value == nil || value.Kind == header.Null {
		return true
	}
	return value.Kind != header.String && slices.Contains([]string{"false", "0", "NaN"}, value.Text)
}
