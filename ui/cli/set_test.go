package cli

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/skillscope/skillscope/ui/internal/fixture"
)

func (s shell) read(name string) string {
	data, _ := os.ReadFile(filepath.Join(s.dir, name))
	return string(data)
}

func TestSetOffAndOnForEachAgent(t *testing.T) {
	for agent, c := range map[string]struct{ folder, file, content, shown string }{
		"claude":   {".claude", "work/.claude/settings.local.json", `{"env":{"KEY":"` + private + `"}}`, `\+ skillOverrides.pdf = "off"`},
		"codex":    {".agents", "home/.codex/config.toml", "# mine\r\nkey = '" + private + "'", `\+ \[\[skills.config\]\] path = ".*/pdf/SKILL.md"`},
		"copilot":  {".agents", "home/.copilot/settings.json", "{\n  // mine\n  \"key\": \"" + private + "\",\n}", `\+ disabledSkills\[\] = "pdf"`},
		"gemini":   {".agents", "home/.gemini/settings.json", `{"key": "` + private + `", "skills": {}}`, `\+ skills.disabled\[\] = "pdf"`},
		"opencode": {".agents", "home/.config/opencode/opencode.jsonc", `{"key": "` + private + `", "permission": "ask"} // mine`, `\+ permission.skill.pdf = "deny"`},
	} {
		for _, content := range []string{c.content, ""} {
			files := map[string]string{
				"work/" + c.folder + "/skills/pdf/SKILL.md": fixture.Skill("pdf", "Forms."), "work/.git/HEAD": "",
				"work/" + c.folder + "/skills/sql/SKILL.md": fixture.Skill("sql", "Queries."),
			}
			if content != "" {
				files[c.file] = content
			}
			top := in(t, files)
			s, flag := top.cd("work"), "--agent="+agent
			if s.run("set off pdf", flag).want(0, c.shown, "!"+private, "Nothing is written"); top.read(c.file) != content {
				t.Errorf("%s: written unasked", agent)
			}
			s.run("set off pdf --write", flag).want(0, "!"+private, "!stays")
			s.run("prompt", flag).want(0, "sql", "!pdf")
			s.run("set off pdf --write", flag).want(0, "Nothing needs to change")
			s.run("set on pdf --write", flag).want(0, "!stays")
			if _, err := os.Stat(top.dir + "/" + c.file); top.read(c.file) != content || (err == nil) != (content != "") {
				t.Errorf("%s: %q came back as %q", agent, content, top.read(c.file))
			}
		}
	}
}

func TestSetSaysWhatItCannotDo(t *testing.T) {
	s := in(t, map[string]string{
		".claude/skills/pdf/SKILL.md": fixture.Skill("pdf", "Forms."), ".agents/skills/pdf/SKILL.md": fixture.Skill("pdf", "Forms."),
		".claude/skills/ship/SKILL.md": "---\nname: ship\ndescription: Ships.\ndisable-model-invocation: true\n---\n",
		".claude/settings.local.json":  `{"skillOverrides": {"pdf": "on"}}`, "home/.codex/config.toml": "key = '" + private,
	})
	s.run("set off pdf --scope project --agent claude").want(0, "pdf stays on: a file with a higher priority")
	s.run("set on ship --agent claude").want(1, "ship stays off: disable-model-invocation")
	s.run("set name-only pdf --agent gemini").want(2, "has no state name-only")
	s.run("set off pdf --scope local --agent copilot").want(2, "it has user")
	s.run("set off pdf --agent codex --write").want(2, "not valid TOML", "!"+private)
	s.run("set off pdf --agent deepagents").want(2, "has no switch")
	s.run("set off pfd --agent claude").want(1, "nearest names are pdf")
	s.run("set maybe pdf").want(2, "needs a state")
	fixture.Write(t, s.dir, map[string]string{".claude/settings.local.json": "{} // Claude Code takes no comments\n"})
	s.run("set off pdf --agent claude --write").want(2, "damaged")

	fixture.Write(t, s.dir, map[string]string{".claude/settings.local.json": "{}", "home/.claude/settings.json": `{"skillOverrides": {"pdf": "off"}}`})
	s.run("set on pdf --agent claude --write").want(0, `\+ skillOverrides.pdf = "on"`, "!stays")
}

