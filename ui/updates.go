package ui

import (
	"context"

	"github.com/skillscope/skillscope/ui/internal/project"
)

// knownUpdates are those of one set-up's plugins.
type knownUpdates struct {
	of  *project.Setup
	all project.Updates
}

// findUpdates compares the plugins with their marketplaces once for each time that the set-up is opened, after the
// first rows are shown.
func (l *library) findUpdates() {
	setup := l.setup
	if l.updates.of == setup {
		return
	}
	l.updates.of = setup
	l.runner.Run(&l.updating, func(ctx context.Context) func() {
		all := setup.Updates(ctx)
		return func() {
			if len(all)+len(l.updates.all) > 0 {
				l.updates.all = all
				l.prepare(firstRowsAfter)
			}
		}
	})
}
