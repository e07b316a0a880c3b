package report

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/skillscope/skillscope/loader/compare"
	"github.com/skillscope/skillscope/loader/inventory"
	"github.com/skillscope/skillscope/ui/internal/diff"
	"github.com/skillscope/skillscope/ui/internal/project/updates"
	"github.com/skillscope/skillscope/ui/internal/term/text"
)

// A review fits one screen, so it has at most so many rows of each kind.
const (
	mostPluginRows = 12
	mostRiskRows   = 15
)

var hazardWords = [...]string{
	diff.RunsUnasked: "runs unasked", diff.HiddenCharacters: "hidden characters", diff.LinkOut: "link out",
	diff.HostInCode: "hosts in code", diff.ActingTool: "tools that act", diff.NewCode: "new code",
}

// PluginRow is one plugin of a review, in plain text.
type PluginRow struct {
	Name, Versions, Counts string
	// KeepsVersion marks a change that will not reach those who have the plugin.
	KeepsVersion bool
}

// RiskRow is one risk of a review, in plain text.
type RiskRow struct {
	Hazard            diff.Hazard
	Kind, What, Where string
}

// ReviewRows is a review in words, for a terminal and for Markdown alike.
type ReviewRows struct {
	Plugins []PluginRow
	Risks   []RiskRow
	// OtherPlugins are those past the last row. Rest counts what is new and has no row, or is "".
	OtherPlugins []PluginRow
	Rest         string
}

// NewReviewRows words a review. Place gives the file and line of a change.
func NewReviewRows(r *diff.Review, place func(compare.Change) string) (rows ReviewRows) {
	plugins := slices.Clone(r.Plugins)
	// An author must see each plugin whose change would reach nobody.
	slices.SortStableFunc(plugins,
		func(a, b diff.PluginSummary) int { return rank(b.KeepsVersion) - rank(a.KeepsVersion) })
	for _, p := range plugins {
		row := PluginRow{Name(p.Name), releaseWords(p), PluginCounts(p), p.KeepsVersion}
		if len(rows.Plugins) < mostPluginRows {
			rows.Plugins = append(rows.Plugins, row)
		} else {
			rows.OtherPlugins = append(rows.OtherPlugins, row)
		}
	}
	for _, risk := range fewest(r.Risks) {
		rows.Risks = append(rows.Risks, RiskRow{risk.Hazard, hazardWords[risk.Hazard], riskValues(risk),
			riskPlace(risk, place)})
	}
	var rest []string
	for _, counted := range []struct {
		count      int
		one, after string
	}{
		{r.ReadOnlyGrants, "read-only grant", ""}, {r.HostsInProse, "host", " named in prose"},
		{r.InTests, "item", " in tests and fixtures"},
	} {
		if counted.count > 0 {
			rest = append(rest, text.Count(counted.count, counted.one)+counted.after)
		}
	}
	if rest != nil {
		rows.Rest = "Also new: " + strings.Join(rest, ", ") + "."
	}
	return rows
}

func rank(isSo bool) int {
	if isSo {
		return 1
	}
	return 0
}

// fewest joins the last risks of a hazard into one, from the mildest hazard up, until all fit. So no hazard is ever
// out of sight.
func fewest(risks []diff.Risk) []diff.Risk {
	risks = slices.Clone(risks)
	for last := len(risks) - 1; last > 0 && len(risks) > mostRiskRows; {
		first := last
		for first > 0 && risks[first-1].Hazard == risks[last].Hazard && len(risks)-(last-first) > mostRiskRows {
			first--
		}
		joined := diff.Risk{Hazard: risks[last].Hazard}
		for _, risk := range risks[first : last+1] {
			joined.Changes = append(joined.Changes, risk.Changes...)
		}
		risks, last = slices.Replace(risks, first, last+1, joined), first-1
	}
	return risks
}

func releaseWords(p diff.PluginSummary) string {
	before, after := text.Brief(p.Before, 24), text.Brief(p.After, 24)
	switch {
	case p.IsNew:
		return strings.TrimSpace("new " + after)
	case p.IsGone:
		return "gone"
	case p.KeepsVersion:
		return "still " + after
	case before == after:
		return after
	}
	return cmp.Or(before, "none") + " → " + cmp.Or(after, "none")
}

// PluginCounts says how many skills and other files of a plugin change.
func PluginCounts(p diff.PluginSummary) string {
	var parts []string
	for _, counted := range []struct {
		count               int
		before, noun, after string
	}{{p.Added, "+", "skill", ""}, {p.Removed, "−", "skill", ""}, {p.Edited, "", "skill", " edited"},
		{p.Files, "", "other file", ""}} {
		if counted.count > 0 {
			parts = append(parts, counted.before+text.Count(counted.count, counted.noun)+counted.after)
		}
	}
	return strings.Join(parts, ", ")
}

// Brings says in a few words what an update of one plugin brings, its risks first.
func Brings(r *diff.Review) string {
	var parts []string
	for _, p := range r.Plugins {
		for _, hazard := range p.Hazards {
			parts = append(parts, hazardWords[hazard])
		}
		parts = append(parts, PluginCounts(p))
	}
	return strings.Trim(strings.Join(parts, ", "), ", ")
}

