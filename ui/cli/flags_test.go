package cli

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/skillscope/skillscope/ui/internal/fixture"
)

func TestBothWaysToAskForJSON(t *testing.T) {
	s := in(t, skills("lib/pdf"))
	for _, command := range []string{"check", "list", "agents", "inventory", "match pdf", "diff --against lib"} {
		short, long := s.run(command+" --json lib").want(0), s.run(command+" --format json lib").want(0)
		if !json.Valid([]byte(short.stdout)) || short.stdout != long.stdout {
			t.Errorf("%s:\n%s\n%s", command, short.stdout, long.stdout)
		}
		s.run(command+" --format xml lib").want(2, "the formats are text, json")
	}
}

func TestAFlagThatHelpLeavesOutChangesNothing(t *testing.T) {
	s := in(t, skills("lib/pdf")).write(files{
		"lib/other/SKILL.md": fixture.Skill("named", "Fills forms."), "own.txt": "Mine. {skills_locations}{skills_load_warnings}{skills_list}",
	})
	values := map[string]string{
		"template": "own.txt", "system": "own.txt", "disable": "name-mismatch", "context-window": "100",
	}
	for _, command := range []string{"inventory", "why named", "fix", "agents", "match forms", "prompt --stats"} {
		name := strings.Fields(command)[0]
		for _, flag := range unusedFlags(name) {
			s.run(name+" --help").want(0, "!--"+flag+" ", "--mount")
			plain := s.run(command + " lib")
			if got := s.run(command+" lib --"+flag, values[flag]); got.stdout != plain.stdout {
				t.Errorf("%s uses --%s:\n%s\n%s", command, flag, plain.stdout, got.stdout)
			}
		}
	}
	s.run("rules --help").want(0, "!--mount")
	s.run("check --help").want(0, "--disable ", "--template ")
}
