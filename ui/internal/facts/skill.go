package facts

import (
	"github.com/skillscope/skillscope/loader/match"
	"github.com/skillscope/skillscope/ui/internal/evals"
)

// Overview is what the page of one copy shows beside the file's own text.
type Overview struct {
	Cost   SkillCost
	Fates  []Fate
	Rivals []match.Rival
	// Tests are its trigger tests, run by estimate, or nil.
	Tests *evals.Suite
}

// SkillCost is a skill's tokens at each level of disclosure.
type SkillCost struct {
	// Always is its entry in the prompt, and OnReading its SKILL.md.
	Always, OnReading int
	// Supporting is the text among so many Files.
	Supporting, Files int
	// More is true if a limit left files uncounted.
	More bool
}
