package project

import (
	"context"

	"github.com/skillscope/skillscope/loader"
)

// Loaded is a set-up with its skills read.
type Loaded struct {
	*Setup
	Snapshot *loader.Snapshot
}

// Detail says how much a load finds out beyond what the agent does with each file.
type Detail int

const (
	// Verdicts leaves out the findings that change no outcome, and the files that the agent does not look at.
	Verdicts Detail = iota
	// Findings has every finding.
	Findings
	// Checksums adds what a repair or a comparison needs to know a file again.
	Checksums
)

// LibraryFor is the library to load for so much detail.
func (s *Setup) LibraryFor(detail Detail) loader.Library {
	library := s.Library
	library.VerdictsOnly, library.NoChecksums = detail == Verdicts, detail == Findings
	return library
}

// Load reads the skills of some set-ups, in their order. Those of one profile share a backend, so a file that several
// of them find is read once.
func Load(ctx context.Context, setups []*Setup, detail Detail) []Loaded {
	loaded := make([]Loaded, len(setups))
	for _, indexes := range byProfile(setups, func(*Setup) bool { return true }) {
		var libraries []loader.Library
		for _, i := range indexes {
			libraries = append(libraries, setups[i].LibraryFor(detail))
		}
		for at, snapshot := range loader.LoadAll(ctx, libraries...) {
			loaded[indexes[at]] = Loaded{setups[indexes[at]], snapshot}
		}
	}
	return loaded
}

// byProfile groups the indexes of the set-ups that are accepted.
func byProfile(setups []*Setup, accepts func(*Setup) bool) (groups [][]int) {
	type key struct {
		project *Project
		profile string
	}
	places := map[key]int{}
	for i, setup := range setups {
		if !accepts(setup) {
			continue
		}
		its := key{setup.Project, setup.Name.Profile}
		if _, isKnown := places[its]; !isKnown {
			places[its], groups = len(groups), append(groups, nil)
		}
		groups[places[its]] = append(groups[places[its]], i)
	}
	return groups
}

func setupsOf(all []Loaded) (setups []*Setup) {
	for _, one := range all {
		setups = append(setups, one.Setup)
	}
	return setups
}

// FileOf names a copy's file in the same way under every set-up, and by every link that leads to it.
func (s *Setup) FileOf(c *loader.Copy) string { return s.Identify(c.RealPath()) }
