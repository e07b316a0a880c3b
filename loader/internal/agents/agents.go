// Package agents is the table of agents. Each has a package of its own below this one.
package agents

import (
	"github.com/skillscope/skillscope/loader/internal/agent"
	"github.com/skillscope/skillscope/loader/internal/agents/claude"
	"github.com/skillscope/skillscope/loader/internal/agents/codex"
	"github.com/skillscope/skillscope/loader/internal/agents/copilot"
	"github.com/skillscope/skillscope/loader/internal/agents/cursor"
	"github.com/skillscope/skillscope/loader/internal/agents/deepagents"
	"github.com/skillscope/skillscope/loader/internal/agents/gemini"
	"github.com/skillscope/skillscope/loader/internal/agents/hermes"
	"github.com/skillscope/skillscope/loader/internal/agents/openclaw"
	"github.com/skillscope/skillscope/loader/internal/agents/opencode"
	"github.com/skillscope/skillscope/loader/internal/agents/pi"
	"github.com/skillscope/skillscope/loader/internal/agents/spec"
)

// All lists the agents. The first is the default.
func All() []agent.Family {
	return []agent.Family{
		deepagents.Python(),
		deepagents.JavaScript(),
		deepagents.Code(),
		claude.Family(),
		codex.Family(),
		gemini.Family(),
		opencode.Family(),
		copilot.Family(),
		pi.Family(),
		openclaw.Family(),
		hermes.Family(),
		cursor.Family(),
		spec.Family(),
	}
}
