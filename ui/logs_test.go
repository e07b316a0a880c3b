package ui

import (
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/skillscope/skillscope/ui/internal/fixture"
	"github.com/skillscope/skillscope/ui/internal/project/config"
)

func TestTheLogsFillInUseAndWhatWasSent(t *testing.T) {
	dir := fixture.Dir(t, map[string]string{
		".claude/skills/pdf/SKILL.md": fixture.Skill("pdf", "Forms."), ".claude/skills/api/SKILL.md": fixture.Skill("api", "Calls."),
	})
	record := `{%s,"uuid":"u","cwd":%q,"version":"2.1.358","timestamp":%q}` + "\n"
	now := time.Now().UTC().Format(time.RFC3339Nano)
	fixture.Write(t, dir, map[string]string{"home/.claude/projects/" + regexp.MustCompile(`\W|_`).ReplaceAllString(dir, "-") + "/a.jsonl": fmt.Sprintf(record,
		`"attachment":{"type":"skill_listing","content":"- api: Calls.\n- pdf: Forms."}`, dir, now) +
		fmt.Sprintf(record, `"type":"assistant","message":{"content":[{"id":"t","name":"Skill","input":{"skill":"pdf"}}]}`, dir, now),
	})
	d := open(t, dir, config.Options{Agent: "claude"}, 80, 24).sees("✓ as sent just now by 2.1.358", `pdf .*▃ +1 +now`, `api .* 0 +\?`)
	d.keys("o").sees("!as sent", "a trial").keys("0")
	if got := d.keys("s s").names(); got != "pdf api" {
		t.Errorf("by use, the rows are %q", got)
	}
	d.find("is:unused").sees("api", "!pdf", "no use seen in 1 conversation").keys("i").sees("too early to tell")
	d.keys("3 tab").sees("unused .* 1 skill with no use seen")
	fixture.Write(t, dir, map[string]string{".claude/skills/api/SKILL.md": fixture.Skill("api", "Other.")})
	later := time.Now().Add(time.Minute)
	fixture.Must(t, os.Chtimes(dir+"/.claude/skills/api/SKILL.md", later, later))
	d.keys("r").sees("≠ 1 change since sent").keys("L").sees("edited since")
}

func TestATrialTakesTheTickAwayAlsoBesideTheNews(t *testing.T) {
	for width := 80; width <= 200; width += 20 {
		d := livedIn(t, width, 40)
		if strings.Contains(d.text(), "as sent") {
			d.keys("j o").sees("trying", "!as sent").keys("0").sees("as sent")
		} else if width >= 120 {
			t.Errorf("no tick at %d columns:\n%s", width, d.text())
		}
	}
}
