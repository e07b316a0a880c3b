package loader

import (
	"context"
	"slices"
	"strings"

	"github.com/skillscope/skillscope/loader/internal/storage"
)

// Rejudge reads only the copies of one group again, from the same sources, under another agent. It
// returns that agent's snapshot of them.
func (s *Snapshot) Rejudge(ctx context.Context, g *Group, other Agent) *Snapshot {
	library := s.Library()
	library.Agent = other
	library.settle()
	return s.reread(ctx, &library, func(source int) (entries []storage.Entry) {
		seen := map[*slot]bool{}
		for _, c := range g.Copies {
			if c.Source == source && !seen[c.slot] {
				seen[c.slot] = true
				entries = append(entries, c.slot.entry)
			}
		}
		return entries
	})
}

// Inspect explains why a snapshot that was loaded with VerdictsOnly has no copy for a file. It reads the child of the
// source that holds the file again, with all checks. It returns nil if no source holds the file.
func (s *Snapshot) Inspect(ctx context.Context, realPath string) *Copy {
	library := s.Library()
	library.VerdictsOnly = false
	found := s.reread(ctx, &library, func(source int) []storage.Entry {
		rest, isWithin := strings.CutPrefix(realPath, storage.Join(s.layers[source].dir.Real, ""))
		if !isWithin || s.layers[source].dir.Real == "" {
			return nil
		}
		child, _, isBelow := strings.Cut(rest, "/")
		return []storage.Entry{{Name: child, IsDir: isBelow}}
	})
	if at := slices.IndexFunc(found.Copies, func(c Copy) bool { return c.RealPath() == realPath }); at >= 0 {
		return &found.Copies[at]
	}
	return nil
}

// reread loads only the given children of each source. It also reads a SKILL.md that lies directly in the source,
// because some agents ignore the other children when there is one.
func (s *Snapshot) reread(ctx context.Context, library *Library, children func(source int) []storage.Entry) *Snapshot {
	layers := make([]*layer, len(s.layers))
	for i, original := range s.layers {
		dir := original.dir
		dir.Entries = children(i)
		if own := original.ownFile; dir.Entries != nil && own != nil && !slices.Contains(dir.Entries, *own) {
			dir.Entries = append(dir.Entries, *own)
		}
		one := newScan(library, original.source, nil)
		one.ctx, one.cancel = context.WithCancel(ctx)
		one.begin(dir)
		visitAll([]*scan{one})
		one.cancel()
		layers[i] = one.layer
	}
	return merge(library, layers)
}
