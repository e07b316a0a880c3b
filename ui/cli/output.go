package cli

import (
	"fmt"
	"maps"
	"os"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"sync"

	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/colorprofile"
	"github.com/charmbracelet/x/ansi"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/compare"
	"github.com/skillscope/skillscope/loader/rules"
	"github.com/skillscope/skillscope/themes"
	"github.com/skillscope/skillscope/ui/internal/explain"
	"github.com/skillscope/skillscope/ui/internal/project"
	"github.com/skillscope/skillscope/ui/internal/report"
	"github.com/skillscope/skillscope/ui/internal/term/text"
)

// writer chooses colours only when there is something to colour, since asking the terminal takes a moment.
func (a *app) writer(setup project.Reporting) report.Writer {
	if a.terminal == nil {
		a.theme = &themes.Theme{}
	} else if a.theme == nil {
		dark := a.machine.Getenv("NO_COLOR") != "" || lipgloss.HasDarkBackground(os.Stdin, a.terminal)
		a.theme = themes.Auto(dark, a.machine.Getenv)
	}
	return report.Writer{Theme: a.theme, Reporting: setup, Room: a.width}
}

// print writes styled lines: wrapped and in colour on a terminal, and plain anywhere else.
func (a *app) print(lines ...string) {
	if a.terminal != nil && a.styled == nil {
		a.styled = &colorprofile.Writer{Forward: a.out, Profile: colorprofile.Detect(a.terminal, os.Environ())}
	}
	for _, line := range lines {
		switch {
		case a.terminal == nil && strings.Contains(line, "\x1b"):
			fmt.Fprintln(a.out, inert(ansi.Strip(line)))
		case a.terminal == nil:
			fmt.Fprintln(a.out, inert(line))
		case a.width == 0:
			fmt.Fprintln(a.styled, line)
		default:
			fmt.Fprintln(a.styled, strings.Join(text.Wrap(line, a.width), "\n"))
		}
	}
}

// inOrder prepares items on every core, a batch at a time, and uses the results in their order.
func inOrder[Item, Result any](items []Item, prepare func(Item) Result, use func(Result)) {
	const share = 256
	for batch := range slices.Chunk(items, share*runtime.GOMAXPROCS(0)) {
		results := make([]Result, len(batch))
		var preparing sync.WaitGroup
		for first := 0; first < len(batch); first += share {
			preparing.Go(func() {
				for i := first; i < min(first+share, len(batch)); i++ {
					results[i] = prepare(batch[i])
				}
			})
		}
		preparing.Wait()
		for _, result := range results {
			use(result)
		}
	}
}

// inert breaks the markers by which a CI runner finds commands in its log: at the start of a line, and within one.
func inert(line string) string {
	line = strings.ReplaceAll(line, "##[", "## [")
	if strings.Contains(line, "::") {
		return commandStart.ReplaceAllString(line, "${1}: :")
	}
	return line
}

var commandStart = regexp.MustCompile(`(?m)^([\s\p{Z}\x85]*)::`)

// notice prints a line on standard error, once.
func (a *app) notice(line string) {
	if a.noticed[line] {
		return
	}
	a.noticed[line] = true
	_ = a.out.Flush() // an error stays with the writer, and is reported at the end
	fmt.Fprintln(a.stderr, "skillscope: "+inert(text.Line(line)))
}

// noteLosses says in one line what the agent loses in silence.
func (a *app) noteLosses(snapshot *loader.Snapshot) {
	var parts, looked []string
	var damaged []*loader.Finding
	if dropped := snapshot.Counts().Dropped; dropped > 0 {
		parts = append(parts, text.Count(dropped, "skill")+" dropped")
	}
	for f, about := range snapshot.Findings() {
		if about != nil {
			break
		}
		if explain.IsAboutSettings(f) {
			damaged = append(damaged, f)
		} else if f.Rule == rules.OverBudget {
			parts = append(parts, "over the agent's budget")
		}
	}
	if len(damaged) > 0 {
		parts = append(parts, text.Count(len(damaged), "problem")+" in the agent's settings, first in "+damaged[0].Path)
	}
	for _, source := range snapshot.Sources {
		if source.Incomplete {
			parts = append(parts, "incomplete: "+source.Path+": "+source.Error)
		} else if source.Error != "" {
			parts = append(parts, source.Path+": "+source.Error)
		}
		looked = append(looked, source.Path)
	}
	if parts != nil {
		a.notice(strings.Join(parts, "; ") + "; check gives each cause and fix")
	} else if len(snapshot.Copies) == 0 && looked != nil {
		a.notice("no skill was found in " + strings.Join(looked, ", "))
	}
}

func (a *app) noteIncomplete(snapshot *loader.Snapshot) {
	if err := snapshot.Err(); err != nil {
		a.notice(err.Error())
	}
}

func (a *app) noteStaleness(setup *project.Setup, snapshot *loader.Snapshot) {
	stale := compare.Staleness(setup.Store.Cached, snapshot)
	for _, name := range slices.Sorted(maps.Keys(stale)) {
		a.notice(name + ": " + stale[name])
	}
}
