package project

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/hostpath"
	"github.com/skillscope/skillscope/ui/internal/project/host"
)

// Instructions reads the agent's standing instructions for this project, by path: at home, above the working folder,
// and in packages. Unread names what could not be read.
func (s *Setup) Instructions(ctx context.Context) (texts map[string]string, unread []string) {
	places := s.Library.Plan.Instructions
	var names []string
	for _, pattern := range places.InFolders {
		first, _, _ := strings.Cut(strings.TrimPrefix(pattern, "./"), "/")
		names = append(names, first)
	}
	fromRoot := s.Machine
	fromRoot.Dir = s.Root()
	packages, unread := loader.Packages(ctx, fromRoot.Files(), fromRoot.Environment, names...)
	dirs := hostpath.Upward(s.Machine.Dir)
	for _, relative := range packages {
		dirs = append(dirs, filepath.Join(fromRoot.Dir, relative))
	}
	r := instructionReader{machine: s.Machine, texts: map[string]string{}, unread: unread}
	for _, pattern := range places.Fixed {
		r.readAll(pattern)
	}
	r.readIn(dirs, places.InFolders)
	return r.texts, r.unread
}

// InstructionsIn reads those that the agent would find if it were started in other folders.
func (s *Setup) InstructionsIn(workingFolders []string) map[string]string {
	r := instructionReader{machine: s.Machine, texts: map[string]string{}}
	for _, dir := range workingFolders {
		r.readIn(hostpath.Upward(dir), s.Library.Plan.Instructions.InFolders)
	}
	return r.texts
}

type instructionReader struct {
	machine host.Machine
	texts   map[string]string
	unread  []string
}

func (r *instructionReader) readIn(dirs, patterns []string) {
	for _, dir := range dirs {
		for _, pattern := range patterns {
			if !strings.ContainsAny(pattern, "*?") {
				r.readBelow(filepath.Join(dir, pattern))
			} else if dir == r.machine.Dir || hostpath.IsFolder(filepath.Join(dir, ".git")) {
				r.readAll(filepath.Join(dir, pattern))
			}
		}
	}
}

// readAll reads each match of a pattern. At a "**" it cuts the pattern off, and reads all that lies below that point.
func (r *instructionReader) readAll(pattern string) {
	pattern, _, _ = strings.Cut(pattern, "**")
	matches, _ := filepath.Glob(pattern) // a malformed pattern is tried as a path
	for _, match := range append(matches, pattern) {
		r.readBelow(filepath.Clean(match))
	}
}

// readBelow reads a file, or the Markdown files in and below a folder. It follows links, as the agents do.
func (r *instructionReader) readBelow(top string) {
	top = hostpath.Real(top)
	if _, isRead := r.texts[top]; isRead || !hostpath.IsFolder(top) {
		r.read(top)
		return
	}
	r.texts[top] = ""
	entries, _ := os.ReadDir(top) // what we cannot list, the agent cannot either
	for _, entry := range entries {
		isProse := strings.HasPrefix(strings.ToLower(filepath.Ext(entry.Name())), ".md")
		isPassedOver := entry.Name() == "node_modules" || entry.Name() == ".git"
		if !isPassedOver && (isProse || hostpath.EntryType(top, entry)&(fs.ModeDir|fs.ModeSymlink) != 0) {
			r.readBelow(filepath.Join(top, entry.Name()))
		}
	}
}

var imported = regexp.MustCompile(`(?:^|[^\w@])@((?:\\ |[^\s@*"'<>()\[\]，。])+)`)

func (r *instructionReader) read(file string) {
	const limit = 4 << 20
	if _, isRead := r.texts[file]; isRead || !hostpath.IsFile(file) {
		return
	}
	data, err := r.machine.ReadFile(file, limit)
	if err != nil {
		r.unread = append(r.unread, r.machine.Abbreviate(file))
	}
	r.texts[file] = loader.Decode(data)
	for _, found := range imported.FindAllStringSubmatch(r.texts[file], -1) {
		written := strings.ReplaceAll(strings.TrimRight(found[1], ".,;:"), `\ `, " ")
		if rest, isAtHome := strings.CutPrefix(written, "~/"); isAtHome {
			written = filepath.Join(r.machine.Home, rest)
		}
		r.read(hostpath.Real(hostpath.From(filepath.Dir(file), written)))
	}
}
