//go:build ruleguard

// Package gorules has the project's own rules for golangci-lint. It is never built into the program.
package gorules

import "github.com/quasilyte/go-ruleguard/dsl"

// A condition may declare a variable for itself. It may not change one that the code below goes on to use.
func hiddenAssignment(m dsl.Matcher) {
	m.Match(
		`if $first; $_ { $*_ }`,
		`if $first; $_ { $*_ } else { $*_ }`,
		`if $first; $_ { $*_ } else if $*_ { $*_ }`,
		`if $first; $_ { $*_ } else if $*_ { $*_ } else { $*_ }`,
		`switch $first; { $*_ }`,
		`switch $first; $_ { $*_ }`,
	).
		Where(!m["first"].Text.Matches(`^[\w, ]+:=`)).
		Report("this condition hides an assignment; make it a statement of its own")
}
