package report

import (
	"slices"
	"strconv"
	"strings"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/fix"
	"github.com/skillscope/skillscope/ui/internal/term/text"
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

// Shared says on one line what gives a skill to an agent: a link, a move, or else a file that keeps it for the user.
func (w Writer) Shared(file, linkTo, movedTo string) string {
	what := "keeps the skill for the user"
	if linkTo != "" {
		what = "→ " + text.Line(linkTo)
	} else if movedTo != "" {
		what = "moves to " + text.Line(movedTo)
	}
	return w.Good.Render("+ ") + text.Hang + w.Strong.Render(text.Line(file)) + "  " + w.Muted.Render(what)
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

// Repaired sums up the repairs that are made. The snapshot is the first set-up's.
// Placed counts the moves, links and files that give skills to an agent, and suggestions all that is left to the
// author.
func Repaired(made []*fix.Repair, placed, suggestions int, snapshot *loader.Snapshot, written bool) string {
	back, dropped := 0, snapshot.Counts().Dropped
	for _, repair := range made {
		was, is := repair.Copy.Status, repair.Result.Status
		if (was == loader.Dropped || was == loader.Ignored) && (is == loader.Active || is == loader.Shadowed) {
			back++
		}
		if repair.Setup == 0 && was == loader.Dropped && is != was {
			dropped--
		}
	}
	mends, adds := "this patch mends ", "this patch adds "
	if written {
		mends, adds = "mended ", "added "
	}
	line := "no fix was made"
	if made != nil {
		line = mends + text.Count(len(made), "file")
	}
	if back > 0 {
		line += ", which brings back " + text.Count(back, "skill")
	}
	places := adds + text.Count(placed, "path") + " so that each agent gets its skills"
	if placed > 0 && made == nil {
		line = places
	} else if placed > 0 {
		line += "; " + places
	}
	if suggestions > 0 {
		line += "; " + text.Count(suggestions, "suggestion") + " left to you"
	}
	if dropped > 0 {
		line += "; still dropped: " + text.Count(dropped, "skill") + ", and check says why"
	}
	return line
}
