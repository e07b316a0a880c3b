package cli

import (
	"os"
	"strings"
	"testing"

	"github.com/skillscope/skillscope/ui/internal/fixture"
)

const (
	signIn        = `{"oauthAccount":{"organizationUuid":"org","accountUuid":"me"}}`
	accountSkills = ".claude/skills/synced/org_me/"
)

// signedIn has the skills sheets and pdf in the account, of which the project has a pdf too.
func signedIn(t *testing.T) *logWriter {
	w := withLogs(t, ".claude/skills")
	w.writeOld(map[string]string{
		".claude.json": signIn, accountSkills + "manifest.json": "{}",
		accountSkills + "sheets/SKILL.md":                          fixture.Skill("sheets", "Edits <b> sheets."),
		accountSkills + "pdf/SKILL.md":                             fixture.Skill("pdf", "From the account."),
		".claude/skills/synced/org_other/slides/SKILL.md":          fixture.Skill("slides", "Of another account."),
		".claude/skills/.trash/1/removed/SKILL.md":                 fixture.Skill("removed", "Switched off there."),
		".claude/plugins/synced/org_me/kit/skills/old/SKILL.md":    fixture.Skill("old", "The first download."),
		".claude/plugins/synced/org_me/kit~g2/skills/new/SKILL.md": fixture.Skill("new", "The second."),
	})
	return w
}

// writeOld writes below home, as if before any log.
func (w *logWriter) writeOld(files map[string]string) {
	fixture.Write(w.T, w.env["HOME"], files)
	w.age()
}

func (w *logWriter) listing() string {
	_, entries, _ := strings.Cut(w.run("prompt --agent claude").want(0).stdout, "\n\n")
	return entries
}

const (
	ownEntries = claudeListing + "\n- kit:new: The second.\n"
	fullPDF    = "- anthropic-skills:pdf: From the account."
	sheets     = "sheets: Edits &lt;b&gt; sheets."
)

func TestAnAccountIsASourceOfItsOwn(t *testing.T) {
	w := signedIn(t)
	if got, want := w.listing(), ownEntries+fullPDF+"\n- "+sheets; got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
	w.run("check --strict").want(0, "✓ passed", "!(?i)rename|slides|removed")

	w.writeOld(map[string]string{accountSkills + "sheets/SKILL.md": "\n" + fixture.Skill("sheets", "Late.")})
	w.run("check --strict --notes").want(0, "downloads this file from your account")
	w.run("fix --write").want(0, "comes from your account")
}

func TestWhatKeepsAnAccountsSkillsOut(t *testing.T) {
	for cause, c := range map[string]struct{ variable, file, settings string }{
		"ANTHROPIC_API_KEY is set":       {variable: "ANTHROPIC_API_KEY"},
		"CLAUDE_CODE_USE_BEDROCK is set": {variable: "CLAUDE_CODE_USE_BEDROCK"},
		"apiKeyHelper is set":            {file: "home/.claude/settings.json", settings: `{"apiKeyHelper":"key.sh"}`},
		"syncClaudeAiSkills is false":    {file: "work/.claude/settings.local.json", settings: `{"syncClaudeAiSkills":false}`},
		"comes from account/sheets":      {file: "work/.claude/settings.json", settings: `{"syncClaudeAiSkills":false}`},
	} {
		w := signedIn(t)
		w.env[c.variable] = "1"
		if c.file != "" {
			fixture.Write(t, w.dir+"/..", map[string]string{c.file: c.settings})
		}
		w.run("why sheets").want(0, cause)
	}
	w := signedIn(t)
	w.writeOld(map[string]string{".claude/settings.json": `{"syncClaudeAiPlugins":false}`})
	w.run("prompt").want(0, "sheets", "!kit:")
	w.writeOld(map[string]string{".claude/settings.json": `{"enabledPlugins":{"kit@synced":false}}`})
	w.run("prompt").want(0, "sheets", "!kit:")
	w.writeOld(map[string]string{".claude/settings.json": "{}", ".claude.json": "{}"})
	w.run("prompt").want(0, "!sheets", "!kit:")
}

