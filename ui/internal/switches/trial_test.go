package switches

import (
	"fmt"
	"strings"
	"testing"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/ui/internal/fixture"
	"github.com/skillscope/skillscope/ui/internal/fixture/golden"
	"github.com/skillscope/skillscope/ui/internal/fixture/scene"
	"github.com/skillscope/skillscope/ui/internal/project/config"
)

type (
	files = map[string]string
	flags = config.Options
)

const (
	claude, codex            = "agent: claude", "agent: codex"
	local, shared, usersOwn  = ".claude/settings.local.json", ".claude/settings.json", "~/.claude/settings.json"
	aIsOff, kitSkills, kitID = `{"skillOverrides": {"a": "off"}}`, "../shop/kit/skills/", "kit@shop"
	forUser                  = "---\nname: a\ndescription: Does a.\ndisable-model-invocation: true\n---\n"
)

// withKit adds an installed plugin to the files. Its skills go into kitSkills.
func withKit(isOn bool, more files) files {
	more["../shop/.claude-plugin/marketplace.json"] = `{"name": "shop", "owner": {"name": "Us"}, "plugins": [{"name": "kit", "source": "./kit"}]}`
	more["../shop/kit/.claude-plugin/plugin.json"] = `{"name": "kit"}`
	more[usersOwn] = fmt.Sprintf(`{"extraKnownMarketplaces": {"shop": {"source": {"source": "directory", "path": "$TOP/shop"}}}, "enabledPlugins": {"kit@shop": %v}}`, isOn)
	return more
}

// withDependant is withKit, and a second plugin that needs the first.
func withDependant() files {
	all := withKit(true, files{"../shop/top/.claude-plugin/plugin.json": `{"name": "top", "dependencies": ["kit"]}`, shared: `{"enabledPlugins": {"top@shop": true}}`})
	all["../shop/.claude-plugin/marketplace.json"] = `{"name": "shop", "owner": {"name": "Us"}, "plugins": [{"name": "kit", "source": "./kit"}, {"name": "top", "source": "./top"}]}`
	return all
}

// readWishes takes "STATE NAME" for each wish, and "in SCOPE" for the scope.
func readWishes(snapshot *loader.Snapshot, args []string) (wishes Wishes, scope string) {
	for _, arg := range args {
		switch state, name, _ := strings.Cut(arg, " "); {
		case state == "in":
			scope = name
		case name == kitID:
			wishes = wishes.With(ForPlugin(name, loader.State(state)))
		default:
			wishes = wishes.With(ForName(snapshot, snapshot.Group(name), loader.State(state)))
		}
	}
	return wishes, scope
}

