package diff

import (
	"context"
	"errors"
	"slices"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/compare"
	"github.com/skillscope/skillscope/loader/hostpath"
	"github.com/skillscope/skillscope/ui/internal/project"
	"github.com/skillscope/skillscope/ui/internal/project/updates"
)

// OfUpdates is what some updates of a set-up's plugins would bring, and the library once they are applied.
func OfUpdates(
	ctx context.Context, setup *project.Setup, applied project.Updates,
) (*compare.Diff, *loader.Snapshot, error) {
	before, after := setup.BeforeAndAfter(ctx, applied)
	b := &Baseline{Side: &Side{}, then: before, now: after}
	b.isOutside = func(skill *compare.Skill) bool {
		return !slices.ContainsFunc(applied, func(u *updates.Update) bool {
			return hostpath.Within(skill.Path, u.Root)
		})
	}
	library := after.Library
	library.NoNotes = true
	snapshot := loader.Load(ctx, library)
	if err := snapshot.Err(); errors.Is(err, loader.ErrIncomplete) {
		return nil, nil, err
	}
	diff, err := b.Diff(ctx, snapshot)
	if err != nil {
		return nil, nil, err
	}
	for _, update := range applied {
		if update.Offer.Root == "" {
			diff.Uncompared = append(diff.Uncompared,
				update.ID+" "+update.Offer.Version+", whose files are not on disk")
		}
	}
	return diff, snapshot, nil
}
