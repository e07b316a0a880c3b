package explain

import (
	"context"
	"path/filepath"
	"slices"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/compare"
	"github.com/skillscope/skillscope/loader/inventory"
	"github.com/skillscope/skillscope/loader/match"
	"github.com/skillscope/skillscope/loader/rules"
	"github.com/skillscope/skillscope/loader/usage"
	"github.com/skillscope/skillscope/ui/internal/agentlog"
	"github.com/skillscope/skillscope/ui/internal/project/host"
)

// Explain gathers all that is known about the copies of a name. Only the end of ctx is an error.
func (s *Surveyor) Explain(
	ctx context.Context, snapshot *loader.Snapshot, chosen *loader.Copy, index *match.Index, tally *usage.Tally,
) (*Explanation, error) {
	e := NewExplanation(snapshot, chosen)
	e.IsAsInstalled = s.setup.IsAsInstalled(snapshot, chosen)
	e.Stale = compare.Staleness(s.setup.Store.Cached, snapshot)[chosen.Name]
	e.Update, e.Pack = s.setup.Updates(ctx).Of(snapshot.PluginOf(chosen.Source)), s.setup.PackOf(snapshot, chosen)
	e.IsOutdated = e.Update != nil && e.Update.Changes(ctx, s.setup.Library.Backend, chosen.Path)
	e.EditCaveat = s.setup.EditCaveat(snapshot, chosen)
	if winner := e.Group.Winner; winner != nil && s.setup.Reports(rules.PathsMatchNothing) {
		if dead := s.setup.PathsThatMatchNothing(ctx, snapshot, []loader.Copy{*winner}); dead != nil {
			e.DeadPaths = &dead[0]
		}
	}
	if snapshot.Agent.Upgrade != "" {
		e.Tolerated = tolerated(ctx, snapshot, e.Group)
	}
	e.NearestRivals, e.MissingPrograms = index.RivalsOf(chosen), s.missingPrograms(ctx, chosen)
	e.Evidence = agentlog.EvidenceOf(s.setup, tally, snapshot, chosen, e.NearestRivals)
	var err error
	e.Fates, err = s.Fates(ctx, snapshot, chosen)
	if err != nil {
		return nil, err
	}
	for _, rival := range e.Rivals() {
		e.Diffs = append(e.Diffs, s.setup.DiffCopies(ctx, e.Group.Winner, rival))
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
	}
	return e, nil
}

// missingPrograms are those that a skill's metadata requires, and that this machine's PATH lacks.
func (s *Surveyor) missingPrograms(ctx context.Context, c *loader.Copy) []string {
	data, _ := s.setup.Read(ctx, c.Path) // one that cannot be read has a finding
	dirs := filepath.SplitList(s.setup.Machine.Getenv("PATH"))
	return slices.DeleteFunc(inventory.Programs(loader.Decode(data)), func(name string) bool {
		return host.FirstIn(dirs, name, name+".exe", name+".cmd") != ""
	})
}
