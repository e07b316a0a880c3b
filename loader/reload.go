package loader

import (
	"context"
	"iter"
	"slices"

	"github.com/skillscope/skillscope/loader/internal/storage"
)

// Change names what to read again: one child of a source, or all of it when Child is empty.
type Change struct {
	// Source is an index into Snapshot.Sources.
	Source int
	Child  string
}

// Reload lists the changed sources again, and reads only their changed and new children.
// What an earlier load failed to read is tried again too.
func (s *Snapshot) Reload(ctx context.Context, changes []Change) *Snapshot {
	return s.ReloadFrom(ctx, s.library.Backend, changes)
}

// ReloadFrom is Reload through another backend, which has the same paths and differs only by the changes.
func (s *Snapshot) ReloadFrom(ctx context.Context, files Backend, changes []Change) *Snapshot {
	library := s.Library()
	library.Backend = files
	return start(ctx, &library, s.layers, changes).Wait()
}

// Folders yields the folders below the sources in which the agent looked,
// each with the change to reload when something in it changes.
func (s *Snapshot) Folders() iter.Seq2[Change, string] {
	return func(yield func(Change, string) bool) {
		for source, l := range s.layers {
			for i := range l.slots {
				child := l.slots[i].entry
				change := Change{Source: source, Child: child.Name}
				if child.IsDir && !yield(change, storage.Join(l.dir.Path, child.Name)) {
					return
				}
				for _, folder := range l.slots[i].folders() {
					if !yield(change, folder) {
						return
					}
				}
			}
		}
	}
}

func changedChildren(changes []Change, source int) (children []string) {
	for _, change := range changes {
		if change.Source == source {
			children = append(children, change.Child)
		}
	}
	return children
}

// reuse marks the children of the previous load that have not changed, so that takeOver can keep them. It reports
// whether the source must be scanned again.
func (s *scan) reuse(previous *layer, changed []string) bool {
	if changed == nil && previous.isWhole() {
		return false
	}
	if slices.Contains(changed, "") {
		return true
	}
	s.previous = previous
	s.unchanged = make(map[string]*slot, len(previous.slots))
	for i := range previous.slots {
		s.unchanged[previous.slots[i].entry.Name] = &previous.slots[i]
	}
	for _, child := range changed {
		delete(s.unchanged, child)
	}
	return true
}

// takeOver copies the results for unchanged children from the previous load. It copies nothing if the source now
// resolves to another folder, or if a SKILL.md of its own has started or stopped hiding its children.
func (s *scan) takeOver() {
	if s.previous == nil || s.previous.alone != s.layer.alone || s.previous.dir.Real != s.layer.dir.Real {
		return
	}
	for i := range s.layer.slots {
		now := &s.layer.slots[i]
		if before := s.unchanged[now.entry.Name]; before != nil && sameEntry(before.entry, now.entry) {
			now.read.Store(before.read.Load())
		}
	}
}

func sameEntry(a, b storage.Entry) bool {
	if a.Link == nil || b.Link == nil {
		return a == b
	}
	return a.IsDir == b.IsDir && a.Link.Target == b.Link.Target && a.Link.Err == nil && b.Link.Err == nil
}
