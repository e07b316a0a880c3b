package install

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// The slots of a template.
const (
	SlotLocations = "skills_locations"
	SlotWarnings  = "skills_load_warnings"
	SlotList      = "skills_list"
)

// Prose is the text that an install puts around its catalogue.
type Prose struct {
	// Template is in the form of Python's str.format, and must have all the Slots.
	Template string
	Slots    []string
	// Notice opens the warnings block. Empty has {paths}, and Omitted has {count} and {s}.
	Notice, Empty, Omitted string
}

// ProseReader reads that from the first of the Files that holds the Marker. It fails rather than guess: any part
// that is not a plain literal is an error.
type ProseReader struct {
	Files  []string
	Marker string
	Read   func(source string, hasWarnings bool) (Prose, error)
}

// From reads an install's prose. HasWarnings says whether its release has a block of them.
func (r *ProseReader) From(i Install, hasWarnings bool) (Prose, error) {
	for _, file := range largestFirst(i.Dir, r.Files) {
		source, err := readText(filepath.Join(i.Dir, file), maxSource)
		if err != nil {
			return Prose{}, err
		}
		if strings.Contains(source, r.Marker) {
			prose, err := r.Read(source, hasWarnings)
			if err != nil {
				return Prose{}, fmt.Errorf("%s: %w", file, err)
			}
			return prose, nil
		}
	}
	return Prose{}, errors.New("no file in it defines the skills prompt")
}

// largestFirst lists the files that match. Of a bundle's chunks, the largest holds the agent's core.
func largestFirst(dir string, patterns []string) (files []string) {
	sizes := map[string]int64{}
	for _, pattern := range patterns {
		matches, _ := fs.Glob(os.DirFS(dir), pattern) // the patterns are well formed
		for _, file := range matches {
			if info, err := os.Stat(filepath.Join(dir, file)); err == nil {
				files, sizes[file] = append(files, file), info.Size()
			}
		}
	}
	slices.SortStableFunc(files, func(a, b string) int { return cmp.Compare(sizes[b], sizes[a]) })
	return files
}

// Literal returns the first group of a pattern that must match.
func Literal(source, pattern, what string) (string, error) {
	match := regexp.MustCompile(pattern).FindStringSubmatch(source)
	if match == nil {
		return "", fmt.Errorf("%s is not written as a plain string", what)
	}
	return match[1], nil
}

// TemplateLiteral matches one of JavaScript, with its content.
const TemplateLiteral = "`((?:[^`\\\\]|\\\\(?s:.))*)`"

// JavaScriptTemplate evaluates a template literal whose every ${expression} is known to value.
func JavaScriptTemplate(raw string, value func(expression string) (string, bool)) (string, error) {
	var unknown error
	raw = regexp.MustCompile(`\\.|\$\{[^}]*\}`).ReplaceAllStringFunc(raw, func(match string) string {
		if match[0] == '\\' {
			return match
		}
		text, known := value(match[2 : len(match)-1])
		if !known {
			unknown = fmt.Errorf("the template depends on %.60s, which only running it would tell", match)
		}
		return text
	})
	text, err := Unescape(raw, true)
	err = errors.Join(unknown, err)
	if err != nil {
		return "", err
	}
	locations, list := "{"+SlotLocations+"}", "{"+SlotList+"}"
	braces := strings.NewReplacer(locations, locations, list, list, "{", "{{", "}", "}}")
	return braces.Replace(strings.TrimSpace(text)), nil
}

// Unescape reads the backslash escapes that Python and JavaScript share.
// Of any other, only Python keeps the backslash.
func Unescape(text string, dropBackslash bool) (string, error) {
	var out strings.Builder
	for {
		before, after, found := strings.Cut(text, `\`)
		out.WriteString(before)
		if !found || after == "" {
			return out.String(), nil
		}
		text = after[1:]
		switch {
		case after[0] == '\n':
		case strings.Contains(`\'"`, after[:1]):
			out.WriteByte(after[0])
		case strings.Contains("abfnrtvxuUN01234567", after[:1]):
			r, _, rest, err := strconv.UnquoteChar(`\`+after[:min(len(after), 9)], 0)
			if err != nil {
				return "", fmt.Errorf(`the escape \%.8s cannot be read`, after)
			}
			out.WriteRune(r)
			text = after[min(len(after), 9)-len(rest):]
		case dropBackslash:
			out.WriteByte(after[0])
		default:
			out.WriteString(`\` + after[:1])
		}
	}
}
