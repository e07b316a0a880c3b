package cli

import (
	"fmt"
	"testing"

	"github.com/skillscope/skillscope/ui/internal/fixture"
	"github.com/skillscope/skillscope/ui/internal/fixture/scene"
)

func TestCheckIsQuiet(t *testing.T) {
	const own = ".claude/skills/"
	many := files{}
	for i := range 14 {
		name := fmt.Sprint("s", i)
		many[own+name+"/SKILL.md"] = plainSkill(name, "\nallowed_tools: Read")
		if i < 3 {
			many[own+name+"/SKILL.md"] = "\n" + plainSkill(name, "")
		}
	}
	checkTranscripts(t, scene.Scene{
		Name: "one cause in many files", Files: many, Args: []string{"check"},
	}, scene.Scene{
		Name: "what is only assumed", Git: true, Skills: "~/.cursor/skills/colon",
		Args: []string{"check", "check --agent cursor,copilot .cursor/skills"},
		Files: files{
			".cursor/skills/colon/SKILL.md": plainSkill("colon", " Such as: this."), ".cursor/skills/late/SKILL.md": "\n" + plainSkill("late", ""),
			".cursor/skills/nameless/SKILL.md": "---\ndescription: Use when asked.\n---\n",
		},
	}, scene.Scene{
		Name: "keys that the model is not shown", Git: true, Args: []string{"check --strict", "check --agent deepagents .claude/skills"},
		Files: files{
			own + "a/SKILL.md": plainSkill("a", "\nlicense: MIT\nlicense: ISC"), own + "b/SKILL.md": plainSkill("b", "\nlicence: MIT"),
			own + "c/SKILL.md": plainSkill("c", "\ncompatibility: Needs C #12"),
		},
	}, scene.Scene{
		Name: "a repository that publishes skills", Git: true, Skills: "skills/pdf skills/sql " + own + "release", Args: []string{"check --strict"},
	}, scene.Scene{
		Name: "a manifest that leaves skills out", Git: true, Args: []string{"check --strict"},
		Skills: "skills/ready/a skills/misc/b skills/misc/c skills/misc/d skills/misc/e skills/misc/f skills/misc/g",
		Files:  files{".claude-plugin/plugin.json": `{"name":"kit","skills":["./skills/ready/a"]}`},
	}, scene.Scene{
		Name: "one that only publishes", Git: true, Skills: "skills/pdf", Files: files{"CLAUDE.md": ""}, Args: []string{"check"},
	}, scene.Scene{
		Name: "paths", Git: true, Args: []string{"check --notes"},
		Files: files{own + "a/SKILL.md": plainSkill("a", "\npaths: src/**"), "~/" + own + "b/SKILL.md": plainSkill("b", "\npaths: src/**")},
	}, scene.Scene{
		Name: "a release that the verdict names", Files: files{own + "a/SKILL.md": plainSkill("a", "")},
		Args: []string{"check --agent claude@2.0.1", "check --agent claude@2.1.350"},
	})
}

func TestOnlyAcceptableLinesAreOffered(t *testing.T) {
	header := func(lines string) string { return "---\n" + lines + "\n---\nBody.\n" }
	for content, want := range map[string][]string{
		"# A\n\n```yaml\nname: a\ndescription: Does it.\n```\nBody.\n":          {`│ description: "Does it."`},
		"# A\n\n**Name:** a\n**Description:** Does it.\n":                       {`│ description: "Does it."`},
		"# A\n\n| a | b |\n|---|---|\n\nDoes it.\n":                             {`│ description: "Does it."`},
		"<!-- made\nby hand -->\n[![x](y)](z)\n\n```sh\nmake\n```\nDoes it.\n":  {`│ description: "Does it."`},
		header("name: a description: Does it."):                                 {":2:9: a second key", `!│ name: "`},
		header("name: a\ndescription: \"Does it.\" license: MIT"):               {":3:25: a second key", `!\\"`},
		header("name: a\ndescription: Choose a license: MIT"):                   {`│ description: "Choose a license: MIT"`},
		header("name: a\ndescription: Does it.\nlicense MIT"):                   {":4:8: this key has no colon", "│ license: MIT"},
		header("name: a\nSome words\ndescription: Does it."):                    {":3:1: this line is neither", `!│ name: "`},
		header("name: a\ndescription: Does it.\nallowed-tools: [Read, Grep"):    {`│ allowed-tools: \[Read, Grep\]`},
		header("name: a\ndescription: Does it.\nmetadata:\n    a: b\n  c: d\n"): {":6:1: this key is indented"},
	} {
		s := in(t, files{"lib/a/SKILL.md": content})
		s.run("check lib").want(1, want...)
	}
	s := in(t, files{"lib/a/SKILL.md": header("name: a description: Does it.")})
	s.run("fix lib").want(0, `!name: "a description`)
}

func TestTheLinesForCIFailOnWhatAProjectLoses(t *testing.T) {
	s := in(t, files{
		".claude/skills/pdf/SKILL.md": pdf, ".claude/agents/a.md": "---\nname: a\ndescription: Helps.\nskills: absent\n---\n",
	})
	fixture.Commit(t, s.dir)
	s.run("init").want(0, "skillscope check --strict --format github", "!skillscope capture")
	s.run("check --strict --format github").want(1, "subagent-skill")
	in(t, skills("lib/pdf")).run("init lib").want(0, "skillscope check --strict", "skillscope capture --exit-code -- ")
}
