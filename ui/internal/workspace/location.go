package workspace

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/skillscope/skillscope/examples"
	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/backend"
	"github.com/skillscope/skillscope/loader/backend/git"
	"github.com/skillscope/skillscope/loader/backend/s3"
)

// location is a folder or a URL, with where it was written.
type location struct {
	spec string
	// dir is where a relative path starts.
	dir string
	// trusted is false for a file that was merely found, perhaps in someone else's checkout.
	trusted bool
}

type mountSpec struct {
	prefix string
	location
}

var urlStart = regexp.MustCompile(`^(state:|git:|git\+|[A-Za-z][\w+]+://|\w[\w.-]*@[\w.-]+:)`)

var pinnedRef = regexp.MustCompile(`^[0-9a-f]{40,64}(:|$)`)

func isURL(spec string) bool { return urlStart.MatchString(spec) }

// Redact removes the credentials from any URL in spec.
func Redact(spec string) string {
	if !strings.Contains(spec, "://") {
		return spec
	}
	return git.Redact(spec)
}

func (l location) path(name string) string { return startingAt(l.dir, name) }

func (w *Workspace) chooseBackend(ctx context.Context) (err error) {
	root, paths := w.settings.root, w.settings.paths
	switch {
	case w.Options.Demo && root.spec != "":
		return errors.New("--demo brings its own root, so it cannot go with --root")
	case w.Options.Demo:
		w.Library.Backend = backend.NewMemory(examples.Demo())
		w.BackendCall = "StateBackend, holding the demo library"
	case (isURL(root.spec) || root.isArchive()) && paths == "real":
		return errors.New("--paths real needs a folder as the root")
	case isURL(root.spec), root.isArchive():
		w.Library.Backend, err = w.openLocation(ctx, root)
		w.BackendCall = "a backend that serves " + Redact(root.spec) + " under virtual paths"
		if strings.HasPrefix(root.spec, "state:") {
			w.BackendCall = "StateBackend, holding " + root.spec
		}
	default:
		virtual := paths == "virtual" || paths == "" && root.spec != ""
		if root.spec == "" {
			root = location{spec: ".", dir: w.settings.base}
		}
		w.Library.Backend, err = w.openFolder(root, virtual)
		w.BackendCall = "the host's own paths"
		if call := w.Library.Agent.BackendCall; call != nil {
			w.BackendCall = call(root.spec, virtual)
		} else if virtual {
			w.BackendCall = "paths below " + root.spec
		}
	}
	return err
}

func (w *Workspace) openFolder(l location, virtual bool) (loader.Backend, error) {
	dir := l.path(l.spec)
	if !isFolderOnDisk(dir) && w.checkout == nil && (virtual || dir != w.Env.Dir) {
		return nil, fmt.Errorf("%s is not a folder", dir)
	}
	w.roots = append(w.roots, dir)
	switch {
	case w.checkout != nil:
		return w.checkout(dir, virtual)
	case virtual:
		return backend.Root(dir)
	}
	return backend.Disk(dir)
}

func isFolderOnDisk(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

func isFileOnDisk(path string) bool {
	info, err := os.Stat(path)
	return err == nil && !info.IsDir()
}

func (w *Workspace) openLocation(ctx context.Context, l location) (loader.Backend, error) {
	switch scheme := strings.ToLower(urlStart.FindString(l.spec)); {
	case l.isArchive():
		return w.openArchive(l), nil
	case scheme == "":
		return w.openFolder(l, true)
	case scheme == "state:":
		return w.openState(l.path(l.spec[len(scheme):]))
	case scheme == "s3://":
		return w.openBucket(l.spec[len(scheme):])
	case scheme == "git:" && !strings.HasPrefix(l.spec, "git://"):
		commit, err := git.Open(ctx, l.dir, l.spec[len(scheme):])
		if err != nil {
			return nil, err
		}
		w.closers = append(w.closers, commit)
		return commit, nil
	}
	return w.openClone(l)
}

func (w *Workspace) openClone(l location) (loader.Backend, error) {
	address, ref, _ := strings.Cut(strings.TrimPrefix(l.spec, "git+"), "#")
	if address != "" && !strings.Contains(address, ":") && !strings.HasPrefix(address, "-") {
		address = l.path(address)
	}
	cache, _ := os.UserCacheDir() // it refuses a relative variable, which is to be ignored
	cache = cmp.Or(xdg(w.Env, "XDG_CACHE_HOME"), cache, filepath.Join(w.Env.Home, ".cache"))
	if !filepath.IsAbs(cache) {
		return nil, errors.New("a clone needs a cache folder: set HOME or XDG_CACHE_HOME")
	}
	isVouched := l.trusted || w.later != nil && slices.Contains(w.later.vouched, address)
	if isVouched {
		w.vouched = append(w.vouched, address)
	}
	if !pinnedRef.MatchString(ref) {
		w.unpinned = append(w.unpinned, Redact(l.spec))
	}
	clone := &lazyClone{remote: git.Remote{
		URL: address, Ref: ref, CacheDir: filepath.Join(cache, "skillscope", "git"), Anonymous: !isVouched,
	}}
	w.closers = append(w.closers, clone)
	w.Remote = true
	return clone, nil
}

func (w *Workspace) openState(file string) (loader.Backend, error) {
	data, err := w.readInput(file)
	if err != nil {
		return nil, err
	}
	state, err := backend.ParseState(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", file, err)
	}
	if state.Cached != nil {
		w.Cached = state.Cached
	}
	return state.Files, nil
}

func (w *Workspace) openBucket(address string) (loader.Backend, error) {
	bucket, prefix, _ := strings.Cut(address, "/")
	if strings.ContainsAny(bucket, "@:") || strings.Contains(address, "?") {
		return nil, errors.New("write s3://BUCKET/PREFIX; " +
			"credentials and the endpoint come only from the AWS variables and profiles")
	}
	config, err := s3.FromEnvironment(w.Env.Getenv)
	if err != nil {
		return nil, err
	}
	w.Remote, w.unpinned = true, append(w.unpinned, "s3://"+address)
	return s3.New(bucket, prefix, config)
}
