package deepagents

import (
	"regexp"
	"slices"
	"strings"

	"github.com/skillscope/skillscope/loader/internal/agent"
	"github.com/skillscope/skillscope/loader/internal/install"
)

var (
	pythonTraits = agent.Traits{
		Signs: agent.Signs{Python: []string{"deepagents"}},
		Distribution: install.Distribution{
			Registry: install.PyPI, Packages: []string{"deepagents"}, Prose: &pythonProse,
		},
		Layout: layout("deepagents", false),
	}
	javaScriptTraits = agent.Traits{
		Signs: agent.Signs{Node: []string{"deepagents"}},
		Distribution: install.Distribution{
			Registry: install.NPM, Packages: []string{"deepagents"}, Prose: &javaScriptProse,
		},
		Layout: layout("deepagents-js", true),
	}
	codeTraits = agent.Traits{
		Signs: agent.Signs{
			Python: []string{"deepagents-code"}, Skills: []string{".deepagents/skills"},
			Project: []string{".deepagents"}, Home: []string{".deepagents"}, Variable: "DEEPAGENTS_HOME",
			LendsFolders: true,
		},
		Sharing: agent.Sharing{
			Folder: agent.SharedFolder,
			Hide:   func(string) string { return "This agent has no switch, so move the skill out of its folders." },
		},
		Distribution: install.Distribution{
			Registry: install.PyPI, Packages: []string{"deepagents-code"},
			Programs: []string{"dcode", "deepagents-code"},
			Pins:     "deepagents", Prose: &pythonProse,
		},
		Layout: pythonTraits.Layout,
	}
)

var (
	locationLine = regexp.MustCompile("(?m)^\\*\\*(.*) Skills\\*\\*: `(.*)`(?: \\(higher priority\\))?$")
	boldEntry    = regexp.MustCompile(`(?m)^- \*\*(.+?)\*\*: `)
	readsPath    = regexp.MustCompile("(?m)^  (?:->|→) Read `(.*)` for full instructions(\n  → Import: .*)?")
)

// layout tells the two packages apart by the arrow before each path.
func layout(format string, hasRealArrow bool) agent.Layout {
	find := func(role, text string) (start, end int) {
		if !agent.IsProgram(role) || strings.Contains(text, "\n  → Read `") != hasRealArrow {
			return 0, 0
		}
		return findCatalogue(text)
	}
	return agent.Layout{Format: format, Find: find, Entry: boldEntry, End: readsPath, Location: locationLine}
}

const warningsTag, warningsEnd = "<skill_load_warnings>", "</skill_load_warnings>"

// findCatalogue returns the part of a system prompt that certainly comes from the skills middleware: from its list of
// locations to its last entry. The prose before and after that is left out, because nothing separates it from the
// user's own prompt. The span is empty if there is no skills section.
func findCatalogue(text string) (start, end int) {
	start = len(text)
	if lines := locationLine.FindAllStringIndex(text, -1); lines != nil {
		last := max(slices.IndexFunc(lines, func(line []int) bool { return text[line[1]-1] == ')' }), 0)
		first := last
		for first > 0 && lines[first-1][1]+1 == lines[first][0] {
			first--
		}
		start, end = lines[first][0], lines[last][1]
		if strings.HasPrefix(strings.TrimLeft(text[end:], "\n"), warningsTag) {
			end += max(strings.Index(text[end:], warningsEnd)+len(warningsEnd), len(warningsTag))
		}
	}
	paths := readsPath.FindAllStringIndex(text, -1)
	if paths == nil {
		return min(start, end), end
	}
	last := 0
	for last+1 < len(paths) && strings.HasPrefix(text[paths[last][1]:], "\n- **") {
		last++
	}
	// The first entry starts at the nearest line that can start one.
	first := strings.LastIndex("\n"+text[:paths[0][0]], "\n- **")
	if first < 0 {
		return min(start, end), end
	}
	return min(start, first), max(end, paths[last][1])
}
