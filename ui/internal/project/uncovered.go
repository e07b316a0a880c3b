package project

import (
	"context"
	"fmt"
	"path"
	"path/filepath"
	"slices"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/hostpath"
	"github.com/skillscope/skillscope/loader/rules"
	"github.com/skillscope/skillscope/ui/internal/project/config"
	"github.com/skillscope/skillscope/ui/internal/project/sources"
	"github.com/skillscope/skillscope/ui/internal/term/text"
)

// uncoveredFindings reports the skills of a configured project that no source of any profile reaches.
func (s *Setup) uncoveredFindings(ctx context.Context) (findings []loader.Finding, unread []string) {
	if !s.Settings.DescribesProject || s.Settings.Typed.VerdictsOnly || !s.Reports(rules.Uncovered) {
		return nil, nil
	}
	libraries := []loader.Library{s.Library}
	for _, name := range s.Settings.ProfileNames() {
		options := s.Settings.Typed
		options.Shown, options.Variant = "", ""
		options.Profile, options.VerdictsOnly, options.Offline, options.MayBeEmpty = name, true, true, true
		if other, err := Open(ctx, options, s.Machine); err == nil {
			defer other.Close()
			libraries = append(libraries, other.Library)
			if other.Library.Plan.OffersPlugins {
				options.Variant = config.Installed
				if installed, err := Open(ctx, options, s.Machine); err == nil {
					defer installed.Close()
					libraries = append(libraries, installed.Library)
				}
			}
		}
	}
	holders, unread := s.uncovered(ctx, libraries...)
	for _, h := range holders {
		fix := "Add this to the sources in " + s.Machine.Abbreviate(s.Settings.File) + ":\n- " + s.asSource(h.Path)
		if !s.canReach(h.Path) {
			fix = s.howToReach(h.Path, h.Skills[0])
		}
		findings = append(findings, loader.Finding{
			Rule: rules.Uncovered, Severity: rules.Uncovered.Severity(),
			Path: s.asSource(h.Path) + "/" + h.Skills[0] + "/SKILL.md",
			Message: fmt.Sprintf("no source reaches %s here, so no agent gets %s", text.Count(len(h.Skills), "skill"),
				text.FirstFew(h.Skills)),
			Fix: fix,
		})
	}
	return findings, unread
}

// uncovered has host paths. What lies below a source is left to that source's own findings.
func (s *Setup) uncovered(ctx context.Context, libraries ...loader.Library) ([]sources.Holder, []string) {
	project := s.Machine.Dir
	if s.Settings.File != "" {
		project = filepath.Dir(s.Settings.File)
	}
	if project == s.Machine.Home {
		return nil, nil
	}
	covered, top := coveredBy(ctx, libraries), hostpath.Real(project)
	files := s.Machine.Files()
	search := sources.Search{Files: files, Depth: sources.UsualDepth, Whole: true,
		Skips: func(dir string) bool {
			// A folder with a configuration is a project of its own. One that cannot be read is not known to have any.
			return covered[dir] || dir != top && sources.IsFile(ctx, files, dir+"/"+config.FileName)
		}}
	holders, unread := search.Below(ctx, top)
	for i, h := range holders {
		holders[i].Skills = slices.DeleteFunc(h.Skills, func(name string) bool { return covered[h.Path+"/"+name] })
	}
	return slices.DeleteFunc(holders, func(h sources.Holder) bool { return len(h.Skills) == 0 }), unread
}

// coveredBy has each source on this machine, and the folders that its links lead to.
func coveredBy(ctx context.Context, libraries []loader.Library) map[string]bool {
	covered := map[string]bool{}
	for _, library := range libraries {
		for _, source := range library.Sources {
			dir := loader.Locate(library.Backend, source.Path).Host
			if dir == "" {
				continue
			}
			covered[hostpath.Real(dir)] = true
			listed, _ := library.Backend.List(ctx, source.Path) // its own finding says why not
			for _, entry := range listed.Entries {
				if entry.Link != nil {
					covered[hostpath.Real(filepath.Join(dir, entry.Name))] = true
				}
			}
		}
	}
	return covered
}

// asSource writes a host folder as a source of this set-up, where the backend can reach it.
func (s *Setup) asSource(dir string) string {
	root := s.locate(".")
	rest, isWithin := hostpath.Relative(dir, hostpath.Real(root.Host))
	switch {
	case !isWithin:
		return dir
	case root.RealPaths:
		return rest
	}
	return path.Clean("/" + rest)
}
