// Package scan is the one search for skills, wherever they lie. It goes through a backend, so that another commit
// gets the skills that it had.
package scan

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"math"
	"path"
	"slices"
	"strings"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/ui/internal/term/text"
)

// The search is bounded, so that a large checkout makes no one wait.
const (
	// UsualDepth is how many levels below the top a skill's folder may lie.
	UsualDepth = 6
	// MostFolders counts those that lead to no skill.
	MostFolders = 10_000
	// hiddenDepth reaches a skill such as .deepagents/agent/skills/pdf, and stays out of .claude/worktrees.
	hiddenDepth = 3
)

// passedOver hold what a project builds or borrows, and what its tests use.
var passedOver = []string{
	"node_modules", "venv", ".venv", "site-packages", "__pycache__", "vendor", "dist", "build", "target", ".cache",
	"testdata", "fixtures", "__fixtures__",
}

// IsAside reports whether a folder of this name is hidden, or is one that the search passes over.
func IsAside(name string) bool {
	return strings.HasPrefix(name, ".") || slices.Contains(passedOver, name)
}

// Reach says which folders a search enters.
type Reach int

const (
	// Visible leaves out hidden folders, dependencies, builds and fixtures.
	Visible Reach = iota
	// Project adds the hidden folders, in which agents keep skills, and leaves out what a .gitignore names.
	Project
	// Everywhere enters all but .git. It comes to dependencies, builds and fixtures last.
	Everywhere
)

// Search is one way to look through a backend.
type Search struct {
	Files loader.Backend
	Reach Reach
	// Depth is how many levels it goes down, or 0 for any number.
	Depth int
	// Skips, if set, leaves a folder out by its path. Delays puts one last, where the reach is Everywhere.
	Skips, Delays func(dir string) bool
	// ProjectFile, if set, leaves out each folder below the top that has such a file, or is a repository of its own.
	ProjectFile string
	// Samples lets a large folder count as a folder of skills once a sample of its children are skills. The other
	// children are then not read.
	Samples bool
}

// Folder is one that the search has listed.
type Folder struct {
	Path string
	// Entries are in the order of their names.
	Entries []loader.Entry
	// IsTop is true of a folder that the search started from, and IsLate of one that it came to last.
	IsTop, IsLate bool
	// IsSubmodule is true of one whose files the backend does not have.
	IsSubmodule bool

	// levelsLeft counts how much deeper the search goes from here.
	levelsLeft int
	isHidden   bool
	// ignored has the names in the .gitignore files above.
	ignored []string
}

// Next is what a visit tells the search to do.
type Next int

const (
	// Enter goes on below the folder.
	Enter Next = iota
	// Found does not, since the folder is a skill or a folder of skills. It does not count towards the limit.
	Found
	// Stop ends the search.
	Stop
)

// Walk visits the folders nearest first. It follows no link, except one that stands for an agent's folder of skills.
// Unread names what it could not list, and says if it stopped at its limit.
func (s Search) Walk(ctx context.Context, tops []string, visit func(*Folder) Next) (unread []string) {
	w := walk{Search: s, visit: visit, top: tops[0], seen: map[string]bool{}}
	for _, top := range tops {
		w.queue = append(w.queue, &Folder{Path: top, IsTop: true, levelsLeft: cmp.Or(s.Depth, math.MaxInt)})
	}
	for len(w.queue)+len(w.late) > 0 && !w.isStopped && ctx.Err() == nil {
		if w.spent >= MostFolders {
			unread = []string{"skills beyond the first " + text.Number(MostFolders) + " folders that were searched"}
			break
		}
		if len(w.queue) == 0 {
			w.queue, w.late = w.late, nil
		}
		next := w.queue[0]
		w.queue = w.queue[1:]
		w.look(ctx, next)
	}
	if w.unreadable != nil {
		unread = append(unread, "skills in "+text.FirstFew(w.unreadable)+", which could not be read")
	}
	return unread
}

// walk is a search under way.
type walk struct {
	Search
	visit       func(*Folder) Next
	top         string
	queue, late []*Folder
	seen        map[string]bool
	spent       int
	isStopped   bool
	// unreadable has paths from the top.
	unreadable []string
}

