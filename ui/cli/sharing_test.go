package cli

import (
	"os"
	"path"
	"strings"
	"testing"

	"github.com/skillscope/skillscope/ui/internal/fixture"
)

const threeAgents = "version: 1\nagents: [claude, codex, opencode]\n"

// repository has its home beside it, so that nothing personal lies within.
func repository(t *testing.T, content files) shell {
	s := in(t, files{"repo/.keep": "", "home/.keep": ""}).cd("repo").write(content)
	fixture.Commit(t, s.dir)
	return s
}

func (s shell) link(name, target string) shell {
	fixture.Must(s, os.MkdirAll(s.dir+"/"+path.Dir(name), 0o755))
	fixture.Must(s, os.Symlink(target, s.dir+"/"+name))
	return s
}

func (s shell) commit() {
	s.git("add", "-A")
	s.git("commit", "-m", "more")
}

func TestAMonorepoBecomesOneLibrary(t *testing.T) {
	s := repository(t, skills(".claude/skills/review", ".agents/skills/pdf", "web/.claude/skills/css",
		"api/.agents/skills/sql", "examples/demo/.claude/skills/sample")).write(files{"opencode.json": "{}", ".codex/config.toml": ""})
	s.run("check --strict --notes").want(0, `Claude Code .*\nCodex .* active\nOpenCode .* active`, "not-shared")
	s.run("fix --write").want(0, "no fix was made", "skillscope init")
	s.run("init").want(0, "Claude Code, Codex, OpenCode", "check --strict --format github")
	s.run("check --strict").want(1, `"pdf" is offered to the model by Codex and OpenCode`, `"sql"`, `"css"`, "!sample")
	s.run("agents --exit-code").want(1, "disagree about 4 skills")

	patch := s.run("fix").want(0).stdout
	fixture.Write(t, s.dir+"/..", files{"all.patch": patch})
	s.git("apply", "../all.patch")
	s.run("check --strict").want(0, "✓ passed", "!shadowed")
	s.run("agents --exit-code").want(0)
	for _, agent := range []string{"claude", "codex", "opencode"} {
		s.run("prompt --agent "+agent).want(0, `\breview\b`, `\bpdf\b`, `\bcss\b`, `\bsql\b`, "!sample")
	}
	if target, _ := os.Readlink(s.dir + "/.claude/skills/pdf"); target != "../../.agents/skills/pdf" {
		t.Errorf("the link leads to %q", target)
	}
	s.commit()
	s.cd("web").run("check --strict").want(0)
	s.run("diff --exit-code --against git:HEAD").want(0, "✓")

	for _, link := range []string{".claude/skills/pdf", ".claude/skills/css", ".agents/skills/review"} {
		fixture.Must(t, os.Remove(s.dir+"/"+link))
		s.run("check --strict").want(1, "not-shared")
		s.run("check --strict --since git:HEAD").want(1, "not-shared")
		s.run("check --strict --files "+link).want(1, "not-shared")
		s.run("diff --exit-code --against git:HEAD").want(1, "!Winner", "!File ", "!link out")
		s.run("fix --write").want(0, link)
	}
	s.write(skills(".claude/skills/new"))
	s.run("check --strict --files .claude/skills/new/SKILL.md").want(1, "not-shared")
	s.commit()
	s.run("check --strict --since git:HEAD").want(0)
	s.write(files{configName: threeAgents + "only-for: {'n*': [claude, opencode]}"}).run("check --strict").want(0)
}

func TestWhatIsPersonalDoesNotCount(t *testing.T) {
	s := repository(t, skills(".agents/skills/pdf")).link(".claude/skills", "../.agents/skills").write(files{
		configName: threeAgents, ".claude/settings.local.json": `{"skillOverrides": {"pdf": "off"}}`,
	})
	s.cd("../home").write(skills(".claude/skills/mine", ".agents/skills/other"))
	s.run("check --strict").want(0)
	s.write(files{".claude/settings.json": `{"skillOverrides": {"pdf": "off"}}`, ".claude/settings.local.json": "{}"})
	s.run("check --strict").want(1, "kept from the model by Claude Code")
	s.run("fix --write").want(0, "not certain that the skill is for the user only")

	s = repository(t, skills(".agents/skills/other")).write(files{configName: threeAgents})
	s.cd("../home").write(skills(".claude/skills/other"))
	s.run("check --strict").want(1, "not-shared")
}

