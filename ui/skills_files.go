package ui

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/skillscope/skillscope/loader/compare"
	"github.com/skillscope/skillscope/ui/internal/project"
	"github.com/skillscope/skillscope/ui/internal/report"
	"github.com/skillscope/skillscope/ui/internal/term/text"
	"github.com/skillscope/skillscope/ui/internal/term/widget"
)

func (d *skillDetail) filesPane(title string) widget.Pane {
	files := d.page.files
	d.files.Move(0, len(files))
	changes := d.list.from.compared.changesTo(d.subject.name)
	return widget.Pane{
		Title: title,
		Draw: func(in widget.Size) ([]string, string) {
			width := in.Width - widget.Gutter
			rows := d.files.Window(len(files), max(in.Height-1, 1), func(i int, selected bool) string {
				return d.row(d.fileRow(files[i], changes, width), selected, in.Width)
			})
			head := "  " + d.Muted.Render(fileColumns("File", "Kind", "Size", width))
			return append([]string{head}, rows...), d.files.Position(len(files)) + d.page.filesNote
		},
		Move:  func(delta int, _ widget.Size) { d.files.Move(delta, len(files)) },
		Enter: func() { d.file = &files[d.files.At] },
	}
}

func fileColumns(name, kind, size string, width int) string {
	const sizeWidth = 9
	kindWidth := min(width/4, 18)
	return text.Fit(name, width-kindWidth-sizeWidth-1) + " " + text.Fit(kind, kindWidth) + text.Right(size, sizeWidth)
}

func (d *skillDetail) fileRow(file project.File, changes []compare.Change, width int) string {
	name := text.Line(file.Name)
	if file.Executable {
		name += d.Good.Render("*")
	}
	if own := changesToFile(changes, file.Name); own != nil {
		mark, style := d.Kind(own[0].Kind)
		name += " " + style.Render(mark)
	}
	kind := cmp.Or(file.Kind, strings.TrimPrefix(path.Ext(file.Name), "."), "text")
	return fileColumns(name, d.Muted.Render(text.Line(kind)), d.Muted.Render(report.Size(file.Size)), width)
}

func changesToFile(changes []compare.Change, name string) (own []compare.Change) {
	for _, change := range slices.Backward(changes) {
		if change.File == name {
			own = append(own, change)
		}
	}
	return own
}
