package project

import (
	"strings"
	"testing"

	"github.com/skillscope/skillscope/loader/hostpath"
	"github.com/skillscope/skillscope/ui/internal/fixture"
	"github.com/skillscope/skillscope/ui/internal/project/config"
)

func TestAdviceIsForTheShellOfTheSystem(t *testing.T) {
	top := hostpath.Real(fixture.Dir(t, nil))
	setup := openIn(t, top, config.Options{Agent: "claude"})
	const makeFolder = "New-Item -ItemType Directory -Force -Path ./.claude/skills"
	for system, want := range map[string][]string{
		"linux": {
			"mkdir -p .claude/skills && ln -s ../../docs/pdf .claude/skills/pdf",
			"mkdir -p .claude/skills/pdf && mv docs/pdf.md .claude/skills/pdf/SKILL.md",
			"unzip pdf.zip -d .claude/skills",
		},
		"windows": {
			makeFolder + " | Out-Null; New-Item -ItemType Junction -Path ./.claude/skills/pdf -Target '" +
				strings.ReplaceAll(top, "/", `\`) + `\work\docs\pdf'`,
			makeFolder + "/pdf | Out-Null; Move-Item -LiteralPath ./docs/pdf.md -Destination ./.claude/skills/pdf/SKILL.md",
			"Expand-Archive -LiteralPath ./pdf.zip -DestinationPath ./.claude/skills",
		},
	} {
		setup.Machine.System = system
		for i, stray := range []Stray{
			setup.Misplaced(top+"/work/docs/pdf/SKILL.md", "pdf"), setup.Misplaced(top+"/work/docs/pdf.md", "pdf"),
			setup.packed(top + "/work/pdf.zip"),
		} {
			_, command, _ := strings.Cut(stray.Fix, "\n")
			if got := setup.Machine.Shell().Shorten(command, top+"/work"); got != want[i] {
				t.Errorf("on %s:\n got %s\nwant %s", system, got, want[i])
			}
		}
	}
}
