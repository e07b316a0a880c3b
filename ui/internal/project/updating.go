package project

import (
	"context"
	"slices"
	"sync"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/inventory"
	"github.com/skillscope/skillscope/ui/internal/project/updates"
)

// Updates are those of a set-up's installed plugins, in the agent's order.
type Updates []*updates.Update

// Of returns the update of a plugin, or nil. The plugin may be nil.
func (all Updates) Of(plugin *loader.Plugin) *updates.Update {
	for _, update := range all {
		if plugin != nil && update.ID == plugin.ID {
			return update
		}
	}
	return nil
}

// foundUpdates keeps the result of the first comparison that was not cut short.
type foundUpdates struct {
	mutex   sync.Mutex
	isKnown bool
	all     Updates
}

// Updates compares each installed plugin with its marketplace's copy. That reads their files, so nothing on the way to
// the first frame, or to a prompt, may call it.
func (s *Setup) Updates(ctx context.Context) Updates {
	s.updates.mutex.Lock()
	defer s.updates.mutex.Unlock()
	if !s.updates.isKnown {
		plugins := s.Library.Plan.Plugins
		all := make(Updates, len(plugins))
		s.InParallel(len(plugins), func(i int) { all[i] = updates.Of(ctx, s.Library.Backend, plugins[i]) })
		s.updates.all = slices.DeleteFunc(all, func(update *updates.Update) bool { return update == nil })
		s.updates.isKnown = ctx.Err() == nil
	}
	return s.updates.all
}

// BeforeAndAfter returns the set-up twice: as it is, and as it would be with some updates. Only those whose files are
// on disk can be applied. The two are for a comparison, and have no updates of their own.
func (s *Setup) BeforeAndAfter(ctx context.Context, applied Updates) (before, after *Setup) {
	var plugins []loader.Plugin
	for _, update := range applied {
		if update.Offer.Root != "" {
			plugins = append(plugins, update.Plugin)
		}
	}
	over := func(files loader.Backend) *Setup {
		other := *s
		other.Store.Backend, other.Library.Backend, other.updates = files, files, &foundUpdates{isKnown: true}
		other.Library.Plan = s.PlanOver(ctx, files)
		other.Library.Sources = other.Library.Plan.Sources
		// The other plugins are the same on both sides, and need not be read.
		other.Plugins = func() (whole, around []inventory.Plugin) {
			for _, plugin := range other.Library.Plan.Plugins {
				if applied.Of(&plugin) != nil {
					whole = append(whole, reviewed(plugin))
				}
			}
			return whole, nil
		}
		return &other
	}
	return over(updates.Installed(s.Library.Backend, plugins...)), over(updates.Offered(s.Library.Backend, plugins...))
}

// UpdateWith returns the update that would bring a skill which the library lacks, or nil.
func (s *Setup) UpdateWith(ctx context.Context, name string) (*updates.Update, *loader.Copy) {
	all := s.Updates(ctx)
	if len(all) == 0 {
		return nil, nil
	}
	_, after := s.BeforeAndAfter(ctx, all)
	snapshot := loader.Load(ctx, after.LibraryFor(Verdicts))
	for _, group := range snapshot.Find(name) {
		c := group.Lead()
		if update := all.Of(snapshot.PluginOf(c.Source)); update != nil {
			return update, c
		}
	}
	return nil, nil
}

// OwnFindings are those of one set-up that take more than a load: its updates, what its lock files miss, and the
// skills that wait for files in vain.
func (s *Setup) OwnFindings(ctx context.Context, snapshot *loader.Snapshot) (findings []loader.Finding) {
	for _, update := range s.Updates(ctx) {
		if !update.IsOff {
			findings = append(findings, update.Finding())
		}
	}
	for _, entry := range s.LockedAndAbsent(snapshot) {
		findings = append(findings, entry.Finding())
	}
	return append(findings, s.PathsThatMatchNothing(ctx, snapshot, snapshot.Copies)...)
}

// Describe fills in the version that is available for a plugin, if it has an update.
func (all Updates) Describe(plugin *inventory.Plugin) {
	for _, update := range all {
		if reviewed(update.Plugin).Path == plugin.Path {
			plugin.Available = update.Available()
		}
	}
}
