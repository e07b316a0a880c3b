package openclaw

import (
	"fmt"

	"github.com/skillscope/skillscope/loader/internal/agent"
	"github.com/skillscope/skillscope/loader/internal/fault"
	"github.com/skillscope/skillscope/loader/internal/jsonfile"
)

// limit is a key of skills.limits, with its value.
type limit struct {
	key string
	agent.Setting[int]
}

type limits struct {
	// folders and loaded are for each source, and listed and characters for the listing.
	folders, loaded, fileBytes, listed, characters limit
	// contextWindow is the model's, in tokens, or 0 if the settings do not tell it.
	contextWindow int
}

func usualLimits() limits {
	usual := func(key string, value int) limit {
		return limit{"skills.limits." + key, agent.Setting[int]{Value: value}}
	}
	return limits{
		folders: usual("maxCandidatesPerRoot", 300), loaded: usual("maxSkillsLoadedPerSource", 200),
		fileBytes: usual("maxSkillFileBytes", 256_000),
		listed:    usual("maxSkillsInPrompt", 150), characters: usual("maxSkillsPromptChars", 18_000),
	}
}

func readLimits(file *agent.File, own profile) limits {
	l := usualLimits()
	l.contextWindow = own.contextWindow(file)
	for _, member := range file.Get("skills").Get("limits").Object() {
		for _, one := range []*limit{&l.folders, &l.loaded, &l.fileBytes, &l.listed, &l.characters} {
			if one.key == "skills.limits."+member.Key {
				one.take(file, member.Value)
			}
		}
	}
	if value := own.own.Get("skillsLimits").Get("maxSkillsPromptChars"); value.Kind() == jsonfile.Number {
		l.characters.key = "skillsLimits.maxSkillsPromptChars"
		l.characters.take(file, value)
	}
	return l
}

func (l *limit) take(file *agent.File, value jsonfile.Value) {
	const most = 1 << 30
	l.Value, l.Place = int(min(max(value.Number(), 0), most)), file.At(value)
}

// passed is the restriction of a skill that comes too late in its source. The clause has a %s for the limit.
func (l limit) passed(clause string) fault.Restriction {
	return l.Unopened("OpenClaw "+fmt.Sprintf(clause, agent.Number(l.Value)), "Raise "+l.key+" in openclaw.json.")
}

// budget describes the limit, for a listing that needs so much.
func (l limit) budget(unit string, needed int) *agent.Budget {
	b := &agent.Budget{
		Unit: unit, Limit: l.Value, Needed: needed, Basis: "the default", Path: l.Path, Line: l.Line,
		Raise: fmt.Sprintf("raise %s to %d", l.key, agent.WithMargin(needed)),
	}
	if l.Path != "" {
		b.Basis = "set by " + l.key
	}
	b.Fix = "In openclaw.json, " + b.Raise + ", or switch skills off under skills.entries."
	return b
}
