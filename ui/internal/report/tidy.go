package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/match"
	"github.com/skillscope/skillscope/loader/usage"
	"github.com/skillscope/skillscope/prompt/tokens"
	"github.com/skillscope/skillscope/ui/internal/text"
	"github.com/skillscope/skillscope/ui/internal/tidy"
)

// State writes a skill's state in words.
func State(state loader.State) string { return strings.ReplaceAll(string(state), "-", " ") }

// Gauge draws a bar of so many cells, with the figures. Was is the need before a trial, or 0.
func (w Writer) Gauge(g tidy.Gauge, was, cells int) string {
	within := min(g.Needed, g.Limit) * cells / max(g.Needed, g.Limit)
	style, rest, remark := w.Good, w.Border.Render(strings.Repeat("░", cells-within)), ""
	if g.Excess() > 0 {
		within = min(within, cells-1)
		style, rest, remark = w.Warning, w.Bad.Render(strings.Repeat("▒", cells-within)), w.Bad.Render(" ✗ over")
	}
	if was > 0 && was != g.Needed {
		remark += w.Muted.Render(" (was " + text.Number(was) + ")")
	}
	return style.Render(strings.Repeat("█", within)) + rest + " " + w.Strong.Render(text.Number(g.Needed)) + " of " +
		text.Number(g.Limit) + " " + g.Unit + remark
}

// Tried counts the wishes of a trial by state.
func Tried(trial *tidy.Trial) string {
	skills, plugins := map[loader.State]int{}, map[loader.State]int{}
	for _, wish := range trial.Changed {
		if wish.IsPlugin {
			plugins[wish.State]++
		} else {
			skills[wish.State]++
		}
	}
	var parts []string
	for _, state := range []loader.State{loader.StateOff, loader.StateNameOnly, loader.StateOn} {
		if skills[state] > 0 && len(trial.Files) > 0 {
			parts = append(parts, text.Number(skills[state])+" "+State(state))
		}
		if plugins[state] > 0 && len(trial.Files) > 0 {
			parts = append(parts, text.Count(plugins[state], "plugin")+" "+State(state))
		}
	}
	return cmp.Or(strings.Join(parts, ", "), "no change")
}

// Obstacles says what keeps some wishes from coming about.
func (w Writer) Obstacles(trial *tidy.Trial) (lines []string) {
	const mostShown = 5
	for _, obstacle := range trial.Obstacles[:min(len(trial.Obstacles), mostShown)] {
		lines = append(lines, w.Warning.Render("! ")+text.Hang+w.Warning.Render(text.Brief(obstacle, longestValue)))
	}
	if more := len(trial.Obstacles) - mostShown; more > 0 {
		lines = append(lines, w.Warning.Render("! and "+text.Number(more)+" more"))
	}
	return lines
}

// Trial shows the keys that change in each file, and nothing else of it, with the reason for each proposal.
func (w Writer) Trial(trial *tidy.Trial, abbreviate func(string) string) (lines []string) {
	reasons := map[string]string{}
	for _, wish := range trial.Changed {
		for _, key := range append(slices.Clip(wish.Files), wish.Name) {
			reasons[key] = wish.Reason
		}
	}
	changes := trial.Changes()
	for i, file := range trial.Files {
		remark := "the " + trial.Scope.Name + " scope"
		if trial.Scope.Name == "user" {
			remark += ", for all your projects"
		}
		if changes[i].IsNew {
			remark += "; a new file"
		} else if changes[i].Deletes {
			remark += "; it has nothing else, and is deleted"
		}
		lines = append(lines, w.Strong.Render(text.Line(abbreviate(changes[i].Path)))+w.Muted.Render(" ("+remark+")"))
		for _, line := range file.Lines {
			shown := w.DiffLine(line.Text)
			if reason := reasons[line.About]; reason != "" && line.Text[0] == '+' {
				shown += w.Muted.Render("  # " + text.Brief(reason, longestName))
			}
			lines = append(lines, shown)
		}
	}
	return lines
}

// Plan says what a plan achieves, and what it goes by.
func Plan(plan *tidy.Plan) string {
	after := plan.After
	figures := fmt.Sprintf("%s of %s %s", text.Number(after.Needed), text.Number(after.Limit), after.Unit)
	switch line := Tried(plan.Trial) + ": " + figures; {
	case plan.Before.Excess() <= 0:
		return "the listing fits already: " + figures
	case plan.Least != nil:
		return "no plan fits the budget: " + figures
	case plan.Unread > 0:
		return line + "; " + text.Count(plan.Unread, "log") + " could not be read, so a use may have been missed"
	case plan.GoesBySize:
		return line + "; with no record of use, it goes by size alone"
	default:
		return line
	}
}

// NoPlan says why no plan fits the budget, and what else would. It is nil where one does.
func (w Writer) NoPlan(plan *tidy.Plan) []string {
	least := plan.Least
	if least == nil {
		return nil
	}
	lines := []string{fmt.Sprintf("With all switched off that may be, the listing would still need %s of %s %s, for:",
		text.Number(least.Needed), text.Number(plan.After.Limit), plan.After.Unit)}
	add := func(count int, what string) {
		if count > 0 {
			lines = append(lines, "  "+text.Hang+text.Count(count, "skill")+" "+what)
		}
	}
	add(len(plan.Bundled), "bundled with "+plan.Agent.Title)
	add(least.Spared, "in use, named by others, or kept in place of a rival")
	add(least.Fixed, "with no switch, such as those of a plugin that is not installed")
	if own := plan.Budget; own != nil && own.Limit == plan.After.Limit && own.Raise != "" {
		return append(lines, w.fix("Shorten descriptions, or "+own.Raise+".")...)
	}
	return append(lines, w.fix("Shorten descriptions, or choose yourself which of these to switch off.")...)
}

// Rivals shows groups of rivals, with each skill's cost and use. The tally may be nil.
func (w Writer) Rivals(groups []match.Group, snapshot *loader.Snapshot, cost *tokens.Breakdown,

	tally *usage.Tally) (lines []string) {
	if groups == nil {
		return []string{w.Good.Render("✓") + " no two skills are copies or close rivals"}
	}
	nameWidth, sourceWidth, skills := len("NAME"), len("SOURCE"), 0
	for _, group := range groups {
		for _, member := range group.Members {
			nameWidth = max(nameWidth, min(text.Width(Name(member.Skill.Name)), longestValidName))
			sourceWidth = max(sourceWidth, min(text.Width(Name(snapshot.Sources[member.Skill.Source].Label)),
				widestColumn))
			skills++
		}
	}
	row := func(name, source, alike, size, uses string) string {
		if !tally.IsKnown() {
			uses = ""
		}
		return strings.TrimRight(padded(name, nameWidth)+padded(source, sourceWidth)+text.Right(alike, 5)+
			text.Right(size, 8)+text.Right(uses, 6), " ")
	}
	lines = []string{w.Muted.Render(row("NAME", "SOURCE", "ALIKE", "TOKENS", "USES"))}
	for _, group := range groups {
		for _, member := range group.Members {
			c := member.Skill
			lines = append(lines, row(w.Strong.Render(Name(c.Name)), Name(snapshot.Sources[c.Source].Label),
				fmt.Sprintf("%.0f%%", 100*member.Likeness), text.Number(cost.Need(c.Skill)),
				text.Number(tally.Of(c.Name).Uses())))
		}
		lines = append(lines, "")
	}
	return append(lines, text.Count(skills, "skill")+" in "+text.Count(len(groups), "group")+
		w.Muted.Render("; ALIKE is the share of words with the closest in its group"))
}
