package cli

import (
	"strings"
	"testing"

	"github.com/skillscope/skillscope/ui/internal/fixture"
	"github.com/skillscope/skillscope/ui/internal/fixture/scene"
)

// These tests hold all that each command prints, on libraries whose paths do not reach a count of tokens.

func commands(lines string) []string { return strings.Split(strings.TrimSpace(lines), "\n") }

func TestTheDemoInFull(t *testing.T) {
	checkTranscripts(t, scene.Scene{Name: "the demo", Args: commands(`
list --demo --tokens
check --demo --notes
check --demo --format github
check --demo --max-tokens 300 --disable broken-override,name-mismatch
check --demo --max-tokens 100 --agent deepagents,spec --json
prompt --demo --stats
prompt --demo --stats --agent claude --context-window 170000
show pdf --demo
show meeting-notes --demo
show code-review --demo --agent claude
why pdf --demo
why code-review --demo
why onboarding --demo
why sql-report --demo
why db-migration --demo
why pfd --demo
match form --demo
match --demo --json review
match --demo nothing-like-it
match --demo --rivals
match --demo --evals
agents --demo --agent deepagents,deepagents-js,claude,cursor
agents --demo --agent deepagents,claude --disagree --exit-code
inventory --demo
usage --demo
usage --demo --days 7
fix --demo
set off pdf --demo`)})
}

func TestComparisonsInFull(t *testing.T) {
	const config = "root: .\nsources: [/base, /team]"
	before := files{
		"base/pdf/fill.py": "print(1)\n", "base/pdf/old.md": "Old.\n", "team/sql/SKILL.md": fixture.Skill("sql", "Writes SQL queries for reports."),
	}
	after := files{
		"base/pdf/fill.py": "print(2)\n", "base/pdf/old.md": "", "base/pdf/logo.png": "\x89PNG\r\n\x1a\n\x00",
		"base/zip/SKILL.md": fixture.Skill("zip", "Packs files.\nlicense: MIT\nmodel: small"), "base/gone": "",
		"team/tar/SKILL.md": fixture.Skill("tar", "The team's."), "base/bad/SKILL.md": fixture.Skill("bad", "Use when: never"),
		"team/query/SKILL.md": fixture.Skill("query", "Writes SQL queries for the reports."), "base/tar/SKILL.md": fixture.Skill("tar", "Edited."),
	}
	const skills = "base/pdf base/zip base/gone base/tar base/bad"
	checkTranscripts(t,
		scene.Scene{Name: "each kind of change", Config: config, Skills: skills, Files: before, Git: true, Then: after, Args: commands(`
diff --against git:HEAD --exit-code
diff --against git:HEAD --format markdown
check --since git:HEAD
check --files base/zip/SKILL.md
check --files docs/SKILL.md base/bad
fix
diff --against git:nowhere
diff --against missing.json
diff`)},
		scene.Scene{Name: "two profiles", Skills: skills, Files: before, Git: true, Then: files{"team/tar/SKILL.md": after["team/tar/SKILL.md"]},
			Config: "root: .\nprofiles:\n  all: {sources: [/base, /team], budget: 200}\n  plain: {sources: [/base]}", Args: commands(`
diff --against git:HEAD
diff --against git:HEAD --format markdown
diff --against git:HEAD --json --profile plain --exit-code
check
why sql --profile plain
list --profile none`)})
}

func TestSwitchesInFull(t *testing.T) {
	long := func(name string) string { return fixture.Skill(name, strings.Repeat("Use for "+name+". ", 60)) }
	content := files{
		".claude/skills/one/SKILL.md": long("one"), ".claude/skills/two/SKILL.md": long("two"), "~/.claude/skills/mine/SKILL.md": long("mine"),
		".claude/settings.json": `{"skillListingBudgetFraction":0.0027,"skillOverrides":{"old":"off"}}`,
	}
	checkTranscripts(t, scene.Scene{Name: "Claude Code", Skills: ".claude/skills/old", Files: content, Git: true, Args: commands(`
prompt --stats
why two
why old
set --fit
set on old
set on old --scope project
set name-only mine --scope user --write
set on mine --scope user --write
set off nothing
set off loop
set off one --scope team
set name-only one --agent opencode
set off one --agent opencode,claude
set off one --agent cursor
set maybe one`)})
}
