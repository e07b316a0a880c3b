// Package judge gives one agent's verdict on a file: whether it loads, with which
// values, and the faults on the way. It has the steps; each agent puts them together.
//
// A step that fails records its fault and goes on with what the author meant, so
// that every cause is known at once.
package judge

import (
	"slices"
	"strings"

	"github.com/skillscope/skillscope/loader/internal/fault"
	"github.com/skillscope/skillscope/loader/internal/header"
	"github.com/skillscope/skillscope/loader/internal/spelling"
)

// Verdict is what an agent makes of a file.
type Verdict struct {
	// Values are the agent's where it loads the skill, and otherwise what the author seems to have meant.
	Values
	Frontmatter
	Faults []fault.Fault
	// Keys are the frontmatter keys that the agent reads.
	Keys []string
	// ReadLimit is how many lines the model gets on reading a skill, or 0 for all.
	ReadLimit int

	language Language
}

// Trim removes what the agent's language takes for white space.
func (v *Verdict) Trim(text string) string { return strings.TrimFunc(text, v.language.IsSpace) }

// Values are the fields of a skill.
type Values struct {
	Name, Description      string
	License, Compatibility string
	Metadata               map[string]string
	AllowedTools           []string
	Module                 string
	// Namespace is what the agent put before the name, such as a plugin's.
	Namespace string
	// Alias is a second name that the agent lists, such as the frontmatter's beside the folder's.
	Alias string
	// Heading is the description of the group that the agent lists it under.
	Heading string
	// Unread is a noun phrase for what decides whether the skill is listed, and is in no file that we read.
	Unread string
	// Restriction is set where a key or a setting keeps some or all of the skill from the model.
	Restriction *fault.Restriction
	// Refusal is set where a rule stops the model from using the skill, though it is listed.
	Refusal *fault.Restriction
}

// Dropped reports whether the agent does not load the skill.
func (v *Verdict) Dropped() bool {
	return slices.ContainsFunc(v.Faults, func(f fault.Fault) bool { return f.Effect >= fault.Drops })
}

// Has reports whether any fault has the effect.
func (v *Verdict) Has(effect fault.Effect) bool {
	return slices.ContainsFunc(v.Faults, func(f fault.Fault) bool { return f.Effect == effect })
}

// Frontmatter is the header that was read: the agent's, or the author's where the agent finds none.
type Frontmatter struct {
	// Text starts on the file's line FirstLine.
	Text      string
	FirstLine int
	// Fields is a mapping, or nil if Text could not be read as one.
	Fields *header.Value
}

// FileLine turns a line of the header into one of the file.
func (f *Frontmatter) FileLine(headerLine int) int { return f.FirstLine + max(headerLine, 1) - 1 }

// LineOf is the file's line for a key, or the header's first.
func (f *Frontmatter) LineOf(key string) int {
	if field := f.Fields.Field(key); field != nil && field.Key.Line > 0 {
		return f.FileLine(field.Key.Line)
	}
	return max(f.FirstLine, 1)
}

// Similar finds the entry that the author seems to have meant as key.
func (f *Frontmatter) Similar(key string) *header.Field {
	if f.Fields == nil {
		return nil
	}
	for i, field := range f.Fields.Fields {
		if field.Key.Text == key || spelling.Misspells(field.Key.Text, key) {
			return &f.Fields.Fields[i]
		}
	}
	return nil
}
