package watch

import (
	"errors"
	"sync"
	"time"

	"github.com/fsnotify/fsnotify"

	"github.com/skillscope/skillscope/loader"
)

const (
	// An editor's save is several events. They are gathered until quiet, but not for ever.
	quiet       = 40 * time.Millisecond
	longestWait = 200 * time.Millisecond
	// Past this many changed children, reading the whole source is simpler.
	mostChanges = 500
	// Past this many unread events, they count as lost.
	mostEvents = 1 << 16
)

// queue takes events as soon as they come. Adding or removing a watch can block until the last one is taken.
type queue struct {
	// ready has a value when there is something to take, and is closed with the watcher.
	ready chan struct{}

	mutex  sync.Mutex
	events []fsnotify.Event
	lost   bool
}

func newQueue(system *fsnotify.Watcher) *queue {
	q := &queue{ready: make(chan struct{}, 1)}
	go q.fill(system)
	return q
}

func (q *queue) fill(system *fsnotify.Watcher) {
	defer close(q.ready)
	for {
		select {
		case event, open := <-system.Events:
			if !open {
				return
			}
			q.put(event, false)
		case err, open := <-system.Errors:
			if !open {
				return
			}
			q.put(fsnotify.Event{}, errors.Is(err, fsnotify.ErrEventOverflow))
		}
	}
}

func (q *queue) put(event fsnotify.Event, lost bool) {
	q.mutex.Lock()
	defer q.mutex.Unlock()
	q.lost = q.lost || lost || len(q.events) == mostEvents
	if !q.lost {
		q.events = append(q.events, event)
	}
	select {
	case q.ready <- struct{}{}:
	default:
	}
}

func (q *queue) take() (events []fsnotify.Event, lost bool) {
	q.mutex.Lock()
	defer q.mutex.Unlock()
	events, lost = q.events, q.lost
	q.events, q.lost = nil, false
	return events, lost
}

// next waits for a burst of changes to end. It returns none once the watcher is closed.
func (t *tree) next() []loader.Change {
	var found changeSet
	var settled, overdue <-chan time.Time
	for {
		select {
		case _, open := <-t.events.ready:
			if !open {
				return nil
			}
		case <-settled:
			return found.list
		case <-overdue:
			return found.list
		}
		before := found.added
		events, lost := t.events.take()
		t.interpret(events, lost, &found)
		if found.added == before {
			continue
		}
		settled = time.After(quiet)
		if overdue == nil {
			overdue = time.After(longestWait)
		}
	}
}

// changeSet lists each change once, in the order that they came.
type changeSet struct {
	list []loader.Change
	has  map[loader.Change]bool
	// added counts the repeats too.
	added int
}

func (s *changeSet) add(change loader.Change) {
	s.added++
	if len(s.list) > mostChanges {
		change.Child = ""
	}
	if s.covers(change) {
		return
	}
	if s.has == nil {
		s.has = map[loader.Change]bool{}
	}
	s.has[change] = true
	s.list = append(s.list, change)
}

// covers reports whether the set has a change, or all of its source.
func (s *changeSet) covers(change loader.Change) bool {
	return s.has[change] || s.has[loader.Change{Source: change.Source}]
}
