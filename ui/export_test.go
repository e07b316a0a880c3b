package ui

import (
	"strings"
	"testing"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/ui/internal/fixture"
	"github.com/skillscope/skillscope/ui/internal/project"
	"github.com/skillscope/skillscope/ui/internal/project/host"
	"github.com/skillscope/skillscope/ui/internal/repair"
)

// Explored is what a user finds on the Problems screen, by opening each group and pressing f on each row.
type Explored struct {
	Agents   []string
	Findings []loader.Finding
	Failures []string
	// Patches has each change that f offers, as git apply takes it.
	Patches []string
	HasTick bool
}

// ExploreProblems presses some keys first. It is for the tests that hold the explorer against the commands.
func ExploreProblems(t *testing.T, env loader.Environment, keys string) (e Explored) {
	setup, err := openSetup(t.Context(), project.Request{Machine: host.New(env)}, project.Name{})
	fixture.Must(t, err)
	d := drive(t, setup, 160, 40).keys(keys + " 4")
	screen := screenOf[*problemsScreen](d)
	e.HasTick = strings.Contains(d.text(), "✓ No problems")
	for _, one := range d.lib.problems().Setups {
		e.Agents = append(e.Agents, one.Snapshot.Agent.String())
	}
	for row := 0; row < screen.rowCount(); row++ {
		screen.cursor.At = row
		switch group, p := screen.at(row); {
		case group.failure != "":
			e.Failures = append(e.Failures, group.failure)
		case p != nil:
			e.Findings = append(e.Findings, *p.Finding)
			if question, isAsked := d.keys("f").overlay.(*fixQuestion); isAsked {
				for i := range question.changes {
					patch, _ := repair.Patch(d.lib.setup, question.changes[i:i+1])
					e.Patches = append(e.Patches, patch)
				}
				d.keys("esc")
			}
		case !screen.isOpen(group.groupKey):
			d.keys("enter")
		}
	}
	return e
}
