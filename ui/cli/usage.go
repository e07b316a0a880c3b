package cli

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/compare"
	"github.com/skillscope/skillscope/loader/usage"
	"github.com/skillscope/skillscope/prompt/tokens"
	"github.com/skillscope/skillscope/ui/internal/agentlog"
	"github.com/skillscope/skillscope/ui/internal/explain"
	"github.com/skillscope/skillscope/ui/internal/project"
	"github.com/skillscope/skillscope/ui/internal/report"
	"github.com/skillscope/skillscope/ui/internal/term/text"
)

type usageFlags struct {
	format      format
	days        int
	allProjects bool
}

func (a *app) usageCommand() *cobra.Command {
	flags := usageFlags{days: agentlog.Days}
	cmd := &cobra.Command{
		Use:   "usage [SOURCE...]",
		Short: "Show which skills were listed and used, from the agents' own logs",
		Long: "Show how often each skill was listed to the model, and used by the model or by you.\n" +
			"It reads the logs of every agent that has any of this project, its worktrees and its sub-folders.\n" +
			"No message is shown or saved, and no log is changed.",
		Example:           "  skillscope usage\n  skillscope usage --agent claude --days 90\n  skillscope usage --demo",
		ValidArgsFunction: completeFolders,
		RunE: func(cmd *cobra.Command, sources []string) error {
			return a.usage(cmd.Context(), sources, flags)
		},
	}
	flags.format.addTo(cmd, "print JSON")
	cmd.Flags().Var(positive{&flags.days}, "days", "go back `N` days")
	cmd.Flags().BoolVar(&flags.allProjects, "all-projects", false, "count the conversations of every project")
	return cmd
}

// agentUsage is one agent's logs, joined to its library.
type agentUsage struct {
	*usage.Tally
	snapshot *loader.Snapshot
	rows     []usageRow
	plugins  []pluginUsage
}

// pluginUsage is one plugin as a whole.
type pluginUsage struct {
	*explain.Namespace
	tokens int
}

type usageRow struct {
	Agent     string     `json:"agent"`
	Name      string     `json:"name"`
	Path      string     `json:"path"`
	Listed    int        `json:"listed"`
	Described int        `json:"described"`
	ByModel   int        `json:"by_model"`
	ByUser    int        `json:"by_user"`
	Elsewhere int        `json:"elsewhere"`
	LastUsed  *time.Time `json:"last_used"`
	NeverUsed bool       `json:"never_used"`
	Tokens    int        `json:"tokens"`
}

const agentsWithLogs = "Claude Code, Codex, Copilot, Gemini CLI and OpenCode"

// isBeyondUsage is true of a program that may well keep logs, in a form that we do not read.
func isBeyondUsage(agent loader.Agent) bool { return agent.HasFolders() && !usage.HasLogs(agent) }

func (a *app) usage(ctx context.Context, sources []string, flags usageFlags) error {
	first, err := a.open(ctx, sources)
	if err != nil {
		return err
	}
	names, isNamed := first.Choice.Project.Names, a.agents != nil || a.options.Demo
	if !isNamed {
		names = nil
		for _, agent := range slices.DeleteFunc(loader.Agents(),
			func(a loader.Agent) bool { return !usage.HasLogs(a) }) {
			names = append(names, agent.Name)
		}
		for _, agent := range loader.Agents() {
			if isBeyondUsage(agent) && first.Choice.Uses(agent.Name) {
				a.notice("usage does not cover " + agent.Title)
			}
		}
	}
	var all []agentUsage
	for _, name := range names {
		setup, err := first.Under(ctx, name)
		if err != nil {
			return err
		}
		if agent := setup.Library.Agent; !agentlog.Applies(setup) && isNamed {
			if isBeyondUsage(agent) {
				return fmt.Errorf("usage does not cover %s; it reads the logs of %s", agent.Title, agentsWithLogs)
			}
			return fmt.Errorf("%s keeps no log of these skills; usage reads those of %s", agent.Title, agentsWithLogs)
		}
		found, err := a.readUsage(ctx, setup, flags)
		if err != nil {
			return err
		}
		if found.Tally != nil && (isNamed || found.IsKnown() || len(found.Unread) > 0) {
			all = append(all, found)
		}
	}
	if flags.format.isJSON() {
		a.usageJSON(all)
		return nil
	}
	a.usageText(a.writer(first.Reporting), all, flags)
	return nil
}

func (a *app) readUsage(ctx context.Context, setup *project.Setup, flags usageFlags) (found agentUsage, err error) {
	found.snapshot = loader.Load(ctx, setup.LibraryFor(project.Verdicts))
	scope := agentlog.Scope(setup, found.snapshot, min(flags.days, 36_500))
	if flags.allProjects {
		scope.Folders = nil
	}
	a.whileWorking("the logs", func() { found.Tally = agentlog.Read(ctx, setup, scope).Tally(found.snapshot) })
	if !found.IsKnown() {
		return found, ctx.Err()
	}
	cost, err := new(tokens.Counter).Breakdown(ctx, found.snapshot, setup.Section(found.snapshot))
	if err != nil {
		return found, err
	}
	add := func(name string, c *loader.Copy) {
		s := found.Of(name)
		row := usageRow{
			Agent: found.Agent.Name, Name: name, Listed: s.Listed, Described: s.Described,
			ByModel: s.ByModel, ByUser: s.ByUser, Elsewhere: s.Elsewhere, LastUsed: timeOrNull(s.LastUsed),
		}
		if c != nil {
			row.Path, row.Tokens, row.NeverUsed = c.Path, cost.BySkill[c.Skill], found.IsNeverUsed(found.snapshot, c)
		}
		found.rows = append(found.rows, row)
	}
	for _, group := range found.snapshot.Groups {
		add(group.Name, group.Lead())
	}
	for _, namespace := range explain.NewNamespaces(setup, found.snapshot, found.Tally).All {
		if plugin := (pluginUsage{Namespace: namespace}); plugin.Plugin != nil && !plugin.Plugin.IsOff {
			for _, c := range namespace.Members {
				plugin.tokens += cost.BySkill[c.Skill]
			}
			found.plugins = append(found.plugins, plugin)
		}
	}
	for name := range found.Skills {
		if found.snapshot.Group(name) == nil {
			add(name, nil)
		}
	}
	slices.SortFunc(found.rows, func(a, b usageRow) int {
		return cmp.Or(b.ByModel+b.ByUser-a.ByModel-a.ByUser, b.Elsewhere-a.Elsewhere, b.Tokens-a.Tokens,
			strings.Compare(a.Name, b.Name))
	})
	return found, nil
}

