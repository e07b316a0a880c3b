package cli

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"github.com/skillscope/skillscope/ui/internal/fixture"
)

const claudeBudget = "SLASH_COMMAND_TOOL_CHAR_BUDGET"

// wordy is a skill of some 600 characters that is like no other.
func wordy(name string) string {
	return fixture.Skill(name, strings.TrimSpace(strings.Repeat(strings.ReplaceAll(name, "-", "")+"x ", 600/(len(name)+1))))
}

// instructionFiles are the places from which Claude Code takes standing instructions. CLAUDE.md imports the last.
var instructionFiles = []string{
	"work/.claude/CLAUDE.md", "work/CLAUDE.local.md", "work/.claude/rules/deep/a.md", "work/web/app/CLAUDE.md", "CLAUDE.md",
	"home/.claude/CLAUDE.md", "home/.claude/rules/a.md", "work/.claude/agents/helper.md", "work/docs/how.txt",
}

// generatedHome has skills of which each is named for what is known of it, and the logs to match.
func generatedHome(t *testing.T, random *rand.Rand) (w *logWriter, names []string) {
	w = withLogs(t, ".claude/skills")
	top := shell{t, strings.TrimSuffix(w.dir, "/work"), w.env}
	content, listing := files{"work/CLAUDE.md": "See @docs/how.txt.", "work-2/.git/HEAD": ""}, claudeListing
	var here, there, old, recorded []string
	for i := range 24 {
		kinds := []string{"idle", "idle", "idle", "used", "there", "recorded", "old", "touched", "named", "fresh", "wanted"}
		kind, owner := kinds[random.IntN(len(kinds))], []string{"work", "home"}[random.IntN(2)]
		name := fmt.Sprint(kind, "-", owner, i)
		names, content[owner+"/.claude/skills/"+name+"/SKILL.md"] = append(names, name), wordy(name)
		call := claudeCall(name, "Skill", `{"skill":"`+name+`"}`)
		switch kind {
		case "used":
			here = append(here, call)
		case "there":
			there = append(there, call)
		case "old":
			old = append(old, call)
		case "touched":
			here = append(here, claudeCall(name, "Bash", `{"command":"sh `+top.dir+"/"+owner+"/.claude/skills/"+name+`/go.sh"}`))
		case "recorded":
			recorded = append(recorded, `"`+name+`":{"usageCount":1,"lastUsedAt":1700000000000}`)
		case "named":
			file := instructionFiles[random.IntN(len(instructionFiles))]
			content[file] = cmp.Or(content[file], "---\nname: helper\ndescription: Helps.\n---\n") + "请先用" + name + "处理。\n"
		case "wanted":
			content["work-2/CLAUDE.md"] += "Use " + name + ".\n"
		}
		if kind != "fresh" {
			listing += "\n- " + name + ": x"
		}
	}
	top.write(content)
	w.write(".claude.json", `{"skillUsage":{`+strings.Join(recorded, ",")+"}}")
	for i := range 10 {
		w.claude(fmt.Sprint(i), listing)
	}
	w.claude("here", listing, here...)
	w.longAgo("old", old...)
	other := *w
	other.dir += "-2"
	other.claude("there", listing, there...)
	return w, names
}

func TestAPlanWritesOnlyWhatIsCertain(t *testing.T) {
	random, fitted, short := rand.New(rand.NewPCG(26, 2)), 0, 0
	for range 12 {
		w, names := generatedHome(t, random)
		other := shell{t, w.dir + "-2", w.env}
		limit := 14_000 + random.IntN(6000)
		w.env[claudeBudget] = fmt.Sprint(limit)
		plan := w.run("set --fit --write")
		w.env[claudeBudget] = "100000" // so that only the settings take a description
		here, there := w.entries("claude"), other.entries("claude")
		for _, name := range names {
			kind, _, _ := strings.Cut(name, "-")
			isBare, isPersonal := here[name] == "- "+name, strings.Contains(name, "home")
			isNeededThere := kind == "there" || kind == "wanted"
			if here[name] == "" || isBare && kind != "idle" && !isNeededThere || plan.status == 1 && kind == "idle" && !isBare {
				t.Errorf("%s is listed as %q after:\n%s", name, here[name], plan.stdout)
			}
			if isPersonal && (there[name] == "- "+name) != (isBare && !isNeededThere) {
				t.Errorf("in another project, %s is listed as %q after:\n%s", name, there[name], plan.stdout)
			}
		}
		if advised := regexp.MustCompile(claudeBudget + ` to (\d+)`).FindStringSubmatch(plan.stdout); advised != nil {
			short, w.env[claudeBudget] = short+1, advised[1]
			plan.want(1, "still [\\d,]+ over")
		} else {
			fitted, w.env[claudeBudget] = fitted+1, fmt.Sprint(limit)
		}
		w.run("set --fit").want(0, "fits already")
	}
	if fitted == 0 || short == 0 {
		t.Errorf("%d plans fitted and %d fell short; both are to be tried", fitted, short)
	}
}

