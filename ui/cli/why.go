package cli

import (
	"context"
	"slices"

	"github.com/spf13/cobra"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/hostpath"
	"github.com/skillscope/skillscope/loader/match"
	"github.com/skillscope/skillscope/ui/internal/agentlog"
	"github.com/skillscope/skillscope/ui/internal/explain"
	"github.com/skillscope/skillscope/ui/internal/project"
	"github.com/skillscope/skillscope/ui/internal/project/config"
	"github.com/skillscope/skillscope/ui/internal/stray"
	"github.com/skillscope/skillscope/ui/internal/term/text"
)

func (a *app) whyCommand() *cobra.Command {
	const short = "Explain why a skill is used or not: the cause, the fix, and which copy wins"
	return &cobra.Command{
		Use:               "why NAME [SOURCE...]",
		Short:             short,
		Long:              short + ".\nNAME may also be a folder's name, or a path.",
		Example:           "  skillscope why pdf --demo\n  skillscope why pdf --agent claude",
		Args:              needs("NAME"),
		ValidArgsFunction: a.completeNames,
		RunE: func(cmd *cobra.Command, args []string) error {
			return a.why(cmd.Context(), args[0], args[1:])
		},
	}
}

func (a *app) why(ctx context.Context, name string, sources []string) error {
	const mostGroups = 10
	a.options.MayBeEmpty, a.followsUser = true, true
	setup, snapshot, err := a.openAndLoad(ctx, sources)
	if err != nil {
		return err
	}
	groups := snapshot.Find(name)
	if groups == nil && setup.Settings.Variant == "" && setup.Found.Variant == "" && setup.Library.Plan.OffersPlugins {
		installed, err := setup.Reopen(ctx, func(o *config.Options) { o.Variant = config.Installed })
		if err != nil {
			return err
		}
		a.closers = append(a.closers, installed.Close)
		if withPlugins := loader.Load(ctx, installed.Library); withPlugins.Find(name) != nil {
			a.print(text.Line(name)+" is in this repository's own plugin, which is not installed. Once it is:", "")
			setup, snapshot, groups = installed, withPlugins, withPlugins.Find(name)
		}
	}
	if groups == nil {
		return a.whyAbsent(ctx, setup, snapshot, name)
	}
	tally, index := agentlog.Tally(ctx, setup, snapshot), match.NewIndex(snapshot)
	for i, group := range groups[:min(len(groups), mostGroups)] {
		explanation, err := explain.New(setup).Explain(ctx, snapshot, meant(group, name), index, tally)
		if err != nil {
			return err
		}
		if i > 0 {
			a.print("")
		}
		a.print(a.writer(setup.Reporting).Explanation(explanation)...)
	}
	a.noteIncomplete(snapshot)
	return nil
}

// whyAbsent answers for a name that the agent's own sources lack. It denies the skill only after a search of the
// project and of the agents' homes.
func (a *app) whyAbsent(ctx context.Context, setup *project.Setup, snapshot *loader.Snapshot, name string) error {
	surveyor, writer := explain.New(setup), a.writer(setup.Reporting)
	if elsewhere := surveyor.Elsewhere(ctx, name); elsewhere != nil {
		c := elsewhere.Find(name)[0].Lead()
		fates, err := surveyor.Fates(ctx, elsewhere, c)
		if err != nil {
			return err
		}
		a.print(append(writer.Stray(setup.Misplaced(hostpath.Real(c.Path), c.Name)), "")...)
		a.print(writer.Fates(slices.DeleteFunc(fates, func(f explain.Fate) bool { return !f.IsProjects }))...)
		a.noteIncomplete(snapshot)
		return nil
	}
	var strays []project.Stray
	var unread string
	if !setup.Settings.Typed.Demo {
		a.whileWorking("other folders", func() { strays, unread = stray.Find(ctx, setup, snapshot, name) })
	}
	if strays == nil && unread != "" {
		snapshot = snapshot.With(nil, unread)
	}
	if strays == nil {
		return a.unknownName(ctx, setup, snapshot, name)
	}
	for _, found := range strays {
		a.print(writer.Stray(found)...)
	}
	if setup.Settings.DescribesProject && hostpath.Within(strays[0].Path, setup.Root()) { // check reports it too
		return nil
	}
	return errFailed
}
