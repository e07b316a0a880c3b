package ui

import (
	"context"
	"strings"

	"github.com/skillscope/skillscope/loader/fix"
	"github.com/skillscope/skillscope/ui/internal/edit"
	"github.com/skillscope/skillscope/ui/internal/share"
)

// proposeSharing shows the links and files that would give skills to the agents that lack them.
func (s *session) proposeSharing(gaps []*share.Gap) {
	setup, project := s.lib.setup, s.lib.shown.project
	s.runner.Run(&s.lib.fixing, func(ctx context.Context) func() {
		var changes []edit.Change
		var suggestions []fix.Suggestion
		for _, gap := range gaps {
			var more []edit.Change
			doubt := project.Guess(gap)
			if doubt == nil || len(gaps) == 1 { // a guess is taken one at a time
				more, doubt = project.Changes(ctx, gap)
			}
			changes = append(changes, more...)
			if doubt != nil {
				suggestions = append(suggestions, fix.Suggestion{Finding: gap.Finding, Doubt: doubt.Error()})
			}
		}
		return func() {
			q := &fixQuestion{session: s, file: fileLine{path: gaps[0].Path}}
			for _, change := range changes {
				q.lines = append(q.lines, s.Shared(setup.Machine.Abbreviate(change.Path), change.LinkTo, ""))
				for line := range strings.Lines(string(change.After[len(change.Before):])) {
					q.lines = append(q.lines, "  "+s.DiffLine("+"+strings.TrimRight(line, "\r\n")))
				}
			}
			for _, suggestion := range suggestions {
				q.addSuggestion(suggestion, setup.Openable(suggestion.Path))
			}
			s.overlay = q
			if changes != nil {
				q.write = func() { s.writeFixes(changes) }
			}
		}
	})
}
