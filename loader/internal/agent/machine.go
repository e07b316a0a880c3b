package agent

import (
	"cmp"
	"context"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/skillscope/skillscope/loader/hostpath"
	"github.com/skillscope/skillscope/loader/internal/fault"
)

// Programs returns a test for a program on PATH. The skills name the programs, so it looks when it is called, during a
// load and from any goroutine.
func (h *Host) Programs() func(name string) bool {
	ctx, store, isWindows := context.WithoutCancel(h.ctx), h.store, h.System == "windows"
	dirs, endings := filepath.SplitList(h.Getenv("PATH")), []string{""}
	if isWindows {
		endings = []string{"", ".exe", ".cmd", ".bat", ".com"}
	}
	isProgram := func(path string) bool {
		file, err := store.Open(ctx, filepath.ToSlash(hostpath.From(h.Dir, path)))
		if err != nil {
			return false
		}
		_ = file.Close() // nothing was written
		return file.Executable || isWindows
	}
	return func(name string) bool {
		return slices.ContainsFunc(dirs, func(dir string) bool {
			isThere := func(ending string) bool { return isProgram(filepath.Join(dir, name+ending)) }
			return dir != "" && slices.ContainsFunc(endings, isThere)
		})
	}
}

var assignment = regexp.MustCompile(`(?m)^[ \t]*(?:export[ \t]+)?([\w.-]+)[ \t]*=[ \t]*["']?[^\s"'#]`)

// VariablesIn names the variables to which a .env file gives a value. The values are secrets, and are not kept.
func (h *Host) VariablesIn(path string) (names []string) {
	text, _ := h.ReadText(path)
	for _, match := range assignment.FindAllStringSubmatch(text, -1) {
		names = append(names, strings.Clone(match[1]))
	}
	return names
}

// Overlooked has a source for each of the project's folders that exists and lies in none of those that are read. It is
// for an agent that reads no project's folder: the skills that a project keeps for it are shown as unread, and not
// denied. The home folder is no project.
func (h *Host) Overlooked(read []Source, folders ...string) (sources []Source) {
	root := cmp.Or(h.RepositoryRoot(), h.Dir)
	for _, folder := range folders {
		source := Conventional("Project "+folder, root, folder)
		holdsIt := func(other Source) bool { return hostpath.Within(h.Real(source.Path), h.Real(other.Path)) }
		if root != h.Home && h.IsDir(source.Path) && !slices.ContainsFunc(read, holdsIt) {
			sources = append(sources, source)
		}
	}
	return sources
}

// Unopened is the restriction of a setting, or a default, that keeps the agent from opening a skill at all.
func (p Place) Unopened(message, fix string) fault.Restriction {
	restriction := p.Hides(message, fix)
	restriction.Unread = true
	return restriction
}
