package lint

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/skillscope/skillscope/loader/internal/agent"
	"github.com/skillscope/skillscope/loader/internal/chars"
	"github.com/skillscope/skillscope/loader/internal/fault"
	"github.com/skillscope/skillscope/loader/rules"
)

// OverBudget is the one finding for all the skills that a budget cuts. It is nil if there are none.
func OverBudget(catalog *agent.Catalog, budget *agent.Budget) *Diagnostic {
	const mostNamed = 3
	var related []Related
	var names []string
	counts := map[fault.Outcome]int{}
	// Where no setting gives the budget, the finding stands at a file that the user can change: a skill of theirs that
	// is cut, or else the one with the longest description.
	usersOwn, longest := "", &agent.Candidate{Skill: &agent.Skill{}}
	for i := range catalog.Candidates {
		c := &catalog.Candidates[i]
		if c.Restriction == nil && c.ShadowedBy == nil && catalog.Sources[c.Source].Owner == "" &&
			len(c.Description) > len(longest.Description) {
			longest = c
		}
		if c.Restriction == nil || !c.Restriction.OverBudget {
			continue
		}
		counts[c.Restriction.Outcome]++
		if usersOwn == "" && catalog.Sources[c.Source].Owner == "" {
			usersOwn = c.Path
		}
		related = append(related, Related{Path: c.Path, Message: c.Restriction.Message})
		if len(names) < mostNamed {
			names = append(names, chars.Brief(c.Name))
		}
	}
	if related == nil || budget == nil {
		return nil
	}
	if len(related) > mostNamed {
		names = append(names, "…")
	}
	var losses []string
	for _, loss := range []struct {
		outcome fault.Outcome
		format  string
	}{
		{fault.Shortened, "shortens the description of %s"},
		{fault.NameOnly, "removes the description of %s"},
		{fault.Hidden, "leaves out %s"},
	} {
		if n := counts[loss.outcome]; n > 0 {
			losses = append(losses, fmt.Sprintf(loss.format, chars.Counted(n, "skill")))
		}
	}
	message := fmt.Sprintf("the listing needs %s %s and its budget is %s (%s), so the agent %s: %s",
		agent.Number(budget.Needed), budget.Unit, agent.Number(budget.Limit), budget.Basis,
		strings.Join(losses, " and "), strings.Join(names, ", "))
	d := New(rules.OverBudget, cmp.Or(budget.Path, usersOwn, longest.Path, related[0].Path), budget.Line, message,
		cmp.Or(budget.Fix, rules.OverBudget.Remedy()))
	d.Related = related
	return &d
}
