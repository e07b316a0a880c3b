package tokens_test

import (
	"fmt"
	"path"
	"strings"
	"testing"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/backend"
	"github.com/skillscope/skillscope/prompt"
	"github.com/skillscope/skillscope/prompt/tokens"
)

func TestBreakdownAndAdviceInFull(t *testing.T) {
	long := strings.Repeat("word ", 40)
	for _, c := range []struct {
		agent  string
		skills map[string]string
		want   string
	}{
		{
			"deepagents", map[string]string{"a/x": long[:199] + "s", "b/y": "Signs."},
			"239 [{A 61} {B 22} {(fixed text) 156}] [{x 61} {y 22}] [{descriptions 39} {paths 16} {names and layout 28} {fixed text 156}] [{switch off A, with 1 skill 69}]",
		},
		{
			"deepagents", map[string]string{"a/x": long + "more words", "a/y": "Signs.", "a/z": "Cuts."},
			"263 [{A 107} {B 0} {(fixed text) 156}] [{x 63} {y 22} {z 22}] [{descriptions 41} {paths 24} {names and layout 42} {fixed text 156}] [{cut the description of x to 200 characters 2}]",
		},
		{
			"deepagents", map[string]string{"a/x": "Signs long contracts.", "b/y": "Signs long contracts."},
			"204 [{A 24} {B 24} {(fixed text) 156}] [{x 24} {y 24}] [{descriptions 4} {paths 16} {names and layout 28} {fixed text 156}] [{switch off A, with 1 skill 32}]",
		},
		{
			"spec", map[string]string{"a/x": long + "<more>", "b/y": long + "more", "b/z": long + "and more"},
			"243 [{A 80} {B 153} {(fixed text) 10}] [{x 80} {z 77} {y 76}] [{descriptions 126} {paths 21} {names and layout 86} {fixed text 10}] [{switch off B, with 2 skills 153} {cut the 2 longest descriptions to 200 characters 3}]",
		},
		{
			"claude", map[string]string{"a/x": long + "more", "b/y": "Signs."},
			"1584 [{A 45} {B 5} {(bundled) 1527} {(fixed text) 7}] [{x 45} {y 5}] [{descriptions 40} {names and layout 10} {bundled skills 1527} {fixed text 7}] []",
		},
		{
			"codex", map[string]string{"a/x": long + "more"},
			"124 [{A 14} {B 0} {(bundled) 74} {(fixed text) 36}] [{x 14}] [{names and layout 14} {bundled skills 74} {fixed text 36}] []",
		},
		{
			"copilot", map[string]string{"a/x": long + "more", "a/y": long + strings.Repeat("&", 800), "a/z": strings.Repeat("'", 1000) + "z", "a/zz": "z" + strings.Repeat("'", 1000), "a/zzz": "Cuts."},
			"3799 [{A 3777} {B 0} {(bundled) 12} {(fixed text) 10}] [{z 2030} {zz 2029} {y 1669} {x 69} {zzz 30}] [{descriptions 732} {names and layout 3045} {bundled skills 12} {fixed text 10}] []",
		},
	} {
		files := &backend.Memory{}
		for dir, description := range c.skills {
			files.Write("/"+dir+"/SKILL.md", fmt.Sprintf("---\nname: %s\ndescription: %q\n---\n", path.Base(dir), description))
		}
		agent, _ := loader.ParseAgent(c.agent)
		snapshot := loader.Load(t.Context(), loader.Library{Backend: files, Agent: agent, Sources: []loader.Source{{Path: "/a"}, {Path: "/b"}}})
		render := func(s *loader.Snapshot) prompt.Section { return prompt.Render(s, prompt.Wording{}) }
		var counter tokens.Counter
		cost, err := counter.Breakdown(t.Context(), snapshot, render(snapshot))
		if err != nil {
			t.Fatal(err)
		}
		advice, err := counter.Advise(t.Context(), snapshot, cost, render(snapshot), render)
		// None of these sources is a plugin's.
		got := strings.ReplaceAll(fmt.Sprint(cost.Total, cost.Sources, cost.Largest, advice.Parts, advice.Savings), " <nil>", "")
		if got != c.want || err != nil {
			t.Errorf("%s: %v\n got %s\nwant %s", c.agent, err, got, c.want)
		}
	}
}
