package usage_test

import (
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/skillscope/skillscope/loader/internal/agents/agenttest"
	"github.com/skillscope/skillscope/loader/usage"
)

func TestAPathInALogCountsInEverySpellingThatTheSystemTakes(t *testing.T) {
	snapshot := agenttest.Machine{"/work/.claude/skills/Forms/SKILL.md": agenttest.Skill("Forms", "Fills forms.")}.Load(t, "claude")
	drive := filepath.VolumeName(snapshot.Copies[0].Path) // the made-up machine has one on Windows
	for words, want := range map[string]map[string]int{
		"reads:/work/.claude/skills/Forms/SKILL.md":                       {"linux": 1, "darwin": 1, "windows": 1},
		"reads:/Work/.claude/skills/forms/SKILL.md":                       {"darwin": 1, "windows": 1},
		"dir:/tree reads:/tree/.claude/skills/Forms/SKILL.md":             {"darwin": 1, "windows": 1},
		`dir:c:\copy\src reads:c:\copy\.claude\skills\Forms\SKILL.md`:     {"windows": 1},
		`dir:\\?\C:\Copy reads:\\?\C:\Copy\.claude\skills\Forms\SKILL.md`: {"windows": 1},
		"dir:/Workshop reads:/Workshop/.claude/skills/Forms/SKILL.md":     {},
	} {
		for _, system := range []string{"linux", "darwin", "windows"} {
			if runtime.GOOS == "windows" && system != "windows" {
				continue // there a backslash is a slash, whatever the system of the logs
			}
			scope := usage.Scope{Folders: []string{drive + "/work", drive + "/Tree", "C:/Copy"}, System: system, Since: day(10), Now: day(30)}
			log := newLog("a", strings.ReplaceAll("dir:/work "+words, ":/", ":"+drive+"/"))
			tally := usage.Of(snapshot.Agent, scope, []*usage.Log{log}).Tally(snapshot)
			if got := tally.Of("Forms").Uses(); got != want[system] {
				t.Errorf("on %s, %s is %d uses, want %d", system, words, got, want[system])
			}
		}
	}
}
