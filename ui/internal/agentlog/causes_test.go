package agentlog

import (
	"strings"
	"testing"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/usage"
	"github.com/skillscope/skillscope/ui/internal/project"
)

func TestAnotherSpellingIsNotAnotherFolder(t *testing.T) {
	for _, c := range []struct {
		system, here, logged, want string
	}{
		{"linux", "/none/Work", "/none/work", "in another folder"},
		{"darwin", "/none/Work", "/none/work", "spelled the same path"},
		{"windows", "C:/none/Work", `c:\none\work`, "spelled the same path"},
		{"windows", "C:/none/Work", `D:\none\Work`, "in another folder"},
	} {
		setup := &project.Setup{}
		setup.Machine.System, setup.Machine.Dir = c.system, c.here
		compared := comparison{setup: setup, AsSent: &AsSent{Sent: &usage.Sent{Dir: c.logged}}}
		got := compared.cause(nil, loader.ListedEntry{Name: "a", Path: c.logged + "/a/SKILL.md"},
			loader.ListedEntry{Name: "a", Path: c.here + "/a/SKILL.md"})
		if !strings.Contains(got, c.want) {
			t.Errorf("on %s, %s and %s give %q", c.system, c.here, c.logged, got)
		}
	}
}
