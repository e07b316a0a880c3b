package rules

import (
	"strings"
	"testing"
)

func TestCharactersThatDependOnTheirNeighbours(t *testing.T) {
	const flag, tag, cancel = "\U0001f3f4", "\U000e0067", "\U000e007f"
	for text, want := range map[string]int{
		"\u009f": 0, "\u00a0": -1, "क\u200d": -1, "👩\u200da": 4, "a\u200c": 1,
		"א\u200e": -1, "\u200fא": -1, "\u061cا": -1, "a\u200e": 1, "葛\U000e0100": -1, "a\U000e0100": 1, "葛\U000e00ff": 3,
		flag + strings.Repeat(tag, 5) + cancel: -1, flag + strings.Repeat(tag, 6) + cancel: 4, flag + tag: 4,
		flag + cancel + tag: 8, flag + "abcd" + tag + cancel: 8, "abcd" + tag: 4, flag + "\U000e0000" + cancel: -1,
	} {
		if got := NextHidden([]byte(text), 0); got != want {
			t.Errorf("%+q: got %d, want %d", text, got, want)
		}
	}
}