func timeOrNull(at time.Time) *time.Time {
	if at.IsZero() {
		return nil
	}
	return new(at.UTC())
}

func (a *app) usageJSON(all []agentUsage) {
	type agent struct {
		Name          string     `json:"name"`
		Conversations int        `json:"conversations"`
		From          *time.Time `json:"from"`
		To            *time.Time `json:"to"`
		Unread        int        `json:"unread"`
		MadeUp        bool       `json:"made_up,omitempty"`
	}
	skills, agents := []usageRow{}, []agent{}
	for _, u := range all {
		skills = append(skills, u.rows...)
		agents = append(agents, agent{
			u.Agent.Name, u.Conversations, timeOrNull(u.From), timeOrNull(u.To), len(u.Unread) + u.UnreadElsewhere,
			u.IsMadeUp,
		})
	}
	printJSON(a, struct {
		Schema int        `json:"schema"`
		Skills []usageRow `json:"skills"`
		Agents []agent    `json:"agents"`
	}{compare.Schema, skills, agents})
}

func (a *app) usageText(w report.Writer, all []agentUsage, flags usageFlags) {
	if all == nil {
		a.print("No agent has logged a conversation in this project in the last "+text.Count(flags.days, "day")+".",
			w.Muted.Render("--days goes further back, and --all-projects looks everywhere."))
	}
	for i, u := range all {
		if i > 0 {
			a.print("")
		}
		a.print(w.Title.Render(u.Agent.Title) + "  " + report.Period(u.History))
		if doubt := report.Doubt(u.History); doubt != "" {
			a.print(w.Warning.Render("? " + doubt))
		}
		if u.rows != nil {
			a.usageTable(w, u)
			a.pluginUsageTable(w, u.plugins)
		}
	}
}

func (a *app) usageTable(w report.Writer, u agentUsage) {
	// In a narrow terminal, how often a skill was listed gives way to its use and its cost.
	showsListing := (u.Agent.Log.HasListing || u.IsMadeUp) && (w.Room == 0 || w.Room >= 100)
	figures := func(listed, described, trend, model, user, elsewhere, last, cost string) string {
		line := ""
		if showsListing {
			line += text.Right(listed, 8) + text.Right(described, 11)
		}
		line += "  " + text.Fit(trend, 4) + text.Right(model, 6) + text.Right(user, 5)
		if u.Scope.Elsewhere && u.Scope.Folders != nil {
			line += text.Right(elsewhere, 11)
		}
		return line + text.Right(last, 7) + text.Right(cost, 8)
	}
	headings := figures("LISTED", "DESCRIBED", "", "MODEL", "YOU", "ELSEWHERE", "LAST", "TOKENS")
	all := make([]string, len(u.rows))
	for i, row := range u.rows {
		all[i] = row.Name
	}
	names := w.NameColumn("NAME", all, len(headings))
	a.printRow(w.Muted.Render(names.Cell("NAME") + headings))
	for _, row := range u.rows {
		s, n, remark := u.Of(row.Name), text.Number, ""
		if row.Path == "" {
			remark = w.Muted.Render("  not in this library")
		}
		a.printRow(names.Cell(row.Name) + figures(n(row.Listed), n(row.Described), w.Accent.Render(report.Trend(s)),
			n(row.ByModel), n(row.ByUser), n(row.Elsewhere), report.LastUse(s, row.NeverUsed,
				u.Scope.Now), n(row.Tokens)) + remark)
	}
	if slices.ContainsFunc(u.rows, func(row usageRow) bool { return !u.Of(row.Name).IsUsed() && !row.NeverUsed }) {
		a.print(w.Muted.Render("? no use was seen, but too little is known to say never; why NAME says more"))
	}
}

func (a *app) pluginUsageTable(w report.Writer, plugins []pluginUsage) {
	if plugins == nil {
		return
	}
	titleOf := func(p pluginUsage) string {
		return report.Name(p.Plugin.Name) + " " + report.Versions(p.Plugin.Version, "")
	}
	width := len("PLUGIN")
	for _, p := range plugins {
		width = max(width, text.Width(titleOf(p)))
	}
	row := func(title, skills, cost, use string) string {
		return text.Fit(title, width) + text.Right(skills, 8) + text.Right(cost, 8) + "  " + use
	}
	a.print("", w.Muted.Render(row("PLUGIN", "SKILLS", "TOKENS", "USE")))
	slices.SortStableFunc(plugins, func(a, b pluginUsage) int { return cmp.Or(b.Uses()-a.Uses(), b.tokens-a.tokens) })
	for _, p := range plugins {
		a.printRow(row(titleOf(p), text.Number(len(p.Members)), text.Number(p.tokens), report.UseInWords(p.Use)))
	}
}
