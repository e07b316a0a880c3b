package ui

import (
	"cmp"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"

	tea "charm.land/bubbletea/v2"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/rules"
	"github.com/skillscope/skillscope/ui/internal/text"
)

// The ways out of the explorer: the editor and the clipboard.

// currentFile is the file that the screen is about, and the line that matters in it.
func (m *model) currentFile() (path string, line int) {
	switch m.screen {
	case problemsScreen:
		if _, p := m.problemAt(m.problems.at); p != nil {
			return p.Path, p.Line
		}
	case promptScreen:
		if entry := m.shown.entryAt(m.prompt.line); entry != nil {
			return entry.Skill.Path, 0
		}
	default:
		if c := m.currentCopy(); c != nil {
			return m.fileInDetail(c)
		}
	}
	return "", 0
}

func (m *model) fileInDetail(c *loader.Copy) (path string, line int) {
	d, hit := &m.detail, m.skills.current()
	switch {
	case d.file != nil:
		return d.file.Path, 0
	case d.view == filesView && d.subject.name == c.Name && d.files.at < len(d.page.files):
		return d.page.files[d.files.at].Path, 0
	case d.target > 0 && d.chosen.name == c.Name:
		return c.Path, d.target
	case hit.Match != nil:
		return c.Path, hit.Match.Line
	}
	// The page opens with a broken override, so that is the file to mend.
	if last := hit.Copies[len(hit.Copies)-1]; d.chosen.name != c.Name && d.view != sourceView {
		for _, f := range m.Workspace.Findings(last) {
			if f.Rule == rules.BrokenOverride {
				return last.Path, f.Line
			}
		}
	}
	if findings := m.Workspace.Findings(c); len(findings) > 0 && findings[0].Severity != rules.Note {
		line = findings[0].Line
	}
	return c.Path, line
}

func (m *model) edit() {
	path, line := m.currentFile()
	host := m.Workspace.HostPath(path)
	if path == "" {
		m.message = m.Muted.Render("there is no file here to edit")
		return
	} else if host == "" {
		m.fail(errors.New("this file is not on disk, so it cannot be edited"))
		return
	}
	getenv := m.Workspace.Env.Getenv
	editor := cmp.Or(strings.TrimSpace(getenv("VISUAL")), strings.TrimSpace(getenv("EDITOR")))
	if editor == "" {
		m.fail(errors.New("set $VISUAL or $EDITOR to edit from here; y copies the path"))
		return
	}
	changes := m.changesAt(path)
	m.send(tea.ExecProcess(editorCommand(editor, host, line), func(err error) tea.Msg {
		return outcome(func(m *model) {
			if err != nil {
				m.fail(fmt.Errorf("%s: %w", editor, err))
			} else if m.watchTrouble != "" {
				m.applyChanges(changes)
			}
		})
	}))
}

// changesAt names the sources' children that hold a file.
func (m *model) changesAt(path string) (changes []loader.Change) {
	for i := range m.base.Copies {
		if c := &m.base.Copies[i]; strings.HasPrefix(path, c.Dir()+"/") {
			child, _, _ := strings.Cut(c.Relative, "/")
			changes = append(changes, loader.Change{Source: c.Source, Child: child})
		}
	}
	return changes
}

// editorCommand lets the shell read the user's own setting, as git does. The file is only ever an argument.
func editorCommand(editor, file string, line int) *exec.Cmd {
	words := strings.Fields(editor)
	args := []string{file}
	if at := strconv.Itoa(line); line > 0 {
		args = []string{"+" + at, file}
		for _, word := range words {
			switch strings.TrimSuffix(filepath.Base(strings.Trim(word, `"'`)), ".exe") {
			case "code", "code-insiders", "codium", "cursor", "windsurf":
				args = []string{"--goto", file + ":" + at}
			case "subl", "zed", "hx":
				args = []string{file + ":" + at}
			case "notepad":
				args = []string{file}
			}
		}
	}
	if runtime.GOOS == "windows" {
		return exec.Command(words[0], append(words[1:], args...)...)
	}
	return exec.Command("sh", append([]string{"-c", editor + ` "$@"`, "editor"}, args...)...)
}

func (m *model) copy() {
	switch path, _ := m.currentFile(); {
	case m.screen == layersScreen:
		m.copyCommand()
	case m.screen == promptScreen:
		m.toClipboard(m.shown.section.Text, "the prompt, "+text.Count(len(m.shown.section.Text), "byte"))
	case path == "":
		m.message = m.Muted.Render("there is no path here to copy")
	default:
		path = text.Line(cmp.Or(m.Workspace.HostPath(path), path))
		m.toClipboard(path, path)
	}
}

func (m *model) copyCommand() {
	if len(m.base.Sources) == len(m.Workspace.Library.Sources) {
		line := text.Line(m.Workspace.CommandLine(m.shown.order))
		m.toClipboard(line, line)
	}
}

func (m *model) toClipboard(content, what string) {
	const most = 1 << 20
	if len(content) > most {
		m.fail(errors.New("this is too large for a terminal's clipboard; use skillscope prompt > FILE"))
		return
	}
	m.send(tea.SetClipboard(content))
	m.message = m.Good.Render("✓ copied ") + what
}
