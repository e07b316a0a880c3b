package survey

import (
	"context"
	"fmt"
	"slices"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/matrix"
	"github.com/skillscope/skillscope/prompt/tokens"
	"github.com/skillscope/skillscope/ui/internal/config"
	"github.com/skillscope/skillscope/ui/internal/facts"
	"github.com/skillscope/skillscope/ui/internal/workspace"
)

// Profiles loads the library of each profile. Only one that cannot be opened, or the end of ctx, is an error.
func (s *Surveyor) Profiles(ctx context.Context, counter *tokens.Counter) (*facts.Survey, error) {
	var columns []matrix.Column
	add := func(w *workspace.Workspace, name string, snapshot *loader.Snapshot) error {
		column, err := counted(ctx, counter, snapshot, w.Section(snapshot))
		column.Profile = name
		columns = append(columns, column)
		return err
	}
	// A sub-agent has the files of the profile that defines it, so they are read once.
	loaded := map[string]*loader.Snapshot{}
	for _, profile := range s.w.Profiles() {
		if main, subagent := defining(loaded, profile.Name); main != nil {
			if err := add(s.w, profile.Name, main.For(subagent)); err != nil {
				return nil, err
			}
			continue
		}
		w, err := s.w.Reopen(ctx, func(o *config.Options) {
			o.Profile, o.Variant, o.VerdictsOnly, o.MayBeEmpty = profile.Name, "", true, true
		})
		if err != nil {
			return nil, fmt.Errorf("profile %s: %w", profile.Name, err)
		}
		defer w.Close()
		loaded[profile.Name] = loader.Load(ctx, w.Library)
		if err := add(w, profile.Name, loaded[profile.Name]); err != nil {
			return nil, err
		}
	}
	survey := &facts.Survey{OfProfiles: true, Table: matrix.NewTable(columns)}
	for _, column := range columns {
		survey.Agents = append(survey.Agents, facts.Presence{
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
func (s *Surveyor) subagentFates(snapshot *loader.Snapshot, c *loader.Copy) (fates []facts.SubagentFate) {
	if c == nil || c.Status != loader.Active {
		return nil
	}
	all := snapshot.Subagents()
	for i := range all {
		fate := facts.SubagentFate{Name: all[i].Name, Preloads: slices.Contains(snapshot.PreloadsOf(&all[i]), c)}
		if r := c.RestrictionIn(&all[i]); r != nil && !c.Outcome().IsKeptBack() {
			fate.Lacks = facts.Cause{Message: r.Message, Fix: r.Fix, Path: s.w.Machine.Abbreviate(r.Path), Line: r.Line}
		}
		if fate.Preloads || fate.Lacks.Message != "" {
			fates = append(fates, fate)
		}
	}
	return fates
}
