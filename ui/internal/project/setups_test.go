package project_test

import (
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/ui/internal/fixture"
	"github.com/skillscope/skillscope/ui/internal/fixture/golden"
	"github.com/skillscope/skillscope/ui/internal/fixture/scene"
	"github.com/skillscope/skillscope/ui/internal/project"
	"github.com/skillscope/skillscope/ui/internal/project/sources"
)

func namesOf(setups []*project.Setup) (names []string) {
	for _, s := range setups {
		name := strings.TrimSpace(s.Name.Agent + " " + s.ProfileName())
		if s.IsBesideMain {
			name += " (beside main)"
		}
		names = append(names, name)
	}
	return names
}

func TestTheSetupsOfAProject(t *testing.T) {
	const profiles = "profiles:\n  app: {sources: [lib]}\n  coding: {agents: [claude, codex]}"
	helper := files{".claude/agents/helper.md": fixture.Skill("helper", "Helps.")}
	kit := files{".claude-plugin/plugin.json": plugin}
	scene.Check(t, []scene.Scene{
		{Name: "one agent", Config: "agent: claude"},
		{Name: "profiles", Config: profiles},
		{Name: "one profile, in other letters", Config: profiles, Flags: flags{Profile: "CODING"}},
		{Name: "typed sources leave out the other profiles", Config: profiles, Flags: flags{Sources: []string{"mine"}}},
		{Name: "a profile that cannot be opened", Config: profiles + "\n  lost: {root: nowhere}"},
		{Name: "an unknown profile", Config: profiles, Flags: flags{Profile: "ci", Agent: "spec,deepagents"}},
		{Name: "an unknown profile, with none to choose", Config: both, Flags: flags{Profile: "ci"}},
		{Name: "an unknown sub-agent", Config: both, Files: helper, Flags: flags{Profile: "ci"}},
		{Name: "a sub-agent is defined", Config: both, Files: helper},
		{Name: "a sub-agent of the second agent", Config: "agents: [codex, claude]", Files: helper, Flags: flags{Profile: "Helper"}},
		{Name: "a plugin beside the project's skills", Config: "agent: claude", Skills: ".claude/skills/a skills/b", Files: kit},
		{Name: "only a plugin", Config: "agent: claude", Skills: "skills/b ~/.claude/skills/c .claude/skills/.hidden", Files: kit},
		{Name: "main is named", Config: "agent: claude", Skills: "skills/b", Files: kit, Flags: flags{Profile: "main"}},
		{Name: "installed is named", Config: "agent: claude", Skills: ".claude/skills/a skills/b", Files: kit, Flags: flags{Profile: "installed"}},
		{Name: "a plugin under a profile", Config: "profiles:\n  coding: {agent: claude}", Skills: ".claude/skills/a skills/b", Files: kit},
	}, func(out *golden.File, s scene.Scene) {
		p := s.Open(t)
		all, err := p.All(t.Context())
		out.Add("all:", namesOf(all), err)
		if all == nil {
			return
		}
		first := all[0]
		out.Add("profiles:", first.Profiles())
		for _, variant := range []string{"main", "installed"} {
			other, err := p.Setup(t.Context(), project.Name{Agent: first.Name.Agent, Profile: first.Name.Profile, Variant: variant})
			out.Add(variant, "is at", slices.Index(all, other), err)
		}
		outsider, err := first.Under(t.Context(), "gemini")
		fixture.Must(t, err)
		out.Add("under gemini:", outsider.Name)
		around, _ := p.Around(t.Context(), first)
		alone, _ := p.Around(t.Context(), outsider)
		out.Add("around the first:", len(around), "around gemini:", namesOf(alone))
		for _, one := range project.Load(t.Context(), all, project.Verdicts) {
			out.Add(one.CommandLine(nil))
			for i, c := range one.Snapshot.Copies {
				if one.IsAsInstalled(one.Snapshot, &one.Snapshot.Copies[i]) {
					out.Add("  as installed:", c.Name)
				}
			}
		}
	})
}

