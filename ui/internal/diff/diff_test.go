package diff

import (
	"encoding/json"
	"errors"
	"os/exec"
	"strings"
	"testing"

	"github.com/skillscope/skillscope/loader/compare"
	"github.com/skillscope/skillscope/ui/internal/capture"
	"github.com/skillscope/skillscope/ui/internal/fixture"
	"github.com/skillscope/skillscope/ui/internal/fixture/golden"
	"github.com/skillscope/skillscope/ui/internal/fixture/scene"
	"github.com/skillscope/skillscope/ui/internal/project"
	"github.com/skillscope/skillscope/ui/internal/project/config"
)

type (
	files = map[string]string
	flags = config.Options
)

const (
	lib      = "sources: [lib]"
	manifest = `{"name": "kit"}`
	template = "{skills_locations}{skills_load_warnings}{skills_list}"
)

var (
	reworded = fixture.Skill("a", "Does more.")
	cache    = files{"XDG_CACHE_HOME": "$TOP/cache"}
)

func setupsOf(all []project.Loaded) (setups []*project.Setup) {
	for _, one := range all {
		setups = append(setups, one.Setup)
	}
	return setups
}

func describeDiff(t *testing.T, out *golden.File, s scene.Scene, against string) {
	all := s.Load(t)
	side, err := Open(t.Context(), setupsOf(all), against)
	if err != nil {
		out.Add(err)
		return
	}
	defer side.Close()
	if agent := side.AgentOfLostSkills(t.Context(), all[0].Setup); agent != "" {
		out.Add("the lost skills were those of", agent)
	}
	for _, one := range all {
		baseline, err := side.Of(t.Context(), one.Setup)
		if err != nil {
			out.Add("no comparison, since no sources were found:", errors.Is(err, one.Found.None))
			continue
		}
		diff, err := baseline.Diff(t.Context(), one.Snapshot)
		fixture.Must(t, err)
		out.Add(one.Name.Agent, one.ProfileName(), struct {
			IsUntouched, PromptDiffers bool
			Uncompared                 []string
		}{baseline.IsUntouched(one.Library), diff.Unified != "", diff.Uncompared})
		for _, c := range diff.Changes {
			switch c.Kind {
			case compare.Setup:
				out.Add(" ", c)
			case compare.Rival:
				out.Add(" ", c.Kind, c.Name, c.After)
			default:
				out.Add(" ", c.Kind, c.Name, c.File)
			}
		}
	}
}

