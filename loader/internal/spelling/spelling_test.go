package spelling

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

func TestNearest(t *testing.T) {
	names := strings.Fields("pdf pdf-forms ab abc review release-notes")
	for query, want := range map[string]string{
		"PDF": "[pdf pdf-forms]", "pfd": "[pdf]", "pd": "[pdf]", "ba": "[ab]", "xyz": "[]", "bca": "[]",
		"revi": "[review]", "rveiwe": "[review]", "rxxxew": "[]", "release-nxxxs": "[release-notes]", "release-xxxxs": "[]",
	} {
		if got := fmt.Sprint(Nearest(query, slices.Values(names))); got != want {
			t.Errorf("%s: got %s, want %s", query, got, want)
		}
	}
}

func TestMisspells(t *testing.T) {
	for pair, want := range map[[2]string]bool{
		{"Name", "name"}: true, {"na_m-e", "name"}: true, {"n_a_m_e", "name"}: false, {"name", "name"}: false,
		{"whentouse", "when_to_use"}: true, {"modul", "module"}: false, {"lixenxe", "license"}: false,
		{"licnese", "license"}: true, {"icense", "license"}: false, {"-----", "license"}: false,
	} {
		if Misspells(pair[0], pair[1]) != want {
			t.Errorf("%q: want %t", pair, want)
		}
	}
}

func TestIsParked(t *testing.T) {
	for relative, want := range map[string]bool{
		"SKILL.md": false, "test/SKILL.md": false, "test/a/SKILL.md": true, "Draft/SKILL.md": true, "draft.md": true,
		"a.bak/SKILL.md": true, "_a/SKILL.md": true, "a_b/SKILL.md": false, "old/a.md": true,
	} {
		if IsParked(relative) != want {
			t.Errorf("%s: want %t", relative, want)
		}
	}
}

func TestSuggestName(t *testing.T) {
	for text, want := range map[string]string{"My PDF_tool!": "my-pdf-tool", "?": "my-skill"} {
		if got := SuggestName(text); got != want {
			t.Errorf("%s: got %s", text, got)
		}
	}
}
