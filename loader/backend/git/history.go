package git

import (
	"context"
	"strconv"
	"strings"
)

// The search is bounded, so that a long history makes no one wait.
const (
	mostBranches = 100
	mostCommits  = 1000
)

// Trace is a place where git still has a file that the working tree lacks.
type Trace struct {
	// File is from the repository's root, and Revision has it: HEAD, a branch, the stash, or a commit.
	File, Revision string
	// DeletedBy is the commit of the current branch that deleted the file, or "".
	DeletedBy string
}

// FindTrace looks for any of some files, from the repository's root: in the last commit, in the deletions of the
// current branch, and then in the newest branches. It returns nil if git has none, or fails.
func FindTrace(ctx context.Context, root string, files []string) *Trace {
	if trace := firstIn(ctx, root, []string{"HEAD"}, files); trace != nil {
		return trace
	}
	if trace := lastDeletion(ctx, root, files); trace != nil {
		return trace
	}
	branches, _ := run(ctx, root, nil, "for-each-ref", "--sort=refname", "--sort=-committerdate",
		"--count="+strconv.Itoa(mostBranches), "--format=%(refname:short)", "refs/heads", "refs/remotes", "refs/stash")
	return firstIn(ctx, root, strings.Fields(branches), files)
}

// ask gives git its input line by line, and returns the lines of as much as it answered.
func ask(ctx context.Context, root string, input []string, args ...string) []string {
	cmd := command(ctx, root, []string{"GIT_LITERAL_PATHSPECS=1"}, args...)
	cmd.Stdin = strings.NewReader(strings.Join(input, "\n") + "\n")
	out, _ := cmd.Output() // a partial clone may lack some trees
	return strings.Split(string(out), "\n")
}

func firstIn(ctx context.Context, root string, revisions, files []string) *Trace {
	var objects []string
	for _, revision := range revisions {
		for _, file := range files {
			objects = append(objects, revision+":"+file)
		}
	}
	for i, answer := range ask(ctx, root, objects, "cat-file", "--batch-check=%(objecttype)") {
		if answer == "blob" && i < len(objects) {
			return &Trace{Revision: revisions[i/len(files)], File: files[i%len(files)]}
		}
	}
	return nil
}

func lastDeletion(ctx context.Context, root string, files []string) *Trace {
	const shortID = 10
	commits, _ := run(ctx, root, nil, "rev-list", "--max-count="+strconv.Itoa(mostCommits), "HEAD", "--")
	lines := ask(ctx, root, strings.Fields(commits), append([]string{
		"-c", "core.quotePath=false", "diff-tree", "--stdin", "-r", "--no-renames", "--diff-filter=D", "--name-only",
		"--",
	}, files...)...)
	if len(lines) < 2 || len(lines[0]) < shortID {
		return nil
	}
	commit := lines[0][:shortID]
	return &Trace{File: lines[1], Revision: commit + "~1", DeletedBy: commit}
}
