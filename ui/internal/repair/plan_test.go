package repair

import (
	"fmt"
	"slices"
	"strings"
	"testing"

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
	sound = "---\nname: a\ndescription: Does a.\n---\n"
	// marked starts with a byte order mark, for which deepagents and Codex drop it.
	marked = "\ufeff" + sound
)

// describePlan selects the copies and the gaps whose paths end in one of the scene's Args. With no Args it plans for all.
func describePlan(t *testing.T) func(*golden.File, scene.Scene) {
	return func(out *golden.File, s scene.Scene) {
		all := s.Load(t)
		sharing := project.Compare(t.Context(), all)
		var only *Selection
		if s.Args != nil {
			only = selectPaths(s.Args, all, sharing)
		}
		plan, err := New(t.Context(), all, sharing, only)
		fixture.Must(t, err)
		for _, file := range plan.Files {
			if file.Refusal != nil {
				out.Add("refused:", file.Name(), file.Refusal)
			}
		}
		for _, change := range plan.Changes() {
			if slices.Equal(change.Before, change.After) {
				change.Before, change.After = nil, nil
			}
			out.Add("change:", change)
		}
		if plan.Move != nil {
			out.Add("risks:", plan.Move.Risks)
		}
		for _, left := range plan.Left() {
			out.Add("left:", left.Rule, left.Path, "since", left.Doubt)
		}
	}
}

func selectPaths(ends []string, all []project.Loaded, sharing []*project.Sharing) *Selection {
	only := &Selection{}
	isWanted := func(path string) bool {
		return slices.ContainsFunc(ends, func(end string) bool { return strings.HasSuffix(path, end) })
	}
	for _, profile := range sharing {
		for _, gap := range profile.Gaps {
			if isWanted(gap.Path) {
				only.Select(profile.Setup(), nil, &gap.Finding)
			}
		}
	}
	if only.gaps != nil {
		return only
	}
	for i, c := range all[0].Snapshot.Copies {
		if isWanted(c.Path) {
			only.Select(all[0].Setup, &all[0].Snapshot.Copies[i], nil)
		}
	}
	return only
}

