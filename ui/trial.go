package ui

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"github.com/skillscope/skillscope/ui/internal/edit"
	"github.com/skillscope/skillscope/ui/internal/initconfig"
	"github.com/skillscope/skillscope/ui/internal/report"
	"github.com/skillscope/skillscope/ui/internal/switches"
	"github.com/skillscope/skillscope/ui/internal/term/text"
)

// step is something that u takes back: a change to the trial, or files that were written.
type step struct {
	// wishes are those before the change.
	wishes switches.Wishes
	// written is nil for a change to the trial. Title names it.
	written *edit.Done
	title   string
}

func (s *session) isTrying() bool {
	return s.loaded() && (s.lib.wishes.Len() > 0 || s.lib.order.custom() != nil)
}

func (m *model) trialKeys() []binding {
	isTrying := func() bool { return m.screenHasKeys() && m.isTrying() }
	return []binding{{
		topic: ordering, keys: []string{"w"}, label: "w", hint: "write", when: isTrying,
		help: "review the change to the settings that you are trying, and write it",
		why:  "nothing is being tried: o switches a skill, and F fits the budget",
		do:   anyKey(m.review),
	}, {
		topic: ordering, keys: []string{"u"}, label: "u", hint: "undo",
		help: "undo the last step of a trial, or the last thing that was written",
		when: func() bool { return m.screenHasKeys() && len(m.undoable) > 0 }, why: "there is nothing to undo",
		do: anyKey(m.undo),
	}, {
		topic: ordering, keys: []string{"0"}, label: "0", hint: "reset", help: "drop all that you are trying",
		when: isTrying, why: "nothing is being tried",
		do: func(int) {
			m.dropTrial()
			m.lib.reorder(sourceOrder{})
			m.remark("dropped the trial; nothing was written")
		},
	}}
}

// wish makes every screen follow other states of the skills.
func (s *session) wish(wishes switches.Wishes) {
	s.undoable = append(s.undoable, step{wishes: s.lib.wishes})
	s.lib.wishes = wishes
	s.lib.prepare(0)
}

func (s *session) dropTrial() {
	s.lib.wishes = switches.Wishes{}
	s.undoable = slices.DeleteFunc(s.undoable, func(one step) bool { return one.written == nil })
}

// write makes all the changes or none, and keeps them for u.
func (s *session) write(title string, changes ...edit.Change) (isWritten bool) {
	done, err := edit.ApplyAll(changes)
	if err != nil {
		s.fail(s.abbreviated(err))
		return false
	}
	s.undoable = append(s.undoable, step{written: &done, title: title})
	return true
}

func (s *session) abbreviated(err error) error {
	if failure, ok := errors.AsType[edit.Failure](err); ok {
		failure.Path = s.lib.setup.Machine.Abbreviate(failure.Path)
		return failure
	}
	return err
}

func (s *session) undo() {
	last := s.undoable[len(s.undoable)-1]
	s.undoable = s.undoable[:len(s.undoable)-1]
	if last.written == nil {
		s.lib.wishes = last.wishes
		s.lib.prepare(0)
	} else if err := last.written.Undo(); err != nil {
		s.undoable = append(s.undoable, last)
		s.fail(s.abbreviated(err))
	} else {
		s.lib.reopenAndSay("took back " + last.title)
	}
}

func (s *session) review() {
	trial, setup := s.lib.shown.trial, s.lib.setup
	switch {
	case s.lib.wishes.Len() == 0:
		s.reviewOrder()
	case s.lib.preparing.Busy() || trial == nil:
		s.lib.whenPrepared = s.review
	case len(trial.Files) == 0:
		s.message = cmp.Or(strings.Join(s.Obstacles(trial), " "), "the settings are like this already")
	default:
		unit := switches.Measure(setup, trial.Base, s.lib.cost).Unit
		s.runner.Run(&s.lib.fixing, func(ctx context.Context) func() {
			if err := trial.CheckSideEffects(ctx); err != nil {
				return func() { s.fail(err) }
			}
			dependencies := trial.Dependencies(ctx, setup)
			return func() { s.askToWrite(trial, dependencies, unit) }
		})
	}
}

func (s *session) askToWrite(trial *switches.Trial, dependencies []switches.Dependency, unit string) {
	q := &fixQuestion{session: s, title: "Write " + report.Tried(trial) + " to the settings of " +
		trial.Agent.Title + "?"}
	q.lines = slices.Concat(s.Obstacles(trial), s.Dependencies(dependencies), s.Trial(trial, unit))
	if q.lines[0] == "" {
		q.lines = q.lines[1:]
	}
	s.overlay, q.write = q, func() {
		if s.write(report.Tried(trial), trial.Changes()...) {
			s.dropTrial()
			s.lib.reopenAndSay("wrote " + report.Tried(trial) + "; u takes it back")
		}
	}
}

// reviewOrder offers to keep a trial order in the configuration, and gives the list for the agent's code.
func (s *session) reviewOrder() {
	setup, shown := s.lib.setup, s.lib.shown
	change, err := initconfig.WithOrder(setup, shown.order)
	if err != nil {
		s.fail(err)
		return
	}
	q := &fixQuestion{session: s, title: "Write this order to " + text.Line(setup.Machine.Abbreviate(change.Path)) +
		"?"}
	for line := range strings.Lines(initconfig.SourceChanges(change)) {
		q.lines = append(q.lines, s.DiffLine(strings.TrimRight(line, "\r\n")))
	}
	q.lines = append(q.lines, "", "That changes only the preview. Give the agent the same list in its code:",
		s.Strong.Render(text.Line(initconfig.ForCode(shown.Snapshot))))
	s.overlay, q.write = q, func() {
		if s.write("the order of the sources", change) {
			s.lib.order = sourceOrder{}
			s.lib.reopenAndSay("wrote the order; u takes it back. In the code: " +
				text.Line(initconfig.ForCode(shown.Snapshot)))
		}
	}
}

func (s *session) trialNotice() []string {
	trial := s.lib.shown.trial
	if trial == nil || s.lib.wishes.Len() == 0 {
		return nil
	}
	line := s.Accent.Render("→ trying "+report.Tried(trial)) +
		s.Muted.Render(" · w reviews and writes · u undoes · 0 drops it")
	return append([]string{line}, s.Obstacles(trial)...)
}

// quit asks for a second q while a trial is not written.
func (s *session) quit(isSure bool) {
	if s.isTrying() && !isSure && !s.isLeaving {
		s.isLeaving = true
		s.message = s.Warning.Render("! the trial is not written") + s.Muted.Render(" · w writes it · q again drops it")
		return
	}
	s.runner.Send(tea.Quit)
}
