package text

import (
	"strings"

	"github.com/skillscope/skillscope/loader/shell"
)

// ShellWord quotes a word for this machine's shell, unless it is plain.
func ShellWord(word string) string { return shell.Local().Word(word) }

// List joins words as a sentence does.
func List(words []string) string {
	if last := len(words) - 1; last > 0 {
		return strings.Join(words[:last], ", ") + " and " + words[last]
	}
	return strings.Join(words, "")
}

// FirstFew names the first three words, and counts the rest.
func FirstFew(words []string) string {
	const mostNamed = 3
	if len(words) <= mostNamed {
		return strings.Join(words, ", ")
	}
	return strings.Join(words[:mostNamed], ", ") + " and " + Number(len(words)-mostNamed) + " more"
}
