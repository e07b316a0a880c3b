package scan

import (
	"context"
	"path"
	"slices"
	"strings"

	"github.com/skillscope/skillscope/loader"
)

const (
	skillFile = "SKILL.md"
	// sampleSize is how many children, evenly spread, must be skills for all to be taken as such.
	sampleSize = 200
)

// Holder is a folder whose children are skills.
type Holder struct {
	Path string
	// Skills has the names of their folders, in order. It is nil where only a sample was taken.
	Skills []string
}

// Holders finds those at or below a folder, in the order of their paths. Unread is as for Walk.
func (s Search) Holders(ctx context.Context, top string) (holders []Holder, unread []string) {
	skillsIn := map[string][]string{}
	add := func(dir string) {
		holder := path.Dir(dir)
		if holder == path.Clean(top) {
			holder = top // as the caller wrote it
		}
		skillsIn[holder] = append(skillsIn[holder], path.Base(dir))
	}
	unread = s.Walk(ctx, []string{top}, func(folder *Folder) Next {
		switch {
		case !folder.IsTop && s.isSkill(folder):
			add(folder.Path)
			return Found
		case folder.IsSubmodule, s.Samples && s.isFlat(ctx, folder): // a submodule is reported once it is a source
			skillsIn[folder.Path] = nil
			return Found
		}
		for _, entry := range folder.Entries {
			dir := path.Join(folder.Path, entry.Name)
			isInReach := folder.levelsLeft > 0 && (entry.Name[0] != '.' || s.Reach == Everywhere)
			if entry.IsDir && entry.Link != nil && isInReach && IsFile(ctx, s.Files, path.Join(dir, skillFile)) {
				add(dir)
			}
		}
		return Enter
	})
	for dir, skills := range skillsIn {
		slices.Sort(skills)
		holders = append(holders, Holder{dir, skills})
	}
	slices.SortFunc(holders, func(a, b Holder) int {
		return slices.Compare(strings.Split(path.Clean(a.Path), "/"), strings.Split(path.Clean(b.Path), "/"))
	})
	return holders, unread
}

// isSkill takes SKILL.md in any letter case where the search goes everywhere.
func (s Search) isSkill(folder *Folder) bool {
	if s.Reach != Everywhere {
		return folder.Has(skillFile) && path.Base(folder.Path)[0] != '.'
	}
	return slices.ContainsFunc(folder.Entries, func(e loader.Entry) bool {
		return strings.EqualFold(e.Name,
			skillFile)
	})
}

func (s Search) isFlat(ctx context.Context, folder *Folder) bool {
	children := slices.DeleteFunc(slices.Clone(folder.Entries), func(e loader.Entry) bool {
		return !e.IsDir || e.Name[0] == '.'
	})
	if len(children) <= sampleSize || folder.levelsLeft == 0 {
		return false
	}
	for i := range sampleSize {
		if !IsFile(ctx, s.Files, path.Join(folder.Path, children[i*len(children)/sampleSize].Name, skillFile)) {
			return false
		}
	}
	return true
}

// IsFile reports whether a file can be opened at a path.
func IsFile(ctx context.Context, files loader.Backend, path string) bool {
	file, err := files.Open(ctx, path)
	if err == nil {
		_ = file.Close() // nothing was written
	}
	return err == nil
}
