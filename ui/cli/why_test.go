package cli

import (
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"github.com/skillscope/skillscope/ui/internal/fixture"
	"github.com/skillscope/skillscope/ui/internal/fixture/golden"
	"github.com/skillscope/skillscope/ui/internal/fixture/scene"
)

// plainSkill is a skill with a description that needs no remark, and any more keys.
func plainSkill(name, keys string) string {
	return fixture.Skill(name, "Handles "+name+" files. Use when asked."+keys)
}

// Each of Args has its arguments between bars. Standard error is taken in, so a notice above the answer would show.
func TestWhyOpensWithTheCauseAndTheCure(t *testing.T) {
	fixture.SkipOnWindows(t, "the transcripts have POSIX paths and commands")
	const own = ".claude/skills/"
	scene.Check(t, []scene.Scene{{
		Name: "a copy that hides a nearer one", Git: true,
		Files: files{
			own + "deploy/SKILL.md": plainSkill("deploy", ""), "~/" + own + "deploy/SKILL.md": plainSkill("deploy", " Old."),
			own + "same/SKILL.md": plainSkill("same", ""), "~/" + own + "same/SKILL.md": plainSkill("same", ""),
			own + "ship/SKILL.md": plainSkill("ship", ""), ".claude/commands/ship.md": "Ship it by hand.",
			"../other/" + own + "deploy/SKILL.md": plainSkill("deploy", ""), "../other/" + own + "far/SKILL.md": plainSkill("far", ""),
		},
		Args: []string{
			"deploy", "same", "ship", "/same", "$same", "./" + own + "deploy", own + "same/SKILL.md",
			"../other/" + own + "deploy", "../other/" + own + "far", "-C|" + own + "ship|.", "deplyo",
		},
	}, {
		Name: "a request", Git: true,
		Files: files{
			own + "oncall/SKILL.md": fixture.Skill("oncall", "Guides the engineer who was paged. Use when an alert fires."),
			own + "status/SKILL.md": fixture.Skill("status", "Posts that the site is down. Use when there is an outage."),
			own + "ship/SKILL.md":   fixture.Skill("ship", "部署到生产环境"), "my skills/pdf/SKILL.md": plainSkill("pdf", ""),
		},
		Args: []string{
			"oncall|the site is down and I got paged", "oncall|an alert fired and I was paged", "oncall|the site is down",
			"oncall|bake a cake", "oncall|hire one more engineer for the mobile team", "oncall|the|site|is|down",
			"oncall|/oncall see https://example.com now", "ship|部署到生产", "pdf|my skills|handle a pdf", "pdf|Mine=my skills",
		},
	}, {
		Name: "paths", Git: true,
		Files: files{
			"db/migrations/1.sql": "", "web/App.TSX": "", "dist/a.js": "", "web/src/a.ts": "",
			own + "rooted/SKILL.md": plainSkill("rooted", "\npaths: migrations/*.sql"), own + "typo/SKILL.md": plainSkill("typo", "\npaths: ['*.sqll', 'apps/**']"),
			own + "anywhere/SKILL.md": plainSkill("anywhere", "\npaths: '*.sql'"), own + "braces/SKILL.md": plainSkill("braces", "\npaths: 'web/*.{ts,tsx}'"),
			own + "folder/SKILL.md": plainSkill("folder", "\npaths: db/**"), own + "built/SKILL.md": plainSkill("built", "\npaths: dist/*.js"),
			"~/" + own + "mine/SKILL.md": plainSkill("mine", "\npaths: '**/*.rs'"),
		},
		Args: []string{"rooted", "typo", "anywhere", "braces", "folder", "built", "mine", "typo|--disable|paths-match-nothing"},
	}, {
		Name: "a description that is not read as written", Git: true,
		Files: files{
			own + "long/SKILL.md": plainSkill("long", strings.Repeat(" More.", 300)), own + "hash/SKILL.md": plainSkill("hash", " See #12 too."),
			own + "late/SKILL.md": "\n" + plainSkill("late", ""), own + "bare.md": "# Bare", own + "json/skill.json": "{}",
		},
		Args: []string{"long", "hash", "late", "bare", "json"},
	}, {
		Name: "a description that the budget cuts", Git: true, Skills: own + "a .agents/skills/a",
		Variables: files{"SKILL_CHAR_BUDGET": "10"},
		Args:      []string{"a|--agent=claude|--context-window=100", "a|--agent=codex|--context-window=100", "a|--agent=copilot"},
	}, {
		Name: "an old release", Git: true, Links: files{own + "linked": "../../lib/linked"},
		Files: files{
			own + "plain/SKILL.md": plainSkill("plain", ""), own + "colon/SKILL.md": plainSkill("colon", " Such as: this."),
			own + "bom/SKILL.md": "\ufeff" + plainSkill("bom", ""), "lib/linked/SKILL.md": plainSkill("linked", ""),
			".agents/skills/plain/SKILL.md": plainSkill("plain", ""), ".agents/skills/bad/SKILL.md": "Text.",
		},
		Args: []string{
			"colon|--agent=claude@2.1.100", "bom|--agent=claude@2.1.100", "linked|--agent=claude@2.0.36", "plain|--agent=opencode@1.4.3",
			"bad|--agent=codex@0.89.0", "plain|--agent=claude@2.1.350", "plain|--agent=claude@9.0.0",
		},
	}, {
		Name: "a variable that moves a folder", Git: true, Skills: "~/.codex/skills/a ~/.claude/skills/b ~/.gemini/skills/c ~/.config/opencode/skills/d",
		Variables: files{
			"CODEX_HOME": "$TOP/home/x", "CLAUDE_CONFIG_DIR": "$TOP/home/y", "GEMINI_CLI_HOME": "$TOP/home/z", "XDG_CONFIG_HOME": "$TOP/home/w",
		},
		Files: files{"README.md": ""},
		Args:  []string{"a|--agent=codex", "b|--agent=claude", "c|--agent=gemini", "d|--agent=opencode", "c|--agent=codex"},
	}, {
		Name: "above the root", Git: true, Dir: "app", Skills: "../.opencode/skills/a ../.claude/skills/b .agents/skills/c",
		Files: files{"~/.codex/config.toml": `project_root_markers = ["go.mod"]`, "app/go.mod": ""},
		Args:  []string{"a|--agent=opencode", "b|--agent=claude", "c|--agent=codex"},
	}}, func(out *golden.File, s scene.Scene) {
		for _, command := range s.Args {
			var printed strings.Builder
			run(t.Context(), append([]string{"why"}, strings.Split(command, "|")...), &printed, &printed, s.Machine().Environment)
			opening := strings.Join(strings.SplitN(printed.String(), "\n", 3)[:2], "\n")
			// Codex counts the scratch folder's name, whose length differs from run to run.
			out.Add("$ " + command + "\n" + regexp.MustCompile(`needs \d+ tokens`).ReplaceAllString(opening, "needs N tokens"))
		}
	})
}

