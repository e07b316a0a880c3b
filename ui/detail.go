package ui

import (
	"context"
	"slices"
	"strings"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/themes"
	"github.com/skillscope/skillscope/ui/internal/report"
	"github.com/skillscope/skillscope/ui/internal/text"
	"github.com/skillscope/skillscope/ui/internal/workspace"
)

type detailView int

const (
	readView detailView = iota
	sourceView
	copiesView
	filesView
	viewCount
)

// copyID finds a copy again after a reload.
type copyID struct {
	name     string
	source   int
	relative string
}

// subject is what the detail pane is about. While it stays the same, so does the scroll.
type subject struct {
	name string
	// chosen is set if the user picked a copy other than the winner.
	chosen copyID
	view   detailView
	file   string
}

// request is all that a page depends on.
type request struct {
	from  *tally
	copy  *loader.Copy
	view  detailView
	file  *workspace.File
	width int
	theme *themes.Theme
}

// detail is the pane beside the list.
type detail struct {
	view   detailView
	chosen copyID
	// file is the supporting file that is open, if any.
	file *workspace.File
	// target is the line of the source to show, or 0.
	target int

	subject   subject
	requested request
	page      page
	pager     pager
	files     cursor
	rendering lane
}

// currentCopy is the copy on show: the chosen one, or else the winner.
func (m *model) currentCopy() *loader.Copy {
	hit := m.skills.current()
	if hit == nil {
		return nil
	}
	if chosen := m.detail.chosen; chosen.name == hit.Name {
		for _, c := range hit.Copies {
			if c.Source == chosen.source && c.Relative == chosen.relative {
				return c
			}
		}
	}
	return hit.Lead()
}

func (m *model) nextCopy() {
	copies := m.skills.current().Copies
	next := copies[(slices.Index(copies, m.currentCopy())+1)%len(copies)]
	m.detail.chosen, m.detail.file, m.detail.target = copyID{next.Name, next.Source, next.Relative}, nil, 0
	m.revealDetail()
}

func (m *model) showView(view detailView) {
	m.detail.view, m.detail.file = view, nil
	m.revealDetail()
}

func (m *model) revealDetail() {
	if m.rects()[1].hidden {
		m.focus[skillsScreen] = 1
	}
}

// refreshDetail asks for a new page whenever the one on show is out of date.
func (m *model) refreshDetail() {
	d, c := &m.detail, m.currentCopy()
	if m.screen != skillsScreen || m.help != nil || c == nil {
		return
	}
	if d.chosen.name != c.Name && d.subject.name != c.Name {
		d.chosen, d.file, d.target, d.files = copyID{}, nil, 0, cursor{}
	}
	place := m.rects()[1]
	wanted := request{m.skills.from, c, d.view, d.file, place.inside().width, m.Theme}
	now := subject{name: c.Name, chosen: d.chosen, view: d.view}
	if d.file != nil {
		now.file = d.file.Name
	}
	fresh := now != d.subject
	if place.hidden || wanted == d.requested && !fresh {
		return
	}
	builder := pageBuilder{m.In(wanted.width), wanted, d.target}
	if d.subject, d.requested = now, wanted; fresh {
		d.page, d.pager = builder.preview(), pager{}
	}
	m.run(&d.rendering, func(ctx context.Context) outcome {
		built := builder.build(ctx)
		return func(m *model) {
			d := &m.detail
			if d.page.pending && built.start > 0 {
				d.pager.jump(built.content, built.start, m.rects()[1].inside())
			}
			d.page = built
		}
	})
}

func (m *model) viewTabs() []string {
	labels := []string{"Read", "Source", "Copies", "Files"}
	if hit := m.skills.current(); hit != nil && len(hit.Copies) > 1 {
		labels[copiesView] += " " + text.Number(len(hit.Copies))
	}
	for i, label := range labels {
		if detailView(i) == m.detail.view {
			labels[i] = m.Badge.Render(" " + label + " ")
		} else {
			labels[i] = m.Muted.Render(" " + label + " ")
		}
	}
	return labels
}

func (m *model) detailPane() pane {
	d, c := &m.detail, m.currentCopy()
	if c == nil {
		return new(pager).pane("", func(int) content { return content{} })
	}
	tabs := m.viewTabs()
	name := report.Name(c.Name)
	if d.file != nil {
		name += "/" + text.Line(d.file.Name)
	} else if c != m.skills.current().Lead() {
		name = text.Brief(m.skills.from.Place(c), 300)
	}
	name = text.Clip(m.Title.Render(name), m.rects()[1].inside().width-text.Width(strings.Join(tabs, ""))-3) + " "
	p := d.pager.pane(name+strings.Join(tabs, ""), func(int) content { return d.page.content })
	if files := d.page.files; len(files) > 0 {
		p.enter = func() { d.file = &files[d.files.at] }
		p.move = func(delta int, _ size) { d.files.move(delta, len(files)) }
		p.draw = func(in size) ([]string, string) {
			return d.files.window(len(files), in.height, func(i int, selected bool) string {
				return m.row(text.Line(files[i].Name), selected, in.width)
			}), d.files.position(len(files)) + d.page.filesNote
		}
		d.files.move(0, len(files))
	}
	p.click = func(x, y int, _ size) {
		if tab := tabAt(tabs, x-1-text.Width(name)); y < 0 && tab >= 0 {
			m.showView(detailView(tab))
		} else if d.files.pick(y, len(d.page.files)) {
			p.enter()
		}
	}
	return p
}
