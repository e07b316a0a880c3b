// Package report words the values that the commands and the explorer both show. It does no I/O.
// It returns styled lines that are safe for a terminal, and not yet wrapped.
package report

import (
	"path/filepath"
	"strings"

	"charm.land/lipgloss/v2"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/hostpath"
	"github.com/skillscope/skillscope/loader/rules"
	"github.com/skillscope/skillscope/loader/shell"
	"github.com/skillscope/skillscope/themes"
	"github.com/skillscope/skillscope/ui/internal/project"
	"github.com/skillscope/skillscope/ui/internal/term/text"
)

// Writer words things in a theme.
type Writer struct {
	*themes.Theme
	Reporting project.Reporting
	// Room is the width that lines will be wrapped to, or 0 if they will not be.
	Room int
}

// In returns the writer for a width.
func (w Writer) In(room int) Writer {
	w.Room = room
	return w
}

// Shown values are cut at these sizes. The Source view has them whole.
const (
	longestName  = 300
	longestValue = 8000
	// longestValidName bounds a column of names.
	longestValidName = 64
)

// Name is a skill's name on one line.
func Name(name string) string { return text.Brief(name, longestName) }

// Severity returns the mark and style of a severity.
func (w Writer) Severity(severity rules.Severity) (string, lipgloss.Style) {
	switch severity {
	case rules.Error:
		return "✗", w.Bad
	case rules.Warning:
		return "!", w.Warning
	}
	return "·", w.Note
}

// Status returns the mark and style of a status.
func (w Writer) Status(status loader.Status) (string, lipgloss.Style) {
	switch status {
	case loader.Active:
		return "✓", w.Good
	case loader.Shadowed:
		return "▽", w.Second
	case loader.Dropped:
		return "✗", w.Bad
	}
	return "○", w.Warning
}

// Counts gives the number of active copies, and of those with any other status that occurs.
func (w Writer) Counts(counts loader.Counts) string {
	var parts []string
	add := func(status loader.Status, n int) {
		if n > 0 || status == loader.Active {
			_, style := w.Status(status)
			parts = append(parts, style.Render(text.Number(n)+" "+string(status)))
		}
	}
	add(loader.Active, counts.Active)
	add(loader.Shadowed, counts.Shadowed)
	add(loader.Dropped, counts.Dropped)
	add(loader.Ignored, counts.Ignored)
	return strings.Join(parts, w.Muted.Render(" · "))
}

// Path shows a path in the project from its root, and one at home from there.
func (w Writer) Path(path string) string {
	s := w.Reporting
	if rest, ok := hostpath.Relative(path, s.Root); ok && s.Root != s.Home && s.Root != "/" {
		path = rest
	} else if rest, ok := hostpath.Relative(path, s.Home); ok && rest != "." {
		path = "~/" + rest
	}
	return text.Brief(path, longestValue)
}

// fromHere shortens the paths of a shell command that moves or links files.
func (w Writer) fromHere(command string) string {
	return shell.Local().Shorten(command, filepath.ToSlash(w.Reporting.Dir))
}

// Field is one labelled line.
func (w Writer) Field(label, styled string) string {
	return w.Muted.Render(text.Fit(label, 8)) + " " + text.Hang + styled
}

// Heading opens a part of a page.
func (w Writer) Heading(title string) []string { return []string{"", w.Title.Render(title)} }

// Standing is Status for one copy, with its word. One that loads is "active" only if the model gets it.
func (w Writer) Standing(c *loader.Copy) (mark string, style lipgloss.Style, word string) {
	if c.Status != loader.Active || c.Restriction().ByDefault && c.Outcome().IsInPrompt() {
		mark, style = w.Status(c.Status)
		return mark, style, string(c.Status)
	}
	mark, style = w.Outcome(c.Outcome())
	switch {
	case c.Outcome() == loader.Listed:
		return mark, style, string(loader.Active)
	case c.Outcome().IsInPrompt():
		return mark, style, "cut"
	case c.State() == loader.StateOff && !c.Restriction().IsForUser:
		return mark, style, "off"
	case c.Restriction().IsForUser:
		return mark, style, "manual"
	}
	return mark, style, string(c.Outcome())
}

// KeptBack counts the copies that load, and that the model does not get.
func KeptBack(snapshot *loader.Snapshot) (count int) {
	for i := range snapshot.Copies {
		if c := &snapshot.Copies[i]; c.Status == loader.Active && c.Outcome().IsKeptBack() {
			count++
		}
	}
	return count
}

// CountsOf is Counts in which the copies that are kept back do not pass for active.
func (w Writer) CountsOf(counts loader.Counts, keptBack int) string {
	counts.Active -= keptBack
	if keptBack == 0 {
		return w.Counts(counts)
	}
	return w.Counts(counts) + w.Muted.Render(" · "+text.Number(keptBack)+" kept back")
}
