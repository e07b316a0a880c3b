package ui

import (
	"context"
	"slices"

	"github.com/skillscope/skillscope/loader/compare"
	"github.com/skillscope/skillscope/loader/inventory"
	"github.com/skillscope/skillscope/ui/internal/report"
	"github.com/skillscope/skillscope/ui/internal/term/text"
	"github.com/skillscope/skillscope/ui/internal/term/widget"
)

func (s *session) pluginsKey() binding {
	return binding{
		topic: viewing, keys: []string{"P"}, label: "P", everywhere: true,
		help: "show what a plugin brings beside its skills, and what changed in that",
		when: func() bool { return len(s.lib.shown.plugins) > 0 },
		why:  "these skills come with no plugin",
		do:   anyKey(s.pickPlugin),
	}
}

func (s *session) pickPlugin() {
	var choices []choice
	for _, plugin := range s.lib.shown.plugins {
		detail := s.lib.setup.Machine.Abbreviate(plugin.Path)
		if changes := s.lib.shown.compared.changesToPlugin(plugin); changes != nil {
			detail = text.Count(len(changes), "change") + " · " + detail
		}
		choices = append(choices, choice{label: plugin.Name, detail: detail, pick: func() { s.openPlugin(plugin) }})
	}
	if len(choices) == 1 {
		choices[0].pick()
	} else {
		s.openPicker("Plugin", choices)
	}
}

// pluginPage is the overlay with one plugin's inventory, or with its changes.
type pluginPage struct {
	*session
	plugin inventory.Plugin
	// inventory is nil until the files have been read. changes is nil without --against.
	inventory, changes []string
	showsChanges       bool
	pager              widget.Pager
}

func (s *session) openPlugin(plugin inventory.Plugin) {
	page, setup, shown := &pluginPage{session: s, plugin: plugin}, s.lib.setup, s.lib.shown
	if shown.compared != nil {
		page.changes = []string{"No change was seen beside the skills" + report.Uncompared(shown.compared.Uncompared) +
			"."}
		if lines := s.Changes(shown.compared.changesToPlugin(plugin)); lines != nil {
			page.changes, page.showsChanges = lines[1:], true
		}
	}
	s.overlay = page
	writer := s.Writer
	s.runner.Run(&s.lib.finding, func(ctx context.Context) func() {
		found := setup.PluginInventory(ctx, shown.Snapshot, shown.plugins, slices.Index(shown.plugins, plugin))
		lines := append(writer.Inventory(found), "", writer.Muted.Render(text.Count(found.Files, "file")+
			" beside its skills. "+report.InventoryLimits))
		return func() { page.inventory = lines }
	})
}

// changesToPlugin is safe to call with no comparison.
func (c *comparison) changesToPlugin(plugin inventory.Plugin) (own []compare.Change) {
	if c == nil {
		return nil
	}
	for _, change := range c.Changes {
		if change.OfPlugin && change.Name == plugin.Name {
			own = append(own, change)
		}
	}
	return own
}

func (p *pluginPage) place(body widget.Rect) widget.Rect { return body }

func (p *pluginPage) hints() []hint {
	if p.changes == nil {
		return []hint{{"j k", "scroll"}, {"esc", "back"}}
	}
	return []hint{{"j k", "scroll"}, {"[ ]", "view"}, {"esc", "back"}}
}

func (p *pluginPage) keys() []binding {
	return []binding{{keys: []string{"[", "]", "tab"}, do: func(int) {
		p.showsChanges, p.pager = p.changes != nil && !p.showsChanges, widget.Pager{}
	}}}
}

func (p *pluginPage) pane() widget.Pane {
	title, lines := p.Title.Render(report.PluginTitle(p.plugin))+" ", p.inventory
	switch {
	case p.showsChanges:
		title, lines = title+p.Muted.Render(" Inventory ")+p.Badge.Render(" Diff "), p.changes
	case p.changes != nil:
		title += p.Badge.Render(" Inventory ") + p.Muted.Render(" Diff ")
	}
	if lines == nil {
		lines = []string{p.Muted.Render("Reading its files…")}
	}
	return p.pager.Pane(title, func(int) widget.Content { return widget.Lines(lines...) })
}
