// Command screenshot turns a captured terminal screen into an SVG picture:
//
//	tmux capture-pane -e -p | go run ./docs/screenshot dark > docs/explorer.svg
package main

import (
	"cmp"
	"fmt"
	"html"
	"image/color"
	"io"
	"log"
	"os"
	"strings"

	uv "github.com/charmbracelet/ultraviolet"
	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/vt"

	"github.com/skillscope/skillscope/themes"
)

const cellWidth, cellHeight, margin = 9, 18, 14

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: screenshot THEME < CAPTURE > PICTURE.svg")
	}
	theme, err := themes.Named(os.Args[1])
	if err != nil {
		log.Fatal(err)
	}
	capture, err := io.ReadAll(os.Stdin)
	if err != nil {
		log.Fatal(err)
	}
	lines, width := strings.Split(strings.TrimSuffix(string(capture), "\n"), "\n"), 0
	for _, line := range lines {
		width = max(width, ansi.StringWidth(line))
	}
	screen := vt.NewEmulator(width+1, len(lines))
	if _, err := screen.WriteString(strings.Join(lines, "\r\n")); err != nil {
		log.Fatal(err)
	}
	fmt.Printf(`<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 %d %d" font-size="15" `+
		`font-family="DejaVu Sans Mono,Menlo,Consolas,monospace">`+"\n",
		width*cellWidth+2*margin, len(lines)*cellHeight+2*margin)
	fmt.Printf(`<rect width="100%%" height="100%%" rx="10" fill="%s"/>`+"\n", hex(theme.Background))
	for y := range lines {
		for x := 0; x < width; {
			x = drawRun(screen, x, y, width, theme)
		}
	}
	fmt.Println("</svg>")
}

// drawRun draws a word in one style, or a single other character, and returns the column after it.
// Placing each on the grid keeps the picture aligned in any font.
func drawRun(screen *vt.Emulator, x, y, width int, theme *themes.Theme) int {
	first := screen.CellAt(x, y)
	run, end := first.Content, x+max(first.Width, 1)
	joins := func(next string) bool {
		return next == first.Content && (next == " " || next == "─") ||
			len(next) == 1 && len(first.Content) == 1 && next != " " && first.Content != " "
	}
	for ; end < width && joins(screen.CellAt(end, y).Content) &&
		screen.CellAt(end, y).Style.Equal(&first.Style); end++ {
		run += screen.CellAt(end, y).Content
	}
	left, top, span := margin+x*cellWidth, margin+y*cellHeight, (end-x)*cellWidth
	ink, paper := cmp.Or(first.Style.Fg, theme.Foreground), first.Style.Bg
	if first.Style.Attrs&uv.AttrReverse != 0 {
		ink, paper = cmp.Or(paper, theme.Background), ink
	}
	if paper != nil {
		fmt.Printf(`<rect x="%d" y="%d" width="%d" height="%d" fill="%s" shape-rendering="crispEdges"/>`, left, top,
			span, cellHeight, hex(paper))
	}
	look := ""
	if first.Style.Attrs&uv.AttrBold != 0 {
		look += ` font-weight="bold"`
	}
	if first.Style.Attrs&uv.AttrItalic != 0 {
		look += ` font-style="italic"`
	}
	if strings.TrimSpace(run) != "" {
		fmt.Printf(`<text x="%d" y="%d" textLength="%d" fill="%s"%s>%s</text>`+"\n", left, top+cellHeight-4, span,
			hex(ink), look, html.EscapeString(run))
	}
	return end
}

func hex(c color.Color) string {
	r, g, b, _ := c.RGBA()
	return fmt.Sprintf("#%02x%02x%02x", r>>8, g>>8, b>>8)
}
