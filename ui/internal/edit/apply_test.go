package edit

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/skillscope/skillscope/ui/internal/fixture"
)

// contents lists all below a folder: each file with its text, each link with its target, and each folder.
func contents(t *testing.T, dir string) string {
	var all []string
	fixture.Must(t, filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		name := strings.TrimPrefix(path, dir+"/")
		data, _ := os.ReadFile(path)
		switch target, _ := os.Readlink(path); {
		case target != "":
			all = append(all, name+"->"+target)
		case !entry.IsDir():
			all = append(all, name+"="+string(data))
		case path != dir:
			all = append(all, name+"/")
		}
		return err
	}))
	return strings.Join(all, " ")
}

func TestEachKindOfChangeIsMadeAndUndone(t *testing.T) {
	const start = "a=old b=other l->a"
	old, changed := []byte("old"), "it has changed since it was read"
	for _, c := range []struct {
		Change
		want, refusal string
	}{
		{Change{Path: "a", Before: old, After: []byte("longer")}, "a=longer b=other l->a", ""},
		{Change{Path: "a", Before: old, After: []byte("n")}, "a=n b=other l->a", ""},
		{Change{Path: "a", Before: old, After: []byte("new"), IsAtomic: true}, "a=new b=other l->a", ""},
		{Change{Path: "a", Before: old, After: old, NewName: "d/e/c"}, "b=other d/ d/e/ d/e/c=old l->a", ""},
		{Change{Path: "d/c", IsNew: true, After: old}, "a=old b=other d/ d/c=old l->a", ""},
		{Change{Path: "d/m", LinkTo: "../b"}, "a=old b=other d/ d/m->../b l->a", ""},
		{Change{Path: "a", Before: old, Deletes: true}, "b=other l->a", ""},
		{Change{Path: "l", LinkTo: "a", Deletes: true}, "a=old b=other", ""},
		{Change{Path: "l", LinkTo: "b", Deletes: true}, start, changed},
		{Change{Path: "b", Before: old, Deletes: true}, start, changed},
		{Change{Path: "a", Before: []byte("ol"), After: old}, start, changed},
		{Change{Path: "a", IsNew: true}, start, changed},
		{Change{Path: "a", Before: old, After: old, NewName: "b"}, start, "there is another b beside it"},
		{Change{Path: "l", Before: old}, start, "it has been moved or linked since it was read"},
	} {
		dir := fixture.Dir(t, map[string]string{"a": "old", "b": "other"})
		fixture.Must(t, os.Symlink("a", dir+"/l"))
		name := fmt.Sprintf("%+v", c.Change)
		c.Path = dir + "/" + c.Path
		done, err := ApplyAll([]Change{c.Change})
		refusal := ""
		if err != nil {
			refusal = strings.TrimPrefix(err.Error(), c.Path+" is not written: ")
		}
		fixture.Equal(t, name, [2]string{contents(t, dir), refusal}, [2]string{c.want, c.refusal})
		fixture.Must(t, done.Undo())
		fixture.Equal(t, "undone: "+name, contents(t, dir), start)
	}
}

func TestAFailureTakesBackTheEarlierChanges(t *testing.T) {
	dir := fixture.Dir(t, map[string]string{"locked": "x"})
	fixture.Must(t, os.Mkdir(dir+"/empty", 0o755))
	fixture.Must(t, os.Chmod(dir+"/locked", 0o444))
	_, err := ApplyAll([]Change{{Path: dir + "/empty/new/a", IsNew: true}, {Path: dir + "/locked", Before: []byte("x")}})
	fixture.Equal(t, "error", fmt.Sprint(err), dir+"/locked is not written: it is read-only; chmod u+w lets it be changed")
	fixture.Equal(t, "files", contents(t, dir), "empty/ locked=x")
}

func TestAHardLinkMayBeRenamedButNotRewritten(t *testing.T) {
	dir, x := fixture.Dir(t, map[string]string{"a": "x"}), []byte("x")
	fixture.Must(t, os.Link(dir+"/a", dir+"/b"))
	fixture.Equal(t, "error", fmt.Sprint(Change{Path: dir + "/a", Before: x}.Apply()), "it is a hard link, so the same file would change in another place too")
	fixture.Must(t, Change{Path: dir + "/a", Before: x, After: x, NewName: "c"}.Apply())
	fixture.Equal(t, "files", contents(t, dir), "b=x c=x")
}

func TestOnlyAnAtomicChangeReplacesTheFileAndBothKeepItsMode(t *testing.T) {
	for _, isAtomic := range []bool{false, true} {
		file := fixture.Dir(t, map[string]string{"a": "x"}) + "/a"
		fixture.Must(t, os.Chmod(file, 0o662))
		before, err := os.Open(file)
		fixture.Must(t, err)
		defer before.Close()
		fixture.Must(t, Change{Path: file, Before: []byte("x"), After: []byte("y"), IsAtomic: isAtomic}.Apply())
		after, err := os.Stat(file)
		fixture.Must(t, err)
		seen := make([]byte, 1)
		_, err = before.Read(seen)
		fixture.Must(t, err)
		fixture.Equal(t, "an earlier reader still has the old text", string(seen) == "x", isAtomic)
		fixture.Equal(t, "mode", after.Mode().Perm(), 0o662)
	}
}

func TestPatchesAsGitWritesThem(t *testing.T) {
	for _, c := range []struct {
		Change
		dir, want string
		leaves    bool
	}{
		{Change{Path: "/r/a", Before: []byte("x\n"), After: []byte("y\n")}, "/r", "diff --git a/a b/a\n--- a/a\n+++ b/a\n@@ -1 +1 @@\n-x\n+y\n", false},
		{Change{Path: "/r/w/a", NewName: "b"}, "/r/w", "diff --git a/w/a b/w/b\nrename from w/a\nrename to w/b\n", false},
		{Change{Path: "/r/a", IsNew: true}, "/r/w", "diff --git a/w/../a b/w/../a\nnew file mode 100644\n", true},
		{Change{Path: "/r/l", LinkTo: "a"}, "/r", "diff --git a/l b/l\nnew file mode 120000\n--- /dev/null\n+++ b/l\n@@ -0,0 +1 @@\n+a\n\\ No newline at end of file\n", false},
	} {
		patch, leaves := Patch([]Change{c.Change}, "/r", c.dir)
		fixture.Equal(t, "patch", patch, c.want)
		fixture.Equal(t, "leaves the folder", leaves, c.leaves)
	}
	for name, want := range map[string]string{"a~": "a~", "a b": `"a b"`, "\t": `"\011"`, "\x7f": `"\177"`, `"`: `"\042"`, `\`: `"\134"`} {
		fixture.Equal(t, name, gitQuote(name), want)
	}
}
