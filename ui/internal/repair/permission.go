package repair

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/fix"
	"github.com/skillscope/skillscope/loader/hostpath"
	"github.com/skillscope/skillscope/ui/internal/project"
	"github.com/skillscope/skillscope/ui/internal/project/detect"
	"github.com/skillscope/skillscope/ui/internal/project/host"
	"github.com/skillscope/skillscope/ui/internal/term/text"
)

// ErrNotTheProjects marks a file that is left alone because it is not the project's, and the user did not name it.
var ErrNotTheProjects = errors.New("it is not this project's")

// asking converts a set-up for package fix. The result asks for the repairs of the selected files; a nil selection
// means all files.
func asking(ctx context.Context, one project.Loaded, only *Selection) fix.Setup {
	setup, snapshot := one.Setup, one.Snapshot
	bundled := sync.OnceValue(func() []string { return bundledFolders(setup.Machine) })
	references := sync.OnceValue(func() references { return findReferences(ctx, setup, snapshot) })
	return fix.Setup{
		Name: title(setup), Snapshot: snapshot,
		Wanted: func(d loader.Diagnostic) bool { return only.has(setup, d.Copy) && setup.Reports(d.Rule) },
		Doubt: func(d loader.Diagnostic) error {
			if !fix.IsRename(d) {
				return nil
			}
			if from := references().to(setup, d.Copy); from != nil {
				return errors.New("a new name would break what refers to the file: " + text.List(from))
			}
			return nil
		},
		Refuse: func(d loader.Diagnostic) error { return refuseToWrite(setup, snapshot, d, only != nil, bundled()) },
	}
}

func title(setup *project.Setup) string {
	agent := detect.AgentTitle(setup.Library.Agent)
	if len(setup.Settings.Profiles) > 1 {
		return fmt.Sprintf("%s, in the profile %s,", agent, setup.Settings.Profile)
	}
	return agent
}

// judges loads the other set-ups that read the project's files. They ask for no repair, but a repair must not make
// anything worse for them.
func judges(ctx context.Context, asking []project.Loaded) (all []fix.Setup) {
	seen := map[string]bool{}
	for _, one := range asking {
		seen[identity(one.Setup)] = true
	}
	for _, other := range asking[0].Project.Bystanders(ctx) {
		if seen[identity(other)] {
			continue
		}
		seen[identity(other)] = true
		library := other.LibraryFor(project.Findings)
		library.NoNotes = true
		// Only files on this machine are written, and loading the others would open a connection.
		library.Sources = slices.DeleteFunc(slices.Clone(library.Sources), func(source loader.Source) bool {
			return other.HostPath(source.Path) == ""
		})
		all = append(all, fix.Setup{Name: title(other), Snapshot: loader.Load(ctx, library)})
	}
	return all
}

// identity is equal for set-ups that load the same files by the same rules.
func identity(setup *project.Setup) string {
	words := []string{setup.Library.Agent.String()}
	for _, source := range setup.Library.Sources {
		words = append(words, setup.Identify(source.Path))
	}
	return strings.Join(words, "\x00")
}

func refuseToWrite(setup *project.Setup, snapshot *loader.Snapshot, d loader.Diagnostic, isChosen bool,
	bundled []string) error {
	if setup.HostPath(d.Copy.Path) == "" {
		return errors.New("its source is not a folder on this machine")
	}
	source, file := snapshot.Sources[d.Copy.Source], hostpath.Real(setup.HostPath(d.Copy.Path))
	isNamed := isChosen || len(setup.Settings.Typed.Sources) > 0 || setup.Settings.Typed.Root != "" ||
		len(setup.Settings.Typed.Mounts) > 0
	isInSource := hostpath.Within(file, hostpath.Real(setup.HostPath(source.Path)))
	switch {
	case source.Scope() == "bundled", comesWithProgram(setup, file, bundled):
		return fmt.Errorf("%w: it comes with a program, and the next update would undo the fix", ErrNotTheProjects)
	case source.Scope() == "account":
		return fmt.Errorf("%w: it comes from your account, and the next sync would undo the fix", ErrNotTheProjects)
	case source.Scope() == "plugin" && !holds(setup, file):
		return fmt.Errorf("%w: it belongs to an installed plugin", ErrNotTheProjects)
	case !isNamed && !holds(setup, file):
		return fmt.Errorf("%w, but lies at %s; to mend it, name its source", ErrNotTheProjects,
			setup.Machine.Abbreviate(file))
	case !isInSource && !holds(setup, file):
		return errors.New("a link leads out of the source, to " + file)
	case fix.IsRename(d):
		return refuseToRename(setup.HostPath(d.Copy.Path))
	}
	return nil
}

// comesWithProgram reports whether a file is an agent's own or a package's, whichever source has led to it.
func comesWithProgram(setup *project.Setup, file string, bundled []string) bool {
	dir, _ := setup.Places()
	below := "/" + strings.TrimPrefix(file, dir)
	return strings.Contains(below, "/site-packages/") || strings.Contains(below, "/node_modules/") ||
		slices.ContainsFunc(bundled, func(dir string) bool { return hostpath.Within(file, dir) })
}

func bundledFolders(machine host.Machine) (dirs []string) {
	for _, agent := range loader.Agents() {
		for _, source := range agent.Folders(machine.Environment) {
			if source.Scope() == "bundled" {
				dirs = append(dirs, hostpath.Real(source.Path))
			}
		}
	}
	return dirs
}

// holds reports whether a file, with its links resolved, is the project's own.
func holds(setup *project.Setup, file string) bool {
	// Someone who works in their home folder, or keeps it in git, has not made the agents' folders there a project.
	home := hostpath.Real(setup.Machine.Home)
	dir, root := setup.Places()
	if rest, ok := hostpath.Relative(file, home); ok && rest[0] == '.' {
		if hidden, _, _ := strings.Cut(rest, "/"); !hostpath.Within(dir, home+"/"+hidden) {
			return false
		}
	}
	// A worktree below the project has another branch's files.
	if other := host.Holder(filepath.Dir(file), ".git"); other != root && hostpath.IsFile(other+"/.git") {
		if pointer, _ := os.ReadFile(other + "/.git"); strings.Contains(string(pointer), "/worktrees/") {
			return false
		}
	}
	roots := []string{dir, root}
	if setup.Settings.File != "" {
		roots = append(roots, hostpath.Real(filepath.Dir(setup.Settings.File)))
	}
	return slices.ContainsFunc(roots, func(root string) bool {
		return hostpath.Within(file, root) && (root != home || root == dir)
	})
}

// refuseToRename keeps links whole: the file must not be one, nor have one beside it that leads to it.
func refuseToRename(file string) error {
	siblings, err := os.ReadDir(filepath.Dir(file))
	for _, sibling := range siblings {
		link := filepath.Join(filepath.Dir(file), sibling.Name())
		if hostpath.IsLink(filepath.Dir(file), sibling) && hostpath.Real(link) == hostpath.Real(file) {
			return fmt.Errorf("%s is a link, which a new name could break; rename the file yourself", sibling.Name())
		}
	}
	return err
}