// look reports whether the folder is a skill or a folder of skills, or has one in a hidden folder.
func (w *walk) look(ctx context.Context, folder *Folder) (hasSkills bool) {
	if w.seen[folder.Path] || w.isStopped {
		return false
	}
	w.seen[folder.Path] = true
	if w.Skips != nil && w.Skips(folder.Path) {
		return true
	}
	listed, err := w.Files.List(ctx, folder.Path)
	folder.IsSubmodule = errors.Is(err, loader.ErrSubmodule)
	// If the top cannot be listed, its source reports that.
	if err != nil && !folder.IsTop && !folder.IsSubmodule && !errors.Is(err, fs.ErrNotExist) {
		below := strings.TrimPrefix(folder.Path, path.Clean(w.top)+"/")
		w.unreadable = append(w.unreadable, strings.TrimPrefix(below, "/"))
	}
	folder.Entries = slices.SortedFunc(slices.Values(listed.Entries), func(a, b loader.Entry) int {
		return strings.Compare(a.Name, b.Name)
	})
	if w.ProjectFile != "" && !folder.IsTop && !folder.Has(skillFile) && folder.isProject(w.ProjectFile) {
		return false
	}
	switch w.visit(folder) {
	case Found:
		return true
	case Stop:
		w.isStopped = true
		return true
	}
	hasSkills = w.enter(ctx, folder)
	if !hasSkills {
		w.spent++
	}
	return hasSkills
}

// enter queues the children. It searches a hidden one at once, so that a package is known to have skills before it
// counts towards the limit.
func (w *walk) enter(ctx context.Context, folder *Folder) (hasSkills bool) {
	ignoredHere, ignoredBelow := w.ignoredIn(ctx, folder)
	for _, entry := range folder.Entries {
		isAgentsFolder := folder.isHidden && entry.Name == "skills"
		if !entry.IsDir || entry.Link != nil && !isAgentsFolder || entry.Name == ".git" {
			continue
		}
		child := &Folder{
			Path: path.Join(folder.Path, entry.Name), IsLate: folder.IsLate,
			levelsLeft: folder.levelsLeft - 1, isHidden: folder.isHidden, ignored: ignoredBelow,
		}
		isPassedOver, isHidden := slices.Contains(passedOver, entry.Name), entry.Name[0] == '.'
		switch {
		case w.Reach == Everywhere && folder.levelsLeft > 0:
			if isPassedOver || w.Delays != nil && w.Delays(child.Path) {
				child.IsLate, w.late = true, append(w.late, child)
			} else {
				w.queue = append(w.queue, child)
			}
		case slices.Contains(ignoredHere, entry.Name):
		case isPassedOver && !IsFile(ctx, w.Files, path.Join(child.Path, skillFile)): // a skill may be called "build"
		case isHidden && w.Reach == Project && !folder.isHidden:
			child.isHidden, child.levelsLeft = true, hiddenDepth
			hasSkills = w.look(ctx, child) || hasSkills
		case isHidden && !folder.isHidden, folder.levelsLeft == 0:
		case folder.isHidden:
			hasSkills = w.spent < MostFolders && w.look(ctx, child) || hasSkills
		default:
			w.queue = append(w.queue, child)
		}
	}
	return hasSkills
}

// ignoredIn gives the children of a folder that a .gitignore names, and the names that hold further down. It takes
// only plain names, which cover the large folders, and leaves patterns alone.
func (w *walk) ignoredIn(ctx context.Context, folder *Folder) (here, below []string) {
	if w.Reach != Project || folder.isHidden {
		return nil, nil
	}
	if !folder.Has(".gitignore") {
		return folder.ignored, folder.ignored
	}
	const mostBytes = 1 << 20
	data, _ := loader.ReadFile(ctx, w.Files, path.Join(folder.Path, ".gitignore"), mostBytes) // else none is ignored
	here, below = slices.Clone(folder.ignored), slices.Clone(folder.ignored)
	for line := range strings.Lines(loader.Decode(data)) {
		name, isAnchored := strings.CutPrefix(strings.TrimSuffix(strings.TrimSpace(line), "/"), "/")
		here = append(here, name)
		if !isAnchored {
			below = append(below, name)
		}
	}
	return here, below
}

// Has reports whether the folder has a file of this name.
func (f *Folder) Has(name string) bool {
	return slices.ContainsFunc(f.Entries, func(entry loader.Entry) bool {
		return entry.Name == name && !entry.IsDir && (entry.Link == nil || entry.Link.Err == nil)
	})
}

func (f *Folder) isProject(file string) bool {
	return f.Has(file) || slices.ContainsFunc(f.Entries, func(entry loader.Entry) bool { return entry.Name == ".git" })
}
