package ui

import (
	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/ui/internal/term/search"
)

// selection is the names that the user has marked. It goes by the number of a row and not by its name, so that one
// key can mark a whole library within a frame.
type selection struct {
	index    *search.Index
	isMarked []bool
	count    int
	// awaited are the marked names that a library which is still being read does not have yet.
	awaited map[string]bool
}

func (s *selection) has(row *search.Row) bool { return s.count > 0 && s.isMarked[row.Number] }

func (s *selection) set(row *search.Row, isMarked bool) {
	switch was := s.isMarked[row.Number]; {
	case isMarked && !was:
		s.count++
	case was && !isMarked:
		s.count--
	}
	s.isMarked[row.Number] = isMarked
}

// groups are those of the marked names, in alphabetical order.
func (s *selection) groups() (marked []*loader.Group) {
	for i := 0; len(marked) < s.count; i++ {
		if row := &s.index.Rows[i]; s.has(row) {
			marked = append(marked, row.Group)
		}
	}
	return marked
}

func (s *selection) clear() {
	clear(s.isMarked)
	s.count, s.awaited = 0, nil
}

// moveTo marks the same names in another reading of the library.
func (s *selection) moveTo(index *search.Index, isComplete bool) {
	if index == s.index {
		return
	}
	names := s.awaited
	if names == nil {
		names = make(map[string]bool, s.count)
	}
	for _, group := range s.groups() {
		names[group.Name] = true
	}
	*s = selection{index: index, isMarked: make([]bool, len(index.Rows))}
	for i := 0; len(names) > 0 && i < len(index.Rows); i++ {
		if row := &index.Rows[i]; names[row.Name] {
			s.set(row, true)
			delete(names, row.Name)
		}
	}
	if !isComplete {
		s.awaited = names
	}
}
