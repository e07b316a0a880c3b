package agents_test

import (
	"cmp"
	"testing"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/internal/agents/agenttest"
)

// A case finds the listing in "text", as the option "role" wrote it, or points the agent's "args" at another model.
func TestListingsAndRedirectionsInFull(t *testing.T) {
	agenttest.Cases(t, "testdata/traits.cases", func(t *testing.T, c agenttest.Case) []string {
		agent, err := loader.ParseAgent(c.Agent)
		if err != nil {
			t.Fatal(err)
		}
		var out agenttest.Output
		switch text, to := c.Options["text"], (loader.Endpoint{Address: "ADDRESS", Key: "KEY"}); {
		case c.Has("args"):
			out.Add("arguments", agent.Redirection.Arguments(c.Words("args"), to))
		case c.Has("variables"):
			out.Add("variables", agent.Redirection.Variables(func(name string) string { return c.Machine["$"+name] }, to))
		default:
			start, end := agent.Layout.Find(cmp.Or(c.Options["role"], "system"), text)
			out.Add("listing", text[start:end])
			out.Add("entries", agent.Layout.Entries(text[start:end]))
		}
		return out
	})
}
