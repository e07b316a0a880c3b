//go:build conformance && linux

package programs

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/skillscope/skillscope/ui/internal/fixture"
)

// talk is some conversations with a program. In them, zz-model is called by the model, zz-user by the user, zz-read is
// read as a file, zz-helper is called by a sub-agent, and zz-never is left alone.
type talk struct {
	source string
	files  files
	// runs are the program's arguments for each start.
	runs [][]string
	// typed, if set, is what a person types into the first run.
	typed     []typing
	script    []step
	otherwise string
	// want has "by the model/by the user" for each skill that is used.
	want          map[string]string
	conversations int
	logsListing   bool
}

const helperFile = "---\nname: helper\ndescription: Helps.\n---\n" + subagentMark + "\n"

func (p program) compareUsage(t *testing.T, k talk) {
	var folders []string
	for _, name := range []string{"model", "user", "read", "helper", "never"} {
		folders = append(folders, k.source+"/zz-"+name)
	}
	p.until, p.script, p.otherwise, p.typed = "", k.script, k.otherwise, k.typed
	var commands [][]string
	for _, args := range k.runs {
		commands = append(commands, slices.Concat(p.command, args))
	}
	ours := func(args ...string) []string {
		return slices.Concat([]string{skillscope(t)}, args, []string{"--agent", p.agent})
	}
	commands = append(commands, ours("usage", "--json"), ours("diff", "--against", "log:last", "--exit-code"))
	outcomes, _ := p.observe(t, withSkills("", k.files, folders...), commands...)
	for i, o := range outcomes[:len(k.runs)] {
		if o.Status != 0 {
			t.Errorf("%q: exit %d: %.6000s", k.runs[i], o.Status, o.Stderr+o.Stdout)
		}
	}
	usage, diff := outcomes[len(k.runs)], outcomes[len(k.runs)+1]
	var report struct {
		Skills []struct {
			Name    string
			Listed  int
			ByModel int `json:"by_model"`
			ByUser  int `json:"by_user"`
		}
		Agents []struct{ Conversations, Unread int }
	}
	if usage.Status != 0 {
		t.Fatal(usage.Stderr)
	}
	fixture.Must(t, json.Unmarshal([]byte(usage.Stdout), &report))
	got := map[string]string{}
	for _, skill := range report.Skills {
		if skill.ByModel+skill.ByUser > 0 {
			got[skill.Name] = fmt.Sprint(skill.ByModel, "/", skill.ByUser)
		}
		if k.logsListing && strings.HasPrefix(skill.Name, "zz") && skill.Listed != k.conversations {
			t.Errorf("%s is listed in %d conversations, not %d", skill.Name, skill.Listed, k.conversations)
		}
	}
	if !maps.Equal(got, k.want) || len(report.Agents) != 1 || report.Agents[0].Conversations != k.conversations ||
		report.Agents[0].Unread != 0 {
		t.Errorf("got %v in %+v, want %v in %d conversations", got, report.Agents, k.want, k.conversations)
	}
	if k.logsListing && diff.Status != 0 {
		t.Errorf("the preview is not what was last sent:\n%s%s", diff.Stdout, diff.Stderr)
	}
}

func TestConformanceOfClaudesLog(t *testing.T) {
	skill := func(name string) string { return messagesCall("Skill", `{"skill":"`+name+`"}`) }
	claudeProgram(t).compareUsage(t, talk{
		source: "work/.claude/skills", files: files{"work/.claude/agents/helper.md": helperFile},
		runs: [][]string{
			{"-p", "cue-1"}, {"-p", "--continue", "cue-2"}, {"-p", "--continue", "/zz-user now"},
			{"-p", "--continue", "cue-3"}, {"-p", "--continue", "--fork-session", "cue-4"},
			{"-p", "--continue", "/compact"}, {"-p", "--continue", "cue-5"}, {"-p", "no skill"},
		},
		script: []step{
			{"cue-1", skill("zz-model")},
			{"cue-2", messagesCall("Read", `{"file_path":"$CASE/work/.claude/skills/zz-read/SKILL.md"}`)},
			{"cue-3", messagesCall("Agent", `{"subagent_type":"helper","description":"x","prompt":"go","run_in_background":false}`)},
			{subagentMark, skill("zz-helper")}, {"cue-4", skill("zz-model")}, {"cue-5", skill("zz-model")},
		},
		otherwise: messagesDone, conversations: 2, logsListing: true,
		want: map[string]string{"zz-model": "3/0", "zz-user": "0/1", "zz-read": "1/0", "zz-helper": "1/0"},
	})
}