func TestASkillForTheUserStaysSo(t *testing.T) {
	deploy := fixture.Skill("deploy", "Ships.\ndisable-model-invocation: true")
	s := repository(t, files{".agents/skills/deploy/SKILL.md": deploy, ".agents/skills/deploy/agents/openai.yaml": "a: b"})
	s.run("fix --write --agent claude,codex,opencode").want(0, "no fix was made", `opencode.json`)
	s.run("fix --write --agent claude,codex").want(0, `\.claude/skills/deploy`, "openai.yaml")
	s.holds(".agents/skills/deploy/agents/openai.yaml", "a: b\npolicy:\n  allow_implicit_invocation: false\n")
	s.run("check --strict --agent claude,codex").want(0)
	s.run("check --strict --agent claude,codex,opencode").want(1, `"permission": {"skill": {"deploy": "deny"}}`)
	s.write(files{"opencode.json": `{"permission": {"skill": {"deploy": "deny"}}}`})
	s.run("check --strict --agent claude,codex,opencode").want(0)

	s.write(files{".agents/skills/deploy/agents/openai.yaml": "policy: {products: [codex]}\n"})
	s.run("fix --write --agent claude,codex").want(0, "has a policy already")
}

func TestALinkHarmsNoAgentAndReplacesNothing(t *testing.T) {
	s := repository(t, skills(".agents/skills/pdf", "a/.claude/skills/twin", "b/.claude/skills/twin")).write(files{
		configName: "version: 1\nagents: [claude, codex]", ".claude/skills/pdf/notes.txt": "Mine.",
		".claude/skills/bare/SKILL.md": "# No frontmatter\n",
	})
	s.run("fix --write").want(0, "Codex would drop the file: .*frontmatter", `\.claude/skills/pdf is taken`, `a/\.agents/skills/twin`,
		`b/\.agents/skills/twin`)
	s.holds(".claude/skills/pdf/notes.txt", "Mine.")
	s.run("check").want(0, "!twin")
}

func TestASkillThatNoAgentReadsIsAFinding(t *testing.T) {
	s := repository(t, skills(".claude/skills/pdf", ".agents/skills/notes", "skills/loose"))
	s.run("check --strict --notes").want(0, `"notes" is in no folder that is read by Claude Code`, `"loose"`, "!deepagents")
	s.run("check --strict --agent claude").want(0)
	s.run("why notes").want(0, "Claude Code .*never looks there", "!deepagents", "!codex")
	s.run("init").want(0, "Claude Code, Codex")
	s.follow(s.run("fix --write").want(0, "no agent lists it now", "1 suggestion").stdout)
	s.run("check --strict").want(0)
}

func TestOneCauseIsOneFindingThatNamesItsAgents(t *testing.T) {
	s := repository(t, files{configName: threeAgents, ".agents/skills/pdf/SKILL.md": fixture.Skill("pdf", "Fills #1")}).
		link(".claude/skills/pdf", "../../.agents/skills/pdf")
	if out := s.run("check").want(0, `\(Claude Code, Codex, OpenCode\) \[comment-cut`).stdout; strings.Count(out, "comment-cut") != 1 {
		t.Error(out)
	}
	s.run("check --format github").want(0, `file=\.agents/skills/pdf/SKILL.md`)
	s.run("list").want(0, "Claude Code 2", "!codex")
	s.run("list --json --agent opencode").want(0, "!shadowed\"")
	s.run("why pdf").want(0, "Codex ", "OpenCode ", "!gemini")
	s.commit()
	s.write(files{".agents/skills/pdf/run.sh": "echo"})
	if out := s.run("diff --json --against git:HEAD").want(0).stdout; strings.Count(out, `"file-added"`) != 1 {
		t.Error(out)
	}
	s.write(files{configName: "version: 1\nagents: [claude, codex]"}).run("diff --against git:HEAD").want(0, "agents.*opencode")
	s.write(files{configName: threeAgents + "agent: claude"}).run("check").want(2, "not both")
}