func TestTheLogSettlesAnAccountsSkills(t *testing.T) {
	const bundled = "- loop: Its own.\n- run: Its own.\n"
	for name, listing := range map[string]string{
		"after the bundled ones, with full names": ownEntries + bundled + fullPDF + "\n- anthropic-skills:" + sheets,
		"in another order":                        ownEntries + "- " + sheets + "\n" + fullPDF + "\n" + bundled,
		"before the plugins":                      claudeListing + "\n" + fullPDF + "\n- " + sheets + "\n- kit:new: The second.\n" + bundled,
		"not at all":                              ownEntries + bundled,
	} {
		t.Run(name, func(t *testing.T) {
			w := signedIn(t)
			w.claude("a", strings.TrimSpace(listing))
			w.run("diff --against log:last --exit-code").want(0, "✓ as sent")
		})
	}
}

func TestBundledSkillsComeFromTheLastLog(t *testing.T) {
	needed := func(w *logWriter) string {
		w.env["SLASH_COMMAND_TOOL_CHAR_BUDGET"] = "10"
		_, rest, _ := strings.Cut(w.run("check").stdout, "the listing needs ")
		return strings.Fields(rest)[0]
	}
	for want, bundled := range map[string]string{
		"6,582": "",
		"166":   "\n- loop: Its own.\n- run: Its own.",
		"184":   "\n- loop: Its own.\n- novel: Its own.\n- run: Its own.",
		"218":   "\n- loop: Its own.\n- init",
	} {
		w := withLogs(t, ".claude/skills")
		w.claude("a", claudeListing+bundled)
		if got := needed(w); got != want {
			t.Errorf("with%s\nthe listing needs %s characters, not %s", bundled, got, want)
		}
	}
	w := withLogs(t, ".claude/skills")
	w.writeOld(map[string]string{".claude.json": signIn})
	if got := needed(w); got != "7,046" {
		t.Errorf("with no log, a subscriber's listing needs %s characters", got)
	}
}

func TestADeletedSkillIsNotTakenForABundledOne(t *testing.T) {
	usualLoop := "\n- loop: " + strings.Repeat("x", 336)
	for name, bundled := range map[string]string{"simplify": "", "run": usualLoop, "dataviz": usualLoop} {
		w := withLogs(t, ".claude/skills")
		w.writeOld(map[string]string{"../work/.claude/commands/" + name + ".md": "Ours."})
		w.claude("a", claudeListing+"\n- "+name+": Ours."+bundled)
		w.run("diff --against log:last --exit-code").want(0, "✓ as sent")
		w.run("why "+name).want(0, "takes the place of Claude Code's own skill", "replaces-built-in")
		fixture.Must(t, os.Remove(w.dir+"/.claude/commands/"+name+".md"))
		w.run("diff --against log:last --exit-code").want(1, "− "+name+" .*deleted")
	}
}

func TestAWorktreeObeysItsMainCheckout(t *testing.T) {
	s := in(t, files{
		"main/.claude/skills/pdf/SKILL.md": fixture.Skill("pdf", "Forms."), "main/.git/worktrees/other/commondir": "../..",
		"other/.git": "gitdir: ../main/.git/worktrees/other", "other/.claude/settings.local.json": `{"skillOverrides":{"pdf":"on"}}`,
	}).cd("other")
	s.run("set off pdf --write").want(0, "main/.claude/settings.local.json")
	s.run("prompt").want(0, "!pdf")
}

func TestTheMainAgentMayLackTheSkillTool(t *testing.T) {
	for keys, pattern := range map[string]string{
		"tools: Read": "makes \"reviewer\" the main agent", "disallowedTools: Skill": "main agent", "tools: Read, Skill": "^✓",
	} {
		in(t, files{
			".claude/skills/pdf/SKILL.md": fixture.Skill("pdf", "Use when asked."), ".claude/settings.json": `{"agent":"reviewer"}`,
			".claude/agents/reviewer.md": "---\nname: reviewer\ndescription: Reviews.\n" + keys + "\n---\n",
		}).run("why pdf").want(0, pattern)
	}
}

