package loader

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/collate"
	"golang.org/x/text/language"

	"github.com/skillscope/skillscope/loader/internal/header"
)

func deepagentsJS() family {
	return family{"deepagents-js", []string{"1.16.2"}, func(version) Agent {
		return Agent{
			Package: Package{"npm", "deepagents"},
			BackendCall: func(root string, virtual bool) string {
				return fmt.Sprintf("new FilesystemBackend({ rootDir: %q, virtualMode: %t })", root, virtual)
			},
			Listing: Listing{
				Entry: []string{
					"- **{name}**: {description}{annotations}",
					"  → Allowed tools: {tools}",
					"  → Read `{path}` for full instructions",
					"{if module}  → Import: `await import(\"@/skills/{name}\")`",
				},
				NoSources: "**Skills Sources:** None configured", PathQuote: "`", DollarPatterns: true,
			},
			search: search{depth: 1, ownFile: ownFileAlone, fileNames: []string{skillFile}, paths: asTyped,
				compare: func() func(a, b string) int { return collate.New(language.English).CompareString }},
			reading: reading{stripsBOM: true, replacesInvalid: true, maxLength: maxFileLength, utf16: true,
				isSpace: isJavaScriptSpace, fence: spacedFence(isJavaScriptSpace), dialect: header.NodeYAML(),
				keys: append(specKeys(), "module"), values: deepagentsJSValues},
			label: deepagentsJSLabel,
		}
	}}
}

func deepagentsJSValues(t *trial) {
	t.commonValues()
	for _, declarations := range []string{".d.ts", ".d.mts", ".d.cts"} {
		if strings.HasSuffix(t.skill.Module, declarations) {
			t.rejectModule("holds only type declarations")
		}
	}
	switch tools := t.fields.Get("allowed-tools"); {
	case tools == nil || tools.Kind == header.Null:
	case tools.Kind != header.String && (tools.Text == "false" || tools.Text == "0" || tools.Text == "NaN"):
	case tools.Kind == header.List:
		for _, item := range tools.Items {
			if name := t.trim(t.printer.Print(item)); name != "" {
				t.skill.AllowedTools = append(t.skill.AllowedTools, name)
			}
		}
	default:
		t.splitTools(strings.FieldsFunc(t.printer.Print(tools), isJavaScriptSpace), true)
	}
}

func deepagentsJSLabel(s Source) string {
	leaf := lastOf(strings.FieldsFunc(s.Path, func(r rune) bool { return r == '/' || r == '\\' }))
	if leaf == "" {
		return "Skills"
	}
	first, size := utf8.DecodeRuneInString(leaf)
	if first > 0xffff { // JavaScript sees only half of it
		return leaf
	}
	return cases.Upper(language.Und).String(leaf[:size]) + leaf[size:]
}
