package switches

import (
	"context"
	"path"
	"slices"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/inventory"
	"github.com/skillscope/skillscope/loader/match"
	"github.com/skillscope/skillscope/loader/usage"
)

// exactCopies switches off one of two skills whose files are all the same, if the other stays wherever the setting
// reaches. Such skills are always among the close pairs.
func (p *planner) exactCopies(ctx context.Context, pairs []match.Pair) (wishes []Wish) {
	isGone := map[*loader.Copy]bool{}
	for _, pair := range pairs {
		if isGone[pair.A] || isGone[pair.B] || pair.A.Description != pair.B.Description ||
			!p.haveSameFiles(ctx, pair.A, pair.B) {
			continue
		}
		for _, choice := range []match.Pair{pair, {A: pair.B, B: pair.A}} {
			if wish, isSafe := p.offInFavourOf(choice.A, choice.B); isSafe {
				wishes, isGone[choice.A], p.standsIn[choice.B.Path] = append(wishes, wish), true, true
				break
			}
		}
	}
	return wishes
}

func (p *planner) offInFavourOf(c, stays *loader.Copy) (wish Wish, isSafe bool) {
	wish = p.wishFor(c, loader.StateOff)
	wish.Reason, wish.Detail = ExactCopy, p.Place(stays)+" stays"
	if c.Name == stays.Name {
		// The name stays, so nothing is taken from those who use it.
		wish.IsOneCopy, wish.Saving = true, p.After.saving(p.Snapshot, c, loader.StateOff)
		isSafe = p.switches.ByPath && wish.Files != nil
		wish.Files = []string{c.RealPath()}
	} else {
		isSafe = p.doubt(c) == "" && len(wish.Files) <= 1
	}
	staysEverywhere := p.Sources[stays.Source].Scope() == "user"
	if wish.Scope == "user" && p.request.Scope == "" && !staysEverywhere {
		wish.Scope = p.switches.Scopes[0].Name
	}
	switch {
	case p.reachesOtherProjects(c, wish):
		isSafe = isSafe && staysEverywhere && (wish.IsOneCopy || usage.IsShared(p.Snapshot, c) &&
			!p.isNeededElsewhere(c))
	case wish.Scope == "project": // which colleagues get too
		isSafe = isSafe && !usage.IsShared(p.Snapshot, stays)
	}
	return wish, isSafe && p.maySwitch(c, loader.StateOff) && stays.State() == loader.StateOn
}

// haveSameFiles is false wherever something could not be read.
func (p *planner) haveSameFiles(ctx context.Context, a, b *loader.Copy) bool {
	checksums := func(c *loader.Copy) (sums []string) {
		backend := p.setup.Library.Backend
		files, more := inventory.Files(ctx, backend, c.Path, inventory.MaxEntries,
			func(inventory.File) bool { return true })
		for _, file := range append(files, inventory.File{Name: path.Base(c.Path)}) {
			sum, _, err := inventory.Checksum(ctx, backend, path.Join(c.Dir(), file.Name))
			if err != nil || more {
				return nil
			}
			sums = append(sums, sum+" "+file.Name)
		}
		return sums
	}
	own := checksums(a)
	return own != nil && slices.Equal(own, checksums(b))
}
