package pi

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/skillscope/skillscope/loader/internal/agent"
	"github.com/skillscope/skillscope/loader/internal/chars"
	"github.com/skillscope/skillscope/loader/internal/fault"
	"github.com/skillscope/skillscope/loader/internal/walk"
)

// filter is the patterns in one file's list of skills. "!GLOB" excludes, "+PATH" includes all the same, and "-PATH"
// excludes whatever the others say. A bare glob selects among the paths that the list names.
type filter struct {
	patterns []agent.Setting[string]
	// base is the folder from which they start.
	base, home string
}

func isPattern(entry string) bool {
	return strings.IndexAny(entry, "!+-") == 0 || strings.ContainsAny(entry, "*?")
}

// exclusion is the restriction of a file that the patterns leave out. A nil filter has none.
func (f *filter) exclusion(file string, isNamed bool) fault.Restriction {
	if f == nil || len(f.patterns) == 0 {
		return fault.Restriction{}
	}
	paths, names := f.waysToName(file)
	var removed, excluded, selecting *agent.Setting[string]
	isForced, isSelected := false, false
	for i, pattern := range f.patterns {
		switch rest := pattern.Value[1:]; pattern.Value[0] {
		case '-':
			if slices.Contains(paths, f.expand(strings.TrimPrefix(rest, "./"))) {
				removed = &f.patterns[i]
			}
		case '+':
			isForced = isForced || slices.Contains(paths, f.expand(strings.TrimPrefix(rest, "./")))
		case '!':
			if matchesAny(f.expand(rest), names) {
				excluded = &f.patterns[i]
			}
		default:
			selecting, isSelected = &f.patterns[i], isSelected || matchesAny(f.expand(pattern.Value), names)
		}
	}
	switch {
	case removed != nil:
		return removed.Unopened("skills has "+chars.Quoted(removed.Value)+", which excludes it", "Delete that entry.")
	case isForced:
	case excluded != nil:
		return excluded.Unopened("skills has "+chars.Quoted(excluded.Value)+", which excludes it", bringBack(paths))
	case isNamed && selecting != nil && !isSelected:
		return selecting.Unopened("skills has the pattern "+chars.Quoted(selecting.Value)+
			", so a path in that list counts only where a pattern matches it", bringBack(paths))
	}
	return fault.Restriction{}
}

func bringBack(paths []string) string {
	return "Delete that entry, or add this one:\n\"+" + paths[0] + "\""
}

// waysToName gives the paths of a file and of its skill's folder, and then those together with the bare names.
func (f *filter) waysToName(file string) (paths, names []string) {
	places := []string{file}
	if path.Base(file) == walk.SkillFile {
		places = append(places, path.Dir(file))
	}
	for _, place := range places {
		relative, _ := filepath.Rel(f.base, place) // on another drive, only the whole path names it
		paths, names = append(paths, filepath.ToSlash(relative), place), append(names, path.Base(place))
	}
	return paths, append(names, paths...)
}

func (f *filter) expand(pattern string) string {
	if rest, ok := strings.CutPrefix(pattern, "~/"); ok {
		return filepath.ToSlash(f.home) + "/" + rest
	}
	return filepath.ToSlash(pattern)
}

// matches takes a final "/**" for what a folder holds, and not for the folder too.
func matches(glob, name string) bool {
	if strings.HasSuffix(glob, "/**") {
		glob += "/*"
	}
	return doublestar.MatchUnvalidated(glob, name)
}

// matchesAny follows minimatch, in which no wildcard stands for the dot that starts a name.
func matchesAny(glob string, names []string) bool {
	return slices.ContainsFunc(names, func(name string) bool {
		return strings.Count("/"+name, "/.") <= strings.Count("/"+glob, "/.") && matches(glob, name)
	})
}
