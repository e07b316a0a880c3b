package report

import (
	"fmt"
	"strings"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/compare"
	"github.com/skillscope/skillscope/loader/rules"
	"github.com/skillscope/skillscope/ui/internal/project/detect"
	"github.com/skillscope/skillscope/ui/internal/term/text"
)

// Reloaded says in one plain line what a reload, or another agent, changed. The changes are from compare.Snapshots.
func Reloaded(before, after *loader.Snapshot, changes []compare.Change) string {
	const mostTold, longestLine = 3, 600
	otherAgent := before.Agent.Name != after.Agent.Name
	var told []string
	names := map[string]bool{}
	for _, change := range changes {
		// That another agent words an entry in its own way is no other outcome.
		reworded := change.Kind == compare.Description || change.Kind == compare.Fields
		if names[change.Name] || otherAgent && reworded {
			continue
		}
		names[change.Name] = true
		if len(told) < mostTold {
			told = append(told, nameReloaded(change.Name, before, after))
		}
	}
	line := strings.Join(told, "; ")
	switch {
	case otherAgent && len(names) == 0:
		return "now " + detect.AgentTitle(after.Agent) + ", with the same outcome for every skill"
	case otherAgent:
		return fmt.Sprintf("now %s: another outcome for %s", detect.AgentTitle(after.Agent),
			text.Count(len(names), "name"))
	case len(names) == 0:
		return "reloaded; no SKILL.md changed, and supporting files were not compared"
	case len(names) > mostTold:
		line += fmt.Sprintf("; and %d more", len(names)-mostTold)
	}
	return text.Brief(line, longestLine)
}

func nameReloaded(name string, before, after *loader.Snapshot) string {
	then, now := before.Group(name), after.Group(name)
	if now == nil {
		return name + " was removed"
	}
	for _, f := range now.Copies[len(now.Copies)-1].Findings() {
		if f.Rule == rules.BrokenOverride {
			return f.Message
		}
	}
	switch {
	case now.Winner == nil:
		return name + " is " + string(now.Lead().Status)
	case then == nil:
		return name + " was added"
	case then.Winner == nil || then.Winner.Path != now.Winner.Path:
		return name + " now comes from " + after.Place(now.Winner)
	}
	return name + " changed"
}
