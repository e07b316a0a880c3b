package ui

import (
	"context"
	"slices"
	"strings"

	"github.com/skillscope/skillscope/ui/internal/report"
	"github.com/skillscope/skillscope/ui/internal/text"
)

// promptView is the Prompt screen.
type promptView struct {
	pager, diff, cost pager
	// line is the cursor.
	line int
	// plain shows the text where there is a diff to show.
	plain bool

	query string
	// matches are the lines that hold the query.
	matches   []int
	searching lane
}

// gutter is the room for the mark beside each row.
const gutter = 2

// replace keeps the cursor on its skill when the prompt changes.
func (p *promptView) replace(old, now *tally) {
	line := p.line
	if old != nil && old.entryAt(line) != nil {
		entry := old.entryAt(line)
		if first, listed := now.lineOf(entry.Skill.Name); listed {
			line += first - old.lines.At(entry.Start)
		}
	}
	line = max(min(line, now.lines.Len()-1), 0)
	p.pager.top, p.line, p.matches = max(p.pager.top+line-p.line, 0), line, nil
}

func (m *model) promptContent() content {
	t, words := m.shown, []string{strings.ToLower(m.prompt.query)}
	return content{t.lines.Len(), func(i int) string {
		line, offset := m.highlight(text.Safe(t.lines.Piece(i)), words), t.lines.Offset(i)
		entry := t.entryAt(i)
		switch warnings := t.section.Warnings; {
		case offset >= warnings.Start && offset < warnings.End:
			return text.Under(m.Warning, line)
		case entry == nil && strings.HasPrefix(line, "#"):
			return text.Under(m.Title, line)
		case entry == nil:
			return line
		case offset > entry.Start && strings.HasPrefix(line, "  "):
			return text.Under(m.Muted, line)
		}
		if name, rest, found := strings.Cut(line, ": "); found && offset == entry.Start && strings.HasPrefix(name, "- ") && !strings.Contains(name, "\x1b") {
			return "- " + text.Hang + m.Second.Bold(true).Render(name[2:]) + ": " + rest
		}
		return line
	}}
}

func (m *model) promptRoom() size {
	in := m.rects()[0].inside()
	return size{max(in.width-gutter, 1), in.height}
}

func (m *model) openPromptAt(name string) {
	if line, listed := m.shown.lineOf(name); listed {
		m.jumpInPrompt(line)
	} else if name != "" {
		m.message = m.Muted.Render(report.Name(name) + " is not in the prompt")
	}
}

func (m *model) jumpInPrompt(line int) {
	m.prompt.line = line
	m.prompt.pager.jump(m.promptContent(), line, m.promptRoom())
}

func (m *model) searchPrompt(jump bool) {
	t, query := m.shown, strings.ToLower(m.prompt.query)
	if query == "" {
		m.prompt.searching.stop()
		m.prompt.matches = nil
		return
	}
	m.run(&m.prompt.searching, func(ctx context.Context) outcome {
		var matches []int
		for i := 0; i < t.lines.Len() && ctx.Err() == nil; i++ {
			if strings.Contains(strings.ToLower(t.lines.Piece(i)), query) {
				matches = append(matches, i)
			}
		}
		return func(m *model) {
			if m.prompt.matches = matches; jump {
				m.nextPromptMatch(0)
			}
		}
	})
}

// nextPromptMatch goes to the match after or before the cursor. With direction 0, one at the cursor will do.
func (m *model) nextPromptMatch(direction int) {
	p := &m.prompt
	if len(p.matches) == 0 || m.screen != promptScreen {
		return
	}
	at, onOne := slices.BinarySearch(p.matches, p.line)
	if onOne || direction < 0 {
		at += direction
	}
	p.plain = true
	m.jumpInPrompt(p.matches[(at+len(p.matches))%len(p.matches)])
}

func (m *model) promptPane() pane {
	p, t := &m.prompt, m.shown
	if t.diff != nil && !p.plain {
		return m.diffPane()
	}
	title := m.Title.Render("Prompt")
	if t.Agent.Listing.Budget > 0 {
		title += m.Warning.Render(" an estimate")
	}
	if p.query != "" {
		title += " " + m.Accent.Render("/") + " " + text.Line(p.query) + m.Muted.Render(" on "+text.Count(len(p.matches), "line"))
	}
	shown := m.promptContent()
	built := pane{title: title, draw: func(size) ([]string, string) { return m.drawPrompt(shown) },
		move: func(delta int, _ size) { m.moveInPrompt(shown, delta) }, wheel: func(delta int, _ size) { m.scrollPrompt(shown, delta) }}
	if entry := t.entryAt(p.line); entry != nil {
		built.enter = func() { m.openSkill(entry.Skill, readView, 0) }
	}
	built.click = func(_, y int, _ size) {
		if _, lines := p.pager.view(shown, m.promptRoom()); y >= 0 && y < len(lines) {
			if entry := t.entryAt(lines[y]); entry != nil && entry == t.entryAt(p.line) {
				built.enter()
			}
			p.line = lines[y]
			m.followPromptCursor()
		}
	}
	return built
}

