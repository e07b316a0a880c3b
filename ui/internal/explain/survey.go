// Package explain answers what each agent does with each skill. It is the one engine behind agents, why and show.
package explain

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/matrix"
	"github.com/skillscope/skillscope/prompt"
	"github.com/skillscope/skillscope/prompt/tokens"
	"github.com/skillscope/skillscope/ui/internal/project"
	"github.com/skillscope/skillscope/ui/internal/project/config"
	"github.com/skillscope/skillscope/ui/internal/project/detect"
	"github.com/skillscope/skillscope/ui/internal/project/sources"
)

// Surveyor looks at one set-up under other agents. It is safe for concurrent use.
type Surveyor struct {
	setup *project.Setup

	mutex sync.Mutex
	// known is the survey that goes with a snapshot, kept since the explorer asks about one skill after another.
	knownFor *loader.Snapshot
	known    *Survey
}

// New does no work.
func New(setup *project.Setup) *Surveyor { return &Surveyor{setup: setup} }

// member is an agent with what "--agent" would load for it.
type member struct {
	detect.Presence
	library loader.Library
}

// members puts the set-up's agent first. With no names, all follow; a name with a release stands for that one.
func (s *Surveyor) members(ctx context.Context, names []string) (members []member) {
	setup, all := s.setup, s.setup.Agents()
	named := func(name string) detect.Presence {
		return all[slices.IndexFunc(all, func(p detect.Presence) bool { return p.Agent.Name == name })]
	}
	members = []member{{named(setup.Library.Agent.Name), setup.Library}}
	isAll := len(names) == 0
	if isAll {
		names = slices.DeleteFunc(loader.AgentNames(),
			func(name string) bool { return name == setup.Library.Agent.Name })
	} else {
		names = names[1:]
	}
	for _, name := range names {
		if at := slices.IndexFunc(setup.Choice.Project,
			func(spec string) bool { return config.AgentName(spec) == name }); at >= 0 && isAll {
			name = setup.Choice.Project[at]
		}
		agent, _ := loader.ParseAgent(name) // the caller has checked it
		m := member{Presence: named(agent.Name), library: setup.Library}
		if strings.Contains(name, "@") {
			m.Installed = detect.Installed{Agent: agent}
		}
		m.library.Agent = m.Agent
		if setup.Found.FollowsAgent() {
			settings := setup.Settings
			if setup.Found.IsSubagent() {
				settings.Variant = ""
			}
			m.library = project.LibraryOf(m.Agent, setup.Store,
				sources.Find(ctx, settings, setup.Machine, setup.Store, m.Installed))
		} else {
			m.library.Plan = m.Agent.Settings(ctx, setup.Machine.Files(), setup.Machine.Environment)
		}
		members = append(members, m)
	}
	return members
}

// load reads each file once for all the members.
func load(ctx context.Context, members []member) []*loader.Snapshot {
	libraries := make([]loader.Library, len(members))
	for i, m := range members {
		libraries[i] = m.library
		libraries[i].VerdictsOnly = true
	}
	return loader.LoadAll(ctx, libraries...)
}

func (s *Surveyor) newSurvey(members []member, columns []matrix.Column) *Survey {
	survey := &Survey{Table: matrix.NewTable(columns), SameSources: !s.setup.Found.FollowsAgent()}
	for _, m := range members {
		survey.Agents = append(survey.Agents,
			Presence{
				Agent: m.Agent, Install: m.Install.Dir, Reason: m.Reason, Assumed: m.library.Plan.Assumed,
				IsProjects: s.setup.Choice.Uses(m.Agent.Name),
			})
	}
	return survey
}

// Agents loads the library under the named agents, or all, and counts its tokens. The order is that of the
// set-up's own sources, or nil. Only the end of ctx is an error.
func (s *Surveyor) Agents(ctx context.Context, counter *tokens.Counter, order []int, names ...string) (*Survey,
	error) {
	go tokens.Prepare()
	members := s.members(ctx, names)
	columns := make([]matrix.Column, len(members))
	var counting errgroup.Group
	for i, snapshot := range load(ctx, members) {
		counting.Go(func() (err error) {
			if order != nil && slices.Equal(members[i].library.Sources, s.setup.Library.Sources) {
				snapshot = snapshot.Reorder(order)
			}
			wording := s.setup.Wording
			if i > 0 {
				wording, _ = members[i].Wording()
			}
			section := prompt.Render(snapshot, wording).After(s.setup.System, snapshot.Agent)
			columns[i], err = counted(ctx, counter, snapshot, section)
			return err
		})
	}
	if err := cmp.Or(counting.Wait(), ctx.Err()); err != nil {
		return nil, err
	}
	return s.newSurvey(members, columns), nil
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

// Elsewhere looks for a name in the folders of the other agents, when the user named no sources.
// It returns the first agent's snapshot that has it, or nil.
func (s *Surveyor) Elsewhere(ctx context.Context, name string) *loader.Snapshot {
	if !s.setup.Found.FollowsAgent() {
		return nil
	}
	others := s.members(ctx, nil)[1:]
	slices.SortStableFunc(others, func(a, b member) int { return s.rank(a) - s.rank(b) })
	for _, m := range others {
		if m.Agent.HasFolders() {
			if snapshot := loader.Load(ctx, m.library); snapshot.Find(name) != nil {
				return snapshot
			}
		}
	}
	return nil
}

// rank puts the project's agents first.
func (s *Surveyor) rank(m member) int {
	if s.setup.Choice.Uses(m.Agent.Name) {
		return 0
	}
	return 1
}
