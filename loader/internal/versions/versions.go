// Package versions compares release numbers.
package versions

import (
	"slices"
	"strconv"
	"strings"
)

// Version is the first three numbers of a release.
type Version [3]int

// Parse takes a missing number as 0.
func Parse(text string) (v Version) {
	parts := strings.FieldsFunc(text, func(r rune) bool { return r < '0' || r > '9' })
	for i := range min(len(parts), len(v)) {
		v[i], _ = strconv.Atoi(parts[i]) // one that overflows is the largest
	}
	return v
}

// From reports whether v is the given release or a later one.
func (v Version) From(release string) bool {
	return v.Compare(Parse(release)) >= 0
}

// Compare is below 0 if v is the earlier one.
func (v Version) Compare(other Version) int { return slices.Compare(v[:], other[:]) }

// IsNear reports whether a release is within a few months of v. Makers count their weekly releases in the last number,
// or else in the middle one, which then soon runs high.
func (v Version) IsNear(release string) bool {
	const patches, minors, runsHigh = 100, 12, 15
	other := Parse(release)
	gap := func(i int) int { return max(v[i]-other[i], other[i]-v[i]) }
	return gap(0) == 0 && (gap(1) == 0 && gap(2) <= patches || other[1] >= runsHigh && gap(1) <= minors)
}
