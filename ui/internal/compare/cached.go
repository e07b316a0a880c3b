package compare

import (
	"strings"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/backend"
)

// Staleness says, for each name, how a thread's cached list differs from what its files give now.
func Staleness(cached []backend.CachedSkill, snapshot *loader.Snapshot) map[string]string {
	if cached == nil {
		return nil
	}
	stale := map[string]string{}
	for _, skill := range snapshot.Listed {
		stale[skill.Name] = "the thread's cached list lacks it"
	}
	for _, then := range cached {
		group := snapshot.Group(then.Name)
		if group == nil || group.Winner == nil {
			stale[then.Name] = "the thread's cached list has it, and the files no longer give it"
			continue
		}
		now := group.Winner
		var differing []string
		for _, field := range [][3]string{{"path", then.Path, now.Path}, {"description", then.Description, now.Description},
			{"license", then.License, now.License}, {"compatibility", then.Compatibility, now.Compatibility},
			{"allowed-tools", strings.Join(then.AllowedTools, " "), strings.Join(now.AllowedTools, " ")}} {
			if field[1] != field[2] {
				differing = append(differing, field[0]+` "`+field[1]+`"`)
			}
		}
		if delete(stale, then.Name); differing != nil {
			stale[then.Name] = "the thread's cached list still has the " + strings.Join(differing, " and the ")
		}
	}
	return stale
}
