package loader

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"
)

// Library says what to load, and by whose rules.
type Library struct {
	Backend Backend
	// Sources are in order of rising priority.
	Sources []Source
	// Agent defaults to the newest known deepagents.
	Agent Agent
	// VerdictsOnly does no more than the agent does: no advice, no checksums, and no search for ignored files.
	VerdictsOnly bool
}

// Load reads a library. It always returns a snapshot: what went wrong is in
// its findings, and Snapshot.Err says whether the result can be trusted.
func Load(ctx context.Context, library Library) *Snapshot { return Start(ctx, library).Wait() }

// Job is a load in progress.
type Job struct {
	library *Library
	layers  []atomic.Pointer[layer]
	done    chan struct{}
}

// Start loads a library in the background. Cancelling ctx leaves the unfinished sources incomplete.
func Start(ctx context.Context, library Library) *Job {
	if library.Agent.Name == "" {
		library.Agent, _ = ParseAgent("") // the default always parses
	}
	library.Sources = slices.Clone(library.Sources)
	return start(ctx, &library, nil, nil)
}

func start(ctx context.Context, library *Library, previous []*layer, changes []Change) *Job {
	job := &Job{library: library, layers: make([]atomic.Pointer[layer], len(library.Sources)), done: make(chan struct{})}
	var running sync.WaitGroup
	for i, source := range library.Sources {
		s := newScan(ctx, library, source)
		if previous != nil && !s.reuse(previous[i], i, changes) {
			job.layers[i].Store(previous[i])
			continue
		}
		job.layers[i].Store(&layer{source: source, unlisted: true})
		running.Go(func() { s.run(&job.layers[i]) })
	}
	go func() {
		running.Wait()
		close(job.done)
	}()
	return job
}

// Done is closed when the load has ended.
func (j *Job) Done() <-chan struct{} { return j.done }

// Wait returns the final snapshot.
func (j *Job) Wait() *Snapshot {
	<-j.done
	return j.Snapshot()
}

// Snapshot merges what has been read so far. Sources still being read are marked Loading.
func (j *Job) Snapshot() *Snapshot {
	layers := make([]*layer, len(j.layers))
	for i := range layers {
		layers[i] = j.layers[i].Load()
	}
	return merge(j.library, layers)
}

// Change names what to read again: one child of a source, or all of it when Child is empty.
type Change struct {
	// Source is an index into Snapshot.Sources.
	Source int
	Child  string
}

// Reload lists the changed sources again, and reads only their changed and new children.
func (s *Snapshot) Reload(ctx context.Context, changes []Change) *Snapshot {
	library := s.Library()
	return start(ctx, &library, s.layers, changes).Wait()
}

// Reorder merges the same files under another order, with no I/O. The order
// holds indexes into Sources; a source that is left out is switched off.
func (s *Snapshot) Reorder(order []int) *Snapshot {
	layers := make([]*layer, len(order))
	for i, from := range order {
		layers[i] = s.layers[from]
	}
	return merge(s.library, layers)
}

// Library returns what the snapshot was loaded from, with the sources in its own order.
func (s *Snapshot) Library() Library {
	library := *s.library
	library.Sources = make([]Source, len(s.layers))
	for i, l := range s.layers {
		library.Sources[i] = l.source
	}
	return library
}
