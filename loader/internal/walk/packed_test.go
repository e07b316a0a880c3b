package walk_test

import (
	"archive/zip"
	"fmt"
	"strings"
	"testing"

	"github.com/skillscope/skillscope/loader/internal/agents/agenttest"
)

func TestASkillThatLiesInASourceAsAnArchive(t *testing.T) {
	agenttest.SkipOnWindows(t, "it expects the commands of a POSIX shell")
	const packed = `the skill "%s" is packed in an archive, which the agent does not open. `
	for _, c := range []struct{ file, entry, option, want string }{
		{"a.zip", "zip/SKILL.md", "", fmt.Sprintf(packed, "zip") + "Unpack it:\nunzip /s/a.zip -d /s"},
		{"a b.SKILL", "SKILL.md", "", fmt.Sprintf(packed, "a b") + "Unpack it:\nunzip '/s/a b.SKILL' -d '/s/a b'"},
		{"a.zip", "zip/SKILL.md", "flat", fmt.Sprintf(packed, "zip") + "Put its files there unpacked, in a folder of their own."},
		{"a.zip", "pdf/SKILL.md", "", ""}, {"a.zip", "a/zip/SKILL.md", "", ""}, {"a.zip", "zip/README.md", "", ""},
	} {
		var data strings.Builder
		w := zip.NewWriter(&data)
		if _, err := w.Create(c.entry); err != nil || w.Close() != nil {
			t.Fatal(err)
		}
		machine := agenttest.Machine{"/s/pdf/SKILL.md": agenttest.Skill("pdf", "Fills forms."), "/s/" + c.file: data.String()}
		got := ""
		for f := range (agenttest.Case{Machine: machine, Options: map[string]string{"sources": "/s", c.option: "true"}}).Snapshot(t).Findings() {
			got += f.Message + ". " + f.Fix
		}
		if got != c.want {
			t.Errorf("%s in %s:\n got %q\nwant %q", c.entry, c.file, got, c.want)
		}
	}
}
