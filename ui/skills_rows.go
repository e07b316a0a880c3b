package ui

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/match"
	"github.com/skillscope/skillscope/loader/usage"
	"github.com/skillscope/skillscope/ui/internal/explain"
	"github.com/skillscope/skillscope/ui/internal/project"
	"github.com/skillscope/skillscope/ui/internal/report"
	"github.com/skillscope/skillscope/ui/internal/term/search"
	"github.com/skillscope/skillscope/ui/internal/term/text"
	"github.com/skillscope/skillscope/ui/internal/term/widget"
)

func (l *skillList) pane(open func()) widget.Pane {
	title := l.Title.Render("Skills")
	if count := l.marked.count; count > 0 {
		title += l.Accent.Render(" · " + text.Number(count) + " marked")
	}
	if l.order != byName {
		title += l.Muted.Render([...]string{byCost: " by cost", byUse: " by use"}[l.order])
	}
	return widget.Pane{
		Title: title + l.field.caption(l.Theme),
		Draw:  l.draw,
		Move:  func(delta int, _ widget.Size) { l.move(delta) },
		Click: func(_, y int, _ widget.Size) {
			again := y >= 1 && l.cursor.Pick((y-1)/l.linesPerHit(), l.count)
			l.move(0)
			if again {
				open()
			}
		},
		Enter:     open,
		EnterHint: l.enterHint(),
	}
}

func (l *skillList) enterHint() string {
	switch s := l.heading(); {
	case s == nil:
		return ""
	case l.isOpen(s):
		return "fold"
	}
	return "unfold"
}

func (l *skillList) linesPerHit() int {
	if l.query.ReadsFiles() {
		return 2
	}
	return 1
}

func (l *skillList) draw(in widget.Size) (rows []string, note string) {
	if l.count == 0 {
		return l.nearMisses(in), l.progress
	}
	trouble := l.trouble(in)
	in.Height -= len(trouble)
	columns := l.newColumns(in.Width)
	drawn := l.cursor.Window(l.count, max((in.Height-1)/l.linesPerHit(), 1), func(i int, selected bool) string {
		if row := l.rowAt(i); row.hit == nil {
			return l.row(l.drawHeading(columns, row.section), selected, in.Width)
		}
		return l.drawHit(columns, i, selected)
	})
	note = l.cursor.Position(l.count)
	if l.progress != "" {
		note = l.progress + " · " + note
	}
	if row := l.rowAt(l.cursor.At); row.hit != nil && row.hit.Ranked != nil {
		note = l.rankingNote(row.hit.Ranked) + " · " + note
	} else if meaning := l.markInWords(row); meaning != "" {
		note = meaning + " · " + note
	}
	if tally := l.from.tally; tally.IsKnown() && (tally.IsMadeUp || l.query.Has(search.Unused)) {
		note = useNote(tally) + " · " + note
	}
	heading := "  " + l.Muted.Render(columns.headings(l.lib.logProgress()))
	rows = strings.Split(heading+"\n"+strings.Join(drawn, "\n"), "\n")
	return slices.Concat(rows, make([]string, max(in.Height-len(rows), 0)), trouble), note
}

func useNote(tally *usage.Tally) string {
	switch {
	case tally.IsMadeUp:
		return "use is made up"
	case report.Doubt(tally.History) != "":
		return "? a use may have been missed"
	}
	return "no use seen in " + text.Count(tally.Conversations, "conversation")
}

// rankingNote says which words matched, and how the first stands to the second or another to the first.
func (l *skillList) rankingNote(ranked *match.Match) string {
	note, first := "estimate: "+text.Clip(report.MatchedWords(ranked.Words), 24), l.hits[0].Ranked
	switch {
	case first == nil || len(l.hits) == 1:
	case ranked != first:
		note += fmt.Sprintf(" · %.0f%% of 1st", 100*ranked.Score/first.Score)
	case l.hits[1].Ranked != nil && l.hits[1].Ranked.Score <= first.Score:
		note += fmt.Sprintf(" · leads by %.0f%%", 100*match.Margin([]match.Match{*first, *l.hits[1].Ranked}))
	}
	return note
}

func (l *skillList) whyNoRows() string {
	switch {
	case !l.final(), l.query.Has(search.Rival) && l.from.rivalGroups == nil:
		return "Looking…"
	case l.field.typed == "is:rival":
		return "No two skills are copies or close rivals."
	case l.query.Has(search.Unused) && !l.from.tally.IsKnown():
		return "Nothing is known of use: no log of " + l.from.Agent.Title + " has a conversation in this project."
	case l.field.typed == "":
		return l.from.Agent.Title +
			" finds no skill here. 2 shows where it looked, and a picks another agent."
	case l.query.InBodies:
		return cmp.Or(l.query.Problem, "No file holds all of these words.")
	}
	return cmp.Or(l.query.Problem, "No name or description matches. Add in:body to search within the files.")
}

