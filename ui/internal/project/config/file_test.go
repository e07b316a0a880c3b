package config_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/skillscope/skillscope/ui/internal/fixture"
	"github.com/skillscope/skillscope/ui/internal/fixture/golden"
	"github.com/skillscope/skillscope/ui/internal/fixture/scene"
	"github.com/skillscope/skillscope/ui/internal/project/config"
)

type (
	files = map[string]string
	flags = config.Options
)

const usersFile = "~/.config/skillscope/config.yaml"

func TestWhatAFileMayNotSay(t *testing.T) {
	const v = "version: 1\n"
	profiles := func(count int) string {
		text := v + "profiles:\n"
		for i := range count {
			text += fmt.Sprintf("  p%d:\n", i)
		}
		return text
	}
	s := scene.Scene{}.LayOut(t)
	for text, want := range map[string]string{
		"":                               `the file is empty; it needs at least "version: 1"`,
		"budget: 1":                      `line 1: add "version: 1"`,
		"version: 2":                     "line 1: this skillscope reads version 1, not 2",
		"- a":                            `line 1: the file needs "key: value" lines here`,
		v + "---\n":                      "",
		v + "---\nbudget: 1":             `line 2: a second document starts here, and would not be read; delete its "---"`,
		v + "budget: 0":                  "",
		v + "budget: -1":                 "line 2: budget needs a whole number here",
		v + "budget: many":               "line 2: budget needs a whole number here",
		v + "budget: 1\nbudget: 2":       `line 3: "budget" is set twice`,
		v + "context-window: 1":          "",
		v + "context-window: 0":          "line 2: context-window needs a whole number above 0 here",
		v + "agent: spec\nagents: codex": "line 3: write agent or agents, and not both",
		v + "theme:":                     "",
		v + "theme: auto":                "",
		v + "paths: both":                `line 2: paths must be real or virtual, not "both"`,
		v + "root: [a]":                  "line 2: root needs one value here",
		v + "mounts: {/a/: }":            "line 2: write a mount as /PREFIX/: LOCATION",
		v + "sources: lib":               "line 2: sources needs a list here",
		v + "sources: [{label: A}]":      "line 2: this source has no path",
		v + "sources: [{dir: a}]":        `line 2: unknown key "dir"; the keys are path, label`,
		v + "disable: [BOM]":             `line 2: there is no rule "BOM"; did you mean bom?`,
		v + "disable: [zzz]":             `line 2: there is no rule "zzz"; skillscope rules lists them`,
		v + "only-for: {'[': claude}":    "line 2: syntax error in pattern",
		v + "profiles: {'': {}}":         "line 2: there may be 1000 profiles, and each needs a name",
		v + "profiles: {a: b}":           `line 2: the profile a needs "key: value" lines here`,
		profiles(1000):                   "",
		profiles(1001):                   "line 1003: there may be 1000 profiles, and each needs a name",
	} {
		fixture.Write(t, s.Path("."), files{config.FileName: text})
		got := ""
		if _, err := config.Read(flags{}, s.Machine(), false); err != nil {
			got = strings.TrimPrefix(err.Error(), s.Path(config.FileName)+": ")
		}
		fixture.Equal(t, fmt.Sprintf("%.60q", text), got, want)
	}
}

func TestAFileMayHaveOneMegabyte(t *testing.T) {
	for extra, isRefused := range []bool{false, true} {
		s := scene.Scene{Files: files{config.FileName: "version: 1\n#" + strings.Repeat(" ", 1<<20-12+extra)}}.LayOut(t)
		_, err := config.Read(flags{}, s.Machine(), false)
		fixture.Equal(t, "refused", err != nil, isRefused)
	}
}

