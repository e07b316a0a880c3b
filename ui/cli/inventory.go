package cli

import (
	"context"
	"errors"
	"path"

	"github.com/spf13/cobra"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/compare"
	"github.com/skillscope/skillscope/loader/inventory"
	"github.com/skillscope/skillscope/ui/internal/project"
	"github.com/skillscope/skillscope/ui/internal/report"
	"github.com/skillscope/skillscope/ui/internal/term/text"
)

func (a *app) inventoryCommand() *cobra.Command {
	var format format
	cmd := &cobra.Command{
		Use:   "inventory [SOURCE...]",
		Short: "List what each skill and plugin ships, may run and may reach",
		Long: "List each skill's tools, hooks, commands that run on load, scripts, binaries, hosts, variables,\n" +
			"links that leave its folder and hidden characters. A plugin comes first, with its hooks, servers,\n" +
			"sub-agents and code. These are facts found by reading, and no verdict.",
		Example: "  skillscope inventory pack.zip\n" +
			"  skillscope inventory --json https://example.com/skills.git#v2:skills",
		ValidArgsFunction: completeFolders,
		RunE: func(cmd *cobra.Command, sources []string) error {
			return a.inventory(cmd.Context(), sources, format.isJSON())
		},
	}
	format.addTo(cmd, "print every fact as JSON")
	return cmd
}

// stock is all that an inventory has read.
type stock struct {
	plugins []pluginStock
	skills  []skillStock
	// reports has those of the plugins, and then those of the skills.
	reports []inventory.Report
	unread  []string
}

type pluginStock struct {
	inventory.Plugin
	inventory.Report
}

type skillStock struct {
	Name   string        `json:"name"`
	Path   string        `json:"path"`
	Status loader.Status `json:"status"`
	inventory.Report
	copy *loader.Copy
}

func takeStock(ctx context.Context, setup *project.Setup, snapshot *loader.Snapshot) stock {
	s := stock{plugins: []pluginStock{}, skills: []skillStock{}, unread: append([]string{}, snapshot.Unread...)}
	plugins := setup.Holders(ctx, snapshot)
	_, around := setup.Plugins()
	for _, plugin := range around {
		s.unread = append(s.unread, setup.RestOf(plugin))
	}
	for i, plugin := range plugins {
		s.reports = append(s.reports, setup.PluginInventory(ctx, snapshot, plugins, i))
		setup.Updates(ctx).Describe(&plugin)
		s.plugins = append(s.plugins, pluginStock{plugin, s.reports[i]})
	}
	// Every copy counts, since another agent may load what this one does not.
	copies := make([]*loader.Copy, len(snapshot.Copies))
	for i := range copies {
		copies[i] = &snapshot.Copies[i]
	}
	for i, found := range setup.Inventory(ctx, copies) {
		s.reports = append(s.reports, found)
		s.skills = append(s.skills, skillStock{copies[i].Name, copies[i].Path, copies[i].Status, found, copies[i]})
	}
	return s
}

func (a *app) inventory(ctx context.Context, sources []string, asJSON bool) error {
	a.manner.WholePlugins = true
	setup, err := a.openWithSources(ctx, sources)
	if err == nil {
		setup, err = setup.AsInstalled(ctx) // that has all the agent's own skills too
	}
	if err != nil {
		return err
	}
	snapshot, err := a.load(ctx, setup, setup.Library)
	if err != nil {
		return err
	}
	var s stock
	a.whileWorking("each skill's files", func() { s = takeStock(ctx, setup, snapshot) })
	isIncomplete := errors.Is(snapshot.Err(), loader.ErrIncomplete)
	if asJSON {
		printJSON(a, struct {
			Schema     int               `json:"schema"`
			Incomplete bool              `json:"incomplete"`
			Unread     []string          `json:"unread"`
			Plugins    []pluginStock     `json:"plugins"`
			Skills     []skillStock      `json:"skills"`
			Totals     []inventory.Total `json:"totals"`
		}{compare.Schema, isIncomplete, s.unread, s.plugins, s.skills, inventory.Totals(s.reports)})
	} else {
		a.printStock(setup, s)
	}
	a.noteLosses(snapshot)
	if isIncomplete {
		return snapshot.Err()
	}
	return nil
}

func (a *app) printStock(setup *project.Setup, s stock) {
	writer := a.writer(setup.Reporting)
	block := func(title, folder string, found inventory.Report) {
		if lines := writer.Inventory(found); lines != nil {
			a.print(title + "  " + writer.Muted.Render(text.Line(setup.Openable(folder))))
			a.print(append(lines, "")...)
		}
	}
	var holders []inventory.Plugin
	for _, p := range s.plugins {
		holders = append(holders, p.Plugin)
		block(writer.Title.Render(report.PluginTitle(p.Plugin)), p.Path, p.Report)
	}
	for _, skill := range s.skills {
		mark, style, word := writer.Standing(skill.copy)
		block(writer.Title.Render(report.Name(skill.Name))+"  "+style.Render(mark+" "+word),
			path.Dir(skill.Path), skill.Report)
	}
	a.print(writer.InventoryTotals(s.reports, holders, s.unread)...)
}
