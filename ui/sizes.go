package ui

import (
	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/ui/internal/explain"
	"github.com/skillscope/skillscope/ui/internal/project"
	"github.com/skillscope/skillscope/ui/internal/switches"
	"github.com/skillscope/skillscope/ui/internal/term/text"
)

// sizes gives what each skill needs in one unit, which is the budget's where there is one. The rows, the headings, the
// bar and Layers all go by it.
type sizes struct {
	switches.Gauge
	// isKnown is false while tokens are being counted.
	isKnown bool
	of      *prepared
}

func (l *library) sizes() sizes {
	gauge, isKnown := switches.Sizes(l.setup, l.shown.Snapshot, l.cost)
	return sizes{gauge, isKnown && l.shown.complete, l.shown}
}

func (s sizes) ofCopies(copies ...*loader.Copy) (sum int) {
	for i := 0; i < len(copies) && s.isKnown; i++ {
		sum += s.Size(s.of.Snapshot, copies[i])
	}
	return sum
}

func (s sizes) ofNamespace(n *explain.Namespace) int {
	if n.Kind == project.FromAgent && s.isKnown {
		return s.ofCopies(n.Members...) + s.SizeOfBundled(s.of.Snapshot)
	}
	return s.ofCopies(n.Members...)
}

// heading is that of a column of sizes.
func (s sizes) heading() string {
	if s.Unit == "characters" {
		return "Chars"
	}
	return "Tokens"
}

const sizeWidth = 7

// numberOrBlank leaves a cell empty for nothing, and rounds a number that would not fit it.
func numberOrBlank(n int) string {
	switch {
	case n == 0:
		return ""
	case n >= 10_000_000:
		return text.Number(n/1_000_000) + "M"
	case n >= 100_000:
		return text.Number(n/1000) + "k"
	}
	return text.Number(n)
}
