package widget

import (
	"strings"

	"github.com/skillscope/skillscope/themes"
	"github.com/skillscope/skillscope/ui/internal/term/text"
)

// Farthest is a move to the start or the end of anything.
const Farthest = 1 << 30

// Gutter is the room for the mark beside each row of a list.
const Gutter = 2

// Cursor is a place in a list that scrolls to keep it in view.
type Cursor struct{ At, Top int }

// Move goes up or down a list of count rows, and stops at its ends.
func (c *Cursor) Move(delta, count int) { c.At = max(min(c.At+delta, count-1), 0) }

// Window draws the visible rows.
func (c *Cursor) Window(count, height int, row func(i int, selected bool) string) (rows []string) {
	c.Move(0, count)
	margin := min(2, (height-1)/2)
	c.Top = min(c.Top, c.At-margin)
	c.Top = max(c.Top, c.At+margin+1-height)
	c.Top = max(min(c.Top, count-height), 0)
	for i := c.Top; i < min(count, c.Top+height); i++ {
		rows = append(rows, row(i, i == c.At))
	}
	return rows
}

// Pick moves to a clicked row, and reports whether it was the current one already.
func (c *Cursor) Pick(y, count int) (again bool) {
	if y < 0 || c.Top+y >= count {
		return false
	}
	again = c.At == c.Top+y
	c.At = c.Top + y
	return again
}

// Position is the note for a list's border.
func (c *Cursor) Position(count int) string {
	return text.Number(min(c.At+1, count)) + "/" + text.Number(count)
}

// Row puts the gutter before a row, and marks the current one across the width of the pane.
func Row(theme *themes.Theme, row string, selected bool, width int) string {
	if !selected {
		return "  " + row
	}
	return text.Under(theme.Selected, text.Fit(theme.Title.Render("›")+" "+row, width))
}

// Highlight marks lower-case words in safe, unstyled text.
func Highlight(theme *themes.Theme, plain string, words []string) string {
	lower := strings.ToLower(plain)
	if len(lower) != len(plain) { // the offsets would not carry over
		return plain
	}
	var out strings.Builder
	for {
		start, end := firstWord(lower, words)
		out.WriteString(plain[:start])
		if start == end {
			return out.String()
		}
		out.WriteString(theme.Match.Render(plain[start:end]))
		plain, lower = plain[end:], lower[end:]
	}
}

// firstWord finds the earliest of the words. With none, it returns the empty range at the end.
func firstWord(s string, words []string) (start, end int) {
	start, end = len(s), len(s)
	for _, word := range words {
		at := strings.Index(s, word)
		if word != "" && at >= 0 && at < start {
			start, end = at, at+len(word)
		}
	}
	return start, end
}
