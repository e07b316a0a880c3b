package sources

import (
	"context"
	"slices"
	"strings"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/ui/internal/project/config"
)

// IsSubagent reports whether the sources are those of a sub-agent.
func (f Found) IsSubagent() bool { return f.Variant != "" && f.Variant != config.Installed }

// discover takes the agent's own folders, for the profile that was asked for. In a repository that has nothing for the
// agent but plugins, the default is to take those as installed.
func (f *finder) discover(ctx context.Context) []loader.Source {
	env, wanted := f.machine.Environment, f.variant
	plan := f.agent.Discover(ctx, f.store.Backend, env)
	isWanted := func(s loader.Subagent) bool { return strings.EqualFold(s.Name, wanted) }
	isDefault := wanted == "" || wanted == config.Main
	if plan.OffersPlugins && (wanted == "" && !f.hasProjectSkills(ctx, plan) ||
		!isDefault && !slices.ContainsFunc(plan.Subagents, isWanted)) {
		env.AsInstalled, f.Variant = true, config.Installed
		plan = f.agent.Discover(ctx, f.store.Backend, env)
	}
	if at := slices.IndexFunc(plan.Subagents, isWanted); at >= 0 && !isDefault {
		plan, f.Variant = plan.For(&plan.Subagents[at]), plan.Subagents[at].Name
	}
	f.Origin = Own
	f.adopt(plan)
	return plan.Sources
}

func (f *finder) hasProjectSkills(ctx context.Context, plan loader.Plan) bool {
	return slices.ContainsFunc(plan.Sources, func(source loader.Source) bool {
		if source.Scope() != "project" {
			return false
		}
		listed, _ := f.store.Backend.List(ctx, source.Path) // an absent folder has none
		return slices.ContainsFunc(listed.Entries, func(entry loader.Entry) bool { return entry.Name[0] != '.' })
	})
}