func TestAPlanTakesTheNeverUsedFirstAndKeepsAMargin(t *testing.T) {
	w := withLogs(t, ".claude/skills")
	w.write(".claude/settings.json", `{"skillOverrides": {"pinned": "on"}}`)
	for _, name := range []string{"sure", "unsure", "pinned", "joined"} {
		w.shell.write(files{".claude/skills/" + name + "/SKILL.md": wordy(name)})
	}
	const listing = claudeListing + "\n- sure: x\n- unsure: x\n- pinned: x"
	w.claude("before", listing, claudeCall("t", "Bash", `{"command":"wc .claude/skills/un*/*"}`))
	for i := range 10 {
		w.claude(fmt.Sprint(i), listing+"\n- joined: x")
	}
	w.env[claudeBudget] = "9300"
	w.run("set --fit").want(0, `Never used: 1 skill name only · saves \d+ characters\n.*\n.*sure = "name-only"  # saves`, "1 new in the listing", "!unsure")
	w.env[claudeBudget] = "8900" // which the first description would do for, but with no room to spare
	w.run("set --fit").want(0, `(?s)Never used.*\.sure = .*No use seen.*unsure = `, "!pinned", "!joined")
}

func TestAPlanSwitchesOffOnlyAnExactCopy(t *testing.T) {
	const own, kit = "home/.claude/skills/pdf/", "shop/kit/skills/pdf/"
	for name, c := range map[string]struct {
		more  files
		isOff bool
	}{
		"the same files": {files{own + "run.sh": "a", kit + "run.sh": "a"}, true},
		"another script": {files{own + "run.sh": "a", kit + "run.sh": "b"}, false},
		"one more file":  {files{own + "notes.txt": ""}, false},
		"another body":   {files{own + "SKILL.md": wordy("pdf") + "And sign it."}, false},
		"it is named":    {files{"CLAUDE.md": "Use pdf."}, false},
	} {
		s := in(t, files{"home/.claude/settings.json": strings.Replace(enablingKit, "../", "", 1), "shop/.claude-plugin/marketplace.json": shopOfKit,
			own + "SKILL.md": wordy("pdf"), kit + "SKILL.md": wordy("pdf")}).write(c.more)
		s.env[claudeBudget] = "6000"
		plan := s.run("set --fit --agent claude").stdout
		isOff := regexp.MustCompile(`local scope.*\n.*pdf = "off"`).MatchString(plan)
		if isOff != c.isOff || isOff && strings.Contains(plan, "kit@shop") || !isOff && strings.Contains(plan, `"off"`) {
			t.Errorf("with %s, the plan is:\n%s", name, plan)
		}
	}
}

func TestACopyGoesOnlyWhereTheOtherStays(t *testing.T) {
	top := in(t, files{
		"home/.agents/skills/pdf/SKILL.md": wordy("pdf"), "a/.agents/skills/pdf/SKILL.md": wordy("pdf"), "a/.git/HEAD": "", "b/.git/HEAD": "",
		"home/.codex/config.toml": "[features]\nomit_skill_descriptions = false\n[skills]\nmax_context_tokens = 250\nbundled.enabled = false\n",
	})
	top.cd("a").run("set --fit --write --agent codex").want(0, `An exact copy.*\n.*\n.*/a/.agents/skills/pdf/SKILL.md", enabled = false`)
	top.cd("b").run("prompt --agent codex").want(0, "- pdf: ")
}

const (
	enablingKit = `{"extraKnownMarketplaces":{"shop":{"source":{"source":"directory","path":"../shop"}}},"enabledPlugins":{"kit@shop":true}}`
	shopOfKit   = `{"name":"shop","owner":{"name":"o"},"plugins":[{"name":"kit","source":"./kit"}]}`
)

