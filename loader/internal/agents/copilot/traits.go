package copilot

import (
	"cmp"
	"path/filepath"

	"github.com/skillscope/skillscope/loader/internal/agent"
	"github.com/skillscope/skillscope/loader/internal/install"
)

var traits = agent.Traits{
	OpenConversation: "A conversation that is open sees a change after /skills reload.",
	Title:            "Copilot", Log: logFormat,
	Signs: agent.Signs{
		Python: []string{"github-copilot-sdk"}, Node: []string{"@github/copilot", "@github/copilot-sdk"},
		Skills: []string{".github/skills"}, Project: []string{".github/copilot-instructions.md"},
		Home: []string{".copilot"}, Variable: "COPILOT_HOME",
	},
	Sharing: agent.Sharing{Folder: agent.SharedFolder, Hide: agent.HideByKey, Install: "copilot plugin install"},
	Distribution: install.Distribution{
		Registry: install.NPM, Packages: []string{"@github/copilot"}, Programs: []string{"copilot"},
		// Homebrew's formulae of this name are another maker's program.
		Versioned: `/Caskroom/copilot-cli(?:@[a-z]+)?/` + install.Release + `/`,
		Homes:     []string{".local/bin"}, Updates: updateFolders,
	},
	Layout: agent.XMLLayout,
	Redirection: agent.Redirection{Variables: func(getenv func(string) string, to agent.Endpoint) []string {
		return []string{
			"COPILOT_PROVIDER_BASE_URL=" + to.Address + "/v1", "COPILOT_PROVIDER_API_KEY=" + to.Key,
			"COPILOT_MODEL=" + cmp.Or(getenv("COPILOT_MODEL"), "made-up"), "COPILOT_OFFLINE=true",
			"COPILOT_AUTO_UPDATE=false",
		}
	}},
}

func updateFolders(env install.Environment) []string {
	return []string{
		filepath.Join(cmp.Or(env.Getenv("COPILOT_HOME"), filepath.Join(env.Home, ".copilot")), "pkg"),
		filepath.Join(cmp.Or(env.Getenv("XDG_CACHE_HOME"), filepath.Join(env.Home, ".cache")), "copilot", "pkg"),
		filepath.Join(env.Home, "Library", "Caches", "copilot", "pkg"),
	}
}
