package fix_test

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"testing"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/fix"
	"github.com/skillscope/skillscope/loader/internal/agents/agenttest"
	"github.com/skillscope/skillscope/loader/rules"
)

// The option "judge" names a second agent that must not fare worse. "doubt" and "refuse" name a path that the set-up
// objects to, and "stale" one that changes after the load.
func TestRepairsInFull(t *testing.T) {
	agenttest.Cases(t, "testdata/fix.cases", func(t *testing.T, c agenttest.Case) []string {
		objects := func(option string) func(loader.Diagnostic) error {
			return func(d loader.Diagnostic) error {
				if d.Copy.Path == c.Options[option] {
					return errors.New(option)
				}
				return nil
			}
		}
		setup := fix.Setup{
			Snapshot: c.Snapshot(t), Doubt: objects("doubt"), Refuse: objects("refuse"),
			Wanted: func(d loader.Diagnostic) bool { return string(d.Rule) != c.Options["unwanted"] },
		}
		if c.Has("stale") {
			c.Machine[c.Options["stale"]] += "More."
		}
		repairs, err := fix.Plan(t.Context(), []fix.Setup{setup}, func() []fix.Setup {
			other := agenttest.Case{Machine: c.Machine, Options: c.Options, Agent: cmp.Or(c.Options["judge"], c.Agent)}
			return []fix.Setup{{Name: other.Agent, Snapshot: other.Snapshot(t)}}
		})
		var out agenttest.Output
		out.Add("error", err)
		for _, r := range repairs {
			var mended []rules.Rule
			for _, f := range r.Mended {
				mended = append(mended, f.Rule)
			}
			if !bytes.Equal(r.Before, r.After) || mended != nil {
				out.Add(fmt.Sprint(r.Copy.Path, " ", mended, " ", r.Result.Outcome()), r.NewName+string(r.After))
			}
			for _, s := range r.Suggestions {
				out.Add(fmt.Sprint("only suggested: ", s.Rule, ":", s.Line), s.Doubt)
			}
			out.Add("refused", r.Refusal)
		}
		return out
	})
}
