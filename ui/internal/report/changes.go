package report

import (
	"cmp"
	"fmt"
	"strings"

	"charm.land/lipgloss/v2"

	"github.com/skillscope/skillscope/loader/compare"
	"github.com/skillscope/skillscope/loader/inventory"
	"github.com/skillscope/skillscope/ui/internal/term/text"
)

// KindTitle names a kind of change for people.
func KindTitle(kind compare.Kind) string {
	switch kind {
	case compare.Instructions:
		return "instructions changed, prompt unchanged"
	case compare.Capability:
		return "new tools, hooks, scripts and hosts"
	case compare.Inactive:
		return "copies that the model is not offered"
	case compare.VersionUnchanged:
		return "changed under the same version"
	case compare.Rival:
		return "new close rivals"
	}
	return strings.ReplaceAll(string(kind), "-", " ")
}

// Kind returns the mark and style of a kind of change.
func (w Writer) Kind(kind compare.Kind) (string, lipgloss.Style) {
	switch kind {
	case compare.Capability, compare.Rival, compare.VersionUnchanged:
		return "!", w.Warning
	case compare.Added, compare.FileAdded:
		return "+", w.Good
	case compare.Removed, compare.NewlyDropped, compare.FileRemoved:
		return "−", w.Bad
	}
	return "~", w.Note
}

// ChangeDetail is the plain text that follows a changed skill's name.
func ChangeDetail(change compare.Change) string {
	var detail string
	switch change.Kind {
	case compare.Capability:
		detail = FactLabel(change.Fact) + " " + change.After
		if change.After != change.File {
			detail += " in " + filePlace(change.File, change.Line)
		}
	case compare.Instructions:
		detail = change.Path
	case compare.FileAdded, compare.FileRemoved, compare.FileEdited:
		detail = change.File
	case compare.VersionUnchanged:
		detail = "still " + change.After + ", so an update that goes by the version brings nothing"
	case compare.Mode:
		detail = change.File + " is now " + change.After
	case compare.Added, compare.Removed, compare.NewlyDropped, compare.Inactive, compare.Rival:
		detail = cmp.Or(change.After, change.Before)
	default:
		if change.Before != "" || change.After != "" {
			detail = text.Brief(cmp.Or(change.Before, "none"), longestValue) + " → " + cmp.Or(change.After, "none")
		}
	}
	for _, remark := range []string{change.Cause, strings.Join(change.Profiles, ", ")} {
		if remark != "" && detail != "" {
			remark = " (" + remark + ")"
		}
		detail += remark
	}
	return text.Brief(detail, 2*longestValue)
}

// Uncompared is the end of a verdict's line, or "".
func Uncompared(phrases []string) string {
	const mostNamed = 8
	if len(phrases) == 0 {
		return ""
	}
	line := "; not compared: " + text.Brief(strings.Join(phrases[:min(len(phrases), mostNamed)], "; "), longestValue)
	if more := len(phrases) - mostNamed; more > 0 {
		line += "; and " + text.Number(more) + " more"
	}
	return line
}

// TokenChange words the difference between two counts.
func TokenChange(before, after int) string {
	return fmt.Sprintf("≈%s → ≈%s tokens (%+d)", text.Number(before), text.Number(after), after-before)
}

// Changes lists changes under their kinds.
func (w Writer) Changes(changes []compare.Change) (lines []string) {
	heading := ""
	for _, change := range changes {
		mark, style := w.Kind(change.Kind)
		title, name, detail := KindTitle(change.Kind), Name(change.Name), ChangeDetail(change)
		if change.Part == inventory.RunsUnasked {
			title = "runs unasked"
			if change.Kind == compare.Capability {
				detail = "new " + detail
			} else {
				detail = KindTitle(change.Kind) + ": " + detail
			}
		}
		if title != heading {
			heading, lines = title, append(lines, w.Heading(strings.ToUpper(title[:1])+title[1:])...)
		}
		if change.OfPlugin && !strings.HasSuffix(change.Name, "/") {
			name = "plugin " + name
		}
		// A plugin's documents would bury all else, and no agent loads them.
		if change.Part == inventory.Documentation && change.Lines != "" {
			detail, change.Lines = detail+" (documentation; --format json has its lines)", ""
		}
		lines = append(lines, style.Render(mark)+" "+text.Hang+w.Strong.Render(name)+"  "+w.Muted.Render(detail))
		lines = append(lines, w.hunks(change.Lines)...)
	}
	return lines
}

func (w Writer) hunks(hunks string) (lines []string) {
	for line := range strings.Lines(hunks) {
		if len(lines) == maxDiffLines {
			return append(lines, "    "+w.Muted.Render("… the rest is in --format json"))
		}
		lines = append(lines, "    "+w.DiffLine(line))
	}
	return lines
}

// Stale shows how a thread's cached list differs.
func (w Writer) Stale(difference string) string {
	return w.Warning.Render("≠ ") + text.Hang + w.Warning.Render(text.Brief(difference, longestValue))
}
