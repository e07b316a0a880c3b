package workspace

import (
	"context"
	"fmt"
	"strings"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/backend/git"
	"github.com/skillscope/skillscope/ui/internal/compare"
)

// Baseline loads the other side of a comparison: a saved list, or these sources at a git ref.
func (w *Workspace) Baseline(ctx context.Context) (*compare.List, error) {
	ref, isRef := strings.CutPrefix(w.Options.Against, "git:")
	if !isRef {
		data, err := w.readInput(w.Options.Against)
		if err != nil {
			return nil, fmt.Errorf("--against takes git:REF or a file saved from list --json: %w", err)
		}
		list, err := compare.ParseList(data)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", w.Options.Against, err)
		}
		return list, nil
	}
	if strings.Contains(ref, ":") {
		return nil, fmt.Errorf("--against takes a whole commit, with no path: %q", ref)
	}
	commit, err := w.openRepository(ctx, ref)
	if err != nil {
		return nil, err
	}
	defer commit.Close()
	then, err := open(ctx, &Workspace{Options: w.Options, Env: w.Env, checkout: commit.AsCheckout})
	if err != nil {
		return nil, err
	}
	defer then.Close()
	then.Library.Sources = w.Library.Sources
	snapshot := loader.Load(ctx, then.Library)
	for _, source := range snapshot.Sources {
		if source.Incomplete {
			return nil, fmt.Errorf("at %s: %w", ref, snapshot.Err())
		}
	}
	return w.List(snapshot), nil
}

// openRepository prefers the repository of the working folder, then that of the root.
func (w *Workspace) openRepository(ctx context.Context, ref string) (*git.Commit, error) {
	commit, err := git.Open(ctx, w.Env.Dir, ref)
	if root := w.settings.root; err != nil && root.spec != "" && !isURL(root.spec) {
		if atRoot, rootErr := git.Open(ctx, root.path(root.spec), ref); rootErr == nil {
			return atRoot, nil
		}
	}
	return commit, err
}

// List is a snapshot in the form that list --json prints.
func (w *Workspace) List(snapshot *loader.Snapshot) *compare.List {
	return compare.NewList(snapshot, w.Section(snapshot).Text, w.Reports)
}
