// Package ui is the explorer: a small root that routes input and draws the frame, and a list of screens
// that each own their state, keys and view. Anything slow runs in a lane, off the update loop.
package ui

import (
	"context"
	"errors"
	"slices"
	"time"

	tea "charm.land/bubbletea/v2"

	"github.com/skillscope/skillscope/themes"
	"github.com/skillscope/skillscope/ui/internal/project"
	"github.com/skillscope/skillscope/ui/internal/term/lane"
)

const frameTime = time.Second / 120

// Explore runs the explorer on the terminal until the user quits or ctx ends.
// It serves the command line, which is the way in for other programs: see cli.Run.
func Explore(ctx context.Context, setup *project.Setup, mouse bool) error {
	ctx, stop := context.WithCancel(ctx)
	m := newModel(ctx, setup, mouse)
	program := tea.NewProgram(m, tea.WithContext(ctx), tea.WithoutSignalHandler(),
		tea.WithFPS(int(time.Second/frameTime)))
	_, err := program.Run()
	if ctx.Err() != nil && !errors.Is(err, tea.ErrProgramPanic) {
		err = nil
	}
	stop()
	m.lib.setup.Project.Close()
	return errors.Join(err, m.lib.fatal)
}

// model is the root. It knows no screen by name.
type model struct {
	*session
	screens []screen
	mouse   bool
	// themeChosen is true once the user has picked one, which then sets the terminal's background too.
	themeChosen bool
}

func newModel(ctx context.Context, setup *project.Setup, mouse bool) *model {
	m := &model{session: newSession(ctx, setup), mouse: mouse}
	if named, err := themes.Named(setup.Settings.Theme); err == nil {
		m.Theme, m.themeChosen = named, true
	}
	m.screens = newScreens(m.session)
	m.front = m.screens[0]
	return m
}

func (m *model) Init() tea.Cmd {
	m.runner.Send(tea.RequestBackgroundColor)
	// The load would keep every processor busy, so the first frame goes ahead of it.
	m.lib.loadAfter(frameTime)
	return m.runner.Flush()
}

func (m *model) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	switch msg := msg.(type) {
	case lane.Done:
		msg()
	case tea.WindowSizeMsg:
		m.width, m.height = max(msg.Width, 1), max(msg.Height, 1)
	case tea.BackgroundColorMsg:
		if !m.themeChosen {
			m.Theme = themes.Auto(msg.IsDark(), m.lib.setup.Machine.Getenv)
		}
	case tea.KeyPressMsg:
		m.press(msg)
	case tea.PasteMsg:
		m.searchBox.typeIn(msg)
	case tea.MouseClickMsg:
		m.click(msg.Mouse())
	case tea.MouseWheelMsg:
		m.wheel(msg.Mouse())
	}
	if m.loaded() {
		m.lib.measureParts()
		for _, s := range m.screens {
			s.refresh(s == m.front)
		}
	}
	return m, m.runner.Flush()
}

func (m *model) back() {
	switch {
	case m.overlay != nil:
		m.closeOverlay()
	case m.front.back():
	default:
		m.lib.cancelLoad()
	}
}

func (m *model) nextTheme() {
	names := themes.Names()
	next := names[(slices.Index(names, m.Name)+1)%len(names)]
	m.Theme, _ = themes.Named(next) // a known name
	m.themeChosen = true
	m.message = m.Muted.Render("theme ") + m.Name
}