// signWidth is the room before the names: for the brackets around rivals, and for marks.
func (l *skillList) signWidth() (width int) {
	if l.query.Has(search.Rival) {
		width += 2
	}
	if l.marked.count > 0 {
		width += 2
	}
	return width
}

func (l *skillList) sign(row int) (sign string) {
	if l.query.Has(search.Rival) {
		isInGroup := func(other int) bool {
			groups := l.from.rivalGroups
			return other >= 0 && other < len(l.hits) && groups[l.hits[other].Name] == groups[l.hits[row].Name]
		}
		switch above, below := isInGroup(row-1), isInGroup(row+1); {
		case above && below:
			sign = "│ "
		case above:
			sign = "╰ "
		case below:
			sign = "╭ "
		}
		sign = l.Second.Render(text.Fit(sign, 2))
	}
	if l.marked.has(l.rowAt(row).hit.Row) {
		sign += l.Accent.Render("● ")
	}
	return text.Fit(sign, l.signWidth())
}

// drawHit gives a second line to a match in the body.
func (l *skillList) drawHit(columns listColumns, index int, selected bool) string {
	row := l.rowAt(index)
	hit, c, words := row.hit, row.copy, l.query.Words
	if hit.Ranked != nil {
		words = hit.Ranked.Words
	}
	sign, name := l.sign(index), report.Name(hit.Name)
	if row.section != nil {
		sign, name = "  "+sign, ownName(name, row.section.Namespace)
	}
	name = l.highlight(report.FitName(name, columns.name+columns.state-text.Width(sign)-4), words)
	switch {
	case c.Status != loader.Active:
		name = text.Under(l.Muted.Italic(true), name)
	case selected:
		name = text.Under(l.Strong, name)
	case c.Outcome().IsKeptBack():
		name = text.Under(l.Muted, name)
	}
	cells := listCells{name: sign + name, size: l.Muted.Render(numberOrBlank(l.requested.ofCopies(c)))}
	cells.state, cells.briefState = l.marks(row)
	if columns.description > 0 {
		cells.description = text.Under(l.Muted, l.highlight(text.Brief(c.Description, 300), words))
	}
	cells.source = l.Muted.Render(text.Brief(l.from.Sources[c.Source].Title, 100))
	if tally := l.from.tally; tally.IsKnown() && c == hit.Lead() {
		cells.useCells = l.useCells(explain.Use{Skill: tally.Of(c.Name), IsNeverUsed: tally.IsNeverUsed(l.from.Snapshot,
			c)},
			tally, l.Muted)
	}
	drawn := l.row(columns.draw(cells), selected, columns.width)
	if hit.Match != nil {
		number := l.Muted.Render(text.Right(strconv.Itoa(hit.Match.Line), 7))
		drawn += "\n" + number + " " + l.highlight(text.Line(hit.Match.Text), words)
	}
	return drawn
}

// ownName leaves out what the heading above says already.
func ownName(name string, under *explain.Namespace) string {
	if under.Kind == project.FromPlugin || under.Kind == project.FromAccount {
		_, own, hasPrefix := strings.Cut(name, ":")
		if hasPrefix {
			return own
		}
	}
	return name
}

func (l *skillList) drawHeading(columns listColumns, s *section) string {
	fold, count := "▸ ", s.skills
	if l.isOpen(s) {
		fold = "▾ "
	}
	if s.Kind == project.FromAgent {
		count += len(l.from.Bundled)
	}
	if s.rows == nil {
		fold = "  "
	}
	style := l.Strong
	if s.Plugin != nil && s.Plugin.IsOff {
		style = l.Muted
	}
	title := style.Render(report.NamespaceTitle(s.Namespace, l.from.Agent))
	if !l.isOpen(s) && s.rows != nil && l.marked.has(s.rows[0].hit.Row) {
		title = l.Accent.Render("● ") + title
	}
	cells := listCells{name: l.Muted.Render(fold) + title, size: numberOrBlank(s.size)}
	cells.state, cells.briefState = l.headingMarks(s)
	if counted := cells.name + " " + l.Muted.Render(text.Number(count)); text.Width(counted+cells.briefState) <
		columns.name+columns.state {
		cells.name = counted
	}
	if s.Plugin != nil && columns.description > 0 {
		cells.description = l.Muted.Render(text.Brief(s.Plugin.Description, 300))
	}
	if l.from.tally.IsKnown() && (s.Members != nil || s.OfPlugin != "") {
		cells.useCells = l.useCells(s.Use, l.from.tally, l.Warning)
	}
	return columns.draw(cells)
}
