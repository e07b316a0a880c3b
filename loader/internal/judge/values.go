package judge

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/skillscope/skillscope/loader/internal/fault"
	"github.com/skillscope/skillscope/loader/internal/header"
	"github.com/skillscope/skillscope/loader/rules"
)

// Print is a value as the agent's language prints it.
func (r *Reading) Print(value *header.Value) string {
	before := r.printer.Overflowed()
	text := r.printer.Print(value)
	if r.printer.Overflowed() && !before {
		r.recordException(&header.Error{
			Failure: header.Raises,
			Reason:  fmt.Sprintf("YAML lists or aliases expand to more than %d MB of text", header.MaxPrinted>>20),
			Fix:     "Write the value out, without aliases.",
		})
	}
	return text
}

// Text is a key's value, printed and trimmed.
func (r *Reading) Text(key string) string {
	value := r.Fields.Get(key)
	if value == nil || value.Kind == header.Null && r.printer.Language != header.Python {
		return ""
	}
	text := r.Trim(r.Print(value))
	if value.Kind != header.String {
		r.Record(fault.Alters, fault.NotText{Key: key, Printed: text})
	}
	return text
}

// Required is Text, and drops the skill if that is empty.
func (r *Reading) Required(key string) string {
	text := r.Text(key)
	if text == "" {
		r.Record(fault.Drops, fault.Missing{Key: key})
	}
	return text
}

// Cut keeps as much of a key's text as the agent passes on.
func (r *Reading) Cut(key, text string, limit int) string { return r.CutWith("", key, text, limit) }

// CutWith is Cut for an agent that ends a cut text with a mark, within the limit.
func (r *Reading) CutWith(mark, key, text string, limit int) string {
	unit := r.language.Unit
	if unit.First(text, limit) == text {
		return text
	}
	kept := unit.First(text, limit-unit.Length(mark))
	lost, isWhole := strings.CutPrefix(text, kept)
	if !isWhole { // the cut has split a surrogate pair, so that character is lost too
		lost = text[len(kept)-utf8.RuneLen(utf8.RuneError):]
	}
	r.Record(fault.Alters, fault.Cut{Key: key, Lost: lost, Length: unit.Length(text), Limit: limit})
	return kept + mark
}

// ReadOptional sets the licence, the compatibility and the metadata.
func (r *Reading) ReadOptional() {
	r.License = r.Text("license")
	r.Compatibility = r.Text("compatibility")
	r.ReadMetadata()
}

// ReadMetadata sets the metadata, with every key and value as text.
func (r *Reading) ReadMetadata() {
	value := r.Fields.Get("metadata")
	if value == nil || value.Kind == header.Null || value.Kind == header.String && value.Text == "" {
		return
	}
	if value.Kind != header.Map {
		r.Record(fault.Alters, fault.Objection{
			Rule: rules.NotText, Key: "metadata",
			Message: fmt.Sprintf("metadata is %s and not a mapping, so the agent ignores it", value.Kind),
			Fix:     `Write indented "key: value" lines below it.`,
		})
		return
	}
	r.Metadata = make(map[string]string, len(value.Fields))
	for _, field := range value.Fields {
		r.Metadata[r.Print(field.Key)] = r.Print(field.Value)
	}
}

// SplitTools sets the tools that a string was split into. ListsWork says whether a YAML list would keep each whole.
func (r *Reading) SplitTools(names []string, listsWork bool) {
	r.AllowedTools = names
	r.Record(fault.Alters, fault.SplitTools{Names: names, ListsWork: listsWork})
}
