// Package initconfig writes a first configuration: from the folders that were found, or from a capture.
package initconfig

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
	"github.com/skillscope/skillscope/loader/hostpath"
	"github.com/skillscope/skillscope/ui/internal/capture"
	"github.com/skillscope/skillscope/ui/internal/project"
	"github.com/skillscope/skillscope/ui/internal/project/config"
	"github.com/skillscope/skillscope/ui/internal/project/detect"
	"github.com/skillscope/skillscope/ui/internal/project/scan"
	"github.com/skillscope/skillscope/ui/internal/project/sources"
)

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

// FromFolders describes the agents and the folders that were found. It leaves out the user's personal folders.
func FromFolders(ctx context.Context, setup *project.Setup) (string, error) {
	agents := setup.Choice.Project.Names
	if setup.Choice.Project.IsPicked && setup.FixedOrder {
		agents = detect.Proposed(ctx, setup.Machine, agents)
	}
	if setup.FixedOrder {
		return configHead + "\n" + agentLines(ctx, setup, agents) +
			"\n\n# There are no sources here, since these agents find their own folders.\n" + ownFoldersTail +
			configTail, nil
	}
	lines, err := describeSources(setup)
	if err != nil {
		return "", err
	}
	if len(agents) == 1 || !setup.Found.FollowsAgent() {
		return configHead + "\n" + agentLines(ctx, setup, agents) + "\n" + strings.Join(lines, "\n") + "\n" +
			configTail, nil
	}
	// A program that the project builds has sources, and the agents that work on the project have their own folders.
	app := "\n    agent: " + agents[0] + strings.ReplaceAll(strings.Join(lines, "\n"), "\n", "\n    ")
	return configHead + "\nprofiles:\n  app:" + strings.ReplaceAll(app, "    \n", "") + "\n  coding:\n    agents: [" +
		strings.Join(agents[1:], ", ") + "]\n" + configTail, nil
}

const ownFoldersTail = "\n# only-for:                 # skills that are meant for some of the agents\n" +
	"#   deploy: [claude]"

// agentLines uses the key "agent" for one that has all the project's skills.
func agentLines(ctx context.Context, setup *project.Setup, agents []string) string {
	const pin = "Pin a release with NAME@VERSION.\n"
	hasAll := func() bool {
		alone := project.Load(ctx, []*project.Setup{setup}, project.Verdicts)
		return project.Compare(ctx, alone)[0].Gaps == nil
	}
	if len(agents) == 1 && (!setup.FixedOrder || hasAll()) {
		return "# Whose rules apply. " + pin + "agent: " + agents[0]
	}
	return "# The project's agents. check covers them all, and holds them to the same skills.\n# " + pin +
		"agents: [" + strings.Join(agents, ", ") + "]"
}

func describeSources(setup *project.Setup) (lines []string, err error) {
	specs := setup.Settings.Typed.Sources
	if len(specs) == 0 {
		specs = projectSources(setup)
	}
	if len(specs) == 0 {
		return nil, errors.New("no folder of skills was found here; name them, as in: skillscope init ./skills")
	}
	lines = append(lines, "\n# The root of the agent's backend. With one, write each source from it, as /skills/.")
	if setup.Settings.Typed.Root == "" {
		lines = append(lines, "# root: .")
	} else {
		lines = append(lines, "root: "+scalar(config.Redact(setup.Settings.Typed.Root)))
	}
	if setup.Settings.Typed.Paths != "" {
		lines = append(lines, "paths: "+setup.Settings.Typed.Paths)
	}
	for i, mount := range setup.Settings.Typed.Mounts {
		if i == 0 {
			lines = append(lines, "mounts:")
		}
		prefix, location, _ := strings.Cut(config.Redact(mount), "=")
		lines = append(lines, "  "+scalar(prefix)+": "+scalar(location))
	}
	lines = append(lines, "\n# Lowest priority first, as in the agent's code. skillscope capture checks that they are.",
		"sources:")
	for _, spec := range specs {
		lines = append(lines, "  - "+scalar(config.Redact(spec)))
	}
	return lines, nil
}

func projectSources(setup *project.Setup) (paths []string) {
	for _, source := range setup.Library.Sources {
		rest, isInProject := hostpath.Relative(setup.Machine.Absolute(source.Path), setup.Machine.Dir)
		isIts := func(name string) bool { return isOwnFolder(name, rest) }
		switch {
		case !setup.Found.FollowsAgent():
			paths = append(paths, source.Path)
		case isInProject && !slices.ContainsFunc(setup.Choice.Project.Names[1:], isIts):
			paths = append(paths, rest)
		}
	}
	return sources.Condense(paths)
}

func isOwnFolder(name, folder string) bool {
	agent, _ := loader.ParseAgent(name) // it has been opened
	return slices.Contains(agent.Signs.Skills, folder)
}

// FromCapture describes a capture, with a profile for each section if there are several.
func FromCapture(ctx context.Context, setup *project.Setup, file *capture.File) string {
	search := scan.Search{Files: setup.Machine.Files(), Reach: scan.Everywhere, Depth: scan.UsualDepth}
	holders, _ := search.Holders(ctx, filepath.ToSlash(setup.Machine.Dir))
	var body []string
	taken := map[string]int{}
	for _, section := range file.Sections {
		lines := describeSection(ctx, setup, section, holders)
		if len(file.Sections) == 1 {
			body = lines
			break
		}
		name := section.Sender()
		taken[name]++
		if taken[name] > 1 {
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

func describeSection(ctx context.Context, setup *project.Setup, section capture.Section,
	holders []scan.Holder) []string {
	agent := section.Format.Agent(setup.Library.Agent)
	lines := []string{"agent: " + agent.Name}
	locations := section.Format.Locations(section.Text)
	if agent.HasFolders() || locations == nil {
		return lines
	}
	lines = append(lines, describeBackend(setup, locations, section.Format.Entries(section.Text), holders)...)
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
func describeBackend(setup *project.Setup, locations []capture.Location, sent []capture.Entry,
	holders []scan.Holder) []string {
	if len(sent) > 0 && !slices.ContainsFunc(sent, func(e capture.Entry) bool {
		return !hostpath.IsFolder(path.Dir(e.Path))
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
		found := bestHolder(setup, holders, dir, skills)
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
func bestHolder(setup *project.Setup, holders []scan.Holder, dir string, skills []string) string {
	endsAlike := func(h scan.Holder) bool { return strings.HasSuffix(h.Path, dir) }
	candidates := slices.DeleteFunc(slices.Clone(holders), func(h scan.Holder) bool {
		lacks := func(skill string) bool { _, has := slices.BinarySearch(h.Skills, skill); return !has }
		return slices.ContainsFunc(skills, lacks) || skills == nil && !endsAlike(h)
	})
	if len(candidates) == 0 {
		return ""
	}
	best := slices.MinFunc(candidates, func(a, b scan.Holder) int {
		switch {
		case endsAlike(a) == endsAlike(b):
			return cmp.Or(len(a.Skills)-len(b.Skills), len(a.Path)-len(b.Path))
		case endsAlike(a):
			return -1
		}
		return 1
	})
	rest, _ := hostpath.Relative(best.Path, setup.Machine.Dir)
	return rest
}
