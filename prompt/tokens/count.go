// Package tokens counts with the embedded o200k tokenizer. For models that use
// another one, the counts are approximate.
package tokens

import (
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/tiktoken-go/tokenizer/codec"
)

var o200k = sync.OnceValue(codec.NewO200kBase)

// Prepare loads the tokenizer ahead of the first count, which otherwise waits for it.
func Prepare() { o200k() }

// Count returns the number of tokens in text.
func Count(text string) int { return words{}.count(text) }

// words remembers the tokens of each word, since looking one up takes a small part of the time of tokenizing it.
type words map[string]int32

// count cuts the text only where the tokenizer's own pattern always does, so the sum is exact.
func (w words) count(text string) (total int) {
	start := 0
	for i := 1; i < len(text); i++ {
		if startsWord(text, i) {
			total += w.one(text[start:i])
			start = i
		}
	}
	return total + w.one(text[start:])
}

func startsWord(text string, at int) bool { return endsWord[kinds[text[at-1]]][kinds[text[at]]] }

func (w words) one(word string) int {
	const longestKept, mostKept = 64, 1 << 20
	if word == "" || kinds[word[0]] == digit && strings.Trim(word, "0123456789") == "" {
		return (len(word) + 2) / 3 // every number of up to three digits is a token
	}
	n, known := w[word]
	if known {
		return int(n)
	}
	count := tokenize(word)
	if len(word) <= longestKept && len(w) < mostKept {
		w[strings.Clone(word)] = int32(count)
	}
	return count
}

// The kinds of byte. A byte that is not ASCII is unknown, and no cut is made beside it.
const (
	unknown = iota
	letter
	digit
	apostrophe
	sign
	space
	otherBlank
	kindCount
)

var kinds = func() (kinds [256]uint8) {
	for b := range rune(utf8.RuneSelf) {
		switch {
		case unicode.IsLetter(b):
			kinds[b] = letter
		case unicode.IsDigit(b):
			kinds[b] = digit
		case b == '\'':
			kinds[b] = apostrophe
		case b == ' ':
			kinds[b] = space
		case unicode.IsGraphic(b):
			kinds[b] = sign
		default:
			kinds[b] = otherBlank
		}
	}
	return kinds
}()

// endsWord is by the kinds of the bytes before and after. An apostrophe may continue a word, and a line feed a sign.
var endsWord = [kindCount][kindCount]bool{
	letter:     {digit: true, sign: true, space: true, otherBlank: true},
	digit:      {letter: true, apostrophe: true, sign: true, space: true, otherBlank: true},
	apostrophe: {space: true},
	sign:       {digit: true, space: true},
}

// longestRun bounds a run of letters, spaces or signs, since the tokenizer
// takes quadratic time on one. No natural text comes near it.
const longestRun = 512

func tokenize(text string) (total int) {
	count := func(piece string) {
		n, _ := o200k().Count(piece) // it fails only on a time-out, and none is set
		total += n
	}
	start, runStart, class := 0, 0, 0
	for i, r := range text {
		if next := classOf(r); next != class {
			runStart, class = i, next
		} else if i-runStart >= longestRun {
			count(text[start:i])
			start, runStart = i, i
		}
	}
	count(text[start:])
	return total
}

func classOf(r rune) int {
	switch {
	case unicode.IsLetter(r) || unicode.IsMark(r):
		return 1
	case unicode.IsSpace(r):
		return 2
	}
	return 3
}
