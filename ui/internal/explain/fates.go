package explain

import (
	"context"
	"slices"
	"strings"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/matrix"
	"github.com/skillscope/skillscope/ui/internal/project"
	"github.com/skillscope/skillscope/ui/internal/project/config"
)

// wholeUpTo is the most copies that are loaded under every agent in order to explain one of them.
const wholeUpTo = 2000

// Fates says what each of the project's agents does with one of a snapshot's copies. Only the end of ctx is an error.
func (s *Surveyor) Fates(ctx context.Context, snapshot *loader.Snapshot, c *loader.Copy) ([]Fate, error) {
	survey, isWhole := s.around(ctx, snapshot, c)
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
			IsSupposed:  i > 0 && (survey.SameSources || !column.Agent.HasFolders()),
			LacksBudget: !isWhole && column.Snapshot != snapshot && column.Budget != nil,
			Subagents:   s.subagentFates(column.Snapshot, own),
		}
	}
	names := loader.AgentNames()
	slices.SortFunc(fates, func(a, b Fate) int {
		return slices.Index(names, a.Agent.Name) - slices.Index(names, b.Agent.Name)
	})
	return fates, ctx.Err()
}

// around has each agent's snapshot, with the given one for its own agent. Of a large or remote library that all are
// given, the others have only the copies of one name.
func (s *Surveyor) around(ctx context.Context, snapshot *loader.Snapshot, c *loader.Copy) (_ *Survey,
	isWhole bool) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.knownFor == snapshot {
		return s.known, true
	}
	isSmall := len(snapshot.Copies) <= wholeUpTo && !s.setup.Store.IsRemote
	isWhole = isSmall || s.setup.Found.FollowsAgent()
	names := []string{s.setup.Library.Agent.Name}
	for _, name := range append(slices.Clone(s.setup.Choice.Project), snapshot.Agent.Name) {
		isIt := func(known string) bool { return config.AgentName(known) == config.AgentName(name) }
		if !slices.ContainsFunc(names, isIt) {
			names = append(names, name)
		}
	}
	members := s.members(ctx, names)
	own := slices.IndexFunc(members, func(m member) bool { return m.Agent.Name == snapshot.Agent.Name })
	others := slices.Delete(slices.Clone(members), own, own+1)
	var snapshots []*loader.Snapshot
	for i := range others {
		if !s.setup.Found.FollowsAgent() { // in any order that is being tried
			others[i].library.Sources = snapshot.Library().Sources
		}
		if !isWhole {
			snapshots = append(snapshots, snapshot.Rejudge(ctx, snapshot.Group(c.Name),
				others[i].Agent.With(others[i].library.Plan)))
		}
	}
	if isWhole {
		snapshots = load(ctx, others)
	}
	survey := s.newSurvey(members, nil)
	for _, one := range slices.Insert(snapshots, own, snapshot) {
		survey.Columns = append(survey.Columns, matrix.Column{Snapshot: one})
	}
	if isSmall && ctx.Err() == nil {
		s.knownFor, s.known = snapshot, survey
	}
	return survey, isWhole
}

// Cause explains a cell of a survey.
func (s *Surveyor) Cause(ctx context.Context, survey *Survey, row *matrix.Row, column int) project.Cause {
	lead, _ := row.Lead()
	_, cause := s.explain(ctx, survey, column, row.Cells[column].Copy, lead)
	return cause
}

// explain takes an agent's copy of a file, or nil, and another agent's. Where the agent did not open the file, it
// reads that one folder again to learn why.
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
