package ui

import (
	"cmp"
	"context"
	"slices"

	"github.com/skillscope/skillscope/ui/internal/project"
	"github.com/skillscope/skillscope/ui/internal/report"
	"github.com/skillscope/skillscope/ui/internal/term/lane"
	"github.com/skillscope/skillscope/ui/internal/term/text"
	"github.com/skillscope/skillscope/ui/internal/term/widget"
)

const (
	mostWinnerChangesShown = 6
	// stackedFrom is the height of the body from which both panes show.
	stackedFrom = 12
)

// layersScreen has a row for each source or whole plugin, and below them a grid of the names that have several copies.
type layersScreen struct {
	screenBase
	sources, grid widget.Cursor
	// layers trail measured while they are worked out.
	layers    layerTable
	measured  sizes
	measuring lane.Lane
	// copies trail compared in the same way.
	copies    copyGrid
	compared  *prepared
	comparing lane.Lane
}

func newLayersScreen(s *session) *layersScreen {
	return &layersScreen{screenBase: screenBase{session: s}}
}

func (s *layersScreen) tab() tab             { return tab{name: "Layers"} }
func (s *layersScreen) panes() []widget.Pane { return []widget.Pane{s.sourcesPane(), s.gridPane()} }

// layout gives each pane the height that it needs. Without a contested name there is no grid.
func (s *layersScreen) layout() []widget.Rect {
	body := s.body()
	if body.Height < stackedFrom || len(s.lib.shown.contested) == 0 {
		return body.OneAtATime(s.focusedPane())
	}
	wanted := 1 + s.sourceCount() + len(s.linesBelow()) + widget.FrameHeight
	forGrid := min(1+len(s.lib.shown.contested)+widget.FrameHeight, body.Height*2/5)
	return body.Stacked(min(wanted, body.Height-forGrid))
}

func (s *layersScreen) focusedPane() int {
	if len(s.lib.shown.contested) == 0 {
		return 0
	}
	return s.focus
}

func (s *layersScreen) keys() []binding {
	return []binding{
		{
			topic: ordering, keys: []string{"J", "K", "shift+down", "shift+up"}, label: "J K", hint: "reorder",
			help: "move the source down, up",
			when: func() bool { return !s.Reporting.FixedOrder },
			why:  "this agent reads its folders in a fixed order",
			do:   byDirection(s.moveSource),
		},
		{
			topic: ordering, keys: []string{"o", "space"}, label: "o", hint: "on/off", help: switchHelp,
			when: func() bool { return !s.Reporting.FixedOrder || s.current().plugin != nil },
			why:  "this agent always reads this folder; o on Skills switches its skills",
			do:   anyKey(s.toggleSource),
		},
		{
			topic: ordering, keys: []string{"W"}, label: "W",
			help:       "add the pattern that reaches the skills that lie too deep",
			everywhere: true,
			when:       func() bool { return s.lib.shown.patterns != nil },
			why:        "no source can be added for skills that lie too deep",
			do: func(int) {
				wanted := s.lib.wanted
				wanted.also = slices.Concat(wanted.also, s.lib.shown.patterns)
				s.lib.reopen(wanted, true)
			},
		},
		copyKey(s.copyCommand),
	}
}

// refresh does nothing out of sight, since it reads the plugins' files and those of each contested name.
func (s *layersScreen) refresh(inFront bool) {
	if !inFront {
		return
	}
	s.lib.inspectPlugins()
	if size := s.lib.sizes(); size != s.measured {
		s.measured = size
		s.runner.Run(&s.measuring, func(context.Context) func() {
			table := newLayerTable(size)
			return func() { s.layers = table }
		})
	}
	if setup, shown, known := s.lib.setup, s.lib.shown, s.copies; shown != s.compared {
		s.compared = shown
		s.runner.Run(&s.comparing, func(ctx context.Context) func() {
			grid := newCopyGrid(ctx, setup, shown, known)
			return func() { s.copies = grid }
		})
	}
}

// sourceCount is that of the rows. Where the order can be changed, they follow a key at once, ahead of their figures.
func (s *layersScreen) sourceCount() int {
	if s.Reporting.FixedOrder {
		return len(s.layers.rows)
	}
	return len(s.lib.base.Sources)
}

func (s *layersScreen) current() layer { return s.layerAt(s.sources.At) }

// focusSource puts the cursor on a source, and reports whether there is one to act on.
func (s *layersScreen) focusSource() bool {
	if !s.lib.sourcesSettled() || s.sourceCount() == 0 {
		return false
	}
	s.focus = 0
	s.sources.Move(0, s.sourceCount())
	return true
}

func (s *layersScreen) moveSource(direction int) {
	if !s.focusSource() {
		return
	}
	from := s.sources.At
	s.sources.Move(direction, s.sourceCount())
	if s.sources.At != from {
		s.lib.reorder(s.lib.order.swapped(from, s.sources.At, s.sourceCount()))
	}
}

func (s *layersScreen) toggleSource() {
	if plugin := s.current().plugin; plugin != nil && s.switches() != nil {
		s.togglePlugin(plugin)
	} else if plugin == nil && s.focusSource() {
		s.lib.reorder(s.lib.order.toggled(s.sources.At, s.sourceCount()))
	}
}

// open shows the review of a plugin's update, or else all that the plugin has, or else the source's skills.
func (s *layersScreen) open() {
	row := s.current()
	switch update := s.lib.shown.updates.Of(row.plugin); {
	case update != nil:
		s.overlay = &updateReview{session: s.session, update: update}
	case row.plugin != nil:
		s.openNamespace(project.Origin{Kind: project.FromPlugin, Name: cmp.Or(row.plugin.ID, row.plugin.Name)})
	case row.source.Title != "":
		s.findSkills(`source:"` + row.source.Title + `" `)
	}
}

func (s *layersScreen) copyCommand() {
	if s.lib.sourcesSettled() {
		line := text.Line(s.lib.setup.CommandLine(s.lib.shown.order))
		s.toClipboard(line, line)
	}
}

func (s *layersScreen) winnerChangeLines() (lines []string) {
	changes := s.lib.shown.winnerChanges
	if s.lib.order.custom() == nil {
		return nil
	}
	if len(changes) == 0 {
		return []string{s.Muted.Render("  No winner changes in this order.")}
	}
	count := min(len(changes), mostWinnerChangesShown, max(s.height/8, 1))
	for _, change := range changes[:count] {
		from, to := s.Muted.Render(text.Line(change.From)+" → "), s.Good.Render(text.Line(change.To))
		if change.To == "" {
			to = s.Bad.Render("gone")
		}
		lines = append(lines, s.Warning.Render("⇅ ")+report.Name(change.Name)+"  "+from+to)
	}
	if len(changes) > count {
		lines[count-1] += s.Muted.Render("  and " + text.Number(len(changes)-count) + " more")
	}
	return lines
}