func TestOnlyAPluginThatIsNotInUseIsSuggested(t *testing.T) {
	for name, c := range map[string]struct {
		call, record string
		isSuggested  bool
	}{
		"nothing":          {"", `{"kit@shop":{"usageCount":0,"lastUsedAt":1798000000000}}`, true},
		"another's server": {claudeCall("t", "mcp__plugin_kitchen_db__ask", `{}`), "{}", true},
		"its server":       {claudeCall("t", "mcp__plugin_kit_db__ask", `{}`), "{}", false},
		"its sub-agent":    {claudeCall("t", "Agent", `{"subagent_type":"kit:triager"}`), "{}", false},
		"its command":      {claudeRecord("u", `"type":"user","message":{"content":"<command-name>/kit:go</command-name>"}`), "{}", false},
		"the own record":   {"", `{"kit@shop":{"usageCount":3,"lastUsedAt":1700000000000}}`, false},
	} {
		t.Run(name, func(t *testing.T) {
			w := withLogs(t, ".claude/skills")
			w.shell.write(files{"../shop/.claude-plugin/marketplace.json": shopOfKit, "../shop/kit/skills/big/SKILL.md": wordy("big"),
				"../shop/kit/commands/go.md": "---\ndescription: Goes.\n---\nUse kit:big.", "../home/.claude/settings.json": enablingKit})
			w.write(".claude.json", `{"pluginUsage":`+c.record+"}")
			for i := range 10 {
				w.claude(fmt.Sprint(i), claudeListing+"\n- kit:go: x\n- kit:big: x", c.call)
			}
			w.env[claudeBudget] = "6900"
			plan := w.run("set --fit --write").want(1, "!enabledPlugins")
			command := regexp.MustCompile(`(?s)Never used: 1 whole plugin off.*?skillscope (set off --write kit@shop)`).FindStringSubmatch(plan.stdout)
			if (command != nil) != c.isSuggested {
				t.Fatalf("the plan is:\n%s", plan.stdout)
			} else if command != nil {
				w.run(command[1]).want(0, "1 plugin off")
				w.run("set --fit").want(0, "fits already")
			}
		})
	}
}

func TestWithNoNameOnlyStateOnlyTheNeverUsedGoOff(t *testing.T) {
	w := withLogs(t, ".github/skills")
	w.shell.write(files{configName: "version: 1\nagent: copilot\nbudget: 100", ".github/instructions/a.instructions.md": "Run DEPLOY last."})
	talk := func(id, dir, more string) {
		w.write(".copilot/session-state/"+id+"/events.jsonl",
			`{"type":"session.start","timestamp":"TIME","data":{"sessionId":"`+id+`","copilotVersion":"1.0.102","context":{"cwd":"`+dir+`"}}}`,
			`{"type":"system.message","timestamp":"TIME","data":{"content":"<available_skills>\n<skill><name>pdf</name></skill>\nAlso: forms, deploy, notes\n</available_skills>"}}`,
			`{"type":"assistant.message","timestamp":"TIME","data":{}}`, more)
	}
	talk("there", "/another", `{"type":"skill.invoked","id":"1","timestamp":"TIME","data":{"name":"pdf","path":"/another/.github/skills/pdf/SKILL.md"}}`)
	w.run("set --fit").want(1, "!disabledSkills", `(?s)No use seen.* set off --write forms`, "write budget: \\d+ in")
	for i := range 10 {
		talk(fmt.Sprint(i), "DIR", "")
	}
	w.run("set --fit").want(1, `= "forms"`, `!"(pdf|deploy)"`)
	w.write(".copilot/session-state/b/events.jsonl.gz", "x")
	w.run("set --fit").want(1, "!disabledSkills", "Not read: 1 log")
	in(t, files{".gemini/skills/pdf/SKILL.md": pdf}).run("set --fit").want(2, "no budget of its own")
}

func TestEachAgentNamesItsStandingInstructions(t *testing.T) {
	for agent, all := range map[string][]files{
		"codex": {{"work/AGENTS.override.md": "pdf"}, {"home/.codex/AGENTS.md": "pdf"}, {"home/.codex/config.toml": `developer_instructions = "Use pdf."`},
			{"home/.codex/config.toml": `project_doc_fallback_filenames = ["TEAM.md"]`, "work/web/TEAM.md": "pdf"}},
		"gemini": {{"work/GEMINI.md": "@./a/b.md", "work/a/b.md": "@../c.md", "work/c.md": "pdf"},
			{"home/.gemini/settings.json": `{"context": {"fileName": ["RULES.md"]}}`, "home/.gemini/RULES.md": "pdf"}},
		"opencode": {{"home/.claude/CLAUDE.md": "@~/mine.md", "home/mine.md": "\ufeffpdf\r\n"},
			{"work/opencode.json": `{"instructions": ["docs/**/*.md"]}`, "work/docs/a/b.md": "pdf"}},
		"copilot": {{"home/.copilot/copilot-instructions.md": "pdf"}, {"work/.github/copilot-instructions.md": "pdf"}},
	} {
		for _, content := range append(all, files{"work/README.md": "pdf", "work/AGENTS.md": "pdfs and not-pdf"}) {
			s := in(t, files{"work/.git/HEAD": "", "work/.agents/skills/pdf/SKILL.md": pdf, "work/" + configName: "version: 1\nbudget: 1"}).write(content)
			plan := s.cd("work").run("set --fit --agent " + agent).stdout
			if isNamed := content["work/README.md"] == ""; strings.Contains(plan, "--write pdf") == isNamed {
				t.Errorf("under %s with %v, the plan is:\n%s", agent, content, plan)
			}
		}
	}
}
