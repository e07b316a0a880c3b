package ui

import (
	"context"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"github.com/skillscope/skillscope/ui/internal/term/lane"
	"github.com/skillscope/skillscope/ui/internal/term/text"
	"github.com/skillscope/skillscope/ui/internal/term/widget"
)

// finder is the search within the page that is open.
type finder struct {
	searchField
	// lines are those that hold the query, and at the index of the current one.
	lines     []int
	at        int
	searching lane.Lane
}

func (d *skillDetail) findInPage(jump bool) {
	content, query := d.page.content, strings.ToLower(d.find.typed)
	d.find.lines = nil
	if query == "" {
		d.find.searching.Stop()
		return
	}
	d.runner.Run(&d.find.searching, func(ctx context.Context) func() {
		var lines []int
		for i := 0; i < content.Count && ctx.Err() == nil; i++ {
			if strings.Contains(strings.ToLower(ansi.Strip(content.Line(i))), query) {
				lines = append(lines, i)
			}
		}
		return func() {
			d.find.lines = lines
			d.find.at, _ = slices.BinarySearch(lines, d.pager.Top)
			if jump {
				d.nextMatch(0)
			}
		}
	})
}

func (d *skillDetail) nextMatch(direction int) {
	if count := len(d.find.lines); count > 0 {
		d.find.at = (d.find.at + direction + count) % count
		d.pager.Jump(d.page.content, d.find.lines[d.find.at], d.inside)
	}
}

// highlighted gives up a matching line's own colours for the mark.
func (d *skillDetail) highlighted(int) widget.Content {
	content := d.page.content
	return widget.Content{Count: content.Count, Line: func(i int) string {
		if _, matches := slices.BinarySearch(d.find.lines, i); matches {
			return d.highlight(ansi.Strip(content.Line(i)), []string{strings.ToLower(d.find.typed)})
		}
		return content.Line(i)
	}}
}

func (d *skillDetail) withMatchCount(pane widget.Pane) widget.Pane {
	draw := pane.Draw
	pane.Draw = func(in widget.Size) ([]string, string) {
		rows, note := draw(in)
		if d.find.typed == "" {
			return rows, note
		}
		count := len(d.find.lines)
		found := "/ " + text.Line(d.find.typed) + " " + text.Number(min(d.find.at+1, count)) + " of " +
			text.Number(count)
		return rows, strings.TrimSuffix(found+" · "+note, " · ")
	}
	return pane
}