func (m *model) drawPrompt(shown content) ([]string, string) {
	p, t, in := &m.prompt, m.shown, m.promptRoom()
	if shown.count == 0 {
		return []string{m.Muted.Render("With no skills, this agent adds nothing to its prompt.")}, ""
	}
	rows, lines := p.pager.view(shown, in)
	current := t.entryAt(p.line)
	for y, line := range lines {
		switch offset := t.lines.Offset(line); {
		case line == p.line && (y == 0 || lines[y-1] != line):
			rows[y] = m.row(rows[y], true, in.width+gutter)
		case line == p.line || current != nil && t.entryAt(line) == current:
			rows[y] = text.Under(m.Selected, m.Accent.Render("▎")+" "+text.Fit(rows[y], in.width))
		case offset >= t.section.Warnings.Start && offset < t.section.Warnings.End:
			rows[y] = m.Warning.Render("!") + " " + rows[y]
		default:
			rows[y] = "  " + rows[y]
		}
	}
	note := p.pager.progress(shown, lines)
	if current != nil && m.cost != nil {
		note = strings.TrimSuffix(text.Brief(t.Place(current.Skill), 200)+" · "+report.Tokens(m.cost.BySkill[current.Skill.Skill])+" · "+note, " · ")
	}
	return rows, note
}

func (m *model) moveInPrompt(shown content, delta int) {
	p, in := &m.prompt, m.promptRoom()
	if shown.count == 0 {
		return
	}
	// A step within a line that is taller than the pane scrolls through it.
	within := delta == 1 && endingAt(shown, p.line, in).after(p.pager) || delta == -1 && p.pager.top == p.line && p.pager.row > 0
	if within || delta != 1 && delta != -1 && delta < farthest && delta > -farthest {
		m.scrollPrompt(shown, delta)
		return
	}
	p.line = max(min(p.line+delta, shown.count-1), 0)
	p.pager.reveal(shown, p.line, in)
	m.followPromptCursor()
}

// scrollPrompt takes the cursor along where it would leave the view.
func (m *model) scrollPrompt(shown content, delta int) {
	p := &m.prompt
	p.pager.scroll(shown, delta, m.promptRoom())
	if _, lines := p.pager.view(shown, m.promptRoom()); lines != nil {
		p.line = max(min(p.line, lines[len(lines)-1]), lines[0])
	}
	m.followPromptCursor()
}

// followPromptCursor selects on the Skills screen the skill that wrote the cursor's line.
func (m *model) followPromptCursor() {
	if entry := m.shown.entryAt(m.prompt.line); entry != nil && m.skills.typed == "" && m.skills.from == m.shown {
		m.skills.selected = entry.Skill.Name
		m.skills.fill(m.shown, m.skills.query, m.skills.hits, "")
	}
}

func (m *model) diffPane() pane {
	t := m.shown
	return m.prompt.diff.pane(m.Title.Render("Prompt")+m.Muted.Render(" against "+text.Line(m.Workspace.Options.Against)), func(int) content {
		const mostListed = 200
		above := []string{m.Muted.Render("The prompt is the same. d shows it.")}
		if t.diff.Unified != "" {
			above = []string{m.Muted.Render("d shows the whole text.")}
		}
		above = append(append(above, m.Changes(t.diff.Changes[:min(len(t.diff.Changes), mostListed)])...), "")
		return linesOf(above).then(content{t.diffLines.Len(), func(i int) string { return m.DiffLine(t.diffLines.Piece(i)) }})
	})
}

func (m *model) costPane() pane {
	return m.prompt.cost.pane(m.Title.Render("Cost"), func(width int) content {
		if m.cost == nil {
			return linesOf(append(m.Preview(), m.Field("total", m.Muted.Render("counting…"))))
		}
		return linesOf(append(m.Preview(), m.Cost(m.cost, m.shown.Snapshot, len(m.cost.Largest), width)...))
	})
}
