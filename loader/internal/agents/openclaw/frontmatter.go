package openclaw

import (
	"bytes"
	"encoding/json"
	"regexp"
	"strings"

	"github.com/skillscope/skillscope/loader/internal/chars"
	"github.com/skillscope/skillscope/loader/internal/document"
	"github.com/skillscope/skillscope/loader/internal/header"
	"github.com/skillscope/skillscope/loader/internal/judge"
)

// fence allows white space after either fence, and nothing else.
func fence(data []byte) (start, end int, ok bool) {
	rest, opens := bytes.CutPrefix(data, []byte(document.Fence))
	blank := judge.JavaScript().BlankLine(rest)
	if !opens || blank < 0 {
		return 0, 0, false
	}
	start = len(document.Fence) + blank
	for end, after := range judge.DashedLines(data) {
		if judge.JavaScript().BlankLine(after) >= 0 || len(bytes.TrimLeftFunc(after, chars.IsJavaScriptSpace)) == 0 {
			return start, end, start <= end
		}
	}
	return 0, 0, false
}

func trim(text string) string { return strings.TrimFunc(text, chars.IsJavaScriptSpace) }

func unquote(text string) string {
	if text != "" && strings.ContainsAny(text[:1], `"'`) && text[len(text)-1] == text[0] {
		return text[1:max(len(text)-1, 1)]
	}
	return text
}

var (
	freeText    = regexp.MustCompile(`^["']?(description|read_when|summary)["']?:(.*)$`)
	blockHeader = regexp.MustCompile(`^[|>](?:[1-9][+-]?|[+-][1-9]?)?$`)
)

// requote is the agent's second try, in which a line of free text that is not YAML is taken as it stands.
func requote(text string) *header.Value {
	dialect, lines := header.NodeYAML(), strings.Split(text, "\n")
	for i, line := range lines {
		entry := freeText.FindStringSubmatch(line)
		if entry == nil {
			continue
		}
		key, written := entry[1], trim(entry[2])
		isRepaired := written != "" && !blockHeader.MatchString(written) &&
			(key == "description" || strings.Contains(written, ": "))
		if _, err := dialect.Parse(line); err != nil && isRepaired && !isLeftOpen(written, i+1 < len(lines)) {
			lines[i] = key + ": " + quote(unquote(written))
		}
	}
	return dialect.Mapping(strings.Join(lines, "\n"))
}

var openQuote = regexp.MustCompile(`^(?:"(?:[^"\\]|\\.)*|'(?:[^']|'')*)$`)

// isLeftOpen reports a value that runs on, so that the parser puts its error on a later line than the key's.
func isLeftOpen(written string, hasNextLine bool) bool {
	opens := strings.ContainsAny(written[:1], "[{") && !strings.ContainsAny(written, "]}")
	return hasNextLine && (opens || openQuote.MatchString(written))
}

func quote(text string) string {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(text) // every string can be written
	return strings.TrimSuffix(out.String(), "\n")
}

// value is the text that the agent keeps of a key. A list or a mapping becomes JSON, unless the key's own line holds a
// second colon. Then, and where YAML finds no value, the text is that of the line.
func value(r *judge.Reading, key string) string {
	parsed := r.Fields.Get(key)
	if parsed != nil && parsed.Kind != header.Null && parsed.Kind < header.List {
		return trim(parsed.Text)
	}
	written, isOnOneLine := asWritten(r.Frontmatter.Text, key)
	if parsed == nil || parsed.Kind == header.Null || isOnOneLine && strings.Contains(written, ":") {
		return trim(written)
	}
	var out strings.Builder
	writeJSON(&out, parsed, 0)
	return out.String()
}

// asWritten is the rest of the last line that starts with a key, or else the indented lines below it.
func asWritten(text, key string) (written string, isOnOneLine bool) {
	at := strings.LastIndex(text, "\n"+key+":") + 1
	rest, hasKey := strings.CutPrefix(text[at:], key+":")
	if !hasKey {
		return "", false
	}
	line, below, _ := strings.Cut(rest, "\n")
	if trim(line) != "" {
		return unquote(trim(line)), true
	}
	return indented.FindString(below), false
}

var indented = regexp.MustCompile(`\A[ \t].*(?:\n(?:[ \t].*)?)*`)

// writeJSON stops at our limits, since aliases can repeat a value without end.
func writeJSON(out *strings.Builder, v *header.Value, depth int) {
	const maxDepth = 100
	switch {
	case out.Len() > header.MaxPrinted || depth > maxDepth, v.Kind == header.Null,
		v.Kind == header.Number && strings.ContainsAny(v.Text, "IN"): // Infinity and NaN
		out.WriteString("null")
	case v.Kind == header.List:
		out.WriteString("[")
		for i, item := range v.Items {
			out.WriteString(","[:min(i, 1)])
			writeJSON(out, item, depth+1)
		}
		out.WriteString("]")
	case v.Kind == header.Map:
		out.WriteString("{")
		for i, field := range v.Fields {
			out.WriteString(","[:min(i, 1)] + quote(field.Key.Text) + ":")
			writeJSON(out, field.Value, depth+1)
		}
		out.WriteString("}")
	case v.Kind == header.Bool, v.Kind == header.Number:
		out.WriteString(v.Text)
	default:
		out.WriteString(quote(v.Text))
	}
}
