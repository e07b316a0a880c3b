package explain

import (
	"context"
	"slices"
	"strings"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/matrix"
	"github.com/skillscope/skillscope/ui/internal/project"
)

// wholeUpTo is the most copies that are loaded under every agent in order to explain one of them.
const wholeUpTo = 2000

// Fates says what each of the project's agents does with one of a snapshot's copies. Only the end of ctx is an error.
func (s *Surveyor) Fates(ctx context.Context, snapshot *loader.Snapshot, c *loader.Copy) ([]Fate, error) {
	survey, isWhole, err := s.around(ctx, snapshot, c)
	if err != nil {
		return nil, err
	}
	fates := make([]Fate, len(survey.Columns))
	for i, column := range survey.Columns {
		own := c
		if column.Snapshot != snapshot {
			own = column.SameFile(c)
		}
		own, cause := s.explain(ctx, survey, i, own, c)
		if twin := column.Group(c.Name); own == nil && twin != nil {
			own, cause = twin.Lead(), project.CauseOf(column.Snapshot, twin.Lead())
			cause.Message = strings.TrimSuffix("from its own copy, "+s.setup.Machine.Abbreviate(own.Path)+"; "+
				cause.Message, "; ")
		}
		fates[i] = Fate{
			Presence: survey.Agents[i], Outcome: own.Outcome(), Cause: cause, Copy: own,
			IsSupposed:    i > 0 && (survey.SameSources || !column.Agent.HasFolders()),
			IsAsInstalled: survey.Setups[i].IsAsInstalled(column.Snapshot, own),
			LacksBudget:   !isWhole && column.Snapshot != snapshot && column.Budget != nil,
			Subagents:     s.subagentFates(column.Snapshot, own),
		}
	}
	names := loader.AgentNames()
	slices.SortFunc(fates, func(a, b Fate) int {
		return slices.Index(names, a.Agent.Name) - slices.Index(names, b.Agent.Name)
	})
	return fates, ctx.Err()
}

// around returns a survey with a column for each of the project's agents, in which the given snapshot is its own
// agent's column. If all agents are given the same sources and those are large or remote, the other columns have only
// the copies of c's name, and isWhole is false.
func (s *Surveyor) around(
	ctx context.Context, snapshot *loader.Snapshot, c *loader.Copy,
) (survey *Survey, isWhole bool, err error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.knownFor == snapshot {
		return s.known, true, nil
	}
	agents := s.setup.Choice.Project.Names
	if !s.setup.Choice.Uses(snapshot.Agent.Name) {
		agents = append(slices.Clip(agents), snapshot.Agent.Name)
	}
	setups, err := s.under(ctx, agents)
	if err != nil {
		return nil, false, err
	}
	isSmall := len(snapshot.Copies) <= wholeUpTo && !s.setup.Store.IsRemote
	hasOwnFolders := s.setup.Found.FollowsAgent()
	own := slices.IndexFunc(setups,
		func(one *project.Setup) bool { return one.Library.Agent.Name == snapshot.Agent.Name })
	columns, isWhole := make([]matrix.Column, len(setups)), true
	var unloaded []loader.Library
	for i, setup := range setups {
		library := setup.LibraryFor(project.Verdicts)
		if !hasOwnFolders {
			library.Sources = snapshot.Library().Sources // in any order that is being tried
		}
		switch known := slices.IndexFunc(s.loaded, func(one project.Loaded) bool { return one.Setup == setup }); {
		case i == own:
			columns[i].Snapshot = snapshot
		case known >= 0:
			columns[i].Snapshot = s.loaded[known].Snapshot
		case isSmall || hasOwnFolders:
			unloaded = append(unloaded, library)
		default:
			isWhole = false
			columns[i].Snapshot = snapshot.Rejudge(ctx, snapshot.Group(c.Name), library.Agent.With(library.Plan))
		}
	}
	loaded := loader.LoadAll(ctx, unloaded...)
	for i := range columns {
		if columns[i].Snapshot == nil {
			columns[i].Snapshot, loaded = loaded[0], loaded[1:]
		}
	}
	// No rows are made, since only one skill is asked about.
	survey = s.newSurvey(setups, nil)
	survey.Columns = columns
	if isWhole && ctx.Err() == nil {
		s.knownFor, s.known = snapshot, survey
	}
	return survey, isWhole, nil
}

// Cause explains a cell of a survey.
func (s *Surveyor) Cause(ctx context.Context, survey *Survey, row *matrix.Row, column int) project.Cause {
	lead, _ := row.Lead()
	_, cause := s.explain(ctx, survey, column, row.Cells[column].Copy, lead)
	return cause
}

// explain returns one agent's copy of a file, and the cause of its outcome. Own is that copy, or nil if the agent did
// not open the file. In that case other is another agent's copy, and explain reads its folder again to learn why.
func (s *Surveyor) explain(
	ctx context.Context, survey *Survey, column int, own, other *loader.Copy,
) (*loader.Copy, project.Cause) {
	snapshot, machine := survey.Columns[column].Snapshot, s.setup.Machine
	if own == nil && survey.OfProfiles {
		return nil, project.Cause{
			Message: "none of its sources holds the skill", Fix: "Add the skill's source to the profile.",
		}
	}
	if own == nil {
		own = snapshot.Inspect(ctx, other.RealPath())
	}
	if own != nil {
		cause := project.CauseOf(snapshot, own)
		if cause.Path == own.Path || !survey.SameSources {
			cause.Path = machine.Abbreviate(cause.Path)
		}
		return own, cause
	}
	var folders []string
	for _, source := range snapshot.Sources {
		if !slices.Contains([]string{"plugin", "package", "bundled"}, source.Scope()) {
			folders = append(folders, machine.Abbreviate(source.Path))
		}
	}
	switch {
	case survey.SameSources:
		return nil, project.Cause{
			Message: "its search of the source does not reach the file", Fix: "Move the skill's folder up.",
		}
	case !snapshot.Agent.HasFolders():
		return nil, project.Cause{Message: "it reads only the sources that its caller names",
			Fix: "Name the skill's source."}
	}
	return nil, project.Cause{
		Message: "it reads " + strings.Join(folders, ", "),
		Fix:     "Link the skill's folder into one of those, or move it there.",
	}
}