func TestWhatASetupAssumes(t *testing.T) {
	const template = "{skills_locations}{skills_load_warnings}{skills_list}"
	texts := files{"t.txt": template, "system.txt": "Mine.", "lib/x": ""}
	lib := []string{"lib"}
	scene.Check(t, []scene.Scene{
		{Name: "real paths by default", Flags: flags{Sources: lib}},
		{Name: "real paths are confirmed", Flags: flags{Sources: lib, Paths: "real"}},
		{Name: "a root", Files: texts, Flags: flags{Sources: lib, Root: "lib"}},
		{Name: "a release whose paths are real", Flags: flags{Sources: lib, Agent: "deepagents@0.6.2"}},
		{Name: "the demo", Flags: flags{Demo: true, ContextWindow: 1}},
		{Name: "a system prompt and a template", Files: texts, Flags: flags{Sources: lib, Paths: "real", System: "system.txt", Template: "t.txt"}},
		{Name: "a system prompt for an agent with folders", Files: texts, Flags: flags{Sources: lib, Agent: "claude", System: "system.txt"}},
		{Name: "a system prompt for the specification", Files: texts, Flags: flags{Sources: lib, Agent: "spec", System: "system.txt"}},
		{Name: "started below the configuration", Config: "agent: spec\nsources: [lib]", Dir: "web", Files: files{".git/HEAD": ""}},
		{Name: "and with a root", Config: "agent: spec\nroot: .\nsources: [lib]", Dir: "web"},
		{Name: "a guessed agent", Skills: ".claude/skills/a"},
	}, func(out *golden.File, s scene.Scene) {
		one := s.Load(t)[0]
		out.Add(one.BackendCall, one.Caveats)
		out.Add("section only:", one.Fidelity.IsSectionOnly, "system:", one.System, "template:", one.Fidelity.Template)
		out.Add("places:", []string{one.Reporting.Root, one.Dir, one.Home})
		out.Add(one.CommandLine(nil))
		other, err := one.Under(t.Context(), "codex")
		fixture.Must(t, err)
		fixture.Equal(t, "the template of an agent that the project does not use", other.Fidelity.Template, "")
	})
}

func TestTheRootOfAProject(t *testing.T) {
	const own = "version: 1\nagent: claude"
	for want, scenes := range map[string][]scene.Scene{
		".": {
			{Name: "a repository", Files: files{".git/HEAD": ""}, Skills: "web/src/.claude/skills/a"},
			{Name: "a package with no skills", Files: files{".git/HEAD": "", "web/.skillscope.yaml": own}},
			{Name: "a configuration above the repository", Files: files{".git/HEAD": "", "../.skillscope.yaml": own}, Skills: "../.claude/skills/a"},
			{Name: "a configuration beside it", Files: files{".git/HEAD": "", "api/c.yaml": own}, Skills: "api/.claude/skills/a", Flags: flags{Config: "../../api/c.yaml"}},
			{Name: "a configuration and skills, with no repository", Config: both, Skills: ".agents/skills/a"},
		},
		"web":     {{Name: "a package with both", Files: files{".git/HEAD": "", "web/.skillscope.yaml": own}, Skills: "web/.claude/skills/a"}},
		"web/src": {{Name: "neither"}},
	} {
		for _, s := range scenes {
			s.Dir = "web/src"
			s = s.LayOut(t)
			fixture.Equal(t, s.Name, s.Load(t)[0].Root(), s.Path(want))
		}
	}
}

