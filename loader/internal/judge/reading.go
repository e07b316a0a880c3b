package judge

import (
	"cmp"
	"errors"
	"strings"
	"unicode"

	"github.com/skillscope/skillscope/loader/internal/chars"
	"github.com/skillscope/skillscope/loader/internal/document"
	"github.com/skillscope/skillscope/loader/internal/fault"
	"github.com/skillscope/skillscope/loader/internal/header"
	"github.com/skillscope/skillscope/loader/internal/storage"
	"github.com/skillscope/skillscope/loader/internal/walk"
)

// The limits that the specification sets.
const (
	MaxDescription   = 1024
	MaxCompatibility = 500
)

// SpecKeys are the specification's frontmatter keys, and any more.
func SpecKeys(more ...string) []string {
	return append([]string{"name", "description", "license", "compatibility", "metadata", "allowed-tools"}, more...)
}

// Language is how the agent's own language treats text.
type Language struct {
	IsSpace func(rune) bool
	Unit    chars.Unit
}

// Python is that language.
func Python() Language { return Language{IsSpace: chars.IsPythonSpace} }

// JavaScript is that language.
func JavaScript() Language { return Language{IsSpace: chars.IsJavaScriptSpace, Unit: chars.UTF16} }

// Rust is that language, counting by chars.
func Rust() Language { return Language{IsSpace: unicode.IsSpace} }

// Reading is a verdict in the making.
type Reading struct {
	Verdict
	// Found is where the file lies, and File its content.
	Found *walk.File
	File  *document.File

	printer header.Printer
}

// Judge applies an agent's rules to a file.
func Judge(found *walk.File, file *document.File, rules func(*Reading)) *Verdict {
	r := &Reading{Found: found, File: file}
	r.language = Rust()
	rules(r)
	if r.Dropped() {
		r.recoverIdentity()
	}
	// The name and description share memory with the header's text. Copy them if the header is large, so that it can be
	// freed.
	if len(r.Frontmatter.Text) > 4<<10 {
		r.Name = strings.Clone(r.Name)
		r.Description = strings.Clone(r.Description)
	}
	return &r.Verdict
}

// Record notes a fault.
func (r *Reading) Record(effect fault.Effect, cause fault.Cause) {
	r.Faults = append(r.Faults, fault.Fault{Effect: effect, Cause: cause})
}

// Begin is the first step. It names the agent's language and keys, and reports whether there is content to read.
func (r *Reading) Begin(language Language, keys []string) bool {
	r.language = language
	r.Keys = keys
	switch err := r.Found.Err; {
	case errors.Is(err, storage.ErrTooLarge):
		r.Record(fault.Unknown, fault.Unreadable{Err: err})
	case err != nil:
		r.Record(fault.Drops, fault.Unreadable{Err: err})
	}
	return r.Found.Err == nil
}

// recoverIdentity names a dropped file as its author meant to, so that it can be listed and matched with other copies.
func (r *Reading) recoverIdentity() {
	if r.Name == "" {
		r.Name = cmp.Or(r.meant("name"), r.Found.Folder)
	}
	if r.Description == "" {
		r.Description = r.meant("description")
	}
	if r.Description == "" {
		r.Description = r.File.Meant().Summary()
	}
	r.Description = chars.First(r.Description, MaxDescription)
}

func (r *Reading) meant(key string) string {
	const mostSearched = 64 << 10
	if field := r.Similar(key); field != nil && field.Value.Kind == header.String {
		return r.Trim(field.Value.Text)
	}
	if r.Fields != nil {
		return ""
	}
	if value := header.ByLines(chars.First(r.Frontmatter.Text, mostSearched)).Get(key); value != nil {
		return strings.Trim(value.Text, `"'`)
	}
	return ""
}
