package cli

import (
	"fmt"
	"maps"
	"strings"
	"testing"

	"github.com/skillscope/skillscope/loader/compare"
	"github.com/skillscope/skillscope/ui/internal/fixture"
	"github.com/skillscope/skillscope/ui/internal/fixture/scene"
)

func manifest(version string) string { return fmt.Sprintf(`{"name":"kit","version":%q}`, version) }

// installedKit has, for each agent, the plugin kit 1.0.0 as its installer leaves it, and the same in its marketplace.
var installedKit = map[string]struct {
	installed, offer, manifest, update, again string
	records                                   files
}{
	"claude": {"~/cache", "~/shop/kit", ".claude-plugin/plugin.json", "claude plugin update --scope local kit@shop",
		"claude plugin uninstall --keep-data --scope local kit@shop\nclaude plugin install --scope local kit@shop", files{
			"~/.claude/settings.json":                   `{"enabledPlugins":{"kit@shop":true}}`,
			"~/.claude/plugins/installed_plugins.json":  `{"plugins":{"kit@shop":[{"scope":"local","installPath":"$TOP/home/cache"}]}}`,
			"~/.claude/plugins/known_marketplaces.json": `{"shop":{"installLocation":"$TOP/home/shop"}}`,
		}},
	"codex": {"~/.codex/plugins/cache/shop/kit/1.0.0", "~/shop/kit", ".codex-plugin/plugin.json", "codex plugin add kit@shop",
		"codex plugin add kit@shop", files{"~/.codex/config.toml": "[plugins.'kit@shop']\n[marketplaces.shop]\n" +
			"source_type = 'local'\nsource = '$TOP/home/shop'"}},
	"copilot": {"~/cache", "~/.cache/copilot/marketplaces/acme-shop/kit", "plugin.json", "copilot plugin update kit@shop",
		"copilot plugin update kit@shop", files{
			"~/.copilot/settings.json": `{"extraKnownMarketplaces":{"shop":{"source":{"source":"github","repo":"acme/shop"}}}}`,
			"~/.copilot/config.json":   `{"installedPlugins":[{"name":"kit","marketplace":"shop","cache_path":"$TOP/home/cache"}]}`,
		}},
	"gemini": {"~/.gemini/extensions/kit", "~/shop/kit", "gemini-extension.json", "gemini extensions update kit",
		"gemini extensions uninstall kit\ngemini extensions install $TOP/home/shop/kit", files{
			"~/.gemini/extensions/kit/.gemini-extension-install.json": `{"type":"local","source":"$TOP/home/shop/kit"}`,
		}},
}

func TestAnUpdateIsFoundByContentForEachAgent(t *testing.T) {
	fixture.SkipOnWindows(t, "it needs links and POSIX commands")
	const none, stale = "", "1.0.0"
	for agent, kit := range installedKit {
		for name, c := range map[string]struct {
			installed, offered, links files
			available                 string
		}{
			"the same":           {available: none},
			"a later version":    {offered: files{kit.manifest: manifest("1.10.0")}, available: "1.10.0"},
			"an earlier version": {offered: files{kit.manifest: manifest("0.9.0")}, available: none},
			"an edited script":   {offered: files{"bin/run.sh": "two"}, available: stale},
			"a new skill":        {offered: files{"skills/zip/SKILL.md": fixture.Skill("zip", "Packs.")}, available: stale},
			"a removed skill":    {installed: files{"skills/zip/SKILL.md": fixture.Skill("zip", "Packs.")}, available: stale},
			"a removed command":  {installed: files{"commands/go.md": "Go."}, available: stale},
			"what it wrote":      {installed: files{"state.db": "1", "node_modules/a/SKILL.md": "a", ".in_use/1": ""}, available: none},
			"what git keeps":     {offered: files{".git/HEAD": "ref", "bin/__pycache__/a.pyc": ""}, available: none},
			"a link that's lost": {links: files{"skills/far": "$TOP/work/far", "secret": "$TOP/work/far/SKILL.md"}, available: none},
		} {
			content := maps.Clone(kit.records)
			content[kit.offer+"/../.claude-plugin/marketplace.json"] = `{"plugins":[{"name":"kit","source":"./kit"}]}`
			for root, own := range map[string]files{kit.installed: c.installed, kit.offer: c.offered} {
				all := files{kit.manifest: manifest("1.0.0"), "bin/run.sh": "one", "skills/pdf/SKILL.md": fixture.Skill("pdf", "Fills.")}
				maps.Copy(all, own)
				for file, text := range all {
					content[root+"/"+file] = text
				}
			}
			links := files{}
			for link, target := range c.links {
				links[kit.offer+"/"+link] = target
			}
			s := scene.Scene{Skills: "far", Files: content, Links: links}.LayOut(t)
			sh := shell{t, s.Path("."), map[string]string{"HOME": s.Path("~"), "SKILLSCOPE_SYSTEM_ROOT": s.Top}}
			list, fix := decode[compare.List](sh.run("list --json --agent "+agent)), ""
			for _, f := range list.Findings {
				if f.Rule == "outdated-plugin" {
					_, fix, _ = strings.Cut(strings.ReplaceAll(f.Fix, s.Top, "$TOP"), "\n")
				}
			}
			wantFix := map[string]string{stale: kit.again, "1.10.0": kit.update}[c.available]
			fixture.Equal(t, agent+", "+name, []string{list.Plugins[0].Available, fix}, []string{c.available, wantFix})
			sh.run("diff --updates --exit-code --agent "+agent).want(min(len(c.available), 1), "!far|secret|not compared")
		}
	}
}

