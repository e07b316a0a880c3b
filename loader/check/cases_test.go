package check_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/check"
	"github.com/skillscope/skillscope/loader/internal/agents/agenttest"
	"github.com/skillscope/skillscope/loader/rules"
)

// Each word of the option "runs" is AGENT:SOURCE, and then any of :optional, :extra, :profile, :old and :narrow.
func TestVerdictsInFull(t *testing.T) {
	agenttest.Cases(t, "testdata/check.cases", func(t *testing.T, c agenttest.Case) []string {
		var runs []check.Run
		for _, word := range c.Words("runs") {
			parts := strings.Split(word, ":")
			one := agenttest.Case{Machine: maps.Clone(c.Machine), Agent: parts[0], Options: map[string]string{"sources": strings.ReplaceAll(parts[1], ",", " ")}}
			run := check.Run{
				Snapshot: one.Snapshot(t), Budget: c.Number("budget"), Tokens: 10, Disabled: []rules.Rule{rules.Rule(c.Options["disable"])},
				IsOptional: slices.Contains(parts, "optional"), IsExtra: slices.Contains(parts, "extra"),
			}
			if slices.Contains(parts, "profile") {
				run.Profile = "ci"
			}
			if slices.Contains(parts, "narrow") {
				run.Concerns = func(d loader.Diagnostic) bool { return strings.HasPrefix(d.Path, "/s/pdf") }
			}
			if slices.Contains(parts, "old") {
				one.Machine = one.With("/s/pdf/SKILL.md", agenttest.Skill("pdf", "Fills forms."))
				run.Old = one.Snapshot(t)
			}
			runs = append(runs, run)
		}
		verdict := check.Judge(runs...)
		out := agenttest.Output{fmt.Sprintf("passes %t, strictly %t", verdict.Passed(false), verdict.Passed(true))}
		for _, p := range verdict.Problems {
			out = append(out, fmt.Sprint(p.Rule, " ", p.Path, " of run ", p.Run, p.Agents, p.Profiles))
		}
		verdict.Problems, verdict.Unexamined = nil, nil
		out.Add("verdict", verdict)
		return out
	})
}