func TestAgainstACommit(t *testing.T) {
	const own = ".claude/skills/a"
	forms := func(name string) string {
		return fixture.Skill(name, "Fill in PDF forms, flatten their fields, stamp each page, merge attachments, and sign them for the customer.")
	}
	configured := func(text string) files { return files{config.FileName: "version: 1\n" + text} }
	part := flags{Sources: []string{"kit/skills"}}
	scenes := []scene.Scene{
		{Name: "nothing has changed", Config: lib, Skills: "lib/a"},
		{Name: "a description and a supporting file", Config: lib, Skills: "lib/a lib/b lib/c", Then: files{"lib/a/SKILL.md": reworded, "lib/b/notes.txt": "x"}},
		{Name: "a file that git ignores", Config: lib, Skills: "lib/a", Files: files{".gitignore": "*.log"}, Then: files{"lib/a/SKILL.md": reworded, "lib/a/run.log": "x"}},
		{Name: "behind a link to the source", Config: lib, Skills: "real/a", Links: files{"lib": "real"}, Then: files{"real/a/SKILL.md": reworded}},
		{Name: "behind a link to the skill", Config: lib, Skills: "real/a", Links: files{"lib/a": "../real/a"}, Then: files{"real/a/notes.txt": "x"}},
		{Name: "behind a mount", Config: "mounts: {/m/: lib}", Skills: "lib/a"},
		{Name: "the order of the sources", Config: "sources: [base, team]", Skills: "base/a team/a", Then: configured("sources: [team, base]")},
		{Name: "the root", Config: "root: one\nsources: [/lib]", Skills: "one/lib/a two/lib/a", Files: files{"two/lib/a/notes.txt": "x"}, Then: configured("root: two\nsources: [/lib]")},
		{Name: "the template", Config: lib + "\ntemplate: t.txt", Skills: "lib/a", Files: files{"t.txt": template}, Then: files{"t.txt": "New. " + template}},
		{Name: "the agent's settings", Config: "agent: claude", Skills: own, Then: files{".claude/settings.json": `{"skillOverrides": {"a": "off"}}`}},
		{Name: "the only agent", Config: lib + "\nagent: deepagents@0.6.2", Skills: "lib/a", Then: configured(lib + "\nagent: deepagents@0.7.8")},
		{Name: "an agent is added", Config: lib + "\nagent: claude", Skills: "lib/a", Then: configured(lib + "\nagents: [claude, gemini]")},
		{Name: "an agent is taken away", Config: lib + "\nagents: [claude, gemini]", Skills: "lib/a", Then: configured(lib + "\nagent: claude")},
		{Name: "two agents stay", Config: lib + "\nagents: [claude, gemini]", Skills: "lib/a", Then: files{"README.md": "x"}},
		{Name: "one profile goes, and one comes", Config: lib + "\nprofiles: {kept: {}, old: {}}", Skills: "lib/a", Then: configured(lib + "\nprofiles: {kept: {}, new: {}}")},
		{Name: "and another is named", Config: lib + "\nprofiles: {kept: {}, old: {}}", Skills: "lib/a", Then: configured(lib + "\nprofiles: {kept: {}}"), Flags: flags{Profile: "kept"}},
		{Name: "sources outside the repository", Config: "sources: [lib, ../other, ../empty]", Skills: "lib/a ../other/b", Files: files{"../empty/x": ""}},
		{Name: "a source that is fetched", Config: "sources: ['git+file://$TOP/work#main:lib']", Skills: "lib/a", Variables: cache},
		{Name: "a state as the root", Config: "root: state:s.json\nsources: [/lib]", Files: files{"s.json": `{"files": {}}`}},
		{Name: "a part of a plugin, unchanged", Skills: "kit/skills/a", Files: files{"kit/.claude-plugin/plugin.json": manifest}, Flags: part},
		{Name: "and with a change beside it", Skills: "kit/skills/a", Files: files{"kit/.claude-plugin/plugin.json": manifest}, Flags: part, Then: files{"kit/go.sh": "true"}},
		{Name: "new skills come close to an old one", Config: lib, Skills: "lib/a", Files: files{"lib/old-forms/SKILL.md": forms("old-forms")}, Then: files{
			"lib/new-forms/SKILL.md": forms("new-forms"), "lib/far/SKILL.md": fixture.Skill("far", "Sign the lease of a flat in town, and pay its deposit."),
		}},
		{Name: "new skills come close only to each other", Config: lib, Skills: "lib/a", Then: files{"lib/x-forms/SKILL.md": forms("x-forms"), "lib/y-forms/SKILL.md": forms("y-forms")}},
		{Name: "the last skills are deleted", Skills: "skills/a", Files: files{"README.md": ""}, Then: files{"skills": ""}},
		{Name: "and the user's agent takes over", Skills: "skills/a ~/.gemini/skills/b", Files: files{"README.md": ""}, Then: files{"skills": ""}},
		{Name: "the user's agent was there before", Skills: "~/.gemini/skills/b", Files: files{"README.md": ""}},
		{Name: "the first skill takes over from the user's agent", Skills: "~/.gemini/skills/b", Files: files{"README.md": ""}, Then: files{own + "/SKILL.md": reworded}},
		{Name: "neither side has sources", Files: files{"README.md": ""}},
		{Name: "the repository is that of the source", Dir: "~", Skills: "lib/a", Flags: flags{Sources: []string{"../work/lib"}}, Then: files{"lib/a/SKILL.md": reworded}},
	}
	for i := range scenes {
		scenes[i].Git = true
	}
	scene.Check(t, scenes, func(out *golden.File, s scene.Scene) { describeDiff(t, out, s, "git:HEAD") })
}

