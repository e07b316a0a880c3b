//go:build conformance && linux

package programs

import (
	"fmt"
	"slices"
	"testing"
)

// These take each program, in a terminal, through each way in which a person starts a skill.

func TestConformanceInATerminalOfClaude(t *testing.T) {
	t.Parallel()
	claude := claudeProgram(t)
	claude.env = append(claude.env, "ANTHROPIC_API_KEY=", "CLAUDE_CODE_DISABLE_TERMINAL_TITLE=1")
	claude.compareUsage(t, talk{
		source: "work/.claude/skills",
		files: files{
			"home/.claude.json": `{"hasCompletedOnboarding":true,"theme":"dark","projects":{"$CASE/work":{"hasTrustDialogAccepted":true}},` +
				`"oauthAccount":{"organizationUuid":"made-up","accountUuid":"made-up"}}`,
			"home/.claude/.credentials.json": `{"claudeAiOauth":{"accessToken":"made-up","refreshToken":"made-up",` +
				`"expiresAt":4102444800000,"scopes":["user:inference","user:profile"],"subscriptionType":"pro"}}`,
			"home/.claude/settings.json":           `{"permissions":{"allow":["Skill"]}}`,
			"work/.claude/skills/zz-fork/SKILL.md": "---\nname: zz-fork\ndescription: Forks.\ncontext: fork\n---\nDo it.\n",
		},
		runs: [][]string{nil},
		typed: []typing{
			{Sees: "❯"}, says("please cue-1"), says("/zz-user cue-2"), says("/zz-fork cue-3"),
			says("follow @.claude/skills/zz-read/SKILL.md cue-4"), says("/zz-user cue-5"),
		},
		script:    []step{{"cue-1", messagesCall("Skill", `{"skill":"zz-model"}`)}},
		otherwise: messagesDone, conversations: 1, logsListing: true,
		want: map[string]string{"zz-model": "1/0", "zz-user": "0/2", "zz-fork": "0/1", "zz-read": "0/1"},
	})
}

func TestConformanceInATerminalOfCodex(t *testing.T) {
	t.Parallel()
	codex := codexProgram(t)
	program := `text(await Promise.all([tools.exec_command({cmd:"pwd\ncat .agents/skills/zz-model/SKILL.md"}), ` +
		`tools.exec_command({cmd:"cat SKILL.md", workdir:"$CASE/work/.agents/skills/zz-read"})])); ` +
		`if (false) await tools.exec_command({cmd:"cat .agents/skills/zz-never/SKILL.md"});`
	codex.compareUsage(t, talk{
		source:    "work/.agents/skills",
		files:     files{"home/.codex/config.toml": "check_for_update_on_startup = false\n[projects.'$CASE/work']\ntrust_level = 'trusted'\n"},
		runs:      [][]string{slices.Concat(codex.args[2:len(codex.args)-1], []string{"--sandbox", "danger-full-access"})},
		typed:     []typing{{Sees: "›"}, says("please cue-1"), says("$zz-user cue-2")},
		script:    []step{{"cue-1", response(fmt.Sprintf(`{"type":"custom_tool_call","call_id":"cSERIAL","name":"exec","input":%q}`, program), 1)}},
		otherwise: responsesDone(1), conversations: 1, logsListing: true,
		want: map[string]string{"zz-model": "1/0", "zz-read": "1/0", "zz-user": "0/1"},
	})
}

func TestConformanceInATerminalOfCopilot(t *testing.T) {
	leaveOutOfSample(t)
	t.Parallel()
	copilotProgram(t).compareUsage(t, talk{
		source: "work/.github/skills",
		files:  files{"home/.copilot/config.json": `{"trustedFolders":["$CASE/work"]}`},
		runs:   [][]string{{"--allow-all-tools"}},
		typed: []typing{
			{Sees: "❯"}, says("please cue-1"), says("/zz-user cue-2"), says("/zz-user cue-3"), says("now use /zz-read for cue-4"),
		},
		script: []step{
			{"cue-1", chatCall("skill", `{"skill":"zz-model"}`)}, {"cue-4", chatCall("skill", `{"skill":"zz-read"}`)},
		},
		otherwise: chatDone(1), conversations: 1, logsListing: true,
		want: map[string]string{"zz-model": "1/0", "zz-user": "0/2", "zz-read": "0/1"},
	})
}

func TestConformanceInATerminalOfGemini(t *testing.T) {
	leaveOutOfSample(t)
	t.Parallel()
	geminiProgram(t).compareUsage(t, talk{
		source: "work/.gemini/skills", files: files{},
		runs:      [][]string{{"--yolo", "--model", "gemini-2.5-flash"}},
		typed:     []typing{{Sees: "Type your message"}, says("please cue-1"), says("/zz-user cue-2"), says("/zz-user cue-3")},
		script:    []step{{"cue-1", geminiCall("activate_skill", `{"name":"zz-model"}`)}},
		otherwise: geminiReply(`{"text":"Done."}`), conversations: 1,
		want: map[string]string{"zz-model": "1/0", "zz-user": "0/2"},
	})
}

func TestConformanceInATerminalOfOpenCode(t *testing.T) {
	leaveOutOfSample(t)
	t.Parallel()
	opencodeProgram(t).compareUsage(t, talk{
		source: "work/.opencode/skills",
		files: files{
			"work/opencode.json": `{"agent":{"title":{"disable":true}},` +
				`"provider":{"local":{"models":{"made-up":{"limit":{"context":100000,"output":1000}}}}}}`,
		},
		runs:      [][]string{{"--model", "local/made-up"}},
		typed:     []typing{{Sees: "Ask anything"}, says("please cue-1"), says("/zz-user cue-2")},
		script:    []step{{"cue-1", chatCall("skill", `{"name":"zz-model"}`)}},
		otherwise: chatDone(1), conversations: 1,
		want: map[string]string{"zz-model": "1/0", "zz-user": "0/1"},
	})
}
