package backend_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/johannesboyne/gofakes3"
	"github.com/johannesboyne/gofakes3/backend/s3mem"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/backend"
	"github.com/skillscope/skillscope/loader/backend/git"
	"github.com/skillscope/skillscope/loader/backend/s3"
	"github.com/skillscope/skillscope/loader/internal/agents/agenttest"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func onDisk(t testing.TB, files map[string]string) string {
	dir := must(filepath.EvalSymlinks(t.TempDir()))
	for name, content := range files {
		path := filepath.Join(dir, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755),
			os.WriteFile(path, []byte(content), 0o644)); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func commit(t testing.TB, dir string) string {
	agenttest.NeedsProgram(t, "git")
	for _, args := range []string{"init -q -b main", "add -A", "commit -qm skills"} {
		cmd := exec.Command("git", append([]string{"-C", dir, "-c", "user.name=test", "-c",
			"user.email=test@example.com"}, strings.Fields(args)...)...)
		cmd.Env = append(os.Environ(), "GIT_CONFIG_GLOBAL="+os.DevNull)
		if out, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("git %s: %s", args, out)
		}
	}
	return dir
}

func closing(t testing.TB, c *git.Commit) *git.Commit {
	t.Cleanup(func() { _ = c.Close() })
	return c
}

// inBucket serves files from gofakes3 on loopback. Each request passes through wrap, if that is set.
func inBucket(t testing.TB, files map[string]string, wrap func(http.Handler) http.Handler) s3.Config {
	store := s3mem.New()
	if err := store.CreateBucket("bucket"); err != nil {
		t.Fatal(err)
	}
	for name, content := range files {
		must(store.PutObject("bucket", "prefix"+name,
			map[string]string{"Last-Modified": "Mon, 02 Jan 2006 15:04:05 GMT"}, strings.NewReader(content),
			int64(len(content)), nil))
	}
	handler := gofakes3.New(store).Server()
	if wrap != nil {
		handler = wrap(handler)
	}
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return s3.Config{Endpoint: server.URL, Region: "us-east-1", AccessKey: "test-key", SecretKey: "test-secret"}
}

func TestEveryBackendKeepsTheContract(t *testing.T) {
	files := map[string]string{"/lib/pdf/SKILL.md": "text\r\n", "/lib/pdf/bin/tool": "\x00\xff",
		"/lib/翻 译+1/SKILL.md": "中文", "/lib/empty.md": "", "/lib-2/x": "x"}
	for name, open := range map[string]func(*testing.T) loader.Backend{
		"disk":   func(t *testing.T) loader.Backend { return must(backend.Root(onDisk(t, files))) },
		"memory": func(*testing.T) loader.Backend { return backend.NewMemory(files) },
		"state": func(*testing.T) loader.Backend {
			type file struct {
				Content  []byte
				Encoding string
			}
			dump := map[string]file{}
			for path, content := range files {
				dump[path] = file{[]byte(content), "base64"}
			}
			return must(backend.ParseState(must(json.Marshal(dump)))).Files
		},
		"git": func(t *testing.T) loader.Backend {
			return closing(t, must(git.Open(t.Context(), commit(t, onDisk(t, files)), "main")))
		},
		"git checkout": func(t *testing.T) loader.Backend {
			dir := commit(t, onDisk(t, files))
			if err := os.RemoveAll(dir + "/lib"); err != nil {
				t.Fatal(err)
			}
			return must(closing(t, must(git.Open(t.Context(), dir, "HEAD"))).AsCheckout(dir, true))
		},
		"git remote": func(t *testing.T) loader.Backend {
			return closing(t, must(git.Fetch(t.Context(),
				git.Remote{URL: commit(t, onDisk(t, files)), CacheDir: t.TempDir()})))
		},
		"s3": func(t *testing.T) loader.Backend { return must(s3.New("bucket", "prefix/", inBucket(t, files, nil))) },
		"mounts": func(t *testing.T) loader.Backend {
			return backend.Mounts(backend.NewMemory(map[string]string{"/lib-2/x": "x"}),
				backend.Mount{Prefix: "/lib/", Backend: must(backend.Root(onDisk(t,
					files) + "/lib"))})
		},
	} {
		t.Run(name, func(t *testing.T) { checkContract(t, open(t), files) })
	}
}

func checkContract(t *testing.T, b loader.Backend, files map[string]string) {
	ctx := t.Context()
	for dir, want := range map[string]string{"/": "/ lib-2:true lib:true",
		"/lib": "/lib empty.md:false pdf:true 翻 译+1:true", "/lib/pdf/": "/lib/pdf SKILL.md:false bin:true"} {
		listed, err := b.List(ctx, dir)
		var names []string
		for _, entry := range listed.Entries {
			names = append(names, fmt.Sprint(entry.Name, ":", entry.IsDir))
		}
		slices.Sort(names)
		if err != nil || listed.Path+" "+strings.Join(names, " ") != want {
			t.Errorf("List(%s) = %s %v, %v; want %s", dir, listed.Path, names, err, want)
		}
	}
	var readers sync.WaitGroup
	for path, want := range files {
		readers.Go(func() {
			if got, err := loader.ReadFile(ctx, b, path, 100); err != nil || string(got) != want {
				t.Errorf("ReadFile(%s) = %q, %v", path, got, err)
			}
		})
	}
	readers.Wait()
	if _, err := b.List(ctx, "/li"); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("a missing folder: %v", err)
	}
	if _, err := b.Open(ctx, "/lib/pdf/skill"); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("a missing file: %v", err)
	}
	if _, err := b.Open(ctx, "/lib/pdf/bin"); !errors.Is(err, loader.ErrIsFolder) && !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("opening a folder: %v", err)
	}
	if _, err := loader.ReadFile(ctx, b, "/lib/pdf/SKILL.md", 5); !errors.Is(err, loader.ErrTooLarge) {
		t.Errorf("a file over the limit: %v", err)
	}
	ended, cancel := context.WithCancel(ctx)
	cancel()
	_, listErr := b.List(ended, "/lib")
	if _, openErr := b.Open(ended, "/lib/empty.md"); !errors.Is(listErr, context.Canceled) ||
		!errors.Is(openErr, context.Canceled) {
		t.Errorf("after cancelling: %v, %v", listErr, openErr)
	}
}

func TestStateDumps(t *testing.T) {
	for _, dump := range []string{
		`{"/a": {"content": "x\ny", "encoding": "utf-8"}}`,
		`{"messages": [], "files": {"/a": {"content": ["x", "y"]}, "/gone": null}}`,
		"\ufeff" + `{"values": {"files": {"/a": {"content": "eAp5", "encoding": "base64"}}}}`,
		`{"checkpoint": {"channel_values": {"files": {"/a": "x\ny"}}}}`,
	} {
		if got, err := loader.ReadFile(t.Context(), must(backend.ParseState([]byte(dump))).Files, "/a",
			10); string(got) != "x\ny" {
			t.Errorf("%s: %q, %v", dump, got, err)
		}
	}
	for _, dump := range []string{`[]`, `{"files": 3}`, `{"/a": {"content": 3}}`,
		`{"/a": {"content": "!", "encoding": "base64"}}`} {
		if _, err := backend.ParseState([]byte(dump)); err == nil {
			t.Errorf("%s was accepted", dump)
		}
	}
}
