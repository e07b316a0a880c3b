package sources

import (
	"context"
	"path"
	"slices"
	"strings"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/ui/internal/project/scan"
)

// Wildcards are the signs that make a source a pattern.
const Wildcards = "*?["

// addMatches adds one source for each folder that a pattern matches. A path that exists is no pattern, and a
// pattern with no match stays as typed, to be reported as missing.
func (f *finder) addMatches(ctx context.Context, source loader.Source, spec string) {
	if !strings.ContainsAny(source.Path, Wildcards) || f.Offline && f.store.IsRemote ||
		f.hasFolder(ctx, source.Path) {
		f.add(source, spec)
		return
	}
	matches := f.expand(ctx, source.Path)
	if matches == nil {
		f.add(source, spec)
	}
	isSource := map[string]bool{}
	for _, earlier := range f.Sources {
		isSource[path.Clean(earlier.Path)] = true
	}
	for _, match := range matches {
		// A collection may have skills beside its authors' folders.
		if isSource[path.Dir(path.Clean(match))] && scan.IsFile(ctx, f.store.Backend, path.Join(match, "SKILL.md")) {
			continue
		}
		next := loader.Source{Path: match, Title: strings.TrimSpace(source.Label + " " + matchedBy(source.Path, match))}
		if source.Label != "" {
			next.Label = source.Label + " " + path.Base(match)
		}
		f.add(next, match)
	}
}

// matchedBy returns the parts of a path for which the pattern has wildcards.
func matchedBy(pattern, match string) string {
	var matched []string
	parts := strings.Split(match, "/")
	for i, part := range strings.Split(pattern, "/") {
		if strings.ContainsAny(part, Wildcards) {
			matched = append(matched, parts[i])
		}
	}
	return strings.Join(matched, "/")
}

// expand follows the shell: matches are in order of their paths, and a star passes over hidden folders.
func (f *finder) expand(ctx context.Context, pattern string) []string {
	fixed := strings.LastIndexByte(pattern[:strings.IndexAny(pattern, Wildcards)], '/') + 1
	dirs := []string{pattern[:fixed]}
	for part := range strings.SplitSeq(strings.TrimSuffix(pattern[fixed:], "/"), "/") {
		var next []string
		for _, dir := range dirs {
			next = append(next, f.childrenMatching(ctx, dir, part)...)
		}
		dirs = next
	}
	for i := range dirs {
		if !strings.HasSuffix(pattern, "/") {
			dirs[i] = strings.TrimSuffix(dirs[i], "/")
		}
	}
	return dirs
}

// childrenMatching takes and gives paths that end in a slash, or "" for the working folder.
func (f *finder) childrenMatching(ctx context.Context, dir, part string) (children []string) {
	if onDisk := f.locate(dir + ".").Host; onDisk != "" {
		f.Consulted = append(f.Consulted, onDisk)
	}
	listed, _ := f.store.Backend.List(ctx, path.Clean(dir)) // what cannot be listed has no match
	for _, entry := range listed.Entries {
		matches, _ := path.Match(part, entry.Name) // nor has a malformed pattern
		if matches && entry.IsDir && (entry.Name[0] != '.' || part[0] == '.') {
			children = append(children, dir+entry.Name+"/")
		}
	}
	slices.Sort(children)
	return children
}

// Condense writes many folders of one parent as one pattern, in the place of the first.
func Condense(paths []string) (short []string) {
	const patternFrom = 5
	siblings := map[string]int{}
	for _, name := range paths {
		siblings[path.Dir(name)]++
	}
	for _, name := range paths {
		switch parent := path.Dir(name); {
		case siblings[parent] >= patternFrom:
			short, siblings[parent] = append(short, path.Join(parent, "*")), 0
		case siblings[parent] > 0:
			short = append(short, name)
		}
	}
	return short
}