func TestBystandersAreAllThatReadTheFiles(t *testing.T) {
	s := scene.Scene{
		Config: "agent: spec\nsources: [lib]", Skills: ".claude/skills/a", Flags: flags{Agent: "codex"},
		Files: files{"requirements.txt": "deepagents"},
	}.LayOut(t)
	var got []string
	for _, setup := range s.Open(t).Bystanders(t.Context()) {
		got = append(got, fmt.Sprint(setup.Name.Agent, " ", setup.FixedOrder))
	}
	fixture.Equal(t, "agents, and whether they read their own folders", got, []string{"spec false", "deepagents false", "claude true", "claude false"})
}

// Args has the name that is looked for.
func TestStraySkillsAndTheirAdvice(t *testing.T) {
	const claude = "agent: claude"
	a, skill := []string{"a"}, fixture.Skill("a", "Does a.")
	shop := func(home string) files {
		return files{home + "/plugins/marketplaces/shop/.claude-plugin/marketplace.json": `{"name": "shop", "plugins": [{"name": "kit", "source": "./kit"}]}`}
	}
	const inShop = "/plugins/marketplaces/shop/kit/skills/a"
	scene.Check(t, []scene.Scene{
		{Name: "in the project", Config: claude, Skills: "docs/a docs/b .claude/skills/c", Args: a},
		{Name: "in another agent's home", Config: claude, Skills: "~/.codex/skills/a ~/other/a", Args: a},
		{Name: "in a home that has been moved", Config: claude, Skills: "../moved/skills/a", Variables: files{"CODEX_HOME": "$TOP/moved"}, Args: a},
		{Name: "started at home", Flags: flags{Agent: "claude"}, Dir: "~", Skills: "~/docs/a ~/Library/a", Args: a},
		{Name: "the project is the skill", Config: claude, Files: files{"SKILL.md": skill}, Args: a},
		{Name: "right in the folder of skills", Config: claude, Files: files{".claude/skills/SKILL.md": skill}, Args: a},
		{Name: "by the name in the file, in other letters", Config: claude, Files: files{"docs/x/skill.md": "\ufeff---\nname: 'A'\nname: b\n---\n", "docs/y/SKILL.md": "name: a\n"}, Args: a},
		{Name: "by its folder, and as a path", Config: claude, Files: files{"docs/a/SKILL.md": ""}, Args: []string{"x/a/SKILL.md"}},
		{Name: "by the start of a name", Config: claude, Skills: "docs/Ab docs/ba", Args: []string{"a*"}},
		{Name: "loose files", Config: claude, Args: a, Files: files{
			"docs/a.md": skill, "agents/a.md": skill, "x/a.md": unnamed, "y/a.md": "---\nname: a\n---\n", "z/a.txt": skill, "docs/b.md": skill,
		}, Links: files{"link/a.md": "../docs/a.md"}},
		{Name: "archives", Config: claude, Args: a, Files: files{"docs/a.skill": "", "docs/a.zip": "", "docs/b.skill": "", "my-skills/a.zip": "", "my-skills/b.zip": ""}},
		{Name: "with no name", Config: claude, Args: []string{""}, Skills: "docs/a node_modules/b", Files: files{"my-skills/c.md": skill, "docs/d.md": skill}},
		{Name: "a dependency, as a last resort", Config: claude, Args: a, Skills: "node_modules/a"},
		{Name: "dependencies and logs, once it is found", Config: claude, Args: a, Skills: "node_modules/a ~/.claude/projects/a ~/.claude/other/a projects/a"},
		{Name: "inside a skill that loads", Config: claude, Args: a, Skills: ".claude/skills/b .claude/skills/b/a"},
		{Name: "five of six", Config: "sources: [lib]", Args: a, Skills: "1/a 2/a 3/a 4/a 5/a 6/a"},
		{Name: "a plugin that is downloaded", Config: claude, Args: a, Skills: "~/.claude" + inShop, Files: shop("~/.claude")},
		{Name: "in a moved home", Config: claude, Args: a, Skills: "../moved" + inShop, Files: shop("../moved"), Variables: files{"CLAUDE_CONFIG_DIR": "$TOP/moved"}},
		{Name: "by another agent", Config: claude, Args: a, Skills: "~/.codex" + inShop, Files: shop("~/.codex")},
		{Name: "under a profile", Config: "profiles:\n  app: {sources: [base, lib]}", Args: a, Skills: "docs/a ~/skills/a", Files: files{"x/a.md": skill}},
		{Name: "with a root", Config: "root: app\nsources: [/lib]", Args: a, Skills: "app/docs/a docs/a"},
		{Name: "with a commit as the root", Config: "root: git:HEAD\nsources: [/lib]", Git: true, Args: a, Skills: "lib/b docs/a"},
		{Name: "with a state as the root", Config: "root: state:s.json\nsources: [/lib/]", Args: a, Skills: "docs/a", Files: files{"s.json": `{"files": {}}`, "x/a.md": skill, "x/a.skill": ""}},
		{Name: "with no source", Flags: flags{Agent: "spec"}, Args: a, Skills: ".hidden/a"},
	}, func(out *golden.File, s scene.Scene) {
		setup, err := s.Open(t).First(t.Context())
		fixture.Must(t, err)
		one := project.Load(t.Context(), []*project.Setup{setup}, project.Verdicts)[0]
		strays, unsearched := one.Strays(t.Context(), one.Snapshot, s.Args[0])
		fixture.Equal(t, "unsearched", unsearched, nil)
		for _, stray := range strays {
			out.Add(stray.Name+":", stray.Path+",", "but", stray.Cause, "\n"+stray.Fix)
		}
	})
}

