package workspace

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/inventory"
	"github.com/skillscope/skillscope/loader/rules"
)

// Concerns accepts the findings that a change to some files may have brought on: those in a skill that holds one of
// them, or shares its name with such a skill. A change to the configuration or the agent's settings concerns all.
// Unreached are the skills' own files among them that no source reaches.
func (w *Workspace) Concerns(
	snapshot *loader.Snapshot, files []string,
) (accepts func(loader.Diagnostic) bool, unreached []string) {
	named, holdsOne := map[string]bool{}, map[string]bool{}
	for _, file := range files {
		host := resolved(w.absolute(file))
		for named[host] = true; !holdsOne[host]; host = path.Dir(host) {
			holdsOne[host] = true
		}
	}
	// A folder stands for all that is in it.
	isNamed := func(host string) bool {
		for !named[host] && host != path.Dir(host) {
			host = path.Dir(host)
		}
		return named[host]
	}
	names, reached := map[string]bool{}, map[string]bool{}
	for i := range snapshot.Copies {
		c := &snapshot.Copies[i]
		host := w.slashedHost(c.RealPath())
		if reached[host] = true; isNamed(host) || isNamed(w.slashedHost(c.Path)) ||
			inventory.HasFolder(host) && holdsOne[path.Dir(host)] {
			names[c.Name] = true
		}
	}
	for _, file := range files {
		own := resolved(w.absolute(file))
		if isFolderOnDisk(own) {
			own = firstIn([]string{own}, []string{"SKILL.md"})
		}
		if strings.EqualFold(path.Base(own), "SKILL.md") && !reached[resolved(own)] {
			unreached = append(unreached, file)
		}
	}
	isSetting := slices.ContainsFunc(w.Consulted(), func(file string) bool {
		host := resolved(file)
		return named[host] && !isFolderOnDisk(host) || isNamed(host) && isFileOnDisk(host)
	})
	return func(d loader.Diagnostic) bool {
		if d.Copy != nil {
			isRelated := func(r loader.Related) bool { return isNamed(w.slashedHost(r.Path)) }
			return isSetting || names[d.Copy.Name] || slices.ContainsFunc(d.Related, isRelated)
		}
		host := resolved(w.Identify(d.Path))
		if d.Rule == rules.Uncovered {
			host = path.Dir(path.Dir(host))
		}
		return isSetting || holdsOne[host] || isNamed(resolved(w.Identify(d.Path))) ||
			d.Rule == rules.OverBudget && len(names) > 0 ||
			d.Rule == rules.CrashesAgent
	}, unreached
}

func (w *Workspace) slashedHost(name string) string { return filepath.ToSlash(w.HostPath(name)) }
