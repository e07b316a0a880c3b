package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/ui/internal/project/config"
	"github.com/skillscope/skillscope/ui/internal/switches"
	"github.com/skillscope/skillscope/ui/internal/term/text"
)

// GroupHeading gives the reason of a plan's group, with its count and its saving.
func (w Writer) GroupHeading(group switches.Group, unit string) string {
	what := text.Count(len(group), "skill")
	if group[0].IsPlugin {
		what = text.Count(len(group), "whole plugin")
	}
	return w.Strong.Render(string(group[0].Reason)) + ": " + what + " " + State(group[0].State) +
		w.Muted.Render(" · saves "+text.Number(group.Saving())+" "+unit)
}

// Suggested shows what a plan leaves to the user, each with the command that takes it. Flags are added to those.
func (w Writer) Suggested(plan *switches.Plan, flags string) (lines []string) {
	if plan.Suggested != nil {
		lines = w.Heading("Suggested, and never written unless you ask")
	}
	for _, group := range switches.Grouped(plan.Suggested) {
		lines = append(lines, "", w.GroupHeading(group, plan.After.Unit))
		if group[0].IsPlugin {
			lines = append(lines, w.Muted.Render(PluginCaveat))
		}
		for _, wish := range group {
			lines = append(lines, text.Right(text.Number(wish.Saving), 7)+"  "+text.Hang+
				w.setCommand(plan.Trial, "off"+flags, wish.Scope, wish)+w.remark(wish.Detail))
		}
	}
	return lines
}

// setCommand is the command that switches some skills or plugins. Start is its state, and any flags.
func (w Writer) setCommand(trial *switches.Trial, start, scope string, wishes ...switches.Wish) string {
	command := "skillscope set " + start
	if scope != trial.Library().Plan.Switches.Scopes[0].Name {
		command += " --scope " + scope
	}
	command += " --write "
	var names []string
	for _, wish := range wishes {
		names = append(names, text.Line(text.ShellWord(wish.Name)))
	}
	if slices.ContainsFunc(wishes, func(wish switches.Wish) bool { return strings.HasPrefix(wish.Name, "-") }) {
		command += "-- "
	}
	return command + w.Strong.Render(strings.Join(names, " "))
}

// WayBack has the commands that take back what a plan has added: one for each scope that it writes to.
func (w Writer) WayBack(trial *switches.Trial, flags string) (lines []string) {
	for _, scope := range trial.Library().Plan.Switches.Scopes {
		own := slices.DeleteFunc(slices.Clone(trial.Changed), func(wish switches.Wish) bool {
			return wish.Reason == "" || wish.Scope != scope.Name
		})
		if len(own) > 0 {
			lines = append(lines, "  "+text.Hang+w.setCommand(trial, "on"+flags, scope.Name, own...))
		}
	}
	return lines
}

// OnlyHere warns of the skills that are switched on in this project, and stay as they were in all others.
func (w Writer) OnlyHere(trial *switches.Trial, flags string) []string {
	wishes := trial.OnlyHere(trial.Library().Plan.Switches)
	if len(wishes) == 0 {
		return nil
	}
	return []string{
		w.Warning.Render("! ") + text.Hang + "Your own settings still hold back " + text.Number(len(wishes)) +
			" of these in other projects. To take that out instead:",
		"  " + text.Hang + w.setCommand(trial, "on"+flags, "user", wishes...),
	}
}

// PluginCaveat goes with each suggestion to switch off whole plugins.
const PluginCaveat = "A plugin's hooks, servers and sub-agents go off with it."

func (w Writer) remark(detail string) string {
	if detail == "" {
		return ""
	}
	return w.Muted.Render("  # " + Name(detail))
}

// PlanResult says what a plan achieves.
func PlanResult(plan *switches.Plan) string {
	if plan.Before.Excess() <= 0 {
		return "the listing fits already: " + againstBudget(plan.After, "")
	}
	return Tried(plan.Trial) + ": " + againstBudget(plan.After, "still ")
}

// SetResult says what a trial switches and, where the budget is or was exceeded, what that leaves.
func SetResult(trial *switches.Trial, before, after switches.Gauge) string {
	switch {
	case len(trial.Files) == 0:
	case before.Excess() > 0:
		return Tried(trial) + ": " + againstBudget(after, "still ")
	case after.Excess() > 0:
		return Tried(trial) + ": " + againstBudget(after, "now ")
	}
	return Tried(trial)
}

func againstBudget(g switches.Gauge, beforeExcess string) string {
	figures := fmt.Sprintf("%s of %s %s", text.Number(g.Needed), text.Number(g.Limit), g.Unit)
	if g.Excess() > 0 {
		figures += ", " + beforeExcess + text.Number(g.Excess()) + " over"
	}
	return figures
}

// PlanRemarks says what a plan has spared and could not read, and how to get the rest of the way.
func (w Writer) PlanRemarks(plan *switches.Plan) (lines []string) {
	var spared []string
	for _, doubt := range []switches.Doubt{switches.InUse, switches.New, switches.Named} {
		if count := plan.Spared[doubt]; count > 0 {
			spared = append(spared, text.Number(count)+" "+string(doubt))
		}
	}
	if spared != nil {
		lines = append(lines, w.Muted.Render("Left alone: "+strings.Join(spared, ", ")+"."))
	}
	if plan.Unread != nil {
		lines = append(lines,
			w.Warning.Render("? ")+text.Hang+w.Warning.Render("A use may have been missed. Not read: "+
				text.Brief(text.List(plan.Unread), longestValue)+"."))
	}
	if plan.After.Excess() <= 0 {
		return lines
	}
	ways := "Shorten descriptions"
	if switches.Group(plan.Suggested).Saving() >= plan.After.Excess() {
		ways = "Take enough of the suggestions"
	}
	switch own := plan.Budget; {
	case own == nil || own.Limit != plan.After.Limit:
		ways += fmt.Sprintf(", or write budget: %d in %s", loader.WithMargin(plan.After.Needed), config.FileName)
	case own.Raise != "":
		ways += ", or " + own.Raise
	}
	return append(lines, w.fix(ways+".")...)
}
