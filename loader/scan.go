package loader

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"

	"github.com/skillscope/skillscope/loader/internal/judge"
	"github.com/skillscope/skillscope/loader/internal/lint"
	"github.com/skillscope/skillscope/loader/internal/storage"
	"github.com/skillscope/skillscope/loader/internal/walk"
)

// remoteRequests is how many reads of one remote source are in flight.
const remoteRequests = 64

// layer is one source as read, before any merging. Its slots fill in while it loads.
type layer struct {
	source   Source
	unlisted bool
	// dir is the source as listed, without its entries.
	dir   storage.Dir
	slots []slot
	// ownFile is a SKILL.md directly in the source. It is alone if it hides the other children.
	ownFile *storage.Entry
	alone   bool
	// problem is a failure to list the source, and warning the agent's own words for it.
	problem, warning string
	missing          bool
	diagnostics      []lint.Diagnostic
	// failure is the first sign that our own access failed.
	failure atomic.Pointer[error]
}

func (l *layer) isWhole() bool {
	for i := range l.slots {
		if l.slots[i].read.Load() == nil {
			return false
		}
	}
	return !l.unlisted && l.failure.Load() == nil
}

// slot is one child of a source, in the agent's order.
type slot struct {
	entry storage.Entry
	// read is nil until the whole of the child has been read.
	read atomic.Pointer[child]
}

type child struct {
	skills []*Skill
	// folders are those below it that the agent looks in.
	folders []string
	// gaps are the findings about what should be there, and is no skill's file.
	gaps []lint.Diagnostic
}

func (s *slot) folders() []string {
	if read := s.read.Load(); read != nil {
		return read.folders
	}
	return nil
}

// scan reads one source.
type scan struct {
	library *Library
	source  walk.Source
	layer   *layer
	walk    *walk.Walk
	// publish is where the layer is shown, once its slots are there.
	publish *atomic.Pointer[layer]
	ctx     context.Context
	cancel  context.CancelFunc
	// previous is the result of an earlier scan, and unchanged its slots that may be kept, by child.
	previous  *layer
	unchanged map[string]*slot
}

func newScan(library *Library, source Source, publish *atomic.Pointer[layer]) *scan {
	return &scan{
		library: library,
		publish: publish,
		layer:   &layer{source: source},
		source: walk.Source{
			Store: backendStore{library.Backend}, Path: source.Path,
			Search: library.behaviour().Search(source), Thorough: !library.VerdictsOnly,
		},
	}
}

// list reports whether there are children to visit. Listings are those that other scans have made, by path.
func (s *scan) list(listings map[string]storage.Dir) bool {
	defer s.failOnPanic()
	dir, known := listings[s.source.Path]
	if !known {
		var err error
		dir, err = s.source.Store.List(s.ctx, s.source.Path)
		if err != nil {
			s.explainUnlisted(s.ctx, err)
			return false
		}
		listings[s.source.Path] = dir
	}
	s.begin(dir)
	s.explainLoops(dir)
	return true
}

// begin makes a slot for each child that may hold a skill.
func (s *scan) begin(dir storage.Dir) {
	w := s.source.Begin(dir)
	s.walk = w
	l := s.layer
	l.dir = storage.Dir{Path: dir.Path, Real: cmp.Or(dir.Real, dir.Path)}
	l.ownFile, l.alone = w.OwnFile, w.Alone
	l.slots = make([]slot, len(w.Children))
	for i, entry := range w.Children {
		l.slots[i].entry = entry
	}
	s.takeOver()
}

// reader fills a scan's slots, on one goroutine.
type reader struct {
	*scan
	visitor *walk.Visitor
	skills  []*Skill
}

func (r *reader) start(s *scan, memory *walk.Memory) {
	behaviour, source := s.library.behaviour(), s.layer.source
	rules := func(reading *judge.Reading) { behaviour.Judge(source, reading) }
	r.scan = s
	placed := s.library.place(source)
	r.visitor = s.walk.Visitor(s.ctx, memory, func(found *walk.File) string {
		skill := newSkill(found, rules, s.library, placed)
		r.skills = append(r.skills, skill)
		return skill.Name
	})
}

func (r *reader) read(index int) {
	defer r.failOnPanic()
	slot := &r.layer.slots[index]
	if slot.read.Load() != nil {
		return
	}
	if r.ctx.Err() != nil {
		r.fail(context.Cause(r.ctx))
		return
	}
	r.skills = nil
	folders, err := r.visitor.Visit(slot.entry)
	if err != nil {
		r.fail(err)
		return
	}
	slices.Sort(folders)
	read := &child{skills: r.skills, folders: slices.Compact(folders)}
	for _, gap := range r.visitor.Gaps {
		read.gaps = append(read.gaps, lint.Gap(gap))
	}
	slot.read.Store(read)
}

// fail marks the source as incomplete. It also cancels the scan, unless the error concerns only one file. Skills that
// were already read are kept.
func (s *scan) fail(err error) {
	s.layer.failure.CompareAndSwap(nil, &err)
	if !errors.Is(err, storage.ErrDamaged) {
		s.cancel()
	}
}

// failOnPanic is deferred, since the caller could not recover a panic, perhaps a backend's, from our goroutine.
func (s *scan) failOnPanic() {
	if cause := recover(); cause != nil {
		s.fail(fmt.Errorf("internal error: %v", cause))
	}
}
