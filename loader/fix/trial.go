package fix

import (
	"cmp"
	"context"
	"path"
	"strings"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/rules"
)

// trial is a set-up with the repairs laid over its files.
type trial struct {
	Setup
	files *overlay
	// now is the set-up loaded through those files, and results has its copies by path.
	now     *loader.Snapshot
	results map[string]*loader.Copy
	// copies has the original ones by file, since links may lead to a file in several ways.
	copies map[string][]*loader.Copy
}

func newTrial(setup Setup) *trial {
	t := &trial{Setup: setup, now: setup.Snapshot, copies: map[string][]*loader.Copy{}}
	t.files = &overlay{Backend: t.now.Library().Backend, byPath: map[string]*Repair{}, moved: map[string]bool{}}
	for i := range t.now.Copies {
		c := &t.now.Copies[i]
		file := t.fileOf(c)
		t.copies[file] = append(t.copies[file], c)
	}
	return t
}

// fileOf names a file in the same way under every set-up, whatever its root.
func (t *trial) fileOf(c *loader.Copy) string {
	return cmp.Or(t.files.Locate(c.RealPath()).Host, c.RealPath())
}

// apply loads the set-up again with these repairs as they now stand.
func (t *trial) apply(ctx context.Context, repairs []*Repair) {
	var changes []loader.Change
	for _, repair := range repairs {
		for _, c := range t.copies[repair.file] {
			delete(t.files.byPath, path.Clean(c.Path))
			delete(t.files.byPath, path.Join(c.Dir(), skillFile))
			delete(t.files.moved, path.Clean(c.Path))
			if repair.Mended != nil {
				t.files.byPath[path.Clean(repair.pathOf(c))] = repair
			}
			if repair.pathOf(c) != c.Path {
				t.files.moved[path.Clean(c.Path)] = true
			}
			child, _, _ := strings.Cut(c.Relative, "/")
			changes = append(changes, loader.Change{Source: c.Source, Child: child})
		}
	}
	if changes != nil {
		t.now, t.results = t.now.ReloadFrom(ctx, t.files, changes), nil
	}
}

// pathOf is the path of a copy of the file once the repair is made. The repair may be nil.
func (r *Repair) pathOf(c *loader.Copy) string {
	if r == nil || r.NewName == "" {
		return c.Path
	}
	return path.Join(c.Dir(), r.NewName)
}

// resultOf is what has become of an original copy, or nil if the agent no longer finds it.
func (t *trial) resultOf(was *loader.Copy, repair *Repair) *loader.Copy {
	if t.results == nil {
		t.results = make(map[string]*loader.Copy, len(t.now.Copies))
		for i := range t.now.Copies {
			t.results[path.Clean(t.now.Copies[i].Path)] = &t.now.Copies[i]
		}
	}
	return t.results[path.Clean(repair.pathOf(was))]
}

// steps lists the fixes that the set-up wants as things now stand.
// The mistakes in one file's YAML form one step, since a half-mended entry cannot be read.
func (t *trial) steps() (steps []step) {
	for d := range t.now.Diagnostics() {
		if d.Copy == nil || d.Path != d.Copy.Path || d.Edits == nil && !IsRename(d) || t.Wanted == nil || !t.Wanted(d) {
			continue
		}
		if last := len(steps) - 1; last >= 0 && steps[last].goesOnWith(d) {
			steps[last] = append(steps[last], d)
		} else {
			steps = append(steps, step{d})
		}
	}
	return steps
}

func (s step) goesOnWith(d loader.Diagnostic) bool {
	last := s[len(s)-1]
	return d.Rule == rules.InvalidYAML && last.Rule == d.Rule && last.Copy == d.Copy &&
		last.Edits[len(last.Edits)-1].End < d.Edits[0].Start
}

// refusal returns why the file may not be written, or nil. Links may give a file several paths. One writable path is
// enough, and the repair then uses that path.
func (t *trial) refusal(repair *Repair, d loader.Diagnostic) (first error) {
	if t.Refuse == nil {
		return nil
	}
	for _, d.Copy = range t.copies[repair.file] {
		err := t.Refuse(d)
		if err == nil {
			if t.copies[repair.file][0] == repair.Copy {
				repair.Copy = d.Copy
			}
			return nil
		}
		first = cmp.Or(first, err)
	}
	return first
}
