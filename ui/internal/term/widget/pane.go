// Package widget has the parts that screens are built from: framed panes, lists and pagers.
// It knows nothing of skills.
package widget

import (
	"strings"

	"github.com/skillscope/skillscope/themes"
	"github.com/skillscope/skillscope/ui/internal/term/text"
)

// A frame takes a border and a space on each side, and a border above and below.
const (
	FrameWidth  = 4
	FrameHeight = 2
)

// Size is the room inside a pane.
type Size struct{ Width, Height int }

// Pane is one framed part of a screen. Only Draw and Move are required.
type Pane struct {
	Title string
	// Draw returns the rows, and a note for the lower border.
	Draw func(Size) (rows []string, note string)
	Move func(delta int, in Size)
	// Wheel is for a pane where scrolling is not moving.
	Wheel func(delta int, in Size)
	// Click has the place within the frame: the title is at y -1.
	Click func(x, y int, in Size)
	Enter func()
	// EnterHint is the word for what Enter does, where that is not to open something.
	EnterHint string
}

// Rect is a pane's place on screen, with its frame. A hidden pane keeps the size that it would have.
type Rect struct {
	X, Y, Width, Height int
	Hidden              bool
}

// Inside is the room within the frame.
func (r Rect) Inside() Size {
	return Size{Width: max(r.Width-FrameWidth, 1), Height: max(r.Height-FrameHeight, 1)}
}

// Holds reports whether a cell of the screen shows this pane.
func (r Rect) Holds(x, y int) bool {
	return !r.Hidden && x >= r.X && x < r.X+r.Width && y >= r.Y && y < r.Y+r.Height
}

// SideBySide splits r into a left part of the given width, and the rest.
func (r Rect) SideBySide(width int) []Rect {
	left, right := r, r
	left.Width = width
	right.X += width
	right.Width -= width
	return []Rect{left, right}
}

// Stacked splits r into an upper part of the given height, and the rest.
func (r Rect) Stacked(height int) []Rect {
	upper, lower := r, r
	upper.Height = height
	lower.Y += height
	lower.Height -= height
	return []Rect{upper, lower}
}

// Centre is a part of r of at most that size, in its middle.
func (r Rect) Centre(width, height int) Rect {
	width, height = min(width, r.Width), min(height, r.Height)
	return Rect{X: r.X + (r.Width-width)/2, Y: r.Y + (r.Height-height)/3, Width: width, Height: height}
}

// OneAtATime gives each of two panes the whole of r, and hides the one without the focus.
func (r Rect) OneAtATime(focus int) []Rect {
	both := []Rect{r, r}
	both[1-focus].Hidden = true
	return both
}

type border struct{ topLeft, topRight, bottomLeft, bottomRight, across, down string }

var (
	lightBorder = border{topLeft: "╭", topRight: "╮", bottomLeft: "╰", bottomRight: "╯", across: "─", down: "│"}
	heavyBorder = border{topLeft: "┏", topRight: "┓", bottomLeft: "┗", bottomRight: "┛", across: "━", down: "┃"}
)

// Frame draws the pane with its border, as one string for each row of r.
func (p Pane) Frame(theme *themes.Theme, r Rect, focused bool) []string {
	in := r.Inside()
	content, note := p.Draw(in)
	rows := make([]string, r.Height)
	if r.Width <= FrameWidth || r.Height <= FrameHeight {
		for y := range min(len(rows), len(content)) {
			rows[y] = text.Fit(content[y], r.Width)
		}
		return rows
	}
	line := theme.Border
	if focused {
		line = theme.Accent.Bold(false)
	}
	// The focused frame is heavier where there is no colour to tell.
	b := lightBorder
	if focused && theme.Background == nil {
		b = heavyBorder
	}
	rule := func(beside string) string { return strings.Repeat(b.across, r.Width-3-text.Width(beside)) }
	title := borderLabel(p.Title, in)
	if note != "" {
		note = borderLabel(theme.Muted.Render(note), in)
	}
	rows[0] = line.Render(b.topLeft+b.across) + title + line.Render(rule(title)+b.topRight)
	rows[r.Height-1] = line.Render(b.bottomLeft+rule(note)) + note + line.Render(b.across+b.bottomRight)
	side := line.Render(b.down)
	for y := range in.Height {
		row := ""
		if y < len(content) {
			row = content[y]
		}
		rows[y+1] = side + " " + text.Fit(row, in.Width) + " " + side
	}
	return rows
}

func borderLabel(label string, in Size) string {
	if label == "" || in.Width < 3 {
		return ""
	}
	return " " + text.Clip(label, in.Width-2) + " "
}

// LabelAt finds the label at a column, among labels that stand side by side. It returns -1 if there is none.
func LabelAt(labels []string, x int) int {
	for i, label := range labels {
		if x >= 0 && x < text.Width(label) {
			return i
		}
		x -= text.Width(label)
	}
	return -1
}
