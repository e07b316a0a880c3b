package text

import (
	"strings"

	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/x/ansi"
)

const reset = "\x1b[m"

// Width is the number of cells that styled text takes.
func Width(s string) int {
	if isPrintableASCII(s) {
		return len(s)
	}
	return ansi.StringWidth(evenWidths(s))
}

// evenWidths leaves out the emoji modifiers whose width terminals disagree on, and expands tabs.
func evenWidths(s string) string {
	if !strings.ContainsFunc(s, func(r rune) bool { return r == '\t' || r >= 0x200d }) {
		return s
	}
	return strings.Map(func(r rune) rune {
		if r == 0x200d || r == 0xfe0e || r == 0xfe0f || r == 0x20e3 || r >= 0x1f3fb && r <= 0x1f3ff || r >= 0xe0000 {
			return -1
		}
		return r
	}, strings.ReplaceAll(s, "\t", "    "))
}

// Clip cuts styled text to a width, with an ellipsis.
func Clip(s string, width int) string {
	s = evenWidths(s)
	if width <= 0 {
		return ""
	}
	return ansi.Truncate(s, width, "…")
}

// Fit clips or pads styled text to exactly a width.
func Fit(s string, width int) string {
	s = evenWidths(s)
	used := ansi.StringWidth(s)
	if used > width {
		s = Clip(s, width)
		used = ansi.StringWidth(s)
	}
	return s + strings.Repeat(" ", max(width-used, 0))
}

// Right aligns styled text to the right of a width.
func Right(s string, width int) string { return strings.Repeat(" ", max(width-Width(s), 0)) + s }

// Spread puts two texts at the ends of a width. The left one gives way.
func Spread(left, right string, width int) string {
	return Fit(Fit(left, width-Width(right))+right, width)
}

// Under lays a style under text that has styles of its own.
func Under(style lipgloss.Style, s string) string {
	opening, _, _ := strings.Cut(style.Render("x"), "x")
	return opening + strings.ReplaceAll(s, reset, reset+opening) + reset
}

// Hang is a zero-width mark for where a line's continuations line up. Without it, they keep its indentation.
const Hang = "\x1b[65m"

// Wrap breaks one styled line at spaces, and anywhere in Chinese or in a word
// that is too long. No row is wider than width, and each carries its own styles.
func Wrap(s string, width int) []string {
	s, width = evenWidths(s), max(width, 1)
	lead, rest, marked := strings.Cut(s, Hang)
	s = lead + rest
	if len(s) <= width {
		return []string{s}
	}
	indent := ansi.StringWidth(lead)
	if !marked {
		plain := ansi.Strip(s)
		indent = len(plain) - len(strings.TrimLeft(plain, " "))
	}
	w := wrapper{text: s, width: width, room: width, indent: min(indent, width/2)}
	if marked {
		w.firstBreak = len(lead)
	}
	for at := 0; at < len(s); {
		at = w.step(at)
	}
	if last := s[w.start:]; w.hasText || w.rows == nil {
		return append(w.rows, w.lead+last)
	}
	return w.rows
}

type wrapper struct {
	text          string
	width, indent int
	// firstBreak keeps a label on the row of its value.
	firstBreak int
	rows       []string
	// The row being filled: what precedes its text, where that starts, and its free cells.
	lead        string
	start, room int
	hasText     bool
	// styles are the sequences in force; breakAt and breakStyles are the last place to break.
	styles, breakStyles string
	breakAt             int
}

// step takes in the sequence or character at an offset, and returns the offset to go on from.
func (w *wrapper) step(at int) int {
	rest := w.text[at:]
	if end := strings.IndexByte(rest[:min(len(rest), 80)], 'm'); rest[0] == '\x1b' && end > 0 {
		w.styles += rest[:end+1]
		if rest[:end+1] == reset || rest[:end+1] == "\x1b[0m" {
			w.styles = ""
		}
		return at + end + 1
	}
	cluster, cells := rest[:1], 1
	if rest[0] >= 0x80 || len(rest) > 1 && rest[1] >= 0x80 {
		cluster, cells = ansi.FirstGraphemeCluster(rest, ansi.GraphemeWidth)
	}
	if w.hasText && at > w.firstBreak && (cluster == " " || cells > 1 && !strings.Contains("，。、；：！？）」』", cluster)) {
		w.breakAt, w.breakStyles = at, w.styles
	}
	switch {
	case cells <= w.room:
		w.room, w.hasText = w.room-cells, w.hasText || cluster != " "
		return at + len(cluster)
	case w.room == w.width: // a character wider than the whole row
		w.rows, w.start = append(w.rows, "…"), at+len(cluster)
		w.lead = w.styles
		return w.start
	case w.breakAt > w.start:
		at, w.styles = w.breakAt, w.breakStyles
	}
	row := w.lead + w.text[w.start:at]
	if w.styles != "" {
		row += reset
	}
	for at < len(w.text) && w.text[at] == ' ' {
		at++
	}
	if w.width-w.indent < cells {
		w.indent = 0
	}
	w.rows, w.lead = append(w.rows, row), strings.Repeat(" ", w.indent)+w.styles
	w.start, w.room, w.hasText = at, w.width-w.indent, false
	return at
}
