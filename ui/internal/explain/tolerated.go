package explain

import (
	"context"
	"path"
	"slices"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/rules"
)

// leniencies are the faults of a file that agents have learnt to put up with, by the rule that a strict reader breaks
// off at.
var leniencies = map[rules.Rule]string{
	rules.BOM:                  "a byte order mark",
	rules.Encoding:             "bytes that are not UTF-8",
	rules.InvalidYAML:          "frontmatter that is not strict YAML",
	rules.FrontmatterFence:     "a fence that is not exactly ---",
	rules.FrontmatterNotFirst:  "lines above the frontmatter",
	rules.NoFrontmatter:        "no frontmatter",
	rules.MissingField:         "a missing name or description",
	rules.NameMismatch:         "a name that is not the folder's",
	rules.NameFormat:           "a name that the specification forbids",
	rules.MultiLineDescription: "a description of several lines",
}

// tolerated names what is unusual about a skill that loads, and so what an older release may not put up with. The
// specification's own reader is the measure of what is usual.
func tolerated(ctx context.Context, snapshot *loader.Snapshot, group *loader.Group) (phrases []string) {
	winner := group.Winner
	strict, err := loader.ParseAgent("spec")
	if winner == nil || err != nil {
		return nil
	}
	findings := winner.Findings()
	for _, c := range snapshot.Rejudge(ctx, group, strict).Copies {
		if c.RealPath() == winner.RealPath() {
			findings = slices.Concat(findings, c.Findings())
		}
	}
	for _, f := range findings {
		if phrase := leniencies[f.Rule]; phrase != "" && !slices.Contains(phrases, phrase) {
			phrases = append(phrases, phrase)
		}
	}
	if path.Clean(winner.Path) != winner.RealPath() {
		phrases = append(phrases, "a link on the way to its file")
	}
	if len(group.Copies) > 1 {
		phrases = append(phrases, "the same name in several folders")
	}
	return phrases
}
