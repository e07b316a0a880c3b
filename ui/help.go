package ui

import (
	"maps"
	"slices"

	"github.com/skillscope/skillscope/ui/internal/text"
)

func (m *model) toggleHelp() {
	if m.help == nil {
		m.help = &pager{}
	} else {
		m.help = nil
	}
}

func (m *model) helpPane() pane {
	return m.help.pane(m.Title.Render("Help"), func(int) content {
		const labelWidth = 16
		entry := func(label, help string) string { return text.Fit(label, labelWidth) + text.Hang + help }
		lines := []string{m.Title.Render("Keys")}
		for _, b := range bindings() {
			where := ""
			if len(b.on) == 1 {
				where = m.Muted.Render(" · " + []string{"Skills", "Layers", "Prompt"}[b.on[0]])
			}
			lines = append(lines, entry(m.Accent.Render(b.label), b.help+where))
		}
		lines = append(append(lines, m.Heading("Marks")...),
			entry(m.Bad.Render("✗"), "an error: the agent loses something"), entry(m.Warning.Render("!"), "a warning: it gets something other than was written"),
			entry(m.Warning.Render("○"), "ignored, or hidden from the model"), entry(m.Second.Render("▲2 ▽"), "overrides two copies; is shadowed"),
			entry(m.Note.Render("+ ~"), "added or changed, with --against"))
		lines = append(append(lines, m.Heading("Search")...),
			entry(m.Accent.Render("is:dropped"), "also active, shadowed, ignored, error, warning, hidden and changed"),
			entry(m.Accent.Render("source:LABEL"), "names with a copy in that source"), entry(m.Accent.Render("in:body WORDS"), "search within the files"))
		lines = append(append(append(lines, m.Heading("This view")...), m.Preview()...), m.allNotices()...)
		if m.shown != nil {
			names := slices.Sorted(maps.Keys(m.shown.stale))
			for _, name := range names[:min(len(names), 200)] {
				lines = append(lines, m.Stale(name+": "+m.shown.stale[name]))
			}
		}
		return linesOf(lines)
	})
}
