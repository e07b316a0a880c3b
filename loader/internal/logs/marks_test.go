package logs

import (
	"math/rand/v2"
	"strings"
	"testing"
)

func TestAMarkIsFoundWhereverItStands(t *testing.T) {
	random := rand.New(rand.NewPCG(28, 1))
	text := func(longest int) string {
		made := make([]byte, random.IntN(longest+1))
		for i := range made {
			made[i] = "\"ek\xe8"[random.IntN(4)]
		}
		return string(made)
	}
	for range 20_000 {
		line, mark := text(12), text(4)
		if got := holdsMark([]byte(line), mark); got != strings.Contains(line, mark) {
			t.Fatalf("%q in %q: got %v", mark, line, got)
		}
	}
}
