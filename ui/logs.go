package ui

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/ui/internal/agentlog"
)

// readLogs reads the agent's logs once for each time that the set-up is opened, after the first rows are shown.
func (l *library) readLogs(shown *prepared) {
	setup := l.setup
	if l.historyOf == setup || !agentlog.Applies(setup) {
		return
	}
	l.historyOf = setup
	l.runner.Run(&l.reading, func(ctx context.Context) func() {
		found := agentlog.Read(ctx, setup, agentlog.Scope(setup, shown.Snapshot, agentlog.Days))
		return func() {
			if l.setup == setup {
				l.history = found
				l.prepare(0)
			}
		}
	})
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
	case s.lib.reading.Busy():
		s.remark("the logs are still being read")
	case sent == nil:
		s.remark(fmt.Sprintf("%s has logged no listing of this view in %d days", agent.Title, agentlog.Days))
	default:
		const mostShown = 500
		s.openPage("What "+agent.Title+" last sent", slices.Concat(s.Sent(sent, time.Now(), ""), s.Unexplained(sent),
			s.Changes(sent.Changes[:min(len(sent.Changes), mostShown)])))
	}
}
