package cli

import (
	"bytes"
	"encoding/json"
	"fmt"
	"unicode/utf8"

	"github.com/skillscope/skillscope/loader/compare"
	"github.com/skillscope/skillscope/ui/internal/term/text"
)

// encode returns indented JSON in which skill text cannot act on a terminal or a CI log.
func encode[T any](value T, prefix string) []byte { return encodeIndented(value, prefix, "  ") }

func encodeOnOneLine[T any](value T) []byte { return encodeIndented(value, "", "") }

func encodeIndented[T any](value T, prefix, indent string) []byte {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent(prefix, indent)
	if err := encoder.Encode(value); err != nil {
		panic(err) // our own types always encode
	}
	safe := text.SafeJSON(bytes.TrimSuffix(out.Bytes(), []byte("\n")))
	return bytes.ReplaceAll(safe, []byte("##["), []byte(`##\u005b`))
}

func printJSON[T any](a *app, value T) { fmt.Fprintf(a.out, "%s\n", encode(value, "")) }

// printList writes a piece at a time, so that a large library is never in memory as JSON.
func (a *app) printList(list *compare.List) {
	fmt.Fprintln(a.out, "{")
	printField(a, "schema", list.Schema)
	printField(a, "agent", list.Agent)
	printField(a, "incomplete", list.Incomplete)
	printField(a, "profile", list.Profile)
	printField(a, "has_files", list.HasFiles)
	printArray(a, "unread", list.Unread)
	if list.Raw != nil {
		printField(a, "raw", list.Raw)
	}
	printArray(a, "unexamined", list.Unexamined)
	printArray(a, "sources", list.Sources)
	printArray(a, "skills", list.Skills)
	printArray(a, "plugins", list.Plugins)
	printArray(a, "findings", list.Findings)
	fmt.Fprint(a.out, `  "prompt": "`)
	for rest := *list.Prompt; rest != ""; {
		end := min(len(rest), 64<<10)
		for end < len(rest) && (!utf8.RuneStart(rest[end]) || rest[end-1] == '#') {
			end++
		}
		piece := encodeOnOneLine(rest[:end])
		fmt.Fprintf(a.out, "%s", piece[1:len(piece)-1])
		rest = rest[end:]
	}
	fmt.Fprint(a.out, "\"\n}\n")
}

func printField[T any](a *app, key string, value T) {
	fmt.Fprintf(a.out, "  %q: %s,\n", key, encode(value, "  "))
}

func printArray[T any](a *app, key string, items []T) {
	fmt.Fprintf(a.out, "  %q: [", key)
	separator := ""
	inOrder(items, func(item T) []byte { return encode(item, "    ") }, func(encoded []byte) {
		fmt.Fprintf(a.out, "%s\n    %s", separator, encoded)
		separator = ","
	})
	if len(items) > 0 {
		fmt.Fprint(a.out, "\n  ")
	}
	fmt.Fprint(a.out, "],\n")
}