func TestSetAWholePlugin(t *testing.T) {
	const enabling = `{"extraKnownMarketplaces":{"shop":{"source":{"source":"directory","path":"shop"}}},"enabledPlugins":{"kit@shop":true}}`
	for agent, files := range map[string]map[string]string{
		"claude":  {"home/.claude/settings.json": enabling},
		"copilot": {"home/.copilot/settings.json": enabling},
		"codex": {
			"home/.codex/config.toml": "[plugins.\"kit@shop\"]\nenabled = true\n", "home/.codex/plugins/cache/shop/kit/1/.codex-plugin/plugin.json": `{"name":"kit"}`,
			"home/.codex/plugins/cache/shop/kit/1/skills/hooks/SKILL.md": fixture.Skill("hooks", "Hooks."),
		},
		"gemini": {
			"home/.gemini/extensions/kit/gemini-extension.json": `{"name":"kit","version":"1"}`,
			"home/.gemini/extensions/kit/skills/hooks/SKILL.md": fixture.Skill("hooks", "Hooks."),
		},
	} {
		files["shop/.claude-plugin/marketplace.json"] = `{"name":"shop","owner":{"name":"o"},"plugins":[{"name":"kit","source":"./kit"}]}`
		files["shop/kit/skills/hooks/SKILL.md"] = fixture.Skill("hooks", "Hooks.")
		s, flag := in(t, files), "--agent="+agent
		s.run("prompt", flag).want(0, "hooks")
		s.run("set off kit --write", flag).want(0, "1 plugin off", "!stays")
		s.run("prompt", flag).want(0, "!hooks")
		s.run("set on kit --write", flag).want(0, "!stays")
		s.run("prompt", flag).want(0, "hooks")
		for name, content := range files {
			if s.read(name) != content {
				t.Errorf("%s: %s came back as %q", agent, name, s.read(name))
			}
		}
		if agent == "claude" {
			s.run("set off hooks", flag).want(2, "only a whole plugin.*kit@shop")
			s.run("set off kit:hooks", flag).want(2, "only a whole plugin.*kit@shop")
		}
	}
}

func TestFit(t *testing.T) {
	files := map[string]string{
		".claude/agents/helper.md":     "---\nname: helper\ndescription: Helps.\nskills: s1\n---\n",
		".claude/skills/lead/SKILL.md": fixture.Skill("lead", "Leads.") + "Then use the `s2` skill. An s3 bucket is no mention.",
		"home/.claude.json":            fmt.Sprintf(`{"skillUsage":{"s0":{"usageCount":1,"lastUsedAt":%d}}}`, time.Now().UnixMilli()),
	}
	for i := range 12 {
		files[fmt.Sprintf(".claude/skills/s%d/SKILL.md", i)] = fixture.Skill(fmt.Sprint("s", i), strings.Repeat(fmt.Sprintf("word%d ", i), 140-i*9))
	}
	files["home/.claude/skills/twin/SKILL.md"] = strings.Replace(files[".claude/skills/s0/SKILL.md"], "s0", "twin", 1)
	s := in(t, files)
	s.env["SLASH_COMMAND_TOOL_CHAR_BUDGET"] = "11500"
	s.run("match --rivals").want(0, `s0 .*100%`, `twin .*100%`, "!s1")
	s.run("set --fit --write").want(0, `twin = "off" +# a copy of Project Claude/s0`, `s3 = "name-only" +# no recent use seen; saves`,
		`!s[012] =`, "!s11 =", "!lead", "!size alone")
	s.run("check --notes").want(0, "!over-budget")
	s.run("match --rivals --json").want(0, `"groups": \[\]`)
	s.run("set --fit").want(0, "fits already")
	s.env["SLASH_COMMAND_TOOL_CHAR_BUDGET"] = "100"
	s.run("set --fit").want(1, "no plan fits", "bundled with Claude Code", `raise SLASH_COMMAND_TOOL_CHAR_BUDGET to \d+`, "! = ", "!Nothing needs")

	s = in(t, map[string]string{".gemini/skills/a/SKILL.md": fixture.Skill("a", strings.Repeat("Long text. ", 90)), ".gemini/skills/b/SKILL.md": fixture.Skill("b", "Short.")})
	s.run("set --fit").want(2, "no budget of its own")
	fixture.Write(t, s.dir, map[string]string{".skillscope.yaml": "version: 1\nbudget: 400"})
	s.run("set --fit").want(0, `"a" +# saves \d+ tokens`, `!"b"`, "size alone")
}

func TestLargestGoesByWhatASkillNeeds(t *testing.T) {
	s := in(t, map[string]string{".claude/skills/a/SKILL.md": fixture.Skill("a", "Short one."), ".claude/skills/z/SKILL.md": fixture.Skill("z", strings.Repeat("Huge. ", 150))})
	s.env["SLASH_COMMAND_TOOL_CHAR_BUDGET"] = "6800"
	s.run("prompt --stats").want(0, `before the budget cuts them\nz .* 3\d\d`)
}

