package ui

import (
	"cmp"
	"errors"

	tea "charm.land/bubbletea/v2"

	"github.com/skillscope/skillscope/ui/internal/term/text"
)

// copyKey is the binding of a screen that has something to copy.
func copyKey(action func()) binding {
	return binding{
		topic: exporting, keys: []string{"y"}, label: "y", hint: "copy",
		help: "copy the path; on Prompt the text; on Layers the command",
		do:   anyKey(action),
	}
}

// copyPathKey is copyKey for a screen that can be about a file.
func (s *session) copyPathKey(current func() fileLine) binding {
	key := copyKey(func() {
		file := current()
		path := text.Line(cmp.Or(file.setup, s.lib.setup).Identify(file.path))
		s.toClipboard(path, path)
	})
	key.when, key.why = func() bool { return current().path != "" }, "there is no path here to copy"
	return key
}

func (s *session) toClipboard(content, what string) {
	const mostBytes = 1 << 20
	if len(content) > mostBytes {
		s.fail(errors.New("this is too large for a terminal's clipboard; use skillscope prompt > FILE"))
		return
	}
	s.runner.Send(tea.SetClipboard(content))
	s.message = s.Good.Render("✓ copied ") + what
}
