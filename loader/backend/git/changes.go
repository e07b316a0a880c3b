package git

import (
	"context"
	"errors"
	"os"
	"path"
	"slices"
	"strings"
	"sync"
)

// Changes are the paths at which a working tree may differ from a commit. Git finds them by its index, without
// reading the other files, and knows of converted line ends and filters. Paths are the host's, with links resolved.
type Changes struct {
	top string
	// whole paths differ with all that is below them; above has their ancestors.
	whole, above, ignored map[string]bool
	// absent has the files that a sparse checkout leaves out, and their ancestors.
	absent   map[string]bool
	children map[string][]string
	// Unknown are the submodules that differ, and whose earlier commit is not at hand.
	Unknown []string
}

// Changes compares the commit with the working tree. AsCheckout then reads from disk what has not changed.
func (c *Commit) Changes(ctx context.Context) (*Changes, error) {
	if c.top == "" {
		return nil, errNoWorkingTree
	}
	changes := &Changes{
		top: c.top, whole: map[string]bool{}, above: map[string]bool{}, ignored: map[string]bool{},
		absent: map[string]bool{}, children: map[string][]string{},
	}
	links, err := changes.find(ctx, c)
	// A link may lead to any of the changes, or out of the repository.
	for _, link := range links {
		if changes.Any() {
			changes.mark(link)
		}
	}
	c.changes = changes
	return changes, err
}

func (c *Changes) find(ctx context.Context, commit *Commit) (links []string, err error) {
	list := func(args ...string) func() ([]string, error) {
		result := sync.OnceValues(func() ([]string, error) {
			out, err := run(ctx, commit.top, []string{"GIT_OPTIONAL_LOCKS=0"}, args...)
			return strings.FieldsFunc(out, func(r rune) bool { return r == 0 }), err
		})
		go result() //nolint:errcheck // the later call has the error
		return result
	}
	awaitIndex := list("ls-files", "-z", "-v", "--stage")
	awaitOthers := list("ls-files", "-z", "--others", "--directory", "--no-empty-directory")
	edited, err := list("diff", "-z", "--name-only", "--no-renames", "--no-ext-diff", "--no-relative",
		"--ignore-submodules=none", commit.tree.root, "--")()
	index, indexErr := awaitIndex()
	others, othersErr := awaitOthers()
	err = errors.Join(err, indexErr, othersErr)
	if err != nil {
		return nil, err
	}
	for _, entry := range index {
		// Git does not look at a file that is marked assume-unchanged or skip-worktree.
		about, name, _ := strings.Cut(entry, "\t")
		if about[0]|0x20 == 's' && c.noteIfAbsent(path.Join(commit.top, name)) {
			continue
		}
		if about[0] != 'H' {
			edited = append(edited, name)
		} else if strings.HasPrefix(about[2:], "120000") {
			links = append(links, path.Join(commit.top, name))
		}
	}
	if len(others) > 0 {
		ignored, err := list("ls-files", "-z", "--others", "--directory", "--ignored", "--exclude-standard")()
		if err != nil {
			return nil, err
		}
		for _, name := range ignored {
			c.ignored[path.Join(commit.top, name)] = true
		}
	}
	for _, name := range slices.Concat(edited, others) {
		host := path.Join(commit.top, name)
		// A user's own settings, which agents keep in such files, hold on both sides.
		isLocal := c.ignored[host] && strings.Contains(path.Base(name), ".local.")
		if !isLocal && !c.absent[host] {
			c.mark(host)
			links = append(links, c.enterSubmodule(ctx, commit, name)...)
		}
	}
	return links, ctx.Err()
}

func (c *Changes) noteIfAbsent(host string) bool {
	if _, err := os.Lstat(host); err == nil {
		return false
	}
	for ; !c.absent[host]; host = path.Dir(host) {
		c.absent[host] = true
	}
	return true
}

// IsSparseAt reports whether a sparse checkout leaves out a path, or anything below it.
func (c *Changes) IsSparseAt(host string) bool { return c.absent[host] }

func (c *Changes) enterSubmodule(ctx context.Context, commit *Commit, name string) (links []string) {
	found, err := commit.tree.lookUp(ctx, path.Join(treeTop, name))
	if err != nil || !found.submodule {
		return nil
	}
	host := path.Join(commit.top, name)
	delete(c.whole, host)
	c.above[host] = true
	inner, err := Open(ctx, host, found.id)
	if err == nil && inner.top == host {
		commit.tree.inner = append(commit.tree.inner, inner)
		links, err = c.find(ctx, inner)
	}
	if err != nil || inner.top != host {
		c.Unknown = append(c.Unknown, host)
	}
	return links
}

func (c *Changes) mark(host string) {
	c.whole[host] = true
	c.markAbove(host)
}

func (c *Changes) markAbove(host string) {
	for known := false; !known; host = path.Dir(host) {
		dir := path.Dir(host)
		known, c.above[dir] = c.above[dir], true
		c.children[dir] = append(c.children[dir], path.Base(host))
	}
}

// Children names those of a folder that may differ. The name "" stands for all.
func (c *Changes) Children(dir string) []string {
	if c.within(c.whole, dir) {
		return []string{""}
	}
	return c.children[dir]
}

// Any reports whether anything may differ.
func (c *Changes) Any() bool { return len(c.above) > 0 }

// Holds reports whether a path is in the working tree.
func (c *Changes) Holds(host string) bool { return strings.HasPrefix(host+"/", c.top+"/") }

// At reports whether a file, or anything in a folder, may differ.
func (c *Changes) At(host string) bool { return c.above[host] || c.within(c.whole, host) }

// Ignores reports whether a path is not in the repository because git is told to ignore it.
func (c *Changes) Ignores(host string) bool { return c.within(c.ignored, host) }

func (c *Changes) within(set map[string]bool, host string) bool {
	for ; len(set) > 0 && len(host) > len(c.top); host = path.Dir(host) {
		if set[host] {
			return true
		}
	}
	return false
}

// Ignored gives those of the files, by their real paths, that the repository at dir ignores and does not track.
// Outside a repository there are none.
func Ignored(ctx context.Context, dir string, files []string) []string {
	// A repository's own configuration could name a program to watch its files.
	cmd := command(ctx, dir, nil, "-c", "core.fsmonitor=false", "check-ignore", "--stdin", "-z")
	cmd.Stdin = strings.NewReader(strings.Join(files, "\x00"))
	out, _ := cmd.Output() // it fails where none is ignored, too
	return strings.FieldsFunc(string(out), func(r rune) bool { return r == 0 })
}

// Deleted lists the files that the last commit has and the working tree lacks, as this machine's paths.
// There are none outside a repository.
func Deleted(ctx context.Context, root string) (paths []string) {
	out, _ := run(ctx, root, []string{"GIT_OPTIONAL_LOCKS=0"}, "diff", "-z", "--name-only", "--no-renames",
		"--no-ext-diff",
		"--relative", "--diff-filter=D", "HEAD", "--")
	for name := range strings.FieldsFuncSeq(out, func(r rune) bool { return r == 0 }) {
		paths = append(paths, path.Join(root, name))
	}
	return paths
}
