package inventory_test

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/skillscope/skillscope/loader/internal/agents/agenttest"
	"github.com/skillscope/skillscope/loader/inventory"
)

// A case reads the skill at /s/pdf, or the plugin in the folder that the option "plugin" names.
func TestReportsInFull(t *testing.T) {
	agenttest.Cases(t, "testdata/inventory.cases", func(t *testing.T, c agenttest.Case) []string {
		files, out := c.Backend(""), agenttest.Output{}
		var report inventory.Report
		switch {
		case c.Has("find"):
			out.Add("plugins", inventory.PluginsIn(t.Context(), files, c.Options["find"]))
		case c.Has("offered"):
			out.Add("offered as", inventory.OfferedAs(t.Context(), files, "/p", c.Options["offered"]))
		case c.Has("limit"):
			enters := func(file inventory.File) bool { return file.Name != "closed" }
			found, more := inventory.Files(t.Context(), files, cmp.Or(c.Options["of"], "/s/pdf/SKILL.md"), c.Number("limit"), enters)
			out.Add("files", found)
			out.Add("more", more)
		case c.Has("plugin"):
			plugin := inventory.Plugin{Path: c.Options["plugin"], IsSource: c.Has("source")}
			report = plugin.Report(t.Context(), files, func(name string) bool { return name == "/p/skills" })
			out.Add("unasked", slices.Sorted(maps.Keys(plugin.Unasked(t.Context(), files))))
		default:
			report = inventory.Of(t.Context(), files, "/s/pdf/SKILL.md")
			out.Add("programs", inventory.Programs(c.Machine["/s/pdf/SKILL.md"]))
		}
		for _, f := range report.Facts {
			out.Add(fmt.Sprintf("%s:%d %s", f.File, f.Line, f.Kind), strings.TrimSpace(f.Value+" "+f.Detail))
		}
		for _, phrase := range report.Unread {
			out.Add("unread", phrase)
		}
		if c.Has("totals") {
			totals := inventory.Totals([]inventory.Report{report, report, {}})
			out.Add("totals", slices.DeleteFunc(totals, func(total inventory.Total) bool { return total == inventory.Total{Kind: total.Kind} }))
			out.Add("files", report.Files)
		}
		return out
	})
}

func TestThePartOfAFile(t *testing.T) {
	for name, want := range map[string]string{
		"a.py": "code code false", "tests/a.py": "tests tests false", "examples/a.py": "code tests false", "x/test_a.py": "tests tests false",
		"evals-b/c/a.c": "tests tests false", "a.test.js": "tests tests false", "latest/contest.py": "code code false",
		"LICENSE":  "code code true",
		"Makefile": "code code false", "license.py": "code code false", "a.md": "instructions instructions true",
		"docs/a.md": "instructions documentation true", "agents/readme.md": "instructions instructions true",
		"commands/install.md": "instructions instructions true",
	} {
		got := fmt.Sprintf("%s %s %t", inventory.PartOf(name, inventory.OfSkill), inventory.PartOf(name, inventory.OfPlugin), inventory.IsForReading(name))
		if got != want {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
	}
}
