package cli

import (
	"bytes"
	"database/sql"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/skillscope/skillscope/ui/internal/fixture"
)

const private = "hunter2"

// logWriter writes made-up logs in the agents' shapes.
type logWriter struct {
	shell
	// at is the time of the next records.
	at time.Time
}

// withLogs is a project with three skills of its own and a personal one, all older than any log.
func withLogs(t *testing.T, folder string) *logWriter {
	s := in(t, map[string]string{
		"work/.git/HEAD":                      "",
		"work/" + folder + "/pdf/SKILL.md":    fixture.Skill("pdf", "Fill in PDF forms and flatten them."),
		"work/" + folder + "/forms/SKILL.md":  fixture.Skill("forms", "Fill in PDF forms and sign them."),
		"work/" + folder + "/deploy/SKILL.md": fixture.Skill("deploy", "Ship a release."),
		"home/" + folder + "/notes/SKILL.md":  fixture.Skill("notes", "Take minutes."),
	})
	w := &logWriter{s.cd("work"), time.Now().Add(-time.Hour)}
	w.age()
	return w
}

// age makes every file but the logs older than any log.
func (w *logWriter) age() {
	old := time.Now().Add(-100 * 24 * time.Hour)
	fixture.Must(w.T, filepath.WalkDir(filepath.Dir(w.dir), func(path string, _ fs.DirEntry, _ error) error {
		if strings.HasSuffix(path, ".jsonl") {
			return nil
		}
		return os.Chtimes(path, old, old)
	}))
}

// write fills in TIME, DIR and HOME.
func (w *logWriter) write(file string, records ...string) {
	w.at = w.at.Add(time.Second)
	filled := strings.NewReplacer("TIME", w.at.UTC().Format(time.RFC3339), "DIR", filepath.ToSlash(w.dir), "HOME", filepath.ToSlash(w.env["HOME"]))
	fixture.Write(w.T, w.env["HOME"], map[string]string{file: filled.Replace(strings.Join(records, "\n") + "\n")})
}

const claudeListing = "- notes: Take minutes.\n- deploy: Ship a release.\n- forms: Fill in PDF forms and sign them.\n" +
	"- pdf: Fill in PDF forms and flatten them."

func claudeRecord(id, fields string) string {
	return `{"uuid":"` + id + `",` + fields + `,"timestamp":"TIME","cwd":"DIR","sessionId":"SESSION","version":"2.1.358"}`
}

func claudeCall(id, tool, input string) string {
	return claudeRecord(id, `"type":"assistant","message":{"role":"assistant","content":[{"type":"tool_use","id":"`+id+
		`","name":"`+tool+`","input":`+input+`}]}`)
}

func (w *logWriter) claude(session, listing string, more ...string) {
	records := append([]string{
		`{"type":"queue-operation","content":"` + private + `"}`,
		claudeRecord(session, `"type":"user","message":{"content":"`+private+`"}`),
		claudeRecord("l", fmt.Sprintf(`"type":"attachment","attachment":{"type":"skill_listing","content":%q,"isInitial":true}`, listing)),
		claudeRecord("a", `"type":"assistant","message":{"role":"assistant","content":[{"type":"text","text":"`+private+`"}]}`),
	}, more...)
	folder := regexp.MustCompile(`[^a-zA-Z0-9]`).ReplaceAllString(w.dir, "-")
	w.write(".claude/projects/"+folder+"/"+session+".jsonl", strings.ReplaceAll(strings.Join(records, "\n"), "SESSION", session))
}

// longAgo writes a conversation from before the period.
func (w *logWriter) longAgo(session string, more ...string) {
	then := *w
	then.at = w.at.AddDate(0, 0, -50)
	then.claude(session, claudeListing, more...)
	for _, file := range must(filepath.Glob(w.env["HOME"] + "/.claude/projects/*/" + session + ".jsonl")) {
		fixture.Must(w.T, os.Chtimes(file, then.at, then.at))
	}
}

