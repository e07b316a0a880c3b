package report

import (
	"bytes"
	"context"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/rules"
	"github.com/skillscope/skillscope/ui/internal/compare"
	"github.com/skillscope/skillscope/ui/internal/text"
	"github.com/skillscope/skillscope/ui/internal/workspace"
)

// Limits on one explanation.
const (
	mostCopies    = 200
	mostDiffs     = 20
	mostDiffLines = 2000
	maxDiffBytes  = 512 << 10
	// maxCompared is all the supporting files that one copy's diff may read.
	maxCompared = 32 << 20
)

// Why explains every copy of a name. The agents' lines are about the chosen copy.
func (w Writer) Why(ctx context.Context, snapshot *loader.Snapshot, chosen *loader.Copy) []string {
	group := snapshot.Group(chosen.Name)
	lines := []string{w.verdict(snapshot, group)}
	lines = append(lines, w.Heading("Copies, lowest priority first")...)
	copies := group.Copies[max(len(group.Copies)-mostCopies, 0):]
	if len(copies) < len(group.Copies) {
		lines = append(lines, w.Muted.Render(fmt.Sprintf("The last %d of %d.", len(copies), len(group.Copies))))
	}
	fine := group.Winner != nil
	for _, c := range copies {
		lines = append(append(lines, w.copyLines(snapshot, group, c)...), "")
		fine = fine && (c.Status == loader.Active || c.Status == loader.Shadowed) &&
			!slices.ContainsFunc(c.Findings(), func(f loader.Finding) bool { return f.Severity != rules.Note })
	}
	if namesakes := w.namesakes(snapshot, group); namesakes != nil {
		lines, fine = append(append(lines, namesakes...), ""), false
	}
	if stale := compare.Staleness(w.Workspace.Cached, snapshot)[group.Name]; stale != "" {
		lines = append(lines, w.Stale(stale), "")
	}
	if fine {
		lines = append(lines, w.Muted.Render("The files are fine. If an agent still sees something else: a running thread keeps the list it first loaded, so start a new one."), "")
	}
	lines = append(lines, w.Title.Render("What each agent does with "+text.Line(snapshot.Place(chosen))))
	lines = append(lines, w.Fates(w.Workspace.Fates(ctx, snapshot, chosen))...)
	diffs := 0
	for _, c := range copies {
		if group.Winner != nil && !c.SameFile(group.Winner) && (diffs < mostDiffs || c == chosen) && ctx.Err() == nil {
			diffs++
			lines = append(lines, w.Heading(text.Line(snapshot.Place(c)+" against the winner, "+snapshot.Place(group.Winner)))...)
			lines = append(lines, w.diffCopies(ctx, snapshot, group.Winner, c)...)
		}
	}
	return lines
}

// namesakes are the skills that look like overrides of this one, by their folder or their spelling, and are not.
func (w Writer) namesakes(snapshot *loader.Snapshot, group *loader.Group) (lines []string) {
	const most = 5
	for _, other := range snapshot.Find(group.Name) {
		if other != group && len(lines) < most {
			lines = append(lines, w.Warning.Render("! ")+text.Hang+text.Line(snapshot.Place(other.Lead()))+" is no copy of it, since its name is "+w.Strong.Render(Name(other.Name)))
		}
	}
	return lines
}

// Stale shows how a thread's cached list differs.
func (w Writer) Stale(difference string) string {
	return w.Warning.Render("≠ ") + text.Hang + w.Warning.Render(text.Brief(difference, longestValue))
}

func (w Writer) verdict(snapshot *loader.Snapshot, group *loader.Group) string {
	name, agent := w.Strong.Render(Name(group.Name)), workspace.Title(snapshot.Agent)
	switch {
	case group.Winner == nil:
		return w.Bad.Render("✗ ") + name + " is not in the prompt: " + agent + " loads no copy of it"
	case group.Winner.Hidden:
		return w.Warning.Render("○ ") + name + " loads, but " + agent + " keeps it from the model"
	}
	var live []string
	for _, c := range group.Copies {
		if c.Status == loader.Active && len(live) < 5 {
			live = append(live, w.Good.Render(text.Line(snapshot.Place(c))))
		}
	}
	return w.Good.Render("✓ ") + name + " comes from " + strings.Join(live, " and ") + " under " + agent
}

func (w Writer) copyLines(snapshot *loader.Snapshot, group *loader.Group, c *loader.Copy) []string {
	mark, style := w.Status(c.Status)
	lines := []string{style.Render(mark+" "+text.Fit(string(c.Status), 8)) + " " + text.Hang + w.Strong.Render(text.Line(c.Path))}
	indented := []string{w.Muted.Render(w.Reason(snapshot, c))}
	indented = append(indented, w.In(max(w.Room-2, 0)).Findings(c, true)...)
	if group.Winner != nil && c != group.Winner && !c.SameFile(group.Winner) {
		indented = append(indented, w.Field("differs", differences(c, group.Winner)))
	}
	if c.Status != loader.Active && (group.Winner == nil || !c.SameFile(group.Winner)) {
		indented = append(indented, w.Field("to win", toWin(snapshot, group, c)))
	}
	for _, line := range indented {
		lines = append(lines, "  "+line)
	}
	return lines
}

