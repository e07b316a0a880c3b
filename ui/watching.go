package ui

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/ui/internal/term/lane"
	"github.com/skillscope/skillscope/ui/internal/term/watch"
)

// watching is the state of live reload.
type watching struct {
	// sources is nil while they are being loaded, or if none is on disk.
	sources      *watch.Sources
	stopSources  context.CancelFunc
	sourcesError error
	// pending changes wait for a reload in progress to end.
	pending []loader.Change

	// settings follows the files that the set-up was opened from.
	settings      *watch.Paths
	settingsError error
	// readAt is when the project was last opened.
	readAt time.Time

	following, followingSettings, reloading lane.Lane
}

// trouble says why some changes will go unseen, or is nil.
func (w *watching) trouble() error { return cmp.Or(w.sourcesError, w.settingsError) }

// watchSettings opens the project again when a file that it consulted, from readAt on, changes.
func (l *library) watchSettings(readAt time.Time) {
	w := &l.watching
	w.readAt = readAt
	if w.settings == nil {
		w.settings, w.settingsError = watch.NewPaths(l.ctx)
		if w.settingsError != nil {
			return
		}
		l.awaitSettings(w.settings)
	}
	settings, setup, others := w.settings, l.setup, l.verdict.filesOfOthers(l.setup)
	l.runner.Run(&w.followingSettings, func(context.Context) func() {
		missed, err := settings.Follow(append(setup.Project.Consulted(), others...), setup.Store.Roots, readAt)
		return func() {
			w.settingsError = err
			if missed {
				l.reopen(l.wanted, false)
			}
		}
	})
}

func (l *library) awaitSettings(settings *watch.Paths) {
	l.runner.Await(func() func() {
		changed := settings.Next()
		return func() {
			if changed {
				l.reopen(l.wanted, false)
				l.awaitSettings(settings)
			}
		}
	})
}

func (l *library) stopWatchingSources() {
	w := &l.watching
	w.following.Stop()
	w.reloading.Stop()
	if w.stopSources != nil {
		w.stopSources()
	}
	w.sources, w.stopSources, w.sourcesError, w.pending = nil, nil, nil, nil
}

// watchSources follows the sources of a load that began at readAt.
func (l *library) watchSources(readAt time.Time) {
	w, base := &l.watching, l.base
	onDisk := func(source loader.SourceState) bool { return l.setup.HostPath(source.Path) != "" }
	if !slices.ContainsFunc(base.Sources, onDisk) {
		return
	}
	ctx, stop := context.WithCancel(l.ctx)
	sources, err := watch.NewSources(ctx)
	w.sources, w.stopSources, w.sourcesError = sources, stop, err
	if err != nil {
		return
	}
	l.awaitChanges(sources)
	l.runner.Run(&w.following, func(ctx context.Context) func() {
		missed, err := sources.Follow(ctx, base, nil, readAt)
		return func() {
			w.sourcesError = cmp.Or(err, w.sourcesError)
			l.applyChanges(missed)
		}
	})
}

func (l *library) awaitChanges(sources *watch.Sources) {
	l.runner.Await(func() func() {
		changes := sources.Next()
		return func() {
			if l.watching.sources == sources && changes != nil {
				l.applyChanges(changes)
				l.awaitChanges(sources)
			}
		}
	})
}

// applyChanges reads again only what changed.
func (l *library) applyChanges(more []loader.Change) {
	w := &l.watching
	if l.loading != nil {
		return // the watch that follows the load finds them
	}
	w.pending = append(w.pending, more...)
	if w.pending == nil || w.reloading.Busy() {
		return
	}
	base, changes, sources := l.base, w.pending, w.sources
	w.pending = nil
	l.runner.Run(&w.reloading, func(ctx context.Context) func() {
		readAt := time.Now()
		reloaded := base.Reload(ctx, changes)
		var missed []loader.Change
		var err error
		if sources != nil {
			missed, err = sources.Follow(ctx, reloaded, changes, readAt)
		}
		return func() {
			w.sourcesError = cmp.Or(err, w.sourcesError)
			l.base, l.previous = reloaded, cmp.Or(l.previous, base)
			l.prepare(0)
			l.applyChanges(missed)
		}
	})
}

// noteEdit reads again a file that the user edited from here, where the watcher may not have seen it.
func (l *library) noteEdit(path string) {
	if l.watching.trouble() != nil {
		l.applyChanges(changesAt(l.base, path))
	}
}

// changesAt names the sources' children that hold a file.
func changesAt(snapshot *loader.Snapshot, path string) (changes []loader.Change) {
	for i := range snapshot.Copies {
		c := &snapshot.Copies[i]
		if strings.HasPrefix(path, c.Dir()+"/") {
			child, _, _ := strings.Cut(c.Relative, "/")
			changes = append(changes, loader.Change{Source: c.Source, Child: child})
		}
	}
	return changes
}
