package cli

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/skillscope/skillscope/ui/internal/fixture"
	"github.com/skillscope/skillscope/ui/internal/fixture/golden"
	"github.com/skillscope/skillscope/ui/internal/fixture/scene"
)

// loggedAt is the time of a logged listing, which moves with the clock.
var loggedAt = regexp.MustCompile(`\(\d+ \w+ \d\d:\d\d\)`)

// transcribe runs each of a scene's Args as a command, and writes down all that it prints.
func transcribe(out *golden.File, t *testing.T, s scene.Scene) {
	for _, command := range s.Args {
		var printed strings.Builder
		status := run(t.Context(), strings.Fields(command), &printed, &printed, s.Machine().Environment)
		out.Add(fmt.Sprintf("$ %s → %d\n%s", command, status, loggedAt.ReplaceAllString(printed.String(), "(TIME)")))
	}
}

func checkTranscripts(t *testing.T, scenes ...scene.Scene) {
	t.Helper()
	fixture.SkipOnWindows(t, "the transcripts have POSIX paths and commands")
	scene.Check(t, scenes, func(out *golden.File, s scene.Scene) { transcribe(out, t, s) })
}

func TestALivedInMachineInFull(t *testing.T) {
	fixture.SkipOnWindows(t, "the transcripts have POSIX paths and commands")
	s := scene.LivedIn(t)
	s.Args = []string{
		"list", "check --notes", "diff --updates --exit-code", "diff --updates --format markdown", "usage",
		"prompt --stats", "inventory", "why cut-storage-costs", "why rotate-credentials", "why checking-plans",
		"why audit", "why page-speed", "why deploy", "set off migrate-database deploy daily-notes",
		"diff --updates --against git:main", "diff --updates --agent codex",
	}
	var out golden.File
	out.Case(s.Name, s.Top)
	transcribe(&out, t, s)
	out.Check(t)
}
