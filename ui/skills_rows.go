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
	"github.com/skillscope/skillscope/ui/internal/report"
	"github.com/skillscope/skillscope/ui/internal/term/search"
	"github.com/skillscope/skillscope/ui/internal/term/text"
	"github.com/skillscope/skillscope/ui/internal/term/widget"
)

func (l *skillList) pane(open func()) widget.Pane {
	title := l.Title.Render("Skills")
	if count := len(l.marked); count > 0 {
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
			again := y >= 1 && l.cursor.Pick((y-1)/l.linesPerHit(), len(l.hits))
			l.move(0)
			if again {
				open()
			}
		},
		Enter: open,
	}
}

func (l *skillList) linesPerHit() int {
	if l.query.ReadsFiles() {
		return 2
	}
	return 1
}

func (l *skillList) draw(in widget.Size) (rows []string, note string) {
	if len(l.hits) == 0 {
		return l.nearMisses(in), l.progress
	}
	trouble := l.trouble(in)
	in.Height -= len(trouble)
	drawn := l.cursor.Window(len(l.hits), max((in.Height-1)/l.linesPerHit(), 1), func(i int, selected bool) string {
		return l.drawHit(l.hits[i], l.sign(i), selected, in.Width)
	})
	note = l.cursor.Position(len(l.hits))
	if l.progress != "" {
		note = l.progress + " · " + note
	}
	if ranked := l.current().Ranked; ranked != nil {
		note = l.rankingNote(ranked) + " · " + note
	} else if meaning := markInWords(l.current().Row); meaning != "" {
		note = meaning + " · " + note
	}
	if tally := l.from.tally; tally.IsKnown() && (tally.IsMadeUp || l.query.Has(search.Unused)) {
		note = useNote(tally) + " · " + note
	}
	heading := "  " + l.Muted.Render(l.columns(in.Width, strings.Repeat(" ", l.signWidth())+"Skill", "Description",
		"From", "",
		l.useColumns(in.Width, "", "Used", "Last"), "Tokens"))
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

// columns gives the names the room that they need before any to the source, which is left out where there is only one.
func (l *skillList) columns(width int, name, description, source, marks, use, cost string) string {
	const costWidth, leastDescription, roomyName = 7, 18, 30
	marksWidth := 6
	if l.lib.wishes.Len() > 0 {
		marksWidth = len("> name only")
	}
	room := width - widget.Gutter - marksWidth - text.Width(use) - costWidth - 1
	labelWidth := min(max(longestLabel(l.from.Snapshot), len("From")), 16, room-min(l.from.longestName, roomyName)-1)
	if l.from.filledSources < 2 || labelWidth < len("From") {
		source = ""
	} else {
		source, room = " "+text.Fit(source, labelWidth), room-labelWidth-1
	}
	if nameWidth := min(max(l.from.longestName, len("Skill"))+1, 36) +
		l.signWidth(); room-nameWidth > leastDescription {
		name = text.Fit(name, nameWidth) + " " + description
	}
	return text.Fit(name, room) + source + " " + text.Fit(marks, marksWidth) + use + text.Right(cost, costWidth)
}

// useWidth is that of the trend, the count of uses and the last use.
const useWidth = 9 + 1 + report.LastUseWidth

// useColumns are left out where the logs hold nothing. A narrow pane has only the count.
func (l *skillList) useColumns(width int, trend, uses, last string) string {
	switch {
	case !l.from.tally.IsKnown():
		return ""
	case width < 50:
		return text.Right(uses, len("Used"))
	}
	return text.Fit(trend, 5) + text.Right(uses, len("Used")) + " " + text.Right(last, report.LastUseWidth)
}

func (l *skillList) useOf(c *loader.Copy, width int) string {
	tally := l.from.tally
	if !tally.IsKnown() {
		return ""
	}
	skill := tally.Of(c.Name)
	last := report.LastUse(skill, tally.IsNeverUsed(l.from.Snapshot, c), tally.Scope.Now)
	if skill.Uses() == 0 {
		return l.useColumns(width, "", l.Muted.Render("0"), l.Muted.Render(last))
	}
	return l.useColumns(width, l.Accent.Bold(false).Render(report.Trend(skill)), strconv.Itoa(skill.Uses()), last)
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
	if len(l.marked) > 0 {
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
	if l.marked[l.hits[row].Name] {
		sign += l.Accent.Render("● ")
	}
	return text.Fit(sign, l.signWidth())
}

// drawHit gives a second line to a match in the body.
func (l *skillList) drawHit(hit search.Hit, sign string, selected bool, width int) string {
	lead, words := hit.Lead(), l.query.Words
	if hit.Ranked != nil {
		words = hit.Ranked.Words
	}
	name := l.highlight(report.Name(hit.Name), words)
	if hit.Winner == nil {
		name = text.Under(l.Muted.Italic(true), name)
	} else if selected {
		name = text.Under(l.Strong, name)
	}
	description := text.Under(l.Muted, l.highlight(text.Brief(lead.Description, 300), words))
	label := l.Muted.Render(text.Brief(l.from.Sources[lead.Source].Title, 100))
	row := l.row(l.columns(width, sign+name, description, label, l.marks(hit.Row), l.useOf(lead, width),
		l.Muted.Render(l.tokensOf(lead))),
		selected, width)
	if hit.Match != nil {
		number := l.Muted.Render(text.Right(strconv.Itoa(hit.Match.Line), 7))
		row += "\n" + number + " " + l.highlight(text.Line(hit.Match.Text), words)
	}
	return row
}

func (l *skillList) tokensOf(c *loader.Copy) string {
	cost := l.lib.cost
	if cost == nil || cost.Need(c.Skill) == 0 {
		return ""
	}
	return strconv.Itoa(cost.Need(c.Skill))
}

// isRestricted leaves out what the agent does to every skill, which would mark every row.
func isRestricted(c *loader.Copy) bool {
	r := c.Restriction()
	return r.Outcome != loader.Listed && !r.ByDefault
}

func (l *skillList) marks(row *search.Row) string {
	has := func(trait search.Trait) bool { return row.Traits&trait != 0 }
	if state, isTried := l.triedState(row.Lead()); isTried {
		return l.Accent.Render("→ " + report.State(state))
	}
	var marks []string
	switch {
	case row.Winner != nil && isOff(row.Winner):
		marks = append(marks, l.Muted.Render("off"))
	case has(search.Error), row.Winner == nil && has(search.Dropped):
		marks = append(marks, l.Bad.Render("✗"))
	case row.Winner != nil && isRestricted(row.Winner):
		mark, style := l.Outcome(row.Winner.Outcome())
		marks = append(marks, style.Render(mark))
	case row.Winner == nil, has(search.Hidden):
		marks = append(marks, l.Warning.Render("○"))
	case has(search.Warning):
		marks = append(marks, l.Warning.Render("!"))
	}
	if row.Overrides > 0 {
		marks = append(marks, l.Second.Render("▲"+strconv.Itoa(row.Overrides)))
	}
	if changes := l.from.compared.changesTo(row.Name); changes != nil {
		mark, style := l.Kind(changes[0].Kind)
		marks = append(marks, style.Render(mark))
	} else if has(search.Changed) {
		marks = append(marks, l.Warning.Render("≠"))
	}
	return strings.Join(marks, " ")
}

// markInWords explains the marks of a row that its page does not open with.
func markInWords(row *search.Row) string {
	switch {
	case row.Winner != nil && !isOff(row.Winner) && isRestricted(row.Winner):
		return report.Exposure(row.Winner)
	case row.Overrides > 0:
		return "▲ wins over " + strconv.Itoa(row.Overrides)
	}
	return ""
}
