package judge_test

import (
	"testing"

	"github.com/skillscope/skillscope/loader/internal/agents/agenttest"
)

func TestValuesAndLimits(t *testing.T) {
	agenttest.Cases(t, "testdata/judge.cases", agenttest.Describe)
}
