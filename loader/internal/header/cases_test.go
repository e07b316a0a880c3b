package header_test

import (
	"strings"
	"testing"

	"github.com/skillscope/skillscope/loader/internal/agents/agenttest"
	"github.com/skillscope/skillscope/loader/internal/header"
)

// The option "agents" names the dialects here. Each case has a header in "yaml" to parse, or in "mend" to correct.
func TestEachDialectInFull(t *testing.T) {
	dialects := map[string]header.Dialect{
		"pyyaml": header.PyYAML(), "yaml": header.NodeYAML(), "js-yaml": header.JSYAML(),
		"strict": header.StrictYAML(), "standard": header.Standard(),
	}
	agenttest.Cases(t, "testdata/header.cases", func(_ *testing.T, c agenttest.Case) []string {
		dialect, out := dialects[c.Agent], agenttest.Output{}
		switch {
		case c.Has("mend"):
			mended, mistakes := dialect.Mend(c.Options["mend"])
			if mistakes != nil {
				out.Add("mended", mended)
			}
			for _, mistake := range mistakes {
				out.Add("mistake", mistake)
			}
		case c.Has("lines"):
			out.Add("by lines", (&header.Printer{}).Print(header.ByLines(c.Options["lines"])))
		case c.Has("scalars"):
			for text := range strings.SplitSeq(c.Options["scalars"], "; ") {
				out = append(out, agenttest.Print(text)+" = "+describe(dialect, "a: "+text))
			}
		default:
			out = append(out, describe(dialect, c.Options["yaml"]))
		}
		return out
	})
}

func describe(dialect header.Dialect, text string) string {
	value, failure := dialect.Parse(text)
	if failure != nil {
		return agenttest.Print(failure)
	}
	if a := value.Get("a"); a != nil && len(value.Fields) == 1 {
		value = a
	}
	printed := (&header.Printer{Language: dialect.Language}).Print(value)
	if value.Kind == header.Map {
		printed = (&header.Printer{}).Print(value) // JavaScript prints every mapping alike
	}
	return value.Kind.String() + " " + agenttest.Print(printed)
}

func TestQuotesPair(t *testing.T) {
	for text, want := range map[string]bool{
		`say "a" and "b"`: true, `it's 'a'`: true, `none`: true,
		`"a`: false, `a"b"`: false, `" a"`: false, `",a"`: false, `"a "`: false, `"a"b`: false, `""`: false,
	} {
		if got := header.QuotesPair(text, '"') && header.QuotesPair(text, '\''); got != want {
			t.Errorf("%s: got %t", text, got)
		}
	}
}
