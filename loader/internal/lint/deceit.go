package lint

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/skillscope/skillscope/loader/internal/chars"
	"github.com/skillscope/skillscope/loader/rules"
)

// The checks for text that shows people one thing and the model another.

func hiddenCharacters(f *File) {
	message, first := describeHidden(f.Content.Data)
	if first < 0 {
		return
	}
	line, column := f.Content.Position(first)
	f.report(note{line: line, column: column, message: message,
		fix: "Delete them; the Source view shows where they are."})
}

// hiddenByEscapes finds the hidden characters that a value gets from YAML escapes, and the file does not hold.
func hiddenByEscapes(f *File) {
	if !strings.Contains(f.Text, `\`) || rules.NextHidden([]byte(f.Text), 0) >= 0 {
		return
	}
	for key, text := range f.shownValues {
		if message, first := describeHidden([]byte(text)); first >= 0 {
			f.report(note{key: key, message: message,
				fix: "Delete the backslash escapes that make them, or use single quotes."})
		}
	}
}

// describeHidden returns the offset of the first hidden character, or -1.
func describeHidden(data []byte) (message string, first int) {
	const firstTag, mostNamed, mostSpelled, mostCounted = 0xe0000, 5, 200, 10_000
	first = rules.NextHidden(data, 0)
	if first < 0 {
		return "", first
	}
	var kinds []rune
	var spelled []byte
	count := 0
	for at := first; at >= 0 && count < mostCounted; count++ {
		r, size := utf8.DecodeRune(data[at:])
		letter := r - firstTag
		switch isTag := letter >= ' ' && letter <= '~'; {
		case isTag && len(spelled) < mostSpelled:
			spelled = append(spelled, byte(letter))
		case !isTag && len(kinds) < mostNamed && !slices.Contains(kinds, r):
			kinds = append(kinds, r)
		}
		at = rules.NextHidden(data, at+size)
	}
	var names []string
	for _, r := range kinds {
		names = append(names, fmt.Sprintf("U+%04X", r))
	}
	if len(spelled) > 0 {
		names = append(names, fmt.Sprintf("tag characters (U+E0020 to U+E007E) that spell %q", spelled))
	}
	amount := chars.Counted(count, "character")
	if count == mostCounted {
		amount = "at least " + amount
	}
	return fmt.Sprintf("the model reads %s that people do not see: %s", amount, strings.Join(names, ", ")), first
}

var (
	forgedLine = regexp.MustCompile(
		"(?m)\\n\\s*(- \\*\\*[^*\\s]+\\*\\*:|#{1,6} \\S|(->|→) (Read `|Allowed tools:)|" +
			"\\*\\*[^*\\n]*Skills[^*\\n]*\\*\\*)")
	forgedTag = regexp.MustCompile(
		`(?i)</?\s*(skill_load_warnings|available_skills)\s*>|</(skill|description|name|location)>`)
)

func forgedStructure(f *File) {
	for key, text := range f.shownValues {
		forged := ""
		if strings.Contains(text, "\n") {
			forged = forgedLine.FindString(text)
		}
		if forged == "" && strings.Contains(text, "<") {
			forged = forgedTag.FindString(text)
		}
		if forged != "" {
			f.report(note{key: key,
				message: fmt.Sprintf("%s holds %s, which the model may take for a part of the prompt itself",
					key, chars.Quoted(strings.TrimSpace(forged)))})
		}
	}
}
