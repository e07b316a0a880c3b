// Package stray finds the skills on this machine that an agent does not come across, and says how to give them to it.
package stray

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/hostpath"
	"github.com/skillscope/skillscope/ui/internal/project"
	"github.com/skillscope/skillscope/ui/internal/term/text"
)

// mostFolders bounds the search, so that a large checkout makes no one wait.
const mostFolders = 20_000

// lastSearched are large, and seldom hold a skill that someone is looking for.
var lastSearched = []string{
	"node_modules", "venv", ".venv", "site-packages", "vendor", "target", "dist", "build", ".cache", "projects",
	"sessions",
	"session-state", "file-history", "tmp", "Library",
}

// Find looks in the project and in the agents' homes, nearest first. With a name it stops at the first few that have
// it, as their folder's or their own; with none it takes the first few of all. Unread says if it stopped short.
func Find(ctx context.Context, setup *project.Setup, snapshot *loader.Snapshot, name string) (found []project.Stray,
	unread string) {
	s := search{setup: setup, name: path.Base(strings.TrimSuffix(name, "/SKILL.md")), seen: map[string]bool{}}
	if name == "" {
		s.name = ""
	}
	for i := range snapshot.Copies {
		s.seen[setup.Identify(snapshot.Copies[i].RealPath())] = true
	}
	queue, later := append([]string{setup.Root()}, homes(setup)...), []string{}
	for listed := 0; len(queue)+len(later) > 0 && len(s.found) < mostFound && ctx.Err() == nil; listed++ {
		if len(queue) == 0 && (s.found != nil || name == "") {
			break
		} else if len(queue) == 0 {
			queue, later = later, nil
		}
		if listed == mostFolders {
			return s.found, fmt.Sprintf("the folders beyond the first %s that were searched", text.Number(mostFolders))
		}
		for _, below := range s.visit(queue[0]) {
			if slices.Contains(lastSearched, path.Base(below)) {
				later = append(later, below)
			} else {
				queue = append(queue, below)
			}
		}
		queue = queue[1:]
	}
	return s.found, ""
}

const mostFound = 5

func homes(setup *project.Setup) (dirs []string) {
	if setup.Machine.Home == "" {
		return nil
	}
	below := []string{".agents", "skills", ".skills"}
	for _, agent := range loader.Agents() {
		below = append(below, agent.Signs.Home...)
		if moved := setup.Machine.Getenv(agent.Signs.Variable); agent.Signs.Variable != "" && moved != "" {
			dirs = append(dirs, hostpath.Real(moved))
		}
	}
	for _, dir := range below {
		dirs = append(dirs, hostpath.Real(filepath.Join(setup.Machine.Home, dir)))
	}
	return dirs
}

type search struct {
	setup *project.Setup
	name  string
	// seen has the folders that were listed, and the files that the agent has.
	seen  map[string]bool
	found []project.Stray
}

// isNamed takes a name that ends in * for the start of one.
func (s *search) isNamed(name string) bool {
	if start, isOpen := strings.CutSuffix(s.name, "*"); isOpen {
		return strings.HasPrefix(strings.ToLower(name), strings.ToLower(start))
	}
	return strings.EqualFold(name, s.name)
}

// visit looks at one folder, and returns those below it. It follows no link.
func (s *search) visit(dir string) (below []string) {
	if s.seen[dir] {
		return nil
	}
	s.seen[dir] = true
	entries, _ := os.ReadDir(dir) // what cannot be listed holds nothing that an agent could read
	holdsSkills := strings.Contains(strings.ToLower(path.Base(dir)), "skill")
	for _, entry := range entries {
		file, extension := path.Join(dir, entry.Name()), path.Ext(entry.Name())
		stem := strings.TrimSuffix(entry.Name(), extension)
		isNamed := s.isNamed(stem) || s.name == "" && holdsSkills
		switch {
		case entry.IsDir() && entry.Name() != ".git":
			below = append(below, file)
		case !entry.Type().IsRegular() || s.seen[file] || len(s.found) == mostFound:
		case strings.EqualFold(entry.Name(), "SKILL.md"):
			if name, _ := s.keys(file); s.name == "" || s.isNamed(path.Base(dir)) || s.isNamed(name) {
				s.found = append(s.found, s.setup.Misplaced(file, name))
			}
		case isNamed && (extension == ".skill" || extension == ".zip" && holdsSkills):
			s.found = append(s.found, s.setup.Packed(file))
		case isNamed && extension == ".md" && path.Base(dir) != "agents":
			if name, description := s.keys(file); name != "" && description != "" {
				s.found = append(s.found, s.setup.Misplaced(file, name))
			}
		}
	}
	return below
}

var keyLine = regexp.MustCompile(`(?m)^(name|description):[ \t]*["']?([^"'\r\n]*)`)

// keys reads two lines of the frontmatter, which need not be valid. Of a repeated key, the first counts.
func (s *search) keys(file string) (name, description string) {
	data, _ := s.setup.Machine.ReadFile(file, 1<<20) // one that cannot be read has no name
	if !bytes.HasPrefix(bytes.TrimLeft(data, "\ufeff \r\n"), []byte("---")) {
		return "", ""
	}
	for _, line := range slices.Backward(keyLine.FindAllSubmatch(data[:min(len(data), 8<<10)], 2)) {
		if value := strings.TrimSpace(string(line[2])); string(line[1]) == "name" {
			name = value
		} else {
			description = value
		}
	}
	return name, description
}
