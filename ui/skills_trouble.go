package ui

import (
	"context"
	"path"
	"strings"

	"github.com/skillscope/skillscope/loader/rules"
	"github.com/skillscope/skillscope/ui/internal/report"
	"github.com/skillscope/skillscope/ui/internal/term/search"
	"github.com/skillscope/skillscope/ui/internal/term/text"
	"github.com/skillscope/skillscope/ui/internal/term/widget"
)

// trouble is a cause and its fix, to show below the rows. It is that of the current row where its page is out of sight.
// Until the first key it is the library's first, so that a newcomer has the answer on the first screen.
func (l *skillList) trouble(in widget.Size) []string {
	const mostRows = 9
	w, shown := l.In(in.Width), l.from
	var lines []string
	if hit := l.current(); hit != nil && l.width < twoPanesFrom && hit.Traits&(search.Error|search.Warning) != 0 &&
		l.hasInput {
		lines = w.Problems(shown.Snapshot, l.rowAt(l.cursor.At).copy)
	} else if compared := shown.compared; !l.hasInput && l.width < twoPanesFrom && compared != nil &&
		compared.review != nil {
		lines = w.Review(compared.review)[1:]
	} else if !l.hasInput && shown.complete {
		lines = l.firstTrouble(w)
		// Where the groups need every row, one line has to do. Problems has the rest.
		if len(lines) > 0 && l.sections != nil && l.count+mostRows > in.Height {
			first := strings.ReplaceAll(lines[0], text.Hang, "")
			lines = []string{text.Spread(first, l.Muted.Render(" press 4"), in.Width)}
		}
	}
	var rows []string
	for _, line := range lines[:min(len(lines), mostRows)] {
		rows = append(rows, text.Wrap(line, in.Width)...)
	}
	if room := min(mostRows, in.Height/2); len(rows) > room {
		rows = rows[:room]
	}
	if len(rows) == 0 {
		return nil
	}
	return append([]string{l.Border.Render(strings.Repeat("─", in.Width))}, rows...)
}

func (l *skillList) firstTrouble(w report.Writer) []string {
	shown, problems := l.from, l.lib.problems().groups
	for _, group := range problems {
		// Sections and the bar show what is over the budget, and need the room.
		if len(group.items) == 0 || group.aside != "" || l.sections != nil && group.rule == rules.OverBudget ||
			group.severity == rules.Note &&
				group.rule != rules.VagueDescription && group.rule != rules.Uncovered {
			continue
		}
		first, place := group.items[0], ""
		if first.Copy != nil && first.Rule != rules.BrokenOverride {
			place = report.Name(first.Copy.Name) + ":"
		} else if group.rule == rules.PathsMatchNothing {
			place = report.Name(path.Base(path.Dir(first.Path))) + ":"
		}
		lines := w.Finding(first.worded(), place)
		if more := countProblems(problems) - 1; more > 0 {
			lines = append(lines, l.Muted.Render("  press 4 for this and "+text.Number(more)+" more"))
		}
		return lines
	}
	if c := shown.firstRestricted; c != nil && l.sections == nil {
		return w.Restricted(shown.Snapshot, c)
	}
	return nil
}

// lookElsewhere searches the disk for a name that no row has.
func (l *skillList) lookElsewhere(typed string) {
	setup, snapshot := l.lib.setup, l.from.Snapshot
	if len(l.hits) > 0 || typed == "" || strings.ContainsAny(typed, " :") || !l.from.complete ||
		setup.Settings.Typed.Demo {
		return
	}
	l.runner.Run(&l.looking, func(ctx context.Context) func() {
		found, _ := setup.Strays(ctx, snapshot, typed+"*")
		return func() { l.strays, l.strayName = found, typed }
	})
}

// nearMisses stand in for the rows of an empty library, or of a search that finds none.
func (l *skillList) nearMisses(in widget.Size) (rows []string) {
	lines := []string{l.Muted.Render(l.whyNoRows())}
	if l.final() && l.field.typed == "" {
		for _, s := range l.from.strays {
			lines = append(append(lines, ""), l.In(in.Width).Stray(s)...)
		}
		if l.from.strays == nil {
			lines = append(append(lines, ""), l.firstTrouble(l.In(in.Width))...)
		}
	}
	for i := 0; i < len(l.strays) && l.strayName == l.field.typed; i++ {
		lines = append(append(lines, ""), l.In(in.Width).Stray(l.strays[i])...)
	}
	for _, line := range lines {
		rows = append(rows, text.Wrap(line, in.Width)...)
	}
	return rows
}