// wantUse holds each skill with a use to "name model/user/elsewhere", and the totals to "conversations/unread".
func (w *logWriter) wantUse(command, totals string, uses ...string) {
	w.Helper()
	report := decode[struct {
		Skills []usageRow
		Agents []struct{ Conversations, Unread int }
	}](w.run(command+" --json").want(0, "!"+private))
	var got []string
	for _, s := range report.Skills {
		if s.ByModel+s.ByUser+s.Elsewhere > 0 {
			got = append(got, fmt.Sprintf("%s %d/%d/%d", s.Name, s.ByModel, s.ByUser, s.Elsewhere))
		}
	}
	slices.Sort(got)
	if len(report.Agents) != 1 || fmt.Sprint(report.Agents[0].Conversations, "/", report.Agents[0].Unread) != totals ||
		!slices.Equal(got, uses) {
		w.Errorf("%s: got %q in %+v, want %q in %s", command, got, report.Agents, uses, totals)
	}
}

func TestUsageCountsEachOfClaudesUsesOnce(t *testing.T) {
	w := withLogs(t, ".claude/skills")
	call, command := claudeCall("t1", "Skill", `{"skill":"pdf"}`), `"type":"user","message":{"content":"<command-name>/%s</command-name>"}`
	w.claude("one", claudeListing, call, call, `{"type":"api-request-blob","x":`+call+`}`,
		claudeRecord("u1", fmt.Sprintf(command, "deploy")), claudeRecord("u2", fmt.Sprintf(command, "clear")),
		claudeRecord("u3", `"isMeta":true,`+fmt.Sprintf(command, "forms")),
		claudeRecord("r", `"type":"user","message":{"content":[{"type":"tool_result","content":"SKILL.md `+strings.Repeat("x", 1<<20)+`"}]}`),
		claudeCall("t2", "Read", `{"file_path":"DIR/.claude/skills/forms/SKILL.md"}`),
		claudeCall("t3", "Edit", `{"file_path":"DIR/.claude/skills/deploy/SKILL.md"}`),
		claudeCall("t4", "Bash", `{"command":"git add .claude/skills/deploy/SKILL.md; cat ~/.claude/skills/notes/SKILL.md"}`))
	folder := ".claude/projects/" + filepath.Base(must(filepath.Glob(w.env["HOME"] + "/.claude/projects/*"))[0])
	original := string(must(os.ReadFile(w.env["HOME"] + "/" + folder + "/one.jsonl")))
	w.write(folder+"/fork.jsonl", strings.ReplaceAll(original, `"sessionId":"one"`, `"sessionId":"fork"`), claudeCall("t5", "Skill", `{"skill":"pdf"}`))
	w.write(folder+"/one/subagents/agent-a.jsonl", claudeCall("t6", "Skill", `{"skill":"pdf"}`))
	w.write(folder+"/title.jsonl", `{"type":"summary","summary":"`+private+`"}`)
	here := []string{"deploy 0/1/0", "forms 1/0/0", "notes 1/0/0", "pdf 3/0/0"}
	w.wantUse("usage", "1/0", here...)

	// Another project has a pdf of its own, and the same personal skill.
	other := *w
	other.dir += "-2"
	other.claude("two", claudeListing, claudeCall("o1", "Skill", `{"skill":"pdf"}`), claudeCall("o2", "Skill", `{"skill":"notes"}`))
	here[2] = "notes 1/0/1"
	w.wantUse("usage", "1/0", here...)
	w.wantUse("usage --all-projects", "2/0", "deploy 0/1/0", "forms 1/0/0", "notes 2/0/0", "pdf 4/0/0")
	w.run("why notes").want(0, "once by the model", "once in other projects", "!"+private)
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestUsageCoversWorktreesAndSubfoldersAndAPeriod(t *testing.T) {
	w := withLogs(t, ".claude/skills")
	root := filepath.ToSlash(w.dir)
	fixture.Write(t, root, map[string]string{".git/worktrees/b/gitdir": root + "-b/.git\n"})
	for i, dir := range []string{root + "/web", root + "-b", root + "-c"} {
		w.dir = dir
		w.claude(fmt.Sprint(i), claudeListing, claudeCall(fmt.Sprint("t", i), "Read", `{"file_path":"`+strings.TrimSuffix(dir, "/web")+`/.claude/skills/pdf/SKILL.md"}`))
	}
	w.dir, w.at = root, w.at.AddDate(0, 0, -40)
	w.claude("old", claudeListing, claudeCall("t", "Skill", `{"skill":"deploy"}`))
	w.wantUse("usage", "2/0", "pdf 2/0/0")
	w.wantUse("usage --days 60", "3/0", "deploy 1/0/0", "pdf 2/0/0")
}

func TestNeverUsedIsSaidOnlyWhereItIsSure(t *testing.T) {
	talk := func(w *logWriter, count int, listing string) {
		for i := range count {
			w.claude(fmt.Sprint(i), listing)
		}
	}
	for name, c := range map[string]struct {
		logs  func(*logWriter)
		skill string
		want  []string
	}{
		"enough":       {func(w *logWriter) { talk(w, 10, claudeListing) }, "deploy", []string{"never used", "in 10 of 10 conversations"}},
		"too few":      {func(w *logWriter) { talk(w, 9, claudeListing) }, "deploy", []string{"!never used", "too early"}},
		"none":         {func(*logWriter) {}, "deploy", []string{"!never used", "has logged no conversation"}},
		"never listed": {func(w *logWriter) { talk(w, 10, "- pdf: x") }, "deploy", []string{"!never used", "never listed"}},
		"by name":      {func(w *logWriter) { talk(w, 10, "- deploy") }, "deploy", []string{"without its description in 10"}},
		"new": {func(w *logWriter) {
			talk(w, 10, claudeListing)
			fixture.Write(w.T, w.dir, map[string]string{".claude/skills/fresh/SKILL.md": fixture.Skill("fresh", "Brand new.")})
		}, "fresh", []string{"!never used", "too new"}},
		"rival": {func(w *logWriter) {
			talk(w, 10, claudeListing)
			w.claude("r", claudeListing, claudeCall("t", "Skill", `{"skill":"pdf"}`))
		}, "forms", []string{"its rival pdf"}},
		"another project's log is unread": {func(w *logWriter) {
			talk(w, 10, claudeListing)
			w.dir += "-2"
			w.claude("x", claudeListing, claudeCall("t", "Skill", `{"which":"notes"}`))
			w.dir = strings.TrimSuffix(w.dir, "-2")
		}, "notes", []string{"!never used"}},
		"a personal skill": {func(w *logWriter) { talk(w, 10, claudeListing) }, "notes", []string{"never used"}},
		"a use before the period, in a conversation that goes on": {func(w *logWriter) {
			w.claude("x", claudeListing, strings.Replace(claudeCall("t", "Skill", `{"skill":"deploy"}`), "TIME", "2020-01-01T00:00:00Z", 1),
				claudeCall("u", "Skill", `{"skill":"pdf"}`))
		}, "deploy", []string{"!by the model"}},
		"a read in the call's own folder": {func(w *logWriter) {
			w.claude("x", claudeListing, claudeCall("t", "Bash", `{"command":"cat SKILL.md","workdir":".claude/skills/deploy"}`))
		}, "deploy", []string{"once by the model"}},
		"cut short": {func(w *logWriter) {
			talk(w, 10, claudeListing)
			w.claude("x", claudeListing, `{"type":"assistant","message":{"content":[{"type":"tool_use","name":"Ski`)
		}, "deploy", []string{"!never used", `1 log unread \(cut short`}},
		"another key": {func(w *logWriter) {
			talk(w, 10, claudeListing)
			w.claude("x", claudeListing, claudeCall("t", "Skill", `{"which":"deploy"}`))
		}, "deploy", []string{"!never used", "shape that is not known"}},
		"another tool": {func(w *logWriter) {
			talk(w, 10, claudeListing)
			w.claude("x", claudeListing, claudeCall("t", "UseSkill", `{"skill":"deploy"}`))
		}, "deploy", []string{"!never used", "shape that is not known"}},
		"another record": {func(w *logWriter) {
			talk(w, 10, claudeListing)
			w.claude("x", claudeListing, strings.Replace(claudeCall("t", "Skill", `{"skill":"deploy"}`), `"assistant"`, `"reply"`, 1))
		}, "deploy", []string{"!never used", "shape that is not known"}},
		"a body with no call": {func(w *logWriter) {
			talk(w, 10, claudeListing)
			w.claude("x", claudeListing, claudeRecord("b", `"type":"user","isMeta":true,"message":{"content":"Base directory for this skill: DIR"}`))
		}, "deploy", []string{"!never used", "shape that is not known"}},
		"a path that is not understood": {func(w *logWriter) {
			talk(w, 10, claudeListing)
			w.claude("x", claudeListing, claudeCall("t", "Bash", `{"command":"cat $SKILLS/deploy/SKILL.md"}`))
		}, "deploy", []string{"!never used", "has named a path in its folder"}},
		"a pattern that takes it in": {func(w *logWriter) {
			talk(w, 10, claudeListing)
			w.claude("x", claudeListing, claudeCall("t", "Grep", `{"pattern":"x","glob":".claude/skills/de*/*.md"}`))
		}, "deploy", []string{"!never used", "could have been missed"}},
		"a pattern that leaves it out": {func(w *logWriter) {
			talk(w, 10, claudeListing)
			w.claude("x", claudeListing, claudeCall("t", "Bash", `{"command":"cat .claude/skills/p*/*.md"}`),
				claudeCall("u", "Bash", `{"command":"make deploy && ls deploy/x"}`))
		}, "deploy", []string{"never used"}},
		"a script of its own, on Windows": {func(w *logWriter) {
			talk(w, 10, claudeListing)
			w.claude("x", claudeListing, claudeCall("t", "PowerShell", `{"command":"x\npy .claude\\skills\\deploy\\run.py"}`))
		}, "deploy", []string{"!never used", "has named a path"}},
		"a script of a personal one, in another project": {func(w *logWriter) {
			talk(w, 10, claudeListing)
			w.dir += "-2"
			w.claude("x", claudeListing, claudeCall("t", "mcp__shell__run", `{"argv":["sh","HOME/.claude/skills/notes/run.sh"]}`))
			w.dir = strings.TrimSuffix(w.dir, "-2")
		}, "notes", []string{"!never used", "has named a path"}},
		"an older log": {func(w *logWriter) {
			talk(w, 10, claudeListing)
			w.longAgo("x", claudeCall("t", "Skill", `{"skill":"deploy"}`))
		}, "deploy", []string{"!never used", "last 50 days ago, by an older log"}},
		"an older log of another skill": {func(w *logWriter) {
			talk(w, 10, claudeListing)
			w.longAgo("x", claudeCall("t", "Skill", `{"skill":"pdf"}`))
		}, "deploy", []string{"never used", "in 10 of 10"}},
		"the agent's own record": {func(w *logWriter) {
			talk(w, 10, claudeListing)
			w.write(".claude.json", fmt.Sprintf(`{"skillUsage":{"deploy":{"usageCount":2,"lastUsedAt":%d}}}`, w.at.AddDate(0, 0, -5).UnixMilli()))
		}, "deploy", []string{"!never used", "last 5 days ago"}},
		"words after its name": {func(w *logWriter) {
			talk(w, 10, claudeListing)
			w.claude("x", claudeListing, claudeCall("t", "Skill", `{"skill":"deploy `+private+`"}`), claudeCall("u", "Skill", `{"skill":"`+private+`"}`))
			w.wantUse("usage", "11/0")
		}, "deploy", []string{"!never used"}},
		"reads by the shell": {func(w *logWriter) {
			for i, command := range []string{
				"cd .claude && cd skills/deploy; cat SKILL.md", `cat "$PWD/.claude/skills/deploy/SKILL.md"`, "cat < .claude/skills/deploy/SKILL.md",
			} {
				w.claude(fmt.Sprint(i), claudeListing, claudeCall(fmt.Sprint("t", i), "Bash", fmt.Sprintf(`{"command":%q}`, command)))
			}
		}, "deploy", []string{"3 times by the model"}},
		"listings of a new shape": {func(w *logWriter) {
			talk(w, 10, claudeListing)
			renameListings(w, "*")
		}, "deploy", []string{"!never (used|listed)", "no listing was found in 10"}},
		"compressed": {func(w *logWriter) {
			talk(w, 11, claudeListing)
			file := must(filepath.Glob(w.env["HOME"] + "/.claude/projects/*/0.jsonl"))[0]
			fixture.Must(w.T, os.Rename(file, file+".zst"))
		}, "deploy", []string{"!never used", "compressed"}},
		"a new release with no use": {func(w *logWriter) {
			talk(w, 10, claudeListing)
			for _, file := range must(filepath.Glob(w.env["HOME"] + "/.claude/projects/*/*")) {
				fixture.Must(w.T, os.WriteFile(file, bytes.ReplaceAll(must(os.ReadFile(file)), []byte("2.1.358"), []byte("3.0.0")), 0o600))
			}
		}, "deploy", []string{"!never used", "no use at all was seen under release 3.0.0"}},
	} {
		t.Run(name, func(t *testing.T) {
			w := withLogs(t, ".claude/skills")
			c.logs(w)
			w.run("why "+c.skill).want(0, c.want...)
		})
	}
}

func renameListings(w *logWriter, sessions string) {
	for _, file := range must(filepath.Glob(w.env["HOME"] + "/.claude/projects/*/" + sessions + ".jsonl")) {
		fixture.Must(w.T, os.WriteFile(file, bytes.ReplaceAll(must(os.ReadFile(file)), []byte("skill_listing"), []byte("skills_v2")), 0o600))
	}
}

func TestThePreviewAgainstTheLog(t *testing.T) {
	const diff = "diff --against log:last --exit-code"
	w := withLogs(t, ".claude/skills")
	w.run(diff).want(2, "has logged no listing")
	plain := w.run("prompt").stdout
	w.claude("old", "- gone: x")
	w.claude("same", claudeListing)
	w.run(diff).want(0, "as sent .* by Claude Code 2.1.358")
	w.run("prompt --stats").want(0, "as sent 59 minutes ago", `unused .* 4 skills with no use seen`)

	w.claude("newer", claudeListing)
	renameListings(w, "newer")
	w.run(diff).want(0, `\? as sent .*a later log`, "!✓")
	w.claude("same-again", claudeListing)
	w.claude("damaged", "\x1b is not JSON")
	w.run(diff).want(0, `\? as sent .*a later log`, "!✓")
	w.claude("account", claudeListing+"\n- team:x: From elsewhere.\u009b52;c;aGk=")
	w.run(diff).want(1, "team:x .*an account, a server", "!\u009b", "!fault")
	w.claude("model", strings.Replace(claudeListing, ": Ship a release.", "", 1),
		claudeRecord("m", `"type":"attachment","attachment":{"type":"model","identity":{"modelId":"claude-sonnet-4-5"}}`))
	w.run(diff).want(1, "deploy .*a budget of 8,000 characters", "ANTHROPIC_MODEL='?claude-sonnet-4-5")
	w.claude("ours", strings.Replace(claudeListing, "Ship", "Launch", 1))
	fixture.Write(t, w.dir, map[string]string{".claude/settings.local.json": "{}"}) // which cannot reword a skill
	_, report, _ := strings.Cut(w.run(diff).want(1, "the fault is skillscope's").stdout, "A fault in skillscope")
	if !strings.Contains(report, "bytes sent") || regexp.MustCompile("deploy|Launch|"+regexp.QuoteMeta(w.dir)).MatchString(report) {
		t.Errorf("the report is %q", report)
	}
	if got := w.run("prompt").stdout; got != plain {
		t.Errorf("the logs changed the prompt to %q", got)
	}
	fixture.Must(t, os.Remove(w.dir+"/.claude/settings.local.json"))
	fixture.Must(t, os.Rename(w.dir+"/.claude/skills/forms", w.dir+"/.claude/skills/signing"))
	w.run(diff).want(1, "signing .*moved here or renamed")
	fixture.Write(t, w.dir, map[string]string{".claude/skills/deploy/SKILL.md": fixture.Skill("deploy", "Ship it.")})
	w.run(diff).want(1, "deploy .*edited since", "!fault")
	w.run(diff+" --agent claude@2.1.300").want(1, "pass --agent claude@2.1.358")
}

func TestALinkMadeSinceTheLogIsTheCause(t *testing.T) {
	fixture.NeedsLinks(t)
	w := withLogs(t, ".claude/skills")
	w.claude("one", strings.Replace(claudeListing, "- deploy: Ship a release.\n", "", 1))
	fixture.Must(t, os.Rename(w.dir+"/.claude/skills/deploy", w.dir+"/deploy"))
	w.link(".claude/skills/deploy", "../../deploy")
	w.run("diff --against log:last").want(0, "deploy .*added or edited since")
}

func TestTheUsersOwnUseHasAnAge(t *testing.T) {
	w := withLogs(t, ".claude/skills")
	w.at = w.at.Add(-150 * time.Minute)
	w.claude("one", claudeListing, claudeRecord("u", `"type":"user","message":{"content":"<command-name>/deploy</command-name>"}`))
	w.run("usage").want(0, `deploy .* 3h`)
}

func TestUsageOfCodex(t *testing.T) {
	w := withLogs(t, ".agents/skills")
	record := func(kind, payload string) string {
		return `{"timestamp":"TIME","type":"` + kind + `","payload":{` + payload + `}}`
	}
	run := func(id, command string) string {
		return record("response_item", fmt.Sprintf(`"type":"function_call","name":"exec_command","call_id":%q,"arguments":%q`, id, `{"cmd":"`+command+`"}`))
	}
	listing := "<skills_instructions>\n- `r0` = `DIR/.agents/skills`\n- deploy: (file: r0/deploy/SKILL.md)\n- forms: (file: r0/forms/SKILL.md)\n" +
		"- pdf: (file: r0/pdf/SKILL.md)\n- notes: (file: HOME/.agents/skills/notes/SKILL.md)\n</skills_instructions>"
	shared := []string{
		record("event_msg", `"type":"task_started","model_context_window":95000`),
		record("response_item", fmt.Sprintf(`"type":"message","role":"developer","content":[{"text":%q}]`, listing)),
		record("turn_context", `"turn_id":"1"`),
		run("a", "sed -n 1,99p .agents/skills/pdf/SKILL.md"), run("b", "sed -n 100,199p .agents/skills/pdf/SKILL.md"),
		run("c", "cat > .agents/skills/forms/SKILL.md"), run("d", "sed -i s/a/b/ .agents/skills/forms/SKILL.md"),
		record("turn_context", `"turn_id":"2"`),
		record("response_item", `"type":"message","role":"user","content":[{"text":"<skill>\n<name>deploy</name>\n`+private+`"}]`),
		run("e", "cat .agents/skills/deploy/SKILL.md"),
	}
	w.write(".codex/sessions/2020/01/01/rollout-a.jsonl", append([]string{record("session_meta", `"id":"a","cwd":"DIR","cli_version":"0.177.3"`)}, shared...)...)
	w.write(".codex/sessions/2020/01/01/rollout-b.jsonl", slices.Concat(
		[]string{record("session_meta", `"id":"b","forked_from_id":"a","cwd":"DIR","cli_version":"0.177.3"`)}, shared,
		[]string{record("response_item", `"type":"custom_tool_call","name":"exec","call_id":"f","input":"if (false) await tools.exec_command({cmd:\"cat .agents/skills/forms/SKILL.md\"})"`),
			record("event_msg", `"type":"item_completed","item":{"type":"CommandExecution","id":"g","command":["/bin/sh","-lc","cat SKILL.md"],`+
				`"cwd":"file://HOME/.agents/skills/notes","aggregated_output":"Body."}`)})...)
	w.wantUse("usage", "1/0", "deploy 0/1/0", "notes 1/0/0", "pdf 1/0/0")
	// Nothing in the project names its agent, so the user's home does.
	w.run("diff --against log:last").want(0, "as sent .* by Codex", "--context-window 100000")
}

func TestUsageOfCopilot(t *testing.T) {
	w := withLogs(t, ".agents/skills")
	serial := 0
	record := func(kind, data string) string {
		serial++
		return fmt.Sprintf(`{"type":%q,"data":{%s},"id":"%d","timestamp":"TIME"}`, kind, data, serial)
	}
	w.write(".copilot/session-state/a/events.jsonl",
		record("session.start", `"sessionId":"a","copilotVersion":"1.0.102","context":{"cwd":"DIR"}`),
		record("system.message", `"content":"`+private+`\n<available_skills>\n<skill><name>pdf</name><description>x</description></skill>\nOthers: deploy, forms\n</available_skills>"`),
		record("user.message", `"content":"/deploy `+private+`"`), record("skill.invoked", `"name":"deploy","trigger":"agent-invoked"`),
		record("user.message", `"content":"/etc/hosts is wrong"`), record("tool.execution_start", `"toolName":"skill","arguments":{"skill":"pdf"}`),
		record("skill.invoked_ref", `"name":"pdf","trigger":"agent-invoked"`), record("skill.invoked", `"name":"notes","trigger":"user-invoked"`),
		record("skill.invoked", `"name":"forms","trigger":"context-load"`))
	w.wantUse("usage", "1/0", "deploy 0/1/0", "notes 0/1/0", "pdf 1/0/0")
	w.run("usage").want(0, `pdf +1 +1 `, `forms +1 +0 `)
}

func TestUsageOfGemini(t *testing.T) {
	w := withLogs(t, ".gemini/skills")
	call := `{"id":"m","timestamp":"TIME","type":"gemini","content":"","toolCalls":[{"id":"%s","name":"activate_skill","args":{"name":"pdf"}}]}`
	w.write(".gemini/tmp/work/.project_root", "DIR")
	w.write(".gemini/tmp/work/chats/session-a.jsonl", `{"sessionId":"a","startTime":"TIME"}`, fmt.Sprintf(call, "1"), fmt.Sprintf(call, "1"),
		`{"id":"u","timestamp":"TIME","type":"user","content":[{"text":"/deploy `+private+`"}]}`)
	w.write(".gemini/tmp/work/chats/a/b.jsonl", `{"sessionId":"b","startTime":"TIME"}`, fmt.Sprintf(call, "2"))
	w.write(".gemini/tmp/work/chats/session-old.json", "{", "}")
	w.wantUse("usage", "1/1", "deploy 0/1/0", "pdf 2/0/0")
	w.run("why notes").want(0, "does not log what it lists", "!never used")
}

func TestUsageOfOpenCode(t *testing.T) {
	w := withLogs(t, ".agents/skills")
	w.write(".local/share/opencode/keep", "")
	file := w.env["HOME"] + "/.local/share/opencode/opencode.db"
	database := must(sql.Open("sqlite", file))
	defer database.Close()
	must(database.Exec(strings.NewReplacer("DIR", filepath.ToSlash(w.dir), "NOW", fmt.Sprint(w.at.UnixMilli())).Replace(`PRAGMA journal_mode = WAL;
		CREATE TABLE session (id, parent_id, directory, version, time_created, time_updated);
		CREATE TABLE message (id, session_id, time_created, data); CREATE TABLE part (message_id, session_id, data);
		INSERT INTO session VALUES ('a', NULL, 'DIR', '1.19.5', NOW, NOW), ('fork', NULL, 'DIR', '1.19.5', NOW, NOW);
		INSERT INTO message VALUES ('m', 'a', NOW, '{"role":"user"}'), ('n', 'fork', NOW, '{"role":"user"}');
		INSERT INTO part SELECT id, session_id, '{"type":"tool","tool":"skill","callID":"c","state":{"status":"completed","input":{"name":"pdf"}}}' FROM message;
		INSERT INTO part VALUES ('m', 'a', '{"type":"text","text":"` + private + `\nBase directory for this skill: DIR/.agents/skills/deploy\nx"}')`)))
	w.wantUse("usage", "1/0", "deploy 0/1/0", "pdf 1/0/0") // while all of it is in the journal
	fixture.Must(t, database.Close())
	before := must(os.ReadFile(file))
	w.wantUse("usage", "1/0", "deploy 0/1/0", "pdf 1/0/0")
	if beside := must(filepath.Glob(file + "?*")); beside != nil || !bytes.Equal(before, must(os.ReadFile(file))) {
		t.Errorf("the database has changed, or has %q beside it", beside)
	}
	w.write(".local/share/opencode/opencode.db", "damaged")
	w.wantUse("usage", "0/1")
}

func TestUsageOfTheDemoIsMarked(t *testing.T) {
	s := in(t, nil)
	s.run("usage --demo").want(0, "made up", `sql-report +40 +40 +0 +0 +never`)
	s.run("usage").want(0, "No agent has logged")
	s.run("usage --agent deepagents").want(2, "keeps no log")
}

func TestAProjectWithNoSignsTakesTheUsersAgent(t *testing.T) {
	top := in(t, map[string]string{"home/.claude/skill/pdf/SKILL.md": fixture.Skill("pdf", "Forms."), "work/.git/HEAD": ""})
	top.cd("work").run("why pdf").want(1, "Claude Code does not look there")
	fixture.Write(t, top.dir, map[string]string{"work/skills/sql/SKILL.md": fixture.Skill("sql", "Queries.")})
	top.cd("work").run("why sql").want(0, "comes from .* under deepagents")
}

func TestWhyLeadsWithWhatIsWrong(t *testing.T) {
	s := in(t, map[string]string{
		".claude/skills/SKILL.md": fixture.Skill("pdf", "Forms."), ".claude/skills/sql/SKILL.md": "\n" + fixture.Skill("sql", "Use when asked."),
	})
	s.run("why pdf").want(0, "skills/pdf", "!skills/skills")
	s.run("why sql").want(0, "^! sql comes from .*, but ", "!does not say when")
}
