// Package claude is Claude Code, as its requests and its documentation show it.
package claude

import (
	"strings"

	"github.com/skillscope/skillscope/loader/internal/agent"
	"github.com/skillscope/skillscope/loader/internal/fault"
	"github.com/skillscope/skillscope/loader/internal/versions"
	"github.com/skillscope/skillscope/loader/internal/walk"
)

// Family is its releases.
func Family() agent.Family {
	return agent.Family{
		Name: "claude", Traits: traits,
		Known:   []string{"2.1.358"},
		Release: func(v versions.Version) agent.Agent { return claude{version: v, settings: &settings{}} },
	}
}

type claude struct {
	version  versions.Version
	settings *settings
}

// role is what a source is to it. The zero value is a folder of skills.
type role struct {
	scope string
	// commands marks a source of Markdown files, and only names the one file or folder in it that counts.
	commands bool
	only     string
	// holdsAccounts marks the personal folder, unless the user has a skill called "synced" in it.
	holdsAccounts bool
	// plugin is the name that its skills get before theirs.
	plugin      string
	restriction fault.Restriction
	// command replaces the name and the description of a command, where a manifest gives them.
	command, description string
}

func (r role) Scope() string { return r.scope }

func roleOf(source agent.Source) role {
	r, _ := source.Role.(role)
	return r
}

func (claude) Profile() agent.Profile {
	return agent.Profile{
		Unexamined: []string{
			"its command line", "skills from an MCP server",
			"the rarer keys of its settings, of which an invalid one voids its file",
		},
		Listing: agent.Listing{
			Entry:    []string{"- {name}: {description}"},
			Template: "Skills that can be invoked by name:\n\n{skills_list}", HasWhenEmpty: true, Separator: "\n\n",
			Budget:     new(settings).budget(0).Limit,
			OverBudget: "the least-used skills lose their descriptions",
		},
	}
}

func (claude) Search(source agent.Source) walk.Search {
	r := roleOf(source)
	search := walk.Search{Paths: walk.Cleaned, Order: walk.LocaleOrderOfNames, Only: r.only}
	switch {
	case r.commands:
		search.Commands = walk.NestedCommands
	case r.plugin != "":
		search.OwnFile = walk.OwnFileAlone
	default:
		search.Skips = func(name string) bool { return strings.EqualFold(name, syncedFolder) }
		// The agent keeps an account's skills there, which are a source of their own.
		if source.Role == nil || r.holdsAccounts {
			search.Reserved = []string{syncedFolder, ".trash"}
		}
	}
	return search
}
