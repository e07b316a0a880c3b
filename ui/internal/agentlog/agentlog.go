// Package agentlog reads the logs that bear on a set-up, and holds its preview against what the agent last sent.
package agentlog

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/hostpath"
	"github.com/skillscope/skillscope/loader/usage"
	"github.com/skillscope/skillscope/ui/internal/project"
	"github.com/skillscope/skillscope/ui/internal/project/host"
)

// Days is the period that is read unless the user names another.
const Days = 30

// Applies reports whether a set-up's agent has logs that can be about its skills.
func Applies(setup *project.Setup) bool {
	return setup.Settings.Typed.Demo || usage.HasLogs(setup.Library.Agent) && setup.HostPath(".") != ""
}

// Scope is the project with its worktrees, over so many days. It takes in the other projects' uses if they share
// any of the snapshot's skills. The snapshot may be nil.
func Scope(setup *project.Setup, snapshot *loader.Snapshot, days int) usage.Scope {
	now := time.Now()
	scope := usage.Scope{Folders: worktrees(setup.Root()), Since: now.AddDate(0, 0, -days), Now: now,
		Library: snapshot, Database: readDatabase}
	scope.Elsewhere = snapshot != nil && slices.ContainsFunc(snapshot.Sources, func(s loader.SourceState) bool {
		return s.Active > 0 && usage.IsSharedSource(s.Source)
	})
	return scope
}

// Read is nil where no logs apply.
func Read(ctx context.Context, setup *project.Setup, scope usage.Scope) *usage.History {
	switch {
	case setup.Settings.Typed.Demo:
		return madeUp(setup.Library.Agent, scope)
	case !Applies(setup):
		return nil
	}
	return usage.Read(ctx, setup.Library.Agent, setup.Machine.Environment, scope)
}

// worktrees gives a project's root, and then the same folder in each other checkout of its repository.
func worktrees(root string) []string {
	repository := host.Holder(root, ".git")
	if repository == "" {
		return []string{root}
	}
	below, _ := hostpath.Relative(root, repository)
	gitDir := filepath.Join(repository, ".git")
	var checkouts []string
	if own := pointedAt(gitDir); own != "" { // a linked worktree, or a submodule
		gitDir = pointedAt(filepath.Join(own, "commondir"))
		if filepath.Base(gitDir) == ".git" {
			checkouts = append(checkouts, filepath.Dir(gitDir))
		}
	}
	entries, _ := os.ReadDir(filepath.Join(gitDir, "worktrees")) // most repositories have none
	for _, entry := range entries {
		if pointer := pointedAt(filepath.Join(gitDir, "worktrees", entry.Name(), "gitdir")); pointer != "" {
			checkouts = append(checkouts, filepath.Dir(pointer))
		}
	}
	folders := []string{root}
	for _, checkout := range checkouts {
		if folder := hostpath.Real(filepath.Join(checkout, below)); folder != root {
			folders = append(folders, folder)
		}
	}
	return folders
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

// LastAgent is the one that last sent a listing in the project, or "".
func LastAgent(ctx context.Context, setup *project.Setup) (name string) {
	scope := Scope(setup, nil, Days)
	scope.LastOnly = true
	for _, agent := range loader.Agents() {
		if !agent.Log.HasListing {
			continue
		}
		if last := usage.Read(ctx, agent, setup.Machine.Environment, scope).Last; last != nil &&
			last.Time.After(scope.Since) {
			name, scope.Since = agent.Name, last.Time
		}
	}
	return name
}
