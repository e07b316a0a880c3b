package claude

import (
	"slices"
	"strings"
)

// bundledSkill is a skill of release 2.1.358's own, by its size alone.
type bundledSkill struct {
	name string
	// width is that of its description, and tokens the count of its whole entry.
	width, tokens int
	// yields marks one that can lose its description to the budget, and stays one that disableBundledSkills leaves.
	yields, stays bool
	// needsSignIn marks one that only a subscriber gets.
	needsSignIn bool
}

var bundledSkills = []bundledSkill{
	{name: "dataviz", width: 1436, tokens: 332},
	{name: "update-config", width: 690, tokens: 154},
	{name: "keybindings-help", width: 228, tokens: 58},
	{name: "code-review", width: 1060, tokens: 259},
	{name: "simplify", width: 176, tokens: 42},
	{name: "fewer-permission-prompts", width: 163, tokens: 38},
	{name: "loop", width: 336, tokens: 91},
	{name: "schedule", width: 451, tokens: 107, needsSignIn: true},
	{name: "claude-api", width: 1170, tokens: 322},
	{name: "workflow-authoring", width: 230, tokens: 50},
	{name: "run", width: 361, tokens: 81},
	{name: "plugin-authoring", width: 255, tokens: 67, stays: true},
	{name: "init", width: 59, tokens: 16, yields: true},
	{name: "security-review", width: 71, tokens: 17, yields: true},
}

// commandNames are the agent's own commands that were found to keep a skill from having that second name.
var commandNames = strings.Fields(`add-dir agents autocompact background batch branch btw bug cd clear color compact
	config context copy debug deep-research diff doctor effort exit export fast feedback focus fork goal heapdump help
	hooks ide insights keybindings list-agents login logout mcp memory mobile model output-style passes permissions plan
	plugin powerup radio recap release-notes reload-plugins reload-skills rename resume rewind run-skill-generator
	sandbox scroll-speed setup-bedrock skills status statusline stickers subtask tasks team-onboarding terminal-setup
	theme tui usage verify workflows`)

func builtInNames() []string {
	names := slices.Clone(commandNames)
	for _, skill := range bundledSkills {
		names = append(names, skill.name)
	}
	return names
}
