package explain

import (
	"context"
	"fmt"
	"slices"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/matrix"
	"github.com/skillscope/skillscope/prompt/tokens"
	"github.com/skillscope/skillscope/ui/internal/project"
	"github.com/skillscope/skillscope/ui/internal/project/config"
)

// Profiles loads the library of each profile. Only one that cannot be opened, or the end of ctx, is an error.
func (s *Surveyor) Profiles(ctx context.Context, counter *tokens.Counter) (*Survey, error) {
	var columns []matrix.Column
	add := func(setup *project.Setup, name string, snapshot *loader.Snapshot) error {
		column, err := counted(ctx, counter, snapshot, setup.Section(snapshot))
		column.Profile = name
		columns = append(columns, column)
		return err
	}
	// A sub-agent has the files of the profile that defines it, so they are read once.
	loaded := map[string]*loader.Snapshot{}
	for _, profile := range s.setup.Profiles() {
		if main, subagent := defining(loaded, profile.Name); main != nil {
			if err := add(s.setup, profile.Name, main.For(subagent)); err != nil {
				return nil, err
			}
			continue
		}
		name := s.setup.Project.NameOf(profile.Name)
		if name.Variant != "" {
			name.Agent, name.Profile = s.setup.Name.Agent, s.setup.Name.Profile
		}
		setup, err := s.setup.Project.Setup(ctx, name)
		if err != nil {
			return nil, fmt.Errorf("profile %s: %w", profile.Name, err)
		}
		loaded[profile.Name] = loader.Load(ctx, setup.LibraryFor(project.Verdicts))
		if err := add(setup, profile.Name, loaded[profile.Name]); err != nil {
			return nil, err
		}
	}
	survey := &Survey{OfProfiles: true, Table: matrix.NewTable(columns)}
	for _, column := range columns {
		survey.Agents = append(survey.Agents, Presence{
			Agent: column.Agent, Reason: "a profile", IsProjects: true, Assumed: column.Library().Plan.Assumed,
		})
	}
	return survey, ctx.Err()
}

func defining(loaded map[string]*loader.Snapshot, name string) (*loader.Snapshot, *loader.Subagent) {
	for _, profile := range []string{config.Main, config.Installed} {
		if snapshot := loaded[profile]; snapshot != nil {
			all := snapshot.Subagents()
			if at := slices.IndexFunc(all, func(s loader.Subagent) bool { return s.Name == name }); at >= 0 {
				return snapshot, &all[at]
			}
		}
	}
	return nil, nil
}

// subagentFates has the sub-agents that lack an active copy, or that start with its body.
func (s *Surveyor) subagentFates(snapshot *loader.Snapshot, c *loader.Copy) (fates []SubagentFate) {
	if c == nil || c.Status != loader.Active {
		return nil
	}
	all := snapshot.Subagents()
	for i := range all {
		fate := SubagentFate{Name: all[i].Name, Preloads: slices.Contains(snapshot.PreloadsOf(&all[i]), c)}
		if r := c.RestrictionIn(&all[i]); r != nil && !c.Outcome().IsKeptBack() {
			fate.Lacks = project.Cause{Message: r.Message, Fix: r.Fix, Path: s.setup.Machine.Abbreviate(r.Path),
				Line: r.Line}
		}
		if fate.Preloads || fate.Lacks.Message != "" {
			fates = append(fates, fate)
		}
	}
	return fates
}