func TestWhatATrialChanges(t *testing.T) {
	const a = ".claude/skills/a"
	off, on := []string{"off a"}, []string{"on a"}
	scene.Check(t, []scene.Scene{
		{Name: "off, beside a wish that is met", Config: claude, Skills: a + " .claude/skills/b", Args: []string{"off a", "on b"}},
		{Name: "git would commit the new file", Config: claude, Skills: a, Git: true, Args: off},
		{Name: "git ignores it", Config: claude, Skills: a, Git: true, Files: files{".gitignore": local}, Args: off},
		{Name: "it is not new", Config: claude, Skills: a, Git: true, Files: files{local: "{}"}, Args: off},
		{Name: "it is meant to be committed", Config: claude, Skills: a, Git: true, Args: []string{"off a", "in project"}},
		{Name: "the file is there, and empty", Config: claude, Skills: a, Files: files{local: ""}, Args: off},
		{Name: "on deletes a file that has nothing else", Config: claude, Skills: a, Files: files{local: aIsOff}, Args: on},
		{Name: "but empties a link", Config: claude, Skills: a, Files: files{"s.json": aIsOff}, Links: files{local: "../s.json"}, Args: on},
		{Name: "on overrules a lower scope", Config: claude, Skills: a, Files: files{usersOwn: aIsOff}, Args: on},
		{Name: "a higher scope keeps it off", Config: claude, Skills: a, Files: files{local: aIsOff}, Args: []string{"on a", "in user"}},
		{Name: "a higher scope keeps it on", Config: claude, Skills: a, Files: files{local: `{"skillOverrides": {"a": "on"}}`}, Args: []string{"off a", "in user"}},
		{Name: "it is off already", Config: claude, Skills: a, Files: files{usersOwn: aIsOff}, Args: off},
		{Name: "a named scope gets the setting all the same", Config: claude, Skills: a, Files: files{usersOwn: aIsOff}, Args: []string{"off a", "in project"}},
		{Name: "its frontmatter keeps it from the model", Config: claude, Files: files{a + "/SKILL.md": forUser}, Args: on},
		{Name: "off takes it from the user too", Config: claude, Files: files{a + "/SKILL.md": forUser}, Args: off},
		{Name: "name-only would hide nothing", Config: claude, Files: files{a + "/SKILL.md": forUser}, Args: []string{"name-only a"}},
		{Name: "a permission refuses it", Config: claude, Skills: a + " .claude/skills/b .claude/skills/c", Files: files{shared: `{"permissions": {"deny": ["Skill(a)", "Skill(b)", "Skill(c)"]}}`}, Args: []string{"on a", "off b"}},
		{Name: "the file is damaged", Config: claude, Skills: a, Files: files{local: `{"skillOverrides": {"b": 1}}`}, Args: off},
		{Name: "another file is damaged", Config: claude, Skills: a, Files: files{shared: "{"}, Args: off},
		{Name: "the file links out of the project", Config: claude, Skills: a, Files: files{"../s.json": "{}"}, Links: files{local: "$TOP/s.json"}, Args: off},
		{Name: "the user's file may link anywhere", Config: claude, Skills: a, Files: files{"../s.json": "{}"}, Links: files{usersOwn: "$TOP/s.json"}, Args: []string{"off a", "in user"}},
		{Name: "the sources are named", Config: claude + "\nsources: [lib]", Skills: "lib/a", Args: off},
		{Name: "a plugin goes off", Config: claude, Skills: kitSkills + "a " + kitSkills + "b", Files: withKit(true, files{}), Args: []string{"off kit@shop"}},
		{Name: "a plugin comes on, with a skill for the user", Config: claude, Skills: kitSkills + "b", Files: withKit(false, files{kitSkills + "a/SKILL.md": forUser}), Args: []string{"on kit@shop"}},
		{Name: "a plugin is on already", Config: claude, Files: withKit(true, files{kitSkills + "a/SKILL.md": forUser}), Args: []string{"on kit@shop"}},
		{Name: "Codex switches each copy by its path", Config: codex, Skills: ".agents/skills/a ~/.codex/skills/a", Args: off},
		{Name: "a linked TOML file is left empty", Config: codex, Skills: ".agents/skills/a", Links: files{"~/.codex/config.toml": "$TOP/work/c.toml"}, Args: on, Files: files{
			"c.toml": "[[skills.config]]\npath = \"$TOP/work/.agents/skills/a/SKILL.md\"\nenabled = false\n",
		}},
		{Name: "a bundled skill is switched by its name", Config: codex, Skills: "~/.codex/skills/.system/a", Args: off},
		{Name: "a pattern in the same file wins", Config: "agent: opencode", Skills: ".agents/skills/a", Args: []string{"on a", "in project"}, Files: files{
			"opencode.json": `{"permission": {"skill": {"a": "deny", "*": "deny"}}}`,
		}},
		{Name: "another plugin needs the one that goes off", Config: claude, Skills: kitSkills + "a ../shop/top/skills/b", Files: withDependant(), Args: []string{"off kit@shop"}},
		{Name: "a scope that the agent lacks", Config: codex, Skills: ".agents/skills/a", Args: []string{"off a", "in local"}},
		{Name: "a name that is a pattern to the agent", Config: "agent: opencode", Skills: ".agents/skills/ab", Files: files{".agents/skills/x/SKILL.md": fixture.Skill("a*", "Does it.")}, Args: []string{"off a*"}},
		{Name: "an agent with no switch", Config: "sources: [lib]", Skills: "lib/a", Args: off},
		{Name: "an agent whose settings are not known", Config: "agent: cursor", Skills: a, Args: off},
		{Name: "the demo", Flags: flags{Demo: true, Agent: "claude"}},
		{Name: "a commit", Skills: a, Git: true, Flags: flags{Root: "git:HEAD", Agent: "claude"}},
	}, func(out *golden.File, s scene.Scene) {
		one := s.Load(t)[0]
		wishes, scope := readWishes(one.Snapshot, s.Args)
		trial, err := Try(t.Context(), one.Setup, one.Snapshot, wishes, scope, nil)
		if err != nil {
			out.Add(err)
			return
		}
		out.Add("changed:", len(trial.Changed), "now:", states(trial.Snapshot), "obstacles:", trial.Obstacles, trial.CheckSideEffects(t.Context()))
		for i, change := range trial.Changes() {
			out.Add(change.Path, strings.Join(strings.Fields(string(change.After)), " "), struct{ IsNew, Deletes, WouldBeCommitted bool }{
				change.IsNew, change.Deletes, trial.Files[i].WouldBeCommitted,
			})
		}
	})
}

