// Package codex is Codex CLI, as its requests and its source show it.
package codex

import (
	"cmp"
	"path"
	"strings"

	"github.com/skillscope/skillscope/loader/internal/agent"
	"github.com/skillscope/skillscope/loader/internal/fault"
	"github.com/skillscope/skillscope/loader/internal/jsonfile"
	"github.com/skillscope/skillscope/loader/internal/versions"
	"github.com/skillscope/skillscope/loader/internal/walk"
)

// Family is its releases.
func Family() agent.Family {
	return agent.Family{
		Name: "codex", Traits: traits,
		Known: []string{"0.177.3"},
		Release: func(v versions.Version) agent.Agent {
			return codex{settings: &settings{omitsDescriptions: agent.Setting[bool]{Value: v.From("0.177")}}}
		},
	}
}

type codex struct{ settings *settings }

// scope is the kind of a source. The listing runs in this order.
type scope uint8

const (
	bundled scope = iota + 1
	admin
	project
	user
)

// role is what a source is to it.
type role struct {
	scope scope
	// pluginRoot is the folder of the plugin that the source is in, if any.
	pluginRoot string
	// portablePlugin is its name if it is in the Agent Plugins format.
	portablePlugin string
	restriction    fault.Restriction
}

func (r role) Scope() string {
	if r.pluginRoot != "" {
		return "plugin"
	}
	return [...]string{"", "bundled", "admin", "project", "user"}[r.scope]
}

// roleOf takes a source that the user named for one of the project's.
func roleOf(source agent.Source) role {
	if r, ok := source.Role.(role); ok {
		return r
	}
	return role{scope: project}
}

func (codex) Profile() agent.Profile {
	return agent.Profile{
		Unexamined: []string{"its command line, with any --profile there", "skills and plugins from an account"},
		Listing: agent.Listing{
			Entry:    []string{"- {name}: {description} (file: {path})"},
			Template: "## Skills\n{skills_list}", HasWhenEmpty: true, Separator: "\n\n",
			Budget:     new(settings).budget(0).Limit * bytesPerToken,
			OverBudget: "descriptions are shortened evenly, then skills are left out",
		},
	}
}

func (codex) Search(source agent.Source) walk.Search {
	if roleOf(source).portablePlugin != "" {
		return walk.Search{Paths: walk.SourceResolved, Skips: walk.IsHidden, SideFile: policyFile}
	}
	return walk.Search{
		Depth: 6, OwnFile: walk.OwnFileToo, Paths: walk.SourceResolved,
		Skips: walk.IsHidden, Reserved: []string{".system"}, SideFile: policyFile,
		Namespaces: &walk.Namespaces{Manifests: pluginKind.Manifests, Name: namespace},
	}
}

func namespace(dir string, manifest []byte) string {
	value, err := jsonfile.Strict.Parse(manifest)
	if err != nil || value.Kind() != jsonfile.Map {
		return ""
	}
	return cmp.Or(strings.TrimSpace(value.Get("name").Text()), path.Base(dir))
}
