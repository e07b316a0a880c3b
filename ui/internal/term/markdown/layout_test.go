package markdown

import (
	"fmt"
	"strings"
	"testing"

	"github.com/skillscope/skillscope/themes"
	"github.com/skillscope/skillscope/ui/internal/fixture"
	"github.com/skillscope/skillscope/ui/internal/fixture/golden"
)

func TestHowBlocksAreLaidOut(t *testing.T) {
	const table = "| Name | Does |\n|---|---|\n| one two three | four five six |\n"
	long := strings.Repeat("x", shortLine)
	var out golden.File
	for _, c := range []struct {
		name, document string
		width          int
	}{
		{"blocks", "# One two three\n\n#### Four\ntext\n***\n> quote\n>\n> more", 12},
		{"tight and loose lists", "- a\n  - b\n-\n\ntext\n\n7) c\n\n   d\n\n9) e", 20},
		{"a bullet that starts with a number", "- 1. a", 20},
		{"code", "```go title\na b c d\n```\n\n```\nplain\n```\n\n    indented", 7},
		{"a short line keeps its end", long[1:] + "\nnext", 80},
		{"a long one does not", long + "\nnext", 80},
		{"unless it ends on purpose", long + "\\\n" + long + ">\n" + long + "\n<tag> " + long + "\n**Label** a\nb", 80},
		{"a table that just fits", table, 29},
		{"a table at its narrowest", table, 23},
		{"a table that becomes records", table, 22},
		{"text above a table, and uneven rows", "Above\na | b\n-|-\nc |\nd | | e \\| f", 40},
		{"records with a long label and a surplus cell", strings.Repeat("h", 24) + " | " + strings.Repeat("i", 25) + "\n-|-\na | b | c", 26},
		{"a delimiter with no header", "|-|-|\na | b", 20},
		{"markers that outgrow the pane", "> > a", 3},
	} {
		text, err := render(t, c.document, c.width)
		fixture.Must(t, err)
		out.Case(c.name, "")
		out.Add("\n" + strings.ReplaceAll(text+"\n", "\n", "¶\n"))
	}
	out.Check(t)
}

func TestBothSidesOfEachLimit(t *testing.T) {
	nested := func(levels int) string {
		text := ""
		for i := range levels {
			text += strings.Repeat("  ", i) + "- a\n"
		}
		return text
	}
	// The square of 5,477 is just within the bound.
	marks := func(count int) string { return strings.Repeat("]", count) }
	for i, c := range []struct {
		document string
		want     error
	}{
		{strings.Repeat("\n", maxBytes), nil}, {strings.Repeat("\n", maxBytes+1), ErrTooLarge},
		{nested(maxNesting), nil}, {nested(maxNesting + 1), ErrTooComplex},
		{strings.Repeat(">", maxNesting) + " a", nil}, {strings.Repeat(">", maxNesting+1) + "a", ErrTooComplex},
		{marks(5477), nil}, {marks(5478), ErrTooComplex}, {marks(3000) + "\n\n" + marks(3000), nil}, {marks(3000) + "\n" + marks(3000), ErrTooComplex},
	} {
		_, err := render(t, c.document, 80)
		fixture.Equal(t, fmt.Sprint("case ", i), fmt.Sprint(err), fmt.Sprint(c.want))
	}
	for bars, isTable := range map[int]bool{maxColumns: true, maxColumns + 1: false} {
		text, err := render(t, "a | b\n-|-\n"+strings.Repeat("|", bars), 120)
		fixture.Must(t, err)
		fixture.Equal(t, fmt.Sprint("a row with ", bars, " bars is in a table"), !strings.Contains(text, "-|-"), isTable)
	}
}

func TestWhatIsStyled(t *testing.T) {
	theme, err := themes.Named("dark")
	fixture.Must(t, err)
	lastLine := func(document string) string {
		lines, err := Render(t.Context(), document, 80, theme)
		fixture.Must(t, err)
		return lines[len(lines)-1]
	}
	block := func(language string, size int) string {
		return "```" + language + "\n" + strings.Repeat(" ", size-len("\nvar a")) + "\nvar a\n```\n"
	}
	plain := theme.Border.Render("│") + " var a"
	for i, c := range []struct {
		document string
		isPlain  bool
	}{
		{block("go", maxHighlightedBlock), false}, {block("go", maxHighlightedBlock+1), true}, {block("unheard-of", 10), true},
		{strings.Repeat(block("go", maxHighlightedBlock), 6), true},
	} {
		fixture.Equal(t, fmt.Sprint("block ", i, " is plain"), lastLine(c.document) == plain, c.isPlain)
	}
	for document, want := range map[string]string{"*a*": "\x1b[3ma\x1b[m", "**a**": "\x1b[1ma\x1b[m"} {
		fixture.Equal(t, document, lastLine(document), want)
	}
}
