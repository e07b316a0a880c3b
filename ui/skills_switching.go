package ui

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/ui/internal/report"
	"github.com/skillscope/skillscope/ui/internal/switches"
	"github.com/skillscope/skillscope/ui/internal/term/search"
	"github.com/skillscope/skillscope/ui/internal/term/text"
)

func (s *skillsScreen) tidyKeys() []binding {
	hint := func(word string) string {
		if s.loaded() && s.lib.setup.Library.Plan.Switches != nil {
			return word
		}
		return ""
	}
	return []binding{{
		topic: ordering, keys: []string{"space"}, label: "space", hint: hint("mark"),
		help: "mark the skill or the group, or unmark it",
		do:   anyKey(s.list.toggleMark),
	}, {
		topic: ordering, keys: []string{"*"}, label: "*", help: "mark all the skills that are shown, or unmark them",
		do: anyKey(s.list.toggleAllMarks),
	}, {
		topic: ordering, keys: []string{"o"}, label: "o", hint: hint("on/off"),
		help: switchHelp,
		do:   anyKey(s.nextState),
	}, {
		topic: ordering, keys: []string{"F"}, label: "F", help: "fit the budget: propose which skills to switch",
		everywhere: true,
		do:         anyKey(s.fit),
	}}
}

func (l *skillList) toggleMark() {
	if s := l.heading(); s != nil {
		lacksOne := slices.ContainsFunc(s.rows, func(row listRow) bool { return !l.marked.has(row.hit.Row) })
		for _, row := range s.rows {
			l.marked.set(row.hit.Row, lacksOne)
		}
		return
	}
	hit := l.current()
	if hit == nil {
		l.remark("there is no skill here to mark")
		return
	}
	l.marked.set(hit.Row, !l.marked.has(hit.Row))
	l.move(1)
}

func (l *skillList) toggleAllMarks() {
	lacksOne := slices.ContainsFunc(l.hits, func(hit search.Hit) bool { return !l.marked.has(hit.Row) })
	for _, hit := range l.hits {
		l.marked.set(hit.Row, lacksOne)
	}
}

// triedState goes by the wishes and not by the trial, so that a row changes with the key that was pressed.
func (l *skillList) triedState(c *loader.Copy) (state loader.State, isTried bool) {
	wish, ok := l.lib.wishes.For(l.from.Snapshot, c)
	if !ok {
		return c.State(), false
	}
	real := l.lib.base.Group(c.Name)
	return wish.State, real != nil && real.Lead().State() != wish.State
}

// triedPluginState is triedState for a whole plugin, which may be nil.
func (s *session) triedPluginState(plugin *loader.Plugin) (state loader.State, isTried bool) {
	if plugin == nil {
		return loader.StateOn, false
	}
	state = loader.StateOn
	isOff := func(real loader.Plugin) bool { return real.ID == plugin.ID && real.IsOff }
	if slices.ContainsFunc(s.lib.setup.Library.Plan.Plugins, isOff) {
		state = loader.StateOff
	}
	if wish, isWished := s.lib.wishes.OfPlugin(plugin.ID); isWished {
		return wish.State, wish.State != state
	}
	return state, false
}

// targets are the marked skills, or else the current one, or those that win under the current heading.
func (l *skillList) targets() (groups []*loader.Group) {
	if s := l.heading(); l.marked.count == 0 && s != nil {
		for _, row := range s.rows {
			if row.copy == row.hit.Lead() {
				groups = append(groups, row.hit.Group)
			}
		}
		return groups
	}
	if hit := l.current(); l.marked.count == 0 && hit != nil {
		return []*loader.Group{hit.Group}
	}
	return l.marked.groups()
}

// switches is nil, after a message, where nothing can be switched.
func (s *session) switches() *loader.Switches {
	available, err := switches.Switches(s.lib.setup)
	if err == nil && !s.lib.shown.complete {
		err = errors.New("the skills are still being read")
	}
	if err != nil {
		s.fail(err)
		return nil
	}
	return available
}

// nextState gives all the targets the state that follows that of the first.
func (s *skillsScreen) nextState() {
	available := s.switches()
	if available == nil || s.list.from == nil {
		return
	}
	if heading := s.list.heading(); s.list.marked.count == 0 && heading != nil && heading.Plugin != nil {
		s.togglePlugin(heading.Plugin)
		return
	}
	var wishes []switches.Wish
	var state loader.State
	refusal, refused, snapshot := errors.New("there is no skill here to switch"), 0, s.list.from.Snapshot
	for _, group := range s.list.targets() {
		if err := switches.Refusal(available, snapshot, group, loader.StateOff); err != nil {
			refusal, refused = err, refused+1
			continue
		}
		if state == "" {
			now, _ := s.list.triedState(group.Lead())
			state = available.States[(slices.Index(available.States, now)+1)%len(available.States)]
		}
		wishes = append(wishes, switches.ForName(snapshot, group, state))
	}
	switch {
	case wishes == nil && errors.Is(refusal, switches.ErrOnlyWhole):
		s.fail(fmt.Errorf("%s switches only a whole plugin: press o on its heading, or on Layers",
			snapshot.Agent.Title))
	case wishes == nil:
		s.fail(refusal)
	default:
		s.wish(s.lib.wishes.With(wishes...))
		if refused > 0 {
			s.remark(text.Number(refused) + " stay as they are: " + text.Line(refusal.Error()))
		}
	}
}

func (s *session) togglePlugin(plugin *loader.Plugin) {
	if plugin.ID == "" {
		s.remark("this plugin is not installed, so no setting switches it")
		return
	}
	next := loader.StateOff
	if state, _ := s.triedPluginState(plugin); state == loader.StateOff {
		next = loader.StateOn
	}
	s.wish(s.lib.wishes.With(switches.ForPlugin(plugin.ID, next)))
}

func (s *skillsScreen) fit() {
	if s.switches() == nil {
		return
	}
	setup := s.lib.setup
	request := switches.Request{Base: s.lib.base, Wishes: s.lib.wishes}
	s.remark("making a plan…")
	s.runner.Run(&s.lib.fixing, func(ctx context.Context) func() {
		plan, err := switches.Fit(ctx, setup, request)
		return func() {
			switch {
			case err != nil:
				s.fail(err)
			case s.lib.setup != setup:
				s.remark("the library has changed meanwhile; F plans again")
			case plan.Before.Excess() <= 0:
				s.message = report.PlanResult(plan)
			default:
				if plan.Wishes.Len() > request.Wishes.Len() {
					s.wish(plan.Wishes)
				}
				s.goTo(s)
				s.message, s.overlay = "", newPlanView(s.session, plan)
			}
		}
	})
}