func TestWhySaysWhatBeatsASkillAndWhatItLacks(t *testing.T) {
	s := in(t, files{
		"lib/oncall/SKILL.md": fixture.Skill("oncall", "Guides the engineer who was paged."),
		"lib/status/SKILL.md": fixture.Skill("status", "Posts that the site has an outage."),
	})
	s.run("why oncall lib", "site outage, and paging").want(0, "rank +2;", "behind +status, which has site, outage\n",
		"has +paging\n", "lacks +site, outage\n")
}

func (s shell) script(script string) {
	s.Helper()
	command := exec.Command("sh", "-ec", `git() { command git -c user.name=t -c user.email=t@example.com "$@"; }; `+script)
	command.Dir = s.dir
	command.Env = append(command.Environ(), "HOME="+s.env["HOME"])
	if out, err := command.CombinedOutput(); err != nil {
		s.Fatalf("%s: %v: %s", script, err, out)
	}
}

func TestWhyFindsASkillThatOnlyGitHas(t *testing.T) {
	fixture.SkipOnWindows(t, "it expects the commands of a POSIX shell")
	const leave, write = "git rm -rq .claude/skills/pdf; git commit -qm gone; ", "mkdir -p .claude/skills/new; cp ../new.md .claude/skills/new/SKILL.md; "
	for name, c := range map[string]struct{ script, skill, cause string }{
		"deleted":      {leave + "git commit -qm later --allow-empty", "pdf", `the commit \w{10} deleted`},
		"uncommitted":  {"rm -r .claude/skills/pdf", "pdf", "only the last commit has it"},
		"other branch": {"git switch -qc topic; " + write + "git add .; git commit -qm new; git switch -q -", "new", "only topic has it"},
		"stashed":      {write + "git add .; git stash -q", "new", "only stash has it"},
	} {
		t.Run(name, func(t *testing.T) {
			s := in(t, files{"work/.claude/skills/pdf/SKILL.md": pdf, "work/.claude/skills/sql/SKILL.md": plainSkill("sql", ""), "new.md": plainSkill("new", "")}).cd("work")
			fixture.Commit(t, s.dir)
			s.script(c.script)
			answer := s.run("why "+c.skill).want(1, "^✗ .*"+c.cause+".*\n  fix .*git restore").stdout
			s.script(answer[strings.Index(answer, "git restore"):])
			s.run("why "+c.skill).want(0, "^✓")
			s.run("why absent").want(1, "no skill has")
		})
	}
}