func TestTheRepositorysPluginsAreAProfile(t *testing.T) {
	s := repository(t, skills("skills/packed")).write(files{".claude-plugin/plugin.json": `{"name":"kit"}`})
	s.run("prompt").want(0, "kit:packed")
	s.run("prompt --profile main").want(0, "!packed")
	s.run("check --strict").want(0, "installed: Claude")
	s.write(skills(".claude/skills/own"))
	s.run("prompt").want(0, "own", "!packed")
	s.run("prompt --profile installed").want(0, "own", "kit:packed")
	s.run("why packed").want(0, "not installed", "kit:packed")
	s.run("inventory").want(0, "1 plugin and 2 skills")
	s.commit()
	s.write(files{"skills/packed/SKILL.md": fixture.Skill("packed", "Cut #1"), ".claude/skills/own/SKILL.md": fixture.Skill("own", "Cut #2")})
	s.run("check").want(0, `packed/SKILL.md.*\(installed\)`, `!own/SKILL.md.*installed`)
	s.run("diff --against git:HEAD").want(0, "kit:packed", "own")
}

func TestASubagentIsAProfile(t *testing.T) {
	helper := func(more string) string { return "---\nname: helper\ndescription: Helps.\n" + more + "\n---\nHelp.\n" }
	s := repository(t, skills(".claude/skills/pdf")).write(files{
		configName: "version: 1\nagents: [opencode, claude]", ".claude/agents/h.md": helper("tools: Read\nskills: [pdf, pfd]"),
	})
	s.run("prompt --profile helper").want(0, "!pdf")
	s.run("prompt --profile helper --stats").want(0, `Loaded in advance: ≈\d+ tokens more`, `total +≈0`)
	s.run("prompt --profile nobody").want(2, "the profiles are main, helper")
	s.run("why pdf").want(0, `not listed to the sub-agent helper: its tools lack Skill.*h.md:4`, "loaded in advance by")
	s.run("check --strict").want(1, `h.md:5.*"pfd".*subagent-skill`, `nearest is "pdf"`)
	s.commit()
	s.write(files{".claude/agents/h.md": helper("skills: pdf")})
	s.run("diff --exit-code --against git:HEAD").want(1, "sub-agent helper", "no listing", "the whole listing")
}

func TestWhyNamesARuleThatRefusesAListedSkill(t *testing.T) {
	s := in(t, skills(".claude/skills/deploy")).write(files{".claude/settings.json": `{"permissions":{"deny":["Skill(deploy)"]}}`})
	s.run("why deploy").want(0, "^! deploy is listed", `settings.json:1`)
	s.run("prompt").want(0, "- deploy: ")
}

func TestASavedListIsComparedWithItsOwnSetup(t *testing.T) {
	s := repository(t, skills(".claude/skills/own", ".agents/skills/other", "skills/packed")).write(files{
		configName: "version: 1\nagents: [claude, codex]", ".claude-plugin/plugin.json": `{"name":"kit"}`,
	})
	installed := s.run("list --json --profile installed").stdout
	for _, saved := range []string{
		s.run("list --json").stdout, s.run("list --json --agent codex").stdout, installed,
		strings.Replace(installed, `"profile": "installed"`, `"profile": ""`, 1), // as an earlier release saved it
	} {
		s.cd("..").write(files{"saved.json": saved})
		s.run("diff --exit-code --against ../saved.json").want(0, "which the list is not of")
	}
}

func TestInitKeepsAProgramApartFromTheAgentsThatWorkOnIt(t *testing.T) {
	s := repository(t, skills("skills/app", ".claude/skills/dev")).write(files{"requirements.txt": "deepagents"})
	s.run("init").want(0)
	s.run("check --strict").want(0, "app: deepagents.* 1 active", "coding: Claude.* 1 active")
}

func TestOtherLayoutsBecomeOneLibraryToo(t *testing.T) {
	userOnly := fixture.Skill("c", "Ships.\ndisable-model-invocation: true")
	for name, layOut := range map[string]func(*testing.T) shell{
		"only in packages": func(t *testing.T) shell {
			return repository(t, skills("a/.claude/skills/x", "b/.claude/skills/x", "c/.agents/skills/y"))
		},
		"from a sub-folder": func(t *testing.T) shell {
			return repository(t, skills(".claude/skills/x", ".agents/skills/y")).write(files{"src/.keep": ""}).cd("src")
		},
		"with a BOM": func(t *testing.T) shell {
			return repository(t, skills(".agents/skills/y")).write(files{".claude/skills/x/SKILL.md": "\ufeff" + fixture.Skill("x", "z")})
		},
		"grouped behind a link": func(t *testing.T) shell {
			return repository(t, skills(".agents/skills/group/x", ".agents/skills/y")).link(".claude/skills", "../.agents/skills")
		},
		"for the user in a package": func(t *testing.T) shell {
			return repository(t, skills(".claude/skills/x", ".agents/skills/y")).write(files{
				"web/.claude/skills/c/SKILL.md": userOnly, "opencode.json": `{"permission":{"skill":{"c":"deny"}}}`,
			})
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := layOut(t)
			s.run("init").want(0, "Claude.*Codex")
			s.run("check --strict").want(1, "not-shared")
			s.run("fix --write").want(0)
			s.run("check --strict").want(0)
			s.run("prompt --agent claude").want(0, "- y")
		})
	}
}

