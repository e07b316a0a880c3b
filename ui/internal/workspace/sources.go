package workspace

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/skillscope/skillscope/examples"
	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/backend"
)

const noSources = "no source was given, and none of the usual folders exists"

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
	mounts := slices.Clone(w.settings.mounts)
	for _, spec := range w.settings.sources {
		source := loader.Source{Path: filepath.ToSlash(spec.spec), Label: spec.label}
		if isURL(spec.spec) {
			source.Path = mountPoint(spec, mounts)
			mounts = append(mounts, mountSpec{source.Path, spec.location})
		}
		w.addSource(source, Redact(spec.spec))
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
		w.Library.Backend, w.BackendCall = backend.Mounts(w.Library.Backend, opened...), "CompositeBackend over "+w.BackendCall
	}
	if w.Library.Sources != nil {
		w.noteConfiguredRoot(ctx)
		return nil
	}
	if misnamed := findUpward(w.Env.Dir, ".skillscope.yml"); misnamed != "" && w.settings.file == "" && !w.Options.Demo {
		w.Notices = append(w.Notices, w.Abbreviate(misnamed)+" is not read: rename it to "+configName)
	}
	sources, err := w.unnamedSources(ctx)
	for _, source := range sources {
		w.addSource(source, source.Path)
	}
	return err
}

// noteConfiguredRoot explains a folder that was typed as a real path, and is looked for below a root that was not typed.
func (w *Workspace) noteConfiguredRoot(ctx context.Context) {
	if w.Options.Sources == nil || w.Options.Root != "" || w.settings.root.spec == "" || w.Remote {
		return
	}
	for _, source := range w.Library.Sources {
		if !isFolder(w.absolute(source.Path)) {
			continue
		}
		if _, err := w.Library.Backend.List(ctx, source.Path); err != nil {
			w.Notices = append(w.Notices, fmt.Sprintf("%s is looked for below the root that %s sets; for the folder on disk, add --root . --paths real",
				source.Path, w.Abbreviate(cmp.Or(w.settings.file, "your configuration"))))
			return
		}
	}
}

func (w *Workspace) addSource(source loader.Source, spec string) {
	if source.Label != "" {
		spec = source.Label + "=" + spec
	}
	w.Library.Sources, w.specs = append(w.Library.Sources, source), append(w.specs, spec)
}