func TestANameOnlySkillLosesItsSecondName(t *testing.T) {
	s := in(t, map[string]string{".claude/skills/pdf/SKILL.md": fixture.Skill("forms", "Fills them in.")})
	s.run("prompt").want(0, `- pdf \(forms\): Fills`)
	s.run("set name-only pdf --write").want(0)
	s.run("prompt").want(0, `- pdf[^ :]`, "!forms")
}

func TestTheAdvisedBudgetFits(t *testing.T) {
	s := in(t, map[string]string{".claude/skills/a/SKILL.md": fixture.Skill("a", strings.Repeat("Long. ", 150))})
	said := s.run("set --fit --write --context-window 200000").want(1, "no plan fits").stdout
	if s.read(".claude/settings.local.json") != "" {
		t.Error("a plan that does not fit was written")
	}
	share := regexp.MustCompile(`skillListingBudgetFraction to ([\d.]+)`).FindStringSubmatch(said)[1]
	fixture.Write(t, s.dir, map[string]string{".claude/settings.json": `{"skillListingBudgetFraction": ` + share + `}`})
	s.run("set --fit --context-window 200000").want(0, "fits already")
}

func TestFitSparesWhatIsStillNeeded(t *testing.T) {
	long := func(word string) string { return strings.Repeat(word+" ", 100) }
	w := withLogs(t, ".github/skills")
	fixture.Write(t, w.dir, map[string]string{
		".skillscope.yaml": "version: 1\nagent: copilot\nbudget: 720", "AGENTS.md": "Always use the by-rule skill.",
		".github/skills/by-rule/SKILL.md": fixture.Skill("by-rule", long("alpha")), ".github/skills/there/SKILL.md": fixture.Skill("there", long("beta")),
		".github/skills/twin-a/SKILL.md": fixture.Skill("twin-a", long("gamma")), ".github/skills/twin-b/SKILL.md": fixture.Skill("twin-b", long("gamma")),
		".github/skills/idle/SKILL.md": fixture.Skill("idle", strings.Repeat("delta ", 80)),
	})
	w.write(".copilot/session-state/a/events.jsonl",
		`{"type":"session.start","timestamp":"TIME","data":{"sessionId":"a","context":{"cwd":"/another"}}}`,
		`{"type":"skill.invoked","id":"1","timestamp":"TIME","data":{"name":"there","path":"/another/.github/skills/there/SKILL.md"}}`)
	w.write(".copilot/session-state/b/events.jsonl.gz", "x")
	w.run("set --fit").want(0, `"twin-b" +# a copy of .*twin-a`, `"idle"`, `!"(twin-a|by-rule|there)"`, "1 log could not be read")
}

func TestSetOffTakesEffectOrIsNotWritten(t *testing.T) {
	const rules = `{"permission":{"skill":{"pdf":"allow","*":"ask"}}}`
	s := in(t, map[string]string{
		".claude/skills/ship/SKILL.md": "---\nname: ship\ndescription: Ships.\ndisable-model-invocation: true\n---\n",
		".claude/skills/pdf/SKILL.md":  fixture.Skill("pdf", "Forms."), "home/.config/opencode/opencode.json": rules,
	})
	s.run("set off ship --agent claude").want(0, `\+ skillOverrides.ship = "off"`)
	s.run("set off dataviz --agent claude").want(2, "comes with Claude Code")
	if s.run("set off pdf --agent opencode --write").want(1, "a later pattern"); s.read("home/.config/opencode/opencode.json") != rules {
		t.Error("a setting with no effect was written")
	}
}

func TestFitKeepsThePluginWhoseSkillStandsInForACopy(t *testing.T) {
	const description = "Fill in PDF forms and flatten them for printing and signing. "
	s := in(t, files{
		"home/.claude/settings.json":           `{"extraKnownMarketplaces":{"shop":{"source":{"source":"directory","path":"shop"}}},"enabledPlugins":{"kit@shop":true}}`,
		"shop/.claude-plugin/marketplace.json": `{"name":"shop","owner":{"name":"o"},"plugins":[{"name":"kit","source":"./kit"}]}`,
		"shop/kit/skills/pdf/SKILL.md":         fixture.Skill("pdf", strings.Repeat(description, 15)),
		"home/.claude/skills/pdf/SKILL.md":     fixture.Skill("pdf", strings.Repeat(description, 16)),
	})
	s.env["SLASH_COMMAND_TOOL_CHAR_BUDGET"] = "7800"
	s.run("set --fit --agent claude").want(0, `skillOverrides.pdf = "off"`)
	s.env["SLASH_COMMAND_TOOL_CHAR_BUDGET"] = "6800"
	s.run("set --fit --agent claude").want(1, "no plan fits")
}
