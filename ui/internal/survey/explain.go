package survey

import (
	"context"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/compare"
	"github.com/skillscope/skillscope/ui/internal/facts"
)

// Explain gathers all that is known about the copies of a name. Only the end of ctx is an error.
func (s *Surveyor) Explain(
	ctx context.Context, snapshot *loader.Snapshot, chosen *loader.Copy,
) (*facts.Explanation, error) {
	e := facts.NewExplanation(snapshot, chosen)
	e.Stale = compare.Staleness(s.w.Store.Cached, snapshot)[chosen.Name]
	var err error
	if e.Fates, err = s.Fates(ctx, snapshot, chosen); err != nil {
		return nil, err
	}
	for _, rival := range e.Rivals() {
		e.Diffs = append(e.Diffs, s.w.DiffCopies(ctx, e.Group.Winner, rival))
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
	}
	return e, nil
}
