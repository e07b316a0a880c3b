package workspace

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/backend"
	"github.com/skillscope/skillscope/ui/internal/capture"
)

// ConfigName is the project's configuration file.
const ConfigName = configName

const configHead = "# What the agents of this project are given. skillscope reads this file from " +
	"here and from below.\n" +
	"version: 1\n"

const configTail = "\n# budget: 4000              # check fails above so many tokens\n" +
	"# disable: [name-mismatch]  # skillscope rules lists them\n"

var plainScalar = regexp.MustCompile(`^[A-Za-z./][\w./*=@+-]*$`)

// scalar is text as YAML, of which JSON's strings are a part.
func scalar(text string) string {
	if plainScalar.MatchString(text) && !slices.Contains([]string{"null", "true", "false"}, strings.ToLower(text)) {
		return text
	}
	quoted, _ := json.Marshal(text) // a string always encodes
	return string(quoted)
}

// DraftConfig describes the folders that were found. It leaves out the user's personal ones.
func (w *Workspace) DraftConfig() (string, error) {
	lines := []string{configHead, "# Whose rules apply. Pin a release with NAME@VERSION.",
		"agent: " + w.Library.Agent.Name}
	if w.FixedOrder {
		lines = append(lines, "\n# There are no sources here, since this agent finds its own folders.")
		return strings.Join(lines, "\n") + "\n" + configTail, nil
	}
	specs := w.Options.Sources
	if len(specs) == 0 {
		specs = w.projectSources()
	}
	if len(specs) == 0 {
		return "", errors.New("no folder of skills was found here; name them, as in: skillscope init ./skills")
	}
	lines = append(lines, "\n# The root of the agent's backend. With one, write each source from it, as /skills/.")
	if w.Options.Root == "" {
		lines = append(lines, "# root: .")
	} else {
		lines = append(lines, "root: "+scalar(Redact(w.Options.Root)))
	}
	if w.Options.Paths != "" {
		lines = append(lines, "paths: "+w.Options.Paths)
	}
	for i, mount := range w.Options.Mounts {
		if i == 0 {
			lines = append(lines, "mounts:")
		}
		prefix, location, _ := strings.Cut(Redact(mount), "=")
		lines = append(lines, "  "+scalar(prefix)+": "+scalar(location))
	}
	lines = append(lines, "\n# Lowest priority first, as in the agent's code. skillscope capture checks that they are.",
		"sources:")
	for _, spec := range specs {
		lines = append(lines, "  - "+scalar(Redact(spec)))
	}
	return strings.Join(lines, "\n") + "\n" + configTail, nil
}

func (w *Workspace) projectSources() (paths []string) {
	for _, source := range w.Library.Sources {
		rest, isInProject := below(w.absolute(source.Path)+"/", w.Env.Dir)
		switch {
		case !w.ownFolders:
			paths = append(paths, source.Path)
		case isInProject:
			paths = append(paths, path.Clean("./"+rest))
		}
	}
	return condense(paths)
}

// DraftConfigFrom describes a capture, with a profile for each section if there are several.
func (w *Workspace) DraftConfigFrom(ctx context.Context, file *capture.File) string {
	search := folderSearch{files: w.machine(), whole: true, entersHidden: true}
	search.below(ctx, filepath.ToSlash(w.Env.Dir), maxSearchDepth+1)
	var body []string
	taken := map[string]int{}
	for _, section := range file.Sections {
		lines := w.describeSection(ctx, section, search.found)
		if len(file.Sections) == 1 {
			body = lines
			break
		}
		name := section.Sender()
		if taken[name]++; taken[name] > 1 {
			name += fmt.Sprint("-", taken[name])
		}
		if body == nil {
			body = []string{"# One for each skills section that was captured. check and diff cover them all.",
				"profiles:"}
		}
		body = append(body, "  "+scalar(name)+":")
		for _, line := range lines {
			body = append(body, "    "+line)
		}
	}
	return configHead + "\n" + strings.Join(body, "\n") + "\n" + configTail
}

// AgentFor is the agent whose listing a section is: the workspace's own, if that writes such a one.
func (w *Workspace) AgentFor(section capture.Section) string {
	own, format := w.Library.Agent.Name, string(section.Format)
	if section.Format == capture.XML || own == "deepagents-code" && format == "deepagents" {
		return own
	}
	return format
}

