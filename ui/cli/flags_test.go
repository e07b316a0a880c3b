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

func TestHelpLeavesOutFlagsThatStillWork(t *testing.T) {
	s := in(t, skills("lib/pdf")).write(files{"lib/other/SKILL.md": fixture.Skill("named", "Fills forms.")})
	for _, command := range []string{"list", "why named", "fix", "agents", "match forms", "check"} {
		s.run(strings.Fields(command)[0]+" --help").want(0, "--agent NAME", "!--mount", "!--template", "!--theme", "rarer flags")
		s.run(command + " --mount /x/=lib --theme auto /x/").want(0)
	}
	s.run("rules --help").want(0, "!--agent", "!rarer flags")
	s.run("check --help").want(0, "--disable RULES")
	s.run("prompt --help").want(0, "--template FILE", "--mount /", "!--disable")
	s.run("--help").want(0, "--template FILE", "--mount /", "--disable RULES", "--theme NAME")
}
