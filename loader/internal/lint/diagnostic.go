// Package lint puts faults into words, and looks for what loads but not as its
// author meant. Each check is a value, and reads a pass that it cannot change.
package lint

import (
	"github.com/skillscope/skillscope/loader/rules"
)

// Check looks for one kind of problem. P is what it looks at: a file, a source or the merged library.
type Check[P any] struct {
	// Rule names the check, and gives its findings their severity unless they name another rule.
	Rule rules.Rule
	Run  func(*P)
}

// Finding is one problem, with its place, cause and fix.
type Finding struct {
	Rule     rules.Rule
	Severity rules.Severity
	Path     string
	// Line and Column count from 1, in characters. They are 0 where they do not apply.
	Line, Column int
	Message      string
	// Fix says what to do. Any lines after its first are text to type.
	Fix string
	// Excerpt is the file's own line, or the part of it around the column.
	Excerpt string
	// Caret is the place in Excerpt that Column refers to, from 1; or 0.
	Caret int
}

// Diagnostic is a finding with what tools need beside it.
type Diagnostic struct {
	Finding
	// Subject tells it from others of its rule in one file, without a line number: a key, or a line's text.
	Subject string
	// Edits make the fix, where it has one right form.
	Edits   []Edit
	Related []Related
	// Move makes the fix, where that is a change of place.
	Move *Move
}

// Edit replaces a range of a file's bytes, as stored.
type Edit struct {
	Start, End int
	Text       string
}

// Related is another place that bears on a finding.
type Related struct {
	Path    string
	Line    int
	Message string
}

// New makes a diagnostic with its rule's severity.
func New(rule rules.Rule, path string, line int, message, fix string) Diagnostic {
	return Diagnostic{Finding: Finding{
		Rule: rule, Severity: rule.Severity(), Path: path, Line: line, Message: message, Fix: fix,
	}}
}
