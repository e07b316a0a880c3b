package lint_test

import (
	"strings"
	"testing"

	"github.com/skillscope/skillscope/loader/internal/agents/agenttest"
	"github.com/skillscope/skillscope/loader/rules"
)

func TestEveryRuleInFull(t *testing.T) {
	agenttest.SkipOnWindows(t, "it expects the commands of a POSIX shell")
	// These need a project, a marketplace or a zip, and are tested with the commands.
	seen := map[rules.Rule]bool{
		rules.Uncovered: true, rules.NotShared: true, rules.OutdatedPlugin: true, rules.LostOnInstall: true,
		rules.PathsMatchNothing: true,
		rules.UploadRefused:     true,
	}
	agenttest.Cases(t, "testdata/rules.cases", func(t *testing.T, c agenttest.Case) []string {
		lines := agenttest.Describe(t, c)
		for _, line := range lines {
			if words := strings.Fields(line); rules.Severity(words[0]).Rank() > 0 {
				seen[rules.Rule(words[1])] = true
			}
		}
		return lines
	})
	for _, rule := range rules.All() {
		if !seen[rule] {
			t.Errorf("no case in testdata/rules.cases gives the rule %s", rule)
		}
	}
}
