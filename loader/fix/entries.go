package fix

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/skillscope/skillscope/loader/internal/header"
	"github.com/skillscope/skillscope/loader/internal/spelling"
)

var (
	gluedKey  = regexp.MustCompile(`^([\w-]+) *(?:：|:) *(\S.*)$`)
	blockSign = regexp.MustCompile(`(?m)[|>][-+0-9]* *$`)
	tabsOnly  = regexp.MustCompile(`^\t+\S`)
)

// entriesOf reads a header entry by entry, so that a broken one does not hide the others.
func entriesOf(text string) (entries []entry, err error) {
	// Past these, the mender proposes nothing either.
	if len(text) > header.MaxMendBytes {
		return nil, fmt.Errorf("the frontmatter is longer than %d KB", header.MaxMendBytes>>10)
	}
	lines := strings.Split(text, "\n")
	if whole, err := header.Standard().Parse(text); err == nil && whole.Kind == header.Map {
		for _, field := range whole.Fields {
			entries = append(entries, parsedEntry(field, lines))
		}
		return entries, nil
	}
	groups, err := groupLines(lines)
	if err != nil {
		return nil, err
	}
	for _, group := range groups {
		found, err := readEntry(group)
		if err != nil {
			return nil, err
		}
		if slices.ContainsFunc(entries, func(e entry) bool { return e.key == found.key }) {
			return nil, fmt.Errorf("%.40s is set twice", found.key)
		}
		entries = append(entries, found)
	}
	return entries, nil
}

// groupLines gives each top-level entry its lines.
func groupLines(lines []string) (groups [][]string, err error) {
	// Once a value has had nested lines, an indented key is ambiguous: it may belong to that value, with a line between
	// them that has lost its indent.
	sawNesting, keyIndent := false, 0
	for _, line := range lines {
		if glued := gluedKey.FindStringSubmatch(line); glued != nil && header.IsSkillKey(glued[1]) {
			line = glued[1] + ": " + strings.TrimLeft(glued[2], " \t")
		}
		key, trimmed := keyOf(line), strings.TrimLeft(line, " \t")
		switch last := len(groups) - 1; {
		case last < 0 && (trimmed == "" || trimmed[0] == '#'):
		case last < 0, key != "" && trimmed == line:
			groups, keyIndent = append(groups, []string{line}), 0
		case header.IsSkillKey(key) && !sawNesting && isWholeEntry(groups[last]):
			if mayRunOn(groups[last][0]) {
				return nil, fmt.Errorf("%s may be a part of the sentence above it", key)
			}
			groups, keyIndent = append(groups, []string{trimmed}), len(line)-len(trimmed)
		case keyIndent > 0 && trimmed != "" && len(line)-len(trimmed) <= keyIndent:
			return nil, fmt.Errorf("the line %.40q may belong to either of the keys above it", trimmed)
		default:
			groups[last] = append(groups[last], line)
			sawNesting = sawNesting || trimmed != "" && trimmed[0] != '#'
		}
	}
	return groups, nil
}

// mayRunOn reports whether a line holds unquoted prose that stops in the middle of a sentence.
func mayRunOn(line string) bool {
	key, text, _ := strings.Cut(strings.TrimSpace(line), ":")
	isProse := slices.Contains([]string{"description", "when_to_use", "compatibility"}, key)
	return isProse && strings.TrimRight(text, `.!?。！？"'`) == text
}

// isWholeEntry reports whether lines are one known key with a value that no line below can continue as a mapping.
func isWholeEntry(lines []string) bool {
	key := keyOf(lines[0])
	parsed, err := header.Standard().Parse(lines[0])
	return len(lines) == 1 && header.IsSkillKey(key) && err == nil && parsed.Get(key).Kind != header.Null &&
		!blockSign.MatchString(lines[0])
}

