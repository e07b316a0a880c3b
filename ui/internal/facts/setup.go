// Package facts has the values that workspace gathers and report words, so that neither imports the other.
// It does no I/O.
package facts

import (
	"slices"
	"strings"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/rules"
)

// Setup is what the user chose, and what was assumed, as far as it bears on a report.
type Setup struct {
	// Disabled are the rules that are switched off.
	Disabled []rules.Rule
	// Budget is in tokens, or 0 for none.
	Budget   int
	Fidelity Fidelity
	// BackendCall names the backend that the preview assumes.
	BackendCall string
	// Caveats are likely ways in which the deployment differs from that.
	Caveats []string
	// FixedOrder is true where the agent chose the sources, so that the user cannot reorder them.
	FixedOrder bool
}

// Reports says whether a rule is switched on.
func (s Setup) Reports(rule rules.Rule) bool { return !slices.Contains(s.Disabled, rule) }

// Findings returns a copy's findings under the rules that are switched on.
func (s Setup) Findings(c *loader.Copy) []loader.Finding {
	return slices.DeleteFunc(c.Findings(), func(f loader.Finding) bool { return !s.Reports(f.Rule) })
}

// AgentTitle names an agent for people.
func AgentTitle(agent loader.Agent) string {
	return strings.TrimSpace(agent.Name + " " + agent.Version)
}
