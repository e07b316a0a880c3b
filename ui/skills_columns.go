package ui

import (
	"cmp"
	"strconv"
	"strings"

	"charm.land/lipgloss/v2"

	"github.com/skillscope/skillscope/loader/usage"
	"github.com/skillscope/skillscope/ui/internal/explain"
	"github.com/skillscope/skillscope/ui/internal/report"
	"github.com/skillscope/skillscope/ui/internal/term/text"
	"github.com/skillscope/skillscope/ui/internal/term/widget"
)

// listColumns has the width of each column of the Skills list. One that is left out has 0.
type listColumns struct {
	width                            int
	name, state, description, source int
	use                              useColumns
	sizeHeading                      string
}

// listCells are the styled texts of one row.
type listCells struct {
	// briefState stands in for state where the name leaves little room.
	name, state, briefState, description, source, size string
	useCells
}

// newColumns serves the names first. What is left goes to the source, the trend and the description, in that order.
func (l *skillList) newColumns(width int) listColumns {
	const roomyName, leastDescription = 32, 18
	c := listColumns{width: width, state: len("x personal"), sizeHeading: l.requested.heading()}
	name := l.from.longestName
	if l.sections != nil {
		name = l.from.longestOwnName + 2
	} else if l.lib.wishes.Len() == 0 {
		c.state = len("x ignored")
	}
	name = min(max(name, len("Skill")), roomyName) + l.signWidth() + 1
	if l.from.tally.IsKnown() || l.lib.logProgress() != "" {
		c.use = useColumns{hasCount: true, hasLast: width >= 50}
	}
	room := width - widget.Gutter - name - c.state - c.use.width() - sizeWidth
	if source := min(max(longestLabel(l.from.Snapshot), len("From")), 20, room-1); l.sections == nil &&
		l.from.filledSources > 1 && source >= len("From") {
		c.source, room = source+1, room-source-1
	}
	if c.use.hasLast && room >= trendWidth {
		c.use.hasTrend, room = true, room-trendWidth
	}
	// A few long names may reach into the column of states, until there is room for them and for descriptions.
	if more := min(l.from.longestOwnName+3-name, 12); more > 0 && room > leastDescription+more {
		name, room = name+more, room-more
	}
	if room > leastDescription {
		c.description, room = room, 0
	}
	c.name = max(name+room, 1)
	return c
}

// headings has the progress of the logs in place of "Used", while they are read.
func (c listColumns) headings(progress string) string {
	return c.draw(listCells{
		name: "Skill", state: "State", description: "Description", source: "From", size: c.sizeHeading,
		useCells: useCells{"Trend", cmp.Or(progress, "Used"), "Last"},
	})
}

func (c listColumns) draw(cells listCells) string {
	both := c.name + c.state
	name := cells.name + strings.Repeat(" ", max(c.name-text.Width(cells.name), 1))
	if text.Width(name+cells.state) > both {
		cells.state = cells.briefState
	}
	line := text.Fit(name+cells.state, both)
	if text.Width(name+cells.state) > both && cells.state != "" {
		line = text.Spread(cells.name, " "+cells.state, both)
	} else if cells.state == "" {
		line = text.Fit(cells.name, both)
	}
	if c.description > 0 {
		line += " " + text.Fit(cells.description, c.description-1)
	}
	if c.source > 0 {
		line += " " + text.Fit(cells.source, c.source-1)
	}
	return line + c.use.draw(cells.useCells) + text.Right(cells.size, sizeWidth)
}

// useColumns are those on use that there is room for.
type useColumns struct{ hasTrend, hasCount, hasLast bool }

type useCells struct{ trend, count, last string }

const trendWidth, countWidth = len(" Trend"), len(" Used")

func (c useColumns) width() int { return text.Width(c.draw(useCells{})) }

func (c useColumns) draw(cells useCells) (line string) {
	if c.hasTrend {
		line += " " + text.Fit(cells.trend, trendWidth-1)
	}
	if c.hasCount {
		line += text.Right(cells.count, countWidth)
	}
	if c.hasLast {
		line += text.Right(cells.last, report.LastUseWidth+1)
	}
	return line
}

// useCells takes the style for "never".
func (s *session) useCells(use explain.Use, tally *usage.Tally, never lipgloss.Style) useCells {
	last := report.LastUseOfAll(use, tally.Scope.Now)
	switch {
	case use.Uses() > 0:
		return useCells{s.Accent.Bold(false).Render(report.Trend(use.Skill)), strconv.Itoa(use.Uses()), last}
	case use.IsNeverUsed:
		return useCells{"", s.Muted.Render("0"), never.Render(last)}
	}
	return useCells{"", s.Muted.Render("0"), s.Muted.Render(last)}
}
