package ui

import (
	"slices"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/ui/internal/report"
	"github.com/skillscope/skillscope/ui/internal/switches"
	"github.com/skillscope/skillscope/ui/internal/term/text"
	"github.com/skillscope/skillscope/ui/internal/term/widget"
)

// planView is the overlay that shows what a plan has put into the trial, and lets the user take its suggestions or
// leave out a group that it has proposed.
type planView struct {
	*session
	plan   *switches.Plan
	rows   []planRow
	cursor widget.Cursor
	// proposed is the certain part, which starts in the trial.
	proposed []switches.Wish
	taken    map[wishKey]bool
}

// wishKey identifies a wish, since one skill may be proposed as name-only and suggested as off.
type wishKey struct {
	name  string
	state loader.State
}

func wishKeyOf(wish switches.Wish) wishKey { return wishKey{wish.Name, wish.State} }

// planRow is a line of text. It stands for one wish, for a group of them, or for none.
type planRow struct {
	text   string
	wishes []switches.Wish
	indent string
}

// planWidth is the widest that the overlay gets.
const planWidth = 100

func newPlanView(s *session, plan *switches.Plan) *planView {
	v := &planView{session: s, plan: plan, taken: map[wishKey]bool{}}
	v.proposed = slices.DeleteFunc(slices.Clone(plan.Changed),
		func(wish switches.Wish) bool { return wish.Reason == "" })
	v.addText(s.Title.Render("Certain") + s.Muted.Render(" · in the trial; w shows each line"))
	for _, wish := range v.proposed {
		v.taken[wishKeyOf(wish)] = true
	}
	for _, group := range switches.Grouped(v.proposed) {
		v.rows = append(v.rows, planRow{text: s.GroupHeading(group, plan.After.Unit), wishes: group})
	}
	if len(v.proposed) == 0 {
		v.addText(s.Muted.Render("Nothing can be switched without a guess."))
	}
	v.addText(s.PlanRemarks(plan)...)
	if plan.Suggested != nil {
		v.addText("", s.Title.Render("Suggested")+s.Muted.Render(" · yours to decide"))
		v.cursor.At = len(v.rows)
	}
	for _, group := range switches.Grouped(plan.Suggested) {
		v.rows = append(v.rows, planRow{text: s.GroupHeading(group, plan.After.Unit), wishes: group})
		for i, wish := range group {
			row := text.Right(text.Number(wish.Saving), 6) + "  " + report.Name(wish.Name) + "  " +
				s.Muted.Render(report.Name(wish.Detail))
			v.rows = append(v.rows, planRow{text: row, wishes: group[i : i+1], indent: "  "})
		}
		if group[0].IsPlugin {
			v.addText(s.Muted.Render("  " + report.PluginCaveat))
		}
	}
	return v
}

func (v *planView) addText(lines ...string) {
	for _, line := range lines {
		for _, row := range text.Wrap(line, max(min(planWidth, v.width)-widget.FrameWidth-widget.Gutter, 1)) {
			v.rows = append(v.rows, planRow{text: row})
		}
	}
}

func (v *planView) keys() []binding {
	return []binding{{keys: []string{"space"}, do: anyKey(v.toggle)}, {keys: []string{"w"}, do: func(int) {
		if v.lib.wishes.Len() == 0 {
			v.remark("there is nothing to write yet; space takes a suggestion")
			return
		}
		v.closeOverlay()
		v.review()
	}}}
}

func (v *planView) hints() []hint {
	return []hint{{"space", "take or leave"}, {"w", "review and write"}, {"j k", "move"}, {"esc", "back to the skills"}}
}

func (v *planView) place(body widget.Rect) widget.Rect {
	return body.Centre(planWidth, len(v.rows)+widget.FrameHeight)
}

func (v *planView) isTaken(row planRow) bool {
	return !slices.ContainsFunc(row.wishes, func(wish switches.Wish) bool { return !v.taken[wishKeyOf(wish)] })
}

// toggle takes the row's wishes into the trial, or out of it again.
func (v *planView) toggle() {
	row := v.rows[v.cursor.At]
	if row.wishes == nil {
		return
	}
	takes := !v.isTaken(row)
	for _, wish := range row.wishes {
		v.taken[wishKeyOf(wish)] = takes
	}
	isLeft := func(wish switches.Wish) bool { return !v.taken[wishKeyOf(wish)] }
	isTaken := func(wish switches.Wish) bool { return !isLeft(wish) }
	kept := v.plan.Wishes.Without(slices.DeleteFunc(slices.Clone(v.proposed), isTaken)...)
	v.wish(kept.With(slices.DeleteFunc(slices.Clone(v.plan.Suggested), isLeft)...))
}

func (v *planView) pane() widget.Pane {
	return widget.Pane{
		Title: v.Title.Render("Fit the budget"),
		Draw: func(in widget.Size) ([]string, string) {
			return v.cursor.Window(len(v.rows), in.Height, func(i int, selected bool) string {
				return v.row(v.drawRow(v.rows[i]), selected, in.Width)
			}), ""
		},
		Move: func(delta int, _ widget.Size) { v.cursor.Move(delta, len(v.rows)) },
		Click: func(_, y int, _ widget.Size) {
			if v.cursor.Pick(y, len(v.rows)) {
				v.toggle()
			}
		},
		Enter: v.toggle,
	}
}

func (v *planView) drawRow(row planRow) string {
	switch {
	case row.wishes == nil:
		return row.text
	case v.isTaken(row):
		return row.indent + v.Good.Render("● ") + row.text
	}
	return row.indent + v.Muted.Render("○ ") + row.text
}