func states(snapshot *loader.Snapshot) (all []string) {
	for i := range snapshot.Copies {
		all = append(all, fmt.Sprint(snapshot.Copies[i].Name, " ", snapshot.Copies[i].State()))
	}
	return all
}

func TestATrialAfterAnotherIsLikeAFreshOne(t *testing.T) {
	one := scene.Scene{Config: claude, Skills: ".claude/skills/a .claude/skills/b"}.LayOut(t).Load(t)[0]
	var earlier *Trial
	for _, step := range [][2]string{
		{"off a", "a off, b on"}, {"name-only a,off b", "a name-only, b off"}, {"off b", "a on, b off"}, {"off a,in user", "a off, b on"}, {"on a", "a on, b on"},
	} {
		wishes, scope := readWishes(one.Snapshot, strings.Split(step[0], ","))
		trial, err := Try(t.Context(), one.Setup, one.Snapshot, wishes, scope, earlier)
		fixture.Must(t, err)
		fixture.Equal(t, step[0], strings.Join(states(trial.Snapshot), ", "), step[1])
		earlier = trial
	}
}

func TestSkillsThatCannotBeSwitched(t *testing.T) {
	one := scene.Scene{Config: claude, Skills: ".claude/skills/a .claude/skills/group/deep " + kitSkills + "b", Files: withKit(true, files{})}.LayOut(t).Load(t)[0]
	for _, c := range [][3]string{
		{"a", "off", "<nil>"},
		{"a", "asleep", "Claude Code has no state asleep; a skill is on or off"},
		{"deep", "off", "deep does not load, so there is nothing to switch"},
		{"kit:b", "off", "Claude Code switches only a whole plugin, and not one of its skills; set kit@shop"},
	} {
		fixture.Equal(t, c[0], fmt.Sprint(Refusal(one.Library.Plan.Switches, one.Snapshot, one.Snapshot.Group(c[0]), loader.State(c[1]))), c[2])
	}
}

func TestWishesAreGroupedByReasonStateAndKind(t *testing.T) {
	wish := func(name string, reason Reason, state loader.State, saving int) Wish {
		return Wish{Wish: loader.Wish{Name: name, State: state, IsPlugin: name == kitID}, Reason: reason, Saving: saving}
	}
	var got []string
	for _, group := range Grouped([]Wish{
		wish("small", NeverUsed, loader.StateOff, 1), wish("large", NeverUsed, loader.StateOff, 9), wish("short", NeverUsed, loader.StateNameOnly, 5),
		wish(kitID, NeverUsed, loader.StateOff, 3), wish("rival", Rival, loader.StateOff, 0), wish("mine", "", loader.StateOff, 0), wish("too", "", loader.StateOn, 0),
	}) {
		got = append(got, fmt.Sprint(group[0].Name, " ", len(group), " ", group.Saving()))
	}
	fixture.Equal(t, "each group's first name, size and saving", got, []string{"mine 2 0", "large 2 10", "short 1 5", "kit@shop 1 3", "rival 1 0"})
}
