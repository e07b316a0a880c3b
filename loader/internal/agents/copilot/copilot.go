// Package copilot is GitHub Copilot CLI, as its requests and its own listing show it.
package copilot

import (
	"github.com/skillscope/skillscope/loader/internal/agent"
	"github.com/skillscope/skillscope/loader/internal/fault"
	"github.com/skillscope/skillscope/loader/internal/versions"
	"github.com/skillscope/skillscope/loader/internal/walk"
)

// Family is its releases.
func Family() agent.Family {
	return agent.Family{
		Name: "copilot", Traits: traits,
		Known:   []string{"1.0.102"},
		Release: func(versions.Version) agent.Agent { return copilot{} },
	}
}

type copilot struct {
	disabled map[string]agent.Place
	// limit is that of the budget, if a variable sets it.
	limit int
}

// role is what a source is to it. Neighbours of one kind are sorted together.
type role struct {
	kind     string
	commands bool
	// only names the one file in the source that counts.
	only        string
	restriction fault.Restriction
}

func (r role) Scope() string {
	switch r.kind {
	case "inherited":
		return "project"
	case "personal-copilot", "personal-agents":
		return "user"
	}
	return r.kind
}

// roleOf takes a source that the user named for one of the project's.
func roleOf(source agent.Source) role {
	if r, ok := source.Role.(role); ok {
		return r
	}
	return role{kind: "project"}
}

func (copilot) Profile() agent.Profile {
	return agent.Profile{
		Unexamined: []string{"its command line", "skills from an account or an organisation"},
		Listing: agent.Listing{
			Entry: []string{
				"<skill>", "  <name>{name}</name>", "  <description>{description}</description>",
				"  <location>project</location>", "</skill>",
			},
			Template: "<available_skills>\n{skills_list}\n</available_skills>", HasWhenEmpty: true, Separator: "\n",
			Budget: defaultLimit, OverBudget: "the later skills are listed by name only",
		},
	}
}

func (copilot) Search(source agent.Source) walk.Search {
	r := roleOf(source)
	if r.commands {
		return walk.Search{Commands: walk.FlatCommands, Paths: walk.Cleaned, Only: r.only}
	}
	return walk.Search{
		Depth: walk.AnyDepth, StopsAtSkill: true, OwnFile: walk.OwnFileAlone, Paths: walk.Cleaned, Only: r.only,
		Skips: walk.IsHidden,
	}
}
