package ui

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/rules"
	"github.com/skillscope/skillscope/prompt"
	"github.com/skillscope/skillscope/ui/internal/compare"
	"github.com/skillscope/skillscope/ui/internal/search"
	"github.com/skillscope/skillscope/ui/internal/text"
	"github.com/skillscope/skillscope/ui/internal/workspace"
)

// tally is everything that the screens show of one snapshot, worked out in the background so that drawing only looks things up.
type tally struct {
	*loader.Snapshot
	// complete is false while the load goes on. unknown says why the prompt may not be the agent's.
	complete bool
	unknown  error
	// order maps the snapshot's sources to the workspace's.
	order []int
	index *search.Index
	// grid has the rows of the index, contested names first.
	grid []*search.Row
	// longestName sizes the column of names. It is in bytes, which are never fewer than cells.
	longestName int
	section     prompt.Section
	lines       *text.Lines
	problems    []ruleGroup
	// upsets are the winners that the trial order changes.
	upsets []upset
	// diff, changes and diffLines are set with --against.
	diff      *compare.Diff
	changes   map[string][]compare.Change
	diffLines *text.Lines
	stale     map[string]string
	// news is a line on what a reload changed.
	news string
}

type tallyInput struct {
	workspace *workspace.Workspace
	// trial is nil for the real order.
	trial    []int
	baseline *compare.List
	previous *loader.Snapshot
}

type upset struct{ name, from, to string }

func newTally(base *loader.Snapshot, in tallyInput, complete bool) *tally {
	t := &tally{Snapshot: base, complete: complete, order: in.trial}
	if in.trial != nil {
		t.Snapshot = base.Reorder(in.trial)
	} else {
		t.order = identity(len(base.Sources))
	}
	index := meanwhile(func() *search.Index { return search.NewIndex(t.Snapshot, in.workspace.Reports) })
	if in.trial != nil {
		t.upsets = upsets(base, t.Snapshot)
	}
	t.section = in.workspace.Section(t.Snapshot)
	t.lines = text.Index(t.section.Text)
	t.problems = groupProblems(t.Snapshot, in.workspace.Reports)
	if complete {
		if t.unknown = t.Err(); t.unknown == nil {
			t.unknown = t.section.Err
		}
		t.stale = compare.Staleness(in.workspace.Cached, t.Snapshot)
	}
	if complete && in.baseline != nil {
		t.diff = compare.Lists(in.baseline, compare.NewList(t.Snapshot, t.section.Text, in.workspace.Reports))
		t.diffLines, t.changes = text.Index(t.diff.Unified), map[string][]compare.Change{}
		for _, change := range t.diff.Changes {
			t.changes[change.Name] = append(t.changes[change.Name], change)
		}
	}
	if complete && in.previous != nil {
		t.news = news(in.previous, base)
	}
	t.index = index()
	for i := range t.index.Rows {
		row := &t.index.Rows[i]
		if t.changes[row.Name] != nil || t.stale[row.Name] != "" {
			row.Traits |= search.Changed
		}
		t.longestName = max(t.longestName, len(row.Name))
	}
	t.grid = make([]*search.Row, 0, len(t.index.Rows))
	for _, contested := range []bool{true, false} {
		for i := range t.index.Rows {
			if row := &t.index.Rows[i]; (row.Copies[0].Source != row.Copies[len(row.Copies)-1].Source) == contested {
				t.grid = append(t.grid, row)
			}
		}
	}
	return t
}

// meanwhile starts work on another core, and returns the wait for its result.
func meanwhile[T any](work func() T) func() T {
	result := sync.OnceValue(work)
	go func() {
		// The wait raises a panic again, where the terminal can be restored.
		defer func() { _ = recover() }()
		result()
	}()
	return result
}

func identity(n int) []int {
	order := make([]int, n)
	for i := range order {
		order[i] = i
	}
	return order
}

func upsets(base, trial *loader.Snapshot) (changed []upset) {
	for i := range base.Groups {
		before := base.Groups[i].Winner
		if before == nil {
			continue
		}
		u := upset{before.Name, base.Sources[before.Source].Label, ""}
		if group := trial.Group(before.Name); group != nil && group.Winner != nil {
			if group.Winner.Skill == before.Skill {
				continue
			}
			u.to = trial.Sources[group.Winner.Source].Label
		}
		changed = append(changed, u)
	}
	// A new winner is the surprise; a name that went with its source is not.
	slices.SortStableFunc(changed, func(a, b upset) int { return min(len(b.to), 1) - min(len(a.to), 1) })
	return changed
}

// news says what a reload, or another agent, changed.
func news(before, after *loader.Snapshot) string {
	const mostTold = 3
	var told []string
	count := 0
	tell := func(name string, then, now *loader.Group) {
		if then != nil && now != nil && slices.EqualFunc(then.Copies, now.Copies, func(a, b *loader.Copy) bool {
			return a.Status == b.Status && a.SHA256 == b.SHA256 && a.Relative == b.Relative
		}) {
			return
		}
		if count++; count <= mostTold {
			told = append(told, groupNews(name, then, now, after))
		}
	}
	for i := range after.Groups {
		tell(after.Groups[i].Name, before.Group(after.Groups[i].Name), &after.Groups[i])
	}
	for i := range before.Groups {
		if group := &before.Groups[i]; after.Group(group.Name) == nil {
			tell(group.Name, group, nil)
		}
	}
	line := strings.Join(told, "; ")
	switch {
	case before.Agent.Name != after.Agent.Name:
		return fmt.Sprintf("now %s: %s fare differently", workspace.Title(after.Agent), text.Count(count, "name"))
	case count == 0:
		return "reloaded; no skill changed"
	case count > mostTold:
		line += fmt.Sprintf("; and %d more", count-mostTold)
	}
	return text.Brief(line, 600)
}

func groupNews(name string, then, now *loader.Group, snapshot *loader.Snapshot) string {
	if now == nil {
		return name + " was removed"
	}
	for _, f := range now.Copies[len(now.Copies)-1].Findings() {
		if f.Rule == rules.BrokenOverride {
			return f.Message
		}
	}
	switch {
	case now.Winner == nil:
		return name + " is " + string(now.Lead().Status)
	case then == nil:
		return name + " was added"
	case then.Winner == nil || then.Winner.Path != now.Winner.Path:
		return name + " now comes from " + snapshot.Place(now.Winner)
	}
	return name + " changed"
}

// entryAt is the skill that wrote a line of the prompt, or nil.
func (t *tally) entryAt(line int) *prompt.Entry {
	if line >= t.lines.Len() {
		return nil
	}
	start, end := t.lines.Offset(line), t.lines.Offset(line+1)
	at, _ := slices.BinarySearchFunc(t.section.Entries, start, func(e prompt.Entry, offset int) int { return e.End - offset })
	if at < len(t.section.Entries) && t.section.Entries[at].Start < end {
		return &t.section.Entries[at]
	}
	return nil
}

// lineOf is the first line of a name's entry in the prompt.
func (t *tally) lineOf(name string) (int, bool) {
	if group := t.Group(name); group != nil {
		for _, entry := range t.section.Entries {
			if entry.Skill == group.Winner {
				return t.lines.At(entry.Start), true
			}
		}
	}
	return 0, false
}
