package agent

import (
	"slices"
	"strconv"
	"strings"

	"github.com/skillscope/skillscope/loader/internal/fault"
)

// FromLast yields the candidates of each source, starting with the source of the highest priority.
func (c *Catalog) FromLast(yield func(Source, []Candidate) bool) {
	for end := len(c.Candidates); end > 0; {
		source, start := c.Candidates[end-1].Source, end-1
		for start > 0 && c.Candidates[start-1].Source == source {
			start--
		}
		if !yield(c.Sources[source], c.Candidates[start:end]) {
			return
		}
		end = start
	}
}

// Has reports whether a valid skill has the name.
func (c *Catalog) Has(name string) bool {
	return slices.ContainsFunc(c.Candidates, func(candidate Candidate) bool { return candidate.Name == name })
}

// FitAdvice opens the fix for a listing that is over its budget.
const FitAdvice = "Run skillscope set --fit (F in the explorer) for a plan, "

// IsExceeded is false of a nil Budget.
func (b *Budget) IsExceeded() bool { return b != nil && b.Needed > b.Limit }

// Cut is the restriction of a skill that loses something to the budget.
func (b *Budget) Cut(outcome fault.Outcome, loss string) *fault.Restriction {
	return &fault.Restriction{
		Outcome: outcome, OverBudget: true, Path: b.Path, Line: b.Line, Placeless: b.Path == "", Fix: b.Fix,
		Message: "the listing needs " + Number(b.Needed) + " " + b.Unit + " and its budget is " + Number(b.Limit) +
			" (" + b.Basis + "), so " + loss,
	}
}

// Number writes a count with commas.
func Number(n int) string {
	digits := strconv.Itoa(n)
	for at := len(digits) - 3; at > 0; at -= 3 {
		digits = digits[:at] + "," + digits[at:]
	}
	return digits
}

// ByName orders candidates by the bytes of their names.
func ByName(a, b *Candidate) int { return strings.Compare(a.Name, b.Name) }

// NameTokens estimates the tokens of a bundled skill's entry once it has lost its description.
func NameTokens(name string) int { return 3 + strings.Count(name, "-") + len(name)/12 }

// AwaitPackage is the restriction of the skills in a package's own folder.
func AwaitPackage(relative string) fault.Restriction {
	return fault.Restriction{
		Outcome: fault.Later, Placeless: true,
		Message: "it belongs to " + relative + ", and is listed once the agent works on a file there",
		Fix:     "To list it from the start, start the agent in " + relative + ", or move the skill up.",
	}
}

// WithMargin is a size with room for a few more skills, so that a listing which fits today still does next week.
func WithMargin(size int) int { return size + (size+19)/20 }

// Sorted points to the candidates of a source in another order than that of the search.
func Sorted(candidates []Candidate, compare func(a, b *Candidate) int) []*Candidate {
	sorted := make([]*Candidate, len(candidates))
	for i := range candidates {
		sorted[i] = &candidates[i]
	}
	slices.SortStableFunc(sorted, compare)
	return sorted
}
