package workspace

import (
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/skillscope/skillscope/loader"
)

// The search for folders of skills is bounded, so that a large checkout makes no one wait.
const (
	maxSearchDepth   = 5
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

// holder is a folder whose children are skills.
type holder struct {
	path   string
	skills []string
}

// folderSearch finds holders through a backend, so that another commit gets those that it had.
type folderSearch struct {
	files loader.Backend
	// skips, if set, prunes a folder by its path.
	skips func(dir string) bool
	// whole looks at every child, and not at a sample.
	whole bool
	// entersHidden looks in the folders of agents too.
	entersHidden bool
	// everywhere passes over no folder, and takes SKILL.md in any letter case.
	everywhere bool

	listed int
	found  []holder
}

func (s *folderSearch) cutShort() bool { return s.listed > maxSearchFolders }

func (s *folderSearch) below(ctx context.Context, dir string, depth int) {
	if s.listed++; s.cutShort() || s.skips != nil && s.skips(dir) {
		return
	}
	listed, err := s.files.List(ctx, dir) // a folder that cannot be listed is no candidate
	if errors.Is(err, loader.ErrSubmodule) {
		s.found = append(s.found, holder{path: dir}) // as a source it is reported
	}
	var children []loader.Entry
	for _, entry := range listed.Entries {
		if entry.IsDir && (entry.Name[0] != '.' || s.everywhere ||
			s.entersHidden && !slices.Contains([]string{".git", ".venv"}, entry.Name)) {
			children = append(children, entry)
		}
	}
	slices.SortFunc(children, func(a, b loader.Entry) int { return strings.Compare(a.Name, b.Name) })
	isSkill := func(child loader.Entry) bool { return s.isSkill(ctx, path.Join(dir, child.Name)) }
	if !s.whole && len(children) > flatSample && holdsForSample(children, isSkill) {
		s.found = append(s.found, holder{path: dir})
		return
	}
	var skills, others []string
	for _, child := range children {
		if isSkill(child) {
			skills = append(skills, child.Name)
		} else if child.Link == nil && (s.everywhere || !slices.Contains(passedOver, child.Name)) {
			others = append(others, path.Join(dir, child.Name))
		}
	}
	if skills != nil {
		s.found = append(s.found, holder{dir, skills})
	}
	for _, other := range others {
		if depth > 1 {
			s.below(ctx, other, depth-1)
		}
	}
}

func (s *folderSearch) isSkill(ctx context.Context, dir string) bool {
	if !s.everywhere {
		return isFile(ctx, s.files, path.Join(dir, "SKILL.md"))
	}
	listed, _ := s.files.List(ctx, dir) // what cannot be listed is no skill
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

// skillFolders finds the folders at or below dir whose children are skills, in the order of their paths.
func (w *Workspace) skillFolders(ctx context.Context, files loader.Backend, dir string) []loader.Source {
	search := folderSearch{files: files}
	search.below(ctx, dir, maxSearchDepth)
	return w.sourcesOf(&search)
}

func (w *Workspace) sourcesOf(search *folderSearch) (found []loader.Source) {
	w.noteSearchLimit(search)
	for _, h := range search.found {
		found = append(found, loader.Source{Path: h.path})
	}
	return found
}

func (w *Workspace) noteSearchLimit(search *folderSearch) {
	phrase := fmt.Sprintf("skills beyond the first %d folders that were searched", maxSearchFolders)
	if search.cutShort() && !slices.Contains(w.Library.Unexamined, phrase) {
		w.Library.Unexamined = append(w.Library.Unexamined, phrase)
	}
}

func isFile(ctx context.Context, files loader.Backend, path string) bool {
	file, err := files.Open(ctx, path)
	if err == nil {
		_ = file.Close() // nothing was written
	}
	return err == nil
}
