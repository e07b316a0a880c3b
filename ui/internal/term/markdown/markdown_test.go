package markdown

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"

	"github.com/skillscope/skillscope/themes"
	"github.com/skillscope/skillscope/ui/internal/term/text"
)

var styling = regexp.MustCompile("\x1b\\[[0-9;]*m")

// render fails on a line that is too wide, or that holds anything but text and colours.
func render(t testing.TB, document string, width int) (string, error) {
	theme, _ := themes.Named("dark")
	lines, err := Render(t.Context(), document, width, theme)
	for _, line := range lines {
		if bare := styling.ReplaceAllString(line, ""); text.Width(line) > width || text.Safe(bare) != bare ||
			strings.Contains(bare, "\n") {
			t.Fatalf("%q at %d gives the line %q", document, width, line)
		}
	}
	return ansi.Strip(strings.Join(lines, "\n")), err
}

func TestWhatTheModelReadsIsShown(t *testing.T) {
	for document, want := range map[string]string{
		"run tool <file> --out <dir>":     "run tool <file> --out <dir>",
		"<HARD-GATE>\nstop\n</HARD-GATE>": "<HARD-GATE>\nstop\n</HARD-GATE>",
		"<!-- secret -->":                 "<!-- secret -->", "[//]: # (secret)": "[//]: # (secret)",
		"`&copy` &#27;[8m":   "&copy &#27;[8m",
		"[text](to 'title')": "text (to title)", "1. a\n1. b": "1. a\n1. b",
		"a|b\n-|-\n1|2|3":      "a │ b │  \n──┼───┼──\n1 │ 2 │ 3",
		"**bold** and *so on*": "bold and so on", "- a\n  - b": "• a\n  • b", "```go x\nf()\n```": "│ go x\n│ f()",
	} {
		if got, err := render(t, document, 60); got != want || err != nil {
			t.Errorf("%q: got %q, %v; want %q", document, got, err, want)
		}
	}
}

func TestLimits(t *testing.T) {
	var stairs strings.Builder
	for depth := range 100 {
		stairs.WriteString(strings.Repeat("  ", depth) + "- a\n")
	}
	for document, want := range map[string]error{strings.Repeat(">", 100) + "a": ErrTooComplex,
		strings.Repeat("- ", 100) + "a": ErrTooComplex,
		stairs.String():                 ErrTooComplex, strings.Repeat("[a](", 20_000): ErrTooComplex,
		strings.Repeat("a ", 200_000): ErrTooLarge, strings.Repeat("- ", 40): nil} {
		if _, err := render(t, document, 80); !errors.Is(err, want) {
			t.Errorf("%.20q: got %v, want %v", document, err, want)
		}
	}
}

func TestNoWordIsLost(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	shapes := []string{"W", "W", "\n", "\n", "\n\n", "\n# W", "\n- W", "\n  - W", "\n1. W", "\n> W", "\n    W",
		"\n```W\n", "\n```sh\nW\n```\n", "`W`", "**W**", "_W_", "<W>", "<!-- W -->",
		"[W](W)", `![W](W "W")`, "\n[W]: W\n", "\n| W | W |", "\n|-|-|\n", "| W |", "\n---\n", "<script>W</script>",
		"&W;", `\`, "~~W~~", "*", "["}
	for range 3000 {
		var parts []string
		for range 1 + random.IntN(14) {
			parts = append(parts, shapes[random.IntN(len(shapes))])
		}
		count := 0
		document := regexp.MustCompile("W").ReplaceAllStringFunc(strings.Join(parts, " "), func(string) string {
			count++
			return fmt.Sprintf("w%dw", count)
		})
		if _, err := render(t, document, 1+random.IntN(30)); err != nil {
			t.Fatal(err)
		}
		shown, _ := render(t, document, 120)
		for n := 1; n <= count; n++ {
			if !strings.Contains(shown, fmt.Sprintf("w%dw", n)) {
				t.Fatalf("w%dw is lost from %q:\n%s", n, document, shown)
			}
		}
	}
}

func FuzzRender(f *testing.F) {
	f.Add("# a\n\n> - b `c`\n\n|d|e|\n|-|-|\n|[f](g)|中|\n\n```py\nx\n```\n&#27;\x1b[2J", uint8(20))
	f.Fuzz(func(t *testing.T, document string, width uint8) {
		if _, err := render(t, document, 1+int(width)); err != nil && !errors.Is(err, ErrTooComplex) &&
			!errors.Is(err, ErrTooLarge) {
			t.Fatal(err)
		}
	})
}
