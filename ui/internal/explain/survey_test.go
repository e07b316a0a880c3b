package explain

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/compare"
	"github.com/skillscope/skillscope/loader/match"
	"github.com/skillscope/skillscope/loader/matrix"
	"github.com/skillscope/skillscope/prompt/tokens"
	"github.com/skillscope/skillscope/ui/internal/fixture"
	"github.com/skillscope/skillscope/ui/internal/project"
	"github.com/skillscope/skillscope/ui/internal/project/config"
	"github.com/skillscope/skillscope/ui/internal/project/host"
)

func openIn(t *testing.T, top string, options config.Options) *project.Setup {
	t.Helper()
	opened, err := project.Open(project.Request{Options: options, Machine: host.New(fixture.Environment(top+"/work", top+"/home"))})
	fixture.Must(t, err)
	t.Cleanup(opened.Close)
	setup, err := opened.First(t.Context())
	fixture.Must(t, err)
	return setup
}

func openRivals(t *testing.T) (*project.Setup, *loader.Snapshot) {
	top := fixture.Dir(t, map[string]string{
		"work/base/a/SKILL.md":          fixture.Skill("a", "x"),
		"work/team/a/SKILL.md":          fixture.Skill("a", "y"),
		"work/team/a/docs/notes.md":     "One two three",
		"work/team/a/logo.png":          "\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR",
		"work/team/a/node_modules/x.js": "Not counted.",
	})
	setup := openIn(t, top, config.Options{Sources: []string{"base", "team"}})
	return setup, loader.Load(t.Context(), setup.Library)
}

func TestExplain(t *testing.T) {
	setup, snapshot := openRivals(t)
	loser := snapshot.Group("a").Copies[0]
	e, err := New(setup).Explain(t.Context(), snapshot, loser, match.NewIndex(snapshot), nil)
	fixture.Must(t, err)
	if len(e.Diffs) != 1 || e.Diffs[0].Copy != loser {
		t.Fatalf("%+v", e.Diffs)
	}
	differing := e.Diffs[0].Changes
	if len(differing) != 4 || !strings.Contains(differing[0].Lines, "+description: x") || differing[1].File != "docs/notes.md" ||
		differing[1].Kind != compare.FileRemoved {
		t.Errorf("%+v", differing)
	}
	if len(e.Fates) != 1 || e.Fates[0].Outcome != loader.Overridden {
		t.Errorf("%+v", e.Fates)
	}
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := New(setup).Explain(ended, snapshot, loser, match.NewIndex(snapshot), nil); !errors.Is(err, context.Canceled) {
		t.Errorf("after the context's end: %v", err)
	}
}

func TestOverviewCountsEachLevel(t *testing.T) {
	setup, snapshot := openRivals(t)
	for i, c := range snapshot.Group("a").Copies {
		overview, err := New(setup).Overview(t.Context(), snapshot, setup.Section(snapshot), match.NewIndex(snapshot), c,
			"Two words")
		fixture.Must(t, err)
		cost := overview.Cost
		wins := i == 1
		if (cost.Always > 0) != wins || cost.OnReading != 2 || cost.Supporting != 3*i || cost.Files != 2*i {
			t.Errorf("%s: %+v", c.Path, cost)
		}
	}
}

func TestFatesAgreeWithTheSurvey(t *testing.T) {
	const forUser = "---\nname: deploy\ndescription: Use to ship.\ndisable-model-invocation: true\n---\nGo.\n"
	top := fixture.Dir(t, map[string]string{
		"work/.git/HEAD":                      "",
		"work/.claude/skills/deploy/SKILL.md": forUser,
		"work/.claude/skills/brief/SKILL.md":  fixture.Skill("brief", "Use to brief."),
		"work/.claude/settings.json":          `{"skillOverrides": {"brief": "name-only"}}`,
	})
	setup := openIn(t, top, config.Options{Agent: "claude,opencode,codex,gemini"})
	surveyor, snapshot := New(setup), loader.Load(t.Context(), setup.Library)
	survey, err := surveyor.Agents(t.Context(), new(tokens.Counter), nil)
	fixture.Must(t, err)
	for name, want := range map[string]map[string]loader.Outcome{
		"deploy": {"claude": loader.Hidden, "opencode": loader.Listed, "codex": loader.NotFound},
		"brief":  {"claude": loader.NameOnly, "opencode": loader.Listed, "gemini": loader.NotFound},
	} {
		own := snapshot.Group(name).Copies[0]
		fates, err := surveyor.Fates(t.Context(), snapshot, own)
		fixture.Must(t, err)
		for _, fate := range fates {
			at := slices.IndexFunc(survey.Columns, func(c matrix.Column) bool { return c.Agent.Name == fate.Agent.Name })
			if cell := survey.Columns[at].SameFile(own).Outcome(); cell != fate.Outcome {
				t.Errorf("%s under %s: %s in the survey, and %s on its own", name, fate.Agent, cell, fate.Outcome)
			}
			if outcome, ok := want[fate.Agent.Name]; ok && outcome != fate.Outcome {
				t.Errorf("%s under %s: got %s, want %s", name, fate.Agent, fate.Outcome, outcome)
			}
		}
	}
}

func TestOtherAgentsFollowATrialOrder(t *testing.T) {
	top := fixture.Dir(t, map[string]string{"work/x/a/SKILL.md": fixture.Skill("a", "x"), "work/y/a/SKILL.md": fixture.Skill("a", "y")})
	setup := openIn(t, top, config.Options{Agent: "deepagents,gemini", Sources: []string{"x", "y"}})
	surveyor, snapshot := New(setup), loader.Load(t.Context(), setup.Library)
	for _, ordered := range []*loader.Snapshot{snapshot, snapshot.Reorder([]int{1, 0})} {
		fates, err := surveyor.Fates(t.Context(), ordered, ordered.Group("a").Winner)
		if err != nil || fates[1].Outcome != loader.Listed {
			t.Errorf("%+v, %v", fates, err)
		}
	}
}

func TestOfALargeLibraryOnlyTheNamesCopiesAreReadAgain(t *testing.T) {
	content := map[string]string{"work/x/a/SKILL.md": "\ufeff" + fixture.Skill("a", "x"), "work/y/a/SKILL.md": fixture.Skill("a", "y")}
	for i := range wholeUpTo {
		content[fmt.Sprint("work/x/s", i, "/SKILL.md")] = fixture.Skill(fmt.Sprint("s", i), "z")
	}
	setup := openIn(t, fixture.Dir(t, content), config.Options{Agent: "deepagents,claude", Sources: []string{"x", "y"}})
	snapshot := loader.Load(t.Context(), setup.Library)
	fates, err := New(setup).Fates(t.Context(), snapshot, snapshot.Group("a").Copies[0])
	if err != nil || fates[0].Outcome != loader.Rejected || fates[1].Outcome != loader.Overridden || !fates[1].LacksBudget {
		t.Errorf("%+v, %v", fates, err)
	}
}
