package widget

import (
	"fmt"
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"

	"github.com/skillscope/skillscope/themes"
	"github.com/skillscope/skillscope/ui/internal/fixture"
)

func colourful(t *testing.T) *themes.Theme {
	theme, err := themes.Named("dark")
	fixture.Must(t, err)
	return theme
}

// The pager is held against the plainest model of one: all the wrapped rows in a list, and an offset into it.
func TestAPagerScrollsByRows(t *testing.T) {
	content := Lines("a", "bb cc dd", "e").Then(Lines("f", "gg hh", "i"))
	rows := strings.Fields("a bb cc dd e f gg hh i")
	for height := 1; height <= len(rows)+1; height++ {
		in, last := Size{Width: 2, Height: height}, max(len(rows)-height, 0)
		for start := range len(rows) {
			for _, delta := range []int{-Farthest, -4, -1, 0, 1, 4, Farthest} {
				var p Pager
				p.Scroll(content, start, in)
				p.Scroll(content, delta, in)
				top := max(min(min(start, last)+delta, last), 0)
				got, _ := p.View(content, in)
				fixture.Equal(t, fmt.Sprintf("%d rows, from %d by %d", height, start, delta), got, rows[top:min(top+height, len(rows))])
			}
		}
	}
}

func TestAPagerRevealsALineWithTheLeastMove(t *testing.T) {
	content, in := Lines("a", "b", "c", "dd ee ff", "g", "h"), Size{Width: 2, Height: 2}
	for _, c := range []struct {
		from Pager
		line int
		want Pager
	}{
		{Pager{Top: 2}, 0, Pager{}}, {Pager{Top: 3, Row: 1}, 3, Pager{Top: 3}}, {Pager{}, 1, Pager{}}, {Pager{}, 2, Pager{Top: 1}},
		{Pager{}, 3, Pager{Top: 3}}, {Pager{Top: 3}, 4, Pager{Top: 3, Row: 2}},
	} {
		p := c.from
		p.Reveal(content, c.line, in)
		fixture.Equal(t, fmt.Sprint("line ", c.line, " from ", c.from), p, c.want)
	}
	p := Pager{Top: 1}
	p.Reveal(Lines("a", "b", "c", "d", "e"), 2, Size{Width: 2, Height: 3})
	fixture.Equal(t, "a line that is in view", p, Pager{Top: 1})
}

func TestAPagerOutlivesItsContent(t *testing.T) {
	in := Size{Width: 2, Height: 2}
	for want, c := range map[string]struct {
		Pager
		Content
	}{
		"[] ": {Pager{Top: 3}, Lines()}, "[a b] ": {Pager{}, Lines("a", "b")}, "[a b] 66%": {Pager{}, Lines("a", "b", "c")}, "[b c] 100%": {Pager{Top: 3}, Lines("a", "b", "c")},
	} {
		rows, lines := c.View(c.Content, in)
		fixture.Equal(t, "rows and progress", fmt.Sprint(rows, " ", c.Progress(c.Content, lines)), want)
	}
}

func TestAClickPicksOnlyARowThatIsThere(t *testing.T) {
	for y, want := range map[int]string{-1: "3 false", 0: "2 false", 1: "3 true", 2: "4 false", 3: "3 false"} {
		c := Cursor{At: 3, Top: 2}
		again := c.Pick(y, 5)
		fixture.Equal(t, fmt.Sprint("row ", y), fmt.Sprint(c.At, " ", again), want)
	}
	for x, want := range map[int]int{-1: -1, 0: 0, 1: 0, 2: 1, 3: -1} {
		fixture.Equal(t, fmt.Sprint("the label at ", x), LabelAt([]string{"ab", "c"}, x), want)
	}
	r := Rect{X: 1, Y: 1, Width: 2, Height: 2}
	for cell, want := range map[[2]int]bool{{1, 1}: true, {2, 2}: true, {0, 1}: false, {1, 0}: false, {3, 1}: false, {1, 3}: false} {
		fixture.Equal(t, fmt.Sprint("holds ", cell), r.Holds(cell[0], cell[1]), want)
	}
}

func TestRowsAndWordsAreMarked(t *testing.T) {
	theme := colourful(t)
	fixture.Equal(t, "rows", []string{Row(theme, "a", false, 5), ansi.Strip(Row(theme, "a", true, 5))}, []string{"  a", "› a  "})
	mark := theme.Match.Render
	fixture.Equal(t, "words", Highlight(theme, "Ab ab c", []string{"", "none", "c", "ab", "a", "b"}), mark("Ab")+" "+mark("ab")+" "+mark("c"))
	fixture.Equal(t, "text whose lower case is longer", Highlight(theme, "Ⱥ a", []string{"a"}), "Ⱥ a")
}

func TestFramesOfEachSize(t *testing.T) {
	theme, plain := colourful(t), themes.Auto(true, func(string) string { return "1" })
	draw := func(theme *themes.Theme, title, note string, width, height int, focused bool) string {
		pane := Pane{Title: title, Draw: func(Size) ([]string, string) { return []string{"x"}, note }}
		return strings.Join(pane.Frame(theme, Rect{Width: width, Height: height}, focused), "\n")
	}
	for i, c := range [][2]string{
		{draw(theme, "T", "n", 7, 4, true), "╭─ T ─╮\n│ x   │\n│     │\n╰─ n ─╯"},
		{draw(plain, "", "", 7, 3, true), "┏━━━━━┓\n┃ x   ┃\n┗━━━━━┛"},
		{draw(plain, "T", "n", 6, 3, false), "╭────╮\n│ x  │\n╰────╯"},
		{draw(theme, "T", "", 4, 3, false), "x   \n\n"},
		{draw(theme, "T", "", 5, 2, false), "x    \n"},
	} {
		fixture.Equal(t, fmt.Sprint("frame ", i), ansi.Strip(c[0]), c[1])
	}
	side := func(focused bool) string {
		return strings.Fields(strings.Split(draw(theme, "", "", 7, 3, focused), "\n")[1])[0]
	}
	fixture.Equal(t, "borders", []string{side(false), side(true)}, []string{theme.Border.Render("│"), theme.Accent.Bold(false).Render("│")})
}