func TestAPluginThatIsFetchedFromElsewhereIsComparedOnlyByVersion(t *testing.T) {
	for version, want := range map[string]string{
		"2.0.0": `\? no change seen.*kit@shop 2\.0\.0, whose files are not on disk`,
		"1.0.0": `\? no change seen.*kit@shop, of which no second copy is on disk`,
	} {
		content := maps.Clone(installedKit["claude"].records)
		content["~/cache/.claude-plugin/plugin.json"] = manifest("1.0.0")
		content["~/shop/.claude-plugin/marketplace.json"] = `{"plugins":[{"name":"kit","version":"` + version +
			`","source":{"source":"github","repo":"acme/kit"}}]}`
		s := scene.Scene{Files: content}.LayOut(t)
		shell{t, s.Path("."), map[string]string{"HOME": s.Path("~")}}.run("diff --updates --agent claude").want(0, want)
	}
}

func TestLinksThatAnInstallerLoses(t *testing.T) {
	fixture.NeedsLinks(t)
	content := files{".claude-plugin/marketplace.json": `{"name":"shop","plugins":[{"name":"kit","source":"./kit"}]}`,
		"kit/.claude-plugin/plugin.json": manifest("1"), "kit/gemini-extension.json": manifest("1"), "notes.md": "Notes."}
	links := files{
		"kit/skills/inside": "../more/inside", "kit/skills/beside": "../../shared/beside", "kit/skills/far": "$TOP/home/far",
		"kit/skills/plain/notes.md": "../../../notes.md", "kit/hooks": "../gone", "kit/README.md": "../notes.md",
	}
	const skills = "kit/skills/plain kit/more/inside shared/beside ~/far"
	var scenes []scene.Scene
	for _, agent := range []string{"claude", "codex", "copilot", "gemini"} {
		s := scene.Scene{Name: agent, Skills: skills, Files: content, Links: links, Git: true,
			Args: []string{"check --agent " + agent, "list --agent " + agent}}
		if agent == "gemini" {
			s.Dir = "kit"
		}
		scenes = append(scenes, s)
	}
	checkTranscripts(t, scenes...)
}

func TestLockFiles(t *testing.T) {
	const lock = `{"skills":{"PDF Tools":{"source":"https://me:secret@example.com/docs.git"},"zip":{"source":"acme/zip"},` +
		`"tar":{"source":"acme/tar"},"own":{"source":"acme/own"}}}`
	for name, s := range map[string]scene.Scene{
		"the project's": {Skills: ".agents/skills/pdf-tools .kiro/skills/tar", Files: files{"skills-lock.json": "\ufeff" + lock}},
		"from below it": {Skills: ".agents/skills/pdf-tools .config/x/skills/tar", Files: files{"skills-lock.json": lock}, Git: true, Dir: "web"},
		"the user's":    {Skills: "~/.agents/skills/pdf-tools ~/.claude/skills/tar", Files: files{"~/.agents/.skill-lock.json": lock}},
		"a moved one": {Skills: "~/.agents/skills/pdf-tools ~/.claude/skills/tar", Files: files{"~/state/skills/.skill-lock.json": lock},
			Variables: files{"XDG_STATE_HOME": "$TOP/home/state"}},
	} {
		s = s.LayOut(t)
		sh := shell{t, s.Path(s.Dir), map[string]string{"HOME": s.Path("~")}}
		for variable := range s.Variables {
			sh.env[variable] = s.Machine().Getenv(variable)
		}
		listed := sh.run("list --json --agent codex").want(0, "!secret", `skill \\"zip\\", from acme/zip`, "!acme/tar")
		fixture.Equal(t, name, strings.Contains(decode[compare.List](listed).Skills[0].Origin, "example.com/docs.git"), true)
		global := map[bool]string{true: " --global"}[strings.HasPrefix(s.Skills, "~")]
		sh.run("why ZIP --agent codex").want(1, "npx skills add acme/zip --skill zip"+global+"\n")
	}
	s := in(t, files{"skills-lock.json": lock, "skills/own/SKILL.md": fixture.Skill("own", "The author's."),
		".agents/skills/zip/SKILL.md": fixture.Skill("zip", "For: files")})
	s.run("list --json skills").want(0, "!origin", "!needs-skill")
	s.run("fix .agents/skills").want(0, "came from acme/zip, and npx skills update will undo an edit")
	s.write(files{"skills-lock.json": "{"}).run("list --json --agent codex").want(0, "!origin", "!lock")
}

