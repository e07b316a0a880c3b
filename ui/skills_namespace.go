package ui

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/ui/internal/project"
	"github.com/skillscope/skillscope/ui/internal/report"
	"github.com/skillscope/skillscope/ui/internal/term/text"
	"github.com/skillscope/skillscope/ui/internal/term/widget"
)

// namespacePage is the page of a heading: what the group is, ships, runs and costs, and what its update brings.
type namespacePage struct {
	*session
	about project.Origin
	pager widget.Pager
}

// refresh takes the heading that the cursor is on, or nil.
func (p *namespacePage) refresh(s *section) {
	if s == nil {
		return
	}
	if s.Origin != p.about {
		p.about, p.pager = s.Origin, widget.Pager{}
	}
	if s.Plugin != nil {
		p.lib.inspectPlugins()
	}
}

func (p *namespacePage) pane(s *section, size sizes) widget.Pane {
	title := p.Title.Render(report.NamespaceTitle(s.Namespace, size.of.Agent)) + " " +
		p.Second.Render(report.PluginVersions(s.Plugin, size.of.updates))
	return p.pager.Pane(strings.TrimSpace(title), func(width int) widget.Content {
		lines := slices.Concat(p.summary(s, size), p.update(s.Plugin), p.ships(s.Plugin), p.largest(s, size, width))
		return widget.Lines(lines...)
	})
}

var whatItIs = map[project.OriginKind]string{
	project.FromProject: "The skills in this project's own folders.",
	project.FromUser:    "Your own skills, which every project gets.",
	project.FromSource:  "The skills of one source.",
	project.FromPack:    "Installed with npx skills, whose update undoes any edit.",
	project.FromPlugin:  "A plugin.",
	project.FromAccount: "The skills of the account that you are signed in to.",
	project.FromAgent:   "The skills that come with the agent. They count towards the budget.",
}

func (p *namespacePage) summary(s *section, size sizes) []string {
	about, count := whatItIs[s.Kind], text.Count(s.skills, "skill")
	if s.Plugin != nil {
		about = cmp.Or(text.Brief(s.Plugin.Description, 600), about)
	}
	lines := []string{about, ""}
	if s.Plugin != nil && s.Plugin.IsOff {
		lines = append(lines, p.Field("state", "off, so nothing of it is listed or runs"))
	}
	if s.Kind == project.FromAgent && size.of.Bundled != nil {
		var names []string
		for _, skill := range size.of.Bundled {
			names = append(names, skill.Name)
		}
		count = text.Brief(strings.Join(names, ", "), 2000)
	}
	lines = append(lines, p.Field("has", count))
	if s.size > 0 {
		cost := text.Number(s.size) + " " + size.Unit
		if size.Limit > 0 {
			cost += p.Muted.Render(fmt.Sprintf(", %.0f%% of the budget", 100*float64(s.size)/float64(size.Limit)))
		}
		lines = append(lines, p.Field("costs", cost))
	}
	if tally := size.of.tally; tally.IsKnown() && (s.Members != nil || s.Plugin != nil) {
		lines = append(lines,
			p.Field("use", report.UseInWords(s.Use)+p.Muted.Render(" ("+report.Period(tally.History)+")")))
	}
	if s.Plugin != nil {
		lines = append(lines, p.Field("path", p.Path(s.Plugin.Root)))
	}
	for i, c := range s.overridden {
		if i == 0 {
			lines = append(lines, p.Heading("Overridden")...)
		}
		lines = append(lines, p.Second.Render("▽ ")+text.Hang+report.Name(c.Name)+
			p.Muted.Render(" loses to "+report.Name(size.of.Place(c.ShadowedBy))))
	}
	return lines
}

func (p *namespacePage) update(plugin *loader.Plugin) []string {
	update := p.lib.shown.updates.Of(plugin)
	if update == nil {
		return nil
	}
	return slices.Concat(p.Heading("Its update"), p.updateSummary(update))
}

func (p *namespacePage) ships(plugin *loader.Plugin) []string {
	if plugin == nil {
		return nil
	}
	lines := []string{p.Muted.Render("Reading its files…")}
	if facts := p.lib.factsOf(plugin); facts != nil {
		lines = p.Inventory(facts.Report)
	}
	if lines == nil {
		lines = []string{p.Muted.Render("No hook, server, sub-agent or code was found beside its skills.")}
	}
	return append(p.Heading("What it ships and runs"), lines...)
}

func (p *namespacePage) largest(s *section, size sizes, width int) []string {
	if s.largest == nil {
		return nil
	}
	return append(p.Heading("Largest, in "+size.Unit), p.Bars(s.largest, s.size, width)...)
}
