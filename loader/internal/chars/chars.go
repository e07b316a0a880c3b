// Package chars counts, cuts and cases text, in Go's way and in those of the agents' languages.
package chars

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Unit is what a language counts as one character.
type Unit uint8

// The units.
const (
	CodePoints Unit = iota
	UTF16
)

// Length counts text in the unit.
func (u Unit) Length(text string) (n int) {
	for _, r := range text {
		n++
		if u == UTF16 && r > 0xffff {
			n++
		}
	}
	return n
}

// First keeps n units of text. Half a surrogate pair is sent as U+FFFD.
func (u Unit) First(text string, n int) string {
	if len(text) <= n {
		return text
	}
	for i, r := range text {
		isPair := u == UTF16 && r > 0xffff
		switch {
		case n <= 0:
			return text[:i]
		case isPair && n == 1:
			return text[:i] + string(utf8.RuneError)
		case isPair:
			n--
		}
		n--
	}
	return text
}

// First keeps n code points of text.
func First(text string, n int) string { return CodePoints.First(text, n) }

// IsPythonSpace is what str.strip removes.
func IsPythonSpace(r rune) bool { return unicode.IsSpace(r) || r >= 0x1c && r <= 0x1f }

// IsJavaScriptSpace is what String.trim removes.
func IsJavaScriptSpace(r rune) bool { return unicode.IsSpace(r) && r != 0x85 || r == 0xfeff }

// Brief shortens untrusted text for use in a message.
func Brief(text string) string {
	const most = 80
	if cut := First(text, most); len(cut) < len(text) {
		return cut + "…"
	}
	return text
}

// Quoted is Brief in quotes. It keeps non-ASCII text readable, as %q does not for every script.
func Quoted(text string) string { return `"` + strings.ReplaceAll(Brief(text), "\n", `\n`) + `"` }

// Counted writes a number with its noun, which gets an "s" unless the number is 1.
func Counted(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
