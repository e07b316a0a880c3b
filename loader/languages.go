package loader

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/cases"
	encoding "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/language"
)

// The string operations of the agents' languages, where they differ from Go's.

func isPythonSpace(r rune) bool { return unicode.IsSpace(r) || r >= 0x1c && r <= 0x1f }

func isJavaScriptSpace(r rune) bool { return unicode.IsSpace(r) && r != 0x85 || r == 0xfeff }

func codePointOrder() func(a, b string) int { return strings.Compare }

// capitalize is Python's str.capitalize.
func capitalize(text string) string {
	_, size := utf8.DecodeRuneInString(text)
	lower := cases.Lower(language.Und)
	// The whole word is lowered, so that a final sigma has its context.
	return cases.Title(language.Und).String(text[:size]) + lower.String(text)[len(lower.String(text[:size])):]
}

// title is Python's str.title, for which a word is a run of cased letters.
func title(text string) string {
	isCased := func(r rune) bool { return unicode.In(r, unicode.Upper, unicode.Lower, unicode.Title) }
	var out strings.Builder
	for text != "" {
		first, _ := utf8.DecodeRuneInString(text)
		end := strings.IndexFunc(text, func(r rune) bool { return isCased(r) != isCased(first) })
		if end < 0 {
			end = len(text)
		}
		out.WriteString(capitalize(text[:end]))
		text = text[end:]
	}
	return out.String()
}

// segments are the parts of a path as Python's PurePosixPath has them.
func segments(path string) []string {
	parts := strings.FieldsFunc(path, func(r rune) bool { return r == '/' || r == '\\' })
	return slices.DeleteFunc(parts, func(part string) bool { return part == "." })
}

func lastOf(parts []string) string {
	if len(parts) == 0 {
		return ""
	}
	return parts[len(parts)-1]
}

// length counts code points, or UTF-16 units.
func length(text string, utf16 bool) (n int) {
	for _, r := range text {
		if n++; utf16 && r > 0xffff {
			n++
		}
	}
	return n
}

// firstUnits is JavaScript's slice(0, n). Half a surrogate pair is sent as U+FFFD.
func firstUnits(text string, n int) string {
	for i, r := range text {
		switch {
		case n == 0:
			return text[:i]
		case r > 0xffff && n == 1:
			return text[:i] + string(utf8.RuneError)
		case r > 0xffff:
			n--
		}
		n--
	}
	return text
}

// replaceInvalid reads bytes as a browser's TextDecoder does.
func replaceInvalid(data []byte) string {
	text, _ := encoding.UTF8.NewDecoder().Bytes(data) // it replaces, and never fails
	return string(text)
}
