package report

import (
	"fmt"
	"maps"
	"slices"
	"sort"
	"unicode/utf8"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/prompt/tokens"
	"github.com/skillscope/skillscope/ui/internal/term/text"
)

// toFitTokens says how many of the largest skills make up an excess.
func toFitTokens(cost *tokens.Breakdown, budget int) string {
	excess := cost.Total - budget
	for i, size := range slices.Backward(slices.Sorted(maps.Values(cost.BySkill))) {
		excess -= size
		if excess <= 0 {
			return fmt.Sprintf("save %s: as much as the largest %s", Tokens(cost.Total-budget),
				text.Count(len(cost.BySkill)-i, "skill"))
		}
	}
	return "raise the budget: the text that no skill wrote is over it"
}

// toFitAgent gives the longest description with which the whole listing is within the agent's own budget.
func toFitAgent(snapshot *loader.Snapshot) string {
	const shortestOfUse, bytesPerToken = 40, 4
	b := snapshot.Budget
	raise := fmt.Sprintf("raise the budget to %s %s", text.Number(b.Needed), b.Unit)
	var lengths []int
	for i := range snapshot.Copies {
		c := &snapshot.Copies[i]
		r := c.Restriction()
		if c.Status == loader.Active && (r.Outcome == loader.Listed || r.OverBudget) {
			lengths = append(lengths, utf8.RuneCountInString(c.Description))
		}
	}
	excess := b.Needed - b.Limit
	if b.Unit == "tokens" {
		excess = (excess + len(lengths)) * bytesPerToken // each entry is rounded up
	}
	// No agent with a budget lists more of a description than this, so what lies beyond saves nothing.
	const longestListed = 1024
	tooLong := sort.Search(longestListed, func(limit int) bool {
		saved := 0
		for _, length := range lengths {
			saved += max(min(length, longestListed)-limit, 0)
		}
		return saved < excess
	})
	if tooLong <= shortestOfUse {
		return "skillscope set --fit (F in the explorer) names the skills to switch; or " + raise
	}
	return fmt.Sprintf("keep every description within %d characters, or %s", tooLong-1, raise)
}
