package project

import (
	"context"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/skillscope/skillscope/loader/backend/git"
	"github.com/skillscope/skillscope/loader/hostpath"
	"github.com/skillscope/skillscope/ui/internal/project/detect"
	"github.com/skillscope/skillscope/ui/internal/project/host"
)

// Farther looks for a name where Strays does not: in the usual folders of skills above the project and in its other
// checkouts, and then in git's branches and history. It returns nil if the skill is in none.
func (s *Setup) Farther(ctx context.Context, name string) *Stray {
	if !filepath.IsLocal(name) || strings.ContainsAny(name, `/\`) || strings.ContainsFunc(name, unicode.IsControl) {
		return nil
	}
	var files []string
	for _, folder := range s.usualFolders() {
		files = append(files, path.Join(folder, name, skillFile))
	}
	root := filepath.FromSlash(s.Root())
	for _, dir := range slices.Concat(host.Checkouts(s.Root())[1:], hostpath.Upward(root, s.Machine.Home)[1:]) {
		if file := host.FirstIn([]string{dir}, files...); file != "" {
			return new(s.Misplaced(filepath.ToSlash(file), name))
		}
	}
	if s.repository == "" {
		return nil
	}
	if trace := git.FindTrace(ctx, s.repository, files); trace != nil {
		return new(s.onlyInGit(name, trace))
	}
	return nil
}

// usualFolders are from the repository's root, the set-up's own first.
func (s *Setup) usualFolders() (folders []string) {
	for _, source := range slices.Backward(s.Library.Sources) {
		if folder, isWithin := hostpath.Relative(s.HostPath(source.Path), s.repository); isWithin {
			folders = append(folders, folder)
		}
	}
	for _, folder := range append(detect.SkillsFolders(), "skills") {
		if !slices.Contains(folders, folder) {
			folders = append(folders, folder)
		}
	}
	return folders
}

func (s *Setup) onlyInGit(name string, trace *git.Trace) Stray {
	stray := Stray{Name: name, Path: hostpath.Join(s.repository, trace.File)}
	switch {
	case trace.DeletedBy != "":
		stray.Cause, stray.Fix = "the commit "+trace.DeletedBy+" deleted or moved it", "Bring it back:"
	case trace.Revision == "HEAD":
		stray.Cause, stray.Fix = "only the last commit has it, and not the working tree", "Bring it back:"
	default:
		stray.Cause = "only " + trace.Revision + " has it, and that is not checked out"
		stray.Fix = "Merge " + trace.Revision + ", or take the skill from it:"
	}
	dir, _ := filepath.Rel(s.realDir, hostpath.Dir(stray.Path)) // both are absolute
	shell := s.Machine.Shell()
	stray.Fix += "\ngit restore --source " + shell.Word(trace.Revision) + " -- " + shell.Word(filepath.ToSlash(dir))
	stray.IsInGit = true
	return stray
}
