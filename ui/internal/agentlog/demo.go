package agentlog

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/usage"
)

// madeUp is a month of conversations with the demo's skills.
func madeUp(agent loader.Agent, scope usage.Scope) *usage.History {
	const conversations, apart = 40, 17 * time.Hour
	// Each skill is used in one conversation of so many, among the latest or the earliest.
	habits := []struct {
		name            string
		every, from, to int
		byUser          bool
	}{
		{"code-review", 2, 0, 40, false}, {"commit-message", 3, 0, 18, true}, {"commit-message", 7, 1, 40, false},
		{"pdf", 5, 4, 40, false}, {"web-research", 4, 22, 40, false}, {"translator", 40, 9, 40, false},
	}
	var listing strings.Builder
	for _, name := range []string{
		"code-review", "commit-message", "incident-report", "pdf", "release-notes", "sql-report",
		"translator", "web-research",
	} {
		listing.WriteString("<skill><name>" + name + "</name><description>…</description></skill>\n")
	}
	var all []*usage.Log
	for i := range conversations {
		at := scope.Now.Add(-2*time.Hour - time.Duration(i)*apart)
		log := &usage.Log{ID: strconv.Itoa(i), Dir: "/", Release: agent.Version, IsAnswered: true}
		log.List(listing.String(), at, true)
		for _, habit := range habits {
			if i >= habit.from && i < habit.to && (i-habit.from)%habit.every == 0 {
				log.Add(usage.Use{ID: fmt.Sprint(i, habit), Name: habit.name, Time: at, ByUser: habit.byUser})
			}
		}
		all = append(all, log)
	}
	// The listing above is in the specification's layout.
	reader, _ := loader.ParseAgent("spec") // a known name
	scope.Folders = nil
	history := usage.Of(reader, scope, all)
	history.Agent, history.IsMadeUp = agent, true
	return history
}
