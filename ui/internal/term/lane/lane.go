// Package lane runs slow work off Bubble Tea's update loop, and applies its results on it.
package lane

import (
	"context"

	tea "charm.land/bubbletea/v2"
)

// Work runs off the update loop, so it takes what it needs as copies and touches no shared state.
// The function that it returns, if not nil, runs on the loop.
type Work func(context.Context) (apply func())

// OpeningWork is Work that opens something. Unless release is nil, exactly one of its two functions is called.
// Release runs off the loop, when the result is superseded or the program ends before it is applied.
type OpeningWork func(context.Context) (apply, release func())

// Done is the message that carries a result to the update loop, which must call it.
type Done func()

// Lane runs one piece of work at a time. New work cancels the current one and
// replaces any that is waiting, so no backlog builds and no stale result lands.
type Lane struct {
	cancel context.CancelFunc
	next   OpeningWork
}

// Busy reports whether work is running.
func (l *Lane) Busy() bool { return l.cancel != nil }

// Stop cancels the work that is running, and drops any that is waiting.
func (l *Lane) Stop() {
	l.next = nil
	if l.Busy() {
		l.cancel()
	}
}

// Runner gathers the commands of one update. It is for use on the update loop only.
type Runner struct {
	ctx      context.Context
	commands []tea.Cmd
	running  int
}

// NewRunner returns a runner whose work is cancelled when ctx ends.
func NewRunner(ctx context.Context) *Runner { return &Runner{ctx: ctx} }

// Send queues a command.
func (r *Runner) Send(command tea.Cmd) { r.commands = append(r.commands, command) }

// Flush returns the queued commands, for Update to return.
func (r *Runner) Flush() tea.Cmd {
	commands := r.commands
	r.commands = nil
	return tea.Batch(commands...)
}

// Idle reports whether every lane is free.
func (r *Runner) Idle() bool { return r.running == 0 }

// Await waits for something outside the program. It takes no lane, so the runner counts as idle.
func (r *Runner) Await(wait func() (apply func())) {
	r.Send(func() tea.Msg { return Done(wait()) })
}

// Run starts work in a lane.
func (r *Runner) Run(l *Lane, work Work) {
	r.Open(l, func(ctx context.Context) (apply, release func()) { return work(ctx), nil })
}

// Open is Run for work whose result must be released if it is never applied.
func (r *Runner) Open(l *Lane, work OpeningWork) {
	if l.Busy() {
		l.cancel()
		l.next = work
		return
	}
	ctx, cancel := context.WithCancel(r.ctx)
	l.cancel = cancel
	r.running++
	r.Send(func() tea.Msg {
		apply, release := work(ctx)
		keep := func() bool { return true }
		if release != nil {
			// Tied to the context, since a program that has ended delivers no message.
			keep = context.AfterFunc(ctx, release)
		}
		return Done(func() {
			wanted := apply != nil && ctx.Err() == nil && keep()
			next := l.next
			cancel()
			*l = Lane{}
			r.running--
			if next != nil {
				r.Open(l, next)
			} else if wanted {
				apply()
			}
		})
	})
}
