package agent

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/skillscope/skillscope/loader/internal/install"
	"github.com/skillscope/skillscope/loader/internal/storage"
	"github.com/skillscope/skillscope/loader/rules"
)

// Plan is what an agent makes of the user's folders, settings and plugins, before it reads any skill.
type Plan struct {
	// Sources are in order of rising priority.
	Sources []Source
	// Configured is the agent with the settings that it read, or nil if it has none.
	Configured Agent
}

// Problem is something wrong in a settings file or a manifest.
type Problem struct {
	Rule         rules.Rule
	Path         string
	Line         int
	Message, Fix string
	// Subject tells it from others in the same file, without a line number: a key, or a plugin's name.
	Subject string
}

// Host is the machine as a Discoverer sees it. It notes each path that is asked about, whether or not
// anything is there, so that the watcher can follow it. Paths are the machine's own, and absolute.
type Host struct {
	install.Environment
	Extent    Extent
	Consulted []string
	Problems  []Problem
	// Assumed are sentences on what the plan takes for granted, and Unexamined noun phrases for what it did not read.
	Assumed, Unexamined []string
	// RootSetBy names the setting that says where the project's root is, with its file; or is "".
	RootSetBy string
	Plugins   []Plugin
	// LostLinks are those in the repository's own plugins that would not be installed.
	LostLinks []string
	// OffersPlugins is true if the repository has plugins of its own for the agent.
	OffersPlugins bool
	Subagents     []Subagent
	// Switches is nil for an agent whose settings cannot switch a skill off.
	Switches     *Switches
	Recorded     UseRecord
	Instructions Instructions
	// KeepsLogsDays is how long the agent keeps a log, or 0 if it deletes none.
	KeepsLogsDays int
	// Failure is the first failure of our own access, after which the plan may lack something.
	Failure error

	ctx   context.Context
	store storage.Store
	seen  map[string]bool
}

// Extent is how much of a plan is wanted.
type Extent uint8

const (
	// SettingsOnly is for sources that the user names.
	SettingsOnly Extent = iota
	// AtStart adds the sources that the agent reads when it starts.
	AtStart
	// Everything adds those that it reads later.
	Everything
)

// NewHost looks at an environment through a store.
func NewHost(ctx context.Context, store storage.Store, env install.Environment, extent Extent) *Host {
	if env.Getenv == nil {
		env.Getenv = func(string) string { return "" }
	}
	env.System = cmp.Or(env.System, runtime.GOOS)
	return &Host{Environment: env, Extent: extent, ctx: ctx, store: store, seen: map[string]bool{}}
}

// Aside returns a separate host for a trial look at the machine. Its problems and assumptions do not reach the plan.
func (h *Host) Aside() *Host { return NewHost(h.ctx, h.store, h.Environment, h.Extent) }

// Watch adds the paths that a host from Aside consulted, so that the watcher follows them too.
func (h *Host) Watch(aside *Host) {
	for _, path := range aside.Consulted {
		h.consult(path)
	}
}

// SkipIfThere names a file that bears on the listing and that we do not read, if it exists.
func (h *Host) SkipIfThere(what, path string) {
	if h.IsFile(path) {
		h.Skip(what + " in " + path)
	}
}

// Report notes a problem.
func (h *Host) Report(problem Problem) {
	problem.Path = filepath.ToSlash(problem.Path)
	if !slices.Contains(h.Problems, problem) {
		h.Problems = append(h.Problems, problem)
	}
}

// Assume notes what the plan takes for granted.
func (h *Host) Assume(sentence string) { h.Assumed = append(h.Assumed, sentence) }

// Skip notes what bears on the listing, and was not read.
func (h *Host) Skip(phrases ...string) {
	for _, phrase := range phrases {
		if !slices.Contains(h.Unexamined, phrase) {
			h.Unexamined = append(h.Unexamined, phrase)
		}
	}
}

func (h *Host) consult(path string) string {
	path = filepath.ToSlash(path)
	if !h.seen[path] {
		h.seen[path] = true
		h.Consulted = append(h.Consulted, path)
	}
	return path
}

func (h *Host) note(err error) {
	if h.Failure == nil && storage.Unavailable(err) {
		h.Failure = err
	}
}

// MaxSettingsBytes is the most that is read of a settings file or a manifest.
const MaxSettingsBytes = 16 << 20

// ReadFile reads a settings file or a manifest. storage.Absent tells one that is not there.
func (h *Host) ReadFile(path string) ([]byte, error) {
	data, err := storage.ReadFile(h.ctx, h.store, h.consult(path), MaxSettingsBytes)
	h.note(err)
	return data, err
}

// List returns a folder's entries sorted by name, or none if it cannot be listed.
func (h *Host) List(path string) []storage.Entry { return h.Peek(h.consult(path)) }

// Peek is List for a search of many folders, which are too many to watch.
func (h *Host) Peek(path string) []storage.Entry {
	dir, err := h.store.List(h.ctx, filepath.ToSlash(path))
	h.note(err)
	slices.SortFunc(dir.Entries, func(a, b storage.Entry) int { return strings.Compare(a.Name, b.Name) })
	return dir.Entries
}

// Holding returns the children of a folder that hold something at a relative path. Only those are watched.
func (h *Host) Holding(dir, relative string) (children []string) {
	for _, entry := range h.Peek(dir) {
		child := filepath.Join(dir, entry.Name)
		if entry.IsDir && h.probe(filepath.ToSlash(filepath.Join(child, relative))) == nil {
			children = append(children, child)
		}
	}
	return children
}

// Real resolves the links in the path of a folder, or of a file's folder. What does not exist stays as it is.
func (h *Host) Real(path string) string {
	dir, err := h.store.List(h.ctx, filepath.ToSlash(path))
	switch {
	case err == nil:
		return cmp.Or(dir.Real, dir.Path)
	case errors.Is(err, storage.ErrNotFolder) && filepath.Dir(path) != path:
		return storage.Join(h.Real(filepath.Dir(path)), filepath.Base(path))
	}
	return filepath.ToSlash(path)
}

// probe returns nil for a regular file, and otherwise what the store says of the path.
func (h *Host) probe(path string) error {
	file, err := h.store.Open(h.ctx, path)
	if err == nil {
		_ = file.Close() // nothing was written
	}
	h.note(err)
	return err
}

// IsDir follows links.
func (h *Host) IsDir(path string) bool {
	return errors.Is(h.probe(h.consult(path)), storage.ErrIsFolder)
}

// IsFile follows links.
func (h *Host) IsFile(path string) bool { return h.probe(h.consult(path)) == nil }

// Existing keeps the sources that exist. It keeps a dangling link too, so that the load reports it.
func (h *Host) Existing(sources ...Source) []Source {
	return slices.DeleteFunc(sources, func(s Source) bool {
		return !h.IsDir(s.Path) &&
			!storage.IsDanglingLink(h.ctx, h.store, s.Path)
	})
}
