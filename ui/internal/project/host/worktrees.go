package host

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/skillscope/skillscope/loader/hostpath"
)

// Checkouts gives a folder, and then the same folder in each other checkout of its repository.
func Checkouts(dir string) []string {
	repository := Holder(dir, ".git")
	if repository == "" {
		return []string{dir}
	}
	var checkouts []string
	shared := sharedGitFolder(repository)
	if main := MainCheckout(repository); main != "" {
		checkouts = append(checkouts, main)
	}
	entries, _ := os.ReadDir(filepath.Join(shared, "worktrees")) // most repositories have none
	for _, entry := range entries {
		if pointer := pointedAt(filepath.Join(shared, "worktrees", entry.Name(), "gitdir")); pointer != "" {
			checkouts = append(checkouts, filepath.Dir(pointer))
		}
	}
	folders := []string{dir}
	below, _ := hostpath.Relative(dir, repository)
	for _, checkout := range checkouts {
		if folder := hostpath.Real(filepath.Join(checkout, below)); folder != dir {
			folders = append(folders, folder)
		}
	}
	return folders
}

// MainCheckout is the checkout that a linked worktree was made from. It is "" for any other repository.
func MainCheckout(repository string) string {
	shared := sharedGitFolder(repository)
	if filepath.Base(shared) != ".git" || filepath.Dir(shared) == filepath.Clean(repository) {
		return ""
	}
	return filepath.Dir(shared)
}

// sharedGitFolder is the one that all of a repository's worktrees use. It is "" for a submodule.
func sharedGitFolder(repository string) string {
	dotGit := filepath.Join(repository, ".git")
	if own := pointedAt(dotGit); own != "" {
		return pointedAt(filepath.Join(own, "commondir"))
	}
	return dotGit
}

// pointedAt is the path in one of git's pointer files, or "".
func pointedAt(file string) string {
	if !hostpath.IsFile(file) {
		return ""
	}
	data, err := os.ReadFile(file)
	if err != nil {
		return ""
	}
	return hostpath.From(filepath.Dir(file), strings.TrimSpace(strings.TrimPrefix(string(data), "gitdir:")))
}
