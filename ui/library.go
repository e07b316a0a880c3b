package ui

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	tea "charm.land/bubbletea/v2"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/usage"
	"github.com/skillscope/skillscope/prompt/tokens"
	"github.com/skillscope/skillscope/ui/internal/explain"
	"github.com/skillscope/skillscope/ui/internal/project"
	"github.com/skillscope/skillscope/ui/internal/project/config"
	"github.com/skillscope/skillscope/ui/internal/report"
	"github.com/skillscope/skillscope/ui/internal/switches"
	"github.com/skillscope/skillscope/ui/internal/term/lane"
)

// How long a load may take before what it has so far is shown.
const (
	firstRowsAfter = 40 * time.Millisecond
	// A reload keeps the old rows for longer, since they are better than a part of the new.
	newRowsAfter = time.Second
	// Rows are prepared again at this multiple of the time that it took, to leave the processor to the load.
	pollSpacing = 4
	sayingLasts = 3 * time.Second
)

// library is what has been loaded, and the work that keeps it current. It knows nothing of the screens,
// which look at it after each update.
type library struct {
	ctx      context.Context
	runner   *lane.Runner
	listener libraryListener
	// setup is the one that is shown.
	setup    *project.Setup
	surveyor *explain.Surveyor

	// loading is nil unless a load is in progress.
	loading *loadInProgress
	// base has the sources in their real order.
	base  *loader.Snapshot
	order sourceOrder
	// wishes are the states that are being tried.
	wishes switches.Wishes
	// rivals are those of the snapshot rivalsOf, and follow a load like the cost.
	rivals   *switches.Rivals
	rivalsOf *loader.Snapshot
	// shown is nil until the first rows arrive. cost follows it, later.
	shown  *prepared
	cost   *tokens.Breakdown
	costOf *prepared
	unused *report.UnusedCost
	// verdict is nil until the project has been judged around the set-up. It may trail shown for a moment.
	verdict *verdict
	// compared is nil without --against, and until the other side has been read.
	compared   *comparison
	counter    tokens.Counter
	updates    knownUpdates
	inspection inspection
	// parts trail measured while they are worked out.
	parts    []budgetPart
	measured sizes
	// history is nil until the logs have been read.
	history  *usage.History
	follower *logFollower
	// previous is the snapshot to report changes against, once the next one is prepared.
	previous *loader.Snapshot
	// asked is true if the user asked for that reload, and so is told even if nothing changed.
	asked bool
	// saidAt is when the user was last told of something that was written.
	saidAt time.Time
	// whenPrepared, if set, runs once the trial has caught up with the wishes.
	whenPrepared func()
	// chosen is what the set-up was opened with, and wanted the same unless another is being opened.
	chosen, wanted choices
	// fatal is why the explorer had to quit.
	fatal error

	watching watching

	opening, preparing, counting, comparing, finding, fixing, reading, pairing, judging, updating, inspecting lane.Lane
	measuring                                                                                                 lane.Lane
}

// choices are what the user has picked in the explorer, over the flags.
type choices struct {
	// name is the zero value for the set-up that the flags ask for.
	name project.Name
	// also are patterns to add as sources.
	also []string
}

// libraryListener is told what the screens cannot see by looking.
type libraryListener interface {
	opened(*project.Setup)
	announce(news string)
	fail(error)
}

type loadInProgress struct {
	job    *loader.Job
	cancel context.CancelFunc
	began  time.Time
}

func newLibrary(ctx context.Context, setup *project.Setup, runner *lane.Runner, to libraryListener) *library {
	return &library{ctx: ctx, runner: runner, listener: to, setup: setup, surveyor: explain.New(setup)}
}

func (l *library) loadAfter(delay time.Duration) {
	readAt := time.Now()
	l.runner.Run(&l.opening, func(context.Context) func() {
		time.Sleep(delay)
		return func() {
			l.load()
			l.watchSettings(readAt)
		}
	})
}

// load reads the set-up from scratch.
func (l *library) load() {
	l.cancelLoad()
	l.stopWatchingSources()
	ctx, cancel := context.WithCancel(l.ctx)
	began := time.Now()
	l.loading = &loadInProgress{job: loader.Start(ctx, l.setup.Library), cancel: cancel, began: began}
	if l.shown == nil {
		l.prepare(firstRowsAfter)
	} else {
		l.prepare(newRowsAfter)
	}
}

func (l *library) cancelLoad() {
	if l.loading != nil {
		l.loading.cancel()
	}
}

// prepare brings shown up to date with the files and the order. A load in progress is given so long to end.
func (l *library) prepare(patience time.Duration) {
	loading, base := l.loading, l.base
	input := prepareInput{
		setup: l.setup, order: l.order.custom(), compared: l.compared, previous: l.previous, asked: l.asked,
		history: l.history, wishes: l.wishes, rivals: l.rivals, hasVerdict: l.verdict != nil, updates: l.updates.all,
	}
	if l.shown != nil {
		input.earlier = l.shown.trial
	}
	l.runner.Run(&l.preparing, func(ctx context.Context) func() {
		complete := loading == nil || loading.endsWithin(ctx, patience)
		if ctx.Err() != nil {
			return nil
		}
		start := time.Now()
		if loading != nil {
			base = loading.job.Snapshot()
		}
		next := newPrepared(ctx, base, input, complete)
		spent := time.Since(start)
		return func() {
			if loading != nil {
				l.base = base
			}
			l.show(next)
			if loading == nil {
				return
			}
			if complete {
				l.finishLoad()
			} else {
				l.prepare(max(2*firstRowsAfter, pollSpacing*spent))
			}
		}
	})
}

