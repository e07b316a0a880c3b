package report

import (
	"cmp"
	"path"
	"strings"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/compare"
	"github.com/skillscope/skillscope/ui/internal/project"
	"github.com/skillscope/skillscope/ui/internal/term/text"
)

// DiffLine colours one line of a unified diff.
func (w Writer) DiffLine(line string) string {
	line = text.Safe(strings.TrimSuffix(line, "\n"))
	switch {
	case strings.HasPrefix(line, "+++ "), strings.HasPrefix(line, "--- "):
		return w.Strong.Render(line)
	case strings.HasPrefix(line, "@@"):
		return w.Second.Render(line)
	case strings.HasPrefix(line, "+"):
		return w.Good.Render("+") + text.Hang + w.Good.Render(line[1:])
	case strings.HasPrefix(line, "-"):
		return w.Bad.Render("-") + text.Hang + w.Bad.Render(line[1:])
	}
	return w.Muted.Render(line)
}

// maxDiffLines is the length at which a diff is cut.
const maxDiffLines = 2000

func (w Writer) copyDiff(snapshot *loader.Snapshot, winner *loader.Copy, diff project.CopyDiff) (lines []string) {
	if len(diff.Unread) > 0 {
		lines = append(lines, w.Warning.Render("? "+Unexamined(diff.Unread)))
	}
	for _, change := range diff.Changes {
		inWinner, here := fileLabel(snapshot, winner, change.File), fileLabel(snapshot, diff.Copy, change.File)
		lines = append(lines, w.fileDiff(change, inWinner, here)...)
		if len(lines) > maxDiffLines {
			return append(lines[:maxDiffLines], w.Muted.Render("The rest is too long to show."))
		}
	}
	if lines == nil {
		return []string{w.Muted.Render("Every file is the same.")}
	}
	return lines
}

// fileLabel names a file of a copy from the label of its source. Without a name, it is the copy's own.
func fileLabel(snapshot *loader.Snapshot, c *loader.Copy, name string) string {
	label := snapshot.Sources[c.Source].Title + "/" + c.Relative
	if name != "" {
		label = path.Dir(label) + "/" + name
	}
	return text.Line(label)
}

func (w Writer) fileDiff(change compare.Change, inWinner, here string) []string {
	switch {
	case change.Kind == compare.FileRemoved:
		return []string{w.Bad.Render("- only in the winner: " + inWinner)}
	case change.Kind == compare.FileAdded:
		return []string{w.Good.Render("+ only here: " + here)}
	case change.Kind == compare.Mode:
		return []string{w.Warning.Render("≠ " + here + " is " + change.After + ", and the winner's " + change.Before)}
	case change.Lines == "":
		return []string{w.Warning.Render("≠ " + here + " differs: " +
			text.Line(cmp.Or(change.Cause, "its lines cannot be shown")))}
	}
	lines := []string{w.DiffLine("--- " + inWinner), w.DiffLine("+++ " + here)}
	for line := range strings.Lines(change.Lines) {
		lines = append(lines, w.DiffLine(line))
	}
	return lines
}
