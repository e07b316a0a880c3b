package report

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/skillscope/skillscope/loader/inventory"
	"github.com/skillscope/skillscope/ui/internal/project/updates"
	"github.com/skillscope/skillscope/ui/internal/term/text"
)

var factWords = map[inventory.Kind]struct{ label, one, many string }{
	inventory.Tool:         {"tool", "tool granted", "tools granted"},
	inventory.Hook:         {"hook", "hook", "hooks"},
	inventory.Server:       {"server", "server that it starts or calls", "servers that it starts or calls"},
	inventory.Startup:      {"unasked", "script that runs unasked", "scripts that run unasked"},
	inventory.Agent:        {"agent", "sub-agent", "sub-agents"},
	inventory.SlashCommand: {"command", "slash command", "slash commands"},
	inventory.Command:      {"on load", "command that runs on load", "commands that run on load"},
	inventory.Script:       {"script", "script", "scripts"},
	inventory.Binary:       {"binary", "binary", "binaries"},
	inventory.Host:         {"host", "host named", "hosts named"},
	inventory.Variable:     {"variable", "variable read", "variables read"},
	inventory.Link:         {"link out", "link that leaves its folder", "links that leave their folders"},
	inventory.Hidden:       {"hidden", "line with hidden characters", "lines with hidden characters"},
}

var onlyOfPlugins = []inventory.Kind{inventory.Server, inventory.Startup, inventory.Agent, inventory.SlashCommand}

// FactLabel names a kind of fact in a word or two.
func FactLabel(kind inventory.Kind) string {
	if kind == inventory.Startup {
		return "script"
	}
	return factWords[kind].label
}

// PluginTitle names a plugin with its version.
func PluginTitle(plugin inventory.Plugin) string {
	if plugin.IsSource {
		return "Beside the skills in " + Name(plugin.Name)
	}
	return strings.TrimSpace("Plugin " + Name(plugin.Name) + " " + Versions(plugin.Version, plugin.Available))
}

// Size writes a number of bytes briefly.
func Size(bytes int64) string {
	switch {
	case bytes < 1000:
		return fmt.Sprintf("%d B", bytes)
	case bytes < 999_950:
		return fmt.Sprintf("%.1f kB", float64(bytes)/1e3)
	}
	return fmt.Sprintf("%.1f MB", float64(bytes)/1e6)
}

func filePlace(file string, line int) string {
	if line > 0 {
		return file + ":" + strconv.Itoa(line)
	}
	return file
}

// Inventory shows a skill's facts. A host or variable that several files name is shown at the first.
func (w Writer) Inventory(r inventory.Report) (lines []string) {
	type named struct {
		kind  inventory.Kind
		value string
	}
	files := map[named]int{}
	for _, fact := range r.Facts {
		files[named{fact.Kind, fact.Value}]++
	}
	for _, fact := range r.Facts {
		key, where := named{fact.Kind, fact.Value}, filePlace(fact.File, fact.Line)
		switch count := files[key]; {
		case fact.Kind == inventory.Script || fact.Kind == inventory.Startup || fact.Kind == inventory.Binary:
			where = fact.Detail + ", " + Size(fact.Size)
		case fact.Kind == inventory.Hook:
			where = "on " + fact.Detail + ", " + where
		case fact.Kind == inventory.Server:
			where = "as " + fact.Detail + ", " + where
		case fact.Kind != inventory.Host && fact.Kind != inventory.Variable:
		case count == 0:
			continue
		case count > 1:
			where, files[key] = where+" and "+text.Count(count-1, "more file"), 0
		}
		lines = append(lines, w.Field(factWords[fact.Kind].label,
			text.Line(fact.Value)+"  "+w.Muted.Render(text.Line(where))))
	}
	for _, unread := range r.Unread {
		lines = append(lines, w.Field("not read", w.Warning.Render(text.Line(unread))))
	}
	return lines
}

// InventoryLimits is true of every inventory.
const InventoryLimits = "Found by reading the files. A script may build a name as it runs, and binaries are not read."

// InventoryTotals sums up a pack. The first reports are those of the holders. Unexamined names what has no report.
func (w Writer) InventoryTotals(reports []inventory.Report, holders []inventory.Plugin, unexamined []string) []string {
	plugins := len(slices.DeleteFunc(slices.Clone(holders), func(p inventory.Plugin) bool { return p.IsSource }))
	files, unread := 0, 0
	for _, r := range reports {
		files, unread = files+r.Files, unread+len(r.Unread)
	}
	owners, owner := text.Count(len(reports)-len(holders), "skill"), "skill"
	if len(holders) > 0 {
		owner = "place"
	}
	if plugins > 0 {
		owners = text.Count(plugins, "plugin") + " and " + owners
	}
	head := w.Title.Render(owners) + ", " + text.Count(files, "supporting file")
	hasGaps := unread > 0 || len(unexamined) > 0
	if hasGaps {
		head = w.Warning.Render("? ") + head
	}
	if len(unexamined) > 0 {
		head += w.Warning.Render("; " + Unexamined(unexamined))
	}
	if unread > 0 {
		head += w.Warning.Render("; " + text.Number(unread) + " not read in full")
	}
	lines := []string{head}
	var absent, unsure []string
	for _, total := range inventory.Totals(reports) {
		words := factWords[total.Kind]
		if total.Count == 0 {
			switch {
			case plugins == 0 && slices.Contains(onlyOfPlugins, total.Kind):
			case hasGaps && total.Kind.RunsUnasked():
				unsure = append(unsure, words.many)
			default:
				absent = append(absent, words.many)
			}
			continue
		} else if total.Count == 1 {
			words.many = words.one
		}
		detail := " in " + text.Count(total.Skills, owner)
		if total.Bytes > 0 {
			detail += ", " + Size(total.Bytes)
		}
		lines = append(lines, text.Right(text.Number(total.Count), 7)+" "+words.many+w.Muted.Render(detail))
	}
	noneFound := "None found: "
	if hasGaps {
		noneFound = "None found in what was read: "
	}
	if unsure != nil {
		lines = append(lines,
			w.Warning.Render("Not ruled out, since not all was read: "+strings.Join(unsure, ", ")+"."))
	}
	if absent != nil {
		lines = append(lines, w.Muted.Render(noneFound+strings.Join(absent, ", ")+"."))
	}
	return append(lines, w.Muted.Render(InventoryLimits))
}

// Versions writes a plugin's, with the one that is available, which is "" unless it has an update.
func Versions(installed, available string) string {
	const longest = 24
	switch shown := text.Brief(installed, longest); {
	case available == "":
		return shown
	case installed == "":
		return "stale"
	case available == installed || available == updates.Unversioned:
		return shown + ", stale"
	default:
		return shown + " → " + text.Brief(available, longest)
	}
}

// RunsUnasked counts a plugin's hooks and servers. It starts with "?" where not all of the plugin was read.
func RunsUnasked(r inventory.Report) string {
	counts := map[inventory.Kind]int{}
	for _, fact := range r.Facts {
		counts[fact.Kind]++
	}
	var parts []string
	for _, kind := range []inventory.Kind{inventory.Hook, inventory.Server, inventory.Command} {
		if counts[kind] > 0 {
			parts = append(parts, text.Count(counts[kind], string(kind)))
		}
	}
	if scripts := counts[inventory.Startup]; scripts > 0 && parts == nil {
		parts = []string{text.Count(scripts, "script")}
	}
	if len(r.Unread) > 0 {
		return "? " + strings.Join(parts, ", ")
	}
	return strings.Join(parts, ", ")
}
