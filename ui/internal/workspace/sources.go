package workspace

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/backend"
)

type sourceSpec struct {
	label string
	location
}

// splitSource reads [LABEL=]PATH. An equals sign within a path or URL is no separator.
func splitSource(argument string) (label, path string) {
	label, path, found := strings.Cut(argument, "=")
	if !found || strings.ContainsAny(label, `/\`) || isURL(label) {
		return "", argument
	}
	return label, path
}

func (w *Workspace) chooseSources(ctx context.Context) error {
	err := w.findSources(ctx)
	for _, pattern := range w.Options.Also {
		w.addMatches(ctx, loader.Source{Path: pattern}, pattern)
	}
	return err
}

// splitPattern parts a git URL whose path has a pattern into the URL of the folder above that, and the pattern.
func splitPattern(spec string) (location, pattern string) {
	start := strings.IndexByte(spec, '#')
	if strings.HasPrefix(spec, "git:") && !strings.HasPrefix(spec, "git://") {
		start = len("git:")
	}
	at := strings.LastIndexAny(spec, wildcards)
	if start < 0 || at < start {
		return spec, ""
	}
	at = strings.LastIndexAny(spec[:start+strings.IndexAny(spec[start:], wildcards)], ":/") + 1
	if at <= start {
		return spec, ""
	}
	return spec[:at], spec[at:]
}

// addNamed adds the sources that one argument stands for. The prefix is where it is mounted, or "".
func (w *Workspace) addNamed(ctx context.Context, spec sourceSpec, prefix string) {
	location, pattern := splitPattern(spec.spec)
	source := loader.Source{Path: cmp.Or(prefix, filepath.ToSlash(spec.spec)), Label: spec.label}
	inside := w.releaseSources(ctx, source.Path, spec.isArchive())
	switch {
	case prefix == "" && inside == nil:
		w.addMatches(ctx, source, spec.spec)
		return
	case pattern != "":
		source.Path += pattern
		w.addMatches(ctx, source, source.Path)
	case len(inside) == 0 || len(inside) == 1 && inside[0].Path == prefix:
		w.addSource(source, Redact(spec.spec))
		return
	default:
		for _, found := range inside {
			if len(inside) == 1 {
				found.Label = cmp.Or(spec.label, found.Label, strings.Trim(prefix, "/"))
			}
			w.addSource(found, found.Path)
		}
	}
	if prefix != "" {
		w.impliedMounts = append(w.impliedMounts, prefix+"="+location)
	}
}

func (w *Workspace) findSources(ctx context.Context) error {
	mounts := slices.Clone(w.settings.mounts)
	prefixes := make([]string, len(w.settings.sources))
	for i, spec := range w.settings.sources {
		if isURL(spec.spec) || spec.isArchive() {
			prefixes[i] = mountPoint(spec, mounts)
			spec.spec, _ = splitPattern(spec.spec)
			mounts = append(mounts, mountSpec{prefixes[i], spec.location})
		}
	}
	var opened []backend.Mount
	for _, mount := range mounts {
		served, err := w.openLocation(ctx, mount.location)
		if err != nil {
			return err
		}
		opened = append(opened, backend.Mount{Prefix: mount.prefix, Backend: served})
	}
	if opened != nil {
		w.Library.Backend = backend.Mounts(w.Library.Backend, opened...)
		w.BackendCall = "CompositeBackend over " + w.BackendCall
	}
	for i, spec := range w.settings.sources {
		w.addNamed(ctx, spec, prefixes[i])
	}
	if w.Library.Sources != nil {
		w.noteConfiguredRoot(ctx)
		w.readAgentSettings(ctx)
		return nil
	}
	misnamed := findUpward(w.Env.Dir, ".skillscope.yml")
	if misnamed != "" && w.settings.file == "" && !w.Options.Demo {
		w.Notices = append(w.Notices, w.Abbreviate(misnamed)+" is not read: rename it to "+configName)
	}
	sources, err := w.unnamedSources(ctx)
	for _, source := range sources {
		w.addSource(source, source.Path)
	}
	if !w.ownFolders {
		w.readAgentSettings(ctx)
	}
	return err
}

// readAgentSettings applies the agent's settings to sources that are not its own choice.
func (w *Workspace) readAgentSettings(ctx context.Context) {
	if w.Library.Agent.HasFolders() {
		w.adopt(w.Library.Agent.Settings(ctx, w.machine(), w.Env))
	}
}

// machine serves this machine's own paths, as they are or at the other commit.
func (w *Workspace) machine() (files loader.Backend) {
	if w.checkout != nil {
		files, _ = w.checkout(w.Env.Dir, false) // the commit has a working tree
	} else {
		files, _ = backend.Disk(w.Env.Dir) // the folder is absolute
	}
	return files
}

func (w *Workspace) adopt(plan loader.Plan) {
	w.Library.Plan = plan
	w.consulted = append(w.consulted, plan.Consulted...)
	w.Notices = append(w.Notices, plan.Assumed...)
}

// noteConfiguredRoot explains a folder that was typed as a real path, and is looked for below a configured root.
func (w *Workspace) noteConfiguredRoot(ctx context.Context) {
	if w.Options.Sources == nil || w.Options.Root != "" || w.settings.root.spec == "" || w.Remote {
		return
	}
	for _, source := range w.Library.Sources {
		if !isFolderOnDisk(w.absolute(source.Path)) {
			continue
		}
		if _, err := w.Library.Backend.List(ctx, source.Path); err != nil {
			config := w.Abbreviate(cmp.Or(w.settings.file, "your configuration"))
			w.Notices = append(w.Notices, fmt.Sprintf("%s is looked for below the root that %s sets; "+
				"for the folder on disk, add --root . --paths real", source.Path, config))
			return
		}
	}
}

func (w *Workspace) addSource(source loader.Source, spec string) {
	if source.Label != "" {
		spec = source.Label + "=" + spec
	}
	w.Library.Sources = append(w.Library.Sources, source)
	w.specs = append(w.specs, spec)
}

// mountPoint names a free prefix after a URL's label or last part.
func mountPoint(spec sourceSpec, taken []mountSpec) string {
	location, _ := splitPattern(spec.spec)
	address, fragment, _ := strings.Cut(Redact(location), "#")
	if path.Base(address) == "skills" && strings.Contains(address, "/tree/") {
		address, _, _ = strings.Cut(strings.Replace(address, "/-/", "/", 1), "/tree/")
	}
	last := path.Base(address[strings.LastIndexByte(address, ':')+1:])
	_, below, _ := strings.Cut(fragment, ":")
	if below != "" && path.Base(below) != "skills" {
		last = path.Base(below)
	}
	if slices.Contains([]string{".git", ".json", ".zip", ".skill"}, strings.ToLower(path.Ext(last))) {
		last = strings.TrimSuffix(last, path.Ext(last))
	}
	separates := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	words := strings.FieldsFunc(strings.ToLower(cmp.Or(spec.label, last)), separates)
	name := cmp.Or(strings.Join(words, "-"), "source")
	prefix := "/" + name + "/"
	clashes := func(m mountSpec) bool { return path.Clean("/"+m.prefix) == path.Clean(prefix) }
	for n := 2; slices.ContainsFunc(taken, clashes); n++ {
		prefix = fmt.Sprintf("/%s-%d/", name, n)
	}
	return prefix
}

// Lacks reports whether a path is surely neither in the backend nor on disk. It opens no connection.
func (w *Workspace) Lacks(ctx context.Context, path string) bool {
	if _, err := os.Lstat(w.absolute(path)); err == nil {
		return false
	}
	if w.Remote {
		return false
	}
	listed, err := w.Library.Backend.List(ctx, path)
	return errors.Is(err, fs.ErrNotExist) || w.locate(path).Flat && len(listed.Entries) == 0
}