func TestWhichFilesMayBeWritten(t *testing.T) {
	const lib, outside, personal = "sources: [lib]", "../other/a/SKILL.md", "~/.codex/skills/a/SKILL.md"
	codex := flags{Agent: "codex"}
	scene.Check(t, []scene.Scene{
		{Name: "the project's own, but not a parked one", Config: lib, Files: files{"lib/a/SKILL.md": marked, "lib/a.bak/SKILL.md": marked}},
		{Name: "a parked one that is selected alone", Config: lib, Files: files{"lib/a.bak/SKILL.md": marked}, Args: []string{"a.bak/SKILL.md"}},
		{Name: "and among others", Config: lib, Files: files{"lib/a/SKILL.md": marked, "lib/a.bak/SKILL.md": marked}, Args: []string{"SKILL.md"}},
		{Name: "its rule is off", Config: lib + "\ndisable: [bom]", Files: files{"lib/a/SKILL.md": marked}},
		{Name: "outside the project", Config: "sources: [../other]", Files: files{outside: marked}},
		{Name: "and selected", Config: "sources: [../other]", Files: files{outside: marked}, Args: []string{"SKILL.md"}},
		{Name: "and typed as a source", Flags: flags{Sources: []string{"../other"}}, Files: files{outside: marked}},
		{Name: "and typed as the root", Flags: flags{Root: "../other"}, Files: files{outside: marked}},
		{Name: "and typed as a mount", Flags: flags{Mounts: []string{"/m/=../other"}}, Files: files{outside: marked}},
		{Name: "a link leads out of a typed source", Flags: flags{Sources: []string{"lib"}}, Files: files{outside: marked}, Links: files{"lib/a": "$TOP/other/a"}},
		{Name: "a link leads elsewhere in the project", Config: lib, Files: files{"docs/a/SKILL.md": marked}, Links: files{"lib/a": "../docs/a"}},
		{Name: "the configuration lies above the working folder", Config: lib, Dir: "web", Files: files{"lib/a/SKILL.md": marked}},
		{Name: "in a commit", Flags: flags{Root: "git:HEAD"}, Git: true, Files: files{"lib/a/SKILL.md": marked}},
		{Name: "in a dependency", Config: "sources: [node_modules/x, site-packages/y]", Files: files{"node_modules/x/a/SKILL.md": marked, "site-packages/y/a/SKILL.md": marked}},
		{Name: "one that the agent brings", Flags: flags{Sources: []string{"../home/.codex/skills/.system"}}, Files: files{"~/.codex/skills/.system/a/SKILL.md": marked}},
		{Name: "the project's own plugin", Config: "agent: codex", Files: files{".codex-plugin/plugin.json": `{"name": "kit"}`, "skills/a/SKILL.md": marked}},
		{Name: "an installed plugin", Config: "agent: gemini", Args: []string{"SKILL.md"}, Files: files{
			"~/.gemini/extensions/kit/gemini-extension.json": `{"name": "kit", "version": "1"}`, "~/.gemini/extensions/kit/skills/a/SKILL.md": marked,
		}},
		{Name: "a personal one, from home", Flags: codex, Dir: "~", Files: files{personal: marked}},
		{Name: "a personal one, from its own folder", Flags: codex, Dir: "~/.codex", Files: files{personal: marked}},
		{Name: "a visible folder at home, from home", Dir: "~", Files: files{"~/skills/a/SKILL.md": marked}},
		{Name: "a home that is a repository", Dir: "~/web", Files: files{"~/.git/HEAD": "", "~/lib/a/SKILL.md": marked, "~/web/.skillscope.yaml": "version: 1\nsources: [../lib]"}},
		{Name: "a worktree and a submodule below the project", Config: "sources: [tree, sub]", Files: files{
			"tree/.git": "gitdir: ../.git/worktrees/tree", "tree/a/SKILL.md": marked, "sub/.git": "gitdir: ../.git/modules/sub", "sub/a/SKILL.md": marked,
		}},
		{Name: "the project is itself a worktree", Config: lib, Files: files{".git": "gitdir: ../main/.git/worktrees/work", "lib/a/SKILL.md": marked}},
	}, describePlan(t))
}

func TestRenamesKeepReferencesWhole(t *testing.T) {
	const lib, small = "sources: [lib]", "lib/a/skill.md"
	scene.Check(t, []scene.Scene{
		{Name: "nothing that counts refers to it", Config: lib, Files: files{
			small: sound + "This is skill.md.", "main.go": "lib/a/skill.md", "node_modules/x.md": "lib/a/skill.md", ".git/x.md": "lib/a/skill.md", "docs/x.md": "b/skill.md",
		}},
		{Name: "by its path, from beside it, and by a link", Config: lib, Files: files{small: sound, "README.md": "See (x/a/skill.md).", "lib/a/notes.txt": "skill.md"}, Links: files{"docs/a.md": "../" + small}},
		{Name: "five of six are named", Config: lib, Files: files{small: sound, "1.md": small, "2.md": small, "3.md": small, "4.md": small, "5.md": small, "6.md": small}},
		{Name: "in a source outside the project", Flags: flags{Sources: []string{"../other"}}, Files: files{"../other/a/skill.md": sound, "../other/index.md": "a/skill.md"}},
		{Name: "the home is not searched", Dir: "~", Flags: flags{Sources: []string{"lib"}}, Files: files{"~/" + small: sound, "~/x.md": small}},
		{Name: "a repair of the text breaks no reference", Config: lib, Files: files{"lib/a/SKILL.md": marked, "README.md": "lib/a/SKILL.md"}, Links: files{"lib/a/README.md": "SKILL.md"}},
	}, describePlan(t))
}

