package explain

import (
	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/ui/internal/project"
)

// Problem is a finding on a skill, with the set-ups that it holds for.
type Problem struct {
	*loader.Finding
	// File is its path as it can be opened from here.
	File, Under string
	// IsShown is true of one that a copy of the explanation has too.
	IsShown bool
}

// ProblemsOf keeps what the project's verdict says about a skill of one set-up. If the caller shows the findings of
// its copies too, those are marked.
func ProblemsOf(
	problems *project.Problems, setup *project.Setup, group *loader.Group, showsCopies bool,
) (all []Problem) {
	type identity struct {
		file, message string
		line          int
	}
	files, shown := map[string]bool{}, map[identity]bool{}
	for _, c := range group.Copies {
		files[setup.FileOf(c)] = true
		for _, f := range setup.Findings(c) {
			if folded := setup.Fold(&f, c); folded != nil {
				shown[identity{setup.FileOf(c), folded.Message, folded.Line}] = showsCopies
			}
		}
	}
	about := problems.About(group.Name, files)
	for _, problem := range about[:min(len(about), mostCopies)] {
		its := problems.Setups[problem.Run]
		all = append(all, Problem{
			Finding: problem.Finding, File: its.Openable(problem.Path), Under: problems.Under(problem),
			IsShown: problem.Copy != nil && shown[identity{its.FileOf(problem.Copy), problem.Message, problem.Line}],
		})
	}
	return all
}
