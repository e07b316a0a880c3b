package ui

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/usage"
	"github.com/skillscope/skillscope/ui/internal/agentlog"
	"github.com/skillscope/skillscope/ui/internal/project"
)

// logFollower reads the logs of one set-up, and again whenever they change.
type logFollower struct {
	setup    *project.Setup
	snapshot *loader.Snapshot
	progress usage.Progress
	memory   usage.Memory
	stop     context.CancelFunc
}

// readLogs starts to follow the agent's logs once for each time that the set-up is opened, after the first rows are
// shown.
func (l *library) readLogs(shown *prepared) {
	if l.follower != nil && l.follower.setup == l.setup {
		return
	}
	if l.follower != nil {
		l.follower.stop()
		l.follower = nil
	}
	if !agentlog.Applies(l.setup) {
		return
	}
	ctx, stop := context.WithCancel(l.ctx)
	l.follower = &logFollower{setup: l.setup, snapshot: shown.Snapshot, stop: stop}
	l.readLogsNow(ctx, l.follower)
	l.redrawWhileReading(ctx)
}

func (l *library) readLogsNow(following context.Context, f *logFollower) {
	l.runner.Run(&l.reading, func(ctx context.Context) func() {
		scope := agentlog.Scope(f.setup, f.snapshot, agentlog.Days)
		scope.Progress, scope.Memory = &f.progress, &f.memory
		stamp := agentlog.Stamp(f.setup, scope)
		found := agentlog.Read(ctx, f.setup, scope)
		return func() {
			if l.follower != f {
				return
			}
			l.history = found
			l.prepare(0)
			l.runner.Await(func() func() {
				hasChanged := agentlog.AwaitChange(following, f.setup, scope, stamp)
				return func() {
					if hasChanged && l.follower == f {
						l.readLogsNow(following, f)
					}
				}
			})
		}
	})
}

// redrawWhileReading keeps the progress moving, since nothing else may cause a frame.
func (l *library) redrawWhileReading(ctx context.Context) {
	const interval = 150 * time.Millisecond
	l.runner.Await(func() func() {
		time.Sleep(interval)
		return func() {
			if l.reading.Busy() && ctx.Err() == nil {
				l.redrawWhileReading(ctx)
			}
		}
	})
}

// logProgress is the share of the logs that has been read, as in "40%". It is "" unless the first read is under way.
func (l *library) logProgress() string {
	if l.follower == nil || l.history != nil {
		return ""
	}
	read, all := l.follower.progress.Counts()
	return fmt.Sprintf("%d%%", 100*read/max(all, 1))
}

// addHistory joins the logs to the snapshot. What was sent is held against the real library, whatever is being tried.
func (p *prepared) addHistory(ctx context.Context, base *loader.Snapshot, in prepareInput) {
	p.tally = in.history.Tally(p.Snapshot)
	if in.history != nil && in.history.Last != nil && agentlog.IsComparable(in.setup) && p.doubt == nil {
		p.sent = agentlog.Compare(ctx, in.setup, base, in.history.Last)
	}
}

func (s *session) sentKey() binding {
	return binding{
		topic: viewing, keys: []string{"L"}, label: "L", everywhere: true,
		help: "compare the preview with the listing that the agent last sent",
		do:   anyKey(s.showSent),
	}
}

func (s *session) showSent() {
	sent, agent := s.lib.shown.sent, s.lib.shown.Agent
	switch {
	case !agent.Log.HasListing:
		s.remark(agent.Title + " does not log the listing that it sends; skillscope capture records it")
	case s.lib.logProgress() != "":
		s.remark("the logs are still being read")
	case sent == nil:
		s.remark(fmt.Sprintf("%s has logged no listing of this view in %d days", agent.Title, agentlog.Days))
	default:
		const mostShown = 500
		s.openPage("What "+agent.Title+" last sent", slices.Concat(s.Sent(sent, time.Now(), ""), s.Unexplained(sent),
			s.Changes(sent.Changes[:min(len(sent.Changes), mostShown)])))
	}
}
