package acceptance

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/skillscope/skillscope/ui/internal/fixture"
	"github.com/skillscope/skillscope/ui/internal/fixture/golden"
	"github.com/skillscope/skillscope/ui/internal/fixture/scene"
)

// consoleBlock is a part of a guide with commands, each behind "$ ", and what they print.
var consoleBlock = regexp.MustCompile("(?s)```console\n(.*?)```")

// TestTheGuidesShowRealOutput runs the commands of each guide, in order, on a made-up machine. With -update it writes
// what they print into the guide.
func TestTheGuidesShowRealOutput(t *testing.T) {
	fixture.SkipOnWindows(t, "the guides have the commands of a POSIX shell")
	fixture.Must(t, build())
	empty := func(t testing.TB) scene.Scene { return scene.Scene{}.LayOut(t) }
	for guide, layOut := range map[string]func(testing.TB) scene.Scene{
		"README.md":              scene.LivedIn,
		"docs/not-used.md":       scene.LivedIn,
		"docs/budget.md":         overBudget,
		"docs/several-agents.md": twoAgents,
		"docs/ci.md":             empty,
		"docs/library.md":        empty,
	} {
		t.Run(guide, func(t *testing.T) {
			file := filepath.Join(project, guide)
			written, err := os.ReadFile(file)
			fixture.Must(t, err)
			if !consoleBlock.Match(written) {
				t.Fatal("it shows no command with its output")
			}
			s := layOut(t)
			golden.Match(t, file, consoleBlock.ReplaceAllStringFunc(string(written), func(block string) string {
				return "```console\n" + replay(t, s, consoleBlock.FindStringSubmatch(block)[1]) + "```"
			}))
		})
	}
}

// replay runs the commands of a block, and returns them with their output.
func replay(t *testing.T, s scene.Scene, block string) (shown string) {
	for line := range strings.Lines(block) {
		command, isCommand := strings.CutPrefix(line, "$ ")
		if !isCommand {
			continue
		}
		sh := exec.CommandContext(t.Context(), "/bin/sh", "-c", command)
		sh.Dir, sh.Env = s.Path("."), []string{
			"HOME=" + s.Path("~"), "PATH=" + scratch + ":/usr/bin:/bin", "LANG=C.UTF-8", "SKILLSCOPE_SYSTEM_ROOT=" + s.Top,
			"GIT_AUTHOR_NAME=a", "GIT_AUTHOR_EMAIL=a@example.com", "GIT_COMMITTER_NAME=a", "GIT_COMMITTER_EMAIL=a@example.com",
		}
		output, _ := sh.CombinedOutput() // a guide also shows commands that fail
		shown += line + strings.NewReplacer(s.Path("~"), "~", s.Path("."), "~/shop").Replace(string(output))
		if !strings.HasSuffix(shown, "\n") {
			shown += "\n"
		}
	}
	return shown
}

func overBudget(t testing.TB) scene.Scene {
	s := scene.LivedIn(t)
	fixture.Write(t, s.Path("."), map[string]string{".claude/settings.json": `{"skillListingBudgetFraction": 0.003}`})
	return s
}

func twoAgents(t testing.TB) scene.Scene {
	return scene.Scene{Git: true, Files: map[string]string{
		"AGENTS.md": "Be brief.\n", "CLAUDE.md": "Be brief.\n",
		".claude/skills/review/SKILL.md": fixture.Skill("review", "Reviews a change. Use when asked to look over one."),
		".agents/skills/deploy/SKILL.md": fixture.Skill("deploy", "Ships the shop. Use when asked for a release."),
	}}.LayOut(t)
}

var (
	markdownLink = regexp.MustCompile(`\]\(([^):#]*)(?:#([\w-]+))?\)`)
	notInAnchor  = regexp.MustCompile(`[^\w -]`)
)

func TestEachLinkInTheManualLeadsSomewhere(t *testing.T) {
	pages, err := filepath.Glob(filepath.Join(project, "docs", "*.md"))
	fixture.Must(t, err)
	for _, page := range append(pages, filepath.Join(project, "README.md")) {
		written, err := os.ReadFile(page)
		fixture.Must(t, err)
		for _, link := range markdownLink.FindAllStringSubmatch(string(written), -1) {
			target, err := os.ReadFile(filepath.Join(filepath.Dir(page), cmp.Or(link[1], filepath.Base(page))))
			isFound := err == nil && link[2] == ""
			for line := range strings.Lines(string(target)) {
				anchor := strings.ReplaceAll(strings.TrimSpace(notInAnchor.ReplaceAllString(strings.ToLower(line), "")), " ", "-")
				isFound = isFound || strings.HasPrefix(line, "#") && anchor == link[2]
			}
			if !isFound {
				t.Errorf("%s has the link %s, which leads nowhere", filepath.Base(page), link[0])
			}
		}
	}
}
