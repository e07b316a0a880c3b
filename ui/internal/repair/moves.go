package repair

import (
	"context"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/backend/git"
	"github.com/skillscope/skillscope/loader/fix"
	"github.com/skillscope/skillscope/loader/hostpath"
	"github.com/skillscope/skillscope/loader/rules"
	"github.com/skillscope/skillscope/ui/internal/edit"
	"github.com/skillscope/skillscope/ui/internal/project"
	"github.com/skillscope/skillscope/ui/internal/term/text"
)

// Move is a link or a change of place that would make the agent find a skill. It rests on the guess that the file is
// meant for the model, so it is suggested, and made only for a user who has picked that one file.
type Move struct {
	fix.Suggestion
	Change edit.Change
	// Risks are clauses on what else it would change.
	Risks []string
}

// moves are those within the project, for the selected files.
func moves(ctx context.Context, one project.Loaded, only *Selection) (all []Move) {
	setup, snapshot := one.Setup, one.Snapshot
	references := sync.OnceValue(func() references { return findReferences(ctx, setup, snapshot) })
	var ends []string
	for i := range snapshot.Copies {
		c := &snapshot.Copies[i]
		if c.Move() == nil || !only.has(setup, c) || !setup.Reports(c.Findings()[0].Rule) {
			continue
		}
		// An agent that is given its sources is better given one more, so a link is made only if it is asked for.
		if only == nil && c.Move().IsLink && !setup.FixedOrder {
			continue
		}
		move, isPossible := moveOf(setup, c)
		if !isPossible {
			continue
		}
		if len(snapshot.Group(c.Name).Copies) > 1 {
			move.Risks = append(move.Risks, "another skill has its name, and only one of them would win")
		}
		if move.Change.NewName != "" && references().to(setup, c) != nil {
			move.Risks = append(move.Risks, "it would break what refers to it: "+text.List(references().to(setup, c)))
		}
		all, ends = append(all, move), append(ends, hostpath.Real(c.Move().From), hostpath.RealOnceMade(c.Move().To))
	}
	ignored := map[string]bool{}
	if ends != nil {
		for _, file := range git.Ignored(ctx, setup.Root(), ends) {
			ignored[file] = true
		}
	}
	for i := range all {
		move := &all[i]
		if ignored[ends[2*i]] && !ignored[ends[2*i+1]] {
			move.Risks = append(move.Risks, "git ignores it where it is, and would see it in its new place")
		}
		move.Doubt = strings.Join(append([]string{"it may not be meant for the model"}, move.Risks...), "; ")
	}
	return all
}

func moveOf(setup *project.Setup, c *loader.Copy) (move Move, isPossible bool) {
	for _, finding := range c.Findings() {
		if finding.Rule != rules.BrokenOverride {
			move.Finding = finding
		}
	}
	from, to := hostpath.Real(c.Move().From), hostpath.RealOnceMade(c.Move().To)
	if _, err := os.Lstat(to); err == nil || !holds(setup, from) || !holds(setup, to) {
		return move, false
	}
	if c.Move().IsLink {
		target, _ := filepath.Rel(path.Dir(to), from) // both are absolute
		move.Change = edit.Change{Path: to, LinkTo: filepath.ToSlash(target)}
		return move, true
	}
	content, err := setup.Machine.ReadFile(from, loader.MaxFileBytes)
	name, isBeside := hostpath.Relative(to, path.Dir(from))
	move.Change = edit.Change{Path: from, Before: content, After: content, NewName: name}
	if refersToNeighbours(from, content) {
		move.Risks = append(move.Risks, "it names files beside it, which it would no longer find")
	}
	return move, err == nil && isBeside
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