func TestPluginsAndTheirFiles(t *testing.T) {
	kit := files{"kit/.claude-plugin/plugin.json": plugin, "kit/bin/go.sh": "true", "kit/skills/a/notes.txt": "x"}
	scene.Check(t, []scene.Scene{
		{Name: "the source is a part of a plugin", Skills: "kit/skills/a", Files: kit, Flags: flags{Sources: []string{"kit/skills"}}},
		{Name: "the configuration names that part", Skills: "kit/skills/a", Files: kit, Config: "sources: [kit/skills]"},
		{Name: "with a root", Skills: "kit/skills/a", Files: kit, Config: "root: kit\nsources: [/skills]"},
		{Name: "the plugin is named whole", Skills: "kit/skills/a", Files: kit, Flags: flags{Sources: []string{"kit"}}, Manner: sources.Manner{WholePlugins: true}},
		{Name: "the project is a plugin that no source is in", Skills: "deep/lib/a", Files: files{".claude-plugin/plugin.json": plugin}, Config: "sources: [deep/lib]"},
		{Name: "the home is no plugin", Dir: "~", Skills: "~/.codex/skills/a", Files: files{"~/.claude-plugin/plugin.json": plugin}, Flags: flags{Agent: "gemini"}},
		{Name: "code beside the skills", Skills: "lib/a docs/b plain/c", Files: files{"lib/shared/go.sh": "true", "docs/README.md": "x"}, Config: "sources: [lib, docs, plain, gone]"},
		{Name: "code in a plugin's folder of skills", Skills: "kit/skills/a", Files: files{"kit/.claude-plugin/plugin.json": plugin, "kit/skills/go.sh": "true"}, Config: "sources: [kit/skills]"},
		{Name: "and that folder is typed", Skills: "kit/skills/a", Files: files{"kit/.claude-plugin/plugin.json": plugin, "kit/skills/go.sh": "true"}, Flags: flags{Sources: []string{"kit/skills"}}},
		{Name: "a folder with a misnamed file counts as a skill", Skills: "lib/a", Files: files{"lib/tools/skill.md": "x", "lib/tools/go.sh": "true"}, Config: "sources: [lib]"},
		{Name: "two sources of one plugin", Skills: "kit/skills/a kit/more/b", Files: kit, Flags: flags{Sources: []string{"kit/skills", "./kit/../kit/more"}}},
		{Name: "the source is the whole project", Skills: "a", Files: files{"go.sh": "true"}, Config: "sources: [.]"},
		{Name: "links among a skill's files", Skills: "lib/a", Files: files{"other/x": "x"}, Links: files{"lib/a/gone": "nowhere", "lib/a/out": "../../other/x"}, Config: "sources: [lib]"},
	}, func(out *golden.File, s scene.Scene) {
		one := s.Load(t)[0]
		_, around := one.Plugins()
		for _, plugin := range around {
			out.Add("unread:", one.RestOf(plugin))
		}
		list, err := one.List(t.Context(), one.Snapshot)
		fixture.Must(t, err)
		for _, holder := range list.Plugins {
			out.Add("holder:", holder.Name, holder.Path, "is a source:", holder.IsSource)
			for _, file := range holder.Files {
				out.Add("  has", file.Name)
			}
		}
		for _, skill := range list.Skills {
			for _, file := range skill.Files {
				out.Add(skill.Name, "has", file.Name, file.Link, "with a checksum:", file.SHA256 != "")
			}
		}
		out.Add("left out:", list.Unread)
	})
}

