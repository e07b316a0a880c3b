// Package hermes is Hermes Agent, as its requests and its source show it.
package hermes

import (
	"regexp"
	"slices"
	"strings"

	"github.com/skillscope/skillscope/loader/internal/agent"
	"github.com/skillscope/skillscope/loader/internal/fault"
	"github.com/skillscope/skillscope/loader/internal/install"
	"github.com/skillscope/skillscope/loader/internal/versions"
	"github.com/skillscope/skillscope/loader/internal/walk"
)

// Family is its releases.
func Family() agent.Family {
	return agent.Family{
		Name: "hermes", Traits: traits,
		Known:   []string{"0.19.0"},
		Release: func(versions.Version) agent.Agent { return hermes{tools: usualTools()} },
	}
}

var traits = agent.Traits{
	Title: "Hermes",
	Signs: agent.Signs{
		Python: []string{"hermes-agent"}, Skills: []string{projectFolder},
		Project: []string{".hermes/config.yaml", ".hermes.md", "HERMES.md"},
		Home:    []string{".hermes", "AppData/Local/hermes"}, Variable: homeVariable,
	},
	Sharing: agent.Sharing{Hide: func(name string) string {
		return "Add this to the list skills.disabled in Hermes's config.yaml:\n- " + name
	}},
	Distribution: install.Distribution{
		Registry: install.PyPI, Packages: []string{"hermes-agent"}, Programs: []string{"hermes"},
	},
	Layout: agent.Layout{
		Format: "hermes",
		Find: func(role, text string) (start, end int) {
			start, end = agent.Element(role, text, "available_skills")
			if !agent.IsOutline(text[start:end]) {
				return 0, 0
			}
			return start, end
		},
		Entry:       regexp.MustCompile(`(?m)^    - (.*?)(?:: |$)`),
		End:         regexp.MustCompile(`(?m)()$`),
		IsDescribed: func(name, entry string) bool { return strings.Contains(entry, name+": ") },
	},
}

type hermes struct {
	// system is as runtime.GOOS names it, and "" is this one.
	system string
	// disabled has the restriction of each name that the settings switch off.
	disabled map[string]fault.Restriction
	tools    tools
	// environments are those that it runs in, of the ones that it can tell.
	environments []string
	// hasIndex is true once it has saved an index of its own folder. From that it lists, by name only, the
	// skills that are for other environments.
	hasIndex bool
}

// role is what a source is to it.
type role struct {
	scope string
	// isExternal marks a folder that the settings add.
	isExternal  bool
	restriction fault.Restriction
}

func (r role) Scope() string { return r.scope }

// roleOf takes a source that the user named for one that the settings add.
func roleOf(source agent.Source) role {
	if r, ok := source.Role.(role); ok {
		return r
	}
	return role{isExternal: true}
}

func (hermes) Profile() agent.Profile {
	return agent.Profile{
		Unexamined: []string{"its command line", "what its plugins and MCP servers add", "its messaging platforms"},
		Listing: agent.Listing{
			Entry: []string{"    - {name}: {description}"}, HasWhenEmpty: true, Separator: "\n\n",
			Template: "These skills are grouped by category. `skill_view` gives one in full.\n\n" +
				"<available_skills>\n{skills_list}\n</available_skills>",
		},
	}
}

var skippedFolders = []string{
	".git", ".github", ".hub", ".archive", ".venv", "venv", "node_modules", "site-packages", "__pycache__", ".tox",
	".nox", ".pytest_cache", ".mypy_cache", ".ruff_cache",
}

func (hermes) Search(agent.Source) walk.Search {
	return walk.Search{
		Depth: walk.AnyDepth, OwnFile: walk.OwnFileToo, Paths: walk.Cleaned, FolderFiles: []string{"DESCRIPTION.md"},
		Skips:        func(name string) bool { return slices.Contains(skippedFolders, name) },
		SkipsInSkill: []string{"references", "templates", "assets", "scripts"},
		// It keeps there what it has retired, and what it has downloaded and not yet installed.
		Reserved: []string{".archive", ".hub"},
	}
}
