package text

import (
	"fmt"
	"strings"
	"testing"

	"github.com/skillscope/skillscope/ui/internal/fixture"
)

func TestShortTextsAtTheirEdges(t *testing.T) {
	for i, c := range [][2]string{
		{Line(" ~"), " ~"}, {Line("a\nb\tc"), "a b c"}, {Line("\x7f"), "‹U+007F›"}, {Line("\x1f"), "‹U+001F›"},
		{Safe("\U000e0020\U000e007e"), "‹tag: ~›"}, {Safe("\U000e001f\U000e007f"), "‹U+E001F›‹U+E007F›"}, {Safe("a\r\nb\r"), "a\nb‹U+000D›"},
		{string(SafeJSON([]byte("\"a\U000e0041b\""))), `"a\udb40\udc41b"`},
		{Brief("abc", 3), "abc"}, {Brief("abcd", 3), "abc…"}, {Brief("aé", 2), "a…"},
		{Number(999), "999"}, {Number(-100000), "-100,000"}, {Number(1234567), "1,234,567"},
		{Count(0, "log"), "0 logs"}, {Count(1, "log"), "1 log"},
		{ShellWord(""), "''"}, {ShellWord("a/b"), "a/b"}, {ShellWord("a b"), "'a b'"},
		{List(nil), ""}, {List([]string{"a"}), "a"}, {List([]string{"a", "b", "c"}), "a, b and c"},
		{FirstFew([]string{"a", "b", "c"}), "a, b, c"}, {FirstFew([]string{"a", "b", "c", "d"}), "a, b, c and 1 more"},
		{Clip("ab", 0), ""}, {Clip("ab", 1), "…"}, {Fit("ab", 2), "ab"}, {Fit("a", 2), "a "}, {Fit("中文", 2), "… "}, {Spread("left", "r", 4), "le…r"},
		{evenWidths("a\tb"), "a    b"}, {evenWidths("\u200d\ufe0e\ufe0f\u20e3\U0001f3fb\U0001f3ff\U000e0000"), ""},
		{evenWidths("\U0001f3fa\U0001f400"), "\U0001f3fa\U0001f400"},
	} {
		fixture.Equal(t, fmt.Sprint("case ", i), c[0], c[1])
	}
}

func TestWhatIsBinary(t *testing.T) {
	for data, want := range map[string]bool{
		"a\x00": false, "\x00\x00": true, "\xff\xfe\x00\x00": false, "\xfe\xff\x00\x00": false, strings.Repeat("a", 7999) + "\x00\x00": false,
	} {
		fixture.Equal(t, fmt.Sprintf("%.20q", data), IsBinary([]byte(data)), want)
	}
}

func TestWhereALineIsWrapped(t *testing.T) {
	const bold = "\x1b[1m"
	for _, c := range []struct {
		text  string
		width int
		want  string
	}{
		{"ab cd", 5, "ab cd"}, {"ab cd", 4, "ab|cd"}, {"abcde", 2, "ab|cd|e"}, {"ab    ", 2, "ab"}, {"a bc defgh", 4, "a bc|defg|h"},
		{"  ab cd", 6, "  ab|  cd"}, {"  abcdef", 6, "  abcd|  ef"}, {"key " + Hang + "abcdefg", 8, "key abcd|    efg"},
		{"a 中文", 4, "a 中|文"}, {"ab中文", 5, "ab中|文"}, {"中文。", 4, "中|文。"}, {"a中b", 1, "a|…|b"}, {" 中中", 2, " |中|中"},
		{"ae\u0301b", 2, "ae\u0301|b"}, {"éé", 2, "éé"}, {bold + reset, 1, bold + reset},
		{bold + "ab cd" + reset + " ef", 2, bold + "ab" + reset + "|" + bold + "cd" + reset + "|ef"},
		{bold + "ab\x1b[0m cd", 2, bold + "ab\x1b[0m|cd"},
	} {
		fixture.Equal(t, fmt.Sprintf("%q at %d", c.text, c.width), strings.Join(Wrap(c.text, c.width), "|"), c.want)
	}
}

func TestALineIsCutOnlyPastTheLongestPiece(t *testing.T) {
	whole := strings.Repeat("x", longestPiece)
	for text, want := range map[string]string{
		"\n\na\r\n": "1:0 2:0 3:1", whole: "1:4096", whole + "\na": "1:4096 2:1", whole + "x\na": "1:4096 +1:1 2:1", whole[1:] + "é": "1:4095 +1:2",
	} {
		lines := Index(text)
		var got []string
		for i := range lines.Len() {
			number, isFirst := lines.Number(i)
			piece := fmt.Sprint(number, ":", len(lines.Piece(i)))
			if isFirst {
				fixture.Equal(t, "the piece that starts its line", lines.Find(number), i)
			} else {
				piece = "+" + piece
			}
			fixture.Equal(t, "the piece at its offset", lines.At(lines.Offset(i)), i)
			got = append(got, piece)
		}
		fixture.Equal(t, "each piece's line and length", strings.Join(got, " "), want)
	}
}

func TestAnIndentGivesWayOnlyToACharacterThatWouldNotFit(t *testing.T) {
	for _, c := range []struct {
		line  string
		width int
		want  string
	}{
		{"  诗词歌", 4, "  诗|  词|  歌"},
		{" abc", 2, " a| b| c"},
		{" a诗词", 2, " a|诗|词"},
	} {
		if got := strings.Join(Wrap(c.line, c.width), "|"); got != c.want {
			t.Errorf("%q in %d cells: got %q, want %q", c.line, c.width, got, c.want)
		}
	}
}
