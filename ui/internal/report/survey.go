package report

import (
	"errors"
	"strconv"
	"strings"

	"charm.land/lipgloss/v2"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/matrix"
	"github.com/skillscope/skillscope/ui/internal/project"
	"github.com/skillscope/skillscope/ui/internal/term/text"
)

// Outcome returns the mark and style of one.
func (w Writer) Outcome(outcome loader.Outcome) (string, lipgloss.Style) {
	switch outcome {
	case loader.Listed:
		return "✓", w.Good
	case loader.Shortened, loader.NameOnly:
		return "◐", w.Warning
	case loader.Later:
		return "◷", w.Note
	case loader.Hidden:
		return "○", w.Warning
	case loader.Overridden:
		return "▽", w.Second
	case loader.Rejected:
		return "✗", w.Bad
	}
	return "·", w.Muted
}

// CellWidth is the room that the longest cell needs.
const CellWidth = len("x shadowed")

// Cell is all that the look of one depends on.
type Cell struct {
	outcome loader.Outcome
	word    string
	tokens  int
}

// CellOf has the tokens, and a word unless the skill is simply listed or never looked at.
func CellOf(of matrix.Cell) Cell {
	cell := Cell{outcome: of.Copy.Outcome(), tokens: of.Tokens}
	switch {
	case cell.outcome == loader.Listed && of.Copy.Race():
		cell.word = "race"
	case cell.outcome == loader.Shortened:
		cell.word = "cut"
	case cell.outcome == loader.NameOnly:
		cell.word = "name"
	case cell.outcome == loader.Hidden && of.Copy.Restriction().OverBudget:
		cell.word = "no room"
	case cell.outcome != loader.Listed && cell.outcome != loader.NotFound:
		cell.word = string(cell.outcome)
	}
	return cell
}

// Cell draws one.
func (w Writer) Cell(cell Cell) string {
	mark, style := w.Outcome(cell.outcome)
	if cell.tokens > 0 {
		mark += " " + strconv.Itoa(cell.tokens)
	}
	if cell.word != "" {
		mark += " " + cell.word
	}
	return style.Render(mark)
}

// ColumnHead is an agent's name, its release, its tokens, and its share of any budget. Err is the snapshot's.
func (w Writer) ColumnHead(column matrix.Column, err error) [4]string {
	head := [4]string{
		w.Strong.Render(Name(column.Title())), w.Muted.Render(column.Agent.Version),
		"≈" + text.Number(column.Tokens), w.Muted.Render("none"),
	}
	switch column.Agent.Trust {
	case loader.Modelled:
		head[1] = w.Warning.Render("modelled")
	case loader.Unverified:
		head[1] = w.Warning.Render(column.Agent.Version + "?")
	}
	if column.Profile != "" {
		head[1] = w.Muted.Render(column.Agent.Name)
	}
	if b := column.Budget; b != nil {
		share := text.Number((b.Needed*100+b.Limit-1)/b.Limit) + "%"
		head[3] = w.Good.Render("✓ " + share)
		if b.IsExceeded() {
			head[3] = w.Bad.Render("✗ " + share)
		}
	}
	if errors.Is(err, loader.ErrIncomplete) {
		head[2] = w.Bad.Render("incomplete")
	} else if err != nil {
		head[2] = w.Bad.Render("✗ fails")
	}
	return head
}

// HeadLabels name the lines of a ColumnHead.
var HeadLabels = [4]string{"Skill", "", "tokens", "budget needed"}

// ColumnWidth is the room that a column takes, with the gap after it.
func ColumnWidth(column matrix.Column) int {
	return max(min(text.Width(column.Title()), 24), len(column.Agent.Name), CellWidth) + 2
}

// Legend explains the cells.
func (w Writer) Legend() string {
	var parts []string
	for _, item := range []struct {
		outcome loader.Outcome
		meaning string
	}{
		{loader.Listed, "listed, with its tokens"}, {loader.NameOnly, "description cut or not sent"},
		{loader.Later, "listed later"}, {loader.NotFound, "never looks there"},
	} {
		mark, style := w.Outcome(item.outcome)
		parts = append(parts, style.Render(mark)+" "+w.Muted.Render(item.meaning))
	}
	return strings.Join(parts, "   ")
}

// CellCause says what some agents do with a row, why, and what to do about it.
func (w Writer) CellCause(agents []string, outcome loader.Outcome, cause project.Cause) []string {
	mark, style := w.Outcome(outcome)
	line := style.Render(mark) + " " + text.Hang + w.Strong.Render(strings.Join(agents, ", ")) + " " +
		style.Render(verb(outcome, len(agents)))
	if cause.Message != "" {
		line += ": " + text.Brief(cause.Message, longestValue)
	}
	return append([]string{line}, w.placeAndFix(cause)...)
}

// placeAndFix are the lines below a cause.
func (w Writer) placeAndFix(cause project.Cause) (lines []string) {
	if cause.Path != "" {
		place := strings.TrimSuffix(Position(w.Path(cause.Path), &loader.Finding{Line: cause.Line}), ":")
		lines = append(lines, "  "+w.Muted.Render("at ")+" "+text.Hang+text.Line(place))
	}
	if cause.Fix != "" {
		lines = append(lines, w.fix(cause.Fix)...)
	}
	return lines
}

func verb(outcome loader.Outcome, agents int) string {
	phrase := "never look% there"
	switch outcome {
	case loader.Listed:
		phrase = "list% it"
	case loader.Shortened:
		phrase = "shorten% it"
	case loader.NameOnly:
		phrase = "list% only its name"
	case loader.Later:
		phrase = "list% it later"
	case loader.Hidden:
		phrase = "hide% it"
	case loader.Overridden:
		phrase = "shadow% it"
	case loader.Rejected:
		phrase = "drop% it"
	}
	if agents > 1 {
		return strings.Replace(phrase, "%", "", 1)
	}
	return strings.Replace(phrase, "%", "s", 1)
}

// Unexamined is the clause that follows an all-clear, or "" if nothing that bears on it was left out.
func Unexamined(phrases []string) string {
	if len(phrases) == 0 {
		return ""
	}
	return "not examined: " + text.Brief(strings.Join(phrases, "; "), longestValue)
}
