package codex

import (
	"regexp"
	"slices"
	"strings"

	"github.com/skillscope/skillscope/loader/internal/agent"
	"github.com/skillscope/skillscope/loader/internal/install"
)

var traits = agent.Traits{
	Title: "Codex", Log: logFormat,
	Signs: agent.Signs{
		Node: []string{"@openai/codex-sdk", "@openai/codex"}, Skills: []string{".codex/skills", ".codex-plugin"},
		Project: []string{".codex"}, Home: []string{".codex"}, Variable: "CODEX_HOME",
		Together: []string{agent.SharedFolder, "AGENTS.md"},
	},
	Sharing: agent.Sharing{
		Folder: agent.SharedFolder, SideFile: policyFile, SideText: userOnlyPolicy, Install: "codex plugin add",
		Hide: func(string) string {
			return "Add this to " + policyFile + " in its folder:\n" + strings.TrimSpace(userOnlyPolicy)
		},
	},
	Distribution: install.Distribution{
		Registry: install.NPM, Packages: []string{"@openai/codex"}, Programs: []string{"codex"},
		Versioned: `/packages/standalone/releases/` + install.Release + `[^/]*/|` + install.Managed("codex"),
		Homes:     []string{".local/bin"},
	},
	Layout: agent.Layout{
		Format: "codex", Find: findListing, Expand: expandAliases,
		IsDescribed: func(name, entry string) bool { return !strings.HasPrefix(entry, "- "+name+": (file: ") },
		Entry:       regexp.MustCompile("(?m)^- ([^`\n]+?): .*\\(file: "), End: filePath,
	},
	Redirection: agent.Redirection{Arguments: redirect, Errands: []string{"chatgpt.com", "github.com"}},
}

var (
	filePath  = regexp.MustCompile(`(?m)\(file: (.*)\)$`)
	pathAlias = regexp.MustCompile("(?m)^- `(r\\d+)` = `(.*)`$")
)

func findListing(role, text string) (start, end int) {
	// Copilot has the same tag, around advice with no list.
	start, end = agent.Element(role, text, "skills_instructions")
	if filePath.MatchString(text[start:end]) {
		return start, end
	}
	return 0, 0
}

// expandAliases spells out the folders, since the numbers of their aliases are chance.
func expandAliases(text string) string {
	var aliases []string
	for _, alias := range pathAlias.FindAllStringSubmatch(text, -1) {
		aliases = append(aliases, "(file: "+alias[1]+"/", "(file: "+alias[2]+"/")
	}
	return strings.NewReplacer(aliases...).Replace(text)
}

// redirect defines a provider on the command line, since Codex reads no variable for the address.
func redirect(args []string, to agent.Endpoint) []string {
	provider := `model_providers.skillscope={name="skillscope",base_url="` + to.Address +
		`/v1",env_key="OPENAI_API_KEY"}`
	// Settings before a subcommand are lost if it has any of its own.
	at := slices.IndexFunc(args, func(arg string) bool { return arg == "exec" || arg == "e" }) + 1
	return slices.Insert(args, at, "-c", provider, "-c", "model_provider=skillscope", "-c", "analytics.enabled=false")
}
