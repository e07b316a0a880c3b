package compare

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/skillscope/skillscope/loader"
)

// Subagents reports each sub-agent that is new or gone, or whose definition gives it other skills.
func Subagents(then, now *loader.Snapshot) (changes []Change) {
	before, after := describeSubagents(then), describeSubagents(now)
	names := slices.Concat(slices.Collect(maps.Keys(before)), slices.Collect(maps.Keys(after)))
	for _, name := range slices.Compact(slices.Sorted(slices.Values(names))) {
		if before[name] != after[name] {
			changes = append(changes, Change{
				Kind: Setup, Name: "sub-agent " + name, Before: cmp.Or(before[name], "absent"),
				After: cmp.Or(after[name], "gone"),
			})
		}
	}
	return changes
}

func describeSubagents(snapshot *loader.Snapshot) map[string]string {
	described, all := map[string]string{}, snapshot.Subagents()
	for i := range all {
		var lacks, preloads []string
		for _, c := range snapshot.Listed {
			if c.RestrictionIn(&all[i]) != nil {
				lacks = append(lacks, c.Name)
			}
		}
		words := "the whole listing"
		if all[i].NoListing.Outcome != "" {
			words = "no listing"
		} else if lacks != nil {
			words = "the listing without " + strings.Join(lacks, ", ")
		}
		for _, c := range snapshot.PreloadsOf(&all[i]) {
			preloads = append(preloads, c.Name)
		}
		if preloads != nil {
			words += ", and in advance " + strings.Join(preloads, ", ")
		}
		described[all[i].Name] = words
	}
	return described
}
