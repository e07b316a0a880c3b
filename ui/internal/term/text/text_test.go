package text

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"
)

func TestSafe(t *testing.T) {
	for raw, want := range map[string]string{
		"中文 👩‍💻\tok\r\n": "中文 👩‍💻\tok\n", "\x1b]52;c;aGk=\a": "‹U+001B›]52;c;aGk=‹U+0007›",
		"a\rb\u009b\u202e": "a‹U+000D›b‹U+009B›‹U+202E›",
		"\x9b2J":           "\ufffd2J", "x\U000e0068\U000e0069": "x‹tag:hi›",
	} {
		if got := Safe(raw); got != want {
			t.Errorf("%q: got %q, want %q", raw, got, want)
		}
	}
}

func TestWrapHangsAndCarriesStyles(t *testing.T) {
	want := []string{"key \x1b[1mone\x1b[m", "    \x1b[1mtwo\x1b[m 中", "    文。"}
	if got := Wrap("key "+Hang+"\x1b[1mone two\x1b[m 中文。", 10); !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestWrapFitsAndLosesNothing(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	pieces := []string{"a", "word", " ", "   ", "\t", "中", "。", "😀", "⚠️", "👩‍💻", "e\u0301", "🇯🇵", "\x1b[1m", "\x1b[m",
		"averyveryverylongword"}
	visible := func(s string) string { return strings.ReplaceAll(ansi.Strip(evenWidths(s)), " ", "") }
	for range 20_000 {
		line, width := "", 1+random.IntN(20)
		for range random.IntN(12) {
			line += pieces[random.IntN(len(pieces))]
		}
		rows := Wrap(line, width)
		if slices.ContainsFunc(rows, func(row string) bool {
			return Width(row) > width
		}) || Width(Fit(line, width)) != width ||
			len(rows) == 0 || width > 1 && visible(strings.Join(rows, "")) != visible(line) {
			t.Fatalf("%q at %d: %q", line, width, rows)
		}
	}
}

func TestLinesNumberLongLinesOnce(t *testing.T) {
	lines := Index("one\n" + strings.Repeat("文", 3000) + "\nthree")
	var numbers []int
	for i := range lines.Len() {
		number, _ := lines.Number(i)
		numbers = append(numbers, number)
	}
	if !slices.Equal(numbers, []int{1, 2, 2, 2, 3}) || lines.Piece(lines.Find(3)) != "three" || lines.Find(2) != 1 ||
		lines.At(3) != 0 || lines.At(4) != 1 {
		t.Errorf("numbers %v, line 3 at %d", numbers, lines.Find(3))
	}
}
