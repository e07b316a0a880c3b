package report

import (
	"slices"
	"strconv"
	"strings"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/fix"
	"github.com/skillscope/skillscope/ui/internal/text"
)

// Repair says on one line what a fix mends, and what becomes of the skill.
func (w Writer) Repair(repair *fix.Repair, file string) string {
	var mended []string
	for _, f := range repair.Mended {
		mended = append(mended, string(f.Rule))
	}
	line := w.Strong.Render(text.Line(file)) + "  " + w.Muted.Render(strings.Join(slices.Compact(mended), ", "))
	switch was, is := repair.Copy.Status, repair.Result.Status; {
	case is == loader.Dropped:
		return w.Warning.Render("! ") + text.Hang + line + "  " + w.Warning.Render("still dropped, for another cause")
	case was != is:
		line += "  " + string(was) + " → " + w.Good.Render(string(is))
	}
	return w.Good.Render("✓ ") + text.Hang + line
}

// Suggestion shows a fix that is left to the author, and why.
func (w Writer) Suggestion(s fix.Suggestion, file string) []string {
	if s.Line > 0 {
		file += ":" + strconv.Itoa(s.Line)
	}
	return append([]string{
		w.Warning.Render("? ") + text.Hang + w.Strong.Render(text.Line(file)) + "  " + w.Muted.Render(string(s.Rule)),
		"  " + text.Hang + "Left to you, since " + text.Line(s.Doubt) + ".",
	}, w.fix(s.Fix)...)
}

// Repaired sums up the repairs that are made, out of all that were planned. The snapshot is the first set-up's.
func Repaired(made, planned []*fix.Repair, snapshot *loader.Snapshot, written bool) string {
	back, suggestions, dropped := 0, 0, snapshot.Counts().Dropped
	for _, repair := range made {
		was, is := repair.Copy.Status, repair.Result.Status
		if (was == loader.Dropped || was == loader.Ignored) && (is == loader.Active || is == loader.Shadowed) {
			back++
		}
		if repair.Setup == 0 && was == loader.Dropped && is != was {
			dropped--
		}
	}
	for _, repair := range planned {
		suggestions += len(repair.Suggestions)
	}
	line := "this patch mends " + text.Count(len(made), "file")
	switch {
	case made == nil:
		line = "no fix was made"
	case written:
		line = "mended " + text.Count(len(made), "file")
	}
	if back > 0 {
		line += ", which brings back " + text.Count(back, "skill")
	}
	if suggestions > 0 {
		line += "; " + text.Count(suggestions, "suggestion") + " left to you"
	}
	if dropped > 0 {
		line += "; still dropped: " + text.Count(dropped, "skill") + ", and check says why"
	}
	return line
}
