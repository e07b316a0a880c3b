package loader

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
)

// remoteRequests is how many reads of one remote source are in flight.
const remoteRequests = 64

// layer is one source as read, before any merging. Its slots fill in while it loads.
type layer struct {
	source   Source
	unlisted bool
	// dir is the source as listed, without its entries.
	dir   Dir
	slots []slot
	// ownFile is a SKILL.md directly in the source. It is alone if it hides the other children.
	ownFile *Entry
	alone   bool
	// problem is a failure to list the source, and warning the agent's own words for it.
	problem, warning string
	missing          bool
	findings         []Finding
	// failure is the first sign that our own access failed.
	failure atomic.Pointer[error]
}

// slot is one child of a source, in the agent's order.
type slot struct {
	entry Entry
	// skills is nil until the child has been read.
	skills atomic.Pointer[[]*Skill]
}

// scan reads one source.
type scan struct {
	ctx      context.Context
	cancel   context.CancelFunc
	backend  Backend
	agent    *Agent
	lint     bool
	source   Source
	location Location
	layer    *layer
	// unchanged holds the results of an earlier scan, by child.
	unchanged map[string]*slot
	wasAlone  bool
}

func newScan(ctx context.Context, library *Library, source Source) *scan {
	return &scan{ctx: ctx, backend: library.Backend, agent: &library.Agent, lint: !library.VerdictsOnly,
		source: source, location: Locate(library.Backend, source.Path)}
}

// reuse takes over what the changes leave alone, and reports whether they touch this source at all.
func (s *scan) reuse(previous *layer, index int, changes []Change) (touched bool) {
	if !slices.ContainsFunc(changes, func(c Change) bool { return c.Source == index }) {
		return false
	}
	if slices.Contains(changes, Change{Source: index}) {
		return true
	}
	s.unchanged, s.wasAlone = make(map[string]*slot, len(previous.slots)), previous.alone
	for i := range previous.slots {
		s.unchanged[previous.slots[i].entry.Name] = &previous.slots[i]
	}
	for _, change := range changes {
		if change.Source == index {
			delete(s.unchanged, change.Child)
		}
	}
	return true
}

func (s *scan) run(publish *atomic.Pointer[layer]) {
	s.layer = &layer{source: s.source}
	s.ctx, s.cancel = context.WithCancel(s.ctx)
	defer s.cancel()
	defer s.contain(publish)
	dir, err := s.backend.List(s.ctx, s.source.Path)
	if err != nil {
		s.explainSource(err)
		publish.Store(s.layer)
		return
	}
	s.layer.dir = Dir{Path: dir.Path, Real: cmp.Or(dir.Real, dir.Path)}
	s.explainLoops(dir.Entries)
	s.arrange(dir.Entries)
	publish.Store(s.layer)
	s.visitAll()
}

// arrange makes a slot for each child that may hold a skill, in the agent's order.
func (s *scan) arrange(entries []Entry) {
	type keyed struct {
		key   string
		entry *Entry
	}
	if at := slices.IndexFunc(entries, s.isOwnFile); at >= 0 {
		s.layer.ownFile = new(entries[at])
	}
	alone := s.agent.ownFile == ownFileAlone && s.layer.ownFile != nil
	children := make([]keyed, 0, len(entries))
	for i, entry := range entries {
		if (entry.IsDir || entry.Link != nil || s.isOwnFile(entry) || s.lint && isMarkdown(entry.Name)) && (!alone || s.lint || s.isOwnFile(entry)) {
			children = append(children, keyed{s.child(s.top(), entry).shown + "/", &entries[i]})
		}
	}
	compare := s.agent.compare()
	slices.SortFunc(children, func(a, b keyed) int {
		if order := compare(a.key, b.key); order != 0 {
			return order
		}
		return strings.Compare(a.entry.Name, b.entry.Name)
	})
	s.layer.slots, s.layer.alone = make([]slot, len(children)), alone
	for i, child := range children {
		s.layer.slots[i].entry = *child.entry
		if earlier := s.unchanged[child.entry.Name]; earlier != nil && s.wasAlone == alone {
			s.layer.slots[i].skills.Store(earlier.skills.Load())
		}
	}
}

func (s *scan) isOwnFile(entry Entry) bool {
	return !entry.IsDir && slices.Contains(s.agent.fileNames, entry.Name)
}

func isMarkdown(name string) bool { return strings.EqualFold(path.Ext(name), ".md") }

func (s *scan) visitAll() {
	workers := runtime.GOMAXPROCS(0)
	if s.location.Remote {
		workers = remoteRequests
	}
	var next atomic.Int64
	var running sync.WaitGroup
	slots := s.layer.slots
	for range min(workers, len(slots)) {
		running.Go(func() {
			defer s.contain(nil)
			v := visitor{scan: s}
			for i := next.Add(1) - 1; i < int64(len(slots)); i = next.Add(1) - 1 {
				if slots[i].skills.Load() != nil {
					continue
				}
				if err := s.ctx.Err(); err != nil {
					s.fail(context.Cause(s.ctx))
					return
				}
				slots[i].skills.Store(new(v.visit(slots[i].entry)))
			}
		})
	}
	running.Wait()
}

// fail gives up on the source: what has been read stays, marked as incomplete.
func (s *scan) fail(err error) {
	s.layer.failure.CompareAndSwap(nil, &err)
	s.cancel()
}

// contain turns a panic, perhaps a backend's, into a failure of this source. The caller could not recover it from our goroutine.
func (s *scan) contain(publish *atomic.Pointer[layer]) {
	if cause := recover(); cause != nil {
		s.fail(fmt.Errorf("internal error: %v", cause))
		if publish != nil {
			publish.Store(s.layer)
		}
	}
}

// place is a file or folder by its three paths.
type place struct {
	// shown is how the agent prints it, relative is from the source, and real has every link resolved.
	shown, relative, real string
}

func (s *scan) top() place {
	dir := s.layer.dir
	top := place{shown: dir.Path, real: dir.Real}
	switch s.agent.paths {
	case asTyped:
		top.shown = s.source.Path
	case cleaned:
		if top.shown = path.Clean(dir.Path); s.location.RealPaths {
			top.shown = path.Clean(filepath.ToSlash(s.location.Host))
		}
	case resolved:
		top.shown = dir.Real
	}
	return top
}

func (s *scan) child(of place, entry Entry) place {
	p := place{shown: join(of.shown, entry.Name), relative: entry.Name}
	if of.relative != "" {
		p.relative = of.relative + "/" + entry.Name
	}
	if p.real = p.shown; of.real != of.shown {
		p.real = join(of.real, entry.Name)
	}
	if entry.Link != nil && entry.Link.Err == nil {
		p.real = entry.Link.Target
		if entry.IsDir && (s.agent.paths == resolved || s.agent.paths == asListed && !s.location.RealPaths) {
			p.shown = p.real
		}
	}
	return p
}