func TestSupportingFiles(t *testing.T) {
	s := scene.Scene{
		Config: "sources: [lib]", Skills: "lib/a", Links: files{"lib/a/link.txt": "notes.txt", "lib/a/gone": "nowhere"},
		Files: files{"lib/a/notes.txt": "abc", "lib/a/node_modules/x/y.js": "", "lib/a/deep/z.txt": ""},
	}.LayOut(t)
	one := s.Load(t)[0]
	found, more := one.Files(t.Context(), &one.Snapshot.Copies[0])
	one.Describe(t.Context(), found)
	got := []string{fmt.Sprint(more)}
	for _, file := range found {
		got = append(got, fmt.Sprint(file.Name, " ", file.Size, " ", file.Kind))
	}
	slices.Sort(got)
	fixture.Equal(t, "files", got, []string{"deep/z.txt 0 ", "false", "gone 0 unreadable", "link.txt 3 link", "notes.txt 3 "})

	list := one.LazyList(t.Context(), one.Snapshot, "", func(path string) string {
		if strings.HasSuffix(path, ".txt") {
			return "texts"
		}
		return ""
	})
	one.Fill(list, nil)
	fixture.Equal(t, "left out", list.Unread, []string{"texts"})
	fixture.Equal(t, "files that are kept", len(list.Skills[0].Files), 2)
	for path, want := range map[string]bool{"lib/a": false, "lib/a/gone": false, "lib/b": true} {
		fixture.Equal(t, "lacks "+path, one.Lacks(t.Context(), path), want)
	}
}

func TestStandingInstructions(t *testing.T) {
	s := scene.Scene{Config: "agent: claude", Files: files{
		".git/HEAD": "", "CLAUDE.md": `See @docs/a.txt, @docs/b\ c.txt and @~/mine.txt, but not me@docs/d.txt.`,
		"docs/a.txt": "@../CLAUDE.md", "docs/b c.txt": "x", "docs/d.txt": "x", "~/mine.txt": "x", "web/CLAUDE.md": "x", "~/.claude/CLAUDE.md": "x",
		".claude/rules/deep/a.md": "x", ".claude/rules/b.txt": "x", ".claude/rules/node_modules/c.md": "x", ".claude/rules/.git/d.md": "x",
		"../other/CLAUDE.md": "x",
	}, Links: files{".claude/rules/loop": "."}}.LayOut(t)
	one := s.Load(t)[0]
	read := func(texts map[string]string) (paths []string) {
		for _, file := range slices.Sorted(maps.Keys(texts)) {
			if texts[file] != "" {
				paths = append(paths, strings.TrimPrefix(file, s.Top+"/"))
			}
		}
		return paths
	}
	texts, unread := one.Instructions(t.Context())
	fixture.Equal(t, "unread", unread, nil)
	fixture.Equal(t, "here", read(texts), []string{
		"home/.claude/CLAUDE.md", "home/mine.txt", "work/.claude/rules/deep/a.md", "work/CLAUDE.md", "work/docs/a.txt", "work/docs/b c.txt", "work/web/CLAUDE.md",
	})
	fixture.Equal(t, "elsewhere", read(one.InstructionsIn([]string{s.Path("../other")})), []string{"other/CLAUDE.md"})
}