func (w *Workspace) describeSection(ctx context.Context, section capture.Section, holders []holder) []string {
	name := w.AgentFor(section)
	lines := []string{"agent: " + name}
	locations := capture.Locations(section.Text)
	agent, _ := loader.ParseAgent(name) // a known name
	if agent.HasFolders() || locations == nil {
		return lines
	}
	lines = append(lines, w.describeBackend(locations, section.Format.Entries(section.Text), holders)...)
	library := loader.Library{Backend: backend.NewMemory(nil), Agent: agent}
	for _, l := range locations {
		library.Sources = append(library.Sources, loader.Source{Path: l.Path})
	}
	lines = append(lines, "sources: # lowest priority first")
	for i, source := range loader.Load(ctx, library).Sources {
		if l := locations[i]; source.PromptLabel == l.Label && !strings.Contains(l.Path, "=") {
			lines = append(lines, "  - "+scalar(l.Path))
		} else {
			lines = append(lines, "  - {label: "+scalar(l.Label)+", path: "+scalar(l.Path)+"}")
		}
	}
	return lines
}

// describeBackend finds where each source lies, by the skills that came from it.
func (w *Workspace) describeBackend(locations []capture.Location, sent []capture.Entry, holders []holder) []string {
	if len(sent) > 0 && !slices.ContainsFunc(sent, func(e capture.Entry) bool {
		return !isFolderOnDisk(path.Dir(e.Path))
	}) {
		return []string{"paths: real"}
	}
	root, rootIsKnown := ".", false
	var mounts []string
	for _, l := range locations {
		dir := path.Clean("/" + l.Path)
		var skills []string
		for _, entry := range sent {
			if folder := path.Dir(entry.Path); path.Dir(folder) == dir {
				skills = append(skills, path.Base(folder))
			}
		}
		found := w.bestHolder(holders, dir, skills)
		above, isBelowRoot := strings.CutSuffix("/"+found, strings.TrimSuffix(dir, "/"))
		above = path.Clean("./" + above)
		switch {
		case found == "" && skills != nil:
			mounts = append(mounts, "  # "+scalar(dir+"/")+": LOCATION  # its skills were not found in this folder")
		case found == "", rootIsKnown && isBelowRoot && above == root:
		case isBelowRoot && !rootIsKnown:
			root, rootIsKnown = above, true
		default:
			mounts = append(mounts, "  "+scalar(strings.TrimSuffix(dir, "/")+"/")+": "+scalar(found))
		}
	}
	lines := []string{"root: " + scalar(root)}
	if mounts != nil {
		lines = append(append(lines, "mounts:"), mounts...)
	}
	return lines
}

// bestHolder is the folder, from the working one, that has all the skills. It prefers a path that ends like the
// source's, and then the fewest other skills. With no skill to go by, only such a path will do.
func (w *Workspace) bestHolder(holders []holder, dir string, skills []string) string {
	endsAlike := func(h holder) bool { return strings.HasSuffix(h.path, dir) }
	candidates := slices.DeleteFunc(slices.Clone(holders), func(h holder) bool {
		lacks := func(skill string) bool { _, has := slices.BinarySearch(h.skills, skill); return !has }
		return slices.ContainsFunc(skills, lacks) || skills == nil && !endsAlike(h)
	})
	if len(candidates) == 0 {
		return ""
	}
	best := slices.MinFunc(candidates, func(a, b holder) int {
		switch {
		case endsAlike(a) == endsAlike(b):
			return cmp.Or(len(a.skills)-len(b.skills), len(a.path)-len(b.path))
		case endsAlike(a):
			return -1
		}
		return 1
	})
	rest, _ := below(best.path+"/", w.Env.Dir)
	return path.Clean("./" + rest)
}

// ReadCapture reads a file from capture --out.
func (w *Workspace) ReadCapture(name string) (*capture.File, error) {
	data, err := w.readInput(name)
	if err != nil {
		return nil, err
	}
	file, err := capture.Parse(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return file, nil
}

// HasChosenAgent reports whether a flag or a configuration names the agent.
func (w *Workspace) HasChosenAgent() bool { return w.settings.agent != "" && w.picked == "" }

// IsUndescribed reports whether nothing says which sources the agent is given, so that ours are a guess.
func (w *Workspace) IsUndescribed() bool { return w.guessed || w.noSources != nil }
