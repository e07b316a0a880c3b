package ui

import (
	"context"
	"slices"
	"time"

	tea "charm.land/bubbletea/v2"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/prompt/tokens"
	"github.com/skillscope/skillscope/ui/internal/compare"
	"github.com/skillscope/skillscope/ui/internal/report"
	"github.com/skillscope/skillscope/ui/internal/text"
	"github.com/skillscope/skillscope/ui/internal/watch"
	"github.com/skillscope/skillscope/ui/internal/workspace"
)

// How long a load may take before what it has so far is shown.
const (
	firstRowsAfter = 40 * time.Millisecond
	// A reload keeps the old rows for longer, since they are better than a part of the new.
	newRowsAfter = time.Second
	// A tally is redone at this multiple of its own duration, to leave the processor to the load.
	pollSpacing = 4
)

// library is what has been loaded, and the work that keeps it current.
type library struct {
	// job is the load in progress, if any.
	job        *loader.Job
	cancelLoad context.CancelFunc
	// base has the sources in their real order.
	base *loader.Snapshot
	// shown is nil until the first rows arrive. cost follows it, later.
	shown    *tally
	cost     *report.Breakdown
	baseline *compare.List
	// baselineTokens is the cost of the baseline's prompt.
	baselineTokens int
	counter        tokens.Counter

	watcher *watch.Watcher
	// changes wait for a reload in progress to end.
	changes []loader.Change
	// previous is the snapshot to report changes against, once the next tally is in.
	previous     *loader.Snapshot
	watchTrouble string
	// switchingTo is the agent being opened.
	switchingTo string

	opening, tallying, reloading, counting, following, comparing lane
}

// load reads the workspace from scratch.
func (m *model) load() {
	if m.cancelLoad != nil {
		m.cancelLoad()
	}
	ctx, cancel := context.WithCancel(m.ctx)
	m.job, m.cancelLoad = loader.Start(ctx, m.Workspace.Library), cancel
	m.reloading.stop()
	m.stopWatching()
	if m.shown == nil {
		m.retally(firstRowsAfter)
	} else {
		m.retally(newRowsAfter)
	}
	if w := m.Workspace; w.Options.Against != "" {
		m.run(&m.comparing, func(ctx context.Context) outcome { return loadBaseline(ctx, w) })
	}
}

func loadBaseline(ctx context.Context, w *workspace.Workspace) outcome {
	baseline, err := w.Baseline(ctx)
	if err != nil {
		return func(m *model) {
			if m.fail(err); m.baseline == nil {
				m.fatal = err
				m.send(tea.Quit)
			}
		}
	}
	return func(m *model) {
		m.baseline = baseline
		m.retally(firstRowsAfter)
	}
}

// retally brings the screens up to date with the files and the trial order. A load in progress is given so long to end.
func (m *model) retally(patience time.Duration) {
	job, base := m.job, m.base
	input := tallyInput{m.Workspace, m.layers.trial(), m.baseline, m.previous}
	m.run(&m.tallying, func(ctx context.Context) outcome {
		done := true
		if job != nil {
			select {
			case <-job.Done():
			case <-time.After(patience):
				done = false
			case <-ctx.Done():
				return nil
			}
		}
		start := time.Now()
		if job != nil {
			base = job.Snapshot()
		}
		t := newTally(base, input, done)
		spent := time.Since(start)
		return func(m *model) {
			if job != nil {
				m.base = base
			}
			if m.show(t); !done {
				m.retally(max(2*firstRowsAfter, pollSpacing*spent))
			} else if job != nil {
				m.job = nil
				m.startWatching()
			}
		}
	})
}

