package lint

import (
	"math/rand/v2"
	"testing"
)

func TestTheQuickTestMissesNoCallOfASkill(t *testing.T) {
	random, calls := rand.New(rand.NewPCG(29, 1)), 0
	pick := func(options ...string) string { return options[random.IntN(len(options))] }
	for range 5000 {
		line := pick("", "Then ", "- ") + pick("Use", "run", "VIA", "follow", "see", "") + pick(" ", "  ", "\t ") +
			pick("", "the ", "The  ") + pick("", "skill ") + pick("", "`", "**") + pick("/", "$") + "pdf-forms" + pick("", "`", ".")
		isCall := skillCall.MatchString(line)
		if mayCallSkill([]byte(line)) != isCall {
			t.Fatalf("%q: the pattern says %v", line, isCall)
		}
		if isCall {
			calls++
		}
	}
	if calls < 1000 {
		t.Errorf("only %d lines were calls", calls)
	}
}
