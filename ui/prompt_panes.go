package ui

import (
	"slices"
	"strings"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/ui/internal/project/config"
	"github.com/skillscope/skillscope/ui/internal/report"
	"github.com/skillscope/skillscope/ui/internal/term/text"
	"github.com/skillscope/skillscope/ui/internal/term/widget"
)

func (s *promptScreen) content() widget.Content {
	return widget.Content{Count: s.from.lines.Len(), Line: s.styleLine}
}

func (s *promptScreen) styleLine(i int) string {
	line := s.highlight(text.Safe(s.from.lines.Piece(i)), []string{strings.ToLower(s.query.typed)})
	entry, offset := s.from.entryAt(i), s.from.lines.Offset(i)
	switch {
	case s.from.isWarning(i):
		return text.Under(s.Warning, line)
	case entry == nil && strings.HasPrefix(line, "#"):
		return text.Under(s.Title, line)
	case entry == nil:
		return line
	case offset > entry.Start && strings.HasPrefix(line, "  "):
		return text.Under(s.Muted, line)
	case offset == entry.Start:
		return s.styleName(line)
	}
	return line
}

// styleName brings out the name in "- name: description", unless a match is highlighted in it.
func (s *promptScreen) styleName(line string) string {
	item, isItem := strings.CutPrefix(line, "- ")
	name, rest, isNamed := strings.Cut(item, ": ")
	if !isItem || !isNamed || strings.Contains(name, "\x1b") {
		return line
	}
	return "- " + text.Hang + s.Second.Bold(true).Render(name) + ": " + rest
}

func (s *promptScreen) textPane() widget.Pane {
	title := s.Title.Render("Prompt")
	if s.from.Agent.Trust == loader.Modelled {
		title += s.Warning.Render(" an estimate")
	} else if count := len(s.from.Bundled); count > 0 {
		title += s.Muted.Render(" without " + text.Count(count, "bundled skill"))
	}
	if s.query.typed != "" {
		title += s.query.caption(s.Theme) + s.Muted.Render(" on "+text.Count(len(s.matches), "line"))
	}
	pane := widget.Pane{Title: title, Draw: s.drawText, Move: s.move, Wheel: s.scroll, Click: s.click}
	if entry := s.from.entryAt(s.line); entry != nil {
		pane.Enter = func() { s.openSkill(entry.Skill, readView, 0) }
	}
	return pane
}

func (s *promptScreen) drawText(widget.Size) (rows []string, note string) {
	content, in := s.content(), s.room()
	if content.Count == 0 {
		return []string{s.Muted.Render("None of these skills is in the prompt.")}, ""
	}
	rows, lines := s.textPager.View(content, in)
	current := s.from.entryAt(s.line)
	for y, line := range lines {
		startsLine := y == 0 || lines[y-1] != line
		switch {
		case line == s.line && startsLine:
			rows[y] = s.row(rows[y], true, in.Width+widget.Gutter)
		case line == s.line, current != nil && s.from.entryAt(line) == current:
			rows[y] = text.Under(s.Selected, s.Accent.Render("▎")+" "+text.Fit(rows[y], in.Width))
		case s.from.isWarning(line):
			rows[y] = s.Warning.Render("!") + " " + rows[y]
		default:
			rows[y] = "  " + rows[y]
		}
	}
	var notes []string
	if current != nil && s.lib.cost != nil {
		c := current.Skill
		notes = append(notes, text.Brief(s.from.Place(c), 200), report.Tokens(s.lib.cost.BySkill[c.Skill]))
	}
	if progress := s.textPager.Progress(content, lines); progress != "" {
		notes = append(notes, progress)
	}
	return rows, strings.Join(notes, " · ")
}

func (s *promptScreen) diffPane() widget.Pane {
	const mostListed = 200
	diff, lines := s.from.compared.Diff, s.from.compared.lines
	title := s.Title.Render("Prompt") +
		s.Muted.Render(" against "+text.Line(config.Redact(s.lib.setup.Settings.Typed.Against)))
	return s.diffPager.Pane(title, func(int) widget.Content {
		lead := "d shows the whole text"
		if diff.Unified == "" {
			lead = "The prompt is the same, and d shows it"
		}
		listed := slices.Clone(diff.Changes[:min(len(diff.Changes), mostListed)])
		for i := range listed {
			listed[i].Lines = "" // each skill's Diff view has them
		}
		changes := s.Changes(listed)
		if review := s.from.compared.review; review != nil {
			changes = append(s.Review(review), changes...)
		}
		above := slices.Concat([]string{s.Muted.Render(lead + report.Uncompared(diff.Uncompared))}, changes,
			[]string{""})
		unified := widget.Content{Count: lines.Len(), Line: func(i int) string { return s.DiffLine(lines.Piece(i)) }}
		return widget.Lines(above...).Then(unified)
	})
}

func (s *promptScreen) costPane() widget.Pane {
	return s.costPager.Pane(s.Title.Render("Cost"), func(width int) widget.Content {
		cost := s.lib.cost
		if cost == nil {
			return widget.Lines(s.Field("total", s.Muted.Render("counting…")))
		}
		return widget.Lines(slices.Concat(s.Total(cost, s.from.Snapshot), s.Unused(s.lib.unused),
			[]string{s.Field("", s.Muted.Render("? shows what this assumes"))},
			s.Shares(cost, s.advice, s.from.Snapshot, report.PluginRemarks(s.from.namespaces, s.from.updates,
				s.from.tally),
				len(cost.Largest), width))...)
	})
}
