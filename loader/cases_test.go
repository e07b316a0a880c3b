package loader_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/backend"
	"github.com/skillscope/skillscope/loader/internal/agents/agenttest"
)

// Beside the usual output, a case may "find" names, "inspect" a file, or "rejudge" pdf under another agent.
func TestSnapshotsInFull(t *testing.T) {
	agenttest.SkipOnWindows(t, "it expects the commands of a POSIX shell")
	agenttest.Cases(t, "testdata/snapshot.cases", func(t *testing.T, c agenttest.Case) []string {
		var out agenttest.Output
		switch {
		case c.Has("parse"):
			for _, spec := range c.Words("parse") {
				agent, err := loader.ParseAgent(spec)
				out.Add(spec, struct {
					Agent, Caveat string
					Trust         loader.Trust
					Far, Refused  bool
				}{agent.String(), agent.Caveat, agent.Trust, agent.Far, err != nil})
			}
		case c.Has("find"):
			for _, query := range c.Words("find") {
				var leads []*loader.Copy
				for _, group := range c.Snapshot(t).Find(query) {
					leads = append(leads, group.Lead())
				}
				out.Add(query, leads)
			}
		case c.Has("inspect"):
			for _, file := range c.Words("inspect") {
				if found := c.Snapshot(t).Inspect(t.Context(), file); found != nil {
					out.Add(file, found.Outcome())
				}
			}
		case c.Has("rejudge"):
			snapshot := c.Snapshot(t)
			other, _ := loader.ParseAgent(c.Options["rejudge"])
			for _, again := range snapshot.Rejudge(t.Context(), snapshot.Group("pdf"), other).Copies {
				out.Add(again.Path, again.Outcome())
			}
		case c.Has("states"):
			for _, source := range c.Snapshot(t).Sources {
				out.Add("source", source)
				out.Add("patterns", source.Patterns())
			}
		default:
			return agenttest.Describe(t, c)
		}
		return out
	})
}

func TestAReloadFollowsALinkThatWasSwitched(t *testing.T) {
	before := agenttest.Machine{
		"/s": "-> /one", "/one/pdf/SKILL.md": agenttest.Skill("pdf", "One."), "/one/zip": "-> /x/a",
		"/two/pdf/SKILL.md": agenttest.Skill("pdf", "Two."), "/x/a/SKILL.md": agenttest.Skill("zip", "A."), "/x/b/SKILL.md": agenttest.Skill("zip", "B."),
	}
	agent, _ := loader.ParseAgent("deepagents-js")
	snapshot := loader.Load(t.Context(), loader.Library{Backend: before.Backend(""), Agent: agent, Sources: []loader.Source{{Path: "/s"}}})
	for want, after := range map[string]agenttest.Machine{
		"[Two.]":    before.With("/s", "-> /two"),
		"[One. B.]": before.With("/one/zip", "-> /x/b"),
		"[Own.]":    before.With("/one/SKILL.md", agenttest.Skill("own", "Own.")),
		"[One. A.]": before.With("/x/a/SKILL.md", agenttest.Skill("zip", "Not read again.")),
	} {
		var got []string
		for _, c := range snapshot.ReloadFrom(t.Context(), after.Backend(""), []loader.Change{{Child: "other"}}).Listed {
			got = append(got, c.Description)
		}
		if fmt.Sprint(got) != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestReplanEqualsALoadUnderTheNewPlan(t *testing.T) {
	const settings, plugin = "/home/.claude/settings.json", "/home/.claude/skills/k/"
	machine := agenttest.Machine{
		"/work/.claude/skills/pdf/SKILL.md":   agenttest.Skill("pdf", "Fills forms."),
		plugin + ".claude-plugin/plugin.json": `{"name":"k"}`, plugin + "skills/zip/SKILL.md": agenttest.Skill("zip", "Packs."),
	}
	snapshot := agenttest.Case{Machine: machine, Agent: "claude"}.Snapshot(t)
	for want, text := range map[string]string{
		"[k:zip]": `{"skillOverrides":{"pdf":"off"}}`, "[pdf]": `{"enabledPlugins":{"k@skills-dir":false}}`,
	} {
		plan := agenttest.Case{Machine: machine.With(settings, text), Agent: "claude"}.Library(t).Plan
		var got []string
		for _, c := range snapshot.Replan(t.Context(), plan, func(c *loader.Copy) bool { return c.Name == "pdf" }).Listed {
			got = append(got, c.Name)
		}
		if fmt.Sprint(got) != want {
			t.Errorf("with %s: %s", text, got)
		}
	}
}

func TestWithAddsEachPhraseOnce(t *testing.T) {
	snapshot := agenttest.Case{Machine: agenttest.Machine{}, Agent: "deepagents"}.Snapshot(t)
	more := snapshot.With(nil, "a")
	if got := more.With(nil, "a", "b").Unread; !slices.Equal(got, []string{"a", "b"}) || more.With(nil, "a") != more {
		t.Errorf("got %q", got)
	}
}

func TestAnAgentTakesOnlyItsOwnPlan(t *testing.T) {
	library := agenttest.Case{Machine: agenttest.Machine{"$SKILL_CHAR_BUDGET": "7"}, Agent: "copilot"}.Library(t)
	claude, _ := loader.ParseAgent("claude")
	for _, c := range []struct {
		agent loader.Agent
		want  int
	}{{library.Agent, 7}, {claude, 30_000}} {
		if got := loader.Load(t.Context(), loader.Library{Agent: c.agent.With(library.Plan)}).Budget.Limit; got != c.want {
			t.Errorf("%s has the budget %d", c.agent, got)
		}
	}
	if want := (loader.Package{Registry: "npm", Name: "@anthropic-ai/claude-code"}); claude.Package != want {
		t.Errorf("the package is %v", claude.Package)
	}
}

func TestAChangeOfAWholeSourceReadsAllOfIt(t *testing.T) {
	files := backend.NewMemory(map[string]string{"/s/pdf/SKILL.md": agenttest.Skill("pdf", "Old.")})
	snapshot := loader.Load(t.Context(), loader.Library{Backend: files, Sources: []loader.Source{{Path: "/s"}}})
	files.Write("/s/pdf/SKILL.md", agenttest.Skill("pdf", "New."))
	if got := snapshot.Reload(t.Context(), []loader.Change{{}}).Listed[0].Description; got != "New." {
		t.Errorf("got %q", got)
	}
}

func TestEachIteratorStopsWhenAsked(t *testing.T) {
	snapshot := agenttest.Case{
		Machine: agenttest.Machine{"/s/a/b/c/SKILL.md": "", "/s/d/SKILL.md": ""}, Agent: "codex", Options: map[string]string{"sources": "/s"},
	}.Snapshot(t)
	calls := 0
	snapshot.Diagnostics()(func(loader.Diagnostic) bool { calls++; return false })
	snapshot.Folders()(func(_ loader.Change, folder string) bool { calls++; return folder != "/s/a/b" })
	loader.NewNameFinder([]string{"a"}).In("a a")(func(int, string) bool { calls++; return false })
	if calls != 4 {
		t.Errorf("%d calls, and 1, 2 and 1 were due", calls)
	}
}
