package project

import (
	"context"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/hostpath"
	"github.com/skillscope/skillscope/loader/rules"
	"github.com/skillscope/skillscope/ui/internal/project/config"
	"github.com/skillscope/skillscope/ui/internal/project/scan"
	"github.com/skillscope/skillscope/ui/internal/project/sources"
	"github.com/skillscope/skillscope/ui/internal/term/text"
)

// unreadSkills are those of a project that no set-up reads.
type unreadSkills struct {
	// holders have this machine's paths. What lies below a source is left to that source's own findings.
	holders []scan.Holder
	// unsearched names where the search stopped short.
	unsearched []string
}

// findUnread searches the project once for the set-ups that are judged together.
func findUnread(ctx context.Context, all []*Setup) unreadSkills {
	first, p := all[0], all[0].Project
	p.mutex.Lock()
	found, isKnown := p.unread[first]
	p.mutex.Unlock()
	if isKnown {
		return found
	}
	top := first.Root()
	if first.Settings.DescribesProject {
		top = hostpath.Real(filepath.Dir(first.Settings.File))
	}
	if top == hostpath.Real(first.Machine.Home) {
		return unreadSkills{}
	}
	// A skill is covered if any profile reads it, also one that the flags leave out.
	if first.Settings.Profiles != nil && (p.Options.Profile != "" || p.Options.Agent != "" || len(all) == 1) {
		all = slices.Concat(all, p.configured(ctx))
	}
	found = searchBelow(ctx, first.Machine.Files(), top, all)
	if ctx.Err() == nil {
		p.mutex.Lock()
		defer p.mutex.Unlock()
		p.unread[first] = found
	}
	return found
}

func searchBelow(ctx context.Context, files loader.Backend, top string, all []*Setup) (found unreadSkills) {
	covered := coveredBy(ctx, all)
	search := scan.Search{
		Files: files, Reach: scan.Project, Depth: scan.UsualDepth,
		Skips: func(dir string) bool { return covered[dir] }, ProjectFile: config.FileName,
	}
	holders, unsearched := search.Holders(ctx, top)
	for _, h := range holders {
		h.Skills = slices.DeleteFunc(h.Skills, func(name string) bool { return covered[h.Path+"/"+name] })
		if len(h.Skills) > 0 {
			found.holders = append(found.holders, h)
		}
	}
	found.unsearched = unsearched
	return found
}

// coveredBy has each source on this machine, and the folders that its links lead to.
func coveredBy(ctx context.Context, all []*Setup) map[string]bool {
	covered := map[string]bool{}
	for _, setup := range all {
		for _, source := range setup.Library.Sources {
			dir := setup.HostPath(source.Path)
			if dir == "" || covered[dir] {
				continue
			}
			listed, _ := setup.Library.Backend.List(ctx, source.Path) // its own finding says why not
			covered[dir], covered[hostpath.Real(dir)] = true, true
			for _, entry := range listed.Entries {
				if entry.Link != nil && setup.Found.Origin != sources.Own {
					covered[hostpath.Real(filepath.Join(dir, entry.Name))] = true
				}
			}
		}
	}
	return covered
}

// Uncovered reports the skills that no source of any profile reaches, where the configuration says which sources the
// project has. All are the set-ups that are judged together with this one.
func (s *Setup) Uncovered(ctx context.Context, all []*Setup) (findings []loader.Finding, unsearched []string) {
	if !s.Settings.DescribesProject || !s.Reports(rules.Uncovered) {
		return nil, nil
	}
	found, top := findUnread(ctx, all), hostpath.Real(filepath.Dir(s.Settings.File))
	for _, h := range found.holders {
		// A hidden folder is some coding agent's own.
		if below, _ := hostpath.Relative(h.Path, top); below != "." && strings.Contains("/"+below, "/.") {
			continue
		}
		fix := "Add this to the sources in " + s.Machine.Abbreviate(s.Settings.File) + ":\n- " + s.asSource(h.Path)
		if !s.canReach(h.Path) {
			fix = s.howToReach(h.Path, h.Skills[0])
		}
		findings = append(findings, loader.Finding{
			Rule: rules.Uncovered, Severity: rules.Uncovered.Severity(),
			Path: s.asSource(h.Path) + "/" + h.Skills[0] + "/" + skillFile,
			Message: fmt.Sprintf("no source reaches %s here, so no agent gets %s", text.Count(len(h.Skills), "skill"),
				text.FirstFew(h.Skills)),
			Fix: fix,
		})
	}
	return findings, found.unsearched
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
