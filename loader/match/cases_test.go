package match_test

import (
	"fmt"
	"testing"

	"github.com/skillscope/skillscope/loader/internal/agents/agenttest"
	"github.com/skillscope/skillscope/loader/match"
)

func TestRankingAndRivalsInFull(t *testing.T) {
	agenttest.Cases(t, "testdata/match.cases", func(t *testing.T, c agenttest.Case) []string {
		var out agenttest.Output
		if c.Has("evals") {
			evals, damage := match.ParseEvals([]byte(c.Options["evals"]))
			out.Add("tests", evals)
			out.Add("damage", damage)
			return out
		}
		snapshot := c.Snapshot(t)
		index := match.NewIndex(snapshot)
		switch request := c.Options["ask"]; {
		case c.Has("ask"):
			matches := index.Rank(request, 3)
			out.Add("matches", matches)
			out.Add("margin", match.Margin(matches))
			out.Add("choice", index.Choice(request))
		case c.Has("rivals"):
			out.Add("rivals", index.RivalsOf(snapshot.Group(c.Options["rivals"]).Lead()))
		default:
			pairs := match.NewLibraryIndex(snapshot).Pairs(t.Context())
			out.Add(fmt.Sprint(len(pairs), " pairs"), pairs)
			out.Add("groups", match.Groups(pairs))
		}
		return out
	})
}
