package loader

import (
	"context"
	"slices"
)

// Rejudge reads only the copies of one group again under another agent's
// rules, from the same sources. It returns that agent's snapshot of them.
func (s *Snapshot) Rejudge(ctx context.Context, g *Group, agent Agent) *Snapshot {
	library := s.Library()
	library.Agent = agent
	layers := make([]*layer, len(s.layers))
	for i, original := range s.layers {
		scan := newScan(ctx, &library, original.source)
		scan.layer = &layer{source: original.source, dir: original.dir}
		var entries []Entry
		for _, c := range g.Copies {
			if c.Source == i && !slices.Contains(entries, c.slot.entry) {
				entries = append(entries, c.slot.entry)
			}
		}
		if len(entries) > 0 && original.ownFile != nil && !slices.Contains(entries, *original.ownFile) {
			entries = append(entries, *original.ownFile)
		}
		scan.ctx, scan.cancel = context.WithCancel(ctx)
		scan.arrange(entries)
		scan.visitAll()
		scan.cancel()
		layers[i] = scan.layer
	}
	return merge(&library, layers)
}
