package ui

import (
	"fmt"

	"github.com/skillscope/skillscope/ui/internal/text"
)

// size is the room inside a pane.
type size struct{ width, height int }

// farthest is a move to the start or the end of anything.
const farthest = 1 << 30

// cursor is a place in a list that scrolls to keep it in view.
type cursor struct{ at, top int }

func (c *cursor) move(delta, count int) { c.at = max(min(c.at+delta, count-1), 0) }

// window draws the visible rows.
func (c *cursor) window(count, height int, row func(i int, selected bool) string) (rows []string) {
	c.move(0, count)
	margin := min(2, (height-1)/2)
	c.top = max(min(max(min(c.top, c.at-margin), c.at+margin+1-height), count-height), 0)
	for i := c.top; i < min(count, c.top+height); i++ {
		rows = append(rows, row(i, i == c.at))
	}
	return rows
}

// pick moves to a clicked row, and reports whether it was the current one already.
func (c *cursor) pick(y, count int) (again bool) {
	if y < 0 || c.top+y >= count {
		return false
	}
	again, c.at = c.at == c.top+y, c.top+y
	return again
}

func (c *cursor) position(count int) string {
	return text.Number(min(c.at+1, count)) + "/" + text.Number(count)
}

// content is lines that are made on demand, so that only what is on screen is ever styled or wrapped.
type content struct {
	count int
	line  func(int) string
}

func linesOf(lines []string) content {
	return content{len(lines), func(i int) string { return lines[i] }}
}

func (c content) then(rest content) content {
	return content{c.count + rest.count, func(i int) string {
		if i < c.count {
			return c.line(i)
		}
		return rest.line(i - c.count)
	}}
}

func (c content) wrapped(i, width int) []string { return text.Wrap(c.line(i), width) }

// pager is a place in content: a line, and a row of that line once wrapped.
type pager struct{ top, row int }

func (p pager) after(other pager) bool {
	return p.top > other.top || p.top == other.top && p.row > other.row
}

// endingAt is the place from which a line is the last in view.
func endingAt(c content, line int, in size) pager {
	for room := in.height; line >= 0; line-- {
		if room -= len(c.wrapped(line, in.width)); room <= 0 {
			return pager{line, -room}
		}
	}
	return pager{}
}

func (p *pager) scroll(c content, delta int, in size) {
	switch {
	case c.count == 0 || delta <= -farthest:
		*p = pager{}
		return
	case delta >= farthest || p.top >= c.count:
		*p = pager{top: c.count}
	default:
		p.row = min(p.row, len(c.wrapped(p.top, in.width))-1) + delta
		for ; p.row < 0 && p.top > 0; p.top-- {
			p.row += len(c.wrapped(p.top-1, in.width))
		}
		for p.row = max(p.row, 0); p.top < c.count && p.row >= len(c.wrapped(p.top, in.width)); p.top++ {
			p.row -= len(c.wrapped(p.top, in.width))
		}
	}
	if p.top+in.height >= c.count {
		if last := endingAt(c, c.count-1, in); p.after(last) {
			*p = last
		}
	}
}

// jump shows a line a little below the top.
func (p *pager) jump(c content, line int, in size) {
	*p = pager{top: line}
	p.scroll(c, -in.height/4, in)
}

// reveal scrolls no more than it takes to show a line.
func (p *pager) reveal(c content, line int, in size) {
	if line <= p.top {
		*p = pager{top: line}
	} else if ending := endingAt(c, line, in); ending.top == line {
		*p = pager{top: line}
	} else if ending.after(*p) {
		*p = ending
	}
}

// view returns the visible rows, and the line that each belongs to.
func (p *pager) view(c content, in size) (rows []string, lines []int) {
	p.scroll(c, 0, in)
	for i, skip := p.top, p.row; i < c.count && len(rows) < in.height; i, skip = i+1, 0 {
		wrapped := c.wrapped(i, in.width)
		for _, row := range wrapped[skip:min(len(wrapped), skip+in.height-len(rows))] {
			rows, lines = append(rows, row), append(lines, i)
		}
	}
	return rows, lines
}

// progress says how far down the last visible line is, if anything is out of view.
func (p *pager) progress(c content, lines []int) string {
	if len(lines) == 0 || *p == (pager{}) && lines[len(lines)-1] == c.count-1 {
		return ""
	}
	return percent(lines[len(lines)-1]+1, c.count)
}

func percent(part, whole int) string { return fmt.Sprintf("%d%%", part*100/max(whole, 1)) }

// pane makes a plain scrolling pane.
func (p *pager) pane(title string, c func(width int) content) pane {
	return pane{
		title: title,
		draw: func(in size) ([]string, string) {
			shown := c(in.width)
			rows, lines := p.view(shown, in)
			return rows, p.progress(shown, lines)
		},
		move: func(delta int, in size) { p.scroll(c(in.width), delta, in) },
	}
}
