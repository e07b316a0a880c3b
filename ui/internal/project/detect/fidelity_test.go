package detect

import (
	"strings"
	"testing"

	"github.com/skillscope/skillscope/loader"
)

func TestOnlyAWholeMatchIsCalledExact(t *testing.T) {
	release := func(spec string) loader.Agent {
		agent, _ := loader.ParseAgent(spec)
		return agent
	}
	known, install := release("deepagents"), loader.Install{Dir: "/env", Version: "0.7.32"}
	for short, f := range map[string]Fidelity{
		"exact":                          {Agent: known, Install: install, HasWording: true},
		"sources guessed":                {Agent: known, Install: install, HasWording: true, IsGuessed: true},
		"section only":                   {Agent: known, Install: install, HasWording: true, IsSectionOnly: true},
		"release unsure":                 {Agent: known, Install: loader.Install{Dir: "/env", Doubt: "two"}, HasWording: true},
		"built-in wording":               {Agent: known},
		"catalogue exact · own template": {Agent: known, Template: "own.txt"},
		"unverified":                     {Agent: release("deepagents@9.0.0"), Install: install, HasWording: true},
		"modelled, not verified":         {Agent: release("cursor")},
	} {
		isExact := short == "exact"
		if f.Short() != short || f.IsExact() != isExact || strings.HasPrefix(f.Long(), "exact") != isExact {
			t.Errorf("want %q, got %q: %s", short, f.Short(), f.Long())
		}
	}
}
