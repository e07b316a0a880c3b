package switches

import "testing"

// A margin that grew with the listing would take far more from a large library than the budget asks.
func TestTheMarginIsAShareOfTheLimit(t *testing.T) {
	for needed, want := range map[int]int{950: 0, 1000: 50, 2000: 1050, 100_000: 99_050} {
		if got := (Gauge{Needed: needed, Limit: 1000}).shortfall(); got != want {
			t.Errorf("a listing of %d falls short by %d, and should by %d", needed, got, want)
		}
	}
}
