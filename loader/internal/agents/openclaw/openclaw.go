// Package openclaw is OpenClaw, as its requests and its source show it.
package openclaw

import (
	"path"

	"github.com/skillscope/skillscope/loader/internal/agent"
	"github.com/skillscope/skillscope/loader/internal/fault"
	"github.com/skillscope/skillscope/loader/internal/install"
	"github.com/skillscope/skillscope/loader/internal/versions"
	"github.com/skillscope/skillscope/loader/internal/walk"
)

const verified = "2026.9.6"

// Family is its releases.
func Family() agent.Family {
	return agent.Family{
		Name: "openclaw", Traits: traits,
		Known: []string{verified},
		Release: func(release versions.Version) agent.Agent {
			return openclaw{limits: usualLimits(), hasKnownKeys: release == versions.Parse(verified)}
		},
	}
}

// workspaceSigns are files that it writes into each new workspace.
var workspaceSigns = []string{"SOUL.md", "IDENTITY.md"}

var traits = agent.Traits{
	Title: "OpenClaw",
	Signs: agent.Signs{
		Node: []string{"openclaw"}, Skills: []string{".openclaw/skills", ".openclaw/workspace/skills"},
		Project: []string{".openclaw"}, Together: workspaceSigns,
		Home: []string{".openclaw"}, Variable: stateVariable,
	},
	Sharing: agent.Sharing{Hide: agent.HideByKey},
	Distribution: install.Distribution{
		Registry: install.NPM, Packages: []string{"openclaw"}, Programs: []string{"openclaw"},
		Versioned: install.Managed("openclaw|openclaw-cli"), Homes: []string{".openclaw/bin", ".npm-global/bin"},
	},
	Layout: agent.XMLLayout,
}

type openclaw struct {
	// hasKnownKeys is false of a release whose settings may have other keys than ours, which we then do not refuse.
	hasKnownKeys bool

	config config
	limits limits
	// machine is nil until the settings are read. Nothing is then known of what a skill requires.
	machine *machine
	// homes are the spellings of the home folder, which a listing writes as "~".
	homes []string
	// linkTargets are the real folders into which a link may lead from a source.
	linkTargets []string
}

// The scopes whose rules differ from the others'.
const (
	// personal folders may link to skills anywhere, and the listing has the path that the link leads to.
	personal = "user"
	bundled  = "bundled"
	extra    = "extra"
	workshop = "workshop"
)

// role is what a source is to it.
type role struct {
	scope string
	// allowsTargets is true where skills.load.allowSymlinkTargets applies.
	allowsTargets bool
	// lastChild is the last folder that it looks into, in a source with too many; or "".
	lastChild string
	// shownAs is the folder through which the listing reaches a plugin's skills.
	shownAs     string
	restriction fault.Restriction
}

func (r role) Scope() string { return r.scope }

// roleOf takes a source that the user named for a workspace's.
func roleOf(source agent.Source) role {
	if r, ok := source.Role.(role); ok {
		return r
	}
	return role{scope: "project", allowsTargets: true}
}

func (openclaw) Profile() agent.Profile {
	return agent.Profile{
		Unexamined: []string{
			"its command line", "the environment of its gateway, where that is not this shell's",
			"what a session, a sandbox or a connected node changes", "whether a skill's file has a second hard link",
		},
		Listing: agent.Listing{
			Entry: agent.XMLEntry, HasWhenEmpty: true, Separator: "\n",
			Template: "Each of these skills has a file, to be read when it suits the task.\n\n" +
				"<available_skills>\n{skills_list}\n</available_skills>",
			Budget:     usualLimits().characters.Value,
			OverBudget: "descriptions are shortened, and then skills are left out",
		},
	}
}

func (openclaw) Search(source agent.Source) walk.Search {
	const depth, depthOfExtra = 6, 2
	search := walk.Search{
		Depth: depth, StopsAtSkill: true, OwnFile: walk.OwnFileAlone, Paths: walk.Cleaned, SideFile: originFile,
		// A child with this name does not count as a level.
		Deeper: walk.Deeper{Child: "skills", Depth: depth + 1},
		Skips:  func(name string) bool { return walk.IsHidden(name) || name == "node_modules" },
	}
	switch scope := roleOf(source).scope; {
	case scope == personal:
		search.Paths = walk.Resolved
	case scope == workshop:
		search.OwnFile = walk.OwnFileIgnored
	case scope == extra && path.Base(source.Path) != "skills":
		search.Depth = depthOfExtra
	}
	return search
}
