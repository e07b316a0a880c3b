package evals

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/backend"
	"github.com/skillscope/skillscope/ui/internal/fixture"
)

func load(t *testing.T, files map[string]string) *loader.Snapshot {
	agent, err := loader.ParseAgent("claude")
	fixture.Must(t, err)
	for _, name := range []string{"a", "b", "c"} {
		files["/l/"+name+"/SKILL.md"] = fixture.Skill(name, "Does "+name+".")
	}
	return loader.Load(t.Context(), loader.Library{Agent: agent, Backend: backend.NewMemory(files), Sources: []loader.Source{{Path: "/l"}}})
}

func TestATestPassesByAMajorityOfItsRuns(t *testing.T) {
	snapshot := load(t, map[string]string{})
	for _, c := range []struct {
		choices string
		should  bool
		want    string
	}{
		{"aab", true, "passed 2 [b]"}, {"abb", true, "failed 1 [b]"}, {"ab", true, "failed 1 [b]"}, {"ab", false, "passed 1 [b]"}, {"aa", false, "failed 2 []"}, {"bc", false, "passed 0 [b c]"},
	} {
		test, calls := &Test{ShouldTrigger: c.should, Outcome: NotRun}, 0
		suites := []*Suite{{Skill: snapshot.Group("a").Winner, Tests: []*Test{test}}}
		runner := Runner{Runs: len(c.choices), Workers: 1, Judge: func(context.Context, string) ([]*loader.Copy, error) {
			fixture.Equal(t, "tests with no outcome yet", Count(suites, NotRun), 1)
			calls++
			return []*loader.Copy{snapshot.Group(c.choices[calls-1 : calls]).Winner}, nil
		}}
		fixture.Must(t, runner.Run(t.Context(), suites))
		fixture.Equal(t, fmt.Sprint(c.choices, " ", c.should), fmt.Sprint(test.Outcome, " ", test.Triggered, " ", test.TakenBy), c.want)
	}
}

func TestSuitesAreReadUpToTheLimit(t *testing.T) {
	const queries = `[{"query": "Do it", "should_trigger": true}]`
	whole := queries + strings.Repeat(" ", maxFileBytes-len(queries))
	snapshot := load(t, map[string]string{
		"/l/a/evals/eval_queries.json": whole, "/l/b/evals/eval_queries.json": whole + " ",
		"/l/hidden/SKILL.md": fixture.Skill("hidden", "x\ndisable-model-invocation: true"), "/l/ignored/skill.md.txt": fixture.Skill("ignored", "x"),
	})
	suites, untested := All(t.Context(), snapshot, func(count int, work func(int)) {
		for i := range count {
			work(i)
		}
	})
	got := []string{fmt.Sprint(untested, " untested")}
	for _, suite := range suites {
		got = append(got, fmt.Sprint(suite.Skill.Name, " ", len(suite.Tests), " ", len(suite.Damage)))
	}
	fixture.Equal(t, "tests and damage", got, []string{"1 untested", "a 1 0", "b 0 1"})
}
