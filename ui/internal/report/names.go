package report

import (
	"strings"

	"github.com/skillscope/skillscope/ui/internal/term/text"
)

// FitName shortens the name of a plugin, and never that of its skill, which someone may be searching for.
func FitName(name string, width int) string {
	prefix, own, hasPrefix := strings.Cut(name, ":")
	if !hasPrefix || text.Width(name) <= width {
		return name
	}
	return text.Clip(prefix, max(width-text.Width(own)-1, 1)) + ":" + own
}

// NameColumn lines up the names of a printed table.
type NameColumn struct {
	Width int
	// shortens is false in a pipe, where a program may look for the whole name.
	shortens bool
}

// NameColumn is as wide as the names under a heading, as far as the terminal has room beside the other columns.
func (w Writer) NameColumn(heading string, names []string, otherColumns int) NameColumn {
	// One absurd name must not widen every row, and a narrow terminal must not squeeze every name.
	const widest, narrowest = 80, 32
	limit := widest
	if w.Room > 0 {
		limit = min(max(w.Room-otherColumns, narrowest), widest)
	}
	column := NameColumn{Width: text.Width(heading), shortens: w.Room > 0}
	for _, name := range names {
		column.Width = max(column.Width, min(text.Width(Name(name)), limit))
	}
	return column
}

// Cell is a name, padded to the column.
func (c NameColumn) Cell(name string) string {
	name = Name(name)
	if c.shortens {
		name = FitName(name, c.Width)
	}
	return name + strings.Repeat(" ", max(c.Width-text.Width(name), 0))
}
