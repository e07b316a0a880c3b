package loader_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/internal/agents/agenttest"
)

// Beside the usual output, a case may "find" names, "inspect" a file, or "rejudge" pdf under another agent.
func TestSnapshotsInFull(t *testing.T) {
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
