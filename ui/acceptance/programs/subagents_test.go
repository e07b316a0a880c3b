//go:build conformance && linux

package programs

import (
	"slices"
	"strings"
	"testing"
)

// subagentMark is in a sub-agent's own instructions, and so in its requests alone.
const subagentMark = "BE-THE-HELPER"

const subagentLayouts = 12

// delegation is how a program defines the sub-agent "helper", and how its model calls that.
type delegation struct {
	source string
	define func(*draft)
	// call is the streamed reply that makes the call. args are added to the program's own.
	call string
	args []string
}

// compareSubagents holds prompt --profile helper to what the sub-agent is sent.
func (p program) compareSubagents(t *testing.T, d delegation) {
	listing := p.listing
	p.until, p.call = subagentMark, d.call
	p.listing = func(o outcome) (string, bool) {
		o.Requests = slices.DeleteFunc(o.Requests, func(r request) bool { return !strings.Contains(r.Body, subagentMark) })
		return listing(o)
	}
	setups := terrain{sources: []string{d.source}, uniqueNames: true, vary: func(draft *draft) {
		if draft.skills == nil {
			draft.fill(d.source)
		}
		draft.dir, draft.repositories = "work", []string{"work"}
		draft.ourArgs, draft.agentArgs = []string{"--profile", "helper"}, d.args
		d.define(draft)
	}}.layouts(subagentLayouts)
	p.compare(t, "sub-agents", setups)
}

// markdown defines the sub-agent in one of the files, with one of the lines in its frontmatter. The first line
// should hide nothing: an empty listing on both sides compares nothing.
func (d *draft) markdown(files []string, lines ...string) {
	d.files[d.pick(files...)] = "---\nname: helper\ndescription: Helps.\n" + d.inTurn(lines...) + "\n---\n" + subagentMark + "\n"
}

func TestConformanceOfClaudesSubagents(t *testing.T) {
	const arguments = `{"subagent_type":"helper","description":"x","prompt":"go","run_in_background":false}`
	claudeProgram(t).compareSubagents(t, delegation{
		source: "work/.claude/skills",
		define: func(d *draft) {
			d.markdown([]string{"work/.claude/agents/a.md", "work/.claude/agents/team/b.md", "home/.claude/agents/c.md"},
				"", "tools: Read, Write", "tools: [Read, Skill]", "disallowedTools: Skill", "model: claude-sonnet-4-5",
				"skills: "+d.someSkill().name)
			d.files["work/.claude/settings.json"] = `{"skillListingBudgetFraction":0.0025}`
		},
		call: messagesCall("Agent", arguments),
	})
}

func TestConformanceOfCodexsSubagents(t *testing.T) {
	const arguments = `{"agent_type":"helper","message":"go","task_name":"t","fork_turns":"none"}`
	codex := codexProgram(t)
	codex.waitsForSubagent = true
	codex.compareSubagents(t, delegation{
		source: "work/.agents/skills",
		define: func(d *draft) {
			d.files["home/.codex/config.toml"] = d.pick("", withDescriptions) + "[projects.'$CASE/work']\ntrust_level = 'trusted'\n"
			d.files[d.pick("work", "home")+"/.codex/agents/a.toml"] = "name = 'helper'\ndescription = 'Helps.'\n" +
				"developer_instructions = '" + subagentMark + "'\n" + d.inTurn("", withDescriptions,
				"[skills]\ninclude_instructions = false", "[[skills.config]]\nenabled = false\nname = '"+d.someSkill().name+"'")
		},
		call: responsesCall("collaboration", "spawn_agent", arguments),
	})
}

func TestConformanceOfOpenCodesSubagents(t *testing.T) {
	opencodeProgram(t).compareSubagents(t, delegation{
		source: "work/.opencode/skills",
		define: func(d *draft) {
			ofOneSkill := "permission:\n  skill:\n    " + d.someSkill().name + ": "
			d.markdown([]string{"work/.opencode/agents/helper.md", "home/.config/opencode/agent/a.md"},
				"", ofOneSkill+"allow", "tools:\n  skill: false", ofOneSkill+"deny")
			rule := `"permission":{"skill":{"zz-*":"deny"}}`
			d.files["work/opencode.json"] = "{" + d.inTurn("", rule, `"agent":{"build":{`+rule+"}}") + "}"
		},
		call: chatCall("task", `{"subagent_type":"helper","description":"x","prompt":"go"}`),
	})
}

func TestConformanceOfCopilotsSubagents(t *testing.T) {
	copilotProgram(t).compareSubagents(t, delegation{
		source: "work/.github/skills",
		define: func(d *draft) {
			d.markdown([]string{"work/.github/agents/a.agent.md", "work/.claude/agents/b.md", "home/.copilot/agents/c.md"},
				"", "tools: [view]", "tools: [view, skill]", "tools: ['*']")
		},
		call: chatCall("task", `{"agent_type":"helper","name":"n","description":"x","prompt":"go","mode":"sync"}`),
	})
}

func TestConformanceOfGeminisSubagents(t *testing.T) {
	geminiProgram(t).compareSubagents(t, delegation{
		source: "work/.gemini/skills",
		define: func(d *draft) {
			d.markdown([]string{"home/.gemini/agents/a.md"}, "", "tools: [read_file]", "tools: [activate_skill]", "tools: ['*']")
		},
		// Without a user to ask, it takes away each tool that needs consent.
		args: []string{"--yolo"},
		call: geminiCall("invoke_agent", `{"agent_name":"helper","prompt":"go"}`),
	})
}
