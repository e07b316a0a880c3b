package ui

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/compare"
	"github.com/skillscope/skillscope/loader/inventory"
	"github.com/skillscope/skillscope/loader/match"
	"github.com/skillscope/skillscope/loader/usage"
	"github.com/skillscope/skillscope/prompt"
	"github.com/skillscope/skillscope/ui/internal/agentlog"
	"github.com/skillscope/skillscope/ui/internal/explain"
	"github.com/skillscope/skillscope/ui/internal/project"
	"github.com/skillscope/skillscope/ui/internal/report"
	"github.com/skillscope/skillscope/ui/internal/switches"
	"github.com/skillscope/skillscope/ui/internal/term/search"
	"github.com/skillscope/skillscope/ui/internal/term/text"
)

// prepared is a snapshot with all that depends on its size worked out in the background,
// so that drawing only looks things up. It must not be modified.
type prepared struct {
	*loader.Snapshot
	// complete is false while the load goes on.
	complete bool
	// doubt says why the prompt may not be the agent's, or is nil.
	doubt error
	// order maps the snapshot's sources to the set-up's.
	order []int
	// winnerChanges are what that order does, if it is not the real one.
	winnerChanges []compare.Change

	index *search.Index
	// contested has the rows of the index that have more than one copy.
	contested []*search.Row
	// These size a column of names, with and without a plugin's before them. They are in bytes, which are never fewer
	// than cells.
	longestName, longestOwnName int
	// newNames counts those that have lately joined the listing.
	newNames int
	section  prompt.Section
	lines    *text.Lines
	// own is nil once the project has a verdict.
	own     *verdict
	plugins []inventory.Plugin
	// namespaces have the skills by their origin. Updates are nil until the plugins have been compared.
	namespaces *explain.Namespaces
	updates    project.Updates
	// compared may trail the snapshot for a moment.
	compared *comparison
	// patterns are the sources that would reach the skills that lie too deep.
	patterns []string
	// filledSources counts those that hold a copy.
	failedSources, filledSources int
	// stale says, by name, how a thread's cached list differs from the files.
	stale map[string]string
	// tally is nil until the logs have been read, and sent unless they hold a listing.
	tally *usage.Tally
	sent  *agentlog.AsSent
	// trial is nil unless some states are being tried, or if trialError says why they cannot be.
	trial      *switches.Trial
	trialError error
	// keptBack counts the copies that load, and that the model does not get.
	keptBack int
	// rivalGroups has the number, from 1, of each rival's group. It is nil until they are asked for.
	rivalGroups map[string]int
	// firstRestricted is the first skill that the model does not get whole, or nil.
	firstRestricted *loader.Copy
	// strays are the skills that lie elsewhere, where the library is empty.
	strays []project.Stray
	// news is a line on what a reload changed, or "".
	news string
}

type prepareInput struct {
	setup *project.Setup
	// order is nil for the real one.
	order      []int
	compared   *comparison
	history    *usage.History
	wishes     switches.Wishes
	earlier    *switches.Trial
	rivals     *switches.Rivals
	updates    project.Updates
	previous   *loader.Snapshot
	asked      bool
	hasVerdict bool
}

func newPrepared(ctx context.Context, base *loader.Snapshot, in prepareInput, complete bool) *prepared {
	p := &prepared{Snapshot: base, complete: complete, order: in.order}
	if complete && in.wishes.Len() > 0 {
		p.trial, p.trialError = switches.Try(ctx, in.setup, base, in.wishes, "", in.earlier)
		if p.trialError != nil {
			p.trial = nil
		} else {
			p.Snapshot = p.trial.Snapshot
		}
	}
	if len(p.Sources) != len(base.Sources) {
		in.order = nil
	}
	if in.order != nil {
		p.Snapshot = p.Reorder(in.order)
	} else {
		p.order = sourceOrder{}.all(len(p.Sources))
	}
	own := p.Snapshot
	awaitIndex := inBackground(func() *search.Index { return search.NewIndex(own, in.setup.Reports) })
	if in.order != nil {
		p.winnerChanges = compare.Winners(compare.Snapshots(base, p.Snapshot))
	}
	for i := range p.Sources {
		if p.Sources[i].Error != "" {
			p.failedSources++
		}
		if p.Sources[i].Counts != (loader.Counts{}) {
			p.filledSources++
		}
	}
	p.section, p.keptBack = in.setup.Section(p.Snapshot), report.KeptBack(p.Snapshot)
	p.lines = text.Index(p.section.Text)
	if !in.hasVerdict {
		problems := project.OwnProblems(project.Loaded{Setup: in.setup, Snapshot: p.Snapshot})
		p.own = &verdict{Problems: problems, groups: groupProblems(problems, "")}
	}
	if complete {
		p.doubt = cmp.Or(own.Err(), p.section.Err)
		p.stale = compare.Staleness(in.setup.Store.Cached, p.Snapshot)
		p.compared = in.compared
		p.addHistory(ctx, base, in)
		p.plugins = in.setup.Holders(ctx, p.Snapshot)
		for i := range p.Sources {
			p.patterns = append(p.patterns, p.Sources[i].Patterns()...)
		}
	}
	if complete && in.previous != nil {
		changes := compare.Snapshots(in.previous, base)
		if in.asked || len(changes) > 0 {
			p.news = report.Reloaded(in.previous, base, changes)
		}
	}
	if complete && len(p.Copies) == 0 && !in.setup.Settings.Typed.Demo {
		p.strays, _ = in.setup.Strays(ctx, p.Snapshot, "")
	}
	if complete && in.rivals != nil {
		p.addRivals(in.rivals)
	}
	p.namespaces, p.updates = explain.NewNamespaces(in.setup, p.Snapshot, p.tally), in.updates
	p.adopt(awaitIndex())
	return p
}

