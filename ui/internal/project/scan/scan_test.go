package scan

import (
	"context"
	"errors"
	"io/fs"
	"strings"
	"testing"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/backend"
)

// failing gives an error for one path, and all that lies below it.
type failing struct {
	loader.Backend
	path string
	err  error
}

func (f failing) List(ctx context.Context, dir string) (loader.Dir, error) {
	if strings.HasPrefix(dir, f.path) {
		return loader.Dir{}, f.err
	}
	return f.Backend.List(ctx, dir)
}

func (f failing) Open(ctx context.Context, file string) (loader.File, error) {
	if strings.HasPrefix(file, f.path) {
		return loader.File{}, f.err
	}
	return f.Backend.Open(ctx, file)
}

func TestTheSearchNamesWhatItCouldNotRead(t *testing.T) {
	files := backend.NewMemory(map[string]string{
		"/p/skills/ok/SKILL.md": "", "/p/other/skills/z/SKILL.md": "", "/p/node_modules/a/b": "", "/p/covered/a/b": "",
	})
	for _, c := range []struct {
		path string
		err  error
		want string
	}{
		{"/p/other", fs.ErrPermission, "other"},
		{"/p/other/skills/z", fs.ErrPermission, "other/skills/z"},
		{"/p/other/skills", errors.New("input/output error"), "other/skills"},
		{"/p/other", fs.ErrNotExist, ""},
		{"/p/node_modules", fs.ErrPermission, ""},
		{"/p/covered", fs.ErrPermission, ""},
	} {
		search := Search{Files: failing{files, c.path, c.err}, Depth: UsualDepth,
			Skips: func(dir string) bool { return dir == "/p/covered" }}
		_, unread := search.Holders(t.Context(), "/p")
		want := ""
		if c.want != "" {
			want = "skills in " + c.want + ", which could not be read"
		}
		if got := strings.Join(unread, "; "); got != want {
			t.Errorf("with %v at %s, unread is %q, not %q", c.err, c.path, got, want)
		}
	}
}
