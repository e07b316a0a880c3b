package loader

import (
	"context"
	"runtime"
	"sync"
	"sync/atomic"

	"github.com/skillscope/skillscope/loader/internal/storage"
	"github.com/skillscope/skillscope/loader/internal/walk"
)

// LoadAll loads the same backend for several agents, and reads each file of a source that they share once.
// The libraries must have one Backend. The snapshots are in their order.
func LoadAll(ctx context.Context, libraries ...Library) []*Snapshot {
	jobs := make([]*Job, len(libraries))
	byFolder := map[Location][]*scan{}
	for i, library := range libraries {
		library.settle()
		jobs[i] = newJob(&library)
		for at, source := range library.Sources {
			folder := Locate(library.Backend, storage.Clean(source.Path))
			if folder.Host == "" {
				folder.Host = storage.Clean(source.Path)
			}
			// The folders that agents find by themselves are often links to each other. Scan them all as one group, so
			// that a file that they share is read only once.
			if source.Role != nil {
				folder = Location{}
			}
			byFolder[folder] = append(byFolder[folder], newScan(&library, source, &jobs[i].layers[at]))
		}
	}
	var running sync.WaitGroup
	for _, scans := range byFolder {
		running.Go(func() { runTogether(ctx, scans) })
	}
	running.Wait()
	snapshots := make([]*Snapshot, len(jobs))
	for i, job := range jobs {
		running.Go(func() { snapshots[i] = job.Snapshot() })
	}
	running.Wait()
	return snapshots
}

// task is one scan's slot for a child of the source.
type task struct{ scan, slot int }

// runTogether reads one folder for the scans, a child at a time.
func runTogether(ctx context.Context, scans []*scan) {
	var open []*scan
	listings := map[string]storage.Dir{}
	for _, s := range scans {
		s.ctx, s.cancel = context.WithCancel(ctx)
		defer s.cancel()
		if s.list(listings) {
			open = append(open, s)
		}
		s.publish.Store(s.layer)
	}
	if open != nil {
		visitAll(open)
	}
}

func visitAll(scans []*scan) {
	children := tasksByChild(scans)
	workers := runtime.GOMAXPROCS(0)
	if source := scans[0].source; source.Store.Locate(source.Path).Remote {
		workers = remoteRequests
	}
	var next atomic.Int64
	var running sync.WaitGroup
	for range min(workers, len(children)) {
		running.Go(func() {
			var memory *walk.Memory
			if len(scans) > 1 {
				memory = walk.NewMemory()
			}
			readers := make([]reader, len(scans))
			for i, s := range scans {
				readers[i].start(s, memory)
			}
			for i := next.Add(1) - 1; i < int64(len(children)); i = next.Add(1) - 1 {
				for _, t := range children[i] {
					readers[t.scan].read(t.slot)
				}
				memory.Forget()
			}
		})
	}
	running.Wait()
}

func tasksByChild(scans []*scan) [][]task {
	first := scans[0].layer.slots
	children, tasks := make([][]task, len(first)), make([]task, len(first)*len(scans))
	for slot := range first {
		at := slot * len(scans)
		children[slot] = append(tasks[at:at:at+len(scans)], task{slot: slot})
	}
	if len(scans) == 1 {
		return children
	}
	places := make(map[string]int, len(first))
	for slot := range first {
		places[first[slot].entry.Name] = slot
	}
	for i := 1; i < len(scans); i++ {
		for slot := range scans[i].layer.slots {
			name := scans[i].layer.slots[slot].entry.Name
			if _, known := places[name]; !known {
				places[name], children = len(children), append(children, nil)
			}
			children[places[name]] = append(children[places[name]], task{i, slot})
		}
	}
	return children
}