func TestTheCauseOfEachOutcome(t *testing.T) {
	scene.Check(t, []scene.Scene{
		{Name: "shadowed, by another file and by itself", Config: "sources: [base, team]", Skills: "base/a base/b team/a", Links: files{"team/b": "../base/b"}},
		{Name: "a broken override", Config: "sources: [base, team]", Skills: "base/a", Files: files{"team/a/SKILL.md": unnamed}},
		{Name: "hidden", Config: "agent: claude", Files: files{".claude/skills/a/SKILL.md": forUser}},
		{Name: "listed, and refused when it is called", Config: "agent: claude", Skills: ".claude/skills/a", Files: files{".claude/settings.json": `{"permissions": {"deny": ["Skill(a)"]}}`}},
		{Name: "hidden, and refused too", Config: "agent: claude", Files: files{".claude/skills/a/SKILL.md": forUser, ".claude/settings.json": `{"permissions": {"deny": ["Skill(a)"]}}`}},
		{Name: "a race", Config: "agent: opencode", Skills: ".claude/skills/a .opencode/skills/a"},
	}, func(out *golden.File, s scene.Scene) {
		snapshot := s.Load(t)[0].Snapshot
		for i := range snapshot.Copies {
			if c := &snapshot.Copies[i]; c.Status != loader.Ignored {
				out.Add(c.Path, project.CauseOf(snapshot, c))
			}
		}
	})
}

func TestABucketIsNotSearched(t *testing.T) {
	var requests atomic.Int64
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		requests.Add(1)
		w.WriteHeader(http.StatusForbidden)
	}))
	defer server.Close()
	s := scene.Scene{Skills: "docs/a", Flags: flags{Root: "s3://bucket/app"}, Variables: files{
		"AWS_ENDPOINT_URL": server.URL, "AWS_ACCESS_KEY_ID": "made-up", "AWS_SECRET_ACCESS_KEY": "made-up", "AWS_REGION": "us-east-1",
	}}.LayOut(t)
	setup, err := s.Open(t).First(t.Context())
	fixture.Must(t, err)
	whole, around := setup.Plugins()
	fixture.Equal(t, "sources", setup.Found.Specs, []string{"/"})
	fixture.Equal(t, "plugins", len(whole)+len(around), 0)
	fixture.Equal(t, "surely lacks a path", setup.Lacks(t.Context(), "/b"), false)
	fixture.Equal(t, "a path for CI", setup.InRepository("/a/SKILL.md"), "a/SKILL.md")
	fixture.Equal(t, "advice", setup.Misplaced(s.Path("docs/a/SKILL.md"), "a").Fix, "Upload its folder to the bucket, as:\n/a/")
	fixture.Equal(t, "requests", requests.Load(), 0)
}

func TestPatternsOfInstructionsHoldHereAndAtTheRoot(t *testing.T) {
	s := scene.Scene{Config: "agent: opencode", Dir: "web/app", Files: files{
		".git/HEAD": "", "opencode.json": `{"instructions": ["docs/*.txt"]}`, "docs/a.txt": "x", "web/docs/b.txt": "x", "web/app/docs/c.txt": "x",
	}}.LayOut(t)
	texts, _ := s.Load(t)[0].Instructions(t.Context())
	fixture.Equal(t, "texts", texts, files{s.Path("docs/a.txt"): "x", s.Path("web/app/docs/c.txt"): "x"})
}
