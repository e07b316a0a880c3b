// Package git serves a commit as a loader.Backend, through the user's own git
// program. It never touches a working tree.
package git

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/internal/folder"
)

// Commit is one commit of a repository. As a backend, it serves the commit's files under virtual paths.
type Commit struct {
	loader.Backend
	tree *tree
	// top is the working tree's folder, if there is one.
	top     string
	changes *Changes
}

// Open finds a ref in the repository that holds dir. As in git itself,
// REF:PATH names a folder within the commit. Close the result.
func Open(ctx context.Context, dir, ref string) (*Commit, error) { return open(ctx, dir, nil, ref) }

func open(ctx context.Context, dir string, env []string, ref string) (*Commit, error) {
	ref, below, _ := strings.Cut(ref, ":")
	if err := checkRef(ref); err != nil {
		return nil, err
	}
	if _, err := run(ctx, dir, env, "rev-parse", "--git-dir"); err != nil {
		return nil, err
	}
	id, err := run(ctx, dir, env, "rev-parse", "--quiet", "--verify", "--end-of-options", ref+"^{tree}")
	if err != nil {
		return nil, fmt.Errorf("this repository has no ref %q; check its spelling, or fetch it", ref)
	}
	commit := &Commit{tree: &tree{dir: dir, env: env, root: id}}
	if top, err := run(ctx, dir, env, "rev-parse", "--show-toplevel"); err == nil {
		commit.top, _ = folder.Resolved(top) // it is absolute already
	}
	commit.Backend = &folder.Backend{Tree: commit.tree, Root: path.Join(treeTop, path.Clean("/"+below)), Virtual: true}
	return commit, nil
}

// Close ends the git process.
func (c *Commit) Close() error {
	for _, inner := range c.tree.inner {
		_ = inner.Close() // it never fails
	}
	return c.tree.close()
}

func checkRef(ref string) error {
	if ref == "" || strings.HasPrefix(ref, "-") || strings.ContainsAny(ref, "\x00\n\r") {
		return fmt.Errorf("%q is not a git ref", ref)
	}
	return nil
}

// command keeps git from prompting, from fetching behind our back, and from running a transport's helper.
func command(ctx context.Context, dir string, env []string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, "git", args...)
	cmd.Dir, cmd.WaitDelay = dir, time.Second
	cmd.Env = append(inherited(), "GIT_TERMINAL_PROMPT=0", "GIT_NO_LAZY_FETCH=1", "GIT_ALLOW_PROTOCOL=none",
		"LC_ALL=C")
	cmd.Env = append(cmd.Env, env...)
	return cmd
}

func run(ctx context.Context, dir string, env []string, args ...string) (string, error) {
	cmd := command(ctx, dir, env, args...)
	var complaint bytes.Buffer
	cmd.Stderr = &complaint
	out, err := cmd.Output()
	if ctx.Err() != nil {
		return "", context.Cause(ctx)
	} else if err != nil && complaint.Len() > 0 {
		return "", errors.New("git: " + gist(complaint.String()))
	} else if err != nil {
		return "", fmt.Errorf("git: %w", err)
	}
	return strings.TrimRight(string(out), "\r\n"), nil
}

// inherited returns our environment without the variables that git sets for a hook, because they describe the hook's
// repository. It keeps GIT_DIR and GIT_WORK_TREE if both are absolute, since the user has then set them on purpose.
func inherited() []string {
	drop := []string{"GIT_INDEX_FILE", "GIT_PREFIX"}
	if !filepath.IsAbs(os.Getenv("GIT_DIR")) || !filepath.IsAbs(os.Getenv("GIT_WORK_TREE")) {
		drop = append(drop, "GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR")
	}
	return slices.DeleteFunc(os.Environ(), func(pair string) bool {
		name, _, _ := strings.Cut(pair, "=")
		return slices.Contains(drop, name)
	})
}

var aside = regexp.MustCompile(`(?i)^(warning:|hint:|@|please make sure|and the repository exists|$)`)

// gist joins the last lines that git or ssh wrote, since banners and warnings come first.
func gist(complaint string) string {
	const most = 4
	var lines []string
	for line := range strings.Lines(complaint) {
		line = strings.TrimSpace(line)
		if !aside.MatchString(line) {
			lines = append(lines, strings.TrimSuffix(strings.TrimPrefix(line, "fatal: "), "."))
		}
	}
	return cmp.Or(strings.Join(lines[max(len(lines)-most, 0):], "; "), strings.TrimSpace(complaint))
}