// Args may have "earlier", for the other side of a comparison, or "ignored", to leave the project's file unread.
func TestHowSettingsAreMerged(t *testing.T) {
	const (
		full = "sources: [A=lib, {label: B, path: more}]\nroot: app\nmounts: {m/: x}\npaths: real\nagents: [spec, spec, '', codex]\n" +
			"template: t.txt\nbudget: 1,000\ncontext-window: 2_000\ndisable: [bom]\nonly-for: {a*: codex}"
		profiles = "root: app\nmounts: {/m/: x}\ndisable: [bom]\nprofiles:\n  Own: {agents: [claude]}\n  own: {agent: spec, mounts: {}, disable: []}\n" +
			"  given: {agents: [claude], sources: [lib]}"
	)
	users := files{usersFile: "version: 1\nsources: [mine]\nagent: gemini\nbudget: 5\ntheme: dracula\ntemplate:"}
	scene.Check(t, []scene.Scene{
		{Name: "every key, over the user's file", Config: full, Files: users},
		{Name: "flags over every key", Config: full, Flags: flags{Sources: []string{"typed"}, Root: "r", Mounts: []string{"/n/=y"}, Agent: "claude,gemini", Disable: []string{"symlink"}}},
		{Name: "a typed root alone", Config: "sources: [lib]", Flags: flags{Root: "r"}},
		{Name: "only the user's file", Files: users},
		{Name: "the user's sources do not describe the project", Config: "budget: 1", Files: users},
		{Name: "the user's file is where the variable says", Files: files{"../x/skillscope/config.yaml": "version: 1\nbudget: 7"}, Variables: files{"XDG_CONFIG_HOME": "$TOP/x"}},
		{Name: "the demo takes no places", Config: "budget: 1", Files: users, Flags: flags{Demo: true}},
		{Name: "the project's file is ignored", Config: full, Args: []string{"ignored"}},
		{Name: "a named file is trusted", Config: "sources: [lib]", Flags: flags{Config: config.FileName}},
		{Name: "but not at another commit", Config: "sources: [lib]", Flags: flags{Config: config.FileName}, Args: []string{"earlier"}},
		{Name: "a named file is missing", Flags: flags{Config: "c.yaml"}},
		{Name: "and was missing at another commit", Flags: flags{Config: "c.yaml"}, Args: []string{"earlier"}},
		{Name: "agents with their own folders inherit no root", Config: profiles},
		{Name: "unless the top level has sources", Config: "sources: [lib]\n" + profiles},
		{Name: "the exact name wins, and an empty key is not inherited", Config: profiles, Flags: flags{Profile: "own"}},
		{Name: "a profile with sources, in other letters", Config: profiles, Flags: flags{Profile: "GIVEN"}},
		{Name: "an unknown profile is the first", Config: profiles, Flags: flags{Profile: "new"}},
		{Name: "but at another commit it is lacking", Config: profiles, Flags: flags{Profile: "new"}, Args: []string{"earlier"}},
		{Name: "the first is there at another commit", Config: profiles, Args: []string{"earlier"}},
		{Name: "the project's profiles hide the user's", Config: "profiles: {a: {}}", Files: files{usersFile: "version: 1\nprofiles: {b: {budget: 9}}"}},
		{Name: "a mount with no location", Flags: flags{Mounts: []string{"/m/"}}},
	}, func(out *golden.File, s scene.Scene) {
		machine, mode := s.Machine(), strings.Join(s.Args, "")
		machine.IsEarlier = mode == "earlier"
		read, err := config.Read(s.Flags, machine, mode == "ignored")
		if err != nil {
			out.Add(err)
			return
		}
		settings := read.Settings(s.Flags.Profile)
		settings.Typed, settings.Consulted, settings.Profiles = flags{}, nil, nil
		if settings.Root.Spec == "" {
			settings.Root = config.Location{}
		}
		out.Add(settings)
	})
}

func TestTheFirstPatternSaysWhoASkillIsFor(t *testing.T) {
	settings := config.Settings{OnlyFor: []config.Audience{{Pattern: "a*", Agents: []string{"Claude@2"}}, {Pattern: "*b", Agents: []string{"codex"}}}}
	for skill, want := range map[string][2]bool{"ab": {true, false}, "b": {false, true}, "c": {true, true}} {
		fixture.Equal(t, skill, [2]bool{settings.IsMeantFor(skill, "claude"), settings.IsMeantFor(skill, "codex")}, want)
	}
}

func TestWhichLocationsArePacked(t *testing.T) {
	dir := fixture.Dir(t, files{"folder.zip/x": ""})
	for spec, want := range map[string][2]bool{
		"a.ZIP": {true, true}, "a.skill": {true, true}, "a.tar": {false, false}, "folder.zip": {false, false}, "s3://b/a.zip": {false, true},
	} {
		l := config.Location{Spec: spec, Dir: dir}
		fixture.Equal(t, spec+" is an archive, and packed", [2]bool{l.IsArchive(), l.IsPacked()}, want)
	}
}