func TestAPeriodLongerThanTheLogsAreKept(t *testing.T) {
	w := withLogs(t, ".claude/skills")
	w.claude("a", claudeListing)
	w.run("usage").want(0, "!keeps its logs")
	w.run("usage --days 31").want(0, "keeps its logs for only 30 days")
	w.writeOld(map[string]string{".claude/settings.json": `{"cleanupPeriodDays":90}`})
	w.run("usage --days 90").want(0, "!keeps its logs")
	for settings, pattern := range map[string]string{
		`{"maxAge":"1w"}`: "only 7 days", `{"maxAge":"25h"}`: "only 2 days", `{"enabled":false,"maxAge":"1d"}`: "!keeps its logs",
	} {
		w.writeOld(map[string]string{".gemini/settings.json": `{"general":{"sessionRetention":` + settings + `}}`})
		w.run("usage --agent gemini").want(0, pattern)
	}
}

func TestUsesInATerminal(t *testing.T) {
	w := withLogs(t, ".claude/skills")
	w.claude("a", claudeListing,
		claudeRecord("f", `"type":"system","content":"<forked-skill-launch>{\"agentId\":\"a\",\"skillName\":\"deploy\"}</forked-skill-launch>"`),
		claudeRecord("g", `"type":"attachment","attachment":{"type":"file","filename":"DIR/.claude/skills/pdf/SKILL.md","content":{}}`),
		claudeRecord("h", `"type":"attachment","attachment":{"type":"file","filename":"DIR/.claude/skills/forms/notes.md","content":{}}`))
	w.wantUse("usage", "1/0", "deploy 0/1/0", "pdf 0/1/0")

	w = withLogs(t, ".agents/skills")
	event := func(id, kind, data string) string {
		return `{"type":"` + kind + `","id":"` + id + `","timestamp":"TIME","data":{` + data + `}}`
	}
	called := func(id, name string) string {
		return event(id, "skill.invoked", `"name":"`+name+`","trigger":"user-invoked"`)
	}
	w.write(".copilot/session-state/a/events.jsonl", event("0", "session.start", `"sessionId":"a","context":{"cwd":"DIR"}`),
		called("1", "pdf"), event("2", "user.message", `"content":"/pdf now"`),
		called("3", "pdf"), event("4", "user.message", `"content":"/pdf again"`),
		called("5", "forms"), event("6", "user.message", `"content":"use /forms"`),
		event("7", "skill.invoked", `"name":"forms","trigger":"agent-invoked"`), called("8", "deploy"))
	w.wantUse("usage --agent copilot", "1/0", "deploy 0/1/0", "forms 0/1/0", "pdf 0/2/0")

	fixture.Write(t, w.env["HOME"], map[string]string{".gemini/tmp/work/.project_root": w.dir})
	w.write(".gemini/tmp/work/chats/a.jsonl", `{"sessionId":"a","startTime":"TIME"}`,
		`{"id":"1","timestamp":"TIME","type":"gemini","toolCalls":[{"id":"c","name":"activate_skill","args":{"name":"pdf"},"result":[{"functionResponse":{}}]}]}`,
		`{"id":"2","timestamp":"TIME","type":"gemini","content":[{"functionCall":{"name":"activate_skill","args":{"name":"pdf"}}}]}`,
		`{"id":"3","timestamp":"TIME","type":"user","content":[{"text":"now"}],"displayContent":[{"text":"/pdf now"}]}`,
		`{"id":"4","timestamp":"TIME","type":"gemini","toolCalls":[{"id":"d","name":"activate_skill","args":{"name":"forms"}}]}`)
	w.wantUse("usage --agent gemini", "1/0", "forms 1/0/0", "pdf 0/1/0")
}
