package logs

import (
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/skillscope/skillscope/loader/internal/spelling"
)

// SkillFolders recognises the calls that name a path in a skill's folder, by whatever tool or command. Such a call
// need not be a use, but after it nobody can say that the skill was never used.
type SkillFolders struct {
	// Marks are texts of which each such call holds at least one.
	Marks []string

	names spelling.NameFinder
	// byHolder has the folders' names by the last two parts of their parent's path, such as ".claude/skills".
	byHolder map[string][]string
}

// NewSkillFolders takes paths with forward slashes.
func NewSkillFolders(dirs []string) *SkillFolders {
	f := &SkillFolders{byHolder: map[string][]string{}}
	marks, names := map[string]bool{SkillFile: true}, map[string]bool{}
	for _, dir := range dirs {
		parent, name := path.Dir(dir), path.Base(dir)
		holder := path.Base(path.Dir(parent)) + "/" + path.Base(parent)
		f.byHolder[holder], names[name] = append(f.byHolder[holder], name), true
		if strings.HasSuffix(parent, "skills") {
			parent = "skills" // one mark serves nearly every library
		}
		marks[path.Base(parent)] = true
	}
	f.Marks, f.names = slices.Sorted(maps.Keys(marks)), spelling.NewNameFinder(slices.Collect(maps.Keys(names)))
	return f
}

var (
	// asPlainPaths takes JSON's escapes out, and turns the slashes of Windows around.
	asPlainPaths = strings.NewReplacer(`\\\\`, "/", `\\n`, " ", `\\`, "/", `\n`, " ", `\t`, " ", `\"`, "", "'", "")
	// patternInPath is a holder, and then a pattern or a variable in the place of a skill's folder.
	patternInPath = regexp.MustCompile(`([^/\s"]+/[^/\s"]+)/([^/\s"]*[*?$][^/\s"]*)/`)
)

// namedIn gives the folders that a call's arguments name outright, and those that only a pattern takes in.
func (f *SkillFolders) namedIn(arguments string) (named, matched []string) {
	plain := asPlainPaths.Replace(arguments)
	isInPath := func(mark string) bool {
		return strings.Contains(plain, mark+"/") || strings.Contains(plain, "/"+mark)
	}
	if !strings.Contains(plain, SkillFile) && !slices.ContainsFunc(f.Marks, isInPath) {
		return nil, nil
	}
	// The name may stand anywhere in the call, as it does in a loop.
	for _, name := range f.names.In(plain) {
		named = append(named, name)
	}
	for _, found := range patternInPath.FindAllStringSubmatch(plain, 100) {
		holder, pattern := found[1], found[2]
		for _, name := range f.byHolder[holder] {
			isMatch, _ := path.Match(pattern, name) // a malformed pattern matches nothing
			if isMatch || named == nil && strings.Contains(pattern, "$") {
				matched = append(matched, name)
			}
		}
	}
	return named, matched
}
