// Package text makes untrusted text safe for a terminal, and fits styled text to a width.
package text

import (
	"bytes"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/skillscope/skillscope/loader/rules"
)

// Safe shows control and hidden characters by code point, and spells out tag
// characters. It keeps line feeds and tabs.
func Safe(s string) string {
	if !strings.ContainsFunc(s, func(r rune) bool { return r > '~' || r < ' ' && r != '\n' && r != '\t' }) {
		return s
	}
	const firstTag = 0xe0000
	data := []byte(strings.ToValidUTF8(strings.ReplaceAll(s, "\r\n", "\n"), "\ufffd"))
	shown := replaceHidden(data, func(out []byte, r rune) []byte {
		if letter := r - firstTag; letter >= ' ' && letter <= '~' {
			return append(append(out, "‹tag:"+string(letter)...), "›"...)
		}
		return fmt.Appendf(out, "‹U+%04X›", r)
	})
	return strings.ReplaceAll(strings.ReplaceAll(string(shown), "\r", "‹U+000D›"), "›‹tag:", "")
}

// SafeJSON escapes, within encoded JSON, the characters that an encoder leaves raw and a terminal obeys or hides.
func SafeJSON(encoded []byte) []byte {
	return replaceHidden(encoded, func(out []byte, r rune) []byte {
		for _, unit := range utf16.AppendRune(nil, r) {
			out = fmt.Appendf(out, `\u%04x`, unit)
		}
		return out
	})
}

func replaceHidden(data []byte, replace func(out []byte, r rune) []byte) []byte {
	var out []byte
	done := 0
	for at := rules.NextHidden(data, 0); at >= 0; at = rules.NextHidden(data, done) {
		r, size := utf8.DecodeRune(data[at:])
		out, done = replace(append(out, data[done:at]...), r), at+size
	}
	if done == 0 {
		return data
	}
	return append(out, data[done:]...)
}

// Line is Safe on one line: line feeds and tabs become spaces.
func Line(s string) string {
	if isPrintableASCII(s) {
		return s
	}
	return strings.Map(func(r rune) rune {
		if r == '\n' || r == '\t' {
			return ' '
		}
		return r
	}, Safe(s))
}

// isPrintableASCII is true of most text, which then needs no work.
func isPrintableASCII(s string) bool {
	for i := range len(s) {
		if s[i] < ' ' || s[i] > '~' {
			return false
		}
	}
	return true
}

// Brief is Line of at most about n bytes, so that a huge value costs no more than a short one.
func Brief(s string, n int) string {
	if len(s) > n {
		return Line(s[:boundary(s, n)]) + "…"
	}
	return Line(s)
}

// boundary is the start of the character at an offset.
func boundary(s string, at int) int {
	for back := 0; back < utf8.UTFMax && at > 0 && !utf8.RuneStart(s[at]); back++ {
		at--
	}
	return at
}

// IsBinary reports whether data is not worth showing as text.
func IsBinary(data []byte) bool {
	utf16Marked := bytes.HasPrefix(data, []byte{0xff, 0xfe}) || bytes.HasPrefix(data, []byte{0xfe, 0xff})
	return !utf16Marked && bytes.Count(data[:min(len(data), 8000)], []byte{0}) > 1
}

// Number writes n with commas.
func Number(n int) string {
	digits := strconv.Itoa(n)
	for at := len(digits) - 3; at > 0 && digits[at-1] != '-'; at -= 3 {
		digits = digits[:at] + "," + digits[at:]
	}
	return digits
}

// Count writes a number with its noun.
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return Number(n) + " " + noun
}
