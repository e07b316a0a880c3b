package sources

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/ui/internal/term/text"
)

// The search for folders of skills is bounded, so that a large checkout makes no one wait.
const (
	// UsualDepth is how many levels down it goes.
	UsualDepth       = 5
	maxSearchFolders = 10_000
	// A folder is taken for flat once so many of its children, evenly spread, are all skills.
	flatSample = 200
)

// passedOver hold what a project builds or borrows, and what its tests use.
var passedOver = []string{
	"node_modules", "venv", "site-packages", "__pycache__", "vendor", "dist", "build", "target",
	"testdata", "fixtures", "__fixtures__",
}

func isPassedOver(name string) bool {
	return strings.HasPrefix(name, ".") || slices.Contains(passedOver, name)
}

// Holder is a folder whose children are skills.
type Holder struct {
	Path   string
	Skills []string
}

// Search finds holders through a backend, so that another commit gets those that it had.
type Search struct {
	Files loader.Backend
	// Depth is how many levels it goes down. Skips, if set, prunes a folder by its path.
	Depth int
	Skips func(dir string) bool
	// Whole looks at every child, and not at a sample. EntersHidden looks in the folders of agents too.
	// Everywhere passes over no folder, and takes SKILL.md in any letter case.
	Whole, EntersHidden, Everywhere bool
}

// Below finds the holders at or below a folder, in the order of their paths. Unread names what it could not read, and
// says if it stopped at its limit.
func (s Search) Below(ctx context.Context, dir string) (holders []Holder, unread []string) {
	walk := folderSearch{Search: s, top: dir}
	walk.below(ctx, dir, s.Depth)
	if walk.cutShort() {
		unread = []string{fmt.Sprintf("skills beyond the first %d folders that were searched", maxSearchFolders)}
	}
	if walk.unreadable != nil {
		unread = append(unread, "skills in "+text.FirstFew(walk.unreadable)+", which could not be read")
	}
	return walk.found, unread
}

// folderSearch is a Search under way.
type folderSearch struct {
	Search
	top    string
	listed int
	found  []Holder
	// unreadable has paths from the top.
	unreadable []string
}

func (s *folderSearch) cutShort() bool { return s.listed > maxSearchFolders }

func (s *folderSearch) below(ctx context.Context, dir string, depth int) {
	s.listed++
	if s.cutShort() || s.Skips != nil && s.Skips(dir) {
		return
	}
	listed, err := s.Files.List(ctx, dir)
	// Below the top, a folder is entered only if it was not taken for a skill. If it has the file, that did not open.
	hasSkillFile := slices.ContainsFunc(listed.Entries, func(entry loader.Entry) bool {
		return entry.Name == "SKILL.md" && !entry.IsDir && (entry.Link == nil || entry.Link.Err == nil)
	})
	switch {
	case errors.Is(err, loader.ErrSubmodule):
		s.found = append(s.found, Holder{Path: dir}) // as a source it is reported
	case dir == s.top, errors.Is(err, fs.ErrNotExist): // the top's failure is its source's to report
	case err != nil, hasSkillFile:
		s.unreadable = append(s.unreadable, strings.TrimPrefix(strings.TrimPrefix(dir, path.Clean(s.top)+"/"), "/"))
	}
	var children []loader.Entry
	for _, entry := range listed.Entries {
		if entry.IsDir && (entry.Name[0] != '.' || s.Everywhere ||
			s.EntersHidden && !slices.Contains([]string{".git", ".venv"}, entry.Name)) {
			children = append(children, entry)
		}
	}
	slices.SortFunc(children, func(a, b loader.Entry) int { return strings.Compare(a.Name, b.Name) })
	isSkill := func(child loader.Entry) bool { return s.isSkill(ctx, path.Join(dir, child.Name)) }
	if !s.Whole && len(children) > flatSample && holdsForSample(children, isSkill) {
		s.found = append(s.found, Holder{Path: dir})
		return
	}
	var skills, others []string
	for _, child := range children {
		if isSkill(child) {
			skills = append(skills, child.Name)
		} else if child.Link == nil && (s.Everywhere || !slices.Contains(passedOver, child.Name)) {
			others = append(others, path.Join(dir, child.Name))
		}
	}
	if skills != nil {
		s.found = append(s.found, Holder{dir, skills})
	}
	for _, other := range others {
		if depth > 1 {
			s.below(ctx, other, depth-1)
		}
	}
}

func (s *folderSearch) isSkill(ctx context.Context, dir string) bool {
	if !s.Everywhere {
		return IsFile(ctx, s.Files, path.Join(dir, "SKILL.md"))
	}
	listed, _ := s.Files.List(ctx, dir) // what cannot be listed is no skill
	return slices.ContainsFunc(listed.Entries,
		func(e loader.Entry) bool { return strings.EqualFold(e.Name, "SKILL.md") })
}

func holdsForSample(children []loader.Entry, holds func(loader.Entry) bool) bool {
	for i := range flatSample {
		if !holds(children[i*len(children)/flatSample]) {
			return false
		}
	}
	return true
}

// search gives the holders as sources.
func (f *finder) search(ctx context.Context, search Search, dir string) (found []loader.Source) {
	holders, unread := search.Below(ctx, dir)
	f.Unread = slices.Compact(append(f.Unread, unread...))
	for _, h := range holders {
		found = append(found, loader.Source{Path: h.Path})
	}
	return found
}

// IsFile reports whether a file can be opened at a path.
func IsFile(ctx context.Context, files loader.Backend, path string) bool {
	file, err := files.Open(ctx, path)
	if err == nil {
		_ = file.Close() // nothing was written
	}
	return err == nil
}
