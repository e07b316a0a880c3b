package ui

import (
	"cmp"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"

	tea "charm.land/bubbletea/v2"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/inventory"
	"github.com/skillscope/skillscope/ui/internal/project"
	"github.com/skillscope/skillscope/ui/internal/report"
	"github.com/skillscope/skillscope/ui/internal/term/lane"
	"github.com/skillscope/skillscope/ui/internal/term/text"
)

// fileLine is a file that a screen is about, and the line that matters in it. Either may be unset.
type fileLine struct {
	path string
	line int
	// setup is the one that the path belongs to, or nil for the one shown.
	setup *project.Setup
}

// editKey is the binding of a screen that can be about a file.
func (s *session) editKey(current func() fileLine) binding {
	return binding{
		topic: mending, keys: []string{"e"}, label: "e", hint: "edit",
		help: "edit the file in $VISUAL or $EDITOR, at the finding's line",
		when: func() bool { return current().path != "" }, why: "there is no file here to edit",
		do: func(int) { s.edit(current()) },
	}
}

func usersEditor(getenv func(string) string) string {
	return cmp.Or(strings.TrimSpace(getenv("VISUAL")), strings.TrimSpace(getenv("EDITOR")))
}

// edit asks first where an update would undo the edit.
func (s *session) edit(file fileLine) {
	shown := s.lib.shown
	at := slices.IndexFunc(shown.Copies, func(c loader.Copy) bool {
		return c.Path == file.path || inventory.HasFolder(c.Path) && strings.HasPrefix(file.path, c.Dir()+"/")
	})
	if at >= 0 {
		if caveat := s.lib.setup.EditCaveat(shown.Snapshot, &shown.Copies[at]); caveat != "" {
			s.overlay = &fixQuestion{session: s, title: "Edit " + report.Name(shown.Copies[at].Name) + " all the same?",
				file: file, lines: []string{s.caveat(caveat)}}
			return
		}
	}
	s.openEditor(file)
}

func (s *session) caveat(line string) string {
	return s.Warning.Render("! ") + text.Hang + s.Warning.Render(text.Brief(line, 600))
}

func (s *session) openEditor(file fileLine) {
	editor := usersEditor(s.lib.setup.Machine.Getenv)
	host := cmp.Or(file.setup, s.lib.setup).HostPath(file.path)
	switch {
	case file.path == "":
		s.remark("there is no file here to edit")
	case host == "":
		s.fail(errors.New("this file is not on disk, so it cannot be edited"))
	case editor == "":
		s.fail(errors.New("set $VISUAL or $EDITOR to edit from here; y copies the path"))
	default:
		command := editorCommand(editor, host, file.line)
		command.Dir = s.lib.setup.Machine.Dir
		s.runner.Send(tea.ExecProcess(command, func(err error) tea.Msg {
			if err != nil {
				return lane.Done(func() { s.fail(fmt.Errorf("%s: %w", editor, err)) })
			}
			return lane.Done(func() { s.lib.noteEdit(file.path) })
		}))
	}
}

// editorCommand lets the shell read the user's own setting, as git does. The file is only ever an argument.
func editorCommand(editor, file string, line int) *exec.Cmd {
	if runtime.GOOS == "windows" {
		words := windowsWords(editor)
		return exec.Command(words[0], append(words[1:], editorArguments(words, file, line)...)...)
	}
	args := editorArguments(strings.Fields(editor), file, line)
	return exec.Command("sh", append([]string{"-c", editor + ` "$@"`, "editor"}, args...)...)
}

var (
	// unquotedProgram is a path that ends in a program's extension, whatever spaces it has.
	unquotedProgram = regexp.MustCompile(`(?i)^([a-z]:[\\/][^"]*?\.(?:exe|cmd|bat|com))(?:\s|$)`)
	windowsWord     = regexp.MustCompile(`"[^"]*"|'[^']*'|\S+`)
)

// windowsWords splits a setting where there is no shell to do it.
func windowsWords(editor string) (words []string) {
	if program := unquotedProgram.FindStringSubmatch(editor); program != nil {
		words, editor = []string{program[1]}, editor[len(program[1]):]
	}
	for _, word := range windowsWord.FindAllString(editor, -1) {
		words = append(words, strings.Trim(word, `"'`))
	}
	return words
}

// editorArguments name a file and line in the way of the editor that the words start.
func editorArguments(words []string, file string, line int) []string {
	if line == 0 {
		return []string{file}
	}
	at := strconv.Itoa(line)
	for _, word := range slices.Backward(words) {
		name := strings.ToLower(strings.Trim(word[strings.LastIndexAny(word, `/\`)+1:], `"'`))
		switch strings.TrimSuffix(name, filepath.Ext(name)) {
		case "code", "code-insiders", "codium", "cursor", "windsurf":
			return []string{"--goto", file + ":" + at}
		case "subl", "zed", "hx":
			return []string{file + ":" + at}
		case "notepad":
			return []string{file}
		}
	}
	return []string{"+" + at, file}
}
