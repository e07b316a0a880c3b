package watch

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/fsnotify/fsnotify"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/backend"
	"github.com/skillscope/skillscope/ui/internal/fixture"
)

// These tests hand events to the tree themselves, and set the times of the files, so that none of them waits.
var (
	readAt  = time.Date(2020, 1, 2, 0, 0, 0, 0, time.UTC)
	longAgo = readAt.AddDate(0, 0, -1)
)

func layOut(t *testing.T, files string, links map[string]string) string {
	top := fixture.Dir(t, nil)
	for name := range strings.FieldsSeq(files) {
		fixture.Write(t, top, map[string]string{name: fixture.Skill("a", "x")})
	}
	for name, target := range links {
		fixture.Must(t, os.Symlink(strings.ReplaceAll(target, "$TOP", top), top+"/"+name))
	}
	fixture.Must(t, filepath.WalkDir(top, func(path string, entry fs.DirEntry, err error) error {
		if entry.Type()&fs.ModeSymlink != 0 {
			return err
		}
		return os.Chtimes(path, longAgo, longAgo)
	}))
	return top
}

func load(t *testing.T, top string, sources ...string) *loader.Snapshot {
	agent, err := loader.ParseAgent("opencode") // it looks at any depth
	fixture.Must(t, err)
	files, err := backend.Disk(top)
	fixture.Must(t, err)
	library := loader.Library{Agent: agent, Backend: backend.Mounts(files, backend.Mount{Prefix: "/memory/", Backend: backend.NewMemory(map[string]string{"/x/m/SKILL.md": ""})})}
	for _, path := range sources {
		library.Sources = append(library.Sources, loader.Source{Path: path})
	}
	return loader.Load(t.Context(), library)
}

func follow(t *testing.T, s *Sources, snapshot *loader.Snapshot, changes ...loader.Change) string {
	missed, err := s.Follow(t.Context(), snapshot, changes, readAt)
	fixture.Must(t, err)
	return fmt.Sprint(missed)
}

func newSources(t *testing.T) *Sources {
	s, err := NewSources(t.Context())
	fixture.Must(t, err)
	return s
}

func watched(tree *tree, top string) string {
	var below []string
	for _, path := range slices.Sorted(maps.Keys(tree.folders)) {
		if rest, isBelow := strings.CutPrefix(path, top+"/"); isBelow {
			below = append(below, rest)
		}
	}
	return strings.Join(below, " ")
}

func changesOf(tree *tree, op fsnotify.Op, path string) string {
	var found changeSet
	tree.interpret([]fsnotify.Event{{Name: path, Op: op}}, false, &found)
	return fmt.Sprint(found.list)
}

func TestWhichChildAnEventIsAbout(t *testing.T) {
	top := layOut(t, "lib/a/SKILL.md lib/a/docs/x lib/group/deep/SKILL.md lib/.git/x lib/f/x lib/file real/b/SKILL.md real/c/x texts/f.md", map[string]string{
		"lib/b": "../real/./b", "lib/c": "$TOP/real/c", "lib/f/SKILL.md": "../../texts/f.md", "lib/loop": "loop",
	})
	s := newSources(t)
	follow(t, s, load(t, top, "/memory/", "lib", "gone/lib"))
	fixture.Equal(t, "folders", watched(s.tree, top), "lib lib/a lib/f lib/group lib/group/deep real real/b real/c texts")
	for path, want := range map[string]string{
		"lib/new": "[{1 new}]", "lib/a/SKILL.md": "[{1 a}]", "lib/a/docs/x": "[]", "lib/group/deep/SKILL.md": "[{1 group}]", "lib/group/deep/x": "[]",
		"real/b/SKILL.md": "[{1 b}]", "real/c/SKILL.md": "[{1 c}]", "real/other": "[]", "texts/f.md": "[{1 f}]", "gone": "[{2 }]", "lib": "[]",
	} {
		fixture.Equal(t, "a write to "+path, changesOf(s.tree, fsnotify.Write, top+"/"+path), want)
	}
	fixture.Equal(t, "a folder on the way is renamed", changesOf(s.tree, fsnotify.Rename, top+"/texts"), "[{1 f}]")
	var found changeSet
	s.tree.interpret(nil, true, &found)
	fixture.Equal(t, "lost events cover each source on disk", found.covers(loader.Change{Source: 1}) && found.covers(loader.Change{Source: 2}), true)
}

