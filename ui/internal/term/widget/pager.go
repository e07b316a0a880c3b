package widget

import (
	"fmt"

	"github.com/skillscope/skillscope/ui/internal/term/text"
)

// Content is lines that are made on demand, so that only what is on screen is ever styled or wrapped.
type Content struct {
	Count int
	Line  func(int) string
}

// Lines is content that is already made.
func Lines(lines ...string) Content {
	return Content{Count: len(lines), Line: func(i int) string { return lines[i] }}
}

// Then is c followed by rest.
func (c Content) Then(rest Content) Content {
	return Content{Count: c.Count + rest.Count, Line: func(i int) string {
		if i < c.Count {
			return c.Line(i)
		}
		return rest.Line(i - c.Count)
	}}
}

func (c Content) wrapped(i int, in Size) []string { return text.Wrap(c.Line(i), in.Width) }

// Pager is a place in content: the first line in view, and the first row in view of that line once wrapped.
type Pager struct{ Top, Row int }

// After reports whether p is further down than other.
func (p Pager) After(other Pager) bool {
	return p.Top > other.Top || p.Top == other.Top && p.Row > other.Row
}

// EndingAt is the place from which a line is the last in view.
func EndingAt(c Content, line int, in Size) Pager {
	for room := in.Height; line >= 0; line-- {
		room -= len(c.wrapped(line, in))
		if room <= 0 {
			return Pager{Top: line, Row: -room}
		}
	}
	return Pager{}
}

// Scroll moves by rows, and stops where the last one comes into view.
func (p *Pager) Scroll(c Content, delta int, in Size) {
	switch {
	case c.Count == 0 || delta <= -Farthest:
		*p = Pager{}
		return
	case delta >= Farthest || p.Top >= c.Count:
		*p = Pager{Top: c.Count}
	default:
		p.step(c, delta, in)
	}
	if p.Top+in.Height < c.Count {
		return
	}
	last := EndingAt(c, c.Count-1, in)
	if p.After(last) {
		*p = last
	}
}

func (p *Pager) step(c Content, delta int, in Size) {
	height := func(line int) int { return len(c.wrapped(line, in)) }
	p.Row = min(p.Row, height(p.Top)-1) + delta
	for p.Row < 0 && p.Top > 0 {
		p.Top--
		p.Row += height(p.Top)
	}
	p.Row = max(p.Row, 0)
	for p.Top < c.Count && p.Row >= height(p.Top) {
		p.Row -= height(p.Top)
		p.Top++
	}
}

// Jump shows a line a little below the top.
func (p *Pager) Jump(c Content, line int, in Size) {
	*p = Pager{Top: line}
	p.Scroll(c, -in.Height/4, in)
}

// Reveal scrolls no more than it takes to show a line.
func (p *Pager) Reveal(c Content, line int, in Size) {
	if line <= p.Top {
		*p = Pager{Top: line}
		return
	}
	ending := EndingAt(c, line, in)
	if ending.Top == line {
		*p = Pager{Top: line}
	} else if ending.After(*p) {
		*p = ending
	}
}

// View returns the visible rows, and the line that each belongs to.
func (p *Pager) View(c Content, in Size) (rows []string, lines []int) {
	p.Scroll(c, 0, in)
	skip := p.Row
	for i := p.Top; i < c.Count && len(rows) < in.Height; i++ {
		wrapped := c.wrapped(i, in)[skip:]
		for _, row := range wrapped[:min(len(wrapped), in.Height-len(rows))] {
			rows = append(rows, row)
			lines = append(lines, i)
		}
		skip = 0
	}
	return rows, lines
}

// Progress says how far down the last visible line is, if anything is out of view.
func (p *Pager) Progress(c Content, lines []int) string {
	if len(lines) == 0 {
		return ""
	}
	seen := lines[len(lines)-1] + 1
	if *p == (Pager{}) && seen == c.Count {
		return ""
	}
	return Percent(seen, c.Count)
}

// Percent writes a share, rounded down.
func Percent(part, whole int) string { return fmt.Sprintf("%d%%", part*100/max(whole, 1)) }

// Pane makes a plain scrolling pane.
func (p *Pager) Pane(title string, content func(width int) Content) Pane {
	return Pane{
		Title: title,
		Draw: func(in Size) ([]string, string) {
			shown := content(in.Width)
			rows, lines := p.View(shown, in)
			return rows, p.Progress(shown, lines)
		},
		Move: func(delta int, in Size) { p.Scroll(content(in.Width), delta, in) },
	}
}

// Static makes a pane of a few lines that do not scroll.
func Static(title string, lines ...string) Pane {
	return new(Pager).Pane(title, func(int) Content { return Lines(lines...) })
}
