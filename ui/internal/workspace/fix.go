package workspace

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/fix"
	"github.com/skillscope/skillscope/ui/internal/edit"
	"github.com/skillscope/skillscope/ui/internal/facts"
)

// ErrNotTheProjects marks a file that is left alone because it is not the project's, and the user did not name it.
var ErrNotTheProjects = errors.New("it is not this project's")

// ToMend asks for the fixes of one copy, or with nil of all. To choose a copy is to name it.
func (w *Workspace) ToMend(snapshot *loader.Snapshot, only *loader.Copy) fix.Setup {
	return fix.Setup{
		Name: w.title(snapshot.Agent), Snapshot: snapshot,
		Wanted: func(d loader.Diagnostic) bool {
			return w.Reports(d.Rule) && (only == nil || d.Copy.Dir() == only.Dir() &&
				strings.EqualFold(d.Path, only.Path))
		},
		Refuse: func(d loader.Diagnostic) error { return w.refuseToWrite(snapshot, d, only != nil) },
	}
}

func (w *Workspace) title(agent loader.Agent) string {
	if len(w.Profiles) > 1 {
		return fmt.Sprintf("%s, in the profile %s,", facts.AgentTitle(agent), w.Profile)
	}
	return facts.AgentTitle(agent)
}

// Judges loads every other set-up of the project: its profiles, and the agents that it shows signs of.
// One that cannot be opened reads no file, so no fix can harm it.
func (w *Workspace) Judges(ctx context.Context) (judges []fix.Setup) {
	seen := map[string]bool{w.identity(): true}
	add := func(options Options) {
		options.MayBeEmpty, options.VerdictsOnly, options.Offline = true, false, true
		other, err := Open(ctx, options, w.Env)
		if err != nil {
			return
		}
		if other.Close(); !seen[other.identity()] {
			seen[other.identity()] = true
			library := other.Library
			library.NoNotes, library.NoChecksums = true, true
			// Only files on this machine are written, and loading the others would open a connection.
			library.Sources = slices.DeleteFunc(slices.Clone(library.Sources), func(source loader.Source) bool {
				return other.HostPath(source.Path) == ""
			})
			judges = append(judges, fix.Setup{Name: other.title(library.Agent), Snapshot: loader.Load(ctx, library)})
		}
	}
	project := Options{Config: w.Options.Config, Pipes: w.Options.Pipes}
	add(project)
	for _, project.Profile = range w.Profiles {
		add(project)
	}
	inProject := func(s signs) []string { return slices.Concat(s.skills, s.project) }
	for _, c := range slices.Concat(w.dependencyClues(), w.folderClues(inProject)) {
		if c.agent.HasFolders() {
			add(Options{Agent: c.agent.Name, NoProjectFile: true})
		}
		same := w.Options
		same.Agent, same.Install = c.agent.Name, ""
		add(same)
	}
	return judges
}

// identity is equal for workspaces that load the same files by the same rules.
func (w *Workspace) identity() string {
	words := []string{w.Library.Agent.String()}
	for _, source := range w.Library.Sources {
		words = append(words, w.Identify(source.Path))
	}
	return strings.Join(words, "\x00")
}

func (w *Workspace) refuseToWrite(snapshot *loader.Snapshot, d loader.Diagnostic, isChosen bool) error {
	if w.HostPath(d.Copy.Path) == "" {
		return errors.New("its source is not a folder on this machine")
	}
	source, file := snapshot.Sources[d.Copy.Source], resolved(w.HostPath(d.Copy.Path))
	isNamed := isChosen || len(w.Options.Sources) > 0 || w.Options.Root != "" || len(w.Options.Mounts) > 0
	_, isInSource := below(file, resolved(w.HostPath(source.Path)))
	switch {
	case source.Scope() == "bundled", w.comesWithProgram(file):
		return fmt.Errorf("%w: it comes with a program, and the next update would undo the fix", ErrNotTheProjects)
	case source.Scope() == "plugin" && !w.holds(file):
		return fmt.Errorf("%w: it belongs to an installed plugin", ErrNotTheProjects)
	case !isNamed && !w.holds(file):
		return fmt.Errorf("%w, but lies at %s; to mend it, name its source", ErrNotTheProjects, w.Abbreviate(file))
	case !isInSource && !w.holds(file):
		return errors.New("a link leads out of the source, to " + file)
	case fix.IsRename(d):
		return refuseToRename(w.HostPath(d.Copy.Path))
	}
	return nil
}

// comesWithProgram reports whether a file is an agent's own or a package's, whichever source has led to it.
func (w *Workspace) comesWithProgram(file string) bool {
	inProject, _ := below(file, w.realDir)
	if folders := "/" + inProject; strings.Contains(folders, "/site-packages/") ||
		strings.Contains(folders, "/node_modules/") {
		return true
	}
	return slices.ContainsFunc(w.bundledFolders(), func(dir string) bool {
		_, isBelow := below(file, dir)
		return isBelow
	})
}

func (w *Workspace) findBundledFolders() (dirs []string) {
	for _, agent := range knownAgents() {
		for _, source := range agent.Folders(w.Env) {
			if source.Scope() == "bundled" {
				dirs = append(dirs, resolved(source.Path))
			}
		}
	}
	return dirs
}

// holds reports whether a file, with its links resolved, is the project's own.
func (w *Workspace) holds(file string) bool {
	// Someone who works in their home folder, or keeps it in git, has not made the agents' folders there a project.
	home := resolved(w.Env.Home)
	if rest, ok := below(file, home); ok && rest[0] == '.' {
		hidden, _, _ := strings.Cut(rest, "/")
		if _, worksThere := below(w.realDir+"/", home+"/"+hidden); !worksThere {
			return false
		}
	}
	roots := []string{w.realDir, w.gitRoot()}
	if w.settings.file != "" {
		roots = append(roots, resolved(filepath.Dir(w.settings.file)))
	}
	return slices.ContainsFunc(roots, func(root string) bool {
		_, isBelow := below(file, root)
		return isBelow && (root != home || root == w.realDir)
	})
}

// gitRoot is the root of the working folder's repository, or else the working folder.
func (w *Workspace) gitRoot() string {
	if marker := findUpward(w.realDir, ".git"); marker != "" {
		return filepath.Dir(marker)
	}
	return w.realDir
}

// refuseToRename keeps links whole: the file must not be one, nor have one beside it that leads to it.
func refuseToRename(file string) error {
	siblings, err := os.ReadDir(filepath.Dir(file))
	for _, sibling := range siblings {
		link := filepath.Join(filepath.Dir(file), sibling.Name())
		if sibling.Type()&fs.ModeSymlink != 0 && resolved(link) == resolved(file) {
			return fmt.Errorf("%s is a link, which a new name could break; rename the file yourself", sibling.Name())
		}
	}
	return err
}

// Change is a repair as a change to a file on this machine.
func (w *Workspace) Change(repair *fix.Repair) edit.Change {
	return edit.Change{
		Path: w.HostPath(repair.Copy.RealPath()), Before: repair.Before, After: repair.After, NewName: repair.NewName,
	}
}

// Patch is the changes as git apply takes them in the working folder, and whether they leave that folder.
func (w *Workspace) Patch(changes []edit.Change) (patch string, leaves bool) {
	return edit.Patch(changes, w.gitRoot(), w.realDir)
}
