package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/rules"
	"github.com/skillscope/skillscope/ui/internal/term/text"
)

// Fields shows a copy's description and the rest of its frontmatter.
func (w Writer) Fields(snapshot *loader.Snapshot, c *loader.Copy) []string {
	return slices.Concat(Description(c), []string{""}, w.Metadata(snapshot, c))
}

// Description has the lines of a copy's own.
func Description(c *loader.Copy) (lines []string) {
	for line := range strings.Lines(c.Description) {
		lines = append(lines, valueLine(line))
	}
	return lines
}

// Metadata shows a copy's place, and its frontmatter beside the description.
func (w Writer) Metadata(snapshot *loader.Snapshot, c *loader.Copy) (lines []string) {
	mark, style, word := w.Standing(c)
	status := style.Render(mark+" "+word) + " " + w.Muted.Render(w.Reason(snapshot, c))
	lines = append(lines, w.Field("status", status))
	add := func(label, value string) {
		if value != "" {
			lines = append(lines, w.Field(label, text.Brief(value, longestValue)))
		}
	}
	lines = append(lines, w.Field("path", w.Path(c.Path)))
	add("license", c.License)
	add("needs", c.Compatibility)
	add("tools", strings.Join(c.AllowedTools[:min(len(c.AllowedTools), longestValue)], ", "))
	add("module", c.Module)
	lines = append(lines, w.writtenKeys(c)...)
	var notes []string
	for _, f := range w.Reporting.Findings(c) {
		if f.Severity == rules.Note && w.Reporting.Fold(&f, c) != nil {
			notes = append(notes, string(f.Rule))
		}
	}
	add("notes", strings.Join(notes, ", "))
	return lines
}

// writtenKeys shows, as the author wrote them, the entries that have no line of their own.
func (w Writer) writtenKeys(c *loader.Copy) (lines []string) {
	const mostLines = 12
	isShown := map[string]bool{
		"license": c.License != "", "compatibility": c.Compatibility != "", "allowed-tools": c.AllowedTools != nil,
		"module": c.Module != "",
	}
	label := "keys"
	for _, key := range c.Keys() {
		for line := range strings.Lines(key.Text) {
			if len(lines) == mostLines {
				return append(lines, w.Field("", w.Muted.Render("… the source has the rest")))
			} else if !isShown[key.Name] {
				lines, label = append(lines, w.Field(label, text.Brief(strings.TrimSuffix(line, "\n"), longestName))),
					""
			}
		}
	}
	return lines
}

// Reason says in a few words why a copy has its status.
func (w Writer) Reason(snapshot *loader.Snapshot, c *loader.Copy) string {
	label := text.Line(snapshot.Sources[c.Source].Title)
	switch c.Status {
	case loader.Dropped:
		return "in " + label + ": the agent opens it and rejects it"
	case loader.Ignored:
		return "in " + label + ": the agent does not look there"
	case loader.Shadowed:
		return shadowedReason(snapshot, c, label)
	}
	return "from " + label + activeRemark(snapshot.Group(c.Name), c)
}

// Exposure says in a few words how much of a restricted copy the model gets.
func Exposure(c *loader.Copy) string {
	switch c.Outcome() {
	case loader.Shortened:
		return "shortened"
	case loader.NameOnly:
		return "listed by name only"
	case loader.Later:
		return "listed only later"
	}
	return "hidden from the model"
}

func shadowedReason(snapshot *loader.Snapshot, c *loader.Copy, label string) string {
	switch winner := text.Line(snapshot.Place(c.ShadowedBy)); {
	case c.SameFile(c.ShadowedBy):
		return "in " + label + ": the same file as " + winner
	case c.ShadowedBy.Race():
		return "by " + winner + ", unless this copy wins the race"
	case c.Source == c.ShadowedBy.Source:
		return "by " + winner + ", which the agent prefers by its place in the same source"
	default:
		return "by " + winner + ", whose source has higher priority"
	}
}

func activeRemark(group *loader.Group, c *loader.Copy) string {
	var overridden, beside int
	for _, other := range group.Copies {
		switch {
		case other.ShadowedBy == c && !other.SameFile(c):
			overridden++
		case other.Status == loader.Active && other != c && !other.Outcome().IsKeptBack():
			beside++
		}
	}
	switch {
	case c.Outcome() != loader.Listed:
		return ", but " + Exposure(c)
	case c.Race():
		return ", if it wins the race with the other copies"
	case overridden == 1:
		return ", overriding 1 other copy"
	case overridden > 1:
		return fmt.Sprintf(", overriding %d other copies", overridden)
	case beside > 0:
		return fmt.Sprintf(", listed beside %d more of this name", beside)
	}
	return ""
}
