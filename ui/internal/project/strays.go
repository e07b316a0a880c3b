package project

import (
	"bytes"
	"context"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/hostpath"
	"github.com/skillscope/skillscope/ui/internal/project/scan"
)

const mostStrays = 5

// agentRecords are the large folders in an agent's home that hold its logs.
var agentRecords = []string{"projects", "sessions", "session-state", "file-history", "tmp"}

// Strays finds the skills on this machine that the agent does not come across. It looks in the project and in the
// agents' homes, nearest first. With a name it stops at the first few that have it, as their folder's or their own;
// with none it takes the first few of all. Unsearched says where it stopped short.
func (s *Setup) Strays(
	ctx context.Context, snapshot *loader.Snapshot, name string,
) (found []Stray, unsearched []string) {
	look := straySearch{setup: s, loaded: map[string]bool{}}
	if name != "" {
		look.name = path.Base(strings.TrimSuffix(name, "/"+skillFile))
	}
	for i := range snapshot.Copies {
		look.loaded[s.FileOf(&snapshot.Copies[i])] = true
	}
	homes := s.agentHomes()
	search := scan.Search{Files: s.Machine.Files(), Reach: scan.Everywhere, Delays: func(dir string) bool {
		return slices.Contains(homes, path.Dir(dir)) && slices.Contains(agentRecords, path.Base(dir)) ||
			dir == hostpath.Real(s.Machine.Home)+"/Library"
	}}
	unsearched = search.Walk(ctx, append([]string{s.Root()}, homes...), look.visit)
	return look.found, unsearched
}

func (s *Setup) agentHomes() (dirs []string) {
	if s.Machine.Home == "" {
		return nil
	}
	below := append([]string{".agents", "skills", ".skills"}, otherHomes()...)
	for _, agent := range loader.Agents() {
		below = append(below, agent.Signs.Home...)
		if moved := s.Machine.Getenv(agent.Signs.Variable); agent.Signs.Variable != "" && moved != "" {
			dirs = append(dirs, hostpath.Real(moved))
		}
	}
	for _, dir := range below {
		dirs = append(dirs, hostpath.Real(filepath.Join(s.Machine.Home, dir)))
	}
	return dirs
}

type straySearch struct {
	setup *Setup
	name  string
	// loaded has the files that the agent has.
	loaded map[string]bool
	found  []Stray
}

// isNamed reports whether a name is the one that is looked for, in any letter case. A final * matches any ending.
func (s *straySearch) isNamed(name string) bool {
	if start, isOpen := strings.CutSuffix(s.name, "*"); isOpen {
		return strings.HasPrefix(strings.ToLower(name), strings.ToLower(start))
	}
	return strings.EqualFold(name, s.name)
}

// visit collects the strays in one folder. The search comes to dependencies and builds last, and visit enters them only
// when a name is looked for and has been found nowhere else.
func (s *straySearch) visit(folder *scan.Folder) scan.Next {
	if folder.IsLate && (s.name == "" || s.found != nil) {
		return scan.Stop
	}
	isFolder := func(entry loader.Entry) bool { return entry.IsDir }
	if s.loaded[folder.Path+"/"+skillFile] && !slices.ContainsFunc(folder.Entries, isFolder) {
		return scan.Found
	}
	holdsSkills := strings.Contains(strings.ToLower(path.Base(folder.Path)), "skill")
	for _, entry := range folder.Entries {
		file, extension := path.Join(folder.Path, entry.Name), path.Ext(entry.Name)
		isNamed := s.isNamed(strings.TrimSuffix(entry.Name, extension)) || s.name == "" && holdsSkills
		switch {
		case entry.IsDir || entry.Link != nil || s.loaded[file]:
		case strings.EqualFold(entry.Name, skillFile):
			if name, _ := s.keys(file); s.name == "" || s.isNamed(path.Base(folder.Path)) || s.isNamed(name) {
				s.found = append(s.found, s.setup.Misplaced(file, name))
			}
		case isNamed && (extension == ".skill" || extension == ".zip" && holdsSkills):
			s.found = append(s.found, s.setup.packed(file))
		case isNamed && extension == ".md" && path.Base(folder.Path) != "agents":
			// Among skills, a file of the very name was meant for one, even without frontmatter.
			isMeant := holdsSkills && strings.EqualFold(entry.Name, s.name+extension)
			if name, description := s.keys(file); isMeant || name != "" && description != "" {
				s.found = append(s.found, s.setup.Misplaced(file, name))
			}
		}
		if len(s.found) == mostStrays {
			return scan.Stop
		}
	}
	return scan.Enter
}

var keyLine = regexp.MustCompile(`(?m)^(name|description):[ \t]*["']?([^"'\r\n]*)`)

// keys reads two lines of the frontmatter, which need not be valid. Of a repeated key, the first counts.
func (s *straySearch) keys(file string) (name, description string) {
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
