package ui

import (
	"context"
	"path"
	"strings"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/compare"
	"github.com/skillscope/skillscope/loader/inventory"
	"github.com/skillscope/skillscope/ui/internal/diff"
	"github.com/skillscope/skillscope/ui/internal/project"
	"github.com/skillscope/skillscope/ui/internal/project/updates"
	"github.com/skillscope/skillscope/ui/internal/report"
	"github.com/skillscope/skillscope/ui/internal/term/text"
	"github.com/skillscope/skillscope/ui/internal/term/widget"
)

// knownUpdates are those of one set-up's plugins.
type knownUpdates struct {
	of  *project.Setup
	all project.Updates
}

// findUpdates compares the plugins with their marketplaces once for each time that the set-up is opened, after the
// first rows are shown.
func (l *library) findUpdates() {
	setup := l.setup
	if l.updates.of == setup {
		return
	}
	l.updates.of = setup
	l.runner.Run(&l.updating, func(ctx context.Context) func() {
		all := setup.Updates(ctx)
		return func() {
			if len(all)+len(l.updates.all) > 0 {
				l.updates.all = all
				l.prepare(firstRowsAfter)
			}
		}
	})
}

// pluginFacts are what takes a read of a plugin's files.
type pluginFacts struct {
	inventory.Report
	// unasked counts what runs unasked, in words.
	unasked string
	// changes are those of its update, and review their summary. Failure says why they are not known.
	changes []compare.Change
	review  *diff.Review
	failure error
}

// inspection has the facts of one set-up's plugins, by their folders. It is nil until they have been read.
type inspection struct {
	of    *project.Setup
	facts map[string]*pluginFacts
}

// factsOf is nil until inspectPlugins has done its work.
func (l *library) factsOf(plugin *loader.Plugin) *pluginFacts {
	return l.inspection.facts[path.Clean(plugin.Root)]
}

// inspectPlugins reads all their files, and what their updates bring, once a screen is about to show that.
func (l *library) inspectPlugins() {
	setup, shown := l.setup, l.shown
	if l.inspection.of == setup || !shown.complete || l.loading != nil || setup.Library.Plan.Plugins == nil {
		return
	}
	l.inspection.of = setup
	l.runner.Run(&l.inspecting, func(ctx context.Context) func() {
		facts, brought := map[string]*pluginFacts{}, &compare.Diff{}
		var failure error
		if all := setup.Updates(ctx); len(all) > 0 {
			brought, _, failure = diff.OfUpdates(ctx, setup, all)
		}
		for i, plugin := range shown.plugins {
			its := &pluginFacts{Report: setup.PluginInventory(ctx, shown.Snapshot, shown.plugins, i), failure: failure}
			for j := 0; failure == nil && j < len(brought.Changes); j++ {
				if brought.Changes[j].Within.Path == plugin.Path {
					its.changes = append(its.changes, brought.Changes[j])
				}
			}
			its.unasked, its.review = report.RunsUnasked(its.Report), diff.NewReview(its.changes)
			facts[plugin.Path] = its
		}
		return func() { l.inspection.facts = facts }
	})
}

// updateSummary is the review of one update, and the command that takes it.
func (s *session) updateSummary(update *updates.Update) (lines []string) {
	switch facts := s.lib.factsOf(&update.Plugin); {
	case update.Offer.Root == "":
		lines = []string{"Its marketplace names " + text.Brief(update.Available(), 40) +
			", whose files are not on disk."}
	case facts == nil:
		lines = []string{s.Muted.Render("Comparing…")}
	case facts.failure != nil:
		lines = []string{s.Bad.Render("✗ " + text.Line(facts.failure.Error()))}
	default:
		lines = s.OneUpdate(facts.review)
	}
	for command := range strings.Lines(update.Offer.Command) {
		lines = append(lines, s.Border.Render("│ ")+text.Hang+s.Good.Render(text.Line(strings.TrimSpace(command))))
	}
	return lines
}

// updateReview is the overlay with all that an update changes.
type updateReview struct {
	*session
	update *updates.Update
	pager  widget.Pager
	// changes are worded once, from the facts in worded.
	changes []string
	worded  *pluginFacts
}

func (r *updateReview) place(body widget.Rect) widget.Rect { return body }
func (r *updateReview) keys() []binding                    { return nil }
func (r *updateReview) hints() []hint                      { return []hint{{"j k", "scroll"}, {"esc", "back"}} }

func (r *updateReview) pane() widget.Pane {
	if facts := r.lib.factsOf(&r.update.Plugin); facts != r.worded && facts != nil {
		r.changes, r.worded = r.Changes(facts.changes), facts
	}
	title := r.Title.Render("Update of "+report.Name(r.update.Name)) + " " +
		r.Second.Render(report.Versions(r.update.Version, r.update.Available()))
	return r.pager.Pane(title, func(int) widget.Content {
		return widget.Lines(r.updateSummary(r.update)...).Then(widget.Lines(r.changes...))
	})
}
