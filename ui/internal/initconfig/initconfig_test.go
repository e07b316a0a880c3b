package initconfig

import (
	"strings"
	"testing"

	"github.com/skillscope/skillscope/ui/internal/capture"
	"github.com/skillscope/skillscope/ui/internal/fixture"
	"github.com/skillscope/skillscope/ui/internal/fixture/golden"
	"github.com/skillscope/skillscope/ui/internal/fixture/scene"
	"github.com/skillscope/skillscope/ui/internal/project/config"
)

type (
	files = map[string]string
	flags = config.Options
)

// keys leaves out the comments at the start of a line, and the empty lines.
func keys(text string) (kept string) {
	for line := range strings.Lines(text) {
		if line[0] != '#' && strings.TrimSpace(line) != "" {
			kept += line
		}
	}
	return kept
}

func TestAConfigurationFromFolders(t *testing.T) {
	const own = ".claude/skills/a"
	scene.Check(t, []scene.Scene{
		{Name: "one agent that has every skill", Skills: own},
		{Name: "one agent that lacks a skill", Skills: own + " skills/b"},
		{Name: "an agent is proposed for the shared folder", Skills: own + " .agents/skills/b"},
		{Name: "but not beside one that is named", Skills: own + " .agents/skills/b", Flags: flags{Agent: "claude"}},
		{Name: "guessed sources, without the personal ones", Skills: "skills/a .agents/skills/b ~/.agents/skills/c"},
		{Name: "only personal ones", Skills: "~/.agents/skills/c"},
		{Name: "a program and a coding agent", Skills: own + " skills/b", Files: files{"requirements.txt": "deepagents"}},
		{Name: "two agents that are given sources", Flags: flags{Agent: "spec,claude", Sources: []string{"lib", "Our team=my lib", "null"}}},
		{Name: "sources below a root", Skills: "app/lib/a", Flags: flags{Root: "app"}},
		{Name: "mounts", Skills: "x/a y/b", Flags: flags{Paths: "virtual", Mounts: []string{"/m/=x", "/n/=y"}}},
	}, func(out *golden.File, s scene.Scene) {
		text, err := FromFolders(t.Context(), s.Load(t)[0].Setup)
		out.Add(keys(text), err)
	})
}

// Each scene's Args are the sources of a program whose backend has the folder ../served as its root.
func TestAConfigurationFromACapture(t *testing.T) {
	const served = "../served/base/a ../served/team/b "
	two := []string{"/base", "/team"}
	scene.Check(t, []scene.Scene{
		{Name: "both lie below one root", Args: two, Skills: served + "app/base/a app/team/b"},
		{Name: "one lies below another", Args: two, Skills: served + "app/base/a other/team/b"},
		{Name: "one has another name", Args: two, Skills: served + "mine/a app/team/b"},
		{Name: "one is not here", Args: two, Skills: served + "base/a"},
		{Name: "a source with no skills is placed only by its name", Args: []string{"/empty", "/void"}, Skills: "app/empty/x other/y"},
		{Name: "the name counts first, and then the fewest skills", Args: two, Skills: served + "a1/a app/base/a app/base/x z1/a m/b m/x mine/b"},
		{Name: "a label", Args: []string{"Ours=/base", "/a=b"}, Skills: served + "base/a"},
		{Name: "real paths", Args: []string{"base"}, Skills: served, Flags: flags{Paths: "real"}},
	}, func(out *golden.File, s scene.Scene) {
		program := s
		program.Flags.Root, program.Flags.Sources = "../served", s.Args
		fixture.Write(t, s.Path("../served"), files{"README.md": ""})
		sender := program.Load(t)[0]
		section := capture.Section{Format: capture.Format(sender.Library.Agent.Layout.Format), Text: sender.Section(sender.Snapshot).Text, Senders: []string{""}}
		out.Add(keys(FromCapture(t.Context(), s.Load(t)[0].Setup, &capture.File{Sections: []capture.Section{section}})))
	})
}

func TestSeveralSectionsBecomeProfiles(t *testing.T) {
	file := &capture.File{Sections: []capture.Section{
		{Format: "claude", Senders: []string{""}}, {Format: "codex", Senders: []string{""}}, {Format: "claude", Senders: []string{"helper"}},
	}}
	fixture.Equal(t, "configuration", keys(FromCapture(t.Context(), scene.Scene{}.LayOut(t).Load(t)[0].Setup, file)),
		"version: 1\nprofiles:\n  main:\n    agent: claude\n  main-2:\n    agent: codex\n  helper:\n    agent: claude\n")
}

func TestOnlyTheListOfSourcesIsReordered(t *testing.T) {
	const (
		cannot     = "this order cannot be written as the list of sources; Y copies it as a command"
		onePerLine = "write the list of sources with one on each line, for its order to be changed from here"
	)
	for text, want := range map[string]string{
		"sources:\n  # first\n  - a\n  # second\n  - label: B\n    path: b\nbudget: 1\n": "sources:\n  # second\n  - label: B\n    path: b\n  # first\n  - a\nbudget: 1\n",
		"sources:\n- a\n- b":                              "sources:\n- b\n- a",
		"sources: [é , 'b, c'] # two\n":                   "sources: ['b, c', é] # two\n",
		"sources: [a, b]":                                 "sources: [b, a]",
		"sources: [x]\nprofiles:\n  p: {sources: [a, b]}": "sources: [x]\nprofiles:\n  p: {sources: [b, a]}",
		"sources: [a,\n  b]":                              onePerLine,
		"sources: [a, b\n  ]":                             onePerLine,
		"sources: [a, b] # [c]":                           onePerLine,
		"sources: [a, b, c]":                              cannot,
		"budget: 1":                                       cannot,
		"":                                                "the configuration has changed since it was read",
	} {
		got, err := reorder(text, "p", []int{1, 0}, 2)
		if err != nil {
			got = err.Error()
		}
		fixture.Equal(t, text, got, want)
	}
}

func TestAnOrderIsWrittenOnlyWhereItCanHold(t *testing.T) {
	typed := flags{Sources: []string{"base", "team"}}
	scene.Check(t, []scene.Scene{
		{Name: "a list", Config: "sources: [base, team]"},
		{Name: "no configuration yet", Flags: typed},
		{Name: "typed sources beside a configuration", Config: "sources: [a, b]", Flags: typed},
		{Name: "a pattern", Config: "sources: ['lib/*']", Skills: "lib/x/a lib/y/b"},
		{Name: "an agent's own folders", Config: "agent: claude"},
		{Name: "the demo", Flags: flags{Demo: true}},
	}, func(out *golden.File, s scene.Scene) {
		setup := s.Load(t)[0].Setup
		change, err := WithOrder(setup, []int{1, 0})
		out.Add(change.Path, "is new:", change.IsNew, err)
		if err == nil {
			out.Add(keys(string(change.After)))
			if !change.IsNew {
				out.Add(SourceChanges(change))
			}
			_, err = WithOrder(setup, nil)
			out.Add("with every source off:", err)
		}
	})
}