func riskValues(risk diff.Risk) string {
	const room = 160
	var values []string
	for _, change := range risk.Changes {
		value := change.After
		switch {
		case change.Fact == inventory.Hook || change.Fact == inventory.Server:
			value = "new " + FactLabel(change.Fact) + " " + change.Cause + ": " + value
		case change.Fact == inventory.Command:
			value = "new on load: " + value
		case risk.Hazard == diff.RunsUnasked && (change.Kind == compare.Capability || change.Kind == compare.FileAdded):
			value = "new " + change.File
		case risk.Hazard == diff.RunsUnasked:
			value = "edited " + change.File
		case risk.Hazard == diff.NewCode:
			value = path.Base(change.File)
		}
		values = append(values, text.Brief(value, room))
	}
	values = distinct(values)
	shown, size := 1, len(values[0])
	for shown < len(values) && size+len(values[shown]) < room {
		shown, size = shown+1, size+len(values[shown])+2
	}
	if more := len(values) - shown; more > 0 {
		return strings.Join(values[:shown], ", ") + " and " + text.Number(more) + " more"
	}
	return strings.Join(values, ", ")
}

func distinct(words []string) []string {
	seen := map[string]bool{}
	return slices.DeleteFunc(words, func(word string) bool {
		isSeen := seen[word]
		seen[word] = true
		return isSeen
	})
}

// riskPlace is the file, where there is one, and otherwise the plugins or skills.
func riskPlace(risk diff.Risk, place func(compare.Change) string) string {
	var files, owners []string
	for _, change := range risk.Changes {
		files, owners = append(files, change.FilePath()), append(owners, Name(cmp.Or(change.Within.Name, change.Name)))
	}
	files = distinct(files)
	if len(files) > 1 {
		return text.Count(len(files), "file") + " of " + text.FirstFew(distinct(owners))
	}
	return text.Brief(place(risk.Changes[0]), longestName)
}

// PlaceInOwner is a change's file and line, from the name of its plugin or skill.
func PlaceInOwner(change compare.Change) string {
	file := path.Join(change.Name, change.File)
	if rest, isWithin := strings.CutPrefix(change.FilePath(), change.Within.Path+"/"); isWithin &&
		change.Within.Name != "" {
		file = change.Within.Name + "/" + rest
	}
	return filePlace(file, change.Line)
}

// OthersInBrief names the plugins that have no row.
func (rows ReviewRows) OthersInBrief() string {
	var names []string
	for _, row := range rows.OtherPlugins {
		names = append(names, strings.TrimSpace(row.Name+" "+row.Versions))
	}
	return text.Brief(strings.Join(names, ", "), 2000)
}

// KeptVersion is the advice under a review in which a plugin has changed under its version.
const KeptVersion = "Files have changed under the same version, so an update that goes by it brings nothing. " +
	"The author has to raise it. [version-unchanged]"

// Review shows the summary of a comparison. It is nil where no plugin changes and no risk is new.
func (w Writer) Review(r *diff.Review) (lines []string) {
	rows := NewReviewRows(r, PlaceInOwner)
	nameWidth, versionWidth := 0, 0
	for _, row := range rows.Plugins {
		nameWidth = max(nameWidth, min(text.Width(row.Name), widestColumn))
		versionWidth = max(versionWidth, text.Width(row.Versions))
	}
	if rows.Plugins != nil {
		lines = w.Heading("Plugins")
	}
	for _, row := range rows.Plugins {
		style := w.Second
		if row.KeepsVersion {
			style = w.Warning
		}
		lines = append(lines, w.Strong.Render(padded(row.Name, nameWidth))+style.Render(padded(row.Versions,
			versionWidth))+
			text.Hang+w.Muted.Render(row.Counts))
	}
	if rows.OtherPlugins != nil {
		lines = append(lines, w.Muted.Render("and "+text.Number(len(rows.OtherPlugins))+" more: "+rows.OthersInBrief()))
	}
	if len(rows.Plugins) > 0 && rows.Plugins[0].KeepsVersion {
		lines = append(lines, w.Warning.Render("! ")+text.Hang+KeptVersion)
	}
	if rows.Risks != nil {
		lines = append(lines, w.Heading("New, in order of risk")...)
	}
	if lines == nil {
		return nil
	}
	return append(lines, w.risks(rows)...)
}

// OneUpdate is Review for a page that has named the plugin and its versions.
func (w Writer) OneUpdate(r *diff.Review) (lines []string) {
	rows := NewReviewRows(r, PlaceInOwner)
	for _, row := range rows.Plugins {
		lines = append(lines, cmp.Or(row.Counts, "Only its version changes."))
	}
	return append(lines, w.risks(rows)...)
}

func (w Writer) risks(rows ReviewRows) (lines []string) {
	kindWidth := 0
	for _, row := range rows.Risks {
		kindWidth = max(kindWidth, len(row.Kind))
	}
	for _, row := range rows.Risks {
		style := w.Warning
		if row.Hazard == diff.NewCode {
			style = w.Note
		}
		lines = append(lines,
			style.Render(padded(row.Kind, kindWidth))+text.Hang+row.What+"  "+w.Muted.Render(row.Where))
	}
	if rows.Rest != "" {
		lines = append(lines, w.Muted.Render(rows.Rest))
	}
	return lines
}

// Update shows a plugin's update, with the agent's own command.
func (w Writer) Update(update *updates.Update) []string {
	finding := update.Finding()
	return w.Finding(&finding, "")
}
