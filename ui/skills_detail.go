package ui

import (
	"context"
	"slices"
	"strings"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/rules"
	"github.com/skillscope/skillscope/ui/internal/diff"
	"github.com/skillscope/skillscope/ui/internal/project"
	"github.com/skillscope/skillscope/ui/internal/report"
	"github.com/skillscope/skillscope/ui/internal/term/lane"
	"github.com/skillscope/skillscope/ui/internal/term/text"
	"github.com/skillscope/skillscope/ui/internal/term/widget"
)

type detailView int

const (
	readView detailView = iota
	sourceView
	copiesView
	filesView
	inventoryView
	// diffView is there only with --against.
	diffView
)

// copyID finds a copy again after a reload.
type copyID struct {
	name     string
	source   int
	relative string
}

func idOf(c *loader.Copy) copyID {
	return copyID{name: c.Name, source: c.Source, relative: c.Relative}
}

// subject is what the detail pane is about. While it stays the same, so does the scroll.
type subject struct {
	name   string
	chosen copyID
	view   detailView
	file   string
}

// skillDetail is the second pane of the Skills screen: a page about the list's current name.
type skillDetail struct {
	*session
	list         *skillList
	view         detailView
	showsDetails bool
	// group is the page of a heading.
	group namespacePage
	// chosen is set if the user picked a copy other than the winner.
	chosen copyID
	// chosenAt is the section in which that was, since the name may have a row in another too.
	chosenAt project.Origin
	// file is the supporting file that is open, if any.
	file *project.File
	// target is the line of the source to show, or 0.
	target int

	subject   subject
	requested pageRequest
	page      page
	pager     widget.Pager
	files     widget.Cursor
	rendering lane.Lane
	find      finder
	// inside is the size of the pane.
	inside widget.Size
}

// currentCopy is the copy on show: the chosen one, or else the winner.
func (d *skillDetail) currentCopy() *loader.Copy {
	hit := d.list.current()
	if hit == nil {
		return nil
	}
	if d.chosen.name == hit.Name && d.chosenAt == d.list.place.origin {
		for _, c := range hit.Copies {
			if idOf(c) == d.chosen {
				return c
			}
		}
	}
	return d.list.rowAt(d.list.cursor.At).copy
}

func (d *skillDetail) nextCopy() {
	copies := d.list.current().Copies
	next := copies[(slices.Index(copies, d.currentCopy())+1)%len(copies)]
	d.chosen, d.chosenAt, d.file, d.target = idOf(next), d.list.place.origin, nil, 0
}

func (d *skillDetail) showView(view detailView) { d.view, d.file = view, nil }

func (d *skillDetail) showCopy(c *loader.Copy, view detailView, line int) {
	d.showView(view)
	d.chosen, d.chosenAt, d.target = idOf(c), d.list.place.origin, line
	d.subject = subject{}
}

// refresh asks for a new page whenever the one on show is out of date.
func (d *skillDetail) refresh(place widget.Rect) {
	c := d.currentCopy()
	if c == nil {
		d.group.refresh(d.list.heading())
		return
	}
	if d.chosen.name != c.Name && d.subject.name != c.Name {
		d.chosen, d.file, d.target, d.files = copyID{}, nil, 0, widget.Cursor{}
	}
	in := place.Inside()
	d.inside = in
	wanted := pageRequest{from: d.list.from, copy: c, view: d.view, file: d.file, width: in.Width, theme: d.Theme,
		showsDetails: d.showsDetails, isTrying: d.lib.wishes.Len() > 0}
	now := subject{name: c.Name, chosen: idOf(c), view: d.view}
	if d.file != nil {
		now.file = d.file.Name
	}
	upToDate := now == d.subject && wanted == d.requested
	if place.Hidden || upToDate {
		return
	}
	builder := pageBuilder{
		Writer: d.In(in.Width), setup: d.lib.setup, surveyor: d.lib.surveyor, pageRequest: wanted,
		target: d.target,
	}
	if now != d.subject {
		d.page, d.pager, d.find.lines = builder.preview(), widget.Pager{}, nil
	}
	d.subject, d.requested = now, wanted
	d.runner.Run(&d.rendering, func(ctx context.Context) func() {
		built := builder.build(ctx)
		return func() {
			if d.page.pending && built.start > 0 {
				d.pager.Jump(built.content, built.start, in)
			}
			d.page = built
			d.findInPage(false)
		}
	})
}