func readEntry(lines []string) (entry, error) {
	for len(lines) > 1 && (strings.TrimSpace(lines[len(lines)-1]) == "" || lines[len(lines)-1][0] == '#') {
		lines = lines[:len(lines)-1]
	}
	lines = withoutTabs(lines)
	key := keyOf(lines[0])
	parsed, failure := header.Standard().Parse(strings.Join(lines, "\n"))
	switch {
	case key == "":
		return entry{}, fmt.Errorf("the line %.40q has no key", lines[0])
	case strings.IndexAny(lines[0], " \t") == 0:
		return entry{}, fmt.Errorf("%.40s is indented, with no key above it", key)
	case failure == nil && len(parsed.Fields) == 1:
		return parsedEntry(parsed.Fields[0], lines), nil
	case !holdsText(key):
		return entry{}, fmt.Errorf("the value of %.40s need not be text, and can be read in more than one way", key)
	}
	text, err := brokenText(lines)
	if err != nil {
		return entry{}, fmt.Errorf("the value of %s can be read in more than one way: %w", key, err)
	}
	return entry{key, textValue(text)}, nil
}

// withoutTabs indents an entry with spaces, if it is indented with tabs alone. In block text a tab may be meant.
func withoutTabs(lines []string) []string {
	spaced := slices.Clone(lines)
	for i, line := range lines {
		if blockSign.MatchString(line) || i > 0 && !tabsOnly.MatchString(line) {
			return lines
		}
		rest := strings.TrimLeft(line, "\t")
		spaced[i] = strings.Repeat("  ", len(line)-len(rest)) + rest
	}
	return spaced
}

func holdsText(key string) bool {
	return header.HoldsText(strings.ToLower(key)) || spelling.Misspells(key, "description")
}

// parsedEntry takes a value as YAML reads it, unless the key is for text and the line plainly holds some.
func parsedEntry(field header.Field, lines []string) entry {
	key, value := field.Key.Text, field.Value
	_, written, _ := strings.Cut(lines[field.Key.Line-1], ":")
	written = strings.TrimSpace(written)
	isInBrackets := value.Kind >= header.List && strings.IndexAny(written, "[{") == 0 &&
		strings.LastIndexAny(written, "]}") == len(written)-1
	switch {
	case !holdsText(key):
	case value.Plain && value.Kind == header.String && isTextAfterHash(written, value.Text),
		value.Plain && value.Kind != header.String && value.Kind != header.Null && !strings.Contains(written, " #"),
		isInBrackets && (key == "argument-hint" || key == "description"):
		return entry{key, textValue(written)}
	}
	var out strings.Builder
	writeValue(&out, value, 0)
	return entry{key, out.String()}
}

var numberOrSentenceEnd = regexp.MustCompile(`^ #(\d|[a-z].*[.!?]$)`)

// isTextAfterHash tells "fixes #12" and "posts to #general daily." from a comment.
func isTextAfterHash(written, kept string) bool {
	lost, isCut := strings.CutPrefix(written, kept)
	return isCut && numberOrSentenceEnd.MatchString(lost) && !strings.Contains(lost, " # ") &&
		!hasStrayQuote(written) && !strings.Contains(written, `\`) && strings.TrimRight(kept, ".!?。") == kept
}

func textValue(text string) string { return strconv.Itoa(int(header.String)) + strconv.Quote(text) }

// writeValue stops at a size that no header reaches without aliases, which may form a cycle.
func writeValue(out *strings.Builder, value *header.Value, depth int) {
	if depth > 100 || out.Len() > 8*header.MaxMendBytes {
		return
	}
	out.WriteString(strconv.Itoa(int(value.Kind)) + strconv.Quote(value.Text))
	for _, item := range value.Items {
		writeValue(out, item, depth+1)
	}
	for _, field := range value.Fields {
		writeValue(out, field.Key, depth+1)
		writeValue(out, field.Value, depth+1)
	}
	if value.Kind >= header.List {
		out.WriteByte(';')
	}
}
