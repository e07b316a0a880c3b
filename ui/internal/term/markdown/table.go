package markdown

import (
	"regexp"
	"slices"
	"strings"

	glamour "charm.land/glamour/v2/ansi"
	"github.com/yuin/goldmark/ast"
	source "github.com/yuin/goldmark/text"

	"github.com/skillscope/skillscope/ui/internal/term/text"
)

const (
	columnGap = 3
	// A table whose columns would be narrower than this is shown a row at a time.
	narrowestColumn = 10
	maxColumns      = 40
)

var delimiterRow = regexp.MustCompile(`^[\s|]*:?-+:?\s*\|[\s|:-]*$`)

// table lays out a paragraph that holds a table, with every cell. It returns nil for any other.
func (r *renderer) table(paragraph ast.Node, width int) []string {
	var lines []string
	for i := range paragraph.Lines().Len() {
		segment := paragraph.Lines().At(i)
		lines = append(lines, strings.TrimSpace(string(segment.Value(r.source))))
	}
	delimiter := slices.IndexFunc(lines, delimiterRow.MatchString)
	tooWide := func(line string) bool { return strings.Count(line, "|") > maxColumns }
	if delimiter < 1 || slices.ContainsFunc(lines, tooWide) {
		return nil
	}
	var out []string
	for _, line := range lines[:delimiter-1] {
		out = append(out, wrapAll(r.cell(line, glamour.StylePrimitive{}), width)...)
	}
	rows := [][]string{r.row(lines[delimiter-1], r.styles.Strong)}
	for _, line := range lines[delimiter+1:] {
		rows = append(rows, r.row(line, glamour.StylePrimitive{}))
	}
	if widths := columnWidths(rows, width); widths != nil {
		return append(out, r.grid(rows, widths)...)
	}
	return append(out, r.records(rows, width)...)
}

func (r *renderer) row(line string, style glamour.StylePrimitive) (cells []string) {
	// The source is safe, so it holds no zero byte of its own.
	line = strings.TrimSuffix(strings.TrimPrefix(strings.ReplaceAll(line, `\|`, "\x00"), "|"), "|")
	for cell := range strings.SplitSeq(line, "|") {
		cells = append(cells, r.cell(strings.ReplaceAll(strings.TrimSpace(cell), "\x00", "|"), style))
	}
	return cells
}

func (r *renderer) cell(content string, style glamour.StylePrimitive) string {
	if paragraph := r.cells.Parse(source.NewReader([]byte(content))).FirstChild(); paragraph != nil {
		return r.inlines(paragraph, []byte(content), style)
	}
	return ""
}

// columnWidths narrows the widest columns until the table fits, or returns nil.
func columnWidths(rows [][]string, width int) (widths []int) {
	for _, row := range rows {
		for i, cell := range row {
			if i == len(widths) {
				widths = append(widths, 1)
			}
			widths[i] = min(max(widths[i], text.Width(cell)), width)
		}
	}
	total := columnGap * (len(widths) - 1)
	for _, w := range widths {
		total += w
	}
	for ; total > width; total-- {
		widest := slices.Index(widths, slices.Max(widths))
		widths[widest]--
		if widths[widest] < narrowestColumn {
			return nil
		}
	}
	return widths
}

func (r *renderer) grid(rows [][]string, widths []int) (out []string) {
	for n, row := range rows {
		wrapped, height := make([][]string, len(widths)), 1
		for i, cell := range row {
			wrapped[i] = text.Wrap(cell, widths[i])
			height = max(height, len(wrapped[i]))
		}
		parts := make([]string, len(widths))
		for y := range height {
			for i, width := range widths {
				parts[i] = strings.Repeat(" ", width)
				if y < len(wrapped[i]) {
					parts[i] = text.Fit(wrapped[i][y], width)
				}
			}
			out = append(out, strings.Join(parts, r.theme.Border.Render(" │ ")))
		}
		if n == 0 {
			for i, width := range widths {
				parts[i] = strings.Repeat("─", width)
			}
			out = append(out, r.theme.Border.Render(strings.Join(parts, "─┼─")))
		}
	}
	return out
}

// records shows each row as labelled lines, under the header in full.
func (r *renderer) records(rows [][]string, width int) []string {
	const longestLabel = 24
	out := text.Wrap(strings.Join(rows[0], r.theme.Border.Render(" │ ")), width)
	for _, row := range rows[1:] {
		out = append(out, r.theme.Border.Render(strings.Repeat("─", min(width, longestLabel))))
		for i, cell := range row {
			if i < len(rows[0]) && len(rows[0][i]) < 8*longestLabel && text.Width(rows[0][i]) <= longestLabel {
				cell = rows[0][i] + ": " + cell
			}
			out = append(out, text.Wrap(cell, width)...)
		}
	}
	return out
}