func TestAChangedChildIsWatchedDeeperUntilTheNextLoad(t *testing.T) {
	top := layOut(t, "lib/a/1/2/3/4/x lib/a/.git/x lib/a/node_modules/x lib/b/deep/SKILL.md lib/.git/x lib/file", nil)
	s, snapshot := newSources(t), load(t, top, "lib", "/memory/")
	const usual = "lib lib/a lib/b lib/b/deep"
	follow(t, s, snapshot)
	follow(t, s, snapshot, loader.Change{Child: "a"}, loader.Change{Child: ".git"}, loader.Change{Child: "file"}, loader.Change{Child: "gone"}, loader.Change{Source: 1, Child: "x"})
	fixture.Equal(t, "after the change", watched(s.tree, top), "lib lib/a lib/a/1 lib/a/1/2 lib/a/1/2/3 lib/b lib/b/deep")
	fixture.Equal(t, "interests in the source", len(s.tree.folders[top+"/lib"].interests), 1)
	fixture.Equal(t, "interests in another child", len(s.tree.folders[top+"/lib/b/deep"].interests), 1)
	follow(t, s, snapshot, loader.Change{})
	fixture.Equal(t, "after the whole source", watched(s.tree, top), usual)

	for i := range foldersInChild {
		fixture.Write(t, top, map[string]string{fmt.Sprint("lib/c/", i, "/x"): ""})
	}
	follow(t, s, snapshot, loader.Change{Child: "c"})
	fixture.Equal(t, "folders of a wide child", strings.Count(watched(s.tree, top), "lib/c"), foldersInChild)
}

func TestAWriteBeforeTheWatchIsFoundByItsTime(t *testing.T) {
	for written, want := range map[time.Time]string{
		readAt.Add(-fineLag): "[]", readAt.Add(-fineLag + time.Millisecond): "[{0 a}]",
		readAt.Add(-coarseLag): "[]", readAt.Add(-time.Second): "[{0 a}]", time.Now().AddDate(1, 0, 0): "[]",
	} {
		top := layOut(t, "lib/a/SKILL.md", nil)
		fixture.Must(t, os.Chtimes(top+"/lib/a/SKILL.md", written, written))
		s, snapshot := newSources(t), load(t, top, "lib")
		fixture.Equal(t, fmt.Sprint("written at ", written), follow(t, s, snapshot), want)
		fixture.Equal(t, "once it is watched", follow(t, s, snapshot), "[]")
	}
}

func TestASourceThatCameOrWentSinceTheLoadIsMissed(t *testing.T) {
	top := layOut(t, "one/x same/x", nil)
	snapshot := load(t, top, "one", "two", "same", "never")
	fixture.Must(t, os.Rename(top+"/one", top+"/two"))
	s := newSources(t)
	fixture.Equal(t, "at first", follow(t, s, snapshot), "[{0 } {1 }]")
	fixture.Equal(t, "later", follow(t, s, snapshot), "[]")
}

func TestWhichEventsChangeAPath(t *testing.T) {
	top := layOut(t, "dir/x place/x .git/x file", nil)
	w, err := NewPaths(t.Context())
	fixture.Must(t, err)
	missed, err := w.Follow([]string{top + "/dir", top + "/.git", top + "/file"}, []string{top + "/place"}, readAt)
	fixture.Must(t, err)
	fixture.Equal(t, "missed", missed, false)
	for _, c := range []struct {
		op      fsnotify.Op
		path    string
		changes bool
	}{
		{fsnotify.Write, "file", true}, {fsnotify.Write, "dir/x", false}, {fsnotify.Create, "dir/y", true}, {fsnotify.Create, "other", false},
		{fsnotify.Create, ".git/y", false}, {fsnotify.Create, "place/y", false}, {fsnotify.Remove, "place", true},
	} {
		fixture.Equal(t, fmt.Sprint(c.op, " ", c.path), changesOf(w.tree, c.op, top+"/"+c.path) != "[]", c.changes)
	}
}

func TestTooManyChangesStandForTheWholeSource(t *testing.T) {
	var set changeSet
	for i := range mostChanges + 9 {
		set.add(loader.Change{Child: fmt.Sprint(i)})
		set.add(loader.Change{Child: "0"})
		if i == mostChanges-1 {
			fixture.Equal(t, "changes at the limit", len(set.list), mostChanges)
		}
	}
	fixture.Equal(t, "the last changes", set.list[mostChanges:], []loader.Change{{Child: fmt.Sprint(mostChanges)}, {}})

	q := &queue{ready: make(chan struct{}, 1)}
	for extra, want := range []bool{false, true} {
		for range mostEvents + extra {
			q.put(fsnotify.Event{}, false)
		}
		events, lost := q.take()
		fixture.Equal(t, "events, and whether some are lost", fmt.Sprint(len(events), lost), fmt.Sprint(mostEvents, want))
	}
}

func TestAFolderCostsADescriptorMoreThanItsEntries(t *testing.T) {
	dir := &folder{path: fixture.Dir(t, map[string]string{"1": "", "2": ""})}
	for left, want := range map[int]bool{2: false, 3: true} {
		fixture.Equal(t, fmt.Sprint("with ", left, " left"), (&tree{costsDescriptors: true, descriptors: left}).afford(dir), want)
	}
}
