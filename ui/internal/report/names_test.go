package report

import (
	"slices"
	"strings"
	"testing"
)

func TestAColumnOfNamesLinesUp(t *testing.T) {
	const long = "cloud-infrastructure-operations:diagnose-slow-functions"
	absurd := strings.Repeat("x", 100)
	for name, c := range map[string]struct {
		room        int
		names, want []string
	}{
		"in a pipe, names are whole": {0, []string{"pdf", long}, []string{"pdf" + strings.Repeat(" ", 52), long}},
		"a wide terminal has room":   {95, []string{long}, []string{long}},
		"the plugin's name gives way": {
			76, []string{"pdf", long}, []string{"pdf" + strings.Repeat(" ", 33), "cloud-infra…:diagnose-slow-functions"},
		},
		"a narrow terminal keeps some": {45, []string{long}, []string{"cloud-i…:diagnose-slow-functions"}},
		"one absurd name":              {0, []string{"pdf", absurd}, []string{"pdf" + strings.Repeat(" ", 77), absurd}},
		"wide characters":              {0, []string{"翻译文档", "pdf"}, []string{"翻译文档", "pdf     "}},
		"the heading is the widest":    {80, []string{"a"}, []string{"a   "}},
	} {
		column := Writer{Room: c.room}.NameColumn("NAME", c.names, 40)
		var got []string
		for _, name := range c.names {
			got = append(got, column.Cell(name))
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}