func TestConformanceOfCodexsLog(t *testing.T) {
	codex := codexProgram(t)
	run := func(more ...string) []string { return slices.Concat(codex.args[:len(codex.args)-1], more) }
	read := func(name string) string {
		return responsesCall("functions", "exec_command", `{"cmd":"sed -n 1,200p .agents/skills/`+name+`/SKILL.md"}`)
	}
	codex.compareUsage(t, talk{
		source: "work/.agents/skills",
		files: files{"home/.codex/agents/a.toml": "name = 'helper'\ndescription = 'Helps.'\n" +
			"developer_instructions = '" + subagentMark + "'\n"},
		runs: [][]string{
			run("cue-1"), run("resume", "--last", "$zz-user now"), run("resume", "--last", "cue-2"),
			run("resume", "--last", "cue-3"), run("resume", "--last", "cue-4"), run("no skill"),
		},
		script: []step{
			{"cue-1", read("zz-model")}, {subagentMark, read("zz-helper")},
			{"cue-2", responsesCall("collaboration", "spawn_agent", `{"agent_type":"helper","message":"go","task_name":"t"}`)},
			{"cue-2", responsesCall("collaboration", "wait_agent", `{}`)},
			{"cue-3", responsesDone(900_000)}, {"cue-4", read("zz-read")},
		},
		otherwise: responsesDone(1), conversations: 2, logsListing: true,
		want: map[string]string{"zz-model": "1/0", "zz-user": "0/1", "zz-read": "1/0", "zz-helper": "1/0"},
	})
}

func TestConformanceOfCopilotsLog(t *testing.T) {
	skill := func(name string) string { return chatCall("skill", `{"skill":"`+name+`"}`) }
	again := func(request string) []string { return []string{"--continue", "-p", request} }
	copilotProgram(t).compareUsage(t, talk{
		source: "work/.github/skills", files: files{"work/.github/agents/helper.agent.md": helperFile},
		runs: [][]string{
			{"-p", "cue-1"}, again("cue-2"), again("/zz-user now"), again("cue-3"), again("/compact"), again("cue-4"),
			{"-p", "no skill"},
		},
		script: []step{
			{"cue-1", skill("zz-model")}, {"cue-2", chatCall("view", `{"path":"$CASE/work/.github/skills/zz-read/SKILL.md"}`)},
			{"cue-3", chatCall("task", `{"agent_type":"helper","name":"n","description":"x","prompt":"go","mode":"sync"}`)},
			{subagentMark, skill("zz-helper")}, {"cue-4", skill("zz-model")},
		},
		otherwise: chatDone(1), conversations: 2, logsListing: true,
		want: map[string]string{"zz-model": "2/0", "zz-user": "0/1", "zz-read": "1/0", "zz-helper": "1/0"},
	})
}

func TestConformanceOfGeminisLog(t *testing.T) {
	leaveOutOfSample(t)
	skill := func(name string) string { return geminiCall("activate_skill", `{"name":"`+name+`"}`) }
	run := func(more ...string) []string {
		return append([]string{"--yolo", "--model", "gemini-2.5-flash"}, more...)
	}
	again := func(request string) []string { return run("--resume", "latest", "-p", request) }
	geminiProgram(t).compareUsage(t, talk{
		source: "work/.gemini/skills", files: files{"home/.gemini/agents/helper.md": helperFile},
		runs: [][]string{
			run("-p", "cue-1"), again("cue-2"), again("/zz-user now"), again("cue-3"), again("/compress"), again("cue-4"),
			run("-p", "no skill"),
		},
		script: []step{
			{"cue-1", skill("zz-model")},
			{"cue-2", geminiCall("read_file", `{"file_path":".gemini/skills/zz-read/SKILL.md"}`)},
			{"cue-3", geminiCall("invoke_agent", `{"agent_name":"helper","prompt":"go"}`)},
			{subagentMark, skill("zz-helper")}, {subagentMark, geminiCall("complete_task", `{"result":"Done."}`)},
			{"cue-4", skill("zz-model")},
		},
		otherwise: geminiReply(`{"text":"Done."}`), conversations: 2,
		want: map[string]string{"zz-model": "2/0", "zz-user": "0/1", "zz-read": "1/0", "zz-helper": "1/0"},
	})
}

func TestConformanceOfOpenCodesLog(t *testing.T) {
	leaveOutOfSample(t)
	skill := func(name string) string { return chatCall("skill", `{"name":"`+name+`"}`) }
	run := func(more ...string) []string {
		return append([]string{"run", "--title", "test", "--model", "local/made-up"}, more...)
	}
	opencodeProgram(t).compareUsage(t, talk{
		source: "work/.opencode/skills",
		files: files{
			"work/.opencode/agents/helper.md": helperFile,
			"work/opencode.json":              `{"provider":{"local":{"models":{"made-up":{"limit":{"context":100000,"output":1000}}}}}}`,
		},
		runs: [][]string{
			run("cue-1"), run("-c", "cue-2"), run("-c", "--command", "zz-user", "now"), run("-c", "cue-3"),
			run("-c", "--fork", "cue-4"), run("-c", "cue-5"), run("-c", "cue-6"), run("no skill"),
		},
		script: []step{
			{"cue-1", skill("zz-model")}, {"cue-2", chatCall("read", `{"filePath":"$CASE/work/.opencode/skills/zz-read/SKILL.md"}`)},
			{"cue-3", chatCall("task", `{"subagent_type":"helper","description":"x","prompt":"go"}`)},
			{subagentMark, skill("zz-helper")}, {"cue-4", skill("zz-model")}, {"cue-5", chatDone(900_000)},
			{"cue-6", skill("zz-model")},
		},
		otherwise: chatDone(1), conversations: 2,
		want: map[string]string{"zz-model": "3/0", "zz-user": "0/1", "zz-read": "1/0", "zz-helper": "1/0"},
	})
}
