package loader

import (
	"path"
	"slices"
	"strings"

	"github.com/skillscope/skillscope/loader/internal/lint"
	"github.com/skillscope/skillscope/loader/rules"
)

// collectionFrom is how many skills must lie too deep in one source to get one finding in place of their own.
const collectionFrom = 3

// foldCollections looks for sources in which many skills lie too deep. Each such source gets one finding, in place of a
// finding for every skill.
func (s *Snapshot) foldCollections() {
	deep := map[int][]*Copy{}
	for i := range s.Copies {
		if c := &s.Copies[i]; c.tooDeep && !c.isParked {
			deep[c.Source] = append(deep[c.Source], c)
		}
	}
	for at, copies := range deep {
		source := &s.Sources[at]
		if source.Role == nil && !s.Agent.HasFolders() {
			source.patterns = patternsFor(source.Path, copies)
		}
		if len(copies) < collectionFrom {
			continue
		}
		for _, c := range copies {
			c.inCollection = true
		}
		finding := lint.Collection(source.Path, len(copies), path.Dir(copies[0].Relative), source.patterns)
		// A manifest that picks some of these folders one by one has left the others out on purpose.
		isPicked := func(other SourceState) bool {
			return other.PluginRoot == source.PluginRoot && strings.HasPrefix(other.Path, source.Path+"/")
		}
		if source.PluginRoot != "" && slices.ContainsFunc(s.Sources, isPicked) {
			finding.Severity = rules.Note
		}
		source.diagnostics = append(slices.Clip(source.diagnostics), finding)
	}
}

// patternsFor returns source patterns that would reach the copies: one for each depth, with "*" for each folder in
// which the copies' paths differ.
func patternsFor(source string, copies []*Copy) (patterns []string) {
	var byDepth [][]string
	for _, c := range copies {
		parts := strings.Split(path.Dir(path.Dir(c.Relative)), "/")
		at := slices.IndexFunc(byDepth, func(known []string) bool { return len(known) == len(parts) })
		if at < 0 {
			byDepth = append(byDepth, parts)
			continue
		}
		for i, part := range parts {
			if byDepth[at][i] != part {
				byDepth[at][i] = "*"
			}
		}
	}
	slices.SortFunc(byDepth, func(a, b []string) int { return len(a) - len(b) })
	for _, parts := range byDepth {
		patterns = append(patterns, strings.TrimSuffix(source, "/")+"/"+strings.Join(parts, "/"))
	}
	return patterns
}

// Patterns are the sources to add, with "*" for any folder, so that the agent reaches the skills that lie too deep in
// this one. They are nil if there are none, or if the agent chose the source.
func (s *SourceState) Patterns() []string { return s.patterns }
