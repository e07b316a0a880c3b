// Package agentlog reads the logs that bear on a set-up, and holds its preview against what the agent last sent.
package agentlog

import (
	"context"
	"slices"
	"time"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/usage"
	"github.com/skillscope/skillscope/ui/internal/project"
	"github.com/skillscope/skillscope/ui/internal/project/host"
)

// Days is the period that is read unless the user names another.
const Days = 30

// Applies reports whether a set-up's agent has logs that can be about its skills.
func Applies(setup *project.Setup) bool {
	return setup.Settings.Typed.Demo || usage.HasLogs(setup.Library.Agent) && setup.HostPath(".") != ""
}

// Scope is the project with its worktrees, over so many days. It takes in the other projects' uses if they share
// any of the snapshot's skills. The snapshot may be nil.
func Scope(setup *project.Setup, snapshot *loader.Snapshot, days int) usage.Scope {
	now := time.Now()
	scope := usage.Scope{Folders: host.Checkouts(setup.Root()), Since: now.AddDate(0, 0, -days), Now: now,
		Library: snapshot, Database: readDatabase}
	scope.Elsewhere = snapshot != nil && slices.ContainsFunc(snapshot.Sources, func(s loader.SourceState) bool {
		return s.Active > 0 && usage.IsSharedSource(s.Source)
	})
	return scope
}

// Read is nil where no logs apply.
func Read(ctx context.Context, setup *project.Setup, scope usage.Scope) *usage.History {
	switch {
	case setup.Settings.Typed.Demo:
		return madeUp(setup.Library.Agent, scope)
	case !Applies(setup):
		return nil
	}
	return usage.Read(ctx, setup.Library.Agent, setup.Machine.Environment, scope)
}

// Stamp changes whenever a log within the scope does.
func Stamp(setup *project.Setup, scope usage.Scope) uint64 {
	if setup.Settings.Typed.Demo {
		return 0
	}
	return usage.Stamp(setup.Library.Agent, setup.Machine.Environment, scope)
}

// AwaitChange looks at the logs now and then, and reports true once their stamp has changed, or false when ctx ends.
// A watch would not do, since an agent writes to its log many times a second, in folders that come and go.
func AwaitChange(ctx context.Context, setup *project.Setup, scope usage.Scope, stamp uint64) bool {
	// The pause grows with the number of logs, so that looking takes about a fiftieth of one processor.
	const leastPause, pausePerLook = 2 * time.Second, 50
	for pause := leastPause; ; {
		select {
		case <-ctx.Done():
			return false
		case <-time.After(pause):
		}
		start := time.Now()
		if Stamp(setup, scope) != stamp {
			return true
		}
		pause = max(leastPause, pausePerLook*time.Since(start))
	}
}
