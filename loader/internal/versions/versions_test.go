package versions

import (
	"testing"
)

func TestOrderAndNearness(t *testing.T) {
	for _, c := range []struct {
		version, other string
		isFrom, isNear bool
	}{
		{"1.2", "v1.2.0-rc.9", true, true}, {"1.9.0", "1.10.0", false, false}, {"2.2.0", "1.2.0", true, false},
		{"1.2.100", "1.2.0", true, true}, {"1.2.0", "1.2.101", false, false},
		{"0.27.0", "0.15.0", true, true}, {"0.28.0", "0.15.0", true, false}, {"0.15.0", "0.14.0", true, false},
	} {
		if v := Parse(c.version); v.From(c.other) != c.isFrom || v.IsNear(c.other) != c.isNear {
			t.Errorf("%+v: from %t, near %t", c, v.From(c.other), v.IsNear(c.other))
		}
	}
}
