package ui

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/ui/internal/explain"
	"github.com/skillscope/skillscope/ui/internal/report"
	"github.com/skillscope/skillscope/ui/internal/term/text"
	"github.com/skillscope/skillscope/ui/internal/term/widget"
)

// layer is one row of the sources: a source, or a plugin with all of its own.
type layer struct {
	source loader.SourceState
	plugin *loader.Plugin
	counts loader.Counts
	use    explain.Use
	size   int
	// rank counts from 1, and is 0 for a source that a trial has switched off.
	rank int
}

// layerTable has the rows of one snapshot, lowest priority first.
type layerTable struct {
	rows []layer
	// bySource has the row of each of the set-up's sources that is on.
	bySource                                    map[int]int
	sizes                                       sizes
	longestTitle, longestVersion, longestCounts int
	hasPlugins                                  bool
}

func newLayerTable(size sizes) layerTable {
	shown := size.of
	t := layerTable{bySource: map[int]int{}, sizes: size}
	rowOf, ofPlugin := make([]int, len(shown.Sources)), map[*loader.Plugin]int{}
	add := func(source loader.SourceState, plugin *loader.Plugin) int {
		if _, isKnown := ofPlugin[plugin]; !isKnown || plugin == nil {
			ofPlugin[plugin], t.rows = len(t.rows), append(t.rows, layer{source: source, plugin: plugin,
				rank: len(t.rows) + 1})
			t.longestTitle, t.hasPlugins = max(t.longestTitle, len(source.Title)), t.hasPlugins || plugin != nil
			t.longestVersion = max(t.longestVersion, text.Width(report.PluginVersions(plugin, shown.updates)))
		}
		return ofPlugin[plugin]
	}
	for _, n := range shown.namespaces.All {
		if n.Plugin != nil && n.Members == nil {
			add(loader.SourceState{Source: loader.Source{Title: n.Plugin.Name, Path: n.Plugin.Root}}, n.Plugin)
		}
	}
	for i, source := range shown.Sources {
		rowOf[i] = add(source, shown.PluginOf(i))
		t.bySource[shown.order[i]] = rowOf[i]
		counts := &t.rows[rowOf[i]].counts
		counts.Active, counts.Shadowed = counts.Active+source.Active, counts.Shadowed+source.Shadowed
		counts.Dropped, counts.Ignored = counts.Dropped+source.Dropped, counts.Ignored+source.Ignored
	}
	copies := make([][]*loader.Copy, len(t.rows))
	for i := range shown.Copies {
		c := &shown.Copies[i]
		copies[rowOf[c.Source]] = append(copies[rowOf[c.Source]], c)
	}
	for i := range t.rows {
		row := &t.rows[i]
		row.use, row.size = explain.UseOf(shown.Snapshot, shown.tally, copies[i], row.plugin),
			size.ofCopies(copies[i]...)
		width := len("Skills")
		for _, count := range []int{row.counts.Shadowed, row.counts.Dropped, row.counts.Ignored} {
			if count > 0 {
				width += len(" x") + len(strconv.Itoa(count))
			}
		}
		t.longestCounts = max(t.longestCounts, width)
	}
	return t
}

// layerAt returns the zero value past the end.
func (s *layersScreen) layerAt(index int) layer {
	switch {
	case index >= s.sourceCount():
		return layer{}
	case s.Reporting.FixedOrder:
		return s.layers.rows[index]
	}
	source := s.lib.order.all(s.sourceCount())[index]
	if at, isOn := s.layers.bySource[source]; isOn {
		return s.layers.rows[at]
	}
	return layer{source: s.lib.base.Sources[source]}
}

func (s *layersScreen) sourcesPane() widget.Pane {
	order := " lowest priority first"
	if s.Reporting.FixedOrder {
		order += ", in " + s.lib.shown.Agent.Title + "'s fixed order"
	}
	pane := widget.Pane{
		Title: s.Title.Render("Sources") + s.Muted.Render(order),
		Draw:  s.drawSources,
		Move:  func(delta int, _ widget.Size) { s.sources.Move(delta, s.sourceCount()) },
		Click: func(_, y int, _ widget.Size) { s.sources.Pick(y-1, s.sourceCount()) },
		Enter: s.open,
	}
	if s.lib.shown.updates.Of(s.current().plugin) != nil {
		pane.EnterHint = "review the update"
	}
	return pane
}

// layerCells are the styled texts of one row. The remark is its place, its trouble or its update.
type layerCells struct {
	number, title, version, skills, size, unasked, remark string
	useCells
}

// layerColumns returns the way to draw a row at a width. Columns that no row needs are left out.
func (s *layersScreen) layerColumns(width int) func(layerCells) string {
	const leastRemark, leastTitle = 24, 24
	skillsWidth, unaskedWidth := max(s.layers.longestCounts, len("Skills off"))+1, len("Runs unasked")
	for _, facts := range s.lib.inspection.facts {
		unaskedWidth = max(unaskedWidth, len(facts.unasked))
	}
	table, number := s.layers, len(strconv.Itoa(s.sourceCount()))
	title, version, unasked := min(max(table.longestTitle, len("Source")), 40), 0, 0
	use := useColumns{hasCount: s.lib.shown.tally.IsKnown()}
	use.hasLast = use.hasCount
	if table.hasPlugins {
		version, unasked = max(table.longestVersion, len("Version"))+2, unaskedWidth+2
	}
	room := func() int {
		return width - number - 1 - title - version - skillsWidth - use.width() - sizeWidth - unasked
	}
	if room() < 0 {
		use.hasCount = false
	}
	title = max(title+min(room(), 0), min(title, leastTitle))
	if room() < 0 {
		title, unasked = min(title+unasked+room(), max(table.longestTitle, len("Source"))), 0
	}
	remark := room()
	return func(cells layerCells) string {
		line := text.Right(cells.number, number) + " " + text.Fit(cells.title, title) + text.Fit("  "+cells.version,
			version) +
			text.Fit(" "+cells.skills, skillsWidth) + use.draw(cells.useCells) + text.Right(cells.size, sizeWidth) +
			text.Fit("  "+cells.unasked, unasked)
		if remark >= leastRemark {
			line += text.Fit("  "+cells.remark, remark)
		}
		return line
	}
}

