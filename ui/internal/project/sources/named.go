package sources

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/backend/archive"
	"github.com/skillscope/skillscope/loader/hostpath"
	"github.com/skillscope/skillscope/loader/inventory"
	"github.com/skillscope/skillscope/ui/internal/project/config"
	"github.com/skillscope/skillscope/ui/internal/project/scan"
)

// splitPattern parts a git URL whose path has a pattern into the URL of the folder above that, and the pattern.
func splitPattern(spec string) (location, pattern string) {
	start := strings.IndexByte(spec, '#')
	if strings.HasPrefix(spec, "git:") && !strings.HasPrefix(spec, "git://") {
		start = len("git:")
	}
	at := strings.LastIndexAny(spec, Wildcards)
	if start < 0 || at < start {
		return spec, ""
	}
	at = strings.LastIndexAny(spec[:start+strings.IndexAny(spec[start:], Wildcards)], ":/") + 1
	if at <= start {
		return spec, ""
	}
	return spec[:at], spec[at:]
}

// addNamed adds the sources that one argument stands for. The prefix is where it is mounted, or "".
func (f *finder) addNamed(ctx context.Context, spec config.Source, prefix string) {
	location, pattern := splitPattern(spec.Spec)
	source := loader.Source{Path: cmp.Or(prefix, filepath.ToSlash(spec.Spec)), Label: spec.Label}
	inside := f.releaseSources(ctx, source.Path, spec.IsArchive())
	switch {
	case prefix == "" && inside == nil:
		f.addMatches(ctx, source, spec.Spec)
		return
	case pattern != "":
		source.Path += pattern
		f.addMatches(ctx, source, source.Path)
	case len(inside) == 0 || len(inside) == 1 && inside[0].Path == prefix:
		f.add(source, config.Redact(spec.Spec))
		return
	default:
		for _, found := range inside {
			if len(inside) == 1 {
				found.Label = cmp.Or(spec.Label, found.Label, strings.Trim(prefix, "/"))
			}
			f.add(found, found.Path)
		}
	}
	if prefix != "" {
		f.ImpliedMounts = append(f.ImpliedMounts, prefix+"="+location)
	}
}

// mountPoint names a free prefix after a URL's label or last part.
func mountPoint(spec config.Source, taken []config.Mount) string {
	location, _ := splitPattern(spec.Spec)
	address, fragment, _ := strings.Cut(config.Redact(location), "#")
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
	words := strings.FieldsFunc(strings.ToLower(cmp.Or(spec.Label, last)), separates)
	name := cmp.Or(strings.Join(words, "-"), "source")
	prefix := "/" + name + "/"
	clashes := func(m config.Mount) bool { return path.Clean("/"+m.Prefix) == path.Clean(prefix) }
	for n := 2; slices.ContainsFunc(taken, clashes); n++ {
		prefix = fmt.Sprintf("/%s-%d/", name, n)
	}
	return prefix
}

// releaseSources finds the folders of skills inside an archive, or inside a plugin that is being reviewed whole. No
// agent is given either of those as a source, so each folder of skills in it becomes one. It returns nil for any other
// folder.
func (f *finder) releaseSources(ctx context.Context, dir string, isArchive bool) []loader.Source {
	if !isArchive && (!f.WholePlugins || f.locate(dir).Flat) {
		return nil
	}
	files, top := f.store.Backend, path.Clean(dir)
	// An archive usually wraps all in one folder, whose name changes with the release.
	if listed, _ := files.List(ctx, top); isArchive && len(listed.Entries) == 1 && listed.Entries[0].IsDir {
		top = path.Join(top, listed.Entries[0].Name)
	}
	plugins := inventory.PluginsIn(ctx, files, top)
	f.Plugins = append(f.Plugins, plugins...)
	if !isArchive && plugins == nil {
		return nil
	}
	search := scan.Search{Files: files, Depth: scan.UsualDepth}
	if isArchive {
		search.Reach, search.Depth = scan.Everywhere, archive.MaxDepth
	}
	found := f.search(ctx, search, dir)
	if found != nil && found[0].Path != dir && scan.IsFile(ctx, files, path.Join(dir, "SKILL.md")) {
		found = append(found, loader.Source{Path: dir})
	}
	// A copy in a hidden folder or a build must not override the pack's own.
	var aside, usual []loader.Source
	for _, source := range found {
		within, isWithin := hostpath.Relative(path.Clean(source.Path), top)
		isWithin = isWithin && within != "."
		if f.WholePlugins && isWithin && (len(found) > 1 || plugins != nil) {
			source.Label = within
		}
		if slices.ContainsFunc(strings.Split(within, "/"), scan.IsAside) && isWithin {
			aside = append(aside, source)
		} else {
			usual = append(usual, source)
		}
	}
	return append(aside, usual...)
}
