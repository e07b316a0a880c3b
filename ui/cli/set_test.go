package cli

import (
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/skillscope/skillscope/loader"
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
		"gemini":   {".agents", "home/.gemini/settings.json", `{"key": "` + private + `", "skills": {"enabled": true}}`, `\+ skills.disabled\[\] = "pdf"`},
		"opencode": {".agents", "home/.config/opencode/opencode.jsonc", `{"key": "` + private + `", "permission": {"*": "ask"}} // mine`, `\+ permission.skill\*.pdf = "deny"`},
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
			s.run("set off pdf", flag).want(0, c.shown, "!"+private, "Nothing is written")
			if top.read(c.file) != content {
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

func TestSetOffTakesEffectOrIsNotWritten(t *testing.T) {
	const rules = `{"permission":{"skill":{"pdf":"allow","*":"allow"}}}`
	s := in(t, map[string]string{
		".claude/skills/ship/SKILL.md": "---\nname: ship\ndescription: Ships.\ndisable-model-invocation: true\n---\n",
		".claude/skills/pdf/SKILL.md":  fixture.Skill("pdf", "Forms."), "home/.config/opencode/opencode.json": rules,
	})
	s.run("set off ship --agent claude").want(0, `\+ skillOverrides.ship = "off"`)
	s.run("set off dataviz --agent claude").want(2, "comes with Claude Code")
	s.run("set off pdf --agent opencode --write").want(1, "a later pattern")
	if s.read("home/.config/opencode/opencode.json") != rules {
		t.Error("a setting with no effect was written")
	}
}

func TestSetRefusesWhatWouldDoHarm(t *testing.T) {
	const opencode, codex, claude = "home/.config/opencode/opencode.json", "home/.codex/config.toml", "work/.claude/settings.local.json"
	for _, c := range []struct{ command, file, content, want string }{
		{"off pdf --agent opencode", opencode, `{"permission": {"skill": {"pdf": "ask"}}}`, "could not give back"},
		{"off pdf --agent opencode", opencode, `{"permission": {"skill": {"*": "ask", "pdf": "allow"}}}`, "could not give back"},
		{"off pdf --agent claude", claude, `{"skillOverrides": {"pdf": "user-invocable-only"}}`, "could not give back"},
		{"off pdf --agent codex", codex, "skills = { bundled = { enabled = false } }\n", "inline form"},
		{"off pdf --agent codex", codex, "[skills]\nconfig = []\n", "inline form"},
		{"off pdf --agent codex", codex, "a.b = 1\n[a]\nc = 1\n", "not valid TOML"},
		{"off pdf --agent claude", claude, `{"statusLine": "line.sh"}`, "statusLine is text"},
		{"off pdf --agent claude", claude, `{"permissions": {"defaultMode": "yolo"}}`, "defaultMode has an unknown value"},
		{"off pdf --agent claude", claude, `{"cleanupPeriodDays": 0}`, "cleanupPeriodDays is out of range"},
		{"off pdf --agent gemini --scope project", "home/.gemini/trustedFolders.json", "{}", "the folder is not trusted"},
		{"off pdf --agent gemini", "work/.agents/skills/other/SKILL.md", fixture.Skill("PDF", "Others."), "1 skill that you did not name: PDF"},
	} {
		top := in(t, files{
			"work/.git/HEAD": "", "work/.claude/skills/pdf/SKILL.md": pdf, "home/.agents/skills/pdf/SKILL.md": pdf, c.file: c.content,
		})
		top.cd("work").run("set --write "+c.command).want(2, c.want)
		top.holds(c.file, c.content)
	}
}

func TestSetDoesNotFollowALinkOutOfTheProject(t *testing.T) {
	fixture.NeedsLinks(t)
	for link, target := range map[string]string{".claude/settings.local.json": "../../other/settings.local.json", ".claude": "../other"} {
		top := in(t, files{"work/.git/HEAD": "", "home/.claude/skills/pdf/SKILL.md": pdf, "other/settings.local.json": "{}"})
		top.cd("work").link(link, target)
		top.cd("work").run("set off pdf --write --agent claude").want(2, "leads out of the project")
		top.holds("other/settings.local.json", "{}")
	}
	top := in(t, files{"work/.git/HEAD": "", "home/.claude/skills/pdf/SKILL.md": pdf, "dotfiles/settings.json": "{}"})
	top.link("home/.claude/settings.json", "../../dotfiles/settings.json")
	top.cd("work").run("set off pdf --write --agent claude --scope user").want(0)
	if !strings.Contains(top.read("dotfiles/settings.json"), "pdf") {
		t.Error("the user's own link was not followed")
	}
}

func TestSetSaysWhatStillStandsInTheWay(t *testing.T) {
	s := in(t, files{".claude/skills/pdf/SKILL.md": pdf, ".claude/settings.json": `{"permissions": {"deny": ["Skill(pd:*)"]}}`})
	s.run("set on pdf").want(1, `pdf cannot be used: permissions.deny has Skill\(pd:\*\)`)
	s.run("set off pdf").want(0, "!deny", "!git")
	fixture.Commit(t, s.dir)
	s.run("set off pdf").want(0, "git does not ignore .claude/settings.local.json")
	s.write(files{".gitignore": "*.local.json"}).run("set off pdf").want(0, "!git")
}

// Whatever the settings are, set changes the named skill alone, here and in another project, or else changes no file.
func TestSetChangesOnlyWhatIsNamed(t *testing.T) {
	permissions := []string{
		``, `{"permission": "allow"}`, `{"permission": {"*": "deny", "read": "allow", "skill": "allow"}}`,
		`{"permission": {"skill": "ask"}}`, `{"permission": {"skill": {"*": "deny", "pdf": "allow", "sql": "allow"}}}`,
		`{"permission": {"skill": {"notes": "deny"}, "bash": "ask"}}`, `{"permission": {"*": "deny", "skill": {"*": "allow"}}}`,
	}
	overrides := []string{``, `{}`, `{"skillOverrides": {"sql": "name-only"}}`, `{"skillOverrides": {"pdf": "on", "notes": "off"}}`, `{"verbose": 1}`}
	random, written := rand.New(rand.NewPCG(26, 1)), 0
	for range 60 {
		agent, choices, own, projects := "opencode", permissions, "home/.config/opencode/opencode.json", "/opencode.json"
		if random.IntN(3) == 0 {
			agent, choices, own, projects = "claude", overrides, "home/.claude/settings.json", "/.claude/settings.json"
		}
		content := files{"a/.git/HEAD": "", "b/.git/HEAD": ""}
		for _, name := range []string{"pdf", "sql", "notes"} {
			content["home/.claude/skills/"+name+"/SKILL.md"] = fixture.Skill(name, "About "+name+".")
		}
		for _, file := range []string{own, "a" + projects, "b" + projects} {
			if chosen := choices[random.IntN(len(choices))]; chosen != "" {
				content[file] = chosen
			}
		}
		top, flags := in(t, content), []string{"--agent", agent, "--write", "--scope", []string{"user", "project"}[random.IntN(2)]}
		a, b := top.cd("a"), top.cd("b")
		beforeA, beforeB := a.entries(agent), b.entries(agent)
		if off := a.run("set off pdf", flags...); off.status == 0 && !strings.Contains(off.stdout, "stays") {
			written++
			if a.entries(agent)["pdf"] != "" {
				t.Errorf("pdf is still listed under %v", content)
			}
		} else if off.status != 0 && (top.read(own) != content[own] || top.read("a"+projects) != content["a"+projects]) {
			t.Errorf("a change that failed was written to %v", content)
		}
		for _, name := range []string{"sql", "notes"} {
			if a.entries(agent)[name] != beforeA[name] || b.entries(agent)[name] != beforeB[name] {
				t.Errorf("%s has changed too, with %v under %v", name, flags, content)
			}
		}
		if beforeA["pdf"] != "" && a.run("set on pdf", flags...).status == 0 && !maps.Equal(a.entries(agent), beforeA) {
			t.Errorf("on after off gives another listing, with %v under %v", flags, content)
		}
	}
	if written < 30 {
		t.Errorf("only %d changes were written", written)
	}
}

// entries has each entry of the prompt, by name.
func (s shell) entries(agent string) map[string]string {
	entries := map[string]string{}
	for _, entry := range must(loader.ParseAgent(agent)).Layout.Entries(s.run("prompt --agent " + agent).stdout) {
		entries[entry.Name] = entry.Text
	}
	return entries
}

func TestThePlansWayBackGivesBackEveryProject(t *testing.T) {
	long := strings.Repeat(" More words.", 40)
	top := in(t, files{
		"work/.claude/skills/ours/SKILL.md": fixture.Skill("ours", "Ships the shop."+long), "work/.git/HEAD": "",
		"home/.claude/skills/mine/SKILL.md": fixture.Skill("mine", "Keeps a diary."+long), "blog/.git/HEAD": "",
	})
	s := top.cd("work")
	written := s.run("set --fit --write --agent claude --context-window 1000").want(1, "2 name only").stdout
	s.run("set on mine").want(0, `hold back 1 of these in other projects`, `set on --scope user --write mine\n`)
	s.run("set on ours").want(0, "!other projects")
	s.run("set on mine --scope user").want(0, "!other projects")
	_, commands, _ := strings.Cut(written, "To take it back:\n")
	for command := range strings.Lines(commands) {
		s.run(strings.TrimPrefix(command, "  skillscope ")).want(0, "Written", "!take it back")
	}
	if left := top.read("home/.claude/settings.json") + top.read("work/.claude/settings.local.json"); left != "" {
		t.Errorf("after\n%sthe settings still have %s", commands, left)
	}
}