func TestWhyFindsASkillInAnotherCheckout(t *testing.T) {
	fixture.SkipOnWindows(t, "it expects the commands of a POSIX shell")
	top := in(t, files{"work/.agents/skills/sql/SKILL.md": plainSkill("sql", "")})
	fixture.Commit(t, top.dir+"/work")
	top.write(files{"work/.agents/skills/pdf/SKILL.md": pdf}).cd("work").script("git worktree add -q ../tree")
	s := top.cd("tree")
	s.follow(s.run("why pdf --agent codex").want(1, "another checkout").stdout)
	s.run("why pdf --agent codex").want(0, "comes from project/pdf")
}

func TestASourceOutsideTheRootIsMountedAndNotCopiedOntoItself(t *testing.T) {
	fixture.SkipOnWindows(t, "it expects the commands of a POSIX shell")
	for _, source := range []string{"../skills", "../skills/", "../other"} {
		s := in(t, files{"skills/pdf/SKILL.md": pdf, "out/a": "", "other/a": ""})
		answer := s.run("why pdf --root out "+source).want(1, "!cp -R")
		s.wantListed(append([]string{"--root", "out"}, s.follow(answer.stdout)...)...)
	}
}

func TestOneSkillsFolderIsCheckedUnderItsAgent(t *testing.T) {
	const tests = `[{"query":"handle the oncall files","should_trigger":true}]`
	for folder, agent := range map[string]string{
		"work/.claude/skills": "Claude Code", "work/.agents/skills": "Codex", "home/.codex/skills": "Codex",
		"far/.gemini/skills": "Gemini CLI", "work/lib": "deepagents",
	} {
		top := in(t, files{
			folder + "/oncall/SKILL.md": plainSkill("oncall", ""), folder + "/oncall/evals/eval_queries.json": tests,
			folder + "/bad/SKILL.md": "\n" + plainSkill("bad", ""), folder + "/bad/evals/eval_queries.json": "[", "work/.git/HEAD": "",
		})
		s, dir := top.cd("work"), top.dir+"/"+folder
		s.run("check --strict", dir+"/oncall").want(0, agent, "in other files", "!source-is-skill")
		s.run("check", dir+"/bad/SKILL.md").want(1, agent, "frontmatter-not-first")
		s.run("match --evals", dir+"/oncall").want(0, "oncall +1 of 1 test pass", "!damaged")
	}
}

func TestASkillIsNotBlamedForItsNeighbours(t *testing.T) {
	s := in(t, skills("src/pdf", "src/a/x/a", "src/a/x/b", "src/a/x/c", "src/a/x/d", "src/a/x/e", "src/a/x/f")).cd("src/pdf")
	s.run("check --strict .").want(0, "✓ passed", "!too-deep")
	s.run("check --paths real .").want(1, "source-is-skill")
}

func TestWhySaysWhatTheAgentCallsASkill(t *testing.T) {
	const cause = `\A! shop-deploy is called deploy by Claude Code.*\n  fix Rename its folder to shop-deploy`
	for name, more := range map[string]files{
		"alone":                   {},
		"beside another agent":    {".agents/skills/a/SKILL.md": plainSkill("a", ""), ".codex/config.toml": ""},
		"behind a personal skill": {"home/.claude/skills/deploy/SKILL.md": plainSkill("deploy", "")},
	} {
		t.Run(name, func(t *testing.T) {
			s := in(t, files{".claude/skills/deploy/SKILL.md": plainSkill("shop-deploy", ""), ".git/HEAD": ""})
			s.write(more).run("why shop-deploy").want(0, cause, "!does not look there", "deploy comes from")
		})
	}
	s := in(t, files{"home/.claude/skills/deploy/SKILL.md": plainSkill("shop-deploy", ""), "work/CLAUDE.md": "", "work/.git/HEAD": ""})
	s.cd("work").run("why shop-deploy").want(0, cause)
}
