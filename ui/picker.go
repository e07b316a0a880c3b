package ui

import (
	"cmp"
	"context"
	"slices"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/ui/internal/project/config"
	"github.com/skillscope/skillscope/ui/internal/project/detect"
	"github.com/skillscope/skillscope/ui/internal/term/text"
	"github.com/skillscope/skillscope/ui/internal/term/widget"
)

// choice is a row of a picker.
type choice struct {
	label, detail string
	// current marks the one in use, and faint one that is unlikely to be wanted.
	current, faint bool
	pick           func()
}

// picker is the overlay that takes one of a few choices.
type picker struct {
	*session
	title   string
	choices []choice
	cursor  widget.Cursor
	// query is nil unless typing narrows the choices.
	query *searchField
}

func (s *session) openPicker(title string, choices []choice) *picker {
	p := &picker{session: s, title: title, choices: choices}
	p.cursor.At = max(slices.IndexFunc(choices, func(c choice) bool { return c.current }), 0)
	s.overlay = p
	return p
}

func (p *picker) keys() []binding { return nil }
func (p *picker) hints() []hint   { return []hint{{"j k", "move"}, {"enter", "choose"}, {"esc", "back"}} }

func (p *picker) place(body widget.Rect) widget.Rect {
	const widest = 76
	return body.Centre(widest, max(len(p.choices), 1)+widget.FrameHeight)
}

func (p *picker) choose() {
	p.closeOverlay()
	if at := p.cursor.At; at < len(p.choices) && !p.choices[at].current {
		p.choices[at].pick()
	}
}

func (p *picker) pane() widget.Pane {
	return widget.Pane{
		Title: p.Title.Render(p.title),
		Draw:  p.draw,
		Move:  func(delta int, _ widget.Size) { p.cursor.Move(delta, len(p.choices)) },
		Click: func(_, y int, _ widget.Size) {
			if p.cursor.Pick(y, len(p.choices)) {
				p.choose()
			}
		},
		Enter: p.choose,
	}
}

func (p *picker) draw(in widget.Size) (rows []string, note string) {
	if len(p.choices) == 0 {
		return []string{p.Muted.Render("Nothing here has these words.")}, ""
	}
	labelWidth := 0
	for _, c := range p.choices {
		labelWidth = max(labelWidth, min(text.Width(text.Line(c.label)), in.Width/2))
	}
	return p.cursor.Window(len(p.choices), in.Height, func(i int, selected bool) string {
		c := p.choices[i]
		mark, style := "  ", p.Strong
		if c.current {
			mark = p.Good.Render("● ")
		} else if c.faint {
			style = p.Muted
		}
		label := style.Render(text.Fit(text.Line(c.label), labelWidth))
		detail := p.Muted.Render(text.Line(c.detail))
		if p.query != nil {
			mark, label, detail = "", text.Under(p.Accent, label), text.Line(c.detail)
		}
		return p.row(mark+label+"  "+detail, selected, in.Width)
	}), ""
}

func (s *session) pickProfile() {
	var all []choice
	setup := s.lib.setup
	for _, p := range setup.Profiles() {
		all = append(all, choice{
			label: p.Name, detail: p.Summary, current: p.Name == cmp.Or(setup.Found.Variant, setup.Settings.Profile,
				config.Main),
			pick: func() { s.showProfile(p.Name) },
		})
	}
	s.openPicker("Profile", all)
}

// pickAgent opens at once, and fills in what it finds of each agent on this machine.
func (s *session) pickAgent() {
	var choices []choice
	for _, name := range loader.AgentNames() {
		choices = append(choices, choice{label: detect.Titles(name), current: name == s.lib.agent(),
			pick: func() { s.showAgent(name) }})
	}
	p, setup := s.openPicker("Agent", choices), s.lib.setup
	s.runner.Run(&s.lib.finding, func(context.Context) func() {
		found := detect.All(setup.Machine, setup.Choice.Installed)
		return func() {
			for i, presence := range found {
				c := &p.choices[i]
				c.label, c.faint = detect.AgentTitle(presence.Agent), presence.Reason == ""
				c.detail = cmp.Or(presence.Reason, "no sign of it here")
				if presence.Agent.Trust != loader.Verified {
					c.detail = string(presence.Agent.Trust) + " · " + c.detail
				}
			}
		}
	})
}
