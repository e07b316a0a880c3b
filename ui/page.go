package ui

import (
	"github.com/skillscope/skillscope/ui/internal/term/text"
	"github.com/skillscope/skillscope/ui/internal/term/widget"
)

// textPage is an overlay with lines to read.
type textPage struct {
	title string
	lines []string
	pager widget.Pager
}

func (s *session) openPage(title string, lines []string) {
	s.overlay = &textPage{title: s.Title.Render(title), lines: lines}
}

func (p *textPage) place(body widget.Rect) widget.Rect { return placeLines(body, p.lines) }
func (p *textPage) keys() []binding                    { return nil }
func (p *textPage) hints() []hint                      { return []hint{{"j k", "scroll"}, {"esc", "back"}} }

func (p *textPage) pane() widget.Pane {
	return p.pager.Pane(p.title, func(int) widget.Content { return widget.Lines(p.lines...) })
}

// placeLines gives an overlay the height that its lines need.
func placeLines(body widget.Rect, lines []string) widget.Rect {
	const widest = 110
	height := widget.FrameHeight
	for _, line := range lines[:min(len(lines), body.Height)] {
		height += len(text.Wrap(line, max(min(widest, body.Width)-widget.FrameWidth, 1)))
	}
	return body.Centre(widest, height)
}
