package ui

import (
	"fmt"
	"regexp"
	"strings"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"github.com/skillscope/skillscope/ui/internal/fixture"
	"github.com/skillscope/skillscope/ui/internal/project"
	"github.com/skillscope/skillscope/ui/internal/project/config"
	"github.com/skillscope/skillscope/ui/internal/project/host"
	"github.com/skillscope/skillscope/ui/internal/term/text"
)

// patience only ends a test that would otherwise hang.
const patience = 30 * time.Second

// driver plays Bubble Tea's part, and can wait until no work is left.
type driver struct {
	testing.TB
	*model
	messages  chan tea.Msg
	clipboard string
}

func open(t testing.TB, dir string, options config.Options, width, height int) *driver {
	return drive(t, openIn(t, dir, options), width, height)
}

func openIn(t testing.TB, dir string, options config.Options) *project.Setup {
	return openAt(t, dir, dir+"/home", options)
}

func openAt(t testing.TB, dir, home string, options config.Options) *project.Setup {
	request := project.Request{Options: options, Machine: host.New(fixture.Environment(dir, home))}
	setup, err := openSetup(t.Context(), request, project.Name{})
	fixture.Must(t, err)
	return setup
}

func drive(t testing.TB, setup *project.Setup, width, height int) *driver {
	d := &driver{TB: t, model: newModel(t.Context(), setup, true), messages: make(chan tea.Msg, 1000)}
	t.Cleanup(func() { d.lib.setup.Project.Close() })
	d.start(d.Init())
	d.update(tea.WindowSizeMsg{Width: width, Height: height})
	return d.settle()
}

func demo(t testing.TB, width, height int) *driver {
	return open(t, t.TempDir(), config.Options{Demo: true}, width, height)
}

func (d *driver) start(command tea.Cmd) {
	if command != nil {
		go func() { d.messages <- command() }()
	}
}

func (d *driver) update(msg tea.Msg) {
	if batch, ok := msg.(tea.BatchMsg); ok {
		for _, command := range batch {
			d.start(command)
		}
		return
	}
	if fmt.Sprintf("%T", msg) == "tea.setClipboardMsg" {
		d.clipboard = fmt.Sprint(msg)
	}
	_, command := d.Update(msg)
	d.start(command)
}

func (d *driver) until(done func() bool) *driver {
	for !done() {
		d.update(<-d.messages)
	}
	return d
}

func (d *driver) settle() *driver { return d.until(d.runner.Idle) }

// idle lets a moment pass, and takes a message if there is one.
func (d *driver) idle() {
	select {
	case msg := <-d.messages:
		d.update(msg)
	case <-time.After(time.Millisecond):
	}
}

// screenOf finds the screen of a type.
func screenOf[S screen](d *driver) S {
	for _, s := range d.screens {
		if found, ok := s.(S); ok {
			return found
		}
	}
	panic("no such screen")
}

func keyPress(name string) tea.KeyPressMsg {
	special := map[string]rune{
		"enter": tea.KeyEnter, "esc": tea.KeyEscape, "tab": tea.KeyTab, "space": tea.KeySpace,
		"backspace": tea.KeyBackspace,
	}
	if code, ok := special[name]; ok {
		return tea.KeyPressMsg{Code: code}
	}
	return tea.KeyPressMsg{Code: []rune(name)[0], Text: name}
}

func (d *driver) keys(names string) *driver {
	for name := range strings.FieldsSeq(names) {
		d.update(keyPress(name))
		d.settle()
	}
	return d
}

func (d *driver) find(query string) *driver {
	d.keys("/ esc /").update(tea.PasteMsg{Content: query})
	return d.settle().keys("enter")
}

func (d *driver) text() string { return ansi.Strip(d.View().Content) }

// sees checks that the screen matches each pattern. One that starts with "!" must not match.
func (d *driver) sees(patterns ...string) *driver {
	d.Helper()
	for _, pattern := range patterns {
		pattern, negated := strings.CutPrefix(pattern, "!")
		if regexp.MustCompile(pattern).MatchString(d.text()) == negated {
			d.Fatalf("want %q (absent: %t) on:\n%s", pattern, negated, d.text())
		}
	}
	return d
}

// awaits lets the program run until the screen matches a pattern.
func (d *driver) awaits(pattern string) *driver {
	d.Helper()
	giveUp := time.After(patience)
	for !d.runner.Idle() || !regexp.MustCompile(pattern).MatchString(d.text()) {
		select {
		case msg := <-d.messages:
			d.update(msg)
		case <-giveUp:
			d.Fatalf("%q never came to:\n%s", pattern, d.text())
		}
	}
	return d
}

func (d *driver) names() string {
	var names []string
	for _, hit := range screenOf[*skillsScreen](d).list.hits {
		names = append(names, hit.Name)
	}
	return strings.Join(names, " ")
}

func (d *driver) copied() string {
	d.clipboard = ""
	return d.keys("y").until(func() bool { return d.clipboard != "" }).clipboard
}

func (d *driver) clickOn(label string) *driver {
	for y, row := range strings.Split(d.text(), "\n") {
		if before, _, found := strings.Cut(row, label); found {
			d.update(tea.MouseClickMsg{X: text.Width(before), Y: y, Button: tea.MouseLeft})
			return d.settle()
		}
	}
	d.Fatalf("no %q on:\n%s", label, d.text())
	return d
}
