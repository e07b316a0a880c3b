package inventory

import (
	"path"
	"regexp"
	"slices"
	"strings"
)

// Part is what a file is to a reviewer.
type Part string

// The parts, in the order that they need a reviewer's eye.
const (
	// RunsUnasked is a hook, a server, code that the agent loads at its start, or a script that one of those names.
	RunsUnasked Part = "runs-unasked"
	Code        Part = "code"
	// Instructions are prose that a model may be given.
	Instructions Part = "instructions"
	// Tests are tests, evaluations and their fixtures, and a plugin's examples.
	Tests Part = "tests"
	// Documentation is a plugin's prose for people.
	Documentation Part = "documentation"
)

// Parts lists them in that order.
func Parts() []Part { return []Part{RunsUnasked, Code, Instructions, Tests, Documentation} }

var (
	agentFile   = regexp.MustCompile(`(?i)^(\.[\w-]+/)?agents?/.*\.md$`)
	commandFile = regexp.MustCompile(`(?i)^(\.[\w-]+/)?commands?/.*\.(md|toml)$`)
	amongTests  = regexp.MustCompile(`(?i)(^|/)(tests?|__tests__|evals?(-\w+)?|fixtures?|testdata)/|` +
		`(^|/)(test_[^/]*|conftest)\.py$|[._](test|spec)\.\w+$|\.bats$`)
	amongExamples = regexp.MustCompile(`(?i)^examples?/`)
	// forPeople has the prose that no agent loads: that in folders of documents and tests, and the usual top files.
	forPeople = regexp.MustCompile(`(?i)^(docs?|tests?|evals?|examples?|\.github)/|` +
		`(^|/)(readme|change|release|licen[cs]e|contributing|code.of.conduct|security|install)[^/]*$`)
)

// PartOf goes by a file's name alone, so it never says RunsUnasked. Settings and manifests count as code.
func PartOf(name string, owner Owner) Part {
	isProse := slices.Contains([]string{".md", ".mdx", ".markdown", ".txt", ".rst"}, strings.ToLower(path.Ext(name)))
	switch {
	case !isProse && (amongTests.MatchString(name) || owner == OfPlugin && amongExamples.MatchString(name)):
		return Tests
	case !isProse:
		return Code
	case owner == OfPlugin && forPeople.MatchString(name) && !agentFile.MatchString(name) &&
		!commandFile.MatchString(name):
		return Documentation
	}
	return Instructions
}

// IsForReading is true of prose, and of a licence or its kin that has no ending.
func IsForReading(name string) bool {
	return PartOf(name, IsSkill) == Instructions || path.Ext(name) == "" && forPeople.MatchString(path.Base(name))
}
