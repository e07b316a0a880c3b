package hostpath

import (
	"io/fs"
	"os"
	"path/filepath"
	"testing"
)

func TestAJunctionIsALink(t *testing.T) {
	for name, c := range map[string]struct {
		mode   fs.FileMode
		target string
		want   fs.FileMode
	}{
		"a junction":               {fs.ModeIrregular | 0o666, `C:\skills\a`, fs.ModeSymlink},
		"a mounted volume":         {fs.ModeIrregular, `\\?\Volume{1}\`, fs.ModeDir},
		"another irregular file":   {fs.ModeIrregular, "", fs.ModeIrregular},
		"a folder kept in a cloud": {fs.ModeIrregular | fs.ModeDir, "", fs.ModeIrregular | fs.ModeDir},
		"a symbolic link":          {fs.ModeSymlink | 0o777, "a", fs.ModeSymlink},
		"a file":                   {0o644, "", 0},
	} {
		got := typeOf("x", c.mode, func(string) (string, error) {
			if c.target == "" {
				return "", fs.ErrNotExist
			}
			return c.target, nil
		})
		if got != c.want {
			t.Errorf("%s has the type %v, want %v", name, got, c.want)
		}
	}
}

// asJunction reports a symbolic link as Go reports a junction.
type asJunction struct{ fs.FileInfo }

func (j asJunction) Mode() fs.FileMode {
	if j.FileInfo.Mode()&fs.ModeSymlink != 0 {
		return fs.ModeIrregular
	}
	return j.FileInfo.Mode()
}

func TestJunctionsAreFollowedAsSymbolicLinksAre(t *testing.T) {
	top := filepath.FromSlash(Real(t.TempDir()))
	if err := os.MkdirAll(filepath.Join(top, "real", "a", "b"), 0o755); err != nil {
		t.Fatal(err)
	}
	for link, target := range map[string]string{
		"whole": filepath.Join(top, "real"), "chain": "whole/a", "real/a/up": "..", "loop": "loop", "dangling": "none",
	} {
		err := os.Symlink(filepath.FromSlash(target), filepath.Join(top, link))
		if _, missing := os.Lstat(filepath.Join(top, link)); err != nil || missing != nil {
			t.Skip("this system makes no symbolic links")
		}
	}
	lstat := func(path string) (fs.FileInfo, error) {
		info, err := os.Lstat(path)
		return asJunction{info}, err
	}
	t.Chdir(top)
	for _, name := range []string{
		".", "real/a", "whole", "whole/a/b", "chain/b", "chain/up/a/up", "loop", "loop/a", "dangling", "whole/none",
	} {
		for _, path := range []string{name, filepath.Join(top, name)} {
			want, wantErr := filepath.EvalSymlinks(path)
			got, err := followLinks(path, lstat)
			if (err == nil) != (wantErr == nil) || err == nil && got != want {
				t.Errorf("%s leads to %q, %v; want %q, %v", path, got, err, want, wantErr)
			}
		}
	}
}

func TestComparable(t *testing.T) {
	for _, c := range [][3]string{
		{"linux", `/Work/a\b`, `/Work/a\b`}, {"darwin", `/Work/a\b`, `/work/a\b`},
		{"windows", `\\?\C:\Work`, "c:/work"}, {"windows", `\\?\UNC\Host\share`, "//host/share"},
	} {
		if got := Comparable(c[0], c[1]); got != c[2] {
			t.Errorf("on %s, %s is compared as %s, want %s", c[0], c[1], got, c[2])
		}
	}
}