func (p *loadInProgress) endsWithin(ctx context.Context, patience time.Duration) bool {
	select {
	case <-p.job.Done():
		return true
	case <-time.After(patience):
	case <-ctx.Done():
	}
	return false
}

func (l *library) finishLoad() {
	began := l.loading.began
	l.loading.cancel()
	l.loading = nil
	l.watchSources(began)
}

func (l *library) show(next *prepared) {
	l.shown = next
	if !next.complete {
		l.cost = nil
		return
	}
	// The watcher sees what was written too, and its news would hide the message.
	if next.news != "" && time.Since(l.saidAt) > sayingLasts {
		l.listener.announce(next.news)
	}
	l.previous, l.asked = nil, false
	l.judge(next)
	l.countTokens(next)
	l.compareAgain(next)
	l.readLogs(next)
	l.findUpdates()
	if next.trialError != nil {
		l.listener.fail(fmt.Errorf("the trial is dropped: %w", next.trialError))
		l.wishes = switches.Wishes{}
	} else if waiting := l.whenPrepared; waiting != nil && next.trial != nil {
		defer waiting()
	}
	l.whenPrepared = nil
}

func (l *library) countTokens(of *prepared) {
	counter := &l.counter
	l.runner.Run(&l.counting, func(ctx context.Context) func() {
		of.index.Prepare()
		cost, err := counter.Breakdown(ctx, of.Snapshot, of.section)
		if err != nil {
			return nil
		}
		unused := report.CountUnused(of.tally, of.Snapshot, cost)
		return func() { l.cost, l.costOf, l.unused = cost, of, unused }
	})
}

// agent is the one in use, or the one being opened.
func (l *library) agent() string {
	return cmp.Or(config.AgentName(l.wanted.name.Agent), l.setup.Library.Agent.Name)
}

func (l *library) reload() {
	l.saidAt = time.Time{}
	l.reopen(l.wanted, true)
}

func (l *library) reopenAndSay(news string) {
	l.say(news)
	l.reopen(l.wanted, false)
}

// say tells the user something that the news of a reload must not hide.
func (l *library) say(news string) {
	l.saidAt = time.Now()
	l.listener.announce(news)
}

// reopen reads everything again: the configuration, a state file or ref, the wording and the skills.
func (l *library) reopen(wanted choices, asked bool) {
	request := l.setup.Project.Request
	request.Also = wanted.also
	l.wanted = wanted
	l.runner.Open(&l.opening, func(ctx context.Context) (apply, release func()) {
		readAt := time.Now()
		setup, err := openSetup(ctx, request, wanted.name)
		if err != nil {
			return func() {
				l.wanted = l.chosen
				l.listener.fail(err)
				if l.base == nil && l.loading == nil {
					l.load() // this took the place of the first load
				}
				l.watchSettings(readAt)
			}, nil
		}
		return func() {
			l.chosen, l.asked = wanted, asked
			l.switchTo(setup)
			l.watchSettings(readAt)
		}, setup.Project.Close
	})
}

func (l *library) switchTo(setup *project.Setup) {
	old := l.setup
	if !slices.Equal(old.Library.Sources, setup.Library.Sources) {
		if l.order.custom() != nil {
			l.say("dropped the trial order, since the sources have changed")
		}
		l.order = sourceOrder{}
	}
	if old.Library.Agent.Name != setup.Library.Agent.Name {
		l.history, l.updates = nil, knownUpdates{}
	}
	l.setup, l.surveyor, l.previous = setup, explain.New(setup), l.base
	l.judging.Stop()
	l.listener.opened(setup)
	l.load()
	l.runner.Send(func() tea.Msg {
		old.Project.Close()
		return nil
	})
}

// sourcesSettled is false while another set of sources is on its way.
func (l *library) sourcesSettled() bool {
	return len(l.base.Sources) == len(l.setup.Library.Sources)
}

// reorder makes every screen follow another order of the sources.
func (l *library) reorder(order sourceOrder) {
	l.order = order
	l.prepare(0)
}

// findRivals does so once for each load, and only when they are asked for.
func (l *library) findRivals() {
	base := l.base
	if l.rivalsOf == base || !l.shown.complete {
		return
	}
	l.rivalsOf = base
	l.runner.Run(&l.pairing, func(ctx context.Context) func() {
		rivals := switches.FindRivals(ctx, base)
		return func() {
			l.rivals = rivals
			l.prepare(0)
		}
	})
}

func openSetup(ctx context.Context, request project.Request, name project.Name) (setup *project.Setup, err error) {
	opened, err := project.Open(request)
	if err != nil {
		return nil, err
	}
	if name == (project.Name{}) {
		setup, err = opened.First(ctx)
	} else {
		setup, err = opened.Setup(ctx, name)
	}
	if err != nil {
		opened.Close()
	}
	return setup, err
}
