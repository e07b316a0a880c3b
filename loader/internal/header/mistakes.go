package header

import (
	"fmt"
	"strings"
	"unicode/utf8"
)

// explainValue says why an entry's value does not parse. Line counts from 0 within the entry.
func explainValue(lead, value string, unit []string) Mistake {
	lead = strings.TrimRight(lead, " ") + " "
	if blockStart.MatchString(value) {
		return indentBlock(lead, unit)
	}
	text := strings.TrimSpace(value)
	for _, line := range unit[1:] {
		text = strings.TrimSpace(text + " " + strings.TrimSpace(line))
	}
	mistake := Mistake{Column: utf8.RuneCountInString(unit[0]) - utf8.RuneCountInString(value) + 1,
		Advice: "Quote the value:"}
	if len(unit) > 1 {
		mistake.Advice = fmt.Sprintf("Replace these %d lines with one quoted value:", len(unit))
	}
	first, _ := utf8.DecodeRuneInString(text)
	switch line, column := findColon(value, unit); {
	case first == '"' || first == '\'':
		text = explainQuotes(&mistake, text)
	case strings.ContainsRune("[{", first):
		mistake.Kind = LeadingBracketOrSign
		mistake.Reason = fmt.Sprintf("a value that starts with %c is read as a list or mapping, "+
			"and this parser does not take it as one", first)
	case strings.ContainsRune("@`*&!%|>,]}", first) || strings.HasPrefix(text, "- ") || strings.HasPrefix(text, "? "):
		if first == '@' || first == '`' {
			mistake.Kind = LeadingBracketOrSign
		}
		mistake.Reason = fmt.Sprintf("an unquoted value cannot start with %c", first)
	case column > 0:
		mistake.Kind, mistake.Line, mistake.Column = UnquotedColon, line, column
		mistake.Reason = `": " in an unquoted value starts a new key`
	case len(unit) > 1:
		mistake.Line, mistake.Column = 1, 1
		mistake.Reason = "this line is neither a key nor an indented part of the value above"
	default:
		mistake.Reason = "YAML does not read this value as text"
	}
	mistake.Corrected = []string{lead + Quote(text)}
	return mistake
}

var quoteEscapes = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`)

// Quote writes text as a one-line YAML string.
func Quote(text string) string { return `"` + quoteEscapes.Replace(text) + `"` }

func findColon(value string, unit []string) (line, column int) {
	for i, text := range unit {
		from := 0
		if i == 0 {
			from = len(text) - len(value)
		}
		if at := strings.Index(text[from:]+" ", ": "); at >= 0 {
			return i, utf8.RuneCountInString(text[:from+at]) + 1
		}
	}
	return 0, 0
}

// explainQuotes returns the text that the author meant to quote.
func explainQuotes(mistake *Mistake, text string) string {
	quote := text[:1]
	inner, closed := strings.CutSuffix(text[1:], quote)
	if quote == `"` {
		inner = strings.NewReplacer(`\"`, `"`, `\'`, `'`).Replace(inner)
	}
	mistake.Advice = "Write the value as:"
	switch at := strings.Index(inner, quote); {
	case at >= 0:
		mistake.Column += utf8.RuneCountInString(inner[:at]) + 1
		mistake.Reason = fmt.Sprintf("this %s ends the quoted value, but the text goes on", quote)
		// In "Fill" or "sign", the first and the last quote belong to the text too.
		if !closed || QuotesPair(text, rune(quote[0])) && !QuotesPair(inner, rune(quote[0])) {
			return text
		}
	case !closed:
		mistake.Reason = fmt.Sprintf("the opening %s is never closed", quote)
	case strings.Contains(text, `\`):
		mistake.Column += utf8.RuneCountInString(text[:strings.Index(text, `\`)])
		mistake.Reason = "inside double quotes a backslash starts an escape, and this is not one"
	default:
		mistake.Reason = "the quoted value continues on a line that is not indented"
	}
	return inner
}

func indentBlock(lead string, unit []string) Mistake {
	mistake := Mistake{Line: min(1, len(unit)-1), Column: 1, Corrected: []string{unit[0]},
		Reason: "the lines of a | or > block must all be indented, and none less than the first",
		Advice: "Indent them:"}
	for _, line := range unit[1:] {
		mistake.Corrected = append(mistake.Corrected, strings.Repeat(" ", indentOf(lead)+2)+strings.TrimSpace(line))
	}
	return mistake
}