func (m *model) show(t *tally) {
	if t.news != "" {
		m.message, m.previous = m.Second.Render("↻ ")+t.news, nil
	}
	m.prompt.replace(m.shown, t)
	m.shown = t
	m.search()
	m.searchPrompt(false)
	if !t.complete {
		m.cost = nil
		return
	}
	counter := &m.counter
	m.run(&m.counting, func(ctx context.Context) outcome {
		t.index.Prepare()
		cost, err := report.Measure(ctx, counter, t.Snapshot, t.section)
		if err != nil {
			return nil
		}
		before := cost.Total
		if t.diff != nil && t.diff.Unified != "" {
			before = tokens.Count(t.diff.PromptBefore)
		}
		return func(m *model) {
			if m.cost, m.baselineTokens = cost, before; m.skills.byCost {
				m.search()
			}
		}
	})
}

// reopen reads everything again: the configuration, a state file or ref, the wording and the skills.
func (m *model) reopen(agent string) {
	options, env := workspace.ForAgent(m.first, agent), m.first.Env
	options.MayBeEmpty = true
	m.run(&m.opening, func(ctx context.Context) outcome {
		w, err := workspace.Open(ctx, options, env)
		if err != nil {
			return func(m *model) { m.fail(err) }
		}
		return func(m *model) {
			old := m.Workspace
			if !slices.Equal(old.Library.Sources, w.Library.Sources) {
				m.layers = layers{}
			}
			m.Workspace, m.previous = w, m.base
			m.load()
			m.send(func() tea.Msg { old.Close(); return nil })
		}
	})
}

func (m *model) reload() { m.reopen(m.Workspace.Library.Agent.Name) }

func (m *model) nextAgent() {
	names := loader.AgentNames()
	if !m.opening.busy() {
		m.switchingTo = m.Workspace.Library.Agent.Name
	}
	m.switchingTo = names[(slices.Index(names, m.switchingTo)+1)%len(names)]
	m.reopen(m.switchingTo)
}

func (m *model) fail(err error) { m.message = m.Bad.Render("✗ " + text.Line(err.Error())) }

func (m *model) stopWatching() {
	m.following.stop()
	if watcher := m.watcher; watcher != nil {
		m.send(func() tea.Msg { watcher.Close(); return nil })
	}
	m.watcher, m.changes, m.watchTrouble = nil, nil, ""
}

func (m *model) startWatching() {
	base := m.base
	if !slices.ContainsFunc(base.Sources, func(s loader.SourceState) bool { return m.Workspace.HostPath(s.Path) != "" }) {
		return
	}
	watcher, err := watch.New()
	if m.noteWatchTrouble(err); err != nil {
		return
	}
	m.watcher = watcher
	context.AfterFunc(m.ctx, watcher.Close)
	m.awaitChanges()
	m.run(&m.following, func(ctx context.Context) outcome {
		err := watcher.Follow(ctx, base, nil)
		return func(m *model) { m.noteWatchTrouble(err) }
	})
}

func (m *model) noteWatchTrouble(err error) {
	if err != nil {
		m.watchTrouble = watch.ErrOutOfWatches.Error()
	}
}

func (m *model) awaitChanges() {
	watcher := m.watcher
	m.send(func() tea.Msg {
		changes, err := watcher.Next()
		return outcome(func(m *model) {
			if m.watcher == watcher && changes != nil {
				m.noteWatchTrouble(err)
				m.applyChanges(changes)
				m.awaitChanges()
			}
		})
	})
}

// applyChanges reads again only what changed.
func (m *model) applyChanges(more []loader.Change) {
	if m.changes = append(m.changes, more...); m.changes == nil || m.job != nil || m.reloading.busy() {
		return
	}
	base, changes, watcher := m.base, m.changes, m.watcher
	m.changes = nil
	m.run(&m.reloading, func(ctx context.Context) outcome {
		var err error
		follow := func(snapshot *loader.Snapshot) {
			if watcher != nil && err == nil {
				err = watcher.Follow(ctx, snapshot, changes)
			}
		}
		// A source that has just appeared is watched before it is read, and what it links to after.
		follow(base)
		reloaded := base.Reload(ctx, changes)
		follow(reloaded)
		return func(m *model) {
			m.noteWatchTrouble(err)
			if m.base = reloaded; m.previous == nil {
				m.previous = base
			}
			m.retally(0)
			m.applyChanges(nil)
		}
	})
}