func differences(a, b *loader.Copy) string {
	var fields []string
	for _, field := range []struct {
		name string
		same bool
	}{{"description", a.Description == b.Description}, {"license", a.License == b.License}, {"compatibility", a.Compatibility == b.Compatibility},
		{"allowed-tools", slices.Equal(a.AllowedTools, b.AllowedTools)}, {"metadata", maps.Equal(a.Metadata, b.Metadata)}, {"module", a.Module == b.Module}} {
		if !field.same {
			fields = append(fields, field.name)
		}
	}
	switch {
	case fields != nil:
		return "in " + strings.Join(fields, ", ")
	case a.SHA256 == b.SHA256:
		return "in nothing: SKILL.md is the same"
	}
	return "in the file, but in no field"
}

func toWin(snapshot *loader.Snapshot, group *loader.Group, c *loader.Copy) string {
	var steps []string
	if c.Status != loader.Shadowed {
		steps = append(steps, "apply the fix above")
	}
	if winner := group.Winner; winner != nil && slices.Index(group.Copies, c) < slices.Index(group.Copies, winner) {
		remove := "remove " + snapshot.Place(winner)
		if later := slices.IndexFunc(group.Copies[slices.Index(group.Copies, c)+1:], func(o *loader.Copy) bool { return o.Status == loader.Shadowed }); later >= 0 {
			remove = "remove the valid copies after it"
		}
		if c.Source == winner.Source {
			steps = append(steps, remove+", or rename this folder to sort after it")
		} else {
			steps = append(steps, fmt.Sprintf("put the source %s after %s, or %s", snapshot.Sources[c.Source].Label, snapshot.Sources[winner.Source].Label, remove))
		}
	}
	return text.Line(strings.Join(steps, ", and "))
}

func (w Writer) diffCopies(ctx context.Context, snapshot *loader.Snapshot, winner, other *loader.Copy) (lines []string) {
	paths := map[string][2]string{}
	for side, c := range []*loader.Copy{winner, other} {
		files, more := w.Workspace.Files(ctx, c)
		for _, file := range files {
			pair := paths[file.Name]
			pair[side] = file.Path
			paths[file.Name] = pair
		}
		if more {
			lines = append(lines, w.Muted.Render(fmt.Sprintf("Only the first %d supporting files are compared.", workspace.MaxFiles)))
		}
	}
	names := append([]string{"SKILL.md"}, slices.Sorted(maps.Keys(paths))...)
	paths[names[0]] = [2]string{winner.Path, other.Path}
	read := 0
	for _, name := range names {
		if len(lines) > mostDiffLines || read > maxCompared {
			return append(lines[:min(len(lines), mostDiffLines)], w.Muted.Render("The rest is too long to show."))
		}
		shown, size := w.diffFile(ctx, [2]string{fileLabel(snapshot, winner, name), fileLabel(snapshot, other, name)}, paths[name])
		lines, read = append(lines, shown...), read+size
	}
	if lines == nil {
		return []string{w.Muted.Render("Every file is the same.")}
	}
	return lines
}

// fileLabel names a file of a copy. The copy's own file may be misnamed, or loose.
func fileLabel(snapshot *loader.Snapshot, c *loader.Copy, name string) string {
	own := snapshot.Sources[c.Source].Label + "/" + c.Relative
	if name == "SKILL.md" {
		return own
	}
	return path.Dir(own) + "/" + name
}

// diffFile compares one file of two copies, and says how much it read. A path is empty where a copy lacks the file.
func (w Writer) diffFile(ctx context.Context, labels, paths [2]string) (lines []string, size int) {
	switch {
	case paths[0] == "":
		return []string{w.Good.Render("+ only here: " + text.Line(labels[1]))}, 0
	case paths[1] == "":
		return []string{w.Bad.Render("- only in the winner: " + text.Line(labels[0]))}, 0
	}
	var data [2][]byte
	for side, file := range paths {
		var err error
		if data[side], err = w.Workspace.Read(ctx, file); err != nil {
			return []string{w.Warning.Render("! " + text.Line(labels[side]+" cannot be compared: "+err.Error()))}, 0
		}
	}
	if size = len(data[0]) + len(data[1]); bytes.Equal(data[0], data[1]) {
		return nil, size
	} else if size > maxDiffBytes || text.IsBinary(data[0]) || text.IsBinary(data[1]) {
		return []string{w.Warning.Render("≠ " + text.Line(labels[1]) + " differs, and is binary or too large to show")}, size
	}
	unified := compare.Unified(text.Line(labels[0]), text.Line(labels[1]), loader.Decode(data[0]), loader.Decode(data[1]))
	if unified == "" {
		return []string{w.Warning.Render("≠ " + text.Line(labels[1]) + " differs only in its encoding or line ends")}, size
	}
	for line := range strings.Lines(unified) {
		lines = append(lines, w.DiffLine(line))
	}
	return lines, size
}
