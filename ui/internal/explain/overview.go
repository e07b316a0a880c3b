package explain

import (
	"context"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/match"
	"github.com/skillscope/skillscope/prompt"
	"github.com/skillscope/skillscope/prompt/tokens"
	"github.com/skillscope/skillscope/ui/internal/evals"
	"github.com/skillscope/skillscope/ui/internal/term/text"
)

// Overview gathers a copy's cost, rivals and tests, and what each agent does with it. Document is the text of its
// SKILL.md, and the section is the snapshot's. Only the end of ctx is an error.
func (s *Surveyor) Overview(
	ctx context.Context, snapshot *loader.Snapshot, section prompt.Section, index *match.Index,
	c *loader.Copy, document string,
) (Overview, error) {
	cost := s.skillCost(ctx, section, c, document)
	fates, err := s.Fates(ctx, snapshot, c)
	overview := Overview{Cost: cost, Fates: fates, Tests: evals.Of(ctx, s.setup.Library.Backend, c)}
	overview.Rivals = index.RivalsOf(c)
	if overview.Tests != nil && err == nil {
		err = (&evals.Runner{Judge: evals.Estimate(index), Runs: 1, Workers: 1}).Run(ctx,
			[]*evals.Suite{overview.Tests})
	}
	return overview, err
}

// skillCost counts a copy's tokens at each level of disclosure.
func (s *Surveyor) skillCost(
	ctx context.Context, section prompt.Section, c *loader.Copy, document string,
) (cost SkillCost) {
	const maxReadBytes = 32 << 20
	var sampler sampler
	for _, entry := range section.Entries {
		if entry.Skill != nil && entry.Skill.Skill == c.Skill {
			cost.Always = sampler.count(section.Text[entry.Start:entry.End] + "\n")
			break
		}
	}
	cost.OnReading = sampler.count(document)
	files, more := s.setup.Files(ctx, c)
	cost.Files = len(files)
	cost.More = more
	bytesRead := 0
	for _, file := range files {
		if bytesRead > maxReadBytes {
			cost.More = true
			break
		}
		data, err := s.setup.Read(ctx, file.Path)
		bytesRead += len(data)
		if err == nil && !text.IsBinary(data) {
			cost.Supporting += sampler.count(loader.Decode(data))
		}
	}
	return cost
}

// sampler tokenises only so much of one skill. Past that, it scales the count of each text's opening.
type sampler struct{ bytesCounted int }

func (s *sampler) count(content string) int {
	const inFull, leastSample = 256 << 10, 2000
	if content == "" {
		return 0
	}
	sample := content[:min(len(content), max(inFull-s.bytesCounted, leastSample))]
	s.bytesCounted += len(sample)
	return int(float64(tokens.Count(sample)) * float64(len(content)) / float64(len(sample)))
}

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