func (d *skillDetail) viewCount() detailView {
	if d.lib.setup.Settings.Typed.Against == "" {
		return diffView
	}
	return diffView + 1
}

func (d *skillDetail) viewTabs() []string {
	labels := []string{"Read", "Source", "Copies", "Files", "Inventory", "Diff"}[:d.viewCount()]
	if copies := d.list.current().Copies; len(copies) > 1 {
		labels[copiesView] += " " + text.Number(len(copies))
	}
	for i, label := range labels {
		style := d.Muted
		if detailView(i) == d.view {
			style = d.Badge
		}
		labels[i] = style.Render(" " + label + " ")
	}
	return labels
}

func (d *skillDetail) heading(c *loader.Copy) string {
	switch {
	case d.file != nil:
		return report.Name(c.Name) + "/" + text.Line(d.file.Name)
	case c != d.list.current().Lead():
		return text.Brief(d.list.from.Place(c), 300)
	}
	if s := d.list.rowAt(d.list.cursor.At).section; s != nil {
		return ownName(report.Name(c.Name), s.Namespace)
	}
	return report.Name(c.Name)
}

// reviewPane is what the explorer opens with, where it compares.
func (d *skillDetail) reviewPane(review *diff.Review) widget.Pane {
	return d.pager.Pane(d.Title.Render("Review")+d.Muted.Render(" · it stays on Prompt"), func(int) widget.Content {
		return widget.Lines(d.Review(review)[1:]...)
	})
}

func (d *skillDetail) pane(width int) widget.Pane {
	c := d.currentCopy()
	switch compared := d.lib.shown.compared; {
	case compared != nil && !d.hasInput && compared.review != nil:
		return d.reviewPane(compared.review)
	case d.list.heading() != nil:
		return d.group.pane(d.list.heading(), d.list.requested.sizes)
	case c == nil:
		return widget.Static("")
	}
	tabs := d.viewTabs()
	// The name is the last thing to be cut, so the other views give way to it.
	for i := len(tabs) - 1; i >= 0 && text.Width(d.heading(c)+strings.Join(tabs, ""))+3 > width; i-- {
		if detailView(i) != d.view {
			tabs[i] = ""
		}
	}
	tabRow := strings.Join(tabs, "")
	heading := text.Clip(d.Title.Render(d.heading(c)), width-text.Width(tabRow)-3) + " "
	p := d.withMatchCount(d.pager.Pane(heading+tabRow, d.highlighted))
	if len(d.page.files) > 0 {
		p = d.filesPane(p.Title)
	}
	p.Click = func(x, y int, _ widget.Size) {
		view := widget.LabelAt(tabs, x-1-text.Width(heading))
		if y < 0 && view >= 0 {
			d.showView(detailView(view))
		} else if d.files.Pick(y-1, len(d.page.files)) {
			p.Enter()
		}
	}
	return p
}

// currentFile is the file that the page is about.
func (d *skillDetail) currentFile() fileLine {
	c, hit := d.currentCopy(), d.list.current()
	switch {
	case c == nil:
		return fileLine{}
	case d.file != nil:
		return fileLine{path: d.file.Path}
	case d.view == filesView && d.subject.name == c.Name && d.files.At < len(d.page.files):
		return fileLine{path: d.page.files[d.files.At].Path}
	case d.target > 0 && d.chosen.name == c.Name:
		return fileLine{path: c.Path, line: d.target}
	case hit.Match != nil:
		return fileLine{path: c.Path, line: hit.Match.Line}
	}
	c = d.copyToMend()
	findings := d.Reporting.Findings(c)
	if len(findings) > 0 && findings[0].Severity != rules.Note {
		return fileLine{path: c.Path, line: findings[0].Line}
	}
	return fileLine{path: c.Path}
}

// copyToMend is the one on show, unless the page opens with a broken override of it.
func (d *skillDetail) copyToMend() *loader.Copy {
	c := d.currentCopy()
	if c == nil || d.chosen.name == c.Name || c != d.list.current().Lead() || d.view == sourceView {
		return c
	}
	copies := d.list.current().Copies
	last := copies[len(copies)-1]
	if slices.ContainsFunc(d.Reporting.Findings(last), func(f loader.Finding) bool {
		return f.Rule == rules.BrokenOverride
	}) {
		return last
	}
	return c
}
