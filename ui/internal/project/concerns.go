package project

import (
	"context"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/backend/git"
	"github.com/skillscope/skillscope/loader/hostpath"
	"github.com/skillscope/skillscope/loader/inventory"
	"github.com/skillscope/skillscope/loader/rules"
	"github.com/skillscope/skillscope/ui/internal/project/host"
)

// concerns returns a test for the findings that a change to some files may have caused. Those are the findings of a
// skill that holds one of the files, and of any skill with the same name. A change to the configuration or to the
// agent's settings may have caused any finding. Unreached lists the given files that are a SKILL.md, or the folder of
// one, which no source reaches.
func (s *Setup) concerns(
	snapshot *loader.Snapshot, files []string,
) (accepts func(loader.Diagnostic) bool, unreached []string) {
	named, holdsOne := map[string]bool{}, map[string]bool{}
	for _, file := range files {
		onDisk := hostpath.Real(s.Machine.Absolute(file))
		for named[onDisk] = true; !holdsOne[onDisk]; onDisk = path.Dir(onDisk) {
			holdsOne[onDisk] = true
		}
	}
	// A path counts as named if it was given, or if a folder above it was.
	isNamed := func(onDisk string) bool {
		for !named[onDisk] && onDisk != path.Dir(onDisk) {
			onDisk = path.Dir(onDisk)
		}
		return named[onDisk]
	}
	names, reached := map[string]bool{}, map[string]bool{}
	for i := range snapshot.Copies {
		c := &snapshot.Copies[i]
		onDisk := s.HostPath(c.RealPath())
		reached[onDisk] = true
		if isNamed(onDisk) || isNamed(s.HostPath(c.Path)) ||
			inventory.HasFolder(onDisk) && holdsOne[path.Dir(onDisk)] {
			names[c.Name] = true
		}
	}
	for _, file := range files {
		own := hostpath.Real(s.Machine.Absolute(file))
		if hostpath.IsFolder(own) {
			own = host.FirstIn([]string{own}, "SKILL.md")
		}
		if strings.EqualFold(filepath.Base(own), "SKILL.md") && !reached[hostpath.Real(own)] {
			unreached = append(unreached, file)
		}
	}
	isChanged := func(file string) bool {
		onDisk := hostpath.Real(file)
		return named[onDisk] && !hostpath.IsFolder(onDisk) || isNamed(onDisk) && hostpath.IsFile(onDisk)
	}
	isSetting := slices.ContainsFunc(s.Consulted(), isChanged)
	isAnyAgentsSetting := slices.ContainsFunc(s.Project.Consulted(), isChanged)
	return func(d loader.Diagnostic) bool {
		if d.Copy != nil {
			isRelated := func(r loader.Related) bool { return isNamed(s.HostPath(r.Path)) }
			return isSetting || names[d.Copy.Name] || slices.ContainsFunc(d.Related, isRelated)
		}
		onDisk := hostpath.Real(s.Identify(d.Path))
		// A skill can stop being shared because its link was deleted, or because another agent's settings now hide it.
		isItsLink := func(file string) bool { return filepath.Base(file) == path.Base(path.Dir(onDisk)) }
		if d.Rule == rules.NotShared && (isAnyAgentsSetting || slices.ContainsFunc(files, isItsLink)) {
			return true
		}
		if d.Rule == rules.Uncovered {
			onDisk = path.Dir(path.Dir(onDisk))
		}
		return isSetting || holdsOne[onDisk] || isNamed(hostpath.Real(s.Identify(d.Path))) ||
			d.Rule == rules.OverBudget && len(names) > 0 ||
			d.Rule == rules.CrashesAgent
	}, unreached
}

// narrowedTo takes a test from concerns, and leaves out the finding on a source's other folders. It also returns a test
// for the copies in the skills' own folders.
func (s *Setup) narrowedTo(
	skills []string, accepts func(loader.Diagnostic) bool,
) (func(loader.Diagnostic) bool, func(*loader.Copy) bool) {
	folders := map[string]bool{}
	for _, folder := range skills {
		folders[hostpath.Real(folder)] = true
	}
	isNamed := func(c *loader.Copy) bool { return folders[path.Dir(s.FileOf(c))] }
	return func(d loader.Diagnostic) bool { return (d.Copy != nil || d.Rule != rules.TooDeep) && accepts(d) }, isNamed
}

// HasDeletions reports whether a skill's file, or a setting, has been deleted since the last commit.
func (s *Setup) HasDeletions(ctx context.Context) bool {
	if s.repository == "" {
		return false
	}
	return slices.ContainsFunc(git.Deleted(ctx, filepath.ToSlash(s.repository)), func(file string) bool {
		holdsIt := func(source loader.Source) bool {
			return hostpath.Within(file, hostpath.RealOnceMade(s.HostPath(source.Path)))
		}
		return path.Base(file) == "SKILL.md" || slices.ContainsFunc(s.Library.Sources, holdsIt) ||
			slices.ContainsFunc(s.Consulted(), func(one string) bool { return filepath.ToSlash(one) == file })
	})
}
