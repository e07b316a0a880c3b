//go:build conformance && linux

package programs

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/skillscope/skillscope/ui/internal/fixture"
)

// rootMark stands for a setup's folder in files, links, variables, arguments and compared entries.
const rootMark = "$CASE"

// setup is one user's machine. Paths start at its folder, in which home is the home folder and etc is /etc.
type setup struct {
	name  string
	files map[string]string
	// links maps each link to its target.
	links map[string]string
	// repositories are made by git init.
	repositories []string
	// dir is the working folder, by default work.
	dir string
	// env has NAME=VALUE pairs, for both programs.
	env []string
	// prepare has the arguments of the agent's own commands to run first, such as one that installs a plugin.
	prepare [][]string
	// agentArgs and ourArgs are added to each side's command.
	agentArgs, ourArgs []string
}

// layOut writes the setup to disk, and returns a session there that has no commands yet.
func (s setup) layOut(t *testing.T) session {
	root := scratchFolder(t)
	dir := cmp.Or(s.dir, "work")
	// The account's home is the scratch one too, for a program that does not go by HOME.
	files := map[string]string{
		"etc/passwd": "root:x:0:0::" + rootMark + "/home:/bin/sh\n",
		"etc/group":  "root:x:0:\n",
		"etc/hosts":  "127.0.0.1 localhost\n",
	}
	maps.Copy(files, s.files)
	for name, content := range files {
		files[name] = strings.ReplaceAll(content, rootMark, root)
	}
	fixture.Write(t, root, files)
	for name, content := range files {
		if strings.HasPrefix(content, "#!") {
			fixture.Must(t, os.Chmod(filepath.Join(root, name), 0o755))
		}
	}
	for _, link := range slices.Sorted(maps.Keys(s.links)) {
		path := filepath.Join(root, link)
		fixture.Must(t, os.MkdirAll(filepath.Dir(path), 0o755))
		fixture.Must(t, os.Symlink(strings.ReplaceAll(s.links[link], rootMark, root), path))
	}
	for _, folder := range []string{"home", "tmp", dir} {
		fixture.Must(t, os.MkdirAll(filepath.Join(root, folder), 0o755))
	}
	env := []string{"HOME=" + root + "/home", "TMPDIR=" + root + "/tmp", "PATH=/usr/bin:/bin", "LANG=C.UTF-8"}
	for _, repository := range s.repositories {
		git := exec.Command("git", "init", "--quiet", "--template=", filepath.Join(root, repository))
		git.Env = env
		fixture.Must(t, git.Run())
	}
	return session{Root: root, Dir: filepath.Join(root, dir), Env: append(env, spellOut(s.env, root)...)}
}

// scratchFolder has a short path, since paths count towards budgets. With SKILLSCOPE_KEEP set, a failure keeps it.
func scratchFolder(t *testing.T) string {
	made, err := os.MkdirTemp("", "case-")
	fixture.Must(t, err)
	t.Cleanup(func() {
		if t.Failed() && os.Getenv("SKILLSCOPE_KEEP") != "" {
			t.Log("kept", made)
			return
		}
		fixture.Must(t, os.RemoveAll(made))
	})
	root, err := filepath.EvalSymlinks(made)
	fixture.Must(t, err)
	return root
}

func spellOut(texts []string, root string) []string {
	spelt := make([]string, len(texts))
	for i, text := range texts {
		spelt[i] = strings.ReplaceAll(text, rootMark, root)
	}
	return spelt
}

// String describes the setup for a failure's message.
func (s setup) String() string {
	lines := []string{fmt.Sprintf("in %s, repositories %q, env %q", cmp.Or(s.dir, "work"), s.repositories, s.env)}
	for _, link := range slices.Sorted(maps.Keys(s.links)) {
		lines = append(lines, link+" -> "+s.links[link])
	}
	for _, name := range slices.Sorted(maps.Keys(s.files)) {
		lines = append(lines, fmt.Sprintf("%s: %.400q", name, s.files[name]))
	}
	return strings.Join(lines[:min(len(lines), 60)], "\n")
}
