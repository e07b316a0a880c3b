package cli

import (
	"context"
	"errors"
	"math"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/compare"
	"github.com/skillscope/skillscope/loader/match"
	"github.com/skillscope/skillscope/prompt/tokens"
	"github.com/skillscope/skillscope/ui/internal/agentlog"
	"github.com/skillscope/skillscope/ui/internal/project"
	"github.com/skillscope/skillscope/ui/internal/switches"
)

func (a *app) rivals(ctx context.Context, sources []string, isJSON bool) error {
	go tokens.Prepare()
	setup, snapshot, err := a.openAndLoad(ctx, sources, project.Verdicts)
	if err != nil {
		return err
	} else if errors.Is(snapshot.Err(), loader.ErrIncomplete) {
		return snapshot.Err()
	}
	groups, tally := match.Groups(switches.FindRivals(ctx, snapshot).In(snapshot)), agentlog.Tally(ctx, setup, snapshot)
	cost, err := new(tokens.Counter).Breakdown(ctx, snapshot, setup.Section(snapshot))
	if err != nil {
		return err
	}
	if !isJSON {
		a.print(a.writer(setup.Reporting).Rivals(groups, snapshot, cost, tally)...)
		return nil
	}
	type member struct {
		Name     string  `json:"name"`
		Path     string  `json:"path"`
		Likeness float64 `json:"likeness"`
		Tokens   int     `json:"tokens"`
		// Uses is null where the logs hold nothing.
		Uses *int `json:"uses"`
	}
	type group struct {
		Skills []member `json:"skills"`
	}
	printed := make([]group, len(groups))
	for i, g := range groups {
		for _, rival := range g.Members {
			m := member{rival.Skill.Name, rival.Skill.Path, math.Round(rival.Likeness*1000) / 1000,
				cost.Need(rival.Skill.Skill), nil}
			if tally.IsKnown() {
				m.Uses = new(tally.Of(m.Name).Uses())
			}
			printed[i].Skills = append(printed[i].Skills, m)
		}
	}
	printJSON(a, struct {
		Schema int     `json:"schema"`
		Agent  string  `json:"agent"`
		Groups []group `json:"groups"`
	}{compare.Schema, snapshot.Agent.String(), printed})
	return nil
}
