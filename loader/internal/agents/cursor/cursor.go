// Package cursor is Cursor, modelled from its documentation. It has no program that runs against a local endpoint.
package cursor

import (
	"cmp"
	"strings"

	"github.com/skillscope/skillscope/loader/internal/agent"
	"github.com/skillscope/skillscope/loader/internal/fault"
	"github.com/skillscope/skillscope/loader/internal/header"
	"github.com/skillscope/skillscope/loader/internal/install"
	"github.com/skillscope/skillscope/loader/internal/judge"
	"github.com/skillscope/skillscope/loader/internal/versions"
	"github.com/skillscope/skillscope/loader/internal/walk"
)

// Family is its releases, which are not told apart.
func Family() agent.Family {
	return agent.Family{Name: "cursor", Traits: traits, Known: []string{""},
		Release: func(versions.Version) agent.Agent {
			return cursor{}
		}}
}

type cursor struct{}

// role is what a source is to it.
type role struct {
	scope       string
	restriction fault.Restriction
}

func (r role) Scope() string { return r.scope }

func (cursor) Profile() agent.Profile {
	return agent.Profile{
		Modelled: "from its documentation, which leaves open the listing's text, any budget, which copy of a name " +
			"wins, links, hidden folders and what it repairs",
		Unexamined: []string{"its settings and plugins", "its cloud agents, which may read fewer folders"},
		Listing: agent.Listing{
			Entry:    []string{"- {name}: {description} ({path})"},
			Template: "Skills that can be read when they apply:\n\n{skills_list}", HasWhenEmpty: true,
			Separator: "\n\n",
		},
	}
}

func (cursor) Discover(host *agent.Host) agent.Plan {
	root := cmp.Or(host.RepositoryRoot(), host.Dir)
	var sources []agent.Source
	for _, relative := range host.Packages(".cursor", ".agents") {
		sources = append(sources, agent.WithRole(role{"package", agent.AwaitPackage(relative)}, host.Existing(
			agent.Conventional(relative, host.Dir, relative, ".agents", "skills"),
			agent.Conventional(relative, host.Dir, relative, ".cursor", "skills"))...)...)
	}
	for _, level := range []struct {
		scope, title, dir string
	}{{"user", "User", host.Home}, {"project", "Project", root}} {
		in := func(owner string) agent.Source {
			return agent.Conventional(level.title+" "+owner, level.dir, "."+strings.ToLower(owner), "skills")
		}
		found := append(host.Existing(in("Codex"), in("Claude"), in("Agents")), in("Cursor"))
		sources = append(sources, agent.WithRole(role{scope: level.scope}, found...)...)
	}
	return agent.Plan{Sources: agent.Distinct(sources)}
}

func (cursor) Search(agent.Source) walk.Search {
	return walk.Search{
		Depth: walk.AnyDepth, Paths: walk.Cleaned, Reserved: []string{".system"},
		Skips: func(name string) bool { return walk.IsHidden(name) || name == "node_modules" },
	}
}

func (cursor) Resolve(catalog *agent.Catalog) agent.Resolution { return agent.LastWins(catalog) }

var keys = judge.SpecKeys("paths", "globs", judge.UserOnly)

func (cursor) Judge(source agent.Source, r *judge.Reading) {
	if !r.Begin(judge.JavaScript(), keys) {
		return
	}
	r.ReplaceInvalid()
	if !r.Split(judge.LineFence) || !r.Parse(judge.Parser{Dialect: header.Standard()}) {
		return
	}
	r.Required("name")
	r.Name, r.Description = r.Found.Folder, r.Required("description")
	r.ReadMetadata()
	if role, ok := source.Role.(role); ok {
		r.Restrict(role.restriction)
	}
	for _, key := range []string{"globs", "paths"} {
		if patterns := r.List(key, ","); patterns != nil {
			r.AwaitFiles(key, patterns)
		}
	}
	if value := r.Fields.Get(judge.UserOnly); value != nil && value.Text == "true" {
		r.KeepForUser()
	}
}

var traits = agent.Traits{
	Title:   "Cursor",
	Signs:   agent.Signs{Skills: []string{".cursor/skills"}, Project: []string{".cursor"}, Home: []string{".cursor"}},
	Sharing: agent.Sharing{Folder: agent.SharedFolder, Hide: agent.HideByKey},
	Distribution: install.Distribution{
		Programs:  []string{"cursor-agent", "cursor"},
		Versioned: `/cursor-agent/versions/` + install.Release + `/|` + install.Managed("cursor-cli"),
		Homes:     []string{".local/bin"},
	},
}
