package ui

import (
	"maps"
	"slices"
	"strings"

	"github.com/skillscope/skillscope/ui/internal/report"
	"github.com/skillscope/skillscope/ui/internal/term/text"
	"github.com/skillscope/skillscope/ui/internal/term/widget"
)

// help is the overlay that lists the keys and marks, and all that the view assumes.
type help struct {
	*session
	// here has the keys that work on what was selected, and table all the others.
	here, table []keyEntry
	pager       widget.Pager
}

// keyEntry is a row of the key table as people read it: once, however many screens have it.
type keyEntry struct {
	topic       topic
	label, help string
	// onlyOn names the screen, if there is just one that it works on.
	onlyOn string
}

func keyEntries(table []binding) (entries []keyEntry) {
	for _, b := range table {
		at := slices.IndexFunc(entries, func(e keyEntry) bool { return e.label == b.label && e.help == b.help })
		if at >= 0 {
			entries[at].onlyOn = ""
			continue
		}
		entry := keyEntry{topic: b.topic, label: b.label, help: b.help}
		if b.owner != nil && !b.everywhere {
			entry.onlyOn = b.owner.tab().name
		}
		entries = append(entries, entry)
	}
	return entries
}

func (m *model) toggleHelp() {
	if _, showing := m.overlay.(*help); showing {
		m.closeOverlay()
		return
	}
	m.closeOverlay()
	here := keyEntries(slices.DeleteFunc(m.keysBySelection(), func(b binding) bool {
		return b.hint == "" || b.topic == choosing
	}))
	others := slices.DeleteFunc(keyEntries(m.keyTable()), func(entry keyEntry) bool {
		return slices.ContainsFunc(here, func(e keyEntry) bool {
			return e.label == entry.label &&
				e.help == entry.help
		})
	})
	m.overlay = &help{session: m.session, here: here, table: others}
}

func (h *help) place(body widget.Rect) widget.Rect { return body }
func (h *help) keys() []binding                    { return nil }
func (h *help) hints() []hint                      { return []hint{{"j k", "scroll"}, {"esc", "back"}} }

func (h *help) pane() widget.Pane {
	return h.pager.Pane(h.Title.Render("Help"), func(int) widget.Content {
		return widget.Lines(slices.Concat(h.keyLines(), h.markLines(), h.searchLines(), h.viewLines())...)
	})
}

func helpLine(label, meaning string) string {
	const labelWidth = 16
	return text.Fit(label, labelWidth) + text.Hang + meaning
}

func (h *help) keyLines() (lines []string) {
	if len(h.here) > 0 {
		lines = h.Heading("Here, on what is selected")
	}
	for _, entry := range h.here {
		lines = append(lines, helpLine(h.Accent.Render(entry.label), entry.help))
	}
	for i, entry := range h.table {
		if i == 0 || entry.topic != h.table[i-1].topic {
			lines = append(lines, h.Heading(entry.topic.title())...)
		}
		meaning := entry.help
		if entry.onlyOn != "" {
			meaning += h.Muted.Render(" · " + entry.onlyOn)
		}
		lines = append(lines, helpLine(h.Accent.Render(entry.label), meaning))
	}
	return lines[1:]
}

func (h *help) markLines() []string {
	return append(h.Heading("Marks"),
		helpLine(h.Good.Render("✓")+" "+h.Warning.Render("?"),
			"all that bears on it was examined; something in this project was not"),
		helpLine(h.Bad.Render("✗"), "an error: the agent loses something"),
		helpLine(h.Warning.Render("!"), "a warning: it gets something other than was written"),
		helpLine(h.Warning.Render("○"), "ignored, or hidden from the model"),
		helpLine(h.Warning.Render("◐")+" "+h.Note.Render("◷"),
			"its description is cut or not sent; it is listed later"),
		helpLine(h.Second.Render("▲2 ▽"), "overrides two copies; loses to the source that is named"),
		helpLine(h.Second.Render("↑")+" "+h.Good.Render("new"),
			"a plugin with an update; in the listing for under two weeks"),
		helpLine(h.Accent.Render("● →"), "marked; set to another state, and not written yet"),
		helpLine(h.Note.Render("+ − ~"), "added, lost or changed, with --against"),
		helpLine("off ·", "switched off; a note, or on Agents a place where that agent never looks"),
		helpLine("≠ ⇅ ≈", "not what was sent or cached; a trial order; an estimate"),
		helpLine(h.Accent.Render("▁▃▇▂"), "uses over the last 30 days, from the agent's logs"),
		helpLine("█░ ▒", "the budget: what each kind of skill takes, free; over it"),
		helpLine("1/3", "the first of the project's three agents; < and > show the others"),
		helpLine("never ? other",
			"last use: surely none; too little is known; only in other projects"))
}

func (h *help) searchLines() []string {
	return append(h.Heading("Search"),
		helpLine(h.Accent.Render("plain words"), "a request: ranks the skills, as "+report.Estimate),
		helpLine(h.Accent.Render("is:dropped"),
			"also active, shadowed, ignored, error, warning, hidden, off, new, outdated and changed"),
		helpLine(h.Accent.Render("is:unused"),
			"no use is on record; is:rival groups copies and rivals; is:planned is what you are trying"),
		helpLine(h.Accent.Render("source:LABEL"), "names with a copy in that source"),
		helpLine(h.Accent.Render("in:body WORDS"), "search within the files"))
}

func (h *help) viewLines() []string {
	const mostStale = 200
	if !h.loaded() {
		return slices.Concat(h.Heading("This view"), h.notices())
	}
	lines := slices.Concat(h.Heading("This view"), h.Preview(h.lib.shown.Snapshot), h.notices())
	if shown := h.lib.shown; len(shown.Unexamined) > len(shown.Unread) {
		limits := strings.Join(shown.Unexamined[len(shown.Unread):], "; ")
		lines = append(lines, h.Field("never read", h.Muted.Render("in any project of this agent: "+limits)))
	}
	stale := h.lib.shown.stale
	names := slices.Sorted(maps.Keys(stale))
	for _, name := range names[:min(len(names), mostStale)] {
		lines = append(lines, h.Stale(name+": "+stale[name]))
	}
	return lines
}
