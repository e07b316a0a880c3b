package mend

import (
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/hostpath"
	"github.com/skillscope/skillscope/ui/internal/edit"
	"github.com/skillscope/skillscope/ui/internal/workspace"
)

// Moves are the links and moves within the project that make the agent find a skill. With no copies named, they are
// for all. A move that would change which copy of a name wins, or break the file's own links, is left to the author.
func Moves(w *workspace.Workspace, snapshot *loader.Snapshot, only []*loader.Copy) (changes []edit.Change) {
	for i := range snapshot.Copies {
		c := &snapshot.Copies[i]
		move := c.Move()
		if move == nil || only != nil && !slices.Contains(only, c) || !w.Reports(c.Findings()[0].Rule) ||
			len(snapshot.Group(c.Name).Copies) > 1 || move.IsLink && only == nil && !w.FixedOrder {
			continue
		}
		from, to := hostpath.Real(move.From), hostpath.RealOnceMade(move.To)
		isTaken := func(known edit.Change) bool { return known.Path == to }
		if _, err := os.Lstat(to); err == nil || !holds(w, from) || !holds(w, to) ||
			slices.ContainsFunc(changes, isTaken) {
			continue
		}
		if move.IsLink {
			target, _ := filepath.Rel(path.Dir(to), from) // both are absolute
			changes = append(changes, edit.Change{Path: to, LinkTo: filepath.ToSlash(target)})
			continue
		}
		content, err := w.Machine.ReadFile(from, loader.MaxFileBytes)
		if name, isBeside := hostpath.Relative(to, path.Dir(from)); err == nil && isBeside &&
			!refersToNeighbours(from, content) {
			changes = append(changes, edit.Change{Path: from, Before: content, After: content, NewName: name})
		}
	}
	return changes
}

var (
	relativeLink = regexp.MustCompile(`\]\([^):#/][^):]*\)|\./`)
	pathStart    = regexp.MustCompile(`[\pL\pN_-]+(?:(?:\.[\pL\pN_-]+)+|/)`)
)

// refersToNeighbours reports whether a file has a relative link, or names something beside it in any other way.
func refersToNeighbours(file string, content []byte) bool {
	return relativeLink.Match(content) || slices.ContainsFunc(pathStart.FindAll(content, -1), func(name []byte) bool {
		neighbour := path.Join(path.Dir(file), string(name))
		_, err := os.Lstat(neighbour)
		return err == nil && neighbour != file
	})
}
