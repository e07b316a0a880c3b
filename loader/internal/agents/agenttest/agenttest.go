// Package agenttest tries an agent's rules on a made-up machine, for the tests beside each agent.
package agenttest

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/backend"
)

// Machine has files by their absolute paths. A key that starts with $ is a variable, and $OS the system. A content
// that starts with "-> " is a link. Home is /home, and the working folder is the repository /work.
type Machine map[string]string

// Skill is a valid SKILL.md.
func Skill(name, description string) string {
	return "---\nname: " + name + "\ndescription: " + description + "\n---\nBody.\n"
}

// Load is what an agent makes of the machine.
func (m Machine) Load(t *testing.T, agent string) *loader.Snapshot {
	t.Helper()
	m = maps.Clone(m)
	m["/work/.git/HEAD"] = ""
	return m.load(t, agent, "/home", "/work")
}

// Want checks the name and outcome of each copy, and then the rule of each finding that is about none.
func (m Machine) Want(t *testing.T, agent, want string) {
	t.Helper()
	if !m.canBeBuilt(t) {
		return
	}
	var words []string
	snapshot := m.Load(t, agent)
	for i := range snapshot.Copies {
		words = append(words, fmt.Sprint(snapshot.Copies[i].Name, ":", snapshot.Copies[i].Outcome()))
	}
	for f, about := range snapshot.Findings() {
		if about == nil {
			words = append(words, string(f.Rule))
		}
	}
	if got := strings.Join(words, " "); got != want {
		t.Errorf("got  %s\nwant %s\non %.300q", got, want, m)
	}
}

// WantSubagents checks, for each sub-agent, the skills that it is listed and with a "+" those that it starts with.
func (m Machine) WantSubagents(t *testing.T, agent, want string) {
	t.Helper()
	if !m.canBeBuilt(t) {
		return
	}
	var all []string
	snapshot := m.Load(t, agent)
	for _, subagent := range snapshot.Subagents() {
		words, own := []string{subagent.Name + ":"}, snapshot.For(&subagent)
		for _, c := range own.Listed {
			words = append(words, c.Name)
		}
		for _, c := range own.Preloads() {
			words = append(words, "+"+c.Name)
		}
		all = append(all, strings.Join(words, " "))
	}
	if got := strings.Join(all, "; "); got != want {
		t.Errorf("got  %s\nwant %s\non %.600q", got, want, m)
	}
}

// Subagent is the Markdown that defines one named helper, with more lines of frontmatter.
func Subagent(more string) string {
	return "---\nname: helper\ndescription: Helps.\n" + more + "\n---\nHelp.\n"
}

// With is a copy of the machine with more files, given as path and content in turn.
func (m Machine) With(more ...string) Machine {
	m = maps.Clone(m)
	for pair := range slices.Chunk(more, 2) {
		m[pair[0]] = pair[1]
	}
	return m
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// OnDisk writes the machine's files into a scratch folder, and returns that. In a file, $TOP stands for the folder.
func (m Machine) OnDisk(t *testing.T) string {
	t.Helper()
	top, err := filepath.EvalSymlinks(t.TempDir())
	must(t, err)
	// Links come last, as they may lead nowhere.
	for _, links := range []bool{false, true} {
		for _, path := range slices.Sorted(maps.Keys(m)) {
			target, isLink := strings.CutPrefix(m[path], "-> ")
			if path[0] == '$' || isLink != links {
				continue
			}
			must(t, os.MkdirAll(filepath.Dir(top+path), 0o755))
			switch {
			case m[path] == emptyFolder:
				must(t, os.MkdirAll(top+path, 0o755))
			case !isLink:
				content, isProgram := strings.CutPrefix(strings.ReplaceAll(m[path], "$TOP", top), executable)
				mode := os.FileMode(0o644)
				if isProgram {
					mode = 0o755
				}
				must(t, os.WriteFile(top+path, []byte(content), mode))
			case filepath.IsAbs(target):
				must(t, os.Symlink(top+target, top+path))
			default:
				must(t, os.Symlink(target, top+path))
			}
		}
	}
	return top
}

func (m Machine) load(t *testing.T, name, home, dir string) *loader.Snapshot {
	t.Helper()
	drive := filepath.VolumeName(t.TempDir())
	if drive != "" {
		m = m.onDrive(drive)
	}
	top := filepath.ToSlash(m.OnDisk(t))
	must(t, os.MkdirAll(top+dir, 0o755))
	dir, home = filepath.FromSlash(drive+dir), filepath.FromSlash(drive+home)
	disk, err := backend.Disk(top)
	must(t, err)
	agent, err := loader.ParseAgent(name)
	must(t, err)
	files := chroot{disk, top, drive}
	plan := agent.Discover(t.Context(), files, loader.Environment{
		Dir: dir, Home: home, System: m["$OS"], Getenv: func(name string) string { return m["$"+name] },
	})
	return loader.Load(t.Context(), loader.Library{Backend: files, Agent: agent, Plan: plan, Sources: plan.Sources})
}

// onDrive puts a drive before the paths in settings and variables, since none is absolute on Windows without one.
func (m Machine) onDrive(drive string) Machine {
	placed := Machine{}
	for name, content := range m {
		if name[0] == '$' && strings.HasPrefix(content, "/") {
			content = drive + content
		}
		placed[name] = strings.NewReplacer(`"/`, `"`+drive+"/", "'/", "'"+drive+"/").Replace(content)
	}
	return placed
}

// chroot shows a folder as the whole disk, so that paths are as long as they were when a listing was recorded.
type chroot struct {
	disk loader.Backend
	top  string
	// drive starts each path on Windows.
	drive string
}

func (c chroot) inside(path string) string {
	if rest, ok := strings.CutPrefix(path, c.top); ok {
		return c.drive + cmp.Or(rest, "/")
	}
	return path
}

func (c chroot) outside(path string) string { return c.top + strings.TrimPrefix(path, c.drive) }

func (c chroot) Locate(path string) loader.Location {
	return loader.Location{Host: path, RealPaths: true}
}

func (c chroot) List(ctx context.Context, dir string) (loader.Dir, error) {
	listed, err := c.disk.List(ctx, c.outside(dir))
	listed.Path, listed.Real = c.inside(listed.Path), c.inside(listed.Real)
	for _, entry := range listed.Entries {
		if entry.Link != nil {
			entry.Link.Target = c.inside(entry.Link.Target)
		}
	}
	return listed, err
}

func (c chroot) Open(ctx context.Context, path string) (loader.File, error) {
	file, err := c.disk.Open(ctx, c.outside(path))
	file.Target = c.inside(file.Target)
	return file, err
}
