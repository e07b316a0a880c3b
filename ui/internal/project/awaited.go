package project

import (
	"context"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/hostpath"
	"github.com/skillscope/skillscope/loader/rules"
	"github.com/skillscope/skillscope/ui/internal/project/scan"
	"github.com/skillscope/skillscope/ui/internal/term/text"
)

// awaiting is a skill that is listed only once the agent works on a file that one of its patterns matches.
type awaiting struct {
	copy  *loader.Copy
	globs []glob
	// nearMiss is a file that a pattern would match if it could start in any folder.
	nearMiss string
}

// glob is a pattern as .gitignore reads it, with braces, in lower case. It errs towards a match, since only "nothing
// matches" is reported.
type glob struct {
	pattern string
	// literal is the longest text that any match must hold. It spares most files the match.
	literal string
}

func newGlob(written string) glob {
	pattern := strings.TrimSuffix(strings.TrimSuffix(strings.ToLower(written), "/**"), "/")
	if !strings.Contains(pattern, "/") {
		pattern = "**/" + pattern
	}
	g := glob{pattern: strings.TrimPrefix(strings.TrimPrefix(pattern, "./"), "/")}
	start := g.pattern[:strings.IndexAny(g.pattern+"{", `{[\`)]
	for part := range strings.FieldsFuncSeq(start, func(r rune) bool { return strings.ContainsRune("*?/", r) }) {
		if len(part) > len(g.literal) {
			g.literal = part
		}
	}
	return g
}

// isCheap bounds the choices that a match tries, since a skill's text is not trusted.
func (g glob) isCheap() bool {
	const longest, mostChoices = 300, 4
	return len(g.pattern) <= longest && strings.Count(g.pattern, "{")+strings.Count(g.pattern, "**") <= mostChoices
}

// PathsThatMatchNothing reports those of some copies that wait for a file which the project lacks. It reports none if
// it could not see the whole project.
func (s *Setup) PathsThatMatchNothing(
	ctx context.Context, snapshot *loader.Snapshot, copies []loader.Copy,
) (findings []loader.Finding) {
	var waiting []*awaiting
	for i := range copies {
		c := &copies[i]
		if c.Status != loader.Active || c.Restriction().Patterns == "" {
			continue
		}
		one := &awaiting{copy: c}
		for pattern := range strings.SplitSeq(c.Restriction().Patterns, "\n") {
			one.globs = append(one.globs, newGlob(pattern))
		}
		if !slices.ContainsFunc(one.globs, func(g glob) bool { return !g.isCheap() }) {
			waiting = append(waiting, one)
		}
	}
	if waiting == nil || !s.FixedOrder || s.Root() == hostpath.Real(s.Machine.Home) {
		return nil
	}
	for _, one := range s.withoutFiles(ctx, waiting) {
		r := one.copy.Restriction()
		f := loader.Finding{
			Rule: rules.PathsMatchNothing, Severity: rules.Note, Path: one.copy.RealPath(), Line: r.Line,
			Message: "no file of the project matches " + text.FirstFew(strings.Split(r.Patterns, "\n")) +
				", so the skill is never listed",
			Fix: "Correct the pattern, or delete that key to list the skill from the start.",
		}
		if one.nearMiss != "" {
			f.Fix = "A pattern with a slash starts at the project's root. Put **/ before it to match " + one.nearMiss +
				"."
		}
		// Anyone else's skill may be meant for other projects.
		if OriginOfSource(&snapshot.Sources[one.copy.Source]).Kind == FromProject {
			f.Severity = f.Rule.Severity()
		}
		findings = append(findings, f)
	}
	return findings
}

// withoutFiles searches the project until each skill has a match, and returns those that have none.
func (s *Setup) withoutFiles(ctx context.Context, waiting []*awaiting) []*awaiting {
	root := s.Root()
	tops := []string{root}
	// The search passes over dependencies, builds and links, unless a pattern starts in one.
	for _, one := range waiting {
		for _, g := range one.globs {
			if start, _ := doublestar.SplitPattern(g.pattern); start != "." && !strings.Contains(start, "..") {
				tops = append(tops, path.Join(root, start))
			}
		}
	}
	search := scan.Search{Files: s.Library.Backend, Reach: scan.Everywhere}
	unsearched := search.Walk(ctx, tops, func(folder *scan.Folder) scan.Next {
		if folder.IsLate || len(waiting) == 0 {
			return scan.Stop
		}
		for _, entry := range folder.Entries {
			file, _ := hostpath.Relative(path.Join(folder.Path, entry.Name), root)
			lower := strings.ToLower(file)
			waiting = slices.DeleteFunc(waiting, func(one *awaiting) bool { return s.isAwaited(one, file, lower) })
		}
		return scan.Enter
	})
	if unsearched != nil || ctx.Err() != nil {
		return nil
	}
	return waiting
}

// isAwaited matches a file or a folder, by its path from the root, and notes the first near miss. A pattern may also
// start in the working folder, or in the package that holds the skill.
func (s *Setup) isAwaited(one *awaiting, file, lower string) bool {
	for _, g := range one.globs {
		if !strings.Contains(lower, g.literal) || !doublestar.MatchUnvalidated("**/"+g.pattern, lower) {
			continue
		}
		itsPackage, _, _ := strings.Cut(strings.TrimPrefix(one.copy.Path, s.Root()), "/.")
		for _, start := range []string{s.Root(), s.realDir, s.Root() + itsPackage} {
			below, isWithin := hostpath.Relative(path.Join(s.Root(), file), start)
			if isWithin && doublestar.MatchUnvalidated(g.pattern, strings.ToLower(below)) {
				return true
			}
		}
		if one.nearMiss == "" {
			one.nearMiss = file
		}
	}
	return false
}