func (s *layersScreen) drawSources(in widget.Size) (rows []string, note string) {
	if s.layers.sizes.of == nil {
		return nil, ""
	}
	draw, changes := s.layerColumns(in.Width-widget.Gutter), s.linesBelow()
	rows = s.sources.Window(s.sourceCount(), max(in.Height-1-len(changes), 1), func(i int, selected bool) string {
		return s.row(s.drawLayer(s.layerAt(i), draw), selected, in.Width)
	})
	head := draw(layerCells{
		"#", "Source", "Version", "Skills", s.layers.sizes.heading(), "Runs unasked", "Where",
		useCells{"", "Used", "Last"},
	})
	note = s.sources.Position(s.sourceCount())
	if source := s.current().source; source.Error != "" {
		note = text.Clip(text.Line(source.Error), in.Width-12) + " · " + note
	} else if facts := s.factsOfCurrent(); facts != nil && facts.unasked != "" && s.width < twoPanesFrom {
		note = "runs unasked: " + facts.unasked + " · " + note
	} else if len(s.lib.shown.contested) == 0 && s.lib.shown.complete {
		note = "no name has two copies · " + note
	}
	return slices.Concat([]string{s.Muted.Render("  " + head)}, rows, changes), note
}

func (s *layersScreen) factsOfCurrent() *pluginFacts {
	if plugin := s.current().plugin; plugin != nil {
		return s.lib.factsOf(plugin)
	}
	return nil
}

func (s *layersScreen) drawLayer(row layer, draw func(layerCells) string) string {
	source, shown := row.source, s.layers.sizes.of
	cells := layerCells{
		number: s.Muted.Render(cmp.Or(numberOrBlank(row.rank), "–")),
		title:  s.Strong.Render(text.Brief(source.Title, 100)),
		skills: s.skillCounts(row.counts), size: numberOrBlank(row.size),
		remark: s.Muted.Render(text.Brief(s.lib.setup.Machine.Abbreviate(source.Path), 400)),
	}
	if shown.tally.IsKnown() && (row.counts.Active > 0 || row.use.OfPlugin != "") {
		cells.useCells = s.useCells(row.use, shown.tally, s.Warning)
	}
	switch {
	case row.rank == 0:
		cells.skills = s.Muted.Render(text.Right("off", len("Skills")))
	case source.Error != "":
		cells.remark = s.Bad.Render("✗ " + text.Brief(source.Error, 400))
		if source.Read == 0 {
			cells.skills = s.Bad.Render("✗ failed")
		}
	case source.Missing:
		cells.skills = s.Muted.Render("no folder")
	case source.Loading:
		cells.remark = s.Note.Render("loading, " + text.Number(source.Read) + " of " + text.Number(source.Children))
	}
	if row.plugin != nil {
		s.describePlugin(&cells, row.plugin)
	}
	return draw(cells)
}

func (s *layersScreen) describePlugin(cells *layerCells, plugin *loader.Plugin) {
	updates, facts := s.layers.sizes.of.updates, s.lib.factsOf(plugin)
	cells.version, cells.unasked = s.Muted.Render(report.PluginVersions(plugin, updates)), s.Muted.Render("…")
	if plugin.IsOff {
		cells.skills += s.Muted.Render(" off")
	}
	if facts != nil {
		cells.unasked = s.Warning.Render(facts.unasked)
	}
	if updates.Of(plugin) == nil {
		return
	}
	cells.version = s.Second.Render(report.PluginVersions(plugin, updates))
	if s.width >= updatesInRowsFrom {
		cells.remark = s.Second.Render("↑ update: ") + s.brings(plugin)
	}
}

// updatesInRowsFrom is the width from which a row has room to say what its update brings.
const updatesInRowsFrom = 170

func (s *layersScreen) brings(plugin *loader.Plugin) string {
	if facts := s.lib.factsOf(plugin); facts != nil {
		return cmp.Or(report.Brings(facts.review), "a new version")
	}
	return "…"
}

// linesBelow say what a trial order changes, or what the updates bring.
func (s *layersScreen) linesBelow() []string {
	lines := s.winnerChangeLines()
	for _, update := range s.lib.shown.updates {
		if s.width < updatesInRowsFrom && len(lines) < max(s.height/8, 1) {
			lines = append(lines,
				"  "+s.Second.Render("↑ "+report.Name(update.Name))+" brings: "+s.brings(&update.Plugin))
		}
	}
	return lines
}

// skillCounts has the copies that load, and then those with each other status.
func (s *layersScreen) skillCounts(counts loader.Counts) string {
	cell := text.Right(text.Number(counts.Active), len("Skills"))
	for _, other := range []struct {
		status loader.Status
		count  int
	}{{loader.Shadowed, counts.Shadowed}, {loader.Dropped, counts.Dropped}, {loader.Ignored, counts.Ignored}} {
		if mark, style := s.Status(other.status); other.count > 0 {
			cell += " " + style.Render(mark+strconv.Itoa(other.count))
		}
	}
	return cell
}