// Args has the other side.
func TestAgainstAFolder(t *testing.T) {
	old := []string{"../old"}
	typed := func(sources ...string) flags { return flags{Sources: sources} }
	scene.Check(t, []scene.Scene{
		{Name: "it stands for the one source", Args: old, Skills: "lib/a ../old/a ../old/b", Flags: typed("lib")},
		{Name: "it holds that source", Args: old, Skills: "lib/a ../old/lib/a ../old/lib/b", Flags: typed("lib")},
		{Name: "it holds the matches of a pattern", Args: old, Skills: "lib/x/a ../old/lib/x/a ../old/lib/x/b", Flags: typed("lib/*")},
		{Name: "it stands for the working folder", Args: old, Skills: "base/a team/c ../old/base/a ../old/base/b", Flags: typed("base", "team")},
		{Name: "it stands for the root", Args: old, Skills: "app/lib/a ../old/lib/a ../old/lib/b", Flags: flags{Root: "app", Sources: []string{"/lib"}}},
		{Name: "its agent is no part of it", Args: old, Config: lib + "\nagent: gemini", Skills: "lib/a ../old/lib/a", Files: files{"../old/.skillscope.yaml": "version: 1\n" + lib}},
		{Name: "its labels are, where it has a configuration", Args: old, Config: "root: .\nsources: [New=/lib]", Skills: "lib/a ../old/lib/a", Files: files{"../old/.skillscope.yaml": "version: 1\nroot: .\nsources: [Old=/lib]"}},
		{Name: "and so is its template", Args: old, Config: lib, Skills: "lib/a ../old/lib/a", Files: files{"../old/.skillscope.yaml": "version: 1\ntemplate: t.txt\n" + lib, "../old/t.txt": template}},
		{Name: "and so is the lack of one", Args: old, Config: lib + "\ntemplate: t.txt", Skills: "lib/a ../old/lib/a", Files: files{"../old/.skillscope.yaml": "version: 1\n" + lib, "t.txt": template}},
		{Name: "a commit's folder", Args: []string{"git+file://$TOP/work#main:lib"}, Git: true, Skills: "lib/a lib/b", Then: files{"lib/b": ""}, Flags: typed("lib"), Variables: cache},
		{Name: "a typed template serves both sides", Args: old, Skills: "lib/a ../old/lib/a", Files: files{"t.txt": template}, Flags: flags{Sources: []string{"lib"}, Template: "t.txt"}},
		{Name: "a branch without git:", Args: []string{"main"}, Config: lib},
		{Name: "a commit with a path", Args: []string{"git:HEAD:lib"}, Config: lib},
		{Name: "another log", Args: []string{"log:first"}, Config: lib},
	}, func(out *golden.File, s scene.Scene) {
		describeDiff(t, out, s, strings.ReplaceAll(s.Args[0], "$TOP", s.Top))
	})
}

func TestASavedListFindsItsSetup(t *testing.T) {
	s := scene.Scene{
		Config: "profiles:\n  app: {sources: [lib], agents: [deepagents, gemini]}\n  coding: {agent: claude}",
		Skills: "lib/a .claude/skills/b skills/c", Files: files{".claude-plugin/plugin.json": manifest},
	}.LayOut(t)
	all := s.Load(t)
	fixture.Equal(t, "set-ups", len(all), 4)
	for _, one := range all {
		list, err := one.List(t.Context(), one.Snapshot)
		fixture.Must(t, err)
		saved, err := json.Marshal(list)
		fixture.Must(t, err)
		fixture.Write(t, s.Path("."), files{"list.json": string(saved)})
		side, err := Open(t.Context(), setupsOf(all), "list.json")
		fixture.Must(t, err)
		fixture.Equal(t, "the set-up of the list", side.SavedOf(setupsOf(all)).Name, one.Name)

		baseline, err := side.Of(t.Context(), all[0].Setup)
		fixture.Must(t, err)
		diff, err := baseline.Diff(t.Context(), all[0].Snapshot)
		fixture.Must(t, err)
		var want []string
		if one.Setup != all[0].Setup {
			want = []string{"the changed lines, which a saved list does not hold", "the agent: the list was saved for " + list.Agent + ", not " + all[0].Library.Agent.String()}
		}
		fixture.Equal(t, "uncompared", diff.Uncompared, want)
	}
	side := &Side{captured: &capture.File{Sections: []capture.Section{{Format: "claude"}}}}
	for i, want := range []bool{false, false, true, false} {
		fixture.Equal(t, "a capture of Claude Code is of "+all[i].Name.Agent+" "+all[i].ProfileName(), side.CapturedOf(all[i].Setup), want)
	}
}

func TestASparseCheckoutIsNamed(t *testing.T) {
	s := scene.Scene{Config: lib, Skills: "lib/a lib/b", Git: true}.LayOut(t)
	fixture.Must(t, exec.Command("git", "-C", s.Path("."), "sparse-checkout", "set", "lib/a").Run())
	var out golden.File
	describeDiff(t, &out, s, "git:HEAD")
	out.Check(t)
}

func TestAgainstACaptureOnlyTheListingIsCompared(t *testing.T) {
	s := scene.Scene{Config: "agent: claude", Skills: ".claude/skills/a"}.LayOut(t)
	one := s.Load(t)[0]
	file := capture.File{Sections: []capture.Section{{Format: "claude", Text: one.Section(one.Snapshot).Text, Senders: []string{""}}}}
	fixture.Write(t, s.Path("."), files{"sent.json": string(file.Encode()), ".claude/skills/b/SKILL.md": fixture.Skill("b", "Does b.")})
	var out golden.File
	describeDiff(t, &out, s, "sent.json")
	out.Check(t)
}
