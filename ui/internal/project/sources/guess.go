package sources

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/skillscope/skillscope/examples"
	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/hostpath"
	"github.com/skillscope/skillscope/ui/internal/project/config"
	"github.com/skillscope/skillscope/ui/internal/project/detect"
	"github.com/skillscope/skillscope/ui/internal/project/host"
	"github.com/skillscope/skillscope/ui/internal/project/scan"
)

const (
	noSources = "no source was given, and none of the usual folders exists"
	// local labels ./skills, or the working folder.
	local = "Local"
)

// unnamed chooses the sources when the user named none. It looks only through the backend, so that another commit
// gets the sources that it had.
func (f *finder) unnamed(ctx context.Context) (sources []loader.Source) {
	s := f.settings
	if dir := host.Holder(f.machine.Dir, ".skillscope.yml"); dir != "" && s.File == "" && !s.Typed.Demo {
		f.Notices = append(f.Notices,
			f.machine.Abbreviate(filepath.Join(dir, ".skillscope.yml"))+" is not read: rename it to "+config.FileName)
	}
	switch {
	case s.Typed.Demo:
		for _, dir := range examples.DemoSources() {
			sources = append(sources, loader.Source{Path: dir})
		}
		return sources
	case len(s.Mounts) > 0:
		for _, mount := range s.Mounts {
			sources = append(sources, loader.Source{Path: mount.Prefix})
		}
		return f.guess(BelowRoot, sources)
	case s.Root.Spec != "" || s.Paths == "virtual":
		return f.guess(BelowRoot, f.foldersBelowRoot(ctx))
	case f.agent.HasFolders():
		return f.discover(ctx)
	}
	sources, looked := f.usualFolders(ctx)
	for i, folder := range looked {
		f.Consulted = append(f.Consulted, f.machine.Absolute(folder))
		looked[i] = f.machine.Abbreviate(folder)
	}
	if sources != nil {
		f.guess(Usual, sources)
	}
	f.suggestAgent(ctx)
	if sources == nil {
		f.Origin, f.None = Usual, f.noSourcesError(looked)
		f.Notices = append(f.Notices, noSources)
	}
	return sources
}

func (f *finder) guess(origin Origin, sources []loader.Source) []loader.Source {
	f.Origin = origin
	var paths []string
	for _, source := range sources {
		paths = append(paths, f.machine.Abbreviate(source.Path))
	}
	f.Notices = append(f.Notices, "Sources, guessed: "+strings.Join(Condense(paths), ", "))
	return sources
}

func (f *finder) noSourcesError(looked []string) error {
	const claude = "~/.claude/skills"
	if !slices.Contains(looked, claude) {
		looked = append(looked, claude)
	}
	lines := []string{
		noSources + ".",
		"Looked in:",
		"  " + strings.Join(looked, "\n  "),
		"  the working folder, and those below it",
		"Try:",
		"  skillscope PATH...   folders of skills, lowest priority first",
		"  skillscope --demo    an example library",
	}
	return errors.New(strings.Join(append(lines, f.Notices...), "\n"))
}

func (f *finder) foldersBelowRoot(ctx context.Context) []loader.Source {
	whole := []loader.Source{{Path: "/"}}
	// A bucket may be vast, and each look at it is a request.
	if f.locate("/").Remote || f.store.IsRemote && f.Offline {
		return whole
	}
	top := "/"
	if f.settings.Paths == "real" {
		top = "."
	}
	if found := f.search(ctx, scan.Search{Files: f.store.Backend, Depth: scan.UsualDepth, Samples: true},
		top); found != nil {
		return found
	}
	return whole
}

func (f *finder) hasFolder(ctx context.Context, path string) bool {
	_, err := f.store.Backend.List(ctx, path)
	return err == nil || errors.Is(err, fs.ErrPermission)
}

// usualFolders guesses the sources for an agent that has no folders of its own. It takes those folders of
// deepagents-code that exist, and then ./skills or the working folder. Looked lists every folder that it tried.
func (f *finder) usualFolders(ctx context.Context) (found []loader.Source, looked []string) {
	agents, machine := loader.Agents(), f.machine
	lender := agents[slices.IndexFunc(agents, func(agent loader.Agent) bool { return agent.Signs.LendsFolders })]
	machine.SitePackages, machine.Root = "", machine.Dir
	taken := map[string]bool{}
	for _, folder := range append(lender.Folders(machine.Environment), loader.Source{Path: "./skills", Label: local}) {
		if folder.Scope() == "plugin" {
			continue
		}
		looked = append(looked, folder.Path)
		if !taken[folder.Path] && f.hasFolder(ctx, folder.Path) {
			taken[folder.Path] = true
			found = append(found, loader.Source{Path: folder.Path, Label: folder.Label})
		}
	}
	return f.withCollections(ctx, found), looked
}

// withCollections replaces ./skills with every folder of skills at or below it. If the project has none of the usual
// folders, it searches the whole working folder instead.
func (f *finder) withCollections(ctx context.Context, usual []loader.Source) []loader.Source {
	search := scan.Search{Files: f.store.Backend, Depth: scan.UsualDepth, Samples: true}
	isPersonal := func(source loader.Source) bool {
		return !hostpath.Within(f.machine.Absolute(source.Path), f.machine.Dir) ||
			f.machine.Dir == f.machine.Home && source.Label != local
	}
	isHere := func(source loader.Source) bool { return source.Path == filepath.ToSlash(f.machine.Dir) }
	var found []loader.Source
	switch at := slices.IndexFunc(usual, func(source loader.Source) bool { return source.Label == local }); {
	case at >= 0:
		found = f.search(ctx, search, "./skills")
		if found != nil {
			usual = slices.Delete(usual, at, at+1)
		}
	case slices.ContainsFunc(usual, isHere):
	case scan.IsFile(ctx, search.Files, "SKILL.md"):
		found = []loader.Source{{Path: "."}}
	default:
		// Home and the top of the disk are no project, and a project with a usual folder keeps its skills there.
		if f.machine.Dir == f.machine.Home || f.machine.Dir == filepath.Dir(f.machine.Dir) ||
			slices.ContainsFunc(usual, func(source loader.Source) bool { return !isPersonal(source) }) {
			search.Depth = 1
		}
		found = f.search(ctx, search, ".")
	}
	for _, source := range found {
		if source.Path == "." || source.Path == "./skills" {
			source.Label = local
		}
		usual = append(usual, source)
	}
	// A service that builds on the library is given no one's personal skills.
	if own := slices.DeleteFunc(slices.Clone(usual), isPersonal); len(own) > 0 && detect.BuildsOnLibrary(f.machine) {
		return own
	}
	return usual
}

// suggestAgent says when the folders here belong to agents that the project is not taken to use.
func (f *finder) suggestAgent(ctx context.Context) {
	if f.settings.Agents != nil || !f.project.Has(f.agent.Name) {
		return
	}
	var folders, names []string
	for _, agent := range loader.Agents() {
		if f.project.Has(agent.Name) {
			continue
		}
		family, _, _ := strings.Cut(agent.Name, "-")
		for _, folder := range agent.Folders(f.machine.Environment) {
			if strings.Contains(strings.ToLower(folder.Label), family) && f.hasFolder(ctx, folder.Path) {
				folders = append(folders, f.machine.Abbreviate(folder.Path))
				names = append(names, agent.Name)
				break
			}
		}
	}
	if names != nil {
		f.Notices = append(f.Notices, fmt.Sprintf("found %s, but these are the rules of %s: try --agent %s",
			strings.Join(folders, ", "), f.agent.Name, strings.Join(names, " or ")))
	}
}
