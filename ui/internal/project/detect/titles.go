package detect

import (
	"slices"
	"strings"

	"github.com/skillscope/skillscope/loader"
)

// AgentTitle names an agent for people.
func AgentTitle(agent loader.Agent) string {
	return strings.TrimSpace(agent.Title + " " + agent.Version)
}

// Titles names agents in a sentence, from the form that --agent takes.
func Titles(specs ...string) string {
	var titles []string
	for _, spec := range specs {
		agent, _ := loader.ParseAgent(spec) // it has been opened
		if slices.ContainsFunc(specs, func(other string) bool {
			return other != spec &&
				strings.HasPrefix(other, agent.Name+"@")
		}) {
			titles = append(titles, AgentTitle(agent))
		} else {
			titles = append(titles, agent.Title)
		}
	}
	return strings.Join(titles, ", ")
}
