package report

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"charm.land/lipgloss/v2"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/rules"
	"github.com/skillscope/skillscope/ui/internal/project"
	"github.com/skillscope/skillscope/ui/internal/term/text"
)

// SharedCauseFrom is how many findings with one message are shown as one.
const SharedCauseFrom = 3

// Finding shows a cause, its line and its fix. Place is where to say it is, or "" to give only the line's number.
func (w Writer) Finding(f *loader.Finding, place string) []string {
	mark, style := w.Severity(f.Severity)
	head := style.Render(mark) + " " + text.Hang
	if place != "" {
		head += w.Strong.Render(text.Line(place)) + " "
	} else if f.Line > 0 && f.Excerpt == "" {
		head += w.Muted.Render(fmt.Sprintf("line %d: ", f.Line))
	}
	lines := []string{head + text.Brief(f.Message, longestValue) + " " + style.Render("["+string(f.Rule)+"]")}
	if f.Excerpt != "" {
		lines = append(lines, w.excerpt(f, style)...)
	}
	return append(lines, w.fix(f.Fix)...)
}

// fix shows advice, and below it any text to type.
func (w Writer) fix(fix string) []string {
	advice, typed, _ := strings.Cut(fix, "\n")
	lines := []string{"  " + w.Good.Render("fix") + " " + text.Hang + text.Line(advice)}
	for line := range strings.Lines(typed) {
		lines = append(lines, "    "+w.Border.Render("│")+" "+text.Hang+w.Good.Render(valueLine(w.fromHere(line))))
	}
	return lines
}

// valueLine is one line of a value, without its line feed.
func valueLine(line string) string { return text.Brief(strings.TrimSuffix(line, "\n"), longestValue) }

// excerpt shows so little of a line that it is not wrapped, which would part it from its caret.
func (w Writer) excerpt(f *loader.Finding, style lipgloss.Style) []string {
	number := strconv.Itoa(f.Line)
	width := max(cmp.Or(w.Room, longestValue)-len(number)-5, 8)
	gutter := func(label string) string {
		return "  " + w.Muted.Render(text.Right(label, len(number))) + w.Border.Render(" │ ")
	}
	if f.Caret == 0 {
		return []string{gutter(number) + text.Clip(text.Line(f.Excerpt), width)}
	}
	runes := []rune(f.Excerpt)
	at := min(f.Caret-1, len(runes))
	lead := text.Line(string(runes[:at]))
	for skip := 1; text.Width(lead) > width*3/4; skip++ {
		lead = "…" + text.Line(string(runes[skip:at]))
	}
	return []string{
		gutter(number) + text.Clip(lead+text.Line(string(runes[at:])), width),
		gutter("") + strings.Repeat(" ", text.Width(lead)) + style.Render("^"),
	}
}

// Findings shows a copy's findings. A note is left out unless asked for, or unless it is why the copy is ignored.
func (w Writer) Findings(c *loader.Copy, notes bool) (lines []string) {
	for _, f := range w.Reporting.Findings(c) {
		isShownAsCause := f.Rule == rules.SwitchedOff && c.Status == loader.Active
		if shown := w.Reporting.Fold(&f, c); shown != nil && !isShownAsCause &&
			(f.Severity != rules.Note || notes || c.Status == loader.Ignored) {
			lines = append(lines, w.Finding(shown, "")...)
		}
	}
	return lines
}

// Problems shows what is wrong with a copy, and with any override of its name that does not load.
func (w Writer) Problems(snapshot *loader.Snapshot, c *loader.Copy) []string {
	var own []string
	if c.Status == loader.Active {
		own = w.ownCause(snapshot, c)
	}
	return slices.Concat(w.brokenOverrides(snapshot, c), own, w.Findings(c, false))
}

// Causes is Problems for a page that has just said what becomes of the copy.
func (w Writer) Causes(snapshot *loader.Snapshot, c *loader.Copy) (lines []string) {
	if cause := project.CauseOf(snapshot, c); c.Status == loader.Active && cause.Message != "" {
		lines = append([]string{"  " + text.Hang + text.Brief(cause.Message, longestValue)}, w.placeAndFix(cause)...)
	}
	return slices.Concat(lines, w.brokenOverrides(snapshot, c), w.Findings(c, false))
}

func (w Writer) brokenOverrides(snapshot *loader.Snapshot, c *loader.Copy) (lines []string) {
	const mostOthers = 5
	others := 0
	for _, other := range snapshot.Group(c.Name).Copies {
		if other == c || other.Status == loader.Active || other.Status == loader.Shadowed || others == mostOthers {
			continue
		}
		broken := w.brokenOverride(other)
		if broken != nil {
			others++
			lines = append(lines, broken...)
		}
	}
	return lines
}

// Restricted names a skill that loads and is not simply listed, with the cause and the fix.
func (w Writer) Restricted(snapshot *loader.Snapshot, c *loader.Copy) []string {
	mark, style := w.Outcome(c.Outcome())
	cause := project.CauseOf(snapshot, c)
	line := style.Render(mark) + " " + text.Hang + w.Strong.Render(Name(c.Name)) + " is " + Exposure(c) + ": " +
		text.Brief(cause.Message, longestValue)
	return append([]string{line}, w.placeAndFix(cause)...)
}

// ownCause shows why an active copy is not simply listed, if it is not.
func (w Writer) ownCause(snapshot *loader.Snapshot, c *loader.Copy) []string {
	cause := project.CauseOf(snapshot, c)
	if cause.Message == "" {
		return nil
	}
	return w.CellCause([]string{snapshot.Agent.Title}, c.Outcome(), cause)
}

// brokenOverride shows that a copy was meant to win, and why it does not. It is nil for any other copy.
func (w Writer) brokenOverride(c *loader.Copy) []string {
	findings := w.Reporting.Findings(c)
	at := slices.IndexFunc(findings, func(f loader.Finding) bool { return f.Rule == rules.BrokenOverride })
	if at < 0 {
		return nil
	}
	return w.Finding(w.Reporting.Fold(&findings[at], c), "")
}
