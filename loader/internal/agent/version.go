package agent

import (
	"slices"
	"strconv"
	"strings"
)

// Version is the first three numbers of a release.
type Version [3]int

// ParseVersion takes a missing number as 0.
func ParseVersion(text string) (v Version) {
	parts := strings.FieldsFunc(text, func(r rune) bool { return r < '0' || r > '9' })
	for i := range min(len(parts), len(v)) {
		v[i], _ = strconv.Atoi(parts[i]) // one that overflows is the largest
	}
	return v
}

// From reports whether v is the given release or a later one.
func (v Version) From(release string) bool {
	other := ParseVersion(release)
	return slices.Compare(v[:], other[:]) >= 0
}

// IsNear reports whether a release is within a few months of v. Makers count their weekly releases in the last number,
// or else in the middle one, which then soon runs high.
func (v Version) IsNear(release string) bool {
	const patches, minors = 100, 15
	other := ParseVersion(release)
	gap := func(i int) int { return max(v[i]-other[i], other[i]-v[i]) }
	return gap(0) == 0 && (gap(1) == 0 && gap(2) <= patches || other[1] >= minors && gap(1) <= minors)
}