// mountPoint names a free prefix after a URL's label or last part.
func mountPoint(spec sourceSpec, taken []mountSpec) string {
	address, fragment, _ := strings.Cut(Redact(spec.spec), "#")
	last := path.Base(address[strings.LastIndexByte(address, ':')+1:])
	if _, below, _ := strings.Cut(fragment, ":"); below != "" && path.Base(below) != "skills" {
		last = path.Base(below)
	}
	words := strings.FieldsFunc(strings.ToLower(cmp.Or(spec.label, strings.TrimSuffix(strings.TrimSuffix(last, ".git"), ".json"))),
		func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	name := cmp.Or(strings.Join(words, "-"), "source")
	prefix := "/" + name + "/"
	for n := 2; slices.ContainsFunc(taken, func(m mountSpec) bool { return path.Clean("/"+m.prefix) == path.Clean(prefix) }); n++ {
		prefix = fmt.Sprintf("/%s-%d/", name, n)
	}
	return prefix
}

// unnamedSources chooses the sources when the user named none.
func (w *Workspace) unnamedSources(ctx context.Context) (sources []loader.Source, err error) {
	switch {
	case w.Options.Demo:
		for _, dir := range examples.DemoSources() {
			sources = append(sources, loader.Source{Path: dir})
		}
		return sources, nil
	case len(w.settings.mounts) > 0:
		for _, mount := range w.settings.mounts {
			sources = append(sources, loader.Source{Path: mount.prefix})
		}
	case w.settings.root.spec != "" || w.settings.paths == "virtual":
		sources = []loader.Source{{Path: "/"}}
		if !w.Remote {
			if found := skillFolders(ctx, w.Library.Backend, w.rootPath(), 3, new(500)); found != nil {
				sources = found
			}
		}
	case w.Library.Agent.HasFolders():
		w.ownFolders = true
		w.suggestAgent()
		return w.Library.Agent.Folders(w.Env), nil
	default:
		w.ownFolders = true
		if sources, err = w.usualFolders(ctx); err != nil && w.Options.MayBeEmpty {
			w.Notices = append(w.Notices, noSources)
			return nil, nil
		} else if err != nil {
			return nil, err
		}
		defer w.suggestAgent()
	}
	var paths []string
	for _, source := range sources {
		paths = append(paths, w.Abbreviate(source.Path))
	}
	w.Notices = append(w.Notices, "no source was given, so these were guessed: "+strings.Join(paths, ", "))
	return sources, nil
}

func (w *Workspace) rootPath() string {
	if w.settings.paths == "real" {
		return "."
	}
	return "/"
}

// skillFolders finds the folders at or below dir whose children are skills. It opens only so many.
func skillFolders(ctx context.Context, b loader.Backend, dir string, depth int, budget *int) (found []loader.Source) {
	listed, _ := b.List(ctx, dir) // a folder that cannot be listed is no candidate
	var children []string
	for _, entry := range listed.Entries {
		if entry.IsDir && entry.Name != ".git" && entry.Name != "node_modules" && entry.Name != ".venv" {
			children = append(children, path.Join(dir, entry.Name))
		}
	}
	slices.Sort(children)
	for _, child := range children {
		if *budget--; *budget < 0 {
			return nil
		}
		if file, err := b.Open(ctx, child+"/SKILL.md"); err == nil {
			_ = file.Close()
			return []loader.Source{{Path: dir}}
		}
	}
	for _, child := range children {
		if depth > 1 {
			found = append(found, skillFolders(ctx, b, child, depth-1, budget)...)
		}
	}
	return found
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// usualFolders are those of deepagents-code that exist, then ./skills or the working folder.
func (w *Workspace) usualFolders(ctx context.Context) ([]loader.Source, error) {
	model, _ := loader.ParseAgent("deepagents-code") // a known name
	env := w.Env
	env.SitePackages, env.Root = "", env.Dir
	var found []loader.Source
	var looked []string
	for _, folder := range append(model.Folders(env), loader.Source{Path: "./skills", Label: "Local"}) {
		looked = append(looked, w.Abbreviate(folder.Path))
		if isFolder(w.absolute(folder.Path)) && !slices.ContainsFunc(found, func(s loader.Source) bool { return s.Path == folder.Path }) {
			found = append(found, loader.Source{Path: folder.Path, Label: folder.Label})
		}
	}
	here := filepath.ToSlash(w.Env.Dir)
	_, isSkill := os.Stat(w.absolute("SKILL.md"))
	if !slices.ContainsFunc(found, func(s loader.Source) bool { return s.Path == here || s.Label == "Local" }) &&
		(isSkill == nil || skillFolders(ctx, w.Library.Backend, ".", 1, new(500)) != nil) {
		found = append(found, loader.Source{Path: ".", Label: "Local"})
	}
	if found != nil {
		w.suggestLayers(ctx)
		return found, nil
	}
	if claude := "~/.claude/skills"; !slices.Contains(looked, claude) {
		looked = append(looked, claude)
	}
	w.suggestAgent()
	return nil, fmt.Errorf("%s.\nLooked in:\n  %s\n  the working folder\nTry:\n  skillscope PATH...   folders of skills, lowest priority first\n  skillscope --demo    an example library%s",
		noSources, strings.Join(looked, "\n  "), strings.Join(append([]string{""}, w.Notices...), "\n"))
}

// suggestLayers says when ./skills holds sources, and not skills. Their order is not ours to guess.
func (w *Workspace) suggestLayers(ctx context.Context) {
	var layers []string
	for _, source := range skillFolders(ctx, w.Library.Backend, "skills", 2, new(500)) {
		if source.Path != "skills" {
			layers = append(layers, shellQuote(source.Path))
		}
	}
	if layers != nil {
		w.Notices = append(w.Notices, "./skills holds sources, not skills; name them, lowest priority first: skillscope "+strings.Join(layers, " "))
	}
}

// suggestAgent says when the folders here belong to other agents than the one shown.
func (w *Workspace) suggestAgent() {
	if w.settings.agent != "" {
		return
	}
	var folders, names []string
	for _, name := range loader.AgentNames() {
		agent, _ := loader.ParseAgent(name) // a known name
		family, _, _ := strings.Cut(name, "-")
		for _, folder := range agent.Folders(w.Env) {
			if strings.Contains(strings.ToLower(folder.Label), family) && isFolder(folder.Path) && !slices.Contains(names, name) {
				folders, names = append(folders, w.Abbreviate(folder.Path)), append(names, name)
			}
		}
	}
	if names != nil {
		w.Notices = append(w.Notices, fmt.Sprintf("found %s, but these are the rules of %s: try --agent %s",
			strings.Join(folders, ", "), w.Library.Agent.Name, strings.Join(names, " or ")))
	}
}