func TestMovesAreMadeOnlyOneAtATime(t *testing.T) {
	const claude, loose, deep = "agent: claude", ".claude/skills/a.md", ".claude/skills/group/a/SKILL.md"
	one := []string{"a.md"}
	scene.Check(t, []scene.Scene{
		{Name: "a loose file is suggested", Config: claude, Files: files{loose: sound}},
		{Name: "and moved once it is selected", Config: claude, Files: files{loose: sound + "I am a.md, and b.txt is not here."}, Args: one},
		{Name: "but not among others", Config: claude, Files: files{loose: sound, deep: sound}, Args: []string{".md"}},
		{Name: "its rule is off", Config: claude + "\ndisable: [loose-file]", Files: files{loose: sound}},
		{Name: "two agents suggest it once", Config: "agents: [claude, copilot]", Files: files{loose: sound}},
		{Name: "it has a relative link", Config: claude, Files: files{loose: sound + "[x](guide)"}, Args: one},
		{Name: "it names a neighbour", Config: claude, Files: files{loose: sound + "Read b.txt.", ".claude/skills/b.txt": ""}, Args: one},
		{Name: "something refers to it, and it has a namesake", Config: claude, Skills: "~/.claude/skills/a", Files: files{loose: sound, "CLAUDE.md": loose}, Args: one},
		{Name: "its place is taken", Config: claude, Skills: ".claude/skills/a", Files: files{loose: sound}, Args: one},
		{Name: "it is personal", Config: claude, Files: files{"~/" + loose: sound}, Args: one},
		{Name: "git ignores it only where it is", Config: claude, Git: true, Files: files{loose: sound, ".gitignore": loose}, Args: one},
		{Name: "git ignores both places", Config: claude, Git: true, Files: files{loose: sound, ".gitignore": ".claude"}, Args: one},
		{Name: "a deep skill is suggested", Config: claude, Files: files{deep: sound}},
		{Name: "and linked once it is selected", Config: claude, Files: files{deep: sound, "README.md": deep}, Args: []string{"SKILL.md"}},
		{Name: "an agent that is given sources gets no such suggestion", Config: claude + "\nsources: [lib]", Skills: "lib/b lib/group/c", Files: files{"lib/a.md": sound}},
		{Name: "unless it is selected", Config: claude + "\nsources: [lib]", Skills: "lib/b lib/group/a", Args: []string{"a/SKILL.md"}},
	}, describePlan(t))
}

func TestLinksAreMadeOnlyForRecordedAgents(t *testing.T) {
	const both, skills = "agents: [claude, codex]", ".claude/skills/a .codex/skills/b"
	scene.Check(t, []scene.Scene{
		{Name: "recorded", Config: both, Skills: skills},
		{Name: "the rule is off", Config: both + "\ndisable: [not-shared]", Skills: skills},
		{Name: "guessed", Skills: skills},
		{Name: "guessed, and one is selected", Skills: skills, Args: []string{"a/SKILL.md"}},
		{Name: "guessed, and two are selected", Skills: skills, Args: []string{"SKILL.md"}},
		{Name: "two profiles need one link", Config: "profiles:\n  one: {agents: [claude, codex]}\n  two: {agents: [claude, gemini]}", Skills: ".claude/skills/a"},
		{Name: "the file is mended for the agent that lacks it", Config: both, Files: files{".claude/skills/a/SKILL.md": marked}},
	}, describePlan(t))
}

func TestAFileWithALinkBesideItIsNotRenamed(t *testing.T) {
	s := scene.Scene{Files: files{"a.md": "", "b.md": ""}, Links: files{"link.md": "a.md"}}.LayOut(t)
	const refusal = "link.md is a link, which a new name could break; rename the file yourself"
	for name, want := range map[string]string{"a.md": refusal, "link.md": refusal, "b.md": "<nil>"} {
		fixture.Equal(t, name, fmt.Sprint(refuseToRename(s.Path(name))), want)
	}
}

func TestASetupIsNamedByItsProfileOnlyAmongSeveral(t *testing.T) {
	for profiles, want := range map[string]string{"{one: {}}": "spec 0.1.1", "{one: {}, two: {}}": "spec 0.1.1, in the profile one,"} {
		s := scene.Scene{Config: "agent: spec@0.1.1\nprofiles: " + profiles}.LayOut(t)
		fixture.Equal(t, profiles, title(s.Load(t)[0].Setup), want)
	}
}
