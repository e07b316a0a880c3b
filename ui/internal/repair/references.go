package repair

import (
	"context"
	"io/fs"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/hostpath"
	"github.com/skillscope/skillscope/ui/internal/project"
)

// references has, for each file that the agent ignores, the files and links that refer to it.
type references map[string][]string

func (r references) to(setup *project.Setup, c *loader.Copy) (from []string) {
	const mostNamed = 5
	all := slices.Compact(slices.Sorted(slices.Values(r[hostpath.Real(setup.HostPath(c.Path))])))
	for _, file := range all[:min(len(all), mostNamed)] {
		from = append(from, setup.Machine.Abbreviate(file))
	}
	return from
}

type referenceSearch struct {
	found references
	// byEnd has the files that are looked for, by the last two parts of their paths.
	byEnd map[string][]string
	names []string
}

// findReferences reads the project's files, the skills beside the ignored ones, and the standing instructions.
func findReferences(ctx context.Context, setup *project.Setup, snapshot *loader.Snapshot) references {
	s := referenceSearch{found: references{}, byEnd: map[string][]string{}}
	var roots []string
	if setup.Root() != hostpath.Real(setup.Machine.Home) {
		roots = append(roots, setup.Root())
	}
	for i := range snapshot.Copies {
		c := &snapshot.Copies[i]
		file := hostpath.Real(setup.HostPath(c.Path))
		if c.Status != loader.Ignored || file == "" || path.Base(file) == "SKILL.md" {
			continue
		}
		s.found[file], s.byEnd[endOf(file)] = nil, append(s.byEnd[endOf(file)], file)
		s.names = append(s.names, path.Base(file))
		source := hostpath.Real(setup.HostPath(snapshot.Sources[c.Source].Path))
		if !slices.ContainsFunc(roots, func(root string) bool { return hostpath.Within(source, root) }) {
			roots = append(roots, source)
		}
	}
	if s.names == nil {
		return nil
	}
	finder := loader.NewNameFinder(slices.Compact(slices.Sorted(slices.Values(s.names))))
	instructions, _ := setup.Instructions(ctx)
	for file, content := range instructions {
		s.read(file, content, finder)
	}
	for _, root := range roots {
		// What cannot be read cannot be searched, and an ended context is the caller's to report.
		_ = filepath.WalkDir(root, func(name string, entry fs.DirEntry, _ error) error {
			const largestText = 1 << 20
			switch file := filepath.ToSlash(name); {
			case entry == nil:
			case entry.IsDir() && (entry.Name() == ".git" || entry.Name() == "node_modules"):
				return filepath.SkipDir
			case hostpath.IsLink(filepath.Dir(name), entry):
				s.note(hostpath.Real(file), file)
			case entry.Type().IsRegular() && mayRefer.MatchString(entry.Name()):
				data, _ := setup.Machine.ReadFile(file, largestText)
				s.read(file, string(data), finder)
			}
			return ctx.Err()
		})
	}
	return s.found
}

// mayRefer takes prose, settings and scripts, and passes over a large project's other code and its builds.
var mayRefer = regexp.MustCompile(`(?i)^\.?[^.]+$|\.(md|mdc|mdx|txt|rst|jsonc?|ya?ml|toml|sh|ps1|py|[cm]?[jt]s)$`)

func endOf(file string) string { return path.Base(path.Dir(file)) + "/" + path.Base(file) }

func (s referenceSearch) note(target, from string) {
	if _, isSought := s.found[target]; isSought && target != from {
		s.found[target] = append(s.found[target], from)
	}
}

// read records the references in one file's content. A written path refers to a file if it leads there from this file's
// folder, or if its last two parts are those of the file's path.
func (s referenceSearch) read(file, content string, finder loader.NameFinder) {
	const longestPath = 300
	for at, name := range finder.In(content) {
		before := content[max(at-longestPath, 0):at]
		written := before[strings.LastIndexAny(before, " \t\n\"'`([<@=")+1:] + content[at:at+len(name)]
		s.note(path.Join(path.Dir(file), written), file)
		for _, target := range s.byEnd[endOf(written)] {
			s.note(target, file)
		}
	}
}
