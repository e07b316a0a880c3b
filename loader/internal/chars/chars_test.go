package chars

import (
	"fmt"
	"testing"
)

func TestCuttingAndCounting(t *testing.T) {
	got := fmt.Sprintf("%q", []string{
		UTF16.First("a😀b", 2), UTF16.First("a😀b", 3), First("a😀b", 2), Title("my 2nd-team"),
		Counted(1, "line"), Counted(0, "line"),
	})
	if want := `["a�" "a😀" "a😀" "My 2Nd-Team" "1 line" "0 lines"]`; got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}