func TestWhatGitDoesNotTrackIsNotShared(t *testing.T) {
	s := repository(t, files{configName: threeAgents, ".gitignore": ".claude/skills/private"})
	s.write(skills(".claude/skills/private", ".claude/skills/a")).run("fix --write").want(0, "skills/a", "!private")
	s.run("agents --exit-code").want(0)
	s.commit()
	s.git("worktree", "add", "wt")
	s.write(files{"wt/.claude/skills/a/SKILL.md": fixture.Skill("a", "x\nallowed_tools: Read")})
	s.run("fix --write").want(0, "no fix was made")
	s.write(files{".gitignore": ".agents/"}).run("fix --write").want(0, "git ignores .agents/skills")
}

func TestWhyNamesAnotherAgentsOwnCopy(t *testing.T) {
	s := repository(t, skills(".claude/skills/a", ".agents/skills/a", "lib/b"))
	s.run("why a --agent claude,codex").want(0, `Codex .*from its own copy, \.agents/skills/a`)
	s.write(files{configName: "version: 1\nroot: .\nprofiles:\n  app: {sources: [/lib/]}\n  dev: {agents: [claude]}"})
	s.run("prompt --profile dev").want(0, "- a", "!- b")
}

func TestASkillThatIsDroppedBehindALinkIsNotNew(t *testing.T) {
	const file, body = ".agents/skills/ship/SKILL.md", "See https://semver.org/ first.\n"
	s := repository(t, files{file: fixture.Skill("ship", "Ships.") + body, ".claude/settings.json": "{}"})
	fixture.Must(t, os.Symlink("../.agents/skills", s.dir+"/.claude/skills"))
	s.commit()
	s.write(files{file: fixture.Skill("ship", "Ships: now") + body})
	s.run("diff --against git:HEAD --agent cursor").want(0, "Newly dropped", "!host semver")
}

func TestNoLinkIsMadeOutsideTheProject(t *testing.T) {
	s := repository(t, skills(".claude/skills/pdf")).write(files{".skillscope.yaml": threeAgents, "../far/.keep": ""})
	fixture.Must(t, os.Symlink("../far", s.dir+"/.agents"))
	s.run("fix").want(0, "lies outside the project", "!new file mode")
}

func TestEachNewCapabilityIsReportedForSeveralAgents(t *testing.T) {
	s := repository(t, skills(".claude/skills/pdf")).write(files{".skillscope.yaml": threeAgents})
	s.commit()
	s.write(files{".claude/skills/pdf/run.sh": "curl https://one.test/a\ncurl https://two.test/b\n"})
	s.run("diff --json --against git:HEAD").want(0, `"after": "one.test"`, `"after": "two.test"`)
}

func TestALinkWhoseSkillIsDeletedIsDroppedAndNothingMore(t *testing.T) {
	s := repository(t, files{
		"lib/ship/SKILL.md": fixture.Skill("ship", "Ships."), ".claude/skills/a/SKILL.md": fixture.Skill("a", "Apples."),
	})
	fixture.Must(t, os.Symlink("../../lib/ship", s.dir+"/.claude/skills/ship"))
	s.commit()
	fixture.Must(t, os.RemoveAll(s.dir+"/lib"))
	for _, agent := range []string{"claude", "copilot", "opencode"} {
		s.run("diff --against git:HEAD --agent", agent).
			want(0, `\A1 change `, "Newly dropped", "link to nothing", "!not compared", "!File added")
	}
}

func TestLinksThatWaitForOneThingAreSuggestedOnce(t *testing.T) {
	s := repository(t, skills(".claude/skills/a", ".claude/skills/b")).write(files{".codex/config.toml": ""})
	s.run("fix").want(0, `\? .claude/skills/a/`, `\? .claude/skills/b/`, "!also")
	s.write(skills(".claude/skills/c")).run("fix").
		want(0, `\? .claude/skills/a/`, `!\? .claude/skills/b/`, `also .claude/skills/b/SKILL.md, .claude/skills/c/`, "3 suggestions")
}
