package report

import (
	"fmt"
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
			command := "skillscope set off" + flags
			if wish.Scope != plan.Library().Plan.Switches.Scopes[0].Name {
				command += " --scope " + wish.Scope
			}
			command += " --write "
			if strings.HasPrefix(wish.Name, "-") {
				command += "-- "
			}
			lines = append(lines, text.Right(text.Number(wish.Saving), 7)+"  "+text.Hang+command+
				w.Strong.Render(text.Line(text.ShellWord(wish.Name)))+w.remark(wish.Detail))
		}
	}
	return lines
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
	after := plan.After
	figures := fmt.Sprintf("%s of %s %s", text.Number(after.Needed), text.Number(after.Limit), after.Unit)
	switch {
	case plan.Before.Excess() <= 0:
		return "the listing fits already: " + figures
	case after.Excess() > 0:
		return Tried(plan.Trial) + ": " + figures + ", still " + text.Number(after.Excess()) + " over"
	}
	return Tried(plan.Trial) + ": " + figures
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
