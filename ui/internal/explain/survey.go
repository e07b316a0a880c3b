// Package explain says what each agent does with each skill, and why. It serves why, show and agents.
package explain

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/matrix"
	"github.com/skillscope/skillscope/prompt"
	"github.com/skillscope/skillscope/prompt/tokens"
	"github.com/skillscope/skillscope/ui/internal/project"
)

// Surveyor looks at one set-up under other agents. It is safe for concurrent use.
type Surveyor struct {
	setup *project.Setup
	// loaded has the set-ups that the caller has read already.
	loaded []project.Loaded

	mutex sync.Mutex
	// known is the survey that goes with a snapshot, kept since the explorer asks about one skill after another.
	knownFor *loader.Snapshot
	known    *Survey
}

func counted(
	ctx context.Context, counter *tokens.Counter, snapshot *loader.Snapshot, section prompt.Section,
) (matrix.Column, error) {
	cost, err := counter.Breakdown(ctx, snapshot, section)
	if err != nil {
		return matrix.Column{}, err
	}
	return matrix.Column{Snapshot: snapshot, Tokens: cost.Total, BySkill: cost.BySkill}, nil
}

// New does no work. Any set-ups that are given are not read again.
func New(setup *project.Setup, loaded ...project.Loaded) *Surveyor {
	return &Surveyor{setup: setup, loaded: loaded}
}

// under gives the surveyor's own set-up, and then those of other agents under the same profile.
func (s *Surveyor) under(ctx context.Context, agents []string) ([]*project.Setup, error) {
	setups := []*project.Setup{s.setup}
	for _, agent := range agents {
		if s.setup.Choice.Project.Spec(agent) == s.setup.Name.Agent || agent == s.setup.Library.Agent.Name {
			continue
		}
		other, err := s.setup.Under(ctx, agent)
		if err != nil {
			return nil, err
		}
		if !slices.Contains(setups, other) {
			setups = append(setups, other)
		}
	}
	return setups, nil
}

func (s *Surveyor) newSurvey(setups []*project.Setup, columns []matrix.Column) *Survey {
	survey := &Survey{Table: matrix.NewTable(columns), Setups: setups, SameSources: !s.setup.Found.FollowsAgent()}
	for _, setup := range setups {
		presence := setup.Project.Signs().PresenceOf(setup.Choice.Installed, setup == s.setup, setup.Machine)
		survey.Agents = append(survey.Agents, Presence{
			Agent: presence.Agent, Install: presence.Install.Dir, Reason: presence.Reason,
			Assumed: setup.Library.Plan.Assumed, IsProjects: s.setup.Choice.Uses(presence.Agent.Name),
		})
	}
	return survey
}

// Agents loads the library under the named agents, or all, and counts its tokens. The order is that of the
// set-up's own sources, or nil.
func (s *Surveyor) Agents(ctx context.Context, counter *tokens.Counter, order []int, names ...string) (*Survey, error) {
	go tokens.Prepare()
	if names == nil {
		names = loader.AgentNames()
	}
	setups, err := s.under(ctx, names)
	if err != nil {
		return nil, err
	}
	columns := make([]matrix.Column, len(setups))
	var counting errgroup.Group
	for i, one := range project.Load(ctx, setups, project.Verdicts) {
		counting.Go(func() (err error) {
			if order != nil && slices.Equal(one.Library.Sources, s.setup.Library.Sources) {
				one.Snapshot = one.Snapshot.Reorder(order)
			}
			columns[i], err = counted(ctx, counter, one.Snapshot, one.Section(one.Snapshot))
			return err
		})
	}
	if err := cmp.Or(counting.Wait(), ctx.Err()); err != nil {
		return nil, err
	}
	return s.newSurvey(setups, columns), nil
}

// Elsewhere looks for a name in the folders of the agents that the project does not use, when the user named no
// sources. It returns the first agent's snapshot that has it, or nil.
func (s *Surveyor) Elsewhere(ctx context.Context, name string) *loader.Snapshot {
	if !s.setup.Found.FollowsAgent() {
		return nil
	}
	for _, agent := range loader.Agents() {
		if !agent.HasFolders() || s.setup.Choice.Uses(agent.Name) {
			continue
		}
		if other, err := s.setup.Under(ctx, agent.Name); err == nil {
			if snapshot := loader.Load(ctx, other.Library); reaches(snapshot, name) {
				return snapshot
			}
		}
	}
	return nil
}

// reaches is false of a skill that is only shown as unread, in a project's folder for an agent that reads none.
func reaches(snapshot *loader.Snapshot, name string) bool {
	groups := snapshot.Find(name)
	return groups != nil && (snapshot.Agent.Sharing.Folder != "" || !groups[0].Lead().Restriction().Unread)
}
