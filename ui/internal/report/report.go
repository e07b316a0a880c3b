// Package report words what the commands and the explorer both show. It
// returns styled lines that are safe for a terminal, and not yet wrapped.
package report

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"charm.land/lipgloss/v2"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/rules"
	"github.com/skillscope/skillscope/themes"
	"github.com/skillscope/skillscope/ui/internal/text"
	"github.com/skillscope/skillscope/ui/internal/workspace"
)

// Writer words things in a theme, for a workspace.
type Writer struct {
	*themes.Theme
	Workspace *workspace.Workspace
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
	mostMetadata = 40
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

// Counts is the tally of a library, without the statuses that no copy has.
func (w Writer) Counts(counts loader.Counts) string {
	var parts []string
	for _, count := range []struct {
		status loader.Status
		n      int
	}{{loader.Active, counts.Active}, {loader.Shadowed, counts.Shadowed}, {loader.Dropped, counts.Dropped}, {loader.Ignored, counts.Ignored}} {
		if _, style := w.Status(count.status); count.n > 0 || count.status == loader.Active {
			parts = append(parts, style.Render(text.Number(count.n)+" "+string(count.status)))
		}
	}
	return strings.Join(parts, w.Muted.Render(" · "))
}

// Finding shows a cause, its line and its fix. Place is where to say it is, or "" to give only the line's number.
func (w Writer) Finding(f *loader.Finding, place string) []string {
	mark, style := w.Severity(f.Severity)
	head := style.Render(mark) + " " + text.Hang
	if place != "" {
		head += w.Strong.Render(text.Line(place)) + " "
	} else if f.Line > 0 && f.Excerpt == "" {
		head += w.Muted.Render(fmt.Sprintf("line %d: ", f.Line))
	}
	lines := []string{head + text.Brief(f.Message, longestValue) + " " + style.Render("["+string(f.Rule)+"]")}
	if f.Excerpt != "" {
		lines = append(lines, w.excerpt(f, style)...)
	}
	advice, typed, _ := strings.Cut(f.Fix, "\n")
	lines = append(lines, "  "+w.Good.Render("fix")+" "+text.Hang+text.Line(advice))
	for line := range strings.Lines(typed) {
		lines = append(lines, "    "+w.Border.Render("│")+" "+text.Hang+w.Good.Render(text.Brief(strings.TrimSuffix(line, "\n"), longestValue)))
	}
	return lines
}

// excerpt shows so little of a line that it is not wrapped, which would part it from its caret.
func (w Writer) excerpt(f *loader.Finding, style lipgloss.Style) []string {
	number := strconv.Itoa(f.Line)
	width := max(cmp.Or(w.Room, longestValue)-len(number)-5, 8)
	gutter := func(label string) string {
		return "  " + w.Muted.Render(text.Right(label, max(len(number), 1))) + w.Border.Render(" │ ")
	}
	runes := []rune(f.Excerpt)
	if f.Caret == 0 {
		return []string{gutter(number) + text.Clip(text.Line(f.Excerpt), width)}
	}
	at := min(f.Caret-1, len(runes))
	lead := text.Line(string(runes[:at]))
	for skip := 1; text.Width(lead) > width*3/4; skip++ {
		lead = "…" + text.Line(string(runes[skip:at]))
	}
	return []string{gutter(number) + text.Clip(lead+text.Line(string(runes[at:])), width),
		gutter("") + strings.Repeat(" ", text.Width(lead)) + style.Render("^")}
}

// Findings shows a copy's findings. A note is left out unless asked for, or unless it is why the copy is ignored.
func (w Writer) Findings(c *loader.Copy, notes bool) (lines []string) {
	for _, f := range w.Workspace.Findings(c) {
		if f.Severity != rules.Note || notes || c.Status == loader.Ignored {
			lines = append(lines, w.Finding(&f, "")...)
		}
	}
	return lines
}

// Problems shows what is wrong with a copy, and with any other copy of its name that does not load.
func (w Writer) Problems(snapshot *loader.Snapshot, c *loader.Copy) []string {
	const mostOthers = 5
	var lines []string
	others := 0
	for _, other := range snapshot.Group(c.Name).Copies {
		if other == c || other.Status == loader.Active || other.Status == loader.Shadowed || others == mostOthers {
			continue
		}
		findings := w.Workspace.Findings(other)
		at := slices.IndexFunc(findings, func(f loader.Finding) bool { return f.Rule == rules.BrokenOverride })
		if at < 0 {
			continue
		}
		others++
		lines = append(lines, w.Bad.Bold(true).Render("✗ ")+text.Hang+w.Bad.Bold(true).Render(text.Line(findings[at].Message)))
		for _, cause := range slices.Delete(findings, at, at+1) {
			if cause.Severity == rules.Error || other.Status == loader.Ignored {
				lines = append(lines, w.Finding(&cause, "")...)
			}
		}
	}
	return append(lines, w.Findings(c, false)...)
}

// Field is one labelled line.
func (w Writer) Field(label, styled string) string {
	return w.Muted.Render(text.Fit(label, 8)) + " " + text.Hang + styled
}

// Fields shows a copy's description and the rest of its frontmatter.
func (w Writer) Fields(snapshot *loader.Snapshot, c *loader.Copy) (lines []string) {
	for line := range strings.Lines(c.Description) {
		lines = append(lines, text.Brief(strings.TrimSuffix(line, "\n"), longestValue))
	}
	mark, style := w.Status(c.Status)
	lines = append(lines, "", w.Field("status", style.Render(mark+" "+string(c.Status))+" "+w.Muted.Render(w.Reason(snapshot, c))))
	add := func(label, value string) {
		if value != "" {
			lines = append(lines, w.Field(label, text.Brief(value, longestValue)))
		}
	}
	add("path", c.Path)
	add("license", c.License)
	add("needs", c.Compatibility)
	add("tools", strings.Join(c.AllowedTools[:min(len(c.AllowedTools), longestValue)], ", "))
	add("module", c.Module)
	keys, label := slices.Sorted(maps.Keys(c.Metadata)), "metadata"
	for _, key := range keys[:min(len(keys), mostMetadata)] {
		add(label, key+": "+c.Metadata[key])
		label = ""
	}
	if len(keys) > mostMetadata {
		add("", fmt.Sprintf("and %d more", len(keys)-mostMetadata))
	}
	var notes []string
	for _, f := range w.Workspace.Findings(c) {
		if f.Severity == rules.Note {
			notes = append(notes, string(f.Rule))
		}
	}
	add("notes", strings.Join(notes, ", "))
	return lines
}

// Reason says in a few words why a copy has its status.
func (w Writer) Reason(snapshot *loader.Snapshot, c *loader.Copy) string {
	label := text.Line(snapshot.Sources[c.Source].Label)
	switch c.Status {
	case loader.Dropped:
		return "in " + label + ": the agent opens it and rejects it"
	case loader.Ignored:
		return "in " + label + ": the agent does not look there"
	case loader.Shadowed:
		winner := text.Line(snapshot.Place(c.ShadowedBy))
		if c.SameFile(c.ShadowedBy) {
			return "in " + label + ": the same file as " + winner
		} else if c.Source == c.ShadowedBy.Source {
			return "by " + winner + ", which sorts later in the same source"
		}
		return "by " + winner + ", whose source has higher priority"
	}
	hides, beside := 0, -1
	for _, other := range snapshot.Group(c.Name).Copies {
		if other.ShadowedBy == c && !other.SameFile(c) {
			hides++
		} else if other.Status == loader.Active {
			beside++
		}
	}
	switch {
	case c.Hidden:
		return "from " + label + ", but hidden from the model: only a user can invoke it"
	case hides == 1:
		return "from " + label + ", overriding 1 other copy"
	case hides > 1:
		return fmt.Sprintf("from %s, overriding %d other copies", label, hides)
	case beside > 0:
		return fmt.Sprintf("from %s, listed beside %d more of this name", label, beside)
	}
	return "from " + label
}

// Heading opens a part of a page.
func (w Writer) Heading(title string) []string { return []string{"", w.Title.Render(title)} }

// DiffLine colours one line of a unified diff.
func (w Writer) DiffLine(line string) string {
	line = text.Safe(strings.TrimSuffix(line, "\n"))
	switch {
	case strings.HasPrefix(line, "+++ "), strings.HasPrefix(line, "--- "):
		return w.Strong.Render(line)
	case strings.HasPrefix(line, "@@"):
		return w.Second.Render(line)
	case strings.HasPrefix(line, "+"):
		return w.Good.Render("+") + text.Hang + w.Good.Render(line[1:])
	case strings.HasPrefix(line, "-"):
		return w.Bad.Render("-") + text.Hang + w.Bad.Render(line[1:])
	}
	return w.Muted.Render(line)
}
