package match

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/kljensen/snowball/english"
	"golang.org/x/text/unicode/norm"
)

// longestWord keeps a run of noise from costing more than a word does.
const longestWord = 40

// isUnspaced reports a script that puts no spaces between words, or joins endings to them.
func isUnspaced(r rune) bool {
	return r == 'ー' || unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Thai)
}

// eachWord yields the words of a text in lower case. In an unspaced script, each pair of characters is a word, and so
// is each Han character.
func eachWord(text string, yield func(word string)) {
	if !isASCII(text) {
		text = norm.NFKC.String(text)
	}
	text = strings.ToLower(text)
	start, previous := -1, -1
	end := func(at int) {
		if start >= 0 && at-start <= longestWord {
			yield(text[start:at])
		}
		start = -1
	}
	for at, r := range text {
		switch {
		case r >= 'a' && r <= 'z', r >= '0' && r <= '9',
			r >= utf8.RuneSelf && !isUnspaced(r) && (unicode.IsLetter(r) || unicode.IsMark(r)):
			previous = -1
			if start < 0 {
				start = at
			}
		case r >= utf8.RuneSelf && isUnspaced(r):
			end(at)
			if previous >= 0 {
				yield(text[previous : at+utf8.RuneLen(r)])
			}
			previous = at
			if unicode.Is(unicode.Han, r) {
				yield(string(r))
			}
		case (r == '#' || r == '+') && start >= 0 && at-start <= 2 && strings.Contains("c f c+", text[start:at]):
		default:
			end(at)
			previous = -1
		}
	}
	end(len(text))
}

func isASCII(text string) bool {
	for i := range len(text) {
		if text[i] >= utf8.RuneSelf {
			return false
		}
	}
	return true
}

// stem is "" for a word that says nothing.
func stem(word string) string {
	first, size := utf8.DecodeRuneInString(word)
	switch {
	case isUnspaced(first):
		// Hiragana alone is mostly grammar.
		if !strings.ContainsFunc(word, func(r rune) bool { return !unicode.Is(unicode.Hiragana, r) }) {
			return ""
		}
		return word
	case english.IsStopWord(word), size == len(word) && word != "c" && word != "r" && word != "x":
		return ""
	case !isASCII(word):
		word = strings.Map(withoutMark, norm.NFD.String(word))
	}
	return english.Stem(word, true)
}

func withoutMark(r rune) rune {
	if r >= 0x300 && r <= 0x36f {
		return -1
	}
	return r
}

// exclusions open a clause that says what a skill is not for.
var exclusions = []string{
	"do not use", "don't use", "do not trigger", "don't trigger", "do not invoke", "never use", "not for ",
	"not intended for", "not when ", "does not cover", "does not handle", "不适用", "不要用于",
}

// withoutExclusions leaves out those clauses, and the sentences that send the reader to another skill.
func withoutExclusions(description string) string {
	lower := strings.ToLower(description)
	if !strings.Contains(lower, "not ") && !strings.Contains(lower, "n't ") && !strings.Contains(lower, "never ") &&
		!strings.Contains(lower, " see ") && !strings.Contains(lower, "instead") && !strings.Contains(lower, "不") {
		return lower
	}
	var kept strings.Builder
	for sentence := range strings.SplitAfterSeq(strings.NewReplacer("。", ". ", "\n", ". ").Replace(lower), ". ") {
		isReferral := strings.HasPrefix(sentence, "for ") && strings.Contains(sentence, ", see ") ||
			strings.Contains(sentence, "use ") && strings.HasSuffix(strings.TrimRight(sentence, ". )"), " instead")
		if isReferral && kept.Len() > 0 {
			continue
		}
		for _, opening := range exclusions {
			sentence, _, _ = strings.Cut(sentence, opening)
		}
		kept.WriteString(sentence + " ")
	}
	return kept.String()
}