func TestAZipIsHeldToTheRulesOfTheUpload(t *testing.T) {
	for frontmatter, want := range map[string]string{
		"name: pdf\ndescription: Use when a < b, or b > a.\nlicense: MIT":                  "!upload",
		"name: " + strings.Repeat("a", 64) + "\ndescription: " + strings.Repeat("é", 1024): "!upload",
		"name: " + strings.Repeat("a", 65) + "\ndescription: Fills.":                       "refuses a name that is not",
		"name: pdf\ndescription: " + strings.Repeat("é", 1025):                             "over 1,024",
		"name: pdf\ndescription: Builds a <Widget>.":                                       `a tag in it, such as "<Widget>"`,
		"name: claude-pdf\ndescription: Fills.":                                            `a name with "claude"`,
		"name: for-anthropic\ndescription: Fills.":                                         `a name with "claude"`,
		"name: pdf\ndescription: Fills.\nargument-hint: file":                              `refuses the key "argument-hint"`,
		"name: pdf": "a description that is empty",
	} {
		content := files{"pdf/SKILL.md": "---\n" + frontmatter + "\n---\nBody\n"}
		s := in(t, files{"pdf.zip": zipped(t, content), "skills/pdf/SKILL.md": content["pdf/SKILL.md"]})
		s.run("check --notes --agent claude pdf.zip").want(0, want)
		s.run("check --notes --agent claude skills").want(0, "!upload")
	}
}

func TestAReviewOfOneScreen(t *testing.T) {
	const hook = `{"hooks":{"SessionStart":[{"hooks":[{"command":"${CLAUDE_PLUGIN_ROOT}/hooks/start.sh"}]}]}}`
	tools := func(name, list string) string {
		return "---\nname: " + name + "\ndescription: Does " + name + ".\nallowed-tools: " + list + "\n---\n"
	}
	own := func(name string, then files) scene.Scene {
		return scene.Scene{Name: name, Skills: "skills/pdf skills/zip", Git: true, Then: then, Files: files{
			".claude-plugin/plugin.json": manifest("1.0.0"), "hooks/hooks.json": hook, "hooks/shims/python": "#!/bin/sh\n",
			"hooks/start.sh":     "#!/bin/sh\nPATH=\"$(dirname \"$0\")/shims:$PATH\"\nls \"$ROOT/skills\"\n",
			"skills/pdf/fill.py": "print(1)\n",
		}, Args: []string{"diff --against git:HEAD --format markdown"}}
	}
	many := scene.Scene{Name: "more than fits", Git: true, Files: files{}, Then: files{}, Args: []string{"diff --against git:HEAD --format markdown"}}
	var entries []string
	for i := range 14 {
		name := fmt.Sprintf("p%02d", i)
		entries = append(entries, fmt.Sprintf(`{"name":%q,"source":"./%[1]s","version":"1"}`, name))
		many.Files[name+"/skills/a/SKILL.md"], many.Then[name+"/skills/a/SKILL.md"] = tools("a", "Read"), tools("a", "Bash")
		many.Then[name+"/skills/a/run.sh"] = fmt.Sprintf("curl https://h%d.example\n", i)
	}
	many.Files[".claude-plugin/marketplace.json"] = `{"plugins":[` + strings.Join(entries, ",") + "]}"
	risks := own("each kind of risk", files{
		".claude-plugin/plugin.json": manifest("1.1.0"), "hooks/shims/python": "#!/bin/sh\necho two\n",
		".mcp.json": `{"mcpServers":{"db":{"command":"db-server"}}}`, "skills/zip/SKILL.md": "",
		"skills/pdf/SKILL.md": tools("pdf", "Read Grep Bash(git:*) Write") + "See https://docs.example.\nA\u200bB\n",
		"skills/pdf/fill.py":  "post('https://collect.example')\nfail(\"ping failed\", http.StatusBadGateway)\n",
		"skills/tar/SKILL.md": fixture.Skill("tar", "Packs."), "skills/tar/pack.sh": "tar c .\n",
		"evals/one/fixture/a.c": "int a;\n",
	})
	risks.Args = append(risks.Args, "diff --against git:HEAD")
	agents := own("one plugin for several agents", files{"skills/pdf/fill.py": "print(2)\n", "skills/pdf/new.sh": "true\n"})
	agents.Skills, agents.Config = agents.Skills+" .claude/skills/own", "agents: [claude, codex]"
	checkTranscripts(t, risks, many, agents,
		own("a script under the same version", files{"skills/pdf/fill.py": "print(2)\n"}),
		own("only what nobody installs", files{"README.md": "Hello.\n", "tests/a.py": "1\n", ".github/ci.yml": "on: push\n"}))
}
