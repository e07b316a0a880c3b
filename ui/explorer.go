// Package ui is the explorer. One model holds the state, each screen has a
// file, and anything slow runs in a lane, off the update loop.
package ui

import (
	"context"
	"errors"
	"time"

	"charm.land/bubbles/v2/textinput"
	tea "charm.land/bubbletea/v2"

	"github.com/skillscope/skillscope/themes"
	"github.com/skillscope/skillscope/ui/internal/report"
	"github.com/skillscope/skillscope/ui/internal/workspace"
)

// Explore runs the explorer on the terminal until the user quits or ctx ends.
// It serves the command line, which is the way in for other programs: see cli.Run.
func Explore(ctx context.Context, w *workspace.Workspace, mouse bool) error {
	ctx, stop := context.WithCancel(ctx)
	m := newModel(ctx, w, mouse)
	_, err := tea.NewProgram(m, tea.WithContext(ctx), tea.WithoutSignalHandler(), tea.WithFPS(int(time.Second/frameTime))).Run()
	if ctx.Err() != nil && !errors.Is(err, tea.ErrProgramPanic) {
		err = nil
	}
	stop()
	m.Workspace.Close()
	return errors.Join(err, m.fatal)
}

const frameTime = time.Second / 120

type screen int

const (
	skillsScreen screen = iota
	layersScreen
	promptScreen
	problemsScreen
)

type model struct {
	// Writer has the theme and the workspace.
	report.Writer
	ctx context.Context
	// first is the workspace that the user asked for, before any switch of agent.
	first *workspace.Workspace

	width, height int
	mouse         bool
	// themeChosen is true once the user has picked one, which then sets the terminal's background too.
	themeChosen bool
	screen      screen
	// focus is the pane that has the keys, on each screen.
	focus [problemsScreen + 1]int
	// message replaces the footer until the next key.
	message string
	input   textinput.Model
	help    *pager

	library
	skills   skillList
	detail   detail
	layers   layers
	prompt   promptView
	problems problemList

	commands []tea.Cmd
	fatal    error
}

func newModel(ctx context.Context, w *workspace.Workspace, mouse bool) *model {
	m := &model{ctx: ctx, first: w, mouse: mouse, width: 80, height: 24, input: textinput.New()}
	m.Workspace, m.Theme = w, themes.Auto(true, w.Env.Getenv)
	if named, err := themes.Named(w.Theme); err == nil {
		m.Theme, m.themeChosen = named, true
	}
	m.input.CharLimit = 200
	m.input.SetVirtualCursor(false) // its blinking would keep the program awake
	m.input.KeyMap.Paste.SetEnabled(false)
	return m
}

func (m *model) Init() tea.Cmd {
	m.send(tea.RequestBackgroundColor)
	// The load would keep every processor busy, so the first frame goes ahead of it.
	m.run(&m.opening, func(context.Context) outcome {
		time.Sleep(frameTime)
		return (*model).load
	})
	return m.flush()
}

func (m *model) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	switch msg := msg.(type) {
	case outcome:
		msg(m)
	case tea.WindowSizeMsg:
		m.width, m.height = max(msg.Width, 1), max(msg.Height, 1)
	case tea.BackgroundColorMsg:
		if !m.themeChosen {
			m.Theme = themes.Auto(msg.IsDark(), m.Workspace.Env.Getenv)
		}
	case tea.KeyPressMsg:
		m.press(msg)
	case tea.PasteMsg:
		if m.input.Focused() {
			m.typeIntoSearch(msg)
		}
	case tea.MouseClickMsg:
		m.click(msg.Mouse())
	case tea.MouseWheelMsg:
		m.wheel(msg.Mouse())
	}
	m.refreshDetail()
	return m, m.flush()
}

func (m *model) send(command tea.Cmd) { m.commands = append(m.commands, command) }

func (m *model) flush() tea.Cmd {
	commands := m.commands
	m.commands = nil
	return tea.Batch(commands...)
}

// outcome applies the result of background work, on the update loop.
type outcome func(*model)

// work must not touch the model: it gets what it needs as copies, and returns an outcome.
type work func(context.Context) outcome

// lane runs one piece of work at a time. New work cancels the current one and
// replaces any that is waiting, so no backlog builds and no stale result lands.
type lane struct {
	cancel context.CancelFunc
	next   work
}

func (l *lane) busy() bool { return l.cancel != nil }

func (l *lane) stop() {
	if l.next = nil; l.busy() {
		l.cancel()
	}
}

func (m *model) run(l *lane, w work) {
	if l.busy() {
		l.cancel()
		l.next = w
		return
	}
	ctx, cancel := context.WithCancel(m.ctx)
	l.cancel = cancel
	m.send(func() tea.Msg {
		apply := w(ctx)
		return outcome(func(m *model) {
			wanted, next := ctx.Err() == nil && apply != nil, l.next
			cancel()
			if *l = (lane{}); next != nil {
				m.run(l, next)
			} else if wanted {
				apply(m)
			}
		})
	})
}
