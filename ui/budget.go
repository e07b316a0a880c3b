package ui

import (
	"context"
	"strings"

	"charm.land/lipgloss/v2"

	"github.com/skillscope/skillscope/ui/internal/project"
	"github.com/skillscope/skillscope/ui/internal/switches"
	"github.com/skillscope/skillscope/ui/internal/term/text"
)

// budgetPart is what one kind of namespace takes of the budget.
type budgetPart struct {
	kind project.OriginKind
	// short stands in for the name where that does not fit.
	name, short string
	size        int
}

// budgetParts are in the order of the bar. The plugins come last, since what is over the budget is drawn across the
// end, and they are usually the largest.
var budgetParts = []budgetPart{
	{kind: project.FromAgent, name: "built-in", short: "own"},
	{kind: project.FromProject, name: "project", short: "proj"},
	{kind: project.FromUser, name: "personal", short: "you"},
	{kind: project.FromSource, name: "skills"},
	{kind: project.FromPack, name: "packs", short: "pack"},
	{kind: project.FromAccount, name: "account", short: "acct"},
	{kind: project.FromPlugin, name: "plugins", short: "plug"},
}

func (l *library) measureParts() {
	size := l.sizes()
	if size == l.measured || !size.isKnown || size.Limit == 0 {
		return
	}
	l.measured = size
	l.runner.Run(&l.measuring, func(context.Context) func() {
		byKind := map[project.OriginKind]int{}
		var parts []budgetPart
		for _, n := range size.of.namespaces.All {
			byKind[n.Kind] += size.ofNamespace(n)
		}
		for _, part := range budgetParts {
			part.size = byKind[part.kind]
			if part.size > 0 {
				parts = append(parts, part)
			}
		}
		return func() { l.parts = parts }
	})
}

// budgetBar is "" where the screen has none, or the agent no budget.
func (s *session) budgetBar() string {
	if !s.loaded() || !s.front.tab().showsBudget || !s.lib.shown.complete || s.lib.sizes().Limit == 0 {
		return ""
	}
	shown, gauge := s.lib.shown, s.lib.sizes().Gauge
	figures := " " + s.Strong.Render(text.Number(gauge.Needed)) + " of " + text.Number(gauge.Limit) + " " + gauge.Unit
	if excess := gauge.Excess(); excess > 0 {
		figures += s.Bad.Render(" ✗ " + text.Number(excess) + " over")
	}
	if shown.trial != nil && shown.Budget != nil && shown.Budget.Limit == gauge.Limit &&
		shown.trial.Base.Budget.Needed != gauge.Needed {
		figures += s.Muted.Render(" (was " + text.Number(shown.trial.Base.Budget.Needed) + ")")
	} else if gauge.Excess() > 0 && s.lib.setup.Library.Plan.Switches != nil && s.width >= twoPanesFrom {
		figures += s.Muted.Render(" · F plans a cut")
	}
	const label = "Budget "
	return s.Muted.Render(label) + s.drawParts(gauge, max(s.width-2-len(label)-text.Width(figures), 8)) + figures
}

// drawParts draws each part to scale, with its name in it, and then what is free or over.
func (s *session) drawParts(gauge switches.Gauge, cells int) string {
	styles := [...]lipgloss.Style{
		project.FromAgent: s.Muted, project.FromProject: s.Good, project.FromUser: s.Second, project.FromSource: s.Good,
		project.FromPack: s.Note, project.FromAccount: s.Second, project.FromPlugin: s.Accent.Bold(false),
	}
	scale := func(size int) int { return size * cells / max(gauge.Needed, gauge.Limit) }
	end, rest := scale(gauge.Needed), s.Border.Render(strings.Repeat("░", cells-scale(gauge.Needed)))
	if gauge.Excess() > 0 {
		end = min(scale(gauge.Limit), cells-1)
		rest = s.Bad.Render(strings.Repeat("▒", cells-end))
	}
	var bar strings.Builder
	drawn, sum, parts := 0, 0, s.lib.parts
	for i, part := range parts {
		sum += part.size
		width := min(scale(sum), end) - drawn
		if i == len(parts)-1 {
			width = end - drawn
		}
		if width <= 0 {
			continue
		}
		// The last cell is a little short, which parts it from the next without colour.
		style, name := styles[part.kind], ""
		for _, label := range []string{part.short, part.name} {
			if len(label) < width {
				name = label
			}
		}
		bar.WriteString(style.Reverse(true).Render(name) + style.Render(strings.Repeat("█", width-1-len(name))+"▉"))
		drawn += width
	}
	return bar.String() + s.Muted.Render(strings.Repeat("█", end-drawn)) + rest
}
