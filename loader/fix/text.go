package fix

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"unicode"

	"github.com/skillscope/skillscope/loader/internal/header"
)

var (
	yamlSign = regexp.MustCompile(`^([|>&!{]|[-?](\s|$)|\*[^*\s]+$)`)
	// keyInText finds a word before a colon, with the end of any sentence in front of it.
	keyInText = regexp.MustCompile(`([.!?。"'] *)?([a-z][\w-]*): `)
)

// brokenText is the text of an entry that YAML refuses, where it can be read in only one way.
func brokenText(lines []string) (string, error) {
	_, text, _ := strings.Cut(lines[0], ":")
	text = strings.TrimSpace(text)
	if text == "" || yamlSign.MatchString(text) {
		return "", errors.New("it may be a block of text, a list or a mapping")
	}
	if _, err := header.Standard().Parse(lines[0]); err == nil && len(lines) > 1 {
		return "", errors.New("the lines below it may not belong to it")
	}
	for _, line := range lines[1:] {
		next := strings.TrimSpace(line)
		if next == "" || line[0] != ' ' || strings.IndexAny(next, "#-") == 0 || keyOf(next) != "" ||
			startsWithSkillKey(next) {
			return "", errors.New("the lines below it may not belong to it")
		}
		text += " " + next
	}
	for _, match := range keyInText.FindAllStringSubmatch(text, -1) {
		if match[1] != "" || header.IsSkillKey(match[2]) && !isCommonWord(match[2]) {
			return "", fmt.Errorf("%.40s may be a key that has lost its own line", match[2])
		}
	}
	switch {
	case strings.Contains(text, `\`), strings.Contains(text, "''"):
		return "", errors.New("it holds what may be an escape")
	case strings.Contains(text, " #"):
		return "", errors.New(`" #" may start a comment`)
	case strings.ContainsFunc(text, unicode.IsControl):
		return "", errors.New("it holds a control character")
	}
	return withoutOuterQuotes(text)
}

func startsWithSkillKey(line string) bool {
	glued := gluedKey.FindStringSubmatch(line)
	return glued != nil && header.IsSkillKey(glued[1])
}

// isCommonWord is true of the keys that a sentence is as likely to hold, as in "use this agent: it reviews".
func isCommonWord(key string) bool { return key == "agent" || key == "context" }

// withoutOuterQuotes tells the quotes that enclose a value from those that belong to its text.
func withoutOuterQuotes(text string) (string, error) {
	unclear := errors.New("its quotes do not pair up")
	quote := rune(text[0])
	if quote != '"' && quote != '\'' {
		if hasStrayQuote(text) {
			return "", unclear
		}
		return text, nil
	}
	if strings.HasPrefix(text[1:], text[:1]) {
		return "", errors.New("its quotes are doubled")
	}
	inner, isClosed := strings.CutSuffix(text[1:], text[:1])
	_, afterPhrase, hasPhrase := strings.Cut(header.WithoutApostrophes(text[1:]), text[:1])
	isText := header.QuotesPair(text, quote) && !hasStrayQuote(text) &&
		strings.ContainsFunc(afterPhrase, unicode.IsLetter)
	isEnclosed := isClosed && header.QuotesPair(inner, quote)
	switch {
	case !hasPhrase && strings.TrimRight(inner, `"'“”‘’`) == inner:
		return inner, nil
	case isText && !isEnclosed:
		return text, nil
	case isEnclosed && !isText:
		return inner, nil
	}
	return "", unclear
}

// hasStrayQuote reports whether an unquoted text looks like what is left of a quoted one.
func hasStrayQuote(text string) bool {
	for _, quote := range `"'` {
		if strings.HasSuffix(text, string(quote)) && !header.QuotesPair(text, quote) {
			return true
		}
	}
	return strings.IndexAny(text, "“”‘’") == 0
}