// inBackground starts work on another core, and returns the wait for its result.
func inBackground[T any](work func() T) (await func() T) {
	result := sync.OnceValue(work)
	go func() {
		// The wait raises a panic again, where the terminal can be restored.
		defer func() { _ = recover() }()
		result()
	}()
	return result
}

func (p *prepared) adopt(index *search.Index) {
	p.index = index
	for i := range index.Rows {
		row := &index.Rows[i]
		if p.compared.changesTo(row.Name) != nil || p.stale[row.Name] != "" {
			row.Traits |= search.Changed
		}
		if row.Winner != nil && p.tally.IsUnused(row.Name) {
			row.Traits |= search.Unused
		}
		if p.rivalGroups[row.Name] > 0 {
			row.Traits |= search.Rival
		}
		if p.firstRestricted == nil && row.Winner != nil && isRestricted(row.Winner) {
			p.firstRestricted = row.Winner
		}
		if p.isPlanned(row.Lead()) {
			row.Traits |= search.Planned
		}
		if row.Winner != nil && p.tally.IsNew(row.Winner) {
			row.Traits, p.newNames = row.Traits|search.New, p.newNames+1
		}
		for _, c := range row.Copies {
			if isOff(c) {
				row.Traits |= search.Off
			}
			if len(p.updates) > 0 && p.updates.Of(p.namespaces.Holding(c).Plugin) != nil {
				row.Traits |= search.Outdated
			}
		}
		p.longestName = max(p.longestName, len(row.Name))
		p.longestOwnName = max(p.longestOwnName, len(row.Name)-strings.IndexByte(row.Name, ':')-1)
		if len(row.Copies) > 1 {
			p.contested = append(p.contested, row)
		}
	}
}

func isOff(c *loader.Copy) bool { return c.Status == loader.Active && c.State() == loader.StateOff }

func (p *prepared) isPlanned(c *loader.Copy) bool {
	if p.trial == nil {
		return false
	}
	_, isPlanned := p.trial.ChangeTo(c)
	return isPlanned
}

func (p *prepared) addRivals(rivals *switches.Rivals) {
	p.rivalGroups = map[string]int{}
	for i, group := range match.Groups(rivals.In(p.Snapshot)) {
		for _, member := range group.Members {
			p.rivalGroups[member.Skill.Name] = i + 1
		}
	}
}

// entryAt is the skill that wrote a line of the prompt, or nil.
func (p *prepared) entryAt(line int) *prompt.Entry {
	if line >= p.lines.Len() {
		return nil
	}
	entries := p.section.Entries
	start, end := p.lines.Offset(line), p.lines.Offset(line+1)
	at, _ := slices.BinarySearchFunc(entries, start, func(e prompt.Entry, offset int) int { return e.End - offset })
	if at < len(entries) && entries[at].Start < end {
		return &entries[at]
	}
	return nil
}

// lineOf is the first line of a name's entry in the prompt.
func (p *prepared) lineOf(name string) (line int, listed bool) {
	group := p.Group(name)
	if group == nil {
		return 0, false
	}
	for _, entry := range p.section.Entries {
		if entry.Skill == group.Winner {
			return p.lines.At(entry.Start), true
		}
	}
	return 0, false
}

// isWarning reports whether a line of the prompt is in its block of warnings.
func (p *prepared) isWarning(line int) bool {
	offset := p.lines.Offset(line)
	return offset >= p.section.Warnings.Start && offset < p.section.Warnings.End
}
