package header

import (
	"regexp"
	"strings"
	"unicode"
)

var apostrophe = regexp.MustCompile(`(\pL)'(s|t|re|ll|ve|d|m)\b`)

// WithoutApostrophes takes out the ' of words such as "it's", which is no quote.
func WithoutApostrophes(text string) string { return apostrophe.ReplaceAllString(text, "$1$2") }

// QuotesPair reports whether each such quote in the text opens a phrase that the next one closes.
func QuotesPair(text string, quote rune) bool {
	runes := []rune(" " + WithoutApostrophes(text) + " ")
	isInWord := func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }
	isOpen := false
	for i, r := range runes {
		if r != quote {
			continue
		}
		before, after := runes[i-1], runes[i+1]
		opens := !isInWord(before) && !unicode.IsSpace(after) && !strings.ContainsRune(",;)", after)
		closes := !isInWord(after) && !unicode.IsSpace(before) && before != quote
		if isOpen && !closes || !isOpen && !opens {
			return false
		}
		isOpen = !isOpen
	}
	return !isOpen
}
