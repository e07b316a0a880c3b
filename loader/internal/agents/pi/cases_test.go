package pi_test

import (
	"testing"

	"github.com/skillscope/skillscope/loader/internal/agents/agenttest"
)

func TestSettingsAndVariablesInFull(t *testing.T) {
	agenttest.SkipOnWindows(t, "it expects the paths of a POSIX system")
	agenttest.Cases(t, "testdata/pi.cases", agenttest.Describe)
}
