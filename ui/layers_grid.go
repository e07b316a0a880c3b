package ui

import (
	"context"
	"maps"
	"slices"
	"strings"

	"charm.land/lipgloss/v2"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/ui/internal/project"
	"github.com/skillscope/skillscope/ui/internal/report"
	"github.com/skillscope/skillscope/ui/internal/term/search"
	"github.com/skillscope/skillscope/ui/internal/term/text"
	"github.com/skillscope/skillscope/ui/internal/term/widget"
)

// copyGrid has the names with more than one copy, and the sources that hold them.
type copyGrid struct {
	of *prepared
	// rows start with the names whose copies differ, which differing counts.
	rows      []*search.Row
	differing int
	sources   []int
	// contents tells the copies apart by all their files. It has "" for one that could not be read.
	contents map[*loader.Skill]string
}

// newCopyGrid takes over what an earlier grid knows of the same files, so that another order reads nothing.
func newCopyGrid(ctx context.Context, setup *project.Setup, shown *prepared, earlier copyGrid) copyGrid {
	g := copyGrid{of: shown, contents: map[*loader.Skill]string{}}
	var alike []*search.Row
	holds := map[int]bool{}
	for _, row := range shown.contested {
		for _, c := range row.Copies {
			content, isKnown := earlier.contents[c.Skill]
			if !isKnown && ctx.Err() == nil {
				content = setup.Fingerprint(ctx, c)
			}
			g.contents[c.Skill], holds[c.Source] = content, true
		}
		if len(g.variants(row)) > 1 {
			g.rows = append(g.rows, row)
		} else {
			alike = append(alike, row)
		}
	}
	g.differing, g.rows, g.sources = len(g.rows), append(g.rows, alike...), slices.Sorted(maps.Keys(holds))
	return g
}

// variants are the different contents that a name has, starting with its lead's.
func (g copyGrid) variants(row *search.Row) []string {
	const most = 26 // each gets a letter
	variants := []string{g.contents[row.Lead().Skill]}
	for _, c := range row.Copies {
		if content := g.contents[c.Skill]; len(variants) < most && !slices.Contains(variants, content) {
			variants = append(variants, content)
		}
	}
	return variants
}

func (s *layersScreen) gridPane() widget.Pane {
	rows := s.copies.rows
	open := func() {
		s.grid.Move(0, len(rows))
		if len(rows) > 0 && s.copies.of == s.lib.shown {
			s.openSkill(rows[s.grid.At].Lead(), copiesView, 0)
		}
	}
	return widget.Pane{
		Title: s.Title.Render("Who wins") + s.Muted.Render(" names with several copies; those that differ first"),
		Draw:  s.drawGrid,
		Move:  func(delta int, _ widget.Size) { s.grid.Move(delta, len(rows)) },
		Click: func(_, y int, _ widget.Size) {
			if s.grid.Pick(y-1, len(rows)) {
				open()
			}
		},
		Enter: open,
	}
}

func (s *layersScreen) drawGrid(in widget.Size) (rows []string, note string) {
	grid := s.copies
	if grid.of == nil {
		return []string{s.Muted.Render("  Comparing the copies…")}, ""
	}
	const narrowestColumn = len("x differs ")
	nameWidth := min(max(grid.of.longestName, len("Skill"))+2, in.Width/3)
	columnWidth := min((in.Width-widget.Gutter-nameWidth)/max(len(grid.sources), 1), 24)
	head := text.Fit("  Skill", widget.Gutter+nameWidth)
	cells := func(row *search.Row) string { return s.gridCells(row, columnWidth) }
	if columnWidth < narrowestColumn {
		head, cells = head+"Copies: those that differ from the winner first", s.copiesInLine
	}
	for i := 0; i < len(grid.sources) && columnWidth >= narrowestColumn; i++ {
		head += text.Fit(text.Brief(grid.of.Sources[grid.sources[i]].Title, 100), columnWidth-1) + " "
	}
	rows = s.grid.Window(len(grid.rows), max(in.Height-1, 1), func(i int, selected bool) string {
		row := grid.rows[i]
		line := text.Fit(report.FitName(report.Name(row.Name), nameWidth-1), nameWidth-1) + " " + cells(row)
		return s.row(line, selected && s.focus == 1, in.Width)
	})
	return append([]string{s.Muted.Render(head)}, rows...),
		text.Number(grid.differing) + " with copies that differ · " + s.grid.Position(len(grid.rows))
}

// copyCell says how a copy stands to the lead of its name. Where several differ from it, a letter tells which are
// alike.
func (s *layersScreen) copyCell(row *search.Row, c *loader.Copy, variants []string) (string, lipgloss.Style) {
	mark, style, word := s.Standing(c)
	switch content := s.copies.contents[c.Skill]; {
	case c == row.Winner && row.Overrides > 0 && mark == "✓":
		word = "wins"
	case c == row.Lead(), c.Status == loader.Dropped, c.Status == loader.Ignored:
	case c.SameFile(row.Lead()):
		word = "one file"
	case content == "" || variants[0] == "":
		word = "? unread"
	case content == variants[0]:
		word = "same"
	case len(variants) > 2 && slices.Contains(variants, content):
		word, style = "differs "+string(rune('A'+slices.Index(variants, content)-1)), s.Warning
	default:
		word, style = "differs", s.Warning
	}
	return mark + " " + word, style
}

// copiesInLine stands in for the grid where there are too many sources for a column each.
func (s *layersScreen) copiesInLine(row *search.Row) (line string) {
	const most = 12
	variants, copies := s.copies.variants(row), slices.Clone(row.Copies)
	rank := func(c *loader.Copy) int {
		switch {
		case c == row.Lead():
			return 0
		case s.copies.contents[c.Skill] != variants[0]:
			return 1
		}
		return 2
	}
	slices.SortStableFunc(copies, func(a, b *loader.Copy) int { return rank(a) - rank(b) })
	for _, c := range copies[:min(len(copies), most)] {
		cell, style := s.copyCell(row, c, variants)
		line += style.Render(cell+": ") + text.Brief(s.copies.of.Sources[c.Source].Title, 100) + "  "
	}
	return line
}

func (s *layersScreen) gridCells(row *search.Row, columnWidth int) string {
	variants := s.copies.variants(row)
	var cells strings.Builder
	for _, source := range s.copies.sources {
		var shown *loader.Copy
		for _, c := range row.Copies {
			if c.Source == source && (shown == nil || shown.Status != loader.Active) {
				shown = c
			}
		}
		cell, style := "·", s.Border
		if shown != nil {
			cell, style = s.copyCell(row, shown, variants)
		}
		cells.WriteString(style.Render(text.Fit(cell, columnWidth)))
	}
	return cells.String()
}
