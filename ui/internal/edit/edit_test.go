package edit

import (
	"io"
	"os"
	"runtime"
	"testing"

	"github.com/skillscope/skillscope/ui/internal/fixture"
)

func TestAPrivateFileIsPrivateThoughItWasThere(t *testing.T) {
	file := fixture.Dir(t, map[string]string{"sent.json": "a longer text"}) + "/sent.json"
	fixture.Must(t, SavePrivate(file, []byte("new")))
	info, err := os.Stat(file)
	fixture.Must(t, err)
	if info.Size() != 3 || info.Mode().Perm() != 0o600 && runtime.GOOS != "windows" {
		t.Errorf("%d bytes, %s", info.Size(), info.Mode())
	}
}

func TestNothingIsReplacedOrWrittenThroughALink(t *testing.T) {
	fixture.NeedsLinks(t)
	dir := fixture.Dir(t, map[string]string{"file": "mine", "far/.keep": ""})
	fixture.Must(t, os.Symlink("far", dir+"/near"))
	for _, change := range []Change{
		{Path: dir + "/file", IsNew: true, After: []byte("new")},
		{Path: dir + "/file", LinkTo: "far"},
		{Path: dir + "/file", Before: []byte("min"), After: []byte("new")},
		{Path: dir + "/near/deep/file", IsNew: true},
	} {
		if change.Apply() == nil {
			t.Errorf("%+v was made", change)
		}
	}
	if data, _ := os.ReadFile(dir + "/file"); string(data) != "mine" {
		t.Errorf("the file holds %q", data)
	}
}

func TestUndoGivesADeletedFileItsModeBack(t *testing.T) {
	file := t.TempDir() + "/settings.json"
	fixture.Must(t, os.WriteFile(file, []byte("{}"), 0o600))
	done, err := ApplyAll([]Change{{Path: file, Before: []byte("{}"), Deletes: true}})
	fixture.Must(t, err)
	fixture.Must(t, done.Undo())
	if info, err := os.Stat(file); err != nil || info.Mode().Perm() != 0o600 && runtime.GOOS != "windows" {
		t.Errorf("%v, %v", info, err)
	}
}

func TestAnAtomicChangeNeverShowsHalfAFile(t *testing.T) {
	fixture.SkipOnWindows(t, "a file that is open cannot be replaced there")
	dir := fixture.Dir(t, map[string]string{"settings.json": "old"})
	file := dir + "/settings.json"
	fixture.Must(t, os.Chmod(file, 0o640))
	reader, err := os.Open(file)
	fixture.Must(t, err)
	defer reader.Close()
	done, err := ApplyAll([]Change{{Path: file, Before: []byte("old"), After: []byte("new"), IsAtomic: true}})
	fixture.Must(t, err)
	early, _ := io.ReadAll(reader)
	now, _ := os.ReadFile(file)
	info, _ := os.Stat(file)
	if entries, _ := os.ReadDir(dir); string(early) != "old" || string(now) != "new" || info.Mode().Perm() != 0o640 || len(entries) != 1 {
		t.Errorf("an early reader has %q, and the file %q with mode %v, in %v", early, now, info.Mode(), entries)
	}
	fixture.Must(t, done.Undo())
	if err := (Change{Path: file, Before: []byte("new"), After: []byte("newer"), IsAtomic: true}).Apply(); err == nil {
		t.Error("a file that had changed was replaced")
	}
}
