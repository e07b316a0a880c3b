// Package edits changes single keys of an agent's settings, in JSON, JSONC and TOML, and leaves every other byte.
// No error quotes a file, since settings hold secrets.
package edits

import (
	"encoding/json"
	"strings"
)

// File is a settings file that is being changed.
type File struct {
	Path string
	// Before is its text on disk, which is "" if it does not exist.
	Before, After string
	// Lines say what changes. They have no other part of the file.
	Lines []Line
	// Err is set where the file is damaged, or cannot be changed safely.
	Err error
}

// Line is "- key = value" or "+ key = value", about one skill or plugin.
type Line struct{ Text, About string }

func (f *File) note(sign string, keys []string, value, about string) {
	f.Lines = append(f.Lines, Line{sign + " " + strings.Join(keys, ".") + value, about})
}

func (f *File) newline() string {
	if strings.Contains(f.Before, "\r\n") {
		return "\r\n"
	}
	return "\n"
}

// Quote writes text as a string that JSON and TOML both read.
func Quote(text string) string {
	var quoted strings.Builder
	encoder := json.NewEncoder(&quoted)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(text) // a string always encodes
	return strings.ReplaceAll(strings.TrimSpace(quoted.String()), "\x7f", `\u007f`)
}

// Entry is a key with its value as JSON. Without a value, the key is taken out.
type Entry struct{ Key, Value string }
