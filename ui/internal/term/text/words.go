package text

import "strings"

// ShellWord quotes a word for a POSIX shell, unless it is plain.
func ShellWord(word string) string {
	const plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-./=:@+,"
	if word != "" && strings.Trim(word, plain) == "" {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}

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
