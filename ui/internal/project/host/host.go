// Package host is this machine as a run sees it: its folders and variables, and its files as they are today or as
// they were at a commit.
package host

import (
	"cmp"
	"os"
	"path/filepath"
	"runtime"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/backend/git"
	"github.com/skillscope/skillscope/loader/hostpath"
	"github.com/skillscope/skillscope/loader/shell"
)

// Machine is a value: to look from another folder or commit, change a copy.
type Machine struct {
	loader.Environment
	// Commit, if set, stands in for the working tree.
	Commit *git.Commit
	// IsEarlier marks the other side of a comparison. Trusted has the addresses that today's side has credentials
	// for. An old commit's configuration never gets them for another.
	IsEarlier bool
	Trusted   []string

	pipes *pipes
}

// New starts a run. All copies of the result read a pipe once between them.
func New(env loader.Environment) Machine { return Machine{Environment: env, pipes: &pipes{}} }

// Environment is that of this process.
func Environment() loader.Environment {
	dir, err := os.Getwd()
	if err != nil { // it has been deleted, so relative paths fail where they are used
		dir = filepath.Join(string(filepath.Separator), cmp.Or(os.Getenv("PWD"), "deleted working folder"))
	}
	home, _ := os.UserHomeDir()
	// An agent asks the system where it is, and so never sees a link that the shell went through.
	return loader.Environment{Dir: filepath.FromSlash(hostpath.Real(dir)), Home: home, Getenv: os.Getenv}
}

// OS is the operating system, as runtime.GOOS names it.
func (m Machine) OS() string { return cmp.Or(m.System, runtime.GOOS) }

// Shell writes the commands that the user is to run.
func (m Machine) Shell() shell.Shell { return shell.For(m.OS()) }

// Absolute places a path that the user typed.
func (m Machine) Absolute(name string) string { return hostpath.From(m.Dir, name) }

// Abbreviate shortens a path for people: from the working folder, or from home.
func (m Machine) Abbreviate(name string) string {
	if rest, ok := hostpath.Relative(name, m.Dir); ok && rest != "." && m.Dir != m.Home {
		return rest
	}
	if rest, ok := hostpath.Relative(name, m.Home); ok && rest != "." {
		return "~/" + rest
	}
	return name
}

// XDG is the folder in such a variable, or "". A relative path is ignored, as their specification says.
func (m Machine) XDG(name string) string {
	if dir := m.Getenv(name); filepath.IsAbs(dir) {
		return dir
	}
	return ""
}

// ProjectFolders run from the working folder up to the repository's root. Outside a repository there is only the first.
// In a worktree, the main checkout comes last, since it has the agents' folders that git ignores.
func (m Machine) ProjectFolders() []string {
	repository := Holder(m.Dir, ".git")
	if repository == "" {
		return []string{m.Dir}
	}
	folders := hostpath.Upward(m.Dir, repository)
	if main := MainCheckout(repository); main != "" {
		folders = append(folders, main)
	}
	return folders
}

// Holder is the nearest folder, from dir upward, that has a child of this name; or "".
func Holder(dir, name string) string {
	for _, above := range hostpath.Upward(dir) {
		if _, err := os.Lstat(filepath.Join(above, name)); err == nil {
			return above
		}
	}
	return ""
}

// FirstIn is the path of the first of the names that exists in one of the folders, or "".
func FirstIn(dirs []string, names ...string) string {
	for _, dir := range dirs {
		for _, name := range names {
			if _, err := os.Stat(filepath.Join(dir, name)); err == nil && dir != "" {
				return filepath.Join(dir, name)
			}
		}
	}
	return ""
}
