package ui

import (
	"context"
	"slices"

	tea "charm.land/bubbletea/v2"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/compare"
	"github.com/skillscope/skillscope/loader/inventory"
	"github.com/skillscope/skillscope/prompt/tokens"
	"github.com/skillscope/skillscope/ui/internal/diff"
	"github.com/skillscope/skillscope/ui/internal/project"
	"github.com/skillscope/skillscope/ui/internal/term/text"
)

// comparison is the result of --against, for one load in one order. It must not be modified.
type comparison struct {
	*compare.Diff
	// review is nil where no plugin changes, and nothing is new.
	review *diff.Review
	byName map[string][]compare.Change
	// ofPlugins counts the changes that are in no skill, and unasked those to what runs unasked.
	ofPlugins, unasked int
	// lines are those of the prompt's diff.
	lines *text.Lines
	// addedTokens is how much more this side's prompt costs.
	addedTokens int

	base  *loader.Snapshot
	order []int
}

// changesTo is safe to call with no comparison.
func (c *comparison) changesTo(name string) []compare.Change {
	if c == nil {
		return nil
	}
	return c.byName[name]
}

// compareAgain opens the other side anew for each load, since what git calls unchanged is read from the disk.
func (l *library) compareAgain(shown *prepared) {
	setup, base := l.setup, l.base
	if setup.Settings.Typed.Against == "" ||
		l.compared != nil && l.compared.base == base && slices.Equal(l.compared.order, shown.order) {
		return
	}
	l.runner.Run(&l.comparing, func(ctx context.Context) func() {
		next, err := newComparison(ctx, setup, shown.Snapshot)
		return func() {
			switch {
			case err == nil:
				next.base, next.order, l.compared = base, shown.order, next
				l.prepare(firstRowsAfter)
			case l.compared != nil:
				l.listener.fail(err)
			default:
				l.fatal = err
				l.runner.Send(tea.Quit)
			}
		}
	})
}

func newComparison(ctx context.Context, setup *project.Setup, now *loader.Snapshot) (*comparison, error) {
	side, err := diff.Open(ctx, []*project.Setup{setup}, setup.Settings.Typed.Against)
	if err != nil {
		return nil, err
	}
	defer side.Close()
	other, err := side.Of(ctx, setup)
	if err != nil {
		return nil, err
	}
	changes, err := other.Diff(ctx, now)
	if err != nil {
		return nil, err
	}
	c := &comparison{Diff: changes, byName: map[string][]compare.Change{}, lines: text.Index(changes.Unified)}
	for _, change := range changes.Changes {
		if change.OfPlugin {
			c.ofPlugins++
		} else {
			c.byName[change.Name] = append(c.byName[change.Name], change)
		}
		if change.Part == inventory.RunsUnasked {
			c.unasked++
		}
	}
	if changes.Unified != "" {
		c.addedTokens = tokens.Count(changes.PromptAfter) - tokens.Count(changes.PromptBefore)
	}
	if review := diff.NewReview(changes.Changes); review.Plugins != nil || review.Risks != nil {
		c.review = review
	}
	return c, nil
}
