package sources

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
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
	"github.com/skillscope/skillscope/loader/hostpath"
	"github.com/skillscope/skillscope/ui/internal/project/config"
	"github.com/skillscope/skillscope/ui/internal/project/host"
)

// Store is the backend that the settings describe, with what was learnt in opening it. Close it.
type Store struct {
	Backend loader.Backend
	// IsRemote is true if loading opens a connection.
	IsRemote bool
	// Roots are the folders that it serves. It keeps to where their links led when it was opened.
	Roots []string
	// Cached is a state dump's own list of skills, or nil.
	Cached []backend.CachedSkill
	// Unpinned are the remote locations whose content may change, and Trusted the addresses that get credentials.
	Unpinned, Trusted []string
	// Archives are the paths of its zips. Findings and Unread are about what those hold and do not serve.
	Archives, Unread []string
	Findings         []loader.Finding

	// prefixes has, for each source of the settings, where it is mounted, or "".
	prefixes []string
	closers  []io.Closer
}

// Close ends any git process.
func (s Store) Close() {
	for _, closer := range s.closers {
		_ = closer.Close() // nothing was written
	}
}

// opener builds a Store.
type opener struct {
	Store
	machine host.Machine
}

// Open makes no connection. It mounts each source that is a URL or an archive.
func Open(ctx context.Context, settings config.Settings, machine host.Machine) (Store, error) {
	o := opener{Store: Store{prefixes: make([]string, len(settings.Sources))}, machine: machine}
	mounts := slices.Clone(settings.Mounts)
	for i, source := range settings.Sources {
		if source.IsPacked() {
			o.prefixes[i] = mountPoint(source, mounts)
			source.Spec, _ = splitPattern(source.Spec)
			mounts = append(mounts, config.Mount{Prefix: o.prefixes[i], Location: source.Location})
		}
	}
	root, err := o.root(ctx, settings)
	opened := make([]backend.Mount, len(mounts))
	for i := 0; i < len(mounts) && err == nil; i++ {
		opened[i].Prefix = mounts[i].Prefix
		opened[i].Backend, err = o.location(ctx, mounts[i].Location)
	}
	if err != nil {
		o.Close()
		return Store{}, err
	}
	o.Backend = root
	if len(mounts) > 0 {
		o.Backend = backend.Mounts(root, opened...)
	}
	return o.Store, nil
}

func isVirtual(s config.Settings) bool {
	return s.Paths == "virtual" || s.Paths == "" && s.Root.Spec != ""
}

func (o *opener) root(ctx context.Context, s config.Settings) (loader.Backend, error) {
	switch {
	case s.Typed.Demo && s.Root.Spec != "":
		return nil, errors.New("--demo brings its own root, so it cannot go with --root")
	case s.Typed.Demo:
		return backend.NewMemory(examples.Demo()), nil
	case s.Root.IsPacked() && s.Paths == "real":
		return nil, errors.New("--paths real needs a folder as the root")
	case s.Root.IsPacked():
		return o.location(ctx, s.Root)
	case s.Root.Spec == "":
		return o.folder(s.Base, isVirtual(s))
	}
	return o.folder(s.Root.Path(), isVirtual(s))
}

// BackendCall names the backend that a preview assumes, in the agent's own terms where it has them.
func BackendCall(s config.Settings, agent loader.Agent) string {
	call := "the host's own paths"
	switch root := cmp.Or(s.Root.Spec, "."); {
	case s.Typed.Demo:
		call = "StateBackend, holding the demo library"
	case s.Root.Scheme() == "state:":
		call = "StateBackend, holding " + root
	case s.Root.IsPacked():
		call = "a backend that serves " + config.Redact(root) + " under virtual paths"
	case agent.BackendCall != nil:
		call = agent.BackendCall(root, isVirtual(s))
	case isVirtual(s):
		call = "paths below " + root
	}
	if len(s.Mounts) > 0 || slices.ContainsFunc(s.Sources, config.Source.IsPacked) {
		return "CompositeBackend over " + call
	}
	return call
}

func (o *opener) folder(dir string, virtual bool) (loader.Backend, error) {
	if !hostpath.IsFolder(dir) && o.machine.Commit == nil && (virtual || dir != o.machine.Dir) {
		return nil, fmt.Errorf("%s is not a folder", dir)
	}
	o.Roots = append(o.Roots, dir)
	return o.machine.Folder(dir, virtual)
}

func (o *opener) location(ctx context.Context, l config.Location) (loader.Backend, error) {
	switch scheme := l.Scheme(); {
	case l.IsArchive():
		return o.archive(l), nil
	case scheme == "":
		return o.folder(l.Path(), true)
	case scheme == "state:":
		return o.state(hostpath.From(l.Dir, l.Spec[len(scheme):]))
	case scheme == "s3://":
		return o.bucket(l.Spec[len(scheme):])
	case scheme == "git:" && !strings.HasPrefix(l.Spec, "git://"):
		commit, err := git.Open(ctx, l.Dir, l.Spec[len(scheme):])
		if err != nil {
			return nil, err
		}
		o.closers = append(o.closers, commit)
		return commit, nil
	}
	return o.clone(l)
}

var pinnedRef = regexp.MustCompile(`^[0-9a-f]{40,64}(:|$)`)

func (o *opener) clone(l config.Location) (loader.Backend, error) {
	address, ref, _ := strings.Cut(strings.TrimPrefix(l.Spec, "git+"), "#")
	if address != "" && !strings.Contains(address, ":") && !strings.HasPrefix(address, "-") {
		address = hostpath.From(l.Dir, address)
	}
	cache, _ := os.UserCacheDir() // it refuses a relative variable, which is to be ignored
	cache = cmp.Or(o.machine.XDG("XDG_CACHE_HOME"), cache, filepath.Join(o.machine.Home, ".cache"))
	if !filepath.IsAbs(cache) {
		return nil, errors.New("a clone needs a cache folder: set HOME or XDG_CACHE_HOME")
	}
	isTrusted := l.Trusted || slices.Contains(o.machine.Trusted, address)
	if isTrusted {
		o.Trusted = append(o.Trusted, address)
	}
	if !pinnedRef.MatchString(ref) {
		o.Unpinned = append(o.Unpinned, config.Redact(l.Spec))
	}
	clone := &lazyClone{remote: git.Remote{
		URL: address, Ref: ref, CacheDir: filepath.Join(cache, "skillscope", "git"), Anonymous: !isTrusted,
	}}
	o.closers, o.IsRemote = append(o.closers, clone), true
	return clone, nil
}

func (o *opener) state(file string) (loader.Backend, error) {
	data, err := o.machine.ReadInput(file, false)
	if err != nil {
		return nil, err
	}
	state, err := backend.ParseState(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", file, err)
	}
	if state.Cached != nil {
		o.Cached = state.Cached
	}
	return state.Files, nil
}

func (o *opener) bucket(address string) (loader.Backend, error) {
	bucket, prefix, _ := strings.Cut(address, "/")
	if strings.ContainsAny(bucket, "@:") || strings.Contains(address, "?") {
		return nil, errors.New("write s3://BUCKET/PREFIX; " +
			"credentials and the endpoint come only from the AWS variables and profiles")
	}
	access, err := s3.FromEnvironment(o.machine.Getenv)
	if err != nil {
		return nil, err
	}
	o.IsRemote, o.Unpinned = true, append(o.Unpinned, "s3://"+address)
	return s3.New(bucket, prefix, access)
}
