package claude

import (
	"regexp"
	"strings"

	"github.com/skillscope/skillscope/loader/internal/agent"
	"github.com/skillscope/skillscope/loader/internal/install"
)

var traits = agent.Traits{
	Title: "Claude Code", Log: logFormat,
	OpenConversation: "A conversation that is open hears of a new skill with its next request, and keeps the entries " +
		"that it was sent.",
	Signs: agent.Signs{
		Python:  []string{"claude-agent-sdk"},
		Node:    []string{"@anthropic-ai/claude-agent-sdk", "@anthropic-ai/claude-code"},
		Skills:  []string{".claude/skills", ".claude/commands", ".claude-plugin"},
		Project: []string{".claude", "CLAUDE.md"}, Home: []string{".claude"}, Variable: "CLAUDE_CONFIG_DIR",
	},
	Sharing: agent.Sharing{Folder: ".claude/skills", Hide: agent.HideByKey, Install: "claude plugin install"},
	Distribution: install.Distribution{
		Registry: install.NPM, Packages: []string{"@anthropic-ai/claude-code"}, Programs: []string{"claude"},
		Versioned: `/claude/versions/` + install.Release + `(?:/|$)|` + install.Managed("claude|claude-code"),
		Homes:     []string{".local/bin", ".claude/local/node_modules/.bin"},
	},
	Layout: agent.Layout{
		Format: "claude", Find: findListing,
		IsDescribed: func(_, entry string) bool { return strings.Contains(entry, ": ") },
		Entry:       regexp.MustCompile(`(?m)^- (.+?)(?:: | \(.*?\)(?:: |$)|:?$)`),
		End:         regexp.MustCompile(`()(?s:.*\S)`),
	},
	Redirection: agent.Redirection{
		Variables: func(func(string) string, agent.Endpoint) []string {
			// With the first, it takes no provider, address or key from its settings.
			return []string{"CLAUDE_CODE_PROVIDER_MANAGED_BY_HOST=1", "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1"}
		},
		Unset: []string{
			"CLAUDE_CODE_USE_BEDROCK", "CLAUDE_CODE_USE_VERTEX", "CLAUDE_CODE_USE_FOUNDRY", "CLAUDE_CODE_USE_MANTLE",
			"ANTHROPIC_UNIX_SOCKET",
		},
	},
}

var listing = regexp.MustCompile(`(?m)^.* with the Skill tool:\n\n(- .*(?:\n[^<\n].*)*)`)

func findListing(role, text string) (start, end int) {
	at := listing.FindStringSubmatchIndex(text)
	// For some models, the list is a part of the user's message, in a block of its own.
	isOwnBlock := at != nil && text[:at[0]] == "<system-reminder>\n" &&
		strings.HasPrefix(text[at[1]:], "\n</system-reminder>")
	if at != nil && agent.IsProgram(role) || isOwnBlock && role == "user" {
		return at[2], at[3]
	}
	return 0, 0
}
